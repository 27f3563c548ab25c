//! Finds the loops of any flow graph, and an order in which each loop's blocks lie together.
//!
//! A loop is a set of blocks that all reach one another. Its heads are those that are entered from
//! outside; an irreducible loop has several. Without the edges to its heads, it falls into blocks
//! and smaller loops.

use std::mem;
use std::ops::Range;

use super::KernelIr;
use crate::common::graph::reverse_postorder;

/// In a loop this deep every block counts as a head, so that nothing nests further.
const DEEPEST: usize = 16;

pub(crate) enum FlowPart {
    Block(usize),
    Loop {
        /// The ranks of its blocks.
        ranks: Range<u32>,
        heads: Vec<usize>,
        parts: Vec<FlowPart>,
    },
}

pub(crate) struct LoopForest {
    /// Each part comes after all that lead to it, except by an edge to a head.
    pub parts: Vec<FlowPart>,
    /// Each block's place in that order.
    pub ranks: Vec<u32>,
    spans: Vec<LoopSpan>,
    /// For each block, its place in `spans`.
    innermost: Vec<Option<usize>>,
}

/// A loop, as a block within it sees it.
pub(crate) struct LoopSpan {
    pub ranks: Range<u32>,
    pub has_many_heads: bool,
    outer: Option<usize>,
}

struct LoopFinder<'a> {
    kernel: &'a KernelIr,
    predecessors: Vec<Vec<usize>>,
    is_head: Vec<bool>,
    is_marked: Vec<bool>,
    ranks: Vec<u32>,
    ranked: u32,
}

impl LoopForest {
    pub fn of(kernel: &KernelIr) -> LoopForest {
        let count = kernel.blocks.len();
        let mut finder = LoopFinder {
            kernel,
            predecessors: kernel.predecessors(),
            is_head: vec![false; count],
            is_marked: vec![false; count],
            ranks: vec![0; count],
            ranked: 0,
        };
        let parts = finder.split(&Vec::from_iter(0..count), 1);
        let mut forest = LoopForest {
            parts: Vec::new(),
            ranks: finder.ranks,
            spans: Vec::new(),
            innermost: vec![None; count],
        };
        forest.note_loops(&parts, None);
        LoopForest { parts, ..forest }
    }

    /// The innermost comes first.
    pub fn loops_around(&self, block: usize) -> impl Iterator<Item = &LoopSpan> {
        let span = |place: Option<usize>| place.map(|it| &self.spans[it]);
        std::iter::successors(span(self.innermost[block]), move |it| span(it.outer))
    }

    fn note_loops(&mut self, parts: &[FlowPart], outer: Option<usize>) {
        for part in parts {
            match part {
                FlowPart::Block(block) => self.innermost[*block] = outer,
                FlowPart::Loop {
                    ranks,
                    heads,
                    parts,
                } => {
                    self.spans.push(LoopSpan {
                        ranks: ranks.clone(),
                        has_many_heads: heads.len() > 1,
                        outer,
                    });
                    self.note_loops(parts, Some(self.spans.len() - 1));
                }
            }
        }
    }
}

impl LoopFinder<'_> {
    fn split(&mut self, blocks: &[usize], depth: usize) -> Vec<FlowPart> {
        let components = self.components(blocks).into_iter();
        components.map(|it| self.part(it, depth)).collect()
    }

    fn mark(&mut self, blocks: &[usize], is_marked: bool) {
        blocks.iter().for_each(|&it| self.is_marked[it] = is_marked);
    }

    /// The strongly connected components among `blocks`, in order, by Kosaraju's two searches.
    fn components(&mut self, blocks: &[usize]) -> Vec<Vec<usize>> {
        self.mark(blocks, true);
        let order = reverse_postorder(
            blocks.iter().copied(),
            |block| mem::take(&mut self.is_marked[block]),
            |block| {
                let successors = self.kernel.blocks[block].edges.iter().map(|it| it.to);
                successors.rev().filter(|&it| !self.is_head[it])
            },
        );
        self.mark(blocks, true);
        let component = |root| {
            reverse_postorder(
                [root],
                |block| mem::take(&mut self.is_marked[block]),
                |block| {
                    let is_cut = self.is_head[block];
                    let predecessors = self.predecessors[block].iter().copied();
                    predecessors.filter(move |_| !is_cut)
                },
            )
        };
        let components = order.into_iter().map(component);
        components.filter(|it| !it.is_empty()).collect()
    }

    fn part(&mut self, mut blocks: Vec<usize>, depth: usize) -> FlowPart {
        let first_rank = self.ranked;
        if let [block] = blocks[..]
            && (self.is_head[block] || !self.predecessors[block].contains(&block))
        {
            self.ranks[block] = first_rank;
            self.ranked += 1;
            return FlowPart::Block(block);
        }
        blocks.sort_unstable();
        self.mark(&blocks, true);
        let is_entered = |&it: &usize| self.predecessors[it].iter().any(|&it| !self.is_marked[it]);
        let heads = blocks.iter().copied();
        let heads: Vec<_> = (heads.filter(|it| depth == DEEPEST || is_entered(it))).collect();
        self.mark(&blocks, false);
        heads.iter().for_each(|&it| self.is_head[it] = true);
        let parts = self.split(&blocks, depth + 1);
        FlowPart::Loop {
            ranks: first_rank..self.ranked,
            heads,
            parts,
        }
    }
}
