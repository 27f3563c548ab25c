//! A whole program as types that can be read, changed and encoded again.
//!
//! A [`Program`] has [`ControlFlow`] instructions and the [`Clause`]s that they run. An ALU clause
//! has [`Group`]s of [`AluInstruction`]s, each with a [`Slot`], a [`Destination`] and [`Source`]s.
//! All other fields are those of [`Instruction`].
//!
//! ```
//! use radeon_target::isa::Assembler;
//! use radeon_target::isa::terascale::view::{Clause, Operand, Program};
//! use radeon_target::{Chip, Encoding};
//!
//! let assembler = Assembler::new("rv770".parse::<Chip>()?);
//! let shader = |factor| {
//!     assembler.code(&format!("ALU\n x: MUL R0.x, R0.x, {factor}\nEXPORT_DONE PIXEL[0], R0\nEND_OF_PROGRAM"))
//! };
//! let mut program = Program::decode(Encoding::R700, &shader("R1.x")?)?;
//! let Clause::Alu(groups) = &mut program.clauses_mut()[0] else { unreachable!() };
//! groups[0].instructions_mut()[0].set_source(1, Operand::Literal(2.5f32.to_bits()).into())?;
//! assert_eq!(program.encode()?, shader("2.5")?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alu;
mod operand;

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use crate::description::device::Encoding;
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::program::{self, CONTROL_SIZE};
use crate::isa::terascale::tables::{Section, is_terascale};
pub use alu::{AluInstruction, Group, Slot};
pub use operand::{Channel, Destination, Operand, Source};

/// Why code is no [`Program`], or a change cannot be encoded. `Display` says where and what.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    fn new(message: impl fmt::Display) -> Self {
        Self(message.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for Error {}

/// One kernel or shader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    encoding: Encoding,
    control: Vec<ControlFlow>,
    clauses: Vec<Clause>,
    /// The code that it was decoded from, and where the control flow and each clause lay.
    original: Vec<u8>,
    places: Vec<Range<usize>>,
}

/// A control-flow instruction, and what it refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ControlFlow {
    instruction: Instruction,
    link: Link,
}

/// What a control-flow instruction's `ADDR` stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Link {
    /// It has no address.
    None,
    /// It may go to the control-flow instruction with this index.
    Target(usize),
    /// It runs the clause with this index.
    Clause(usize),
}

/// The instructions that one control-flow instruction runs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Clause {
    /// Arithmetic.
    Alu(Vec<Group>),
    /// Fetches, or instructions for the global data share.
    Fetch(Vec<Instruction>),
}

impl ControlFlow {
    /// [`Program::encode`] sets the instruction's `ADDR` and `COUNT` from `link`.
    pub fn new(instruction: Instruction, link: Link) -> Self {
        Self { instruction, link }
    }

    /// Its opcode and fields.
    pub fn instruction(&self) -> Instruction {
        self.instruction
    }

    /// What it refers to.
    pub fn link(&self) -> Link {
        self.link
    }
}

impl Program {
    /// A program without instructions.
    pub fn new(encoding: Encoding) -> Self {
        Self {
            encoding,
            control: Vec::new(),
            clauses: Vec::new(),
            original: Vec::new(),
            places: Vec::new(),
        }
    }

    /// Decodes the program with which `code` begins.
    ///
    /// # Errors
    ///
    /// If it has an unknown instruction, a broken group, or a clause that is out of bounds or
    /// overlaps another. It may break the verifier's other rules.
    pub fn decode(encoding: Encoding, code: &[u8]) -> Result<Self, Error> {
        if !is_terascale(encoding) {
            return Err(Error::new(format_args!(
                "{encoding} is no encoding of TeraScale"
            )));
        }
        let read = program::Program::read(encoding, code);
        let unknown =
            |offset| Error::new(format_args!("no instruction has the bytes at {offset:#x}"));
        let mut program = Self::new(encoding);
        program.places.push(0..read.control_end);
        let mut free = read.control_end;
        for clause in &read.clauses {
            if clause.start < free || clause.end > code.len() || clause.uncounted > 0 {
                let start = clause.start;
                return Err(Error::new(format_args!(
                    "the clause at {start:#x} is out of bounds, overlaps, or is longer than its COUNT"
                )));
            }
            free = clause.end;
            program.places.push(clause.bytes());
            program.clauses.push(if clause.section() == Section::Alu {
                Clause::Alu(
                    read.groups(clause)
                        .map(Group::decode)
                        .collect::<Result<_, _>>()?,
                )
            } else {
                let fetches = read
                    .fetches(clause)
                    .map(|(offset, it)| it.ok_or_else(|| unknown(offset)));
                Clause::Fetch(fetches.collect::<Result<_, _>>()?)
            });
        }
        for (offset, instruction) in read.control() {
            let instruction = instruction.ok_or_else(|| unknown(offset))?;
            let target = instruction
                .target()
                .map(|it| Link::Target(it / CONTROL_SIZE));
            let link = target.or(read.clause_of(&instruction).map(Link::Clause));
            program
                .control
                .push(ControlFlow::new(instruction, link.unwrap_or(Link::None)));
        }
        program.original = code.into();
        Ok(program)
    }

    /// Its control flow.
    pub fn control(&self) -> &[ControlFlow] {
        &self.control
    }

    /// Its control flow, to replace instructions in.
    pub fn control_mut(&mut self) -> &mut [ControlFlow] {
        &mut self.control
    }

    /// Inserts an instruction before the one at `index`. Jumps keep their instructions as targets,
    /// and the new one's target counts as after the insertion.
    ///
    /// # Panics
    ///
    /// If `index` is past the end.
    pub fn insert_control(&mut self, index: usize, control: ControlFlow) {
        self.retarget(|target| target.saturating_add((target >= index).into()));
        self.control.insert(index, control);
    }

    /// Removes an instruction. Jumps to it go to the next.
    ///
    /// # Panics
    ///
    /// If there is none at `index`.
    pub fn remove_control(&mut self, index: usize) -> ControlFlow {
        let removed = self.control.remove(index);
        self.retarget(|target| target - usize::from(target > index));
        removed
    }

    fn retarget(&mut self, moved: impl Fn(usize) -> usize) {
        for control in &mut self.control {
            if let Link::Target(target) = &mut control.link {
                *target = moved(*target);
            }
        }
    }

    /// Its clauses, in the order of their addresses.
    pub fn clauses(&self) -> &[Clause] {
        &self.clauses
    }

    /// Its clauses, to change.
    pub fn clauses_mut(&mut self) -> &mut [Clause] {
        &mut self.clauses
    }

    /// Adds a clause, and returns the link by which control flow can run it.
    pub fn add_clause(&mut self, clause: Clause) -> Link {
        self.clauses.push(clause);
        Link::Clause(self.clauses.len() - 1)
    }

    /// Its machine code, which [`verify`](crate::isa::InstructionSet::verify) should then check.
    ///
    /// If no part has changed its size, every other byte of the decoded code stays, so an unchanged
    /// program gives the same bytes. Otherwise the clauses follow the control flow closely, and
    /// padding and whatever followed the program are left out.
    ///
    /// # Errors
    ///
    /// If an instruction is of another section or encoding, a link does not suit its instruction, a
    /// clause is empty or too long, or a group cannot be encoded.
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        let mut parts = alloc::vec![alloc::vec![0; self.control.len() * CONTROL_SIZE]];
        for (index, clause) in self.clauses.iter().enumerate() {
            let bytes = clause.encode(self.encoding);
            parts.push(bytes.map_err(|it| Error::new(format_args!("clause {index}: {it}")))?);
        }
        let (mut code, mut places) = (self.original.clone(), self.places.clone());
        if !parts.iter().map(Vec::len).eq(places.iter().map(Range::len)) {
            places.clear();
            let sections = self.clauses.iter().map(Clause::section);
            let mut end = 0usize;
            for (part, section) in parts
                .iter()
                .zip([Section::Control].into_iter().chain(sections))
            {
                let start = end.next_multiple_of(section.instruction_size());
                end = start + part.len();
                places.push(start..end);
            }
            code = alloc::vec![0; end];
        }
        for (index, control) in self.control.iter().enumerate() {
            let Some(instruction) = self.linked(control, &places[1..]) else {
                let instruction = control.instruction;
                return Err(Error::new(format_args!(
                    "control flow {index}: `{instruction}` cannot be here with {:?}",
                    control.link
                )));
            };
            instruction.write_to(&mut parts[0][index * CONTROL_SIZE..]);
        }
        for (part, place) in parts.iter().zip(places) {
            code[place].copy_from_slice(part);
        }
        Ok(code)
    }

    /// The instruction with its address and count.
    fn linked(&self, control: &ControlFlow, places: &[Range<usize>]) -> Option<Instruction> {
        let instruction =
            Some(control.instruction).filter(|it| is_of(it, self.encoding, Section::Control))?;
        let runs = program::Clause::named_by(&instruction, 0).map(|it| it.section());
        match (control.link, runs, instruction.target()) {
            (Link::None, None, None) => Some(instruction),
            (Link::Target(index), _, Some(_)) => {
                instruction.with_address(index.checked_mul(CONTROL_SIZE)?)
            }
            (Link::Clause(index), Some(section), _)
                if self.clauses.get(index)?.section() == section =>
            {
                let length = places[index].len() / section.instruction_size();
                instruction
                    .with_address(places[index].start)?
                    .with_clause_length(length)
            }
            _ => None,
        }
    }
}

fn is_of(instruction: &Instruction, encoding: Encoding, section: Section) -> bool {
    instruction.encoding() == encoding && instruction.section() == section
}

impl Clause {
    fn section(&self) -> Section {
        match self {
            Self::Alu(_) => Section::Alu,
            Self::Fetch(_) => Section::Fetch,
        }
    }

    fn encode(&self, encoding: Encoding) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        let check = |it: &Instruction| match is_of(it, encoding, self.section()) {
            true => Ok(()),
            false => Err(Error::new(format_args!(
                "`{it}` is of another section or encoding"
            ))),
        };
        match self {
            Self::Alu(groups) => {
                for (index, group) in groups.iter().enumerate() {
                    group
                        .instructions()
                        .iter()
                        .try_for_each(|it| check(&it.instruction()))?;
                    let encoded = group.encode(&mut bytes);
                    encoded.map_err(|it| Error::new(format_args!("group {index}: {it}")))?;
                }
            }
            Self::Fetch(fetches) => {
                fetches.iter().try_for_each(check)?;
                bytes.extend(fetches.iter().flat_map(Instruction::encode));
            }
        }
        Ok(bytes)
    }
}
