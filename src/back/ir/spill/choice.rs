//! Which values are in memory from one block to the next.

use crate::back::ir::liveness::Liveness;
use crate::back::ir::loops::LoopForest;
use crate::back::ir::{KernelIr, Temp};

/// How many rounds a loop is taken to make.
const ROUNDS: u64 = 8;
/// The most words that are kept free for what a block computes.
const WORKING_WORDS: u32 = 24;

/// Says for each value whether it is one. The others keep a register from block to block.
pub(super) fn values_in_memory(
    kernel: &KernelIr,
    live: &Liveness,
    forest: &LoopForest,
    room: u32,
) -> Vec<bool> {
    let (mut in_memory, costs) = (vec![false; kernel.temps], costs(kernel, forest));
    (live.unlisted.iter()).for_each(|it| in_memory[it.index()] = true);
    let mut keep_only = |mut values: Vec<Temp>, kept: u32| {
        values.retain(|it| !in_memory[it.index()]);
        values.sort_unstable_by_key(|it| (costs[it.index()], it.0));
        values.dedup();
        values.truncate(values.len().saturating_sub(kept as usize));
        values.iter().for_each(|it| in_memory[it.index()] = true);
    };
    let mut last_readers = vec![usize::MAX; kernel.temps];
    for (number, block) in kernel.blocks.iter().enumerate() {
        let Some(excess @ 1..) = live.pressures[number].peak.checked_sub(room) else {
            continue;
        };
        // Those that only pass through cost this block nothing.
        (block.temps_read()).for_each(|it| last_readers[it.index()] = number);
        let mut idle = live.on_entry[number].clone();
        idle.retain(|it| last_readers[it.index()] != number);
        let kept = (idle.len() as u32).saturating_sub(excess);
        keep_only(idle, kept);

        // What leaves in a register cannot be evicted, and the block needs some room to work in.
        let passed = (block.edges.iter()).flat_map(|it| &kernel.blocks[it.to].parameters);
        let leaving = live.on_exit(block).chain(passed.copied());
        keep_only(leaving.collect(), room - (room / 4).min(WORKING_WORDS));
        keep_only(
            [&live.on_entry[number][..], &block.parameters].concat(),
            room,
        );
    }
    in_memory
}

/// About how often each value would be stored and reloaded.
fn costs(kernel: &KernelIr, forest: &LoopForest) -> Vec<u64> {
    let (mut costs, mut counted_in) = (vec![0u64; kernel.temps], vec![usize::MAX; kernel.temps]);
    for (number, block) in kernel.blocks.iter().enumerate() {
        let weight = ROUNDS.pow(forest.loops_around(number).count() as u32);
        let made = block.steps.iter().flat_map(|it| &it.results);
        let passed = (block.edges.iter()).flat_map(|it| &kernel.blocks[it.to].parameters);
        for temp in made.chain(passed).copied().chain(block.temps_read()) {
            if std::mem::replace(&mut counted_in[temp.index()], number) != number {
                costs[temp.index()] = costs[temp.index()].saturating_add(weight);
            }
        }
    }
    costs
}
