//! Parses an instruction in LLVM's syntax. Its operands are read once, and then fitted to each form
//! of the mnemonic in turn.
//!
//! - `operand`: registers, constants and modifiers, as they are written.
//! - `symbolic`: the operands with a syntax of their own, such as `vmcnt(0)`.
//! - `header`: a kernel's header, as LLVM spells it.
//! - `constant`: the choice between an inline constant and a literal.

mod constant;
mod header;
mod operand;
mod symbolic;

use smallvec::SmallVec;

use crate::description::device::Encoding;
use crate::isa::assembler::Syntax;
use crate::isa::assembler::error::{Error, Result, fail};
use crate::isa::assembler::output::Output;
use crate::isa::assembler::relocation::FixupKind;
use crate::isa::assembler::scanner::Scanner;
use crate::isa::gcn::encode::{EncodeError, encode};
use crate::isa::gcn::form::{self, FieldRole, Form, GENERATIONS, NumberType, OperandField};
use crate::isa::gcn::instruction::Instruction;
use crate::isa::gcn::operand::Operand;
use crate::isa::gcn::print::DEFAULT_DATA_FORMAT;
use crate::isa::generated::gcn_forms::Op;
use crate::isa::generated::gcn_names::{KIND_LITERAL, KIND_VECTOR, Modifier, Special};
use operand::{Argument, Written};

/// No form has more operands.
const MOST_OPERANDS: usize = 5;

type Modifiers = SmallVec<[(Modifier, u32); 10]>;

pub(crate) struct Parser {
    generation: usize,
}

/// An instruction as it is written.
#[derive(Default)]
struct Statement {
    at: usize,
    arguments: SmallVec<[Argument; MOST_OPERANDS]>,
    modifiers: Modifiers,
    /// Where the text has the first modifier.
    modifiers_at: usize,
}

/// Why a statement does not fit a form. Only the last form's becomes a message.
enum Misfit {
    Count,
    /// With the offset of the operand in the text.
    Operand(usize, &'static OperandField),
    Constant(usize, &'static str),
    Modifier(Modifier),
}

impl<'a> Syntax<'a> for Parser {
    fn statement(&mut self, scanner: &mut Scanner<'a>, output: &mut Output<'a>) -> Result<bool> {
        if scanner.peek() == b'.' {
            let (at, is_header) = (scanner.at, scanner.eat_word(".amd_kernel_code_t"));
            return is_header
                .then(|| header::read(at, scanner, output))
                .transpose()
                .map(|it| it.is_some());
        }
        let (at, mnemonic) = (scanner.at, scanner.word());
        let mut forms = form::named(GENERATIONS[self.generation], mnemonic);
        let Some(mut form) = forms.next() else {
            return Err(self.unknown(mnemonic, at));
        };
        let statement = Statement::read(form, at, scanner, output)?;
        let instruction = loop {
            match statement.fit(self.generation, form) {
                Ok(instruction) => break instruction,
                Err(misfit) => match forms.next() {
                    Some(longer) => form = longer,
                    None => return Err(statement.explain(form, misfit)),
                },
            }
        };
        let is_deferred = |it: &&Argument| matches!(it.written, Written::Deferred);
        if let Some(argument) = statement.arguments.iter().find(is_deferred) {
            match form.is_branch {
                true => output.defer(0, FixupKind::Branch, argument.at),
                false => output.defer(4, FixupKind::Data(4), argument.at),
            }
        }
        if matches!(
            form.op,
            Op::VMovreldB32 | Op::VMovrelsB32 | Op::VMovrelsdB32
        ) {
            output.indexed.push(at);
        }
        output.emit(&instruction.bits.to_le_bytes()[..instruction.size()], at)?;
        Ok(true)
    }
}

impl Parser {
    pub fn new(encoding: Encoding) -> Self {
        let generation = form::generation(encoding).unwrap_or_default();
        Self { generation }
    }

    fn unknown(&self, mnemonic: &str, at: usize) -> Error {
        let ours = GENERATIONS[self.generation];
        let has_it = |it: &&Encoding| form::named(**it, mnemonic).next().is_some();
        match GENERATIONS.iter().find(has_it) {
            Some(theirs) => Error::new(
                at,
                format_args!("`{mnemonic}` is of {theirs}, and this chip is of {ours}"),
            ),
            None => Error::unknown(
                at,
                "instruction",
                mnemonic,
                form::instructions(ours).map(|it| it.name),
            ),
        }
    }
}

impl Statement {
    fn read<'a>(
        form: &Form,
        at: usize,
        scanner: &mut Scanner<'a>,
        output: &mut Output<'a>,
    ) -> Result<Self> {
        let mut statement = Self {
            at,
            ..Self::default()
        };
        let fields = form.layout().operands();
        while !scanner.at_end() {
            let start = scanner.at;
            if let Some(modifier) = operand::modifier(scanner, output)? {
                if statement.modifiers.is_empty() {
                    statement.modifiers_at = start;
                }
                statement.add(modifier, start)?;
            } else if statement.arguments.len() < MOST_OPERANDS {
                let role = fields.get(statement.arguments.len()).map(|it| it.role);
                statement
                    .arguments
                    .push(Argument::read(role, scanner, output)?);
            } else {
                return Err(scanner.expected("a modifier"));
            }
            if scanner.eat(",") && scanner.at_end() {
                return Err(scanner.expected("an operand"));
            }
        }
        Ok(statement)
    }

    fn add(&mut self, modifier: (Modifier, u32), at: usize) -> Result<()> {
        if self.modifiers.iter().any(|it| it.0 == modifier.0) {
            fail!(at, "`{}` is given twice", modifier.0.name());
        }
        self.modifiers.push(modifier);
        Ok(())
    }

    fn has(&self, modifier: Modifier) -> bool {
        self.modifiers
            .iter()
            .any(|it| it.0 == modifier && it.1 != 0)
    }

    /// The value of an operand that the text leaves out, if it does.
    fn implied(&self, field: &OperandField, is_short: bool) -> Option<Operand> {
        match field.role {
            FieldRole::BufferResult if self.has(Modifier::Lds) => Some(Operand::Off),
            FieldRole::FlatResult if !self.has(Modifier::Glc) => Some(Operand::Off),
            FieldRole::UnlessZero if is_short => Some(Operand::Immediate(0)),
            FieldRole::Value if is_short && field.place.1 == 0 => {
                Some(Operand::Special(Special::Vcc))
            }
            _ => None,
        }
    }

    fn fit(
        &self,
        generation: usize,
        form: &'static Form,
    ) -> core::result::Result<Instruction, Misfit> {
        let layout = form.layout();
        let fields = layout.operands();
        let (mut operands, mut places) = ([Operand::Off; MOST_OPERANDS], [self.at; MOST_OPERANDS]);
        let (mut arguments, is_short) =
            (self.arguments.iter(), self.arguments.len() < fields.len());
        let (mut negated, mut absolute, mut has_deferred) = (0, 0, false);
        for (index, field) in fields.iter().enumerate() {
            if let Some(operand) = self.implied(field, is_short) {
                operands[index] = operand;
                continue;
            }
            let mut argument = *arguments.next().ok_or(Misfit::Count)?;
            places[index] = argument.at;
            if let Some(bit) = field.position.filter(|_| layout.neg_bits != 0) {
                negated |= u32::from(core::mem::take(&mut argument.negated)) << bit;
                absolute |= u32::from(core::mem::take(&mut argument.absolute)) << bit;
            }
            operands[index] = self.operand(form, field, argument)?;
            // Two operands can share a literal only if its value is known.
            let is_deferred = matches!(argument.written, Written::Deferred);
            let is_literal = |it: &Operand| matches!(it, Operand::Literal(_));
            has_deferred |= is_deferred;
            if has_deferred && operands.iter().filter(|it| is_literal(it)).count() > 1 {
                return Err(Misfit::Constant(
                    argument.at,
                    "an instruction has only one literal",
                ));
            }
        }
        if arguments.next().is_some() {
            return Err(Misfit::Count);
        }
        let mut modifiers = Modifiers::new();
        for setting in layout.settings() {
            match setting.modifier {
                Modifier::DataFormat => modifiers.push((setting.modifier, DEFAULT_DATA_FORMAT)),
                it if layout.forced_bits & setting.place.mask() != 0 => modifiers.push((it, 1)),
                _ => {}
            }
        }
        let on_operands = [(Modifier::Neg, negated), (Modifier::Abs, absolute)];
        modifiers.extend(on_operands.into_iter().filter(|it| it.1 != 0));
        modifiers.extend_from_slice(&self.modifiers);
        encode(generation, form, &operands[..fields.len()], &modifiers).map_err(|error| match error
        {
            EncodeError::Operand(index) => Misfit::Operand(places[index], &fields[index]),
            EncodeError::Modifier(modifier) => Misfit::Modifier(modifier),
            _ => Misfit::Count,
        })
    }

    fn operand(
        &self,
        form: &Form,
        field: &'static OperandField,
        argument: Argument,
    ) -> core::result::Result<Operand, Misfit> {
        let misfit = Misfit::Operand(argument.at, field);
        let is_modified = argument.negated || argument.absolute;
        match argument.written {
            Written::Integer(_) | Written::Float(_)
                if !is_modified || field.number != NumberType::Integer =>
            {
                constant::operand(field, argument).map_err(|why| Misfit::Constant(argument.at, why))
            }
            _ if is_modified => Err(Misfit::Constant(
                argument.at,
                "this operand takes neither `-` nor `|…|`",
            )),
            // The descriptor says how long an image's address is, and LLVM names all of a short one.
            Written::Operand(Operand::Vector { first, count })
                if form.is_image() && field.role == FieldRole::Value && count > field.words =>
            {
                let count = field.words;
                Ok(Operand::Vector { first, count })
            }
            Written::Operand(mut operand) => {
                if let Operand::Scalar { count, .. } | Operand::Trap { count, .. } = &mut operand
                    && field.role == FieldRole::ImageDescriptor
                    && *count == field.words
                {
                    *count >>= u8::from(self.has(Modifier::R128));
                }
                Ok(operand)
            }
            Written::Deferred if field.role == FieldRole::Branch => Ok(Operand::Branch(0)),
            Written::Deferred if field.kinds & KIND_LITERAL != 0 && !form.is_branch => {
                Ok(Operand::Literal(0))
            }
            Written::Deferred => Err(Misfit::Constant(
                argument.at,
                "this is no register, and no number that is defined above",
            )),
            _ => Err(misfit),
        }
    }

    #[cold]
    fn explain(&self, form: &Form, misfit: Misfit) -> Error {
        let name = form.mnemonic();
        match misfit {
            Misfit::Count => {
                let fields = form.layout().operands().iter();
                let count = fields
                    .filter(|it| self.implied(it, false).is_none())
                    .count();
                Error::new(
                    self.at,
                    format_args!(
                        "`{name}` takes {count} operands here, not {}",
                        self.arguments.len()
                    ),
                )
            }
            Misfit::Constant(at, why) => Error::new(at, why),
            Misfit::Modifier(modifier) => {
                let mut settings = form.layout().settings().iter();
                let (at, word) = (self.modifiers_at.max(self.at), modifier.name());
                match settings.find(|it| it.modifier == modifier) {
                    Some(it) => Error::new(
                        at,
                        format_args!("`{word}` is at most {} here", it.place.max()),
                    ),
                    None => Error::new(at, format_args!("`{name}` takes no `{word}`")),
                }
            }
            Misfit::Operand(at, field) => {
                let what = match field.kinds {
                    0 => "a number",
                    KIND_VECTOR => "vector registers",
                    kinds if kinds & KIND_LITERAL != 0 => {
                        "aligned registers or a constant, with one literal in all"
                    }
                    kinds if kinds & KIND_VECTOR != 0 => "aligned registers or an inline constant",
                    _ => "an aligned scalar operand",
                };
                match field.role {
                    FieldRole::Value => Error::new(
                        at,
                        format_args!(
                            "`{name}` takes {} bits here: {what}",
                            32 * u32::from(field.words)
                        ),
                    ),
                    _ => Error::new(
                        at,
                        format_args!("`{name}` takes {what} here, as its modifiers require"),
                    ),
                }
            }
        }
    }
}
