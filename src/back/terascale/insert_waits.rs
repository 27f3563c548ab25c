//! A write to global memory is only posted. A kernel must wait for its acknowledgement before it
//! reads the memory again, or tells its group to (Evergreen manual, page 39).

use std::mem;

use crate::back::ir::{Inst, InstKind, KernelIr};

/// Returns whether there is any wait, and so whether writes must ask to be acknowledged.
pub(super) fn insert_waits(kernel: &mut KernelIr) -> bool {
    let mut has_waits = false;
    let pending_writes = pending_on_entry(kernel);
    for (block, mut is_pending) in kernel.blocks.iter_mut().zip(pending_writes) {
        for inst in mem::take(&mut block.insts) {
            if is_pending && must_wait(&inst) {
                block.insts.push(Inst::new(InstKind::Wait, &[], &[]));
                has_waits = true;
            }
            is_pending = is_pending_after(is_pending, &inst);
            block.insts.push(inst);
        }
    }
    has_waits
}

fn must_wait(inst: &Inst) -> bool {
    match inst.kind {
        InstKind::Fetch { is_mutable, .. } => is_mutable,
        kind => matches!(kind, InstKind::Barrier | InstKind::Fence),
    }
}

fn is_pending_after(before: bool, inst: &Inst) -> bool {
    matches!(inst.kind, InstKind::Write { .. }) || before && !must_wait(inst)
}

/// For each block, whether a write may be under way when it begins.
fn pending_on_entry(kernel: &KernelIr) -> Vec<bool> {
    let mut pending_writes = vec![false; kernel.blocks.len()];
    let mut pending: Vec<_> = (0..kernel.blocks.len()).collect();
    while let Some(number) = pending.pop() {
        let block = &kernel.blocks[number];
        if block
            .insts
            .iter()
            .fold(pending_writes[number], is_pending_after)
        {
            let successors = block.edges.iter().map(|it| it.to);
            pending.extend(successors.filter(|&it| !mem::replace(&mut pending_writes[it], true)));
        }
    }
    pending_writes
}
