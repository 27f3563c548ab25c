//! Mends the machine code that LLVM's back end gets wrong. It relies on how that back end packs
//! groups, so it is not for code from elsewhere.
//!
//! A program is taken apart into steps, mended, and laid out again by `layout`. `atomics` corrects
//! the global atomics, `hazards` parts reads from the indexed writes before them, and `split` cuts
//! a clause that is too long. `regroup` has what the last two share.

mod atomics;
mod hazards;
mod layout;
mod regroup;
mod split;

use alloc::vec;
use alloc::vec::Vec;

use crate::device::Encoding;
use crate::generated::isa::terascale::Opcode;
use crate::isa::terascale::arrays::DirectUses;
use crate::isa::terascale::group::Group;
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::program::{CONTROL_SIZE, Clause, Program};
use crate::isa::terascale::tables::{Section, is_terascale};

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
/// cure here; the verifier tells which.
pub(crate) fn repair(encoding: Encoding, code: &[u8]) -> Option<RepairedCode> {
    let program = well_laid_out(encoding, code)?;
    // LLVM ends the control flow once more after a store that ends it, and then pads it.
    let mut control = code[..program.clauses.first()?.start].as_chunks().0;
    if let [rest @ .., [0, 0, 0, 0, 0, 0, 0, 0]] = control {
        control = rest;
    }
    let mut changed = false;
    let mut steps = Vec::new();
    for offset in (0..control.len()).map(|index| index * CONTROL_SIZE) {
        steps.push(mend(&program, program.control_at(offset)?, &mut changed)?);
    }
    changed.then(|| layout::lay_out(&steps)).flatten()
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

/// A program whose clauses lie within the code, one after another.
fn well_laid_out(encoding: Encoding, code: &[u8]) -> Option<Program<'_>> {
    let program = is_terascale(encoding).then(|| Program::read(encoding, code))?;
    let mut end = program.control_end;
    for clause in &program.clauses {
        end = (end <= clause.start && clause.end <= code.len()).then_some(clause.end)?;
    }
    Some(program)
}

/// The steps that take the place of one instruction.
fn mend<'a>(
    program: &Program<'a>,
    instruction: Instruction,
    changed: &mut bool,
) -> Option<Vec<ControlStep<'a>>> {
    if instruction.opcode() == Opcode::AluExtended {
        return None;
    }
    if let Some(steps) = atomics::without_return(instruction) {
        *changed = true;
        return Some(steps);
    }
    if Clause::named_by(&instruction, 0).is_none() {
        return Some(vec![ControlStep::Plain(instruction)]);
    }
    let clause = &program.clauses[program.clause_of(&instruction)?];
    if clause.section() == Section::Fetch {
        return Some(vec![ControlStep::Fetch(
            instruction,
            &program.code[clause.bytes()],
        )]);
    }
    let groups: Vec<_> = program.groups(clause).collect();
    if groups.iter().any(|it| !it.is_complete || it.has_unknown()) {
        return None;
    }
    let steps = split::fit(instruction, hazards::separate(&groups, changed)?)?;
    *changed |= steps.len() > 1;
    Some(steps)
}
