//! Parses TeraScale programs, in the syntax of our listings or in AMD's.
//!
//! This file tells statements apart, and gathers groups and clauses.
//! - `control`, `alu`, `fetch`: the operands of each section's instructions.
//! - `fields`: mnemonics, registers and named fields, which all of them have.
//! - `amd`: AMD's spellings.
//! - `layout`: places the clauses, and completes the control flow.
//! - `locks`: chooses the windows of the constant cache.

mod alu;
mod amd;
mod control;
mod fetch;
mod fields;
mod layout;
mod locks;

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::description::device::Encoding;
use crate::description::device::parse_error::Quoted;
use crate::isa::assembler::Syntax;
use crate::isa::assembler::error::{Error, Result, fail};
use crate::isa::assembler::output::Output;
use crate::isa::assembler::scanner::Scanner;
use crate::isa::generated::terascale::{Opcode, WordField};
use crate::isa::terascale::group::SLOT_NAMES;
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::packing::{Literals, PackError, pack};
use crate::isa::terascale::program::{CONTROL_SIZE, Clause, PROGRAM_ALIGNMENT};
use crate::isa::terascale::tables::Section;
use alu::AluStatement;
use control::{ControlStatement, Reference};
use fields::Mnemonics;
use layout::ClauseText;

/// What follows a label that begins a clause.
const HEADINGS: [(&str, Section); 3] = [
    ("ALU", Section::Alu),
    ("fetch", Section::Fetch),
    ("GDS", Section::Fetch),
];

pub(crate) struct Parser<'a> {
    encoding: Encoding,
    mnemonics: Mnemonics,
    program: ProgramText<'a>,
    /// The clause that is being read.
    clause: Option<ClauseText>,
    /// The group that is being read, and its number.
    group: Vec<AluStatement>,
    group_number: Option<u32>,
    /// Where its `.literal` lines have each value.
    stated_literals: Vec<Scanner<'a>>,
}

/// What is known of the program that is being read.
#[derive(Default)]
struct ProgramText<'a> {
    /// Its offset in the section, once it has begun.
    base: Option<usize>,
    /// Whether its control flow is numbered, as in AMD's syntax.
    is_amd: bool,
    /// Each control-flow instruction, and its offset in the section.
    control: Vec<(usize, ControlStatement<'a>)>,
    clauses: Vec<ClauseText>,
    /// The offset of each label, and the index of the clause that it begins.
    labels: BTreeMap<Cow<'a, str>, (usize, Option<usize>)>,
    last_label: Option<usize>,
}

impl<'a> Syntax<'a> for Parser<'a> {
    fn statement(&mut self, scanner: &mut Scanner<'a>, output: &mut Output<'a>) -> Result<bool> {
        let at = scanner.at;
        let number = scanner
            .peek()
            .is_ascii_digit()
            .then(|| scanner.word().parse::<u32>());
        let number = number
            .transpose()
            .map_err(|_| Error::new(at, "expected a statement, or its number"))?;
        if let Some(slot) = slot(scanner) {
            self.alu(number, slot, scanner, output)?;
        } else if scanner.eat_word(".literal") {
            self.literal(scanner, output)?;
        } else if scanner.eat_word(".inst") {
            self.words(scanner, output)?;
        } else if scanner.eat_word(".program") {
            self.end_program(output)?;
            output.align(PROGRAM_ALIGNMENT, None, at)?;
        } else if scanner.eat_word("END_OF_PROGRAM") {
            self.end_flow(at, output)?;
            self.end_program(output)?;
        } else if scanner.peek() == b'.' && number.is_none() {
            return Ok(false);
        } else {
            self.flush(output)?;
            let (at, name) = (scanner.at, scanner.word());
            let instruction = self.mnemonics.outside_alu(name, at)?;
            match instruction.section() {
                Section::Fetch => self.fetch(instruction, at, scanner, output)?,
                _ => self.control(instruction, number, at, scanner, output)?,
            }
        }
        Ok(true)
    }

    fn label(
        &mut self,
        name: Cow<'a, str>,
        at: usize,
        scanner: &mut Scanner<'a>,
        output: &mut Output<'a>,
    ) -> Result<()> {
        if let Some(slot) = SLOT_NAMES.iter().position(|it| name.chars().eq([*it]))
            && self.clause.is_some()
            && !scanner.at_end()
        {
            self.alu(None, slot as u8, scanner, output)?;
            return scanner.expect_end();
        }
        self.close_clause(output)?;
        let heading = HEADINGS.iter().find_map(|&(word, section)| {
            let mut after = *scanner;
            (after.eat_word(word) && after.eat_word("clause")).then_some((section, after))
        });
        if let Some((section, after)) = heading {
            *scanner = after;
            self.program.base.get_or_insert(output.here().offset);
            self.pad_to(section.instruction_size(), at, output)?;
            let mut clause = ClauseText::new(section, output, at);
            clause.has_wrapped = scanner.eat(", longer than its COUNT");
            self.clause = Some(clause);
        }
        let place = (
            output.here().offset,
            heading.map(|_| self.program.clauses.len()),
        );
        self.program.last_label = Some(place.0);
        if self.program.labels.insert(name.clone(), place).is_some() {
            fail!(at, "{} is defined twice", Quoted(&name));
        }
        // The listings of several programs repeat these.
        match name.starts_with(".L") {
            true => Ok(()),
            false => output.label(name, at),
        }
    }

    fn flush(&mut self, output: &mut Output<'a>) -> Result<()> {
        self.flush_group(output)
    }

    fn end_program(&mut self, output: &mut Output<'a>) -> Result<()> {
        if let Some((_, last)) = self.program.control.last().filter(|_| self.program.is_amd)
            && !last.instruction.ends_flow()
        {
            self.end_flow(last.at, output)?;
        }
        self.close_clause(output)?;
        self.place_clauses(output)?;
        core::mem::take(&mut self.program).complete(output)
    }
}

fn emit(instruction: &Instruction, at: usize, output: &mut Output) -> Result<()> {
    let mut bytes = [0; Section::Fetch.instruction_size()];
    instruction.write_to(&mut bytes);
    output.emit(&bytes[..instruction.section().instruction_size()], at)
}

/// Takes `x:` or one of its kin.
fn slot(scanner: &mut Scanner) -> Option<u8> {
    let mut after = *scanner;
    let word = after.word();
    let slot = SLOT_NAMES.iter().position(|it| word.chars().eq([*it]))?;
    after.eat(":").then(|| {
        *scanner = after;
        slot as u8
    })
}

impl<'a> Parser<'a> {
    pub fn new(encoding: Encoding) -> Self {
        Self {
            encoding,
            mnemonics: Mnemonics::new(encoding),
            program: ProgramText::default(),
            clause: None,
            group: Vec::new(),
            group_number: None,
            stated_literals: Vec::new(),
        }
    }

    fn control(
        &mut self,
        blank: Instruction,
        number: Option<u32>,
        at: usize,
        scanner: &mut Scanner<'a>,
        output: &mut Output<'a>,
    ) -> Result<()> {
        self.close_clause(output)?;
        let index = self.program.control.len();
        if let Some(number) = number {
            self.program.is_amd = true;
            if number as usize != index {
                fail!(at, "this is control-flow instruction {index}, not {number}");
            }
        }
        let statement = ControlStatement::read(blank, self.program.is_amd, at, scanner)?;
        let is_inline = match statement.reference {
            Reference::None => true,
            Reference::Address => self.program.is_amd,
            Reference::Label(..) => false,
        };
        let clause = Clause::named_by(&statement.instruction, 0).filter(|_| is_inline);
        self.push_control(statement, output)?;
        self.clause = clause.map(|it| ClauseText {
            runner: Some(index),
            ..ClauseText::new(it.section(), output, at)
        });
        Ok(())
    }

    fn push_control(
        &mut self,
        statement: ControlStatement<'a>,
        output: &mut Output<'a>,
    ) -> Result<()> {
        let offset = output.here().offset;
        if !(offset - *self.program.base.get_or_insert(offset)).is_multiple_of(CONTROL_SIZE) {
            fail!(
                statement.at,
                "the data before it must be a multiple of {CONTROL_SIZE} bytes"
            );
        }
        output.emit(&[0; CONTROL_SIZE], statement.at)?;
        self.program.control.push((offset, statement));
        Ok(())
    }

    /// Ends the program on its last instruction, or on a new one if that cannot or a label follows it.
    fn end_flow(&mut self, at: usize, output: &mut Output<'a>) -> Result<()> {
        self.close_clause(output)?;
        let ending = |it: Instruction| {
            it.try_with(WordField::EndOfProgram, 1)
                .filter(|it| !it.hangs_as_end())
        };
        if let Some((_, last)) = self.program.control.last_mut()
            && self.program.last_label != Some(output.here().offset)
            && let Some(ended) = ending(last.instruction)
        {
            last.instruction = ended;
            return Ok(());
        }
        let blank = |opcode| Instruction::blank(self.encoding, opcode);
        let end = blank(Opcode::End).or_else(|| ending(blank(Opcode::CfNop)?));
        let end = end
            .expect("each generation has a way to end")
            .with(WordField::Barrier, 1u8);
        self.push_control(ControlStatement::new(end, at), output)
    }

    fn expect_clause(&self, section: Section, at: usize) -> Result<()> {
        let (kind, runner) = match section {
            Section::Alu => ("ALU", "`ALU`"),
            _ => ("fetch", "`TEX`, `TC` or their kin"),
        };
        if self.clause.as_ref().is_none_or(|it| it.section != section) {
            fail!(
                at,
                "this is in no {kind} clause; one begins after {runner} without a label, or at `LABEL: {kind} clause`"
            );
        }
        Ok(())
    }

    fn fetch(
        &mut self,
        blank: Instruction,
        at: usize,
        scanner: &mut Scanner<'a>,
        output: &mut Output<'a>,
    ) -> Result<()> {
        self.expect_clause(Section::Fetch, at)?;
        let instruction = fetch::read(blank, self.program.is_amd, at, scanner)?;
        emit(&instruction, at, output)?;
        self.extend_clause(output);
        Ok(())
    }

    fn extend_clause(&mut self, output: &Output) {
        if let Some(clause) = &mut self.clause {
            clause.used = output.here().offset - clause.start;
        }
    }

    /// Words that count as instructions of the clause, though no text spells them.
    fn words(&mut self, scanner: &mut Scanner<'a>, output: &mut Output<'a>) -> Result<()> {
        self.flush(output)?;
        self.program.base.get_or_insert(output.here().offset);
        output.datum(4, scanner)?;
        while scanner.eat(",") {
            output.datum(4, scanner)?;
        }
        self.extend_clause(output);
        Ok(())
    }

    /// A new number begins a new group.
    fn alu(
        &mut self,
        number: Option<u32>,
        slot: u8,
        scanner: &mut Scanner<'a>,
        output: &mut Output<'a>,
    ) -> Result<()> {
        let (at, name) = (scanner.at, scanner.word());
        self.expect_clause(Section::Alu, at)?;
        if number.is_some() && (number != self.group_number || self.program.is_amd)
            || !self.stated_literals.is_empty()
        {
            self.flush_group(output)?;
            self.group_number = number;
        }
        if self.group.len() == SLOT_NAMES.len() {
            fail!(
                at,
                "the group is full; a new number before the slot starts another"
            );
        }
        let statement = AluStatement::read(
            self.mnemonics.alu(name, at)?,
            slot,
            self.program.is_amd,
            at,
            scanner,
        )?;
        if statement.indexes_registers() {
            output.indexed.push(at);
        }
        self.group.push(statement);
        Ok(())
    }

    /// Its values are read when the group is emitted, since they may be addresses.
    fn literal(&mut self, scanner: &mut Scanner<'a>, output: &mut Output<'a>) -> Result<()> {
        if self.group.is_empty() {
            return Err(Error::new(scanner.at, "`.literal` must follow a group"));
        }
        loop {
            if self.stated_literals.len() == 4 {
                fail!(scanner.at, "a group has at most four literals");
            }
            self.stated_literals.push(*scanner);
            output.expression(scanner)?;
            if !scanner.eat(",") {
                return Ok(());
            }
        }
    }

    fn flush_group(&mut self, output: &mut Output<'a>) -> Result<()> {
        let (Some(clause), [first, ..]) = (&mut self.clause, &self.group[..]) else {
            return Ok(());
        };
        let at = first.at;
        let value = |it: &Scanner<'a>| Ok(output.expression(&mut { *it })?.number as u32);
        let mut literals = self
            .stated_literals
            .iter()
            .map(value)
            .collect::<Result<Literals>>()?;
        if !self.program.is_amd {
            self.group.sort_by_key(|it| it.unpacked.slot);
        } else if literals.is_empty() {
            literals = amd::literals(&mut self.group);
        }
        let unpacked: Vec<_> = self.group.iter().map(|it| it.unpacked).collect();
        let packed = pack(&unpacked, (!literals.is_empty()).then_some(&literals));
        let group =
            packed.map_err(|PackError(index, fault)| Error::new(self.group[index].at, fault))?;
        for (member, statement) in group.members.iter().zip(self.group.drain(..)) {
            statement.check_literals(self.stated_literals.len())?;
            clause
                .constants
                .note(&statement, output.here().offset - clause.start);
            emit(&member.instruction, statement.at, output)?;
        }
        let mut stated = self.stated_literals.drain(..);
        for literal in &group.literals {
            match stated.next() {
                Some(mut scanner) => output.datum(4, &mut scanner)?,
                None => output.emit(&literal.to_le_bytes(), at)?,
            }
        }
        clause.used = output.here().offset - clause.start;
        match stated.next() {
            Some(unused) => fail!(
                unused.at,
                "no instruction of the group reads this pair of literals"
            ),
            None => Ok(()),
        }
    }
}
