//! Which values are alive when each block begins, and how many at each step.

use std::mem;

use super::{BlockData, KernelIr, VReg};

/// More than any chip's registers hold. Listing no more keeps the time in proportion to the kernel.
const MAX_LIVE_IN: usize = 512;

pub(crate) struct Liveness {
    /// A block's own parameters are not listed.
    pub live_in: Vec<Vec<VReg>>,
    /// The values that some block had no room to list. They are missing from the lists.
    pub unlisted: Vec<VReg>,
    pub pressures: Vec<BlockPressure>,
}

/// How many values are alive in a block, if its steps keep their order.
pub(crate) struct BlockPressure {
    /// Before each step.
    pub before: Vec<u32>,
    pub peak: u32,
}

impl Liveness {
    pub fn of(kernel: &KernelIr) -> Liveness {
        let mut live = Liveness {
            live_in: vec![Vec::new(); kernel.blocks.len()],
            unlisted: Vec::new(),
            pressures: Vec::new(),
        };
        let (predecessors, mut def_blocks) = (kernel.predecessors(), vec![0; kernel.vreg_count]);
        let mut uses = cross_block_uses(kernel, &mut def_blocks);
        uses.sort_unstable();
        for uses in uses.chunk_by(|a, b| a.0 == b.0) {
            let (vreg, users) = (VReg(uses[0].0), uses.iter().map(|it| it.1));
            live.list(
                vreg,
                def_blocks[vreg.index()],
                users.collect(),
                &predecessors,
            );
        }
        let mut marks = vec![false; kernel.vreg_count];
        let pressure = |block| live.pressure(block, &mut marks);
        live.pressures = kernel.blocks.iter().map(pressure).collect();
        live
    }

    /// Lists a value in each block between its home and `pending`.
    fn list(&mut self, vreg: VReg, def_block: usize, mut pending: Vec<usize>, from: &[Vec<usize>]) {
        let mut listed = Vec::<usize>::new();
        while let Some(block) = pending.pop() {
            if block == def_block || self.live_in[block].last() == Some(&vreg) {
                continue;
            }
            if self.live_in[block].len() == MAX_LIVE_IN {
                listed.iter().for_each(|&it| _ = self.live_in[it].pop());
                return self.unlisted.push(vreg);
            }
            self.live_in[block].push(vreg);
            listed.push(block);
            pending.extend(&from[block]);
        }
    }

    /// What the blocks after `block` need of it, apart from their parameters. A value may come twice.
    pub fn live_out(&self, block: &BlockData) -> impl Iterator<Item = VReg> {
        (block.edges.iter()).flat_map(|it| self.live_in[it.to].iter().copied())
    }

    /// The most values that are alive at once.
    pub fn peak(&self) -> u32 {
        let listed = self.pressures.iter().map(|it| it.peak).max().unwrap_or(0);
        listed + self.unlisted.len() as u32
    }

    /// `marks` has one for each value. All are false before and after.
    pub fn pressure(&self, block: &BlockData, marks: &mut [bool]) -> BlockPressure {
        let kept = || self.live_out(block).chain(block.terminator_uses());
        let mut set = |vreg: VReg, to| u32::from(mem::replace(&mut marks[vreg.index()], to) != to);
        let mut count: u32 = kept().map(|it| set(it, true)).sum();
        let (mut before, mut peak) = (vec![0; block.insts.len()], count);
        for (inst, before) in block.insts.iter().zip(&mut before).rev() {
            count -= inst.results.iter().map(|&it| set(it, false)).sum::<u32>();
            peak = peak.max(count + inst.results.len() as u32);
            count += inst.uses().map(|it| set(it, true)).sum::<u32>();
            (*before, peak) = (count, peak.max(count));
        }
        let read = block.insts.iter().flat_map(|it| it.uses());
        read.chain(kept()).for_each(|it| _ = set(it, false));
        BlockPressure { before, peak }
    }
}

/// Each value that a block reads and another makes, with the reader. Fills in `def_blocks`, the block that
/// makes each value. What is preset belongs to block 0.
fn cross_block_uses(kernel: &KernelIr, def_blocks: &mut [usize]) -> Vec<(u32, usize)> {
    let mut uses = Vec::new();
    for (number, block) in kernel.blocks.iter().enumerate() {
        let results = block.insts.iter().flat_map(|it| &it.results);
        for vreg in block.parameters.iter().chain(results) {
            def_blocks[vreg.index()] = number;
        }
        let foreign = (block.uses()).filter(|vreg| def_blocks[vreg.index()] != number);
        uses.extend(foreign.map(|vreg| (vreg.0, number)));
    }
    uses
}
