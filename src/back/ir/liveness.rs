//! Liveness analysis: each block's live-in values, and the register pressure at each instruction.

use std::mem;

use cranelift_entity::{PrimaryMap, SecondaryMap};

use super::{Block, BlockData, FunctionIr, Kind, VReg};

/// No chip's registers hold more. The cap keeps the time linear in the size of the function.
const MAX_LIVE_IN: usize = 512;

pub(crate) struct Liveness {
    /// A block's own parameters are not listed.
    pub live_in: SecondaryMap<Block, Vec<VReg>>,
    /// The values that would take some block past [`MAX_LIVE_IN`]. They are in no list, and must be
    /// spilled.
    pub unlisted: Vec<VReg>,
    pub pressures: PrimaryMap<Block, BlockPressure>,
}

/// How many values are live in a block, if its instructions keep their order.
pub(crate) struct BlockPressure {
    /// Before each instruction.
    pub before: Vec<u32>,
    pub peak: u32,
}

impl Liveness {
    pub fn of<K: Kind>(function: &FunctionIr<K>) -> Liveness {
        let mut live = Liveness {
            live_in: SecondaryMap::with_capacity(function.blocks.len()),
            unlisted: Vec::new(),
            pressures: PrimaryMap::new(),
        };
        let predecessors = function.predecessors();
        let mut def_blocks = SecondaryMap::with_default(Block::ENTRY);
        let mut uses = cross_block_uses(function, &mut def_blocks);
        uses.sort_unstable();
        for uses in uses.chunk_by(|a, b| a.0 == b.0) {
            let (vreg, users) = (uses[0].0, uses.iter().map(|it| it.1));
            live.list(vreg, def_blocks[vreg], users.collect(), &predecessors);
        }
        let mut marks = SecondaryMap::with_capacity(function.vreg_count);
        let pressure = |block| live.pressure(block, &mut marks);
        live.pressures = function.blocks.values().map(pressure).collect();
        live
    }

    /// Marks `vreg` live-in on every path from its definition to the blocks in `pending`.
    fn list(
        &mut self,
        vreg: VReg,
        def_block: Block,
        mut pending: Vec<Block>,
        predecessors: &SecondaryMap<Block, Vec<Block>>,
    ) {
        let mut listed = Vec::<Block>::new();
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
            pending.extend(&predecessors[block]);
        }
    }

    /// The live-in values of the successors of `block`. A value may come twice.
    pub fn live_out<K: Kind>(&self, block: &BlockData<K>) -> impl Iterator<Item = VReg> {
        (block.edges.iter()).flat_map(|it| self.live_in[it.to].iter().copied())
    }

    /// The highest register pressure in the function.
    pub fn peak(&self) -> u32 {
        let listed = self.pressures.values().map(|it| it.peak).max().unwrap_or(0);
        listed + self.unlisted.len() as u32
    }

    /// `marks` is working space, all false before and after.
    pub fn pressure<K: Kind>(
        &self,
        block: &BlockData<K>,
        marks: &mut SecondaryMap<VReg, bool>,
    ) -> BlockPressure {
        let kept = || self.live_out(block).chain(block.terminator_uses());
        let mut set = |vreg: VReg, to| u32::from(mem::replace(&mut marks[vreg], to) != to);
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

/// Each use of a value outside the block that defines it. Also fills in `def_blocks`, in which
/// live-ins keep the default, the entry block.
fn cross_block_uses<K: Kind>(
    function: &FunctionIr<K>,
    def_blocks: &mut SecondaryMap<VReg, Block>,
) -> Vec<(VReg, Block)> {
    let mut uses = Vec::new();
    for (id, block) in function.blocks.iter() {
        block.defs().for_each(|vreg| def_blocks[vreg] = id);
        let from_elsewhere = (block.uses()).filter(|&vreg| def_blocks[vreg] != id);
        uses.extend(from_elsewhere.map(|vreg| (vreg, id)));
    }
    uses
}
