//! Keeps in the scratch ring the values that the registers have no room for.
//!
//! `choice` picks the values that pass from block to block in memory, each in a *slot*. `edges` has the
//! blocks store those that are parameters. `evict` then goes through each block, and whenever the
//! registers are full drops the value whose next use is furthest away. `slots` gives each slot a word
//! of the ring.

mod choice;
mod edges;
mod evict;
mod slots;

use super::error::GenerateError;
use super::liveness::Liveness;
use super::loops::LoopForest;
use super::{Datum, IrStep, KernelIr, StepAction, Temp};

/// The kernel with no more than about `room` values alive at once.
pub(crate) fn spill(
    mut kernel: KernelIr,
    live: &Liveness,
    forest: &LoopForest,
    room: u32,
    most_elements: u32,
) -> Result<KernelIr, GenerateError> {
    let in_memory = choice::values_in_memory(&kernel, live, forest, room);
    let is_slot_held = edges::pass_in_slots(&mut kernel, live, &in_memory);
    let slots = evict::keep_within(&mut kernel, live, &in_memory, &is_slot_held, room);
    slots::place(&mut kernel, forest, slots);
    match kernel.ring_elements <= most_elements {
        true => Ok(kernel),
        false => Err(GenerateError::PrivateMemory(16 * most_elements)),
    }
}

/// A value's own slot has its number.
fn store(slot: u32, value: Datum) -> IrStep {
    IrStep::new(StepAction::Spill(slot), &[value], &[])
}

fn reload(slot: u32, result: Temp) -> IrStep {
    IrStep::new(StepAction::Reload(slot), &[], &[result])
}
