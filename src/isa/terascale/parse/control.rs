//! Control-flow instructions.

use alloc::borrow::Cow;

use crate::description::device::shader::ShaderResources;
use crate::isa::assembler::error::{Error, Result, fail};
use crate::isa::assembler::scanner::{Scanner, numbered};
use crate::isa::generated::terascale::{OPCODES, WordField, WordFormat};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::operand::{CACHE_LINE, LOCK_LOOP_INDEX, WINDOW_FIELDS};
use crate::isa::terascale::parse::fields::Reader;
use crate::isa::terascale::program::Clause;

pub(super) struct ControlStatement<'a> {
    pub instruction: Instruction,
    pub at: usize,
    pub reference: Reference<'a>,
    /// The length that it states for its clause.
    pub count: Option<usize>,
}

/// How it names its clause or target.
pub(super) enum Reference<'a> {
    None,
    /// By a number, which is in its `ADDR` already.
    Address,
    /// With the label's offset in the text.
    Label(Cow<'a, str>, usize),
}

impl<'a> ControlStatement<'a> {
    pub fn new(instruction: Instruction, at: usize) -> Self {
        Self {
            instruction,
            at,
            reference: Reference::None,
            count: None,
        }
    }

    pub fn read(
        instruction: Instruction,
        is_amd: bool,
        at: usize,
        scanner: &mut Scanner<'a>,
    ) -> Result<Self> {
        let mut statement = Self::new(instruction, at);
        let mut reader = Reader {
            instruction,
            scanner,
            is_amd,
        };
        if is_amd {
            reader.scanner.eat(":");
            reader.flag(WordField::Barrier)?;
        }
        match instruction.format() {
            WordFormat::Export => reader.export()?,
            WordFormat::BufferExport | WordFormat::Rat => reader.memory_write()?,
            WordFormat::WaveSync => reader.value_until(WordField::GwsOpcode, b" \t")?,
            _ => {}
        }
        let runs_clause = Clause::named_by(&instruction, 0).is_some();
        let takes_label = runs_clause || instruction.target().is_some();
        while !reader.scanner.at_end() {
            let (at, name) = (reader.scanner.at, reader.scanner.name()?);
            match &*name {
                "ADDR" | "PASS_JUMP_ADDR" | "FAIL_JUMP_ADDR" => {
                    reader.enclosed(|it| it.value_until(WordField::Addr, b")"))?;
                    statement.reference = Reference::Address;
                }
                "COUNT" | "CNT" if runs_clause => {
                    statement.count =
                        Some(reader.enclosed(|it| it.scanner.number(u32::MAX))? as usize);
                }
                name if reader.window(name, at)? || reader.field(name, at)? => {}
                _ if takes_label
                    && matches!(statement.reference, Reference::None)
                    && reader.scanner.peek() != b'(' =>
                {
                    statement.reference = Reference::Label(name, at);
                }
                _ => return Err(reader.unknown_field(&name, at)),
            }
        }
        statement.instruction = reader.instruction;
        Ok(statement)
    }
}

impl Reader<'_, '_> {
    /// `KC0(CB1:16-47)`.
    fn window(&mut self, name: &str, at: usize) -> Result<bool> {
        let window = numbered(name, "KC").or(numbered(name, "KCACHE"));
        let Some(&[mode, bank, line]) = window.and_then(|it| WINDOW_FIELDS.get(it as usize)) else {
            return Ok(false);
        };
        self.enclosed(|it| {
            it.numbered("CB", bank)?;
            it.scanner.expect(":")?;
            let first = it.scanner.number(u16::MAX.into())?;
            it.scanner.expect("-")?;
            let count = (it.scanner.number(u16::MAX.into())? + 1).saturating_sub(first);
            let lines = match (count % CACHE_LINE + first % CACHE_LINE, count / CACHE_LINE, it.scanner.eat("+AL")) {
                (0, lines @ (1 | 2), false) => lines,
                (0, 2, true) => LOCK_LOOP_INDEX,
                _ => fail!(at, "a window is one or two whole lines of {CACHE_LINE} constants, and two with `+AL`"),
            };
            it.set(mode, lines, at)?;
            it.set(line, first / CACHE_LINE, at)
        })?;
        Ok(true)
    }

    /// `PIXEL[0], R3.xyzw`, or AMD's `PIX0, R3`.
    fn export(&mut self) -> Result<()> {
        let (at, name) = (self.scanner.at, self.scanner.word());
        let slots = ShaderResources::get();
        let kinds = [
            ("PIX", &slots.pixels),
            ("POS", &slots.position),
            ("PARAM", &slots.parameters),
        ];
        if let Some((number, slots)) = kinds
            .iter()
            .find_map(|it| Some((numbered(name, it.0)?, it.1)))
        {
            self.set(WordField::Type, slots.kind, at)?;
            self.set(WordField::ArrayBase, slots.first.saturating_add(number), at)?;
        } else {
            self.value(WordField::Type, name, at)?;
            self.scanner.expect("[")?;
            self.value_until(WordField::ArrayBase, b"]")?;
            self.scanner.expect("]")?;
        }
        self.scanner.expect(",")?;
        self.register(WordField::RwGpr, WordField::RwRel)?;
        self.swizzle(WordField::SrcSel, "0001")
    }

    /// `STORE_RAW RAT0, R0.x___, R1`, of which a buffer export has only the registers.
    fn memory_write(&mut self) -> Result<()> {
        if self.instruction.format() == WordFormat::Rat {
            let (at, name, encoding) = (
                self.scanner.at,
                self.scanner.word(),
                self.instruction.encoding(),
            );
            let rows = OPCODES
                .iter()
                .filter(|it| it.format == WordFormat::RatOperation);
            let known = rows.filter_map(|it| Some((it.name(), it.number(encoding)?)));
            let unknown = || Error::unknown(at, "operation", name, known.clone().map(|it| it.0));
            let (_, number) = known.clone().find(|it| it.0 == name).ok_or_else(unknown)?;
            self.set(WordField::RatInst, number.into(), at)?;
            self.numbered("RAT", WordField::RatId)?;
            self.scanner.expect(",")?;
        }
        self.register(WordField::RwGpr, WordField::RwRel)?;
        self.scanner.expect(".")?;
        let (at, mask) = (self.scanner.at, self.mask()?);
        self.set(WordField::CompMask, mask, at)?;
        if self.scanner.eat(",") {
            self.numbered("R", WordField::IndexGpr)?;
            // The first type that has an index, unless another is named.
            self.flag(WordField::Type)?;
        }
        Ok(())
    }
}
