//! A kernel's blocks, and which of them lie on a cycle together.

use std::collections::HashMap;
use std::mem;

use crate::common::graph::reverse_postorder;
use crate::llvm::{Block, Function};

/// Blocks that all lead to one another: an outermost loop, or a block outside any. A work-item goes
/// through the regions in the order of their numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FlowRegion {
    number: usize,
    pub is_loop: bool,
}

pub(super) struct KernelFlow {
    /// Those that can be reached, each after those that dominate it.
    pub blocks: Vec<Block>,
    regions: HashMap<Block, FlowRegion>,
}

impl KernelFlow {
    pub fn of(kernel: Function) -> KernelFlow {
        let blocks = kernel.blocks_in_order();
        let numbers: HashMap<_, _> = blocks.iter().copied().zip(0..).collect();
        let mut predecessors = vec![Vec::new(); blocks.len()];
        for (from, block) in blocks.iter().enumerate() {
            for to in block.successors() {
                predecessors[numbers[&to]].push(from);
            }
        }
        // Kosaraju's algorithm.
        let (mut regions, mut is_new) = (HashMap::new(), vec![true; blocks.len()]);
        for number in 0..blocks.len() {
            let members = reverse_postorder(
                [number],
                |it| mem::take(&mut is_new[it]),
                |it| predecessors[it].iter().copied(),
            );
            let is_loop = members.len() > 1 || predecessors[number].contains(&number);
            let region = FlowRegion { number, is_loop };
            regions.extend(members.into_iter().map(|it| (blocks[it], region)));
        }
        KernelFlow { blocks, regions }
    }

    /// `None` for a block that nothing reaches.
    pub fn region(&self, block: Block) -> Option<FlowRegion> {
        self.regions.get(&block).copied()
    }
}
