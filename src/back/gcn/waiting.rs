//! Plans the mask in which the lanes wait for each block: where it is set, and how.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::frontier::Frontiers;
use super::machine::{MachineIr, MachineOp};
use crate::back::ir::Block;
use crate::back::ir::dominators::{DominatorTree, immediate_dominators};
use crate::back::ir::linear::{LoopNest, blocks_in};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum WaitingMask {
    /// No lanes wait, or they only wait to end.
    #[default]
    None,
    /// Just those lanes arrive that ran this earlier block, so it saves `exec`.
    Saved(Block),
    /// Each edge adds its lanes. This block clears the mask, on every way of the wave to those edges.
    Collected(Block),
}

pub(super) fn plan(
    function: &MachineIr,
    (nest, tree): (&LoopNest, &DominatorTree),
    frontiers: &Frontiers,
) -> SecondaryMap<Block, WaitingMask> {
    let (predecessors, mut masks) = (function.predecessors(), SecondaryMap::new());
    let mut region_ends = SecondaryMap::<Block, Option<Block>>::new();
    let mut collected = Vec::new();
    for (block, data) in function
        .blocks
        .iter()
        .filter(|it| frontiers.blocks[it.0].is_awaited)
    {
        let only_ends = matches!(&data.insts[..], [it] if it.inputs.is_empty() && matches!(it.kind.op, MachineOp::Opaque(_)));
        if data.edges.is_empty() && (only_ends || data.insts.is_empty()) {
            continue;
        }
        let mut dominators = std::iter::successors(tree.parents[block], |&it| tree.parents[it]);
        let start = dominators.find(|&it| nest.left(it, block).next().is_none());
        let is_region = |&start: &Block| {
            let mut current = start;
            while current < block {
                let inner = region_ends[current].filter(|&it| current > start && it <= block);
                let leaves = || {
                    function.blocks[current]
                        .edges
                        .iter()
                        .any(|it| it.to <= start || it.to > block)
                };
                if inner.is_none() && leaves() {
                    return false;
                }
                current = inner.unwrap_or(current.next());
                if predecessors[current]
                    .iter()
                    .any(|it| !(start..block).contains(it))
                {
                    return false;
                }
            }
            nest.innermost(start) == nest.innermost(block)
        };
        match start.filter(is_region) {
            Some(start) => {
                (masks[block], region_ends[start]) = (WaitingMask::Saved(start), Some(block))
            }
            None => collected.push(block),
        }
    }
    if collected.is_empty() {
        return masks;
    }

    let parents = immediate_dominators(&wave_graph(function, nest, frontiers, &masks));
    for block in collected {
        let scattered = nest
            .headed_by(block)
            .filter(|&it| frontiers.is_scattered[it])
            .map(|it| &nest.loops[it].blocks);
        let users = predecessors[block]
            .iter()
            .copied()
            .chain(scattered.map(|it| it.end.previous()));
        let mut node = users.map(body).fold(entry(block), |mut a, mut b| {
            while a != b {
                (a, b) = (a.min(b), parents[a.max(b)]);
            }
            a
        });
        // Lanes wait across the iterations of any loop that the block is not in.
        let is_unfit = |it: Block| {
            nest.left(it, block).next().is_some() || it >= scattered.map_or(block, |it| it.start)
        };
        while node != body(Block::new(node / 2)) || is_unfit(Block::new(node / 2)) {
            node = parents[node];
        }
        masks[block] = WaitingMask::Collected(Block::new(node / 2));
    }
    masks
}

/// A wave skips the body of a block that it enters with no lanes, so each is two nodes.
fn entry(block: Block) -> usize {
    2 * block.index()
}

fn body(block: Block) -> usize {
    entry(block) + 1
}

/// The predecessors of each node, by the jumps that the wave as a whole may make.
fn wave_graph(
    function: &MachineIr,
    nest: &LoopNest,
    frontiers: &Frontiers,
    masks: &SecondaryMap<Block, WaitingMask>,
) -> Vec<Vec<usize>> {
    let mut predecessors = vec![Vec::new(); 2 * function.blocks.len()];
    for (block, data) in function.blocks.iter().rev() {
        let flow = frontiers.blocks[block];
        let mut jump = |from, to: Option<Block>| {
            to.into_iter()
                .for_each(|it| predecessors[entry(it)].push(from))
        };
        for (edge, waits) in data.edges.iter().zip(flow.waits) {
            jump(
                body(block),
                if waits {
                    flow.next_after
                } else {
                    Some(edge.to)
                },
            );
        }
        if let Some(around) = nest
            .innermost(block)
            .filter(|_| data.edges.is_empty() && flow.is_awaited)
        {
            jump(body(block), flow.next_after);
            jump(body(block), blocks_in(&nest.loops[around].blocks).next());
        } else if flow.is_awaited && !matches!(masks[block], WaitingMask::Saved(_)) {
            jump(entry(block), flow.next_before);
        }
        predecessors[body(block)].push(entry(block));
    }
    // A needless edge only makes dominators earlier.
    for (node, predecessors) in predecessors.iter_mut().enumerate().skip(1) {
        if predecessors.iter().all(|&it| it >= node) {
            predecessors.push(node - 1);
        }
    }
    predecessors
}
