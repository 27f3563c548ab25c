//! A write to global memory is only posted. A kernel must wait for its acknowledgement before it
//! reads the memory again, or tells its group to (Evergreen manual, page 39).

use std::mem;

use crate::back::ir::{IrStep, KernelIr, StepAction};

/// Returns whether there is any wait, and so whether writes must ask to be acknowledged.
pub(super) fn insert_waits(kernel: &mut KernelIr) -> bool {
    let mut has_waits = false;
    let posted = posted_on_entry(kernel);
    for (block, mut is_posted) in kernel.blocks.iter_mut().zip(posted) {
        for step in mem::take(&mut block.steps) {
            if is_posted && must_wait(&step) {
                block.steps.push(IrStep::new(StepAction::Wait, &[], &[]));
                has_waits = true;
            }
            is_posted = is_posted_after(is_posted, &step);
            block.steps.push(step);
        }
    }
    has_waits
}

fn must_wait(step: &IrStep) -> bool {
    match step.action {
        StepAction::Fetch { is_mutable, .. } => is_mutable,
        action => matches!(action, StepAction::Barrier | StepAction::Fence),
    }
}

fn is_posted_after(before: bool, step: &IrStep) -> bool {
    matches!(step.action, StepAction::Write { .. }) || before && !must_wait(step)
}

/// For each block, whether a write may be under way when it begins.
fn posted_on_entry(kernel: &KernelIr) -> Vec<bool> {
    let mut posted = vec![false; kernel.blocks.len()];
    let mut pending: Vec<_> = (0..kernel.blocks.len()).collect();
    while let Some(number) = pending.pop() {
        let block = &kernel.blocks[number];
        if block.steps.iter().fold(posted[number], is_posted_after) {
            let successors = block.edges.iter().map(|it| it.to);
            pending.extend(successors.filter(|&it| !mem::replace(&mut posted[it], true)));
        }
    }
    posted
}
