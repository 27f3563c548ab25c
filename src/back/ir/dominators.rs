//! The dominator tree, by Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm" (2001).

use std::ops::Range;

use cranelift_entity::SecondaryMap;

use super::{Block, FunctionIr, Kind};

pub(super) struct DominatorTree {
    /// The preorder numbers of each block's subtree. Empty for an unreachable block.
    subtrees: SecondaryMap<Block, Range<usize>>,
}

impl DominatorTree {
    pub fn of<K: Kind>(function: &FunctionIr<K>) -> DominatorTree {
        let order = function.reverse_postorder();
        let parents = immediate_dominators(function, &order);
        let mut sizes = vec![1; order.len()];
        for node in (1..order.len()).rev() {
            sizes[parents[node]] += sizes[node];
        }
        let mut subtrees = SecondaryMap::new();
        subtrees[Block::ENTRY] = 0..order.len();
        // For each node, the first number that none of its children has taken.
        let mut next = vec![1; order.len()];
        for node in 1..order.len() {
            let start = next[parents[node]];
            next[parents[node]] += sizes[node];
            next[node] = start + 1;
            subtrees[order[node]] = start..start + sizes[node];
        }
        DominatorTree { subtrees }
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        !self.subtrees[block].is_empty()
    }

    /// `block` must be reachable. It dominates itself.
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        self.subtrees[dominator].contains(&self.subtrees[block].start)
    }
}

/// Here a block is its index in `order`, which is the reverse postorder.
fn immediate_dominators<K: Kind>(function: &FunctionIr<K>, order: &[Block]) -> Vec<usize> {
    let nodes = SecondaryMap::<Block, usize>::from_iter(order.iter().copied().zip(0..));
    // Latest first, which keeps the walks short where a long chain of branches joins.
    let mut predecessors = vec![Vec::new(); order.len()];
    for (node, &block) in order.iter().enumerate().rev() {
        for edge in &function.blocks[block].edges {
            predecessors[nodes[edge.to]].push(node);
        }
    }
    let mut parents = vec![0; order.len()];
    for round in 0.. {
        let mut has_changed = round == 0;
        for node in 1..order.len() {
            let visited = (predecessors[node].iter().copied()).filter(|&it| round > 0 || it < node);
            let common = visited.reduce(|mut a, mut b| {
                while a != b {
                    (a, b) = (a.min(b), parents[a.max(b)]);
                }
                a
            });
            let common = common.expect("a predecessor comes earlier in reverse postorder");
            has_changed |= std::mem::replace(&mut parents[node], common) != common;
        }
        if !has_changed {
            break;
        }
    }
    parents
}
