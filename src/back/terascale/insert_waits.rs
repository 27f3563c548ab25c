//! Wait insertion. A write to global memory is asynchronous, so a kernel must wait for its
//! acknowledgement before it reads that memory, or passes a barrier or a fence (Evergreen manual,
//! page 39).

use std::mem;

use cranelift_entity::SecondaryMap;

use crate::back::ir::Block;
use crate::back::terascale::ir::{Inst, InstKind, KernelIr};

/// Returns whether there is any wait, and so whether writes must ask to be acknowledged.
pub(super) fn insert_waits(kernel: &mut KernelIr) -> bool {
    let mut has_waits = false;
    let pending_writes = pending_on_entry(kernel);
    for (id, block) in &mut kernel.blocks {
        let mut is_pending = pending_writes[id];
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

/// For each block, whether a write may be pending on entry.
fn pending_on_entry(kernel: &KernelIr) -> SecondaryMap<Block, bool> {
    let mut pending_writes = SecondaryMap::with_capacity(kernel.blocks.len());
    let mut worklist: Vec<_> = kernel.blocks.keys().collect();
    while let Some(id) = worklist.pop() {
        let block = &kernel.blocks[id];
        if block
            .insts
            .iter()
            .fold(pending_writes[id], is_pending_after)
        {
            let successors = block.edges.iter().map(|it| it.to);
            worklist.extend(successors.filter(|&it| !mem::replace(&mut pending_writes[it], true)));
        }
    }
    pending_writes
}
