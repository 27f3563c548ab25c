//! The machine code verifier. docs/terascale.md lists its rules, with their sources.
//!
//! This file checks clauses as a whole, fetches and the register count.
//! - `flow`: control flow and its stack.
//! - `alu`: each instruction group, and the values that pass between groups.
//! - `indexed`: stale reads after an indexed write.

mod alu;
mod flow;
mod indexed;

use alloc::vec::Vec;
use core::fmt::Display;

use crate::isa::finding::{Findings, StatedResources};
use crate::isa::generated::terascale::{Opcode, OpcodeRole, WordFormat};
use crate::isa::terascale::group::{CLAUSE_SLOTS, SLOT_SIZE};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::operand::REGISTER_COUNT;
use crate::isa::terascale::program::{Clause, Program};
use crate::isa::terascale::tables::{Limits, Section};

pub(super) struct ProgramVerifier<'a> {
    pub program: &'a Program<'a>,
    pub stated: &'a StatedResources,
    pub has_doubles: bool,
    pub wavefront_size: u32,
    pub findings: &'a mut Findings,
}

/// For each of the four windows, how many constants a clause needs to have locked.
type ConstantsNeeded = [u8; 4];

impl ProgramVerifier<'_> {
    pub fn run(&mut self) {
        let program = self.program;
        let (mut end, mut apart) = (program.control_end, Vec::new());
        let mut constants = alloc::vec![ConstantsNeeded::default(); program.clauses.len()];
        for (clause, constants) in program.clauses.iter().zip(&mut constants) {
            // Skipping a clause that overlaps another keeps the time linear in the size of the
            // code.
            if self.is_in_bounds(clause, end) {
                end = clause.end;
                apart.push(*clause);
                match clause.section() {
                    Section::Alu => *constants = self.alu_clause(clause),
                    _ => self.fetch_clause(clause),
                }
            }
        }
        self.control(&constants);
        self.flow();
        self.indexed_writes(&apart);
    }

    fn limits(&self) -> &'static Limits {
        Limits::of(self.program.encoding)
    }

    fn report(&mut self, offset: usize, rule: &'static str, message: impl Display) {
        self.findings.report(offset, rule, message);
    }

    fn unknown(&mut self, offset: usize, kind: &str) {
        let message = format_args!("these bytes are no {kind} instruction of this generation");
        self.report(offset, "unknown-instruction", message);
    }

    /// `free` is the end of the control flow, or of the clause before.
    fn is_in_bounds(&mut self, clause: &Clause, free: usize) -> bool {
        let fault = if clause.end > self.program.code.len() {
            "goes past the end of the code"
        } else if clause.start < self.program.control_end {
            "overlaps the control flow"
        } else if clause.start < free {
            "overlaps the clause before it"
        } else if !clause
            .start
            .is_multiple_of(clause.section().instruction_size())
        {
            "holds fetches, and does not begin at a multiple of 16 bytes"
        } else {
            return true;
        };
        let message = format_args!(
            "the clause from {:#x} to {:#x} {fault}",
            clause.start, clause.end
        );
        self.report(clause.runner, "clause-bounds", message);
        false
    }

    fn check_alu_length(&mut self, clause: &Clause) {
        if clause.uncounted > 0 {
            let slots = clause.bytes().len() / SLOT_SIZE;
            let counted = slots - clause.uncounted / SLOT_SIZE;
            let message = format_args!(
                "the clause at {:#x} has {slots} slots where {CLAUSE_SLOTS} fit, so its count has \
                 wrapped to {counted} and the rest never runs",
                clause.start
            );
            self.report(clause.runner, "clause-length", message);
        }
    }

    fn fetch_clause(&mut self, clause: &Clause) {
        let program = self.program;
        let length = clause.bytes().len() / Section::Fetch.instruction_size();
        let most = self.limits().fetch_clause;
        if length > most {
            let message = format_args!("the clause has {length} fetches, and at most {most} fit");
            self.report(clause.runner, "clause-length", message);
        }
        for (offset, fetch) in program.fetches(clause) {
            let Some(fetch) = fetch else {
                self.unknown(offset, "fetch");
                continue;
            };
            let belongs = match fetch.format() {
                WordFormat::Gds | WordFormat::Tessellation => clause.role == OpcodeRole::GdsClause,
                WordFormat::Texture => clause.role == OpcodeRole::TextureClause,
                _ => clause.role != OpcodeRole::GdsClause,
            };
            if let Some(runner) = program.control_at(clause.runner).filter(|_| !belongs) {
                let (name, runner) = (fetch.row().name(), runner.row().name());
                let message = format_args!("{name} cannot be in a clause that {runner} runs");
                self.report(offset, "clause-kind", message);
            }
            if fetch.has_broken_format() {
                let message = "three components of 8 or 16 bits are not fetched reliably";
                self.report(offset, "fetch-format", message);
            }
            self.check_register_uses(offset, &fetch);
        }
    }

    /// The rules for each control-flow instruction on its own.
    fn control(&mut self, constants: &[ConstantsNeeded]) {
        let program = self.program;
        let mut extension = None;
        for (offset, instruction) in program.control() {
            let Some(instruction) = instruction else {
                self.unknown(offset, "control-flow");
                continue;
            };
            self.check_register_uses(offset, &instruction);
            if instruction.hangs_as_end() {
                let name = instruction.row().name();
                let message = format_args!("END_OF_PROGRAM on {name} hangs the chip");
                self.report(offset, "program-end", message);
            } else if instruction.is_reserved_write() {
                let message = "this generation has STORE_BYTE and STORE_SHORT in place of MSKOR";
                self.report(offset, "missing-instruction", message);
            }
            let needed = program
                .clause_of(&instruction)
                .map(|index| constants[index]);
            for (window, needed) in needed.into_iter().flatten().enumerate() {
                let lockers = extension.iter().chain([&instruction]);
                let locked: u32 = lockers.map(|it| it.locked_constants(window)).sum();
                if u32::from(needed) > locked {
                    let message = format_args!(
                        "the clause reads KC{window}[{}], but {locked} constants are locked there",
                        needed - 1
                    );
                    self.report(offset, "constant-lock", message);
                }
            }
            extension = Some(instruction).filter(|it| it.opcode() == Opcode::AluExtended);
        }
    }

    fn check_register_uses(&mut self, offset: usize, instruction: &Instruction) {
        for used in instruction.register_uses() {
            self.check_register(offset, used.numbers.end - 1);
        }
    }

    fn check_register(&mut self, offset: usize, number: u32) {
        if let Some(stated) = self.stated.registers.filter(|&stated| number >= stated) {
            let message = format_args!("R{number} is used, but {stated} registers are stated");
            self.report(offset, "registers", message);
        }
    }

    /// Whether a register is a clause temporary, and beyond those that the kernel declares.
    fn is_temporary(&self, number: u32) -> bool {
        number >= REGISTER_COUNT as u32 - self.limits().clause_temporaries
            && self.stated.registers.is_some_and(|stated| number >= stated)
    }
}
