//! Which lanes wait where, as a wave runs the blocks in their linear order.
//!
//! A wave always runs the first block that any of its lanes is bound for. The other lanes wait in a mask
//! that belongs to their block, and join the wave when it gets there. The blocks for which lanes may be
//! waiting are a block's *thread frontier* (Diamos and others, "SIMD Re-Convergence at Thread Frontiers",
//! 2011). This takes any control flow as it is, and a branch with no frontier before its target is a
//! plain jump.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::mem;

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::back::ir::linear::{Loop, LoopKind, LoopNest};
use crate::back::ir::{Block, Edge};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct BlockFlow {
    /// Whether lanes may take different edges of its branch.
    pub is_divergent: bool,
    /// For each edge, whether its lanes must wait.
    pub waits: [bool; 2],
    /// Whether lanes may wait for it.
    pub is_awaited: bool,
    /// The first later block for which lanes may be waiting, at its start and after its branch.
    pub next_before: Option<Block>,
    pub next_after: Option<Block>,
}

#[derive(Default)]
pub(super) struct Frontiers {
    pub blocks: SecondaryMap<Block, BlockFlow>,
    /// Whether some lanes may leave a loop while others go on in it.
    pub is_divergent: SecondaryMap<Loop, bool>,
    /// Whether lanes may wait for the headers of an irreducible loop. Its last block then starts another
    /// pass as long as any do.
    pub is_scattered: SecondaryMap<Loop, bool>,
    waiting: BTreeSet<Block>,
    /// The blocks for which lanes may be waiting from an earlier iteration, by the first block of the
    /// loop.
    waiting_from: SecondaryMap<Block, BTreeSet<Block>>,
}

/// What a step has found that was not known.
#[derive(Default)]
pub(super) struct Findings {
    pub awaited: Vec<Block>,
    pub divergent: Vec<Loop>,
    pub has_changed: bool,
}

impl Frontiers {
    pub fn new(nest: &LoopNest, found: &mut Findings) -> Frontiers {
        let mut frontiers = Frontiers::default();
        for (id, data) in &nest.loops {
            match data.kind {
                LoopKind::Flat => frontiers.scatter(nest, id, found),
                LoopKind::Single => frontiers.diverge(id, found),
                LoopKind::Natural | LoopKind::Irreducible => {}
            }
        }
        frontiers
    }

    /// The blocks of a range for which lanes are waiting now.
    pub fn waiting_in(&self, blocks: std::ops::Range<Block>) -> Vec<Block> {
        self.waiting.range(blocks).copied().collect()
    }

    /// Prepares to go through some blocks again.
    pub fn restore(&mut self, waiting: &[Block]) {
        self.waiting.extend(waiting);
    }

    /// Goes through the next block in order.
    pub fn step(&mut self, nest: &LoopNest, block: Block, edges: &[Edge], found: &mut Findings) {
        self.waiting.extend(&self.waiting_from[block]);
        self.waiting.remove(&block);
        let (old, next_before) = (self.blocks[block], self.waiting.first().copied());
        // The wave gets to a header again by way of the loop's end.
        let reach = |to| {
            (nest.headed_by(to).filter(|_| to <= block))
                .map_or((to, true), |it| (nest.loops[it].blocks.end, false))
        };
        // Of a divergent branch's edges, only the nearer can be followed at once.
        let mut order = SmallVec::<[usize; 2]>::from_iter(0..edges.len());
        order.sort_by_key(|&it| Reverse(reach(edges[it].to)));
        for (rank, &edge) in order.iter().enumerate() {
            let (to, (reach, _)) = (edges[edge].to, reach(edges[edge].to));
            let next = match old.is_divergent {
                true => self.waiting.first().copied(),
                false => next_before,
            };
            if old.is_divergent && rank == 0 || next.is_some_and(|it| it < reach) {
                self.blocks[block].waits[edge] = true;
                self.wait(nest, block, to, found);
            }
            for left in nest.left(block, to) {
                if old.is_divergent || next.is_some_and(|it| it < nest.loops[left].blocks.end) {
                    self.diverge(left, found);
                }
            }
        }
        let flow = &mut self.blocks[block];
        (flow.next_before, flow.next_after) = (next_before, self.waiting.first().copied());
        found.has_changed |= *flow != old;
    }

    fn wait(&mut self, nest: &LoopNest, block: Block, to: Block, found: &mut Findings) {
        let mut awaited = to;
        if let Some(around) = nest.headed_by(to).filter(|_| to <= block) {
            self.scatter(nest, around, found);
            awaited = nest.loops[around].blocks.end.previous();
        }
        self.mark_awaited(awaited, found);
        self.waiting.insert(awaited);
        if let Some(outermost) = nest.left(block, awaited).last() {
            found.has_changed |=
                self.waiting_from[nest.loops[outermost].blocks.start].insert(awaited);
        }
    }

    fn mark_awaited(&mut self, block: Block, found: &mut Findings) {
        if !mem::replace(&mut self.blocks[block].is_awaited, true) {
            found.awaited.push(block);
            found.has_changed = true;
        }
    }

    fn scatter(&mut self, nest: &LoopNest, id: Loop, found: &mut Findings) {
        let data = &nest.loops[id];
        debug_assert!(data.kind != LoopKind::Natural, "nothing follows its latch");
        if !mem::replace(&mut self.is_scattered[id], true) {
            for &block in data.headers.iter().chain([&data.blocks.end.previous()]) {
                self.mark_awaited(block, found);
                self.waiting_from[data.blocks.start].insert(block);
            }
            found.has_changed = true;
        }
    }

    fn diverge(&mut self, id: Loop, found: &mut Findings) {
        if !mem::replace(&mut self.is_divergent[id], true) {
            found.divergent.push(id);
            found.has_changed = true;
        }
    }
}
