//! Mends the machine code that LLVM's back end gets wrong. It relies on how that back end packs
//! groups, so it is not for code from elsewhere.
//!
//! `reading` takes a program apart, and `layout` puts it together again. In between, `atomics`
//! corrects the global atomics, `hazards` parts reads from the indexed writes before them, and
//! `split` cuts a clause at its barriers and where it is too long. `regroup` has what those two share.
//! `writes` replaces stores, and `waits` follows each write with a wait.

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

/// The code of a kernel, mended.
#[derive(Default)]
pub(crate) struct RepairedCode {
    pub code: Vec<u8>,
    /// The old and new offset of each literal, for the relocations that name it.
    pub literals: Vec<(usize, usize)>,
}

/// A control-flow instruction with its clause. `ADDR` still counts in the old program.
enum ControlStep<'a> {
    Plain(Instruction),
    Fetch(Instruction, &'a [u8]),
    Alu(Instruction, Vec<Group>),
}

/// Mends one kernel or shader. `None` if it needs nothing, or has a fault for which there is no
/// cure here; the verifier tells which. One that `reads_back` what it writes must wait for that.
pub(crate) fn repair(encoding: Encoding, code: &[u8], reads_back: bool) -> Option<RepairedCode> {
    let (parts, mut changed) = match well_laid_out(encoding, code) {
        Some(program) => (reading::parts(&program)?, false),
        None => (reading::unfinished_parts(encoding, code)?, true),
    };
    let is_cached = parts.iter().any(|it| it.0.opcode() == Opcode::MemRat);
    let steps = (parts.into_iter()).map(|part| replacement(code, part, is_cached, &mut changed));
    let mut steps = steps.collect::<Option<Vec<_>>>()?;
    for steps in steps.iter_mut().filter(|_| reads_back) {
        *steps = steps.drain(..).flat_map(waits::awaited).collect();
    }
    (changed || reads_back)
        .then(|| layout::lay_out(&steps))
        .flatten()
}

/// LLVM counts only the registers that a kernel names, and so may leave out those of its arrays,
/// which it keeps in channel X. Its count covers them if it has put any other value after them.
pub(crate) fn may_leave_arrays_uncounted(encoding: Encoding, code: &[u8]) -> bool {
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

/// The steps that take the place of one instruction. If any write `is_cached`, all must be.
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
            let groups: Vec<_> = groups.map(Group::into_meant).collect();
            if groups.iter().any(|it| !it.is_complete || it.has_unknown()) {
                return None;
            }
            let steps = split::cut(instruction, hazards::separate(&groups, changed)?)?;
            *changed |= steps.len() > 1;
            Some(steps)
        }
    }
}
