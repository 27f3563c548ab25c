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
    let body = |(header, latches): (usize, Vec<usize>)| {
        let mut seen = HashSet::from([header]);
        let backwards = |it: usize| predecessors[it].iter().copied();
        let rest = reverse_postorder(latches, |it| seen.insert(it), backwards);
        rest.into_iter()
            .chain([header])
            .map(|it| blocks[it])
            .collect()
    };
    latches.into_iter().map(body).collect()
}
