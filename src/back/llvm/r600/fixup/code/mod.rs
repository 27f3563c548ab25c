//! Fixes up the machine code of one kernel or shader. It relies on how LLVM's back end packs groups, so it
//! is not for code from elsewhere.
//!
//! - `reading`: decodes a program into control-flow instructions and their clauses.
//! - `atomics`: replaces returning atomics.
//! - `writes`: replaces stores with the forms that all sources allow.
//! - `waits`: adds a wait after each write.
//! - `hazards`: separates reads from the indexed writes before them.
//! - `split`: splits a clause at barriers, and where it is too long.
//! - `regroup`: repacks groups, for `hazards` and `split`.
//! - `layout`: encodes the program again.

mod atomics;
mod hazards;
mod layout;
mod reading;
mod regroup;
mod split;
mod waits;
mod writes;

use alloc::vec;
use alloc::vec::Vec;

use crate::description::device::Encoding;
use crate::isa::generated::terascale::Opcode;
use crate::isa::terascale::arrays::DirectUses;
use crate::isa::terascale::group::{Group, groups};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::program::Clause;
use crate::isa::terascale::tables::Section;
use reading::{ControlPart, well_laid_out};

/// The code of a kernel after the fix-ups.
#[derive(Default)]
pub(super) struct FixedCode {
    pub code: Vec<u8>,
    /// The old and new offset of each literal, for updating relocations.
    pub literals: Vec<(usize, usize)>,
}

/// A control-flow instruction with its clause. `ADDR` is still an address in the old program.
enum ControlStep<'a> {
    Plain(Instruction),
    Fetch(Instruction, &'a [u8]),
    Alu(Instruction, Vec<Group>),
}

/// Fixes up one kernel or shader. `None` if it needs nothing, or has a bug with no workaround here; the
/// verifier tells which. With `waits_for_writes`, each write to global memory is followed by a wait.
pub(super) fn fix_up_kernel(
    encoding: Encoding,
    code: &[u8],
    waits_for_writes: bool,
) -> Option<FixedCode> {
    let (parts, mut changed) = match well_laid_out(encoding, code) {
        Some(program) => (reading::parts(&program)?, false),
        None => (reading::unfinished_parts(encoding, code)?, true),
    };
    let is_cached = parts.iter().any(|it| it.0.opcode() == Opcode::MemRat);
    let steps = (parts.into_iter()).map(|part| replacement(code, part, is_cached, &mut changed));
    let mut steps = steps.collect::<Option<Vec<_>>>()?;
    for steps in steps.iter_mut().filter(|_| waits_for_writes) {
        *steps = steps.drain(..).flat_map(waits::with_wait).collect();
    }
    (changed || waits_for_writes)
        .then(|| layout::lay_out(&steps))
        .flatten()
}

/// Whether LLVM's register count may omit the private arrays, which it keeps in channel X. It counts only
/// the registers that a kernel names, which covers the arrays if any other value lies after them.
pub(super) fn may_leave_arrays_uncounted(encoding: Encoding, code: &[u8]) -> bool {
    well_laid_out(encoding, code).is_some_and(|program| {
        let clauses = program
            .clauses
            .iter()
            .filter(|it| it.section() == Section::Alu);
        let mut groups = clauses.flat_map(|clause| program.groups(clause));
        groups.any(|group| group.each().any(Instruction::reads_address))
            && !DirectUses::of(&program, &program.clauses).computes_past_arrays(0)
    })
}

/// The steps that replace one instruction. If any write goes through the cache (`is_cached`), all must.
fn replacement<'a>(
    code: &'a [u8],
    (instruction, bytes): ControlPart,
    is_cached: bool,
    changed: &mut bool,
) -> Option<Vec<ControlStep<'a>>> {
    if instruction.opcode() == Opcode::AluExtended {
        return None;
    }
    let write = (atomics::without_return(instruction))
        .or_else(|| writes::without_mask(instruction))
        .or_else(|| writes::through_cache(instruction).filter(|_| is_cached));
    if let Some(steps) = write {
        *changed = true;
        return Some(steps);
    }
    match Clause::named_by(&instruction, 0).map(|it| it.section()) {
        None => Some(vec![ControlStep::Plain(instruction)]),
        Some(Section::Fetch) => Some(vec![ControlStep::Fetch(instruction, &code[bytes])]),
        Some(_) => {
            let groups = groups(instruction.encoding(), code, bytes);
            let groups: Vec<_> = groups.map(Group::into_intended_slots).collect();
            if groups.iter().any(|it| !it.is_complete || it.has_unknown()) {
                return None;
            }
            let steps = split::cut(instruction, hazards::separate(&groups, changed)?)?;
            *changed |= steps.len() > 1;
            Some(steps)
        }
    }
}
