//! Loop analysis: the loop forest of any control-flow graph, and a block order that keeps each loop
//! contiguous.
//!
//! A loop is a strongly connected component. Its headers are the blocks that are entered from
//! outside; an irreducible loop has several. Removing the edges to the headers leaves single blocks
//! and inner loops.

use std::mem;
use std::ops::Range;

use cranelift_entity::SecondaryMap;

use super::{Block, FunctionIr, Kind};
use crate::common::graph::reverse_postorder;

/// At this depth every block of a loop counts as a header, so that nothing nests further.
const MAX_DEPTH: usize = 16;

pub(crate) enum LoopNode {
    Block(Block),
    Loop {
        /// The ranks of its blocks.
        ranks: Range<u32>,
        headers: Vec<Block>,
        nodes: Vec<LoopNode>,
    },
}

pub(crate) struct LoopForest {
    /// In topological order, ignoring back edges.
    pub nodes: Vec<LoopNode>,
    /// Each block's rank: its position in that order.
    pub ranks: SecondaryMap<Block, u32>,
    spans: Vec<LoopSpan>,
    /// Each block's innermost loop, as an index into `spans`.
    innermost: SecondaryMap<Block, Option<usize>>,
}

/// A loop, with a link to the one around it.
pub(crate) struct LoopSpan {
    pub ranks: Range<u32>,
    pub is_irreducible: bool,
    outer: Option<usize>,
}

struct LoopFinder<'a, K: Kind> {
    function: &'a FunctionIr<K>,
    predecessors: SecondaryMap<Block, Vec<Block>>,
    is_header: SecondaryMap<Block, bool>,
    is_marked: SecondaryMap<Block, bool>,
    ranks: SecondaryMap<Block, u32>,
    ranked: u32,
}

impl LoopForest {
    pub fn of<K: Kind>(function: &FunctionIr<K>) -> LoopForest {
        let count = function.blocks.len();
        let mut finder = LoopFinder {
            function,
            predecessors: function.predecessors(),
            is_header: SecondaryMap::with_capacity(count),
            is_marked: SecondaryMap::with_capacity(count),
            ranks: SecondaryMap::with_capacity(count),
            ranked: 0,
        };
        let nodes = finder.split(&Vec::from_iter(function.blocks.keys()), 1);
        let mut forest = LoopForest {
            nodes: Vec::new(),
            ranks: finder.ranks,
            spans: Vec::new(),
            innermost: SecondaryMap::with_capacity(count),
        };
        forest.note_loops(&nodes, None);
        LoopForest { nodes, ..forest }
    }

    /// The innermost comes first.
    pub fn loops_around(&self, block: Block) -> impl Iterator<Item = &LoopSpan> {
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

impl<K: Kind> LoopFinder<'_, K> {
    fn split(&mut self, blocks: &[Block], depth: usize) -> Vec<LoopNode> {
        let components = self.components(blocks).into_iter();
        components.map(|it| self.node(it, depth)).collect()
    }

    fn mark(&mut self, blocks: &[Block], is_marked: bool) {
        blocks.iter().for_each(|&it| self.is_marked[it] = is_marked);
    }

    /// The strongly connected components among `blocks`, in topological order (Kosaraju's
    /// algorithm).
    fn components(&mut self, blocks: &[Block]) -> Vec<Vec<Block>> {
        self.mark(blocks, true);
        let order = reverse_postorder(
            blocks.iter().copied(),
            |block| mem::take(&mut self.is_marked[block]),
            |block| {
                let successors = self.function.blocks[block].edges.iter().map(|it| it.to);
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

    fn node(&mut self, mut blocks: Vec<Block>, depth: usize) -> LoopNode {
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
        let is_entered = |&it: &Block| self.predecessors[it].iter().any(|&it| !self.is_marked[it]);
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
