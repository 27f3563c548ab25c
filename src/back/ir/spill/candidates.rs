//! Which values are in memory from one block to the next.

use crate::back::ir::liveness::Liveness;
use crate::back::ir::loops::LoopForest;
use crate::back::ir::{KernelIr, VReg};

/// How many rounds a loop is taken to make.
const ASSUMED_TRIP_COUNT: u64 = 8;
/// The most words that are kept free for what a block computes.
const WORKING_WORDS: u32 = 24;

/// Says for each value whether it is one. The others keep a register from block to block.
pub(super) fn values_in_memory(
    kernel: &KernelIr,
    live: &Liveness,
    forest: &LoopForest,
    capacity: u32,
) -> Vec<bool> {
    let (mut in_memory, costs) = (vec![false; kernel.vreg_count], costs(kernel, forest));
    (live.unlisted.iter()).for_each(|it| in_memory[it.index()] = true);
    let mut keep_only = |mut values: Vec<VReg>, kept: u32| {
        values.retain(|it| !in_memory[it.index()]);
        values.sort_unstable_by_key(|it| (costs[it.index()], it.0));
        values.dedup();
        values.truncate(values.len().saturating_sub(kept as usize));
        values.iter().for_each(|it| in_memory[it.index()] = true);
    };
    let mut last_readers = vec![usize::MAX; kernel.vreg_count];
    for (number, block) in kernel.blocks.iter().enumerate() {
        let Some(excess @ 1..) = live.pressures[number].peak.checked_sub(capacity) else {
            continue;
        };
        // Those that only pass through cost this block nothing.
        (block.uses()).for_each(|it| last_readers[it.index()] = number);
        let mut idle = live.live_in[number].clone();
        idle.retain(|it| last_readers[it.index()] != number);
        let kept = (idle.len() as u32).saturating_sub(excess);
        keep_only(idle, kept);

        // What leaves in a register cannot be evicted, and the block needs some room to work in.
        let passed = (block.edges.iter()).flat_map(|it| &kernel.blocks[it.to].parameters);
        let leaving = live.live_out(block).chain(passed.copied());
        keep_only(
            leaving.collect(),
            capacity - (capacity / 4).min(WORKING_WORDS),
        );
        keep_only(
            [&live.live_in[number][..], &block.parameters].concat(),
            capacity,
        );
    }
    in_memory
}

/// About how often each value would be stored and reloaded.
fn costs(kernel: &KernelIr, forest: &LoopForest) -> Vec<u64> {
    let (mut costs, mut counted_in) = (
        vec![0u64; kernel.vreg_count],
        vec![usize::MAX; kernel.vreg_count],
    );
    for (number, block) in kernel.blocks.iter().enumerate() {
        let weight = ASSUMED_TRIP_COUNT.pow(forest.loops_around(number).count() as u32);
        let defined = block.insts.iter().flat_map(|it| &it.results);
        let passed = (block.edges.iter()).flat_map(|it| &kernel.blocks[it.to].parameters);
        for vreg in defined.chain(passed).copied().chain(block.uses()) {
            if std::mem::replace(&mut counted_in[vreg.index()], number) != number {
                costs[vreg.index()] = costs[vreg.index()].saturating_add(weight);
            }
        }
    }
    costs
}
