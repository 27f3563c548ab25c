//! A code generator for kernels on Evergreen and Northern Islands. It uses nothing of LLVM.
//!
//! `select/` builds a kernel in the small `ir`, whose steps are the chip's own operations on words
//! of 32 bits, once `arrays` has placed the private arrays. `prune` drops what is not used,
//! `acknowledge` adds the waits for writes, and `constraint` marks the values that a write needs in one
//! register. `schedule` then takes each block, in an `order` that its steps allow, and packs it into
//! groups (`bundle`). It gives each result one of the `registers` as it goes, knowing what is `live`,
//! and leaves `copies` on the edges. If the registers run out, `compile` has it try again after `defer` has
//! reordered the steps, and at last after `spill/` has moved values to memory.
//!
//! A work-item has registers of its own and runs only its own path, so all that is done on the
//! plain flow graph. Only then does `structure` nest the blocks in branches and in the `loops` that
//! it finds. `clauses` makes control flow of that, `encode` bytes, and `elf` an object, with the
//! source's `debug_line`. Every step learns of the chip from `chip`, and gives up with an `error`.

pub(crate) mod arrays;
mod bundle;
mod chip;
mod clauses;
pub(crate) mod compile;
mod constraints;
mod debug_line;
pub(crate) mod elf;
mod encode;
mod insert_waits;
pub(crate) mod isel;
mod parallel_copy;
mod regalloc;
mod schedule;

use super::ir::KernelIr;
use super::ir::error::CodegenError;
use crate::description::device::Chip;
use arrays::{ArrayLayout, ArraySizes};
use chip::ChipInfo;
use compile::RegisterBudget;
pub(crate) use encode::KernelCode;

/// Compiles the kernel that `select` builds, which may be asked to with several layouts.
pub(crate) fn generate<E: From<CodegenError>>(
    chip: Chip,
    budget: RegisterBudget,
    arrays: &ArraySizes,
    select: impl FnMut(&ArrayLayout) -> Result<KernelIr, E>,
) -> Result<KernelCode, E> {
    compile::compile(&ChipInfo::of(chip), budget, arrays, select)
}
