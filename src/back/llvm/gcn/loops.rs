//! The loops of a function. LLVM's C API has no analysis of them.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::common::graph::reverse_postorder;
use crate::llvm::{Block, Function};

/// Whether some cycle can be entered at two places.
pub(super) fn is_irreducible(function: Function) -> bool {
    // Walking back from its latch then passes the header by.
    let entry = function.blocks()[0];
    natural_loops(function).iter().any(|it| it.contains(&entry))
}

/// The blocks of each loop. They are loops only if the flow graph is reducible.
pub(super) fn natural_loops(function: Function) -> Vec<Vec<Block>> {
    let graph = FlowGraph::of(function);
    let body = |(&header, latches): (&usize, &Vec<usize>)| {
        let mut seen = HashSet::from([header]);
        let backwards = |it: usize| graph.predecessors[it].iter().copied();
        let rest = reverse_postorder(latches.iter().copied(), |it| seen.insert(it), backwards);
        graph.named(rest.into_iter().chain([header]))
    };
    graph.latches.iter().map(body).collect()
}

/// A block that several back edges go to.
pub(super) struct SharedHeader {
    pub header: Block,
    pub entries: Vec<Block>,
    /// In reverse postorder.
    pub latches: Vec<Block>,
}

pub(super) fn shared_headers(function: Function) -> Vec<SharedHeader> {
    let graph = FlowGraph::of(function);
    let shared = graph.latches.iter().filter(|it| it.1.len() > 1);
    Vec::from_iter(shared.map(|(&header, latches)| {
        let predecessors = graph.predecessors[header].iter().copied();
        SharedHeader {
            header: graph.blocks[header],
            entries: graph.named(predecessors.filter(|it| !latches.contains(it))),
            latches: graph.named(latches.iter().copied()),
        }
    }))
}

/// The reachable edges, between blocks that are numbered in the function's order.
struct FlowGraph {
    blocks: Vec<Block>,
    predecessors: Vec<Vec<usize>>,
    /// The sources of the back edges to each header.
    latches: BTreeMap<usize, Vec<usize>>,
}

impl FlowGraph {
    fn of(function: Function) -> FlowGraph {
        let blocks = function.blocks();
        let numbers: HashMap<_, _> = blocks.iter().copied().zip(0..).collect();
        let successors = |it: usize| blocks[it].successors().into_iter().map(|it| numbers[&it]);
        let mut seen = HashSet::new();
        let order = reverse_postorder([0], |it| seen.insert(it), successors);
        let mut predecessors = vec![Vec::new(); blocks.len()];
        let mut latches = BTreeMap::<_, Vec<_>>::new();
        let mut earlier = HashSet::new();
        for block in order {
            earlier.insert(block);
            for next in successors(block) {
                predecessors[next].push(block);
                if earlier.contains(&next) {
                    latches.entry(next).or_default().push(block);
                }
            }
        }
        latches.values_mut().for_each(Vec::dedup);
        FlowGraph {
            blocks,
            predecessors,
            latches,
        }
    }

    fn named(&self, numbers: impl Iterator<Item = usize>) -> Vec<Block> {
        numbers.map(|it| self.blocks[it]).collect()
    }
}
