//! From instructions with allocated registers to the object.
//!
//! `finish` runs the passes on a `function`, in this order, once `body` has put its blocks in one list.
//! - `insert_waits`: `s_waitcnt`.
//! - `insert_nops`: the wait states of hazards.
//! - `relax`: branch relaxation.
//! - `encode`: writes the machine code.
//!
//! `elf` then writes the object.

mod body;
#[cfg(feature = "_llvm")]
mod elf;
mod encode;
mod function;
mod insert_nops;
mod insert_waits;
mod relax;
#[cfg(test)]
mod tests;

use crate::back::ir::error::CodegenError;
use crate::description::device::Chip;
#[cfg(feature = "_llvm")]
pub(crate) use elf::{ObjectParts, Variables};
pub(crate) use encode::FunctionCode;
pub(crate) use function::{KernelResources, MachineFunction, MachineInst, Reference, Symbol};

/// Inserts waits and `s_nop`s, relaxes branches, and encodes.
///
/// # Errors
///
/// If a branch of inline assembly leads to no instruction or is too long, or a `Reference` has an
/// offset that it cannot.
pub(crate) fn finish(chip: Chip, function: &MachineFunction) -> Result<FunctionCode, CodegenError> {
    let mut body = body::Body::of(chip.processor().encoding(), function)?;
    insert_waits::run(&mut body);
    insert_nops::run(&mut body);
    relax::run(&mut body)?;
    encode::run(&body, function)
}
