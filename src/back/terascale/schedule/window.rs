//! The first few steps of a block that are left, and which of them are ready.

use std::cmp::Reverse;

use super::arithmetic::is_arithmetic;
use crate::back::ir::IrStep;
use crate::back::ir::dep_graph::StepOrder;

pub(super) struct StepWindow<'a> {
    steps: &'a [IrStep],
    order: StepOrder,
    is_done: Vec<bool>,
    /// The first step that is not done. It is always ready.
    oldest: usize,
    /// The first that has not been in the window.
    unseen: usize,
    /// How many it holds.
    pub left: usize,
    /// The ready steps that go in a group, those that begin the longest chains first.
    pub arithmetic: Vec<usize>,
    /// The other ready steps, in their order.
    pub others: Vec<usize>,
}

impl<'a> StepWindow<'a> {
    /// It holds `horizon` steps.
    pub fn new(steps: &'a [IrStep], order: StepOrder, horizon: usize) -> Self {
        let mut window = StepWindow {
            steps,
            order,
            is_done: vec![false; steps.len()],
            oldest: 0,
            unseen: 0,
            left: 0,
            arithmetic: Vec::new(),
            others: Vec::new(),
        };
        (0..horizon.min(steps.len())).for_each(|_| window.admit());
        window
    }

    pub fn oldest(&self) -> Option<usize> {
        (self.oldest < self.steps.len()).then_some(self.oldest)
    }

    /// Whether no step of the block waits for this one.
    pub fn is_last(&self, step: usize) -> bool {
        self.order.followers[step].is_empty()
    }

    /// Lets what follows a step go ahead.
    pub fn retire(&mut self, step: usize) {
        self.is_done[step] = true;
        self.left -= 1;
        while self.is_done.get(self.oldest) == Some(&true) {
            self.oldest += 1;
        }
        let ready = match is_arithmetic(self.steps[step].action) {
            true => &mut self.arithmetic,
            false => &mut self.others,
        };
        let place = ready.iter().position(|&it| it == step);
        ready.remove(place.expect("only a ready step is done"));
        for place in 0..self.order.followers[step].len() {
            let follower = self.order.followers[step][place];
            self.order.waits[follower] -= 1;
            if follower < self.unseen {
                self.list_if_ready(follower);
            }
        }
        self.admit();
    }

    fn admit(&mut self) {
        if self.unseen < self.steps.len() {
            self.list_if_ready(self.unseen);
            self.unseen += 1;
            self.left += 1;
        }
    }

    fn list_if_ready(&mut self, step: usize) {
        if self.order.waits[step] > 0 {
            return;
        }
        if is_arithmetic(self.steps[step].action) {
            let rank = |it: usize| (Reverse(self.order.heights[it]), it);
            let place = self.arithmetic.partition_point(|&it| rank(it) < rank(step));
            self.arithmetic.insert(place, step);
        } else {
            let place = self.others.partition_point(|&it| it < step);
            self.others.insert(place, step);
        }
    }
}
