//! The parts of a program: control flow first, and then the clauses that it names.

use alloc::vec::Vec;
use core::ops::Range;

use crate::description::device::Encoding;
use crate::isa::generated::terascale::OpcodeRole;
use crate::isa::terascale::group::{CLAUSE_SLOTS, Group, SLOT_SIZE, groups};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::tables::Section;

/// A program begins at a multiple of this.
pub(crate) const PROGRAM_ALIGNMENT: usize = 256;
pub(crate) const CONTROL_SIZE: usize = Section::Control.instruction_size();
/// The bytes that an ALU clause loses each time its `COUNT` wraps.
pub(crate) const WRAPPED_SIZE: usize = CLAUSE_SLOTS * SLOT_SIZE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Clause {
    pub start: usize,
    pub end: usize,
    pub role: OpcodeRole,
    /// The offset of the first control-flow instruction that runs it.
    pub runner: usize,
    /// Bytes at its end that `COUNT` leaves out, since the compiler let the field wrap.
    pub uncounted: usize,
}

impl Clause {
    /// The clause that a control-flow instruction names, which may lie outside the code.
    pub fn named_by(instruction: &Instruction, runner: usize) -> Option<Self> {
        use OpcodeRole::{AluClause, GdsClause, TextureClause, VertexClause};
        let (role, start) = (instruction.role(), instruction.address());
        let mut clause = matches!(role, AluClause | GdsClause | TextureClause | VertexClause)
            .then_some(Self {
                start,
                end: start,
                role,
                runner,
                uncounted: 0,
            })?;
        let size = instruction.clause_length() * clause.section().instruction_size();
        clause.end = start.saturating_add(size);
        Some(clause)
    }

    pub fn section(&self) -> Section {
        if self.role == OpcodeRole::AluClause {
            Section::Alu
        } else {
            Section::Fetch
        }
    }

    pub fn bytes(&self) -> Range<usize> {
        self.start..self.end
    }

    fn identity(&self) -> (usize, usize, u8) {
        (self.start, self.end - self.uncounted, self.role as u8)
    }
}

pub(crate) struct Program<'a> {
    pub encoding: Encoding,
    pub code: &'a [u8],
    /// The end of the control flow that may run.
    pub control_end: usize,
    /// In the order of their addresses, each once however often it is run. In damaged code they
    /// may overlap anything.
    pub clauses: Vec<Clause>,
}

impl<'a> Program<'a> {
    /// Reads the program with which `code` begins. Its control flow stops at an end past which
    /// nothing jumps, or else at the first clause.
    pub fn read(encoding: Encoding, code: &'a [u8]) -> Self {
        let mut program = Self {
            encoding,
            code,
            control_end: 0,
            clauses: Vec::new(),
        };
        let (mut limit, mut furthest_target) = (code.len(), 0);
        while program.control_end + CONTROL_SIZE <= limit {
            let offset = program.control_end;
            program.control_end += CONTROL_SIZE;
            let Some(instruction) = program.control_at(offset) else {
                continue;
            };
            if let Some(clause) = Clause::named_by(&instruction, offset) {
                if clause.start > offset {
                    limit = limit.min(clause.start);
                }
                program.clauses.push(clause);
            }
            furthest_target = furthest_target.max(instruction.target().unwrap_or(0));
            if instruction.ends_flow() && furthest_target <= offset {
                break;
            }
        }
        program
            .clauses
            .sort_unstable_by_key(|it| (it.identity(), it.runner));
        program.clauses.dedup_by_key(|it| it.identity());
        program.find_uncounted();
        program
    }

    pub fn control_at(&self, offset: usize) -> Option<Instruction> {
        Instruction::decode(self.encoding, Section::Control, self.code.get(offset..)?)
    }

    /// The control-flow instructions, and their offsets.
    pub fn control(&self) -> impl Iterator<Item = (usize, Option<Instruction>)> {
        let offsets = (0..self.control_end).step_by(CONTROL_SIZE);
        offsets.map(|offset| (offset, self.control_at(offset)))
    }

    /// The index in `clauses` of the clause that a control-flow instruction runs.
    pub fn clause_of(&self, instruction: &Instruction) -> Option<usize> {
        let identity = Clause::named_by(instruction, 0)?.identity();
        self.clauses
            .binary_search_by_key(&identity, Clause::identity)
            .ok()
    }

    /// The groups of an ALU clause that lies within the code.
    pub fn groups(&self, clause: &Clause) -> impl Iterator<Item = Group> + use<'a> {
        groups(self.encoding, self.code, clause.bytes())
    }

    /// The instructions of a fetch clause that lies within the code, and their offsets.
    pub fn fetches(&self, clause: &Clause) -> impl Iterator<Item = (usize, Option<Instruction>)> {
        let offsets = clause.bytes().step_by(Section::Fetch.instruction_size());
        let decode =
            |offset| Instruction::decode(self.encoding, Section::Fetch, &self.code[offset..]);
        offsets.map(move |offset| (offset, decode(offset)))
    }

    /// If `COUNT` has wrapped, valid groups continue for a multiple of 128 slots that nothing runs.
    fn find_uncounted(&mut self) {
        // LLVM's clauses wrap only once. The bound keeps a listing of many programs linear.
        const MOST_WRAPS: usize = 2;
        for index in 0..self.clauses.len() {
            let clause = self.clauses[index];
            let next = self
                .clauses
                .get(index + 1)
                .map_or(usize::MAX, |it| it.start);
            let gap = next.min(self.code.len()).saturating_sub(clause.end);
            let room = (gap / WRAPPED_SIZE).min(MOST_WRAPS) * WRAPPED_SIZE;
            if clause.role != OpcodeRole::AluClause || room == 0 {
                continue;
            }
            let ends = groups(self.encoding, self.code, clause.start..clause.end + room)
                .take_while(|it| it.is_complete && !it.has_unknown() && it.misplaced().is_none())
                .filter_map(|group| group.end().checked_sub(clause.end));
            let uncounted = ends
                .filter(|past| past % WRAPPED_SIZE == 0)
                .last()
                .unwrap_or(0);
            self.clauses[index] = Clause {
                end: clause.end + uncounted,
                uncounted,
                ..clause
            };
        }
    }
}
