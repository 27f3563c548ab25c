//! Decodes LLVM's code into control-flow instructions and their clauses.

use alloc::vec::Vec;
use core::ops::Range;

use crate::description::device::Encoding;
use crate::isa::generated::terascale::{Opcode, WordField};
use crate::isa::terascale::group::groups;
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::program::{CONTROL_SIZE, Clause, Program, WRAPPED_SIZE};
use crate::isa::terascale::tables::Section;

/// A control-flow instruction, and the bytes of its clause if it runs one.
pub(super) type ControlPart = (Instruction, Range<usize>);

/// The program, if it has an end and its clauses lie within the code without overlapping.
pub(super) fn well_laid_out(encoding: Encoding, code: &[u8]) -> Option<Program<'_>> {
    let program = Program::read(encoding, code);
    let mut end = program.control_end;
    program
        .control_at(end.checked_sub(CONTROL_SIZE)?)
        .filter(Instruction::ends_flow)?;
    for clause in &program.clauses {
        end = (end <= clause.start && clause.end <= code.len()).then_some(clause.end)?;
    }
    Some(program)
}

pub(super) fn parts(program: &Program) -> Option<Vec<ControlPart>> {
    // After a store that ends the program LLVM emits a second end, and then padding.
    let mut control = program.code[..program.clauses.first()?.start].as_chunks().0;
    if let [rest @ .., [0, 0, 0, 0, 0, 0, 0, 0]] = control {
        control = rest;
    }
    let part = |bytes: &[u8; CONTROL_SIZE]| {
        let instruction = Instruction::decode(program.encoding, Section::Control, bytes)?;
        let clause = match Clause::named_by(&instruction, 0) {
            Some(_) => program.clauses[program.clause_of(&instruction)?].bytes(),
            None => 0..0,
        };
        Some((instruction, clause))
    };
    control.iter().map(part).collect()
}

/// Decodes a program that LLVM has left unfinished. If a kernel's last instruction is in a clause, as a
/// barrier or a write to local memory is, LLVM misses the return. It then emits no end, and leaves each
/// clause directly after its control-flow instruction. Jump targets assume that the clauses have been
/// moved.
pub(super) fn unfinished_parts(encoding: Encoding, code: &[u8]) -> Option<Vec<ControlPart>> {
    let (mut parts, mut offset) = (Vec::new(), 0);
    let control = |offset| {
        let instruction = Instruction::decode(encoding, Section::Control, code.get(offset..)?);
        // LLVM sets this on all control flow. In an ALU instruction the bit is CLAMP.
        instruction.filter(|it| it.is_set(WordField::Barrier))
    };
    while offset < code.len() {
        let (instruction, start) = (control(offset)?, offset + CONTROL_SIZE);
        let clause = Clause::named_by(&instruction, 0);
        offset = start + clause.map_or(0, |it| it.bytes().len());
        if clause.is_some_and(|it| it.section() == Section::Alu) {
            // Its `COUNT` field may have overflowed too.
            let mut ends = groups(encoding, code, start..code.len()).map(|it| it.end());
            offset = ends.find(|&end| {
                end.checked_sub(offset)
                    .is_some_and(|past| past % WRAPPED_SIZE == 0)
                    && (end == code.len() || control(end).is_some())
            })?;
        }
        parts.push((
            instruction.with(WordField::EndOfProgram, false),
            start..offset,
        ));
    }
    let nop = || Instruction::blank(encoding, Opcode::CfNop)?.try_with(WordField::EndOfProgram, 1);
    let end = Instruction::blank(encoding, Opcode::End).or_else(nop)?;
    let is_whole = offset == code.len() && !parts.last()?.1.is_empty();
    parts.push((end.with(WordField::Barrier, true), 0..0));
    is_whole.then_some(parts)
}
