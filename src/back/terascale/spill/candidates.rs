//! Chooses the values that stay in memory between blocks, cheapest first.

use cranelift_entity::SecondaryMap;

use super::VRegFlags;
use crate::back::ir::liveness::Liveness;
use crate::back::ir::loops::LoopForest;
use crate::back::ir::{Block, VReg};
use crate::back::terascale::ir::KernelIr;

/// Weights the cost of a spill in a loop.
const ASSUMED_TRIP_COUNT: u64 = 8;
/// The most words that are kept free for a block's own computation.
const WORKING_WORDS: u32 = 24;

/// The values that are not flagged stay in a register between blocks.
pub(super) fn values_in_memory(
    kernel: &KernelIr,
    live: &Liveness,
    forest: &LoopForest,
    capacity: u32,
) -> VRegFlags {
    let mut in_memory = VRegFlags::with_capacity(kernel.vreg_count);
    let costs = costs(kernel, forest);
    (live.unlisted.iter()).for_each(|&it| in_memory[it] = true);
    let mut keep_only = |mut values: Vec<VReg>, kept: u32| {
        values.retain(|&it| !in_memory[it]);
        values.sort_unstable_by_key(|&it| (costs[it], it));
        values.dedup();
        values.truncate(values.len().saturating_sub(kept as usize));
        values.iter().for_each(|&it| in_memory[it] = true);
    };
    let mut last_readers = SecondaryMap::new();
    for (id, block) in kernel.blocks.iter() {
        let Some(excess @ 1..) = live.pressures[id].peak.checked_sub(capacity) else {
            continue;
        };
        // Spilling a value that is live through the block without a use costs the block nothing.
        (block.uses()).for_each(|it| last_readers[it] = Some(id));
        let mut idle = live.live_in[id].clone();
        idle.retain(|&it| last_readers[it] != Some(id));
        let kept = (idle.len() as u32).saturating_sub(excess);
        keep_only(idle, kept);

        // A value that is live-out in a register cannot be evicted, so leave the block room to
        // work.
        let passed = (block.edges.iter()).flat_map(|it| &kernel.blocks[it.to].parameters);
        let leaving = live.live_out(block).chain(passed.copied());
        keep_only(
            leaving.collect(),
            capacity - (capacity / 4).min(WORKING_WORDS),
        );
        keep_only(
            [&live.live_in[id][..], &block.parameters].concat(),
            capacity,
        );
    }
    in_memory
}

/// Estimates how often each value would be stored and reloaded.
fn costs(kernel: &KernelIr, forest: &LoopForest) -> SecondaryMap<VReg, u64> {
    let mut costs = SecondaryMap::<VReg, u64>::new();
    let mut counted_in = SecondaryMap::<VReg, Option<Block>>::new();
    for (id, block) in kernel.blocks.iter() {
        let weight = ASSUMED_TRIP_COUNT.pow(forest.loops_around(id).count() as u32);
        let defined = block.insts.iter().flat_map(|it| &it.results);
        let passed = (block.edges.iter()).flat_map(|it| &kernel.blocks[it.to].parameters);
        for vreg in defined.chain(passed).copied().chain(block.uses()) {
            if counted_in[vreg].replace(id) != Some(id) {
                costs[vreg] = costs[vreg].saturating_add(weight);
            }
        }
    }
    costs
}
