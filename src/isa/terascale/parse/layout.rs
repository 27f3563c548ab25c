//! Places the clauses that are written after the instructions that run them, and completes the
//! control flow with addresses, lengths and locks.

use alloc::vec::Vec;

use crate::description::device::parse_error::Quoted;
use crate::isa::assembler::error::{Result, fail};
use crate::isa::assembler::output::Output;
use crate::isa::assembler::relocation::Fixup;
use crate::isa::generated::terascale::OpcodeRole;
use crate::isa::terascale::parse::control::{ControlStatement, Reference};
use crate::isa::terascale::parse::locks::Constants;
use crate::isa::terascale::parse::{Parser, ProgramText};
use crate::isa::terascale::program::{CONTROL_SIZE, Clause};
use crate::isa::terascale::tables::Section;

/// Where AMD's compiler begins the ALU clauses, and the fetch clauses after them.
const AMD_ALU_ALIGNMENT: usize = 256;
const AMD_FETCH_ALIGNMENT: usize = 128;

pub(super) struct ClauseText {
    pub section: Section,
    pub at: usize,
    /// Its offset in the section.
    pub start: usize,
    /// The size up to the end of its last instruction. Data may follow that.
    pub used: usize,
    /// The index of the control-flow instruction that it follows in the text, if it has no label.
    pub runner: Option<usize>,
    /// Whether its `COUNT` is known to be wrong.
    pub has_wrapped: bool,
    pub constants: Constants,
    /// The section's counts of statements and fixups before it.
    pub counts: (usize, usize),
    /// What is taken out of the section until the control flow has ended.
    pub lifted: (Vec<u8>, Vec<(usize, usize)>, Vec<Fixup>),
}

impl ClauseText {
    pub fn new(section: Section, output: &mut Output, at: usize) -> Self {
        Self {
            section,
            at,
            start: output.here().offset,
            used: 0,
            runner: None,
            has_wrapped: false,
            constants: Constants::default(),
            counts: (
                output.section().statements.len(),
                output.section().fixups.len(),
            ),
            lifted: Default::default(),
        }
    }
}

impl<'a> Parser<'a> {
    pub(super) fn close_clause(&mut self, output: &mut Output<'a>) -> Result<()> {
        self.flush_group(output)?;
        let Some(mut clause) = self.clause.take() else {
            return Ok(());
        };
        if clause.runner.is_some() {
            let section = output.section();
            clause.lifted = (
                section.bytes.split_off(clause.start),
                section.statements.split_off(clause.counts.0),
                section.fixups.split_off(clause.counts.1),
            );
        }
        self.program.clauses.push(clause);
        Ok(())
    }

    /// Pads with zeros to a multiple of `bytes` from the program's start.
    pub(super) fn pad_to(&self, bytes: usize, at: usize, output: &mut Output) -> Result<()> {
        let offset = output.here().offset - self.program.base.unwrap_or(0);
        output.fill(offset.next_multiple_of(bytes) - offset, &[0], at)
    }

    pub(super) fn place_clauses(&mut self, output: &mut Output<'a>) -> Result<()> {
        let program = &self.program;
        let stated = |clause: &ClauseText| {
            let runner = &program.control[clause.runner?].1;
            matches!(runner.reference, Reference::Address).then(|| runner.instruction.address())
        };
        let clauses = program
            .clauses
            .iter()
            .enumerate()
            .filter(|it| it.1.runner.is_some());
        let mut order: Vec<_> = clauses
            .map(|(index, it)| {
                (
                    program.is_amd && it.section != Section::Alu,
                    stated(it),
                    index,
                )
            })
            .collect();
        match order.iter().all(|it| it.1.is_some()) {
            true => order.sort_by_key(|it| it.1),
            false => order.sort_by_key(|it| it.0),
        }
        let (base, mut previous) = (program.base.unwrap_or(0), None);
        for (_, stated, index) in order {
            let ClauseText { section, at, .. } = self.program.clauses[index];
            if let Some(address) = stated {
                let free = output.here().offset - base;
                let Some(gap) = address.checked_sub(free) else {
                    fail!(
                        at,
                        "what precedes the clause ends at {}; correct or delete its ADDR",
                        free.div_ceil(CONTROL_SIZE)
                    );
                };
                output.fill(gap, &[0], at)?;
            } else if self.program.is_amd && previous != Some(section) {
                if previous.is_none() {
                    self.pad_to(AMD_ALU_ALIGNMENT, at, output)?;
                }
                self.pad_to(AMD_FETCH_ALIGNMENT, at, output)?;
            } else {
                self.pad_to(section.instruction_size(), at, output)?;
            }
            previous = Some(section);
            let (clause, start) = (&mut self.program.clauses[index], output.here().offset);
            let ((bytes, statements, fixups), old) =
                (core::mem::take(&mut clause.lifted), clause.start);
            let (moved, section) = (
                |offset: usize| (offset + start).saturating_sub(old),
                output.section(),
            );
            section.bytes.extend(bytes);
            section
                .statements
                .extend(statements.into_iter().map(|it| (moved(it.0), it.1)));
            let fixups = fixups.into_iter();
            section.fixups.extend(fixups.map(|it| Fixup {
                offset: moved(it.offset),
                dot: moved(it.dot),
                ..it
            }));
            clause.start = start;
        }
        Ok(())
    }
}

impl<'a> ProgramText<'a> {
    pub(super) fn complete(mut self, output: &mut Output<'a>) -> Result<()> {
        let (base, mut control) = (self.base.unwrap_or(0), core::mem::take(&mut self.control));
        let mut following = alloc::vec![None; control.len()];
        for (index, clause) in self.clauses.iter().enumerate() {
            if let Some(runner) = clause.runner {
                following[runner] = Some((clause.start, Some(index)));
            }
        }
        let mut has_locks = alloc::vec![false; self.clauses.len()];
        for ((offset, statement), following) in control.iter_mut().zip(following) {
            let (mut length, at) = (statement.count, statement.at);
            if let Some((address, clause)) =
                following.map_or_else(|| self.target(statement, *offset), |it| Ok(Some(it)))?
            {
                match address
                    .checked_sub(base)
                    .and_then(|it| statement.instruction.with_address(it))
                {
                    Some(changed) => statement.instruction = changed,
                    None => fail!(
                        at,
                        "its address is out of reach, or no multiple of {CONTROL_SIZE} bytes"
                    ),
                }
                if let Some(index) =
                    clause.filter(|_| Clause::named_by(&statement.instruction, 0).is_some())
                {
                    let clause = &self.clauses[index];
                    length = Some(clause.length(statement)?);
                    if !clause.constants.is_empty()
                        && core::mem::replace(&mut has_locks[index], true)
                    {
                        fail!(
                            at,
                            "a clause that is run from two places needs its windows stated, and `KC0[…]` for `CB0[…]`"
                        );
                    }
                    let bytes = &mut output.section().bytes[clause.start..];
                    clause.constants.lock(&mut statement.instruction, bytes)?;
                }
            }
            if let Some(clause) = Clause::named_by(&statement.instruction, 0) {
                let most = statement.instruction.longest_clause();
                let unit = if clause.section() == Section::Alu {
                    "slots"
                } else {
                    "fetches"
                };
                statement.instruction =
                    match length.map(|it| (it, statement.instruction.with_clause_length(it))) {
                        Some((_, Some(changed))) => changed,
                        Some((length, None)) => fail!(
                            at,
                            "the clause has {length} {unit}, and must have 1 to {most}"
                        ),
                        None => fail!(at, "it needs a COUNT, or the label of a clause's heading"),
                    };
            }
            statement
                .instruction
                .write_to(&mut output.section().bytes[*offset..]);
        }
        Ok(())
    }

    /// The offset to which a statement at `offset` refers, and the clause that begins there.
    fn target(
        &self,
        statement: &ControlStatement<'a>,
        offset: usize,
    ) -> Result<Option<(usize, Option<usize>)>> {
        let instruction = &statement.instruction;
        match &statement.reference {
            Reference::Label(name, at) => match self.labels.get(name) {
                Some(&place) => Ok(Some(place)),
                None => fail!(
                    *at,
                    "{} is no label of this program, and no field",
                    Quoted(name)
                ),
            },
            Reference::None if instruction.target().is_some() && !self.is_amd => {
                match instruction.role() {
                    OpcodeRole::Pop | OpcodeRole::Push => Ok(Some((offset + CONTROL_SIZE, None))),
                    _ => fail!(statement.at, "`{}` needs a label", instruction.row().name()),
                }
            }
            _ => Ok(None),
        }
    }
}

impl ClauseText {
    /// Its length, which must agree with what `runner` states.
    fn length(&self, runner: &ControlStatement) -> Result<usize> {
        let (name, size) = (
            runner.instruction.row().name(),
            self.section.instruction_size(),
        );
        if Clause::named_by(&runner.instruction, 0).map(|it| it.section()) != Some(self.section) {
            fail!(runner.at, "`{name}` runs another kind of clause");
        }
        let length = self.used / size;
        match runner.count {
            Some(count) if self.has_wrapped => Ok(count),
            Some(count) if count != length => {
                fail!(
                    runner.at,
                    "the clause's length is {length}, not {count}; correct or delete its count"
                )
            }
            count => Ok(count.unwrap_or(length)),
        }
    }
}
