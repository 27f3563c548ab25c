//! A kernel's control-flow graph and its strongly connected components.

use std::collections::HashMap;
use std::mem;

use crate::common::graph::reverse_postorder;
use crate::llvm::{Block, Function};

/// A strongly connected component: an outermost loop, or one block outside any loop. Components are
/// numbered in topological order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Scc {
    number: usize,
    pub is_loop: bool,
}

pub(super) struct Cfg {
    /// The reachable blocks, each after its dominators.
    pub blocks: Vec<Block>,
    sccs: HashMap<Block, Scc>,
}

impl Cfg {
    pub fn of(kernel: Function) -> Cfg {
        let blocks = kernel.blocks_in_order();
        let numbers: HashMap<_, _> = blocks.iter().copied().zip(0..).collect();
        let mut predecessors = vec![Vec::new(); blocks.len()];
        for (from, block) in blocks.iter().enumerate() {
            for to in block.successors() {
                predecessors[numbers[&to]].push(from);
            }
        }
        // Kosaraju's algorithm.
        let (mut sccs, mut is_new) = (HashMap::new(), vec![true; blocks.len()]);
        for number in 0..blocks.len() {
            let members = reverse_postorder(
                [number],
                |it| mem::take(&mut is_new[it]),
                |it| predecessors[it].iter().copied(),
            );
            let is_loop = members.len() > 1 || predecessors[number].contains(&number);
            let scc = Scc { number, is_loop };
            sccs.extend(members.into_iter().map(|it| (blocks[it], scc)));
        }
        Cfg { blocks, sccs }
    }

    /// `None` for an unreachable block.
    pub fn scc(&self, block: Block) -> Option<Scc> {
        self.sccs.get(&block).copied()
    }
}
