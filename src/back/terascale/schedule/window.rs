//! The lookahead window: the first few unscheduled instructions of a block, and which are ready.

use std::cmp::Reverse;

use super::alu::is_alu;
use crate::back::ir::dep_graph::DepGraph;
use crate::back::terascale::ir::Inst;

pub(super) struct Window<'a> {
    insts: &'a [Inst],
    graph: DepGraph,
    is_done: Vec<bool>,
    /// The first unscheduled instruction. It is always ready.
    oldest: usize,
    /// The first instruction that has not entered the window.
    unseen: usize,
    /// How many instructions are in the window.
    pub left: usize,
    /// The ready ALU instructions, longest critical path first.
    pub alu: Vec<usize>,
    /// The other ready instructions, in program order.
    pub others: Vec<usize>,
}

impl<'a> Window<'a> {
    pub fn new(insts: &'a [Inst], graph: DepGraph, lookahead: usize) -> Self {
        let mut window = Window {
            insts,
            graph,
            is_done: vec![false; insts.len()],
            oldest: 0,
            unseen: 0,
            left: 0,
            alu: Vec::new(),
            others: Vec::new(),
        };
        (0..lookahead.min(insts.len())).for_each(|_| window.admit());
        window
    }

    pub fn oldest(&self) -> Option<usize> {
        (self.oldest < self.insts.len()).then_some(self.oldest)
    }

    /// Whether no instruction of the block depends on this one.
    pub fn is_last(&self, inst: usize) -> bool {
        self.graph.successors[inst].is_empty()
    }

    /// Marks an instruction as scheduled, which may make its successors ready.
    pub fn retire(&mut self, inst: usize) {
        self.is_done[inst] = true;
        self.left -= 1;
        while self.is_done.get(self.oldest) == Some(&true) {
            self.oldest += 1;
        }
        let ready = match is_alu(self.insts[inst].kind) {
            true => &mut self.alu,
            false => &mut self.others,
        };
        let position = ready.iter().position(|&it| it == inst);
        ready.remove(position.expect("only a ready instruction is scheduled"));
        for position in 0..self.graph.successors[inst].len() {
            let successor = self.graph.successors[inst][position];
            self.graph.pending_predecessors[successor] -= 1;
            if successor < self.unseen {
                self.list_if_ready(successor);
            }
        }
        self.admit();
    }

    fn admit(&mut self) {
        if self.unseen < self.insts.len() {
            self.list_if_ready(self.unseen);
            self.unseen += 1;
            self.left += 1;
        }
    }

    fn list_if_ready(&mut self, inst: usize) {
        if self.graph.pending_predecessors[inst] > 0 {
            return;
        }
        if is_alu(self.insts[inst].kind) {
            let rank = |it: usize| (Reverse(self.graph.heights[it]), it);
            let position = self.alu.partition_point(|&it| rank(it) < rank(inst));
            self.alu.insert(position, inst);
        } else {
            let position = self.others.partition_point(|&it| it < inst);
            self.others.insert(position, inst);
        }
    }
}
