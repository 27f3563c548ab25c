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
const MAX_DEPTH: usize = 16;

pub(crate) enum LoopNode {
    Block(usize),
    Loop {
        /// The ranks of its blocks.
        ranks: Range<u32>,
        headers: Vec<usize>,
        nodes: Vec<LoopNode>,
    },
}

pub(crate) struct LoopForest {
    /// Each part comes after all that lead to it, except by an edge to a head.
    pub nodes: Vec<LoopNode>,
    /// Each block's place in that order.
    pub ranks: Vec<u32>,
    spans: Vec<LoopSpan>,
    /// For each block, its place in `spans`.
    innermost: Vec<Option<usize>>,
}

/// A loop, as a block within it sees it.
pub(crate) struct LoopSpan {
    pub ranks: Range<u32>,
    pub is_irreducible: bool,
    outer: Option<usize>,
}

struct LoopFinder<'a> {
    kernel: &'a KernelIr,
    predecessors: Vec<Vec<usize>>,
    is_header: Vec<bool>,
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
            is_header: vec![false; count],
            is_marked: vec![false; count],
            ranks: vec![0; count],
            ranked: 0,
        };
        let nodes = finder.split(&Vec::from_iter(0..count), 1);
        let mut forest = LoopForest {
            nodes: Vec::new(),
            ranks: finder.ranks,
            spans: Vec::new(),
            innermost: vec![None; count],
        };
        forest.note_loops(&nodes, None);
        LoopForest { nodes, ..forest }
    }

    /// The innermost comes first.
    pub fn loops_around(&self, block: usize) -> impl Iterator<Item = &LoopSpan> {
        let span = |position: Option<usize>| position.map(|it| &self.spans[it]);
        std::iter::successors(span(self.innermost[block]), move |it| span(it.outer))
    }

    fn note_loops(&mut self, nodes: &[LoopNode], outer: Option<usize>) {
        for node in nodes {
            match node {
                LoopNode::Block(block) => self.innermost[*block] = outer,
                LoopNode::Loop {
                    ranks,
                    headers,
                    nodes,
                } => {
                    self.spans.push(LoopSpan {
                        ranks: ranks.clone(),
                        is_irreducible: headers.len() > 1,
                        outer,
                    });
                    self.note_loops(nodes, Some(self.spans.len() - 1));
                }
            }
        }
    }
}

impl LoopFinder<'_> {
    fn split(&mut self, blocks: &[usize], depth: usize) -> Vec<LoopNode> {
        let components = self.components(blocks).into_iter();
        components.map(|it| self.node(it, depth)).collect()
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
                successors.rev().filter(|&it| !self.is_header[it])
            },
        );
        self.mark(blocks, true);
        let component = |root| {
            reverse_postorder(
                [root],
                |block| mem::take(&mut self.is_marked[block]),
                |block| {
                    let is_cut = self.is_header[block];
                    let predecessors = self.predecessors[block].iter().copied();
                    predecessors.filter(move |_| !is_cut)
                },
            )
        };
        let components = order.into_iter().map(component);
        components.filter(|it| !it.is_empty()).collect()
    }

    fn node(&mut self, mut blocks: Vec<usize>, depth: usize) -> LoopNode {
        let first_rank = self.ranked;
        if let [block] = blocks[..]
            && (self.is_header[block] || !self.predecessors[block].contains(&block))
        {
            self.ranks[block] = first_rank;
            self.ranked += 1;
            return LoopNode::Block(block);
        }
        blocks.sort_unstable();
        self.mark(&blocks, true);
        let is_entered = |&it: &usize| self.predecessors[it].iter().any(|&it| !self.is_marked[it]);
        let headers = blocks.iter().copied();
        let headers: Vec<_> = (headers.filter(|it| depth == MAX_DEPTH || is_entered(it))).collect();
        self.mark(&blocks, false);
        headers.iter().for_each(|&it| self.is_header[it] = true);
        let nodes = self.split(&blocks, depth + 1);
        LoopNode::Loop {
            ranks: first_rank..self.ranked,
            headers,
            nodes,
        }
    }
}
