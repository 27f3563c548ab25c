//! Keeps in the scratch ring the values that the registers have no room for.
//!
//! `candidates` picks the values that pass from block to block in memory, each in a *slot*. `edges` has the
//! blocks store those that are parameters. `evict` then goes through each block, and whenever the
//! registers are full drops the value whose next use is furthest away. `slots` gives each slot a word
//! of the ring.

mod candidates;
mod edges;
mod evict;
mod slots;

use super::error::CodegenError;
use super::liveness::Liveness;
use super::loops::LoopForest;
use super::{Inst, InstKind, KernelIr, Operand, VReg};

/// The kernel with no more than about `capacity` values alive at once.
pub(crate) fn spill(
    mut kernel: KernelIr,
    live: &Liveness,
    forest: &LoopForest,
    capacity: u32,
    max_elements: u32,
) -> Result<KernelIr, CodegenError> {
    let in_memory = candidates::values_in_memory(&kernel, live, forest, capacity);
    let is_slot_held = edges::pass_in_slots(&mut kernel, live, &in_memory);
    let slots = evict::keep_within(&mut kernel, live, &in_memory, &is_slot_held, capacity);
    slots::assign(&mut kernel, forest, slots);
    match kernel.scratch_elements <= max_elements {
        true => Ok(kernel),
        false => Err(CodegenError::PrivateMemory(16 * max_elements)),
    }
}

/// A value's own slot has its number.
fn store(slot: u32, value: Operand) -> Inst {
    Inst::new(InstKind::Spill(slot), &[value], &[])
}

fn reload(slot: u32, result: VReg) -> Inst {
    Inst::new(InstKind::Reload(slot), &[], &[result])
}
