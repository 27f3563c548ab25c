//! A forward dataflow analysis of instructions in layout order.

use alloc::collections::BinaryHeap;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::Rules;
use crate::isa::gcn::instruction::Instruction;

/// An instruction, its edges, and what its owner keeps with it.
#[derive(Clone, Copy)]
pub(crate) struct Node<T> {
    pub instruction: Instruction,
    /// The index of a branch's target, which may be one past the end.
    pub target: Option<u32>,
    pub falls_through: bool,
    pub note: T,
}

/// What may hold at a point. The default is the least.
pub(crate) trait State: Clone + Default {
    /// Adds what holds on another path, and returns whether that changed anything.
    fn join(&mut self, other: &Self) -> bool;

    /// Keeps at most `MOST_FACTS`.
    fn forget_excess(&mut self);
}

// These bound the verifier's time and memory on damaged code, where it may then miss a finding.
pub(super) const MOST_FACTS: usize = 64;
const MOST_VISITS: u32 = 8;

#[derive(Clone, Default)]
struct Block<S> {
    entry: S,
    start: usize,
    visits: u32,
    is_queued: bool,
}

/// Calls `transfer` with each node's index and the state before it, which it must turn into the state
/// after it. With `Rules::Guarded` the last call for a node has the final state.
pub(crate) fn solve<T, S: State>(
    nodes: &[Node<T>],
    entry: S,
    rules: Rules,
    mut transfer: impl FnMut(usize, &mut S),
) {
    let (mut blocks, block_at) = find_blocks::<T, S>(nodes);
    let Some(first) = blocks.first_mut() else {
        return;
    };
    first.entry = entry;
    // Sweeps in layout order, so that an edge back waits for the next sweep.
    let mut queue: BinaryHeap<_> = (0..blocks.len()).map(|it| Reverse((0u32, it))).collect();
    let (mut state, is_bounded) = (S::default(), rules == Rules::Required);
    while let Some(Reverse((sweep, number))) = queue.pop() {
        let end = blocks.get(number + 1).map_or(nodes.len(), |it| it.start);
        let block = &mut blocks[number];
        (block.is_queued, block.visits) = (false, block.visits + 1);
        state.clone_from(&block.entry);
        let start = block.start;
        let mut reach = |successor: usize, state: &S| {
            let may_change = |it: &&mut Block<S>| !is_bounded || it.visits < MOST_VISITS;
            let Some(block) = blocks.get_mut(successor).filter(may_change) else {
                return;
            };
            let has_changed = block.entry.join(state);
            if is_bounded {
                block.entry.forget_excess();
            }
            if has_changed && !block.is_queued {
                block.is_queued = true;
                queue.push(Reverse((sweep + u32::from(successor <= number), successor)));
            }
        };
        for (index, node) in (start..).zip(&nodes[start..end]) {
            transfer(index, &mut state);
            if is_bounded {
                state.forget_excess();
            }
            if let Some(target) = node.target {
                reach(block_at[target as usize] as usize, &state);
            }
        }
        if nodes[end - 1].falls_through {
            reach(number + 1, &state);
        }
    }
}

/// The blocks, which branches may leave anywhere, and the number of the one that starts at each target.
fn find_blocks<T, S: State>(nodes: &[Node<T>]) -> (Vec<Block<S>>, Vec<u32>) {
    const NONE: u32 = u32::MAX;
    let mut block_at = vec![NONE; nodes.len() + 1];
    block_at[0] = 0;
    for (index, node) in nodes.iter().enumerate() {
        if let Some(target) = node.target {
            block_at[target as usize] = 0;
        }
        if !node.falls_through {
            block_at[index + 1] = 0;
        }
    }
    block_at[nodes.len()] = NONE;
    let mut blocks = Vec::new();
    for (start, number) in block_at.iter_mut().enumerate().filter(|it| *it.1 != NONE) {
        *number = blocks.len() as u32;
        blocks.push(Block {
            start,
            is_queued: true,
            ..Block::default()
        });
    }
    (blocks, block_at)
}
