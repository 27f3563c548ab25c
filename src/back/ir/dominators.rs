//! The dominator tree, by Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm" (2001).

use std::ops::Range;

use cranelift_entity::SecondaryMap;

use super::{Block, FunctionIr, Kind};

pub(crate) struct DominatorTree {
    /// `None` for the entry, and for an unreachable block.
    pub parents: SecondaryMap<Block, Option<Block>>,
    /// The preorder numbers of each block's subtree. Empty for an unreachable block.
    subtrees: SecondaryMap<Block, Range<usize>>,
}

impl DominatorTree {
    pub fn of<K: Kind>(function: &FunctionIr<K>) -> DominatorTree {
        let order = function.reverse_postorder();
        let nodes = SecondaryMap::<Block, usize>::from_iter(order.iter().copied().zip(0..));
        let mut predecessors = vec![Vec::new(); order.len()];
        for (node, &block) in order.iter().enumerate().rev() {
            for edge in &function.blocks[block].edges {
                predecessors[nodes[edge.to]].push(node);
            }
        }
        let parents = immediate_dominators(&predecessors);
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
        let parents = (1..order.len())
            .map(|it| (order[it], Some(order[parents[it]])))
            .collect();
        DominatorTree { parents, subtrees }
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        !self.subtrees[block].is_empty()
    }

    /// `block` must be reachable. It dominates itself.
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        self.subtrees[dominator].contains(&self.subtrees[block].start)
    }
}

/// Each node's immediate dominator. Node 0 is the entry, and each other has a predecessor before it. It is
/// fastest if the latest predecessors come first, which keeps the walks short where many branches join.
pub(crate) fn immediate_dominators(predecessors: &[Vec<usize>]) -> Vec<usize> {
    let mut parents = vec![0; predecessors.len()];
    for round in 0.. {
        let mut has_changed = round == 0;
        for node in 1..predecessors.len() {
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
