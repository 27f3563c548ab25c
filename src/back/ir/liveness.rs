//! Which values are alive when each block begins, and how many at each step.

use std::mem;

use super::{IrBlock, KernelIr, Temp};

/// More than any chip's registers hold. Listing no more keeps the time in proportion to the kernel.
const MOST_LISTED: usize = 512;

pub(crate) struct Liveness {
    /// A block's own parameters are not listed.
    pub on_entry: Vec<Vec<Temp>>,
    /// The values that some block had no room to list. They are missing from the lists.
    pub unlisted: Vec<Temp>,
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
            on_entry: vec![Vec::new(); kernel.blocks.len()],
            unlisted: Vec::new(),
            pressures: Vec::new(),
        };
        let (predecessors, mut homes) = (kernel.predecessors(), vec![0; kernel.temps]);
        let mut uses = foreign_uses(kernel, &mut homes);
        uses.sort_unstable();
        for uses in uses.chunk_by(|a, b| a.0 == b.0) {
            let (temp, users) = (Temp(uses[0].0), uses.iter().map(|it| it.1));
            live.list(temp, homes[temp.index()], users.collect(), &predecessors);
        }
        let mut marks = vec![false; kernel.temps];
        let pressure = |block| live.pressure(block, &mut marks);
        live.pressures = kernel.blocks.iter().map(pressure).collect();
        live
    }

    /// Lists a value in each block between its home and `pending`.
    fn list(&mut self, temp: Temp, home: usize, mut pending: Vec<usize>, from: &[Vec<usize>]) {
        let mut listed = Vec::<usize>::new();
        while let Some(block) = pending.pop() {
            if block == home || self.on_entry[block].last() == Some(&temp) {
                continue;
            }
            if self.on_entry[block].len() == MOST_LISTED {
                listed.iter().for_each(|&it| _ = self.on_entry[it].pop());
                return self.unlisted.push(temp);
            }
            self.on_entry[block].push(temp);
            listed.push(block);
            pending.extend(&from[block]);
        }
    }

    /// What the blocks after `block` need of it, apart from their parameters. A value may come twice.
    pub fn on_exit(&self, block: &IrBlock) -> impl Iterator<Item = Temp> {
        (block.edges.iter()).flat_map(|it| self.on_entry[it.to].iter().copied())
    }

    /// The most values that are alive at once.
    pub fn peak(&self) -> u32 {
        let listed = self.pressures.iter().map(|it| it.peak).max().unwrap_or(0);
        listed + self.unlisted.len() as u32
    }

    /// `marks` has one for each value. All are false before and after.
    pub fn pressure(&self, block: &IrBlock, marks: &mut [bool]) -> BlockPressure {
        let kept = || self.on_exit(block).chain(block.temps_at_end());
        let mut set = |temp: Temp, to| u32::from(mem::replace(&mut marks[temp.index()], to) != to);
        let mut count: u32 = kept().map(|it| set(it, true)).sum();
        let (mut before, mut peak) = (vec![0; block.steps.len()], count);
        for (step, before) in block.steps.iter().zip(&mut before).rev() {
            count -= step.results.iter().map(|&it| set(it, false)).sum::<u32>();
            peak = peak.max(count + step.results.len() as u32);
            count += step.temps_read().map(|it| set(it, true)).sum::<u32>();
            (*before, peak) = (count, peak.max(count));
        }
        let read = block.steps.iter().flat_map(|it| it.temps_read());
        read.chain(kept()).for_each(|it| _ = set(it, false));
        BlockPressure { before, peak }
    }
}

/// Each value that a block reads and another makes, with the reader. Fills in `homes`, the block that
/// makes each value. What is preset belongs to block 0.
fn foreign_uses(kernel: &KernelIr, homes: &mut [usize]) -> Vec<(u32, usize)> {
    let mut uses = Vec::new();
    for (number, block) in kernel.blocks.iter().enumerate() {
        let results = block.steps.iter().flat_map(|it| &it.results);
        for temp in block.parameters.iter().chain(results) {
            homes[temp.index()] = number;
        }
        let foreign = (block.temps_read()).filter(|temp| homes[temp.index()] != number);
        uses.extend(foreign.map(|temp| (temp.0, number)));
    }
    uses
}
