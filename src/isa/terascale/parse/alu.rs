//! ALU instructions.

use crate::description::device::parse_error::Quoted;
use crate::description::device::shader::ShaderResources;
use crate::isa::assembler::error::{Error, Result, fail};
use crate::isa::assembler::scanner::{Scanner, integer, is_float, numbered};
use crate::isa::generated::terascale::{
    AluType, OPCODES, OpcodeRole, SourceKind, WordField, WordFormat,
};
use crate::isa::terascale::group::TRANS;
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::operand::{LDS_OFFSET_FIELDS, SOURCE_FIELDS};
use crate::isa::terascale::packing::Unpacked;
use crate::isa::terascale::parse::fields::Reader;
use crate::isa::terascale::ports::swizzles;
use crate::isa::terascale::tables::SourceRow;

pub(super) struct AluStatement {
    pub unpacked: Unpacked,
    pub at: usize,
    /// The buffer and index of each source that is written as `CB0[5]`.
    pub constants: [Option<(u32, u32)>; 3],
    /// Whether the text gives each source's channel.
    pub has_channel: [bool; 3],
    has_index: bool,
}

impl AluStatement {
    pub fn read(
        instruction: Instruction,
        slot: u8,
        is_amd: bool,
        at: usize,
        scanner: &mut Scanner,
    ) -> Result<Self> {
        let mut this = Self {
            unpacked: Unpacked {
                instruction,
                // In AMD's syntax the letter only supplies channels that are left out.
                slot: (!is_amd).then_some(slot),
                literals: [None; 3],
                keeps_swizzle: false,
            },
            at,
            constants: [None; 3],
            has_channel: [false; 3],
            has_index: false,
        };
        let reader = &mut Reader {
            instruction,
            scanner,
            is_amd,
        };
        let mut scales = (1..).zip(["*2", "*4", "/2"]);
        if let Some((scale, _)) = scales.find(|it| reader.scanner.eat(it.1)) {
            reader.set(WordField::Omod, scale, at)?;
        }
        reader.set(WordField::DstChan, (slot % TRANS).into(), at)?;
        let has_result = this.result(reader)?;
        for n in 0..instruction.row().sources().len() {
            if has_result || n > 0 {
                reader.scanner.expect(",")?;
            }
            this.source(n, reader)?;
        }
        reader.fields(|reader, name, at| this.field(reader, name, at))?;
        this.unpacked.instruction = reader.instruction;
        Ok(this)
    }

    pub fn indexes_registers(&self) -> bool {
        let instruction = &self.unpacked.instruction;
        let sources = instruction.sources().filter_map(|it| it.register());
        sources
            .chain(instruction.destination())
            .any(|it| it.relative)
    }

    /// Checks that the group's `.literal` lines have each value that is named by its channel.
    pub fn check_literals(&self, stated: usize) -> Result<()> {
        for (source, value) in self
            .unpacked
            .instruction
            .sources()
            .zip(self.unpacked.literals)
        {
            if source.kind() == Some(SourceKind::Literal)
                && value.is_none()
                && usize::from(source.channel) >= stated
            {
                fail!(
                    self.at,
                    "no `.literal` after the group gives this literal's value"
                );
            }
        }
        Ok(())
    }

    fn result(&mut self, reader: &mut Reader) -> Result<bool> {
        let (at, instruction) = (reader.scanner.at, reader.instruction);
        let is_address = instruction.role() == OpcodeRole::Address;
        if reader.scanner.peek() == b'_' {
            if reader.scanner.word().bytes().any(|it| it != b'_')
                || instruction.format() == WordFormat::Op3
            {
                fail!(at, "`{}` needs a register here", instruction.row().name());
            }
        } else if instruction.has(WordField::MovaDst) {
            reader.value_until(WordField::MovaDst, b",")?;
        } else if is_address && (reader.scanner.eat_word("AR") || reader.scanner.eat_word("A0")) {
            let channel = reader.required_channel()?;
            reader.set(WordField::DstChan, channel, at)?;
        } else if instruction.row().result != AluType::None || is_address {
            reader.numbered("R", WordField::DstGpr)?;
            self.index(WordField::DstRel, reader)?;
            let channel = match reader.is_amd {
                true => reader.channel()?,
                false => Some(reader.required_channel()?),
            };
            reader.set(
                WordField::DstChan,
                channel.unwrap_or(reader.instruction.get(WordField::DstChan)),
                at,
            )?;
            reader.set(
                WordField::WriteMask,
                instruction.has(WordField::WriteMask).into(),
                at,
            )?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Takes `[AR.x]` or one of its kin, if it is next.
    fn index(&mut self, relative: WordField, reader: &mut Reader) -> Result<()> {
        let (at, before) = (
            reader.scanner.at,
            reader.instruction.get(WordField::IndexMode),
        );
        if !reader.scanner.eat("[") {
            return Ok(());
        }
        let text = reader.scanner.until(b"]").replace("A0", "AR");
        reader.value(WordField::IndexMode, &text, at)?;
        if core::mem::replace(&mut self.has_index, true)
            && before != reader.instruction.get(WordField::IndexMode)
        {
            fail!(at, "all operands of an instruction have the same index");
        }
        reader.flag(relative)?;
        reader.scanner.expect("]")
    }

    fn source(&mut self, n: usize, reader: &mut Reader) -> Result<()> {
        let (at, fields) = (reader.scanner.at, &SOURCE_FIELDS[n]);
        let mut negated = reader.scanner.eat("-");
        let mut is_open = reader.scanner.eat("|");
        if is_open {
            match fields.absolute.filter(|&it| reader.instruction.has(it)) {
                Some(field) => reader.flag(field)?,
                None => fail!(
                    at,
                    "`{}` takes no absolute values",
                    reader.instruction.row().name()
                ),
            }
        }
        let select = if reader.scanner.peek().is_ascii_digit() || reader.scanner.peek() == b'(' {
            let sign = if is_open { &mut false } else { &mut negated };
            self.constant(n, sign, reader)?
        } else {
            self.named(n, reader)?
        };
        reader.set(fields.select, select.into(), at)?;
        reader.set(fields.negate, negated.into(), at)?;
        // AMD's bars may end before the index and the channel.
        is_open = is_open && !reader.scanner.eat("|");
        self.index(fields.relative, reader)?;
        let source = reader.instruction.source(n);
        if source.relative && self.constants[n].is_some() {
            fail!(
                at,
                "an indexed constant needs a window of your choice, as in `KC0[0][AL]`"
            );
        }
        let has_channels =
            source.row.is_some_and(SourceRow::has_channels) && self.unpacked.literals[n].is_none();
        let channel = match has_channels && !reader.is_amd {
            true => Some(reader.required_channel()?),
            false => reader.channel()?,
        };
        self.has_channel[n] = channel.is_some();
        let implied = if reader.is_amd {
            reader.instruction.get(WordField::DstChan)
        } else {
            0
        };
        reader.set(fields.channel, channel.unwrap_or(implied), at)?;
        if is_open {
            reader.scanner.expect("|")
        } else {
            Ok(())
        }
    }

    /// The value of `SRC_SEL` for a source that starts with a letter.
    fn named(&mut self, n: usize, reader: &mut Reader) -> Result<u16> {
        let (at, name) = (reader.scanner.at, reader.scanner.word());
        let rows = SourceRow::all(reader.instruction.encoding());
        let mut subscript = |most| {
            reader.scanner.expect("[")?;
            let index = reader.scanner.number(most)?;
            reader.scanner.expect("]").map(|()| index)
        };
        if let Some(buffer) = numbered(name, "CB") {
            let resources = ShaderResources::get();
            if buffer >= resources.constant_buffers {
                fail!(
                    at,
                    "the last constant buffer is CB{}",
                    resources.constant_buffers - 1
                );
            }
            self.constants[n] = Some((buffer, subscript(resources.constants_per_buffer - 1)?));
            // Any window will do until the clause's are chosen.
            return Ok(SourceRow::window(0).first);
        }
        for row in rows.clone() {
            let index = match (row.name() == name, numbered(name, row.name()), row.kind) {
                (true, ..) if row.count > 1 => subscript(u32::from(row.count) - 1)?,
                // AMD adds the number of the previous group.
                (true, ..)
                | (_, Some(_), SourceKind::PreviousVector | SourceKind::PreviousScalar) => 0,
                (_, Some(index), SourceKind::Gpr | SourceKind::File) => index,
                _ => continue,
            };
            if index >= row.count.into() {
                fail!(at, "the last of these is {}{}", row.name(), row.count - 1);
            }
            return Ok(row.first + index as u16);
        }
        let reserved = numbered(name, "RESERVED_").and_then(|it| it.try_into().ok());
        reserved.ok_or_else(|| Error::unknown(at, "source", name, rows.map(SourceRow::name)))
    }

    /// The same for a number. A minus is folded into a decimal literal.
    fn constant(&mut self, n: usize, negated: &mut bool, reader: &mut Reader) -> Result<u16> {
        let (at, instruction) = (reader.scanner.at, reader.instruction);
        let is_pair = reader.scanner.eat("(");
        let numeral = reader.scanner.numeral();
        let rows = || SourceRow::all(instruction.encoding());
        let inline = |name| rows().find(|it| it.name() == name).map(|it| it.first);
        let float = numeral
            .strip_suffix('f')
            .unwrap_or(numeral)
            .parse::<f32>()
            .ok()
            .filter(|it| it.is_finite());
        let takes_float = instruction.row().sources()[n] == AluType::Float;
        let bits = if numeral.starts_with("0x") {
            let bits = integer(numeral).and_then(|it| it.try_into().ok());
            let bits = bits
                .ok_or_else(|| Error::new(at, "a literal has at most eight hexadecimal digits"))?;
            if reader.scanner.eat(if is_pair { "," } else { "(" }) {
                let (at, shown) = (reader.scanner.at, reader.scanner.until(b")"));
                let (real, shown) = (f32::from_bits(bits), shown.parse::<f32>());
                // AMD rounds what it shows.
                if !is_pair && !shown.is_ok_and(|it| it == real || it.is_nan() && real.is_nan()) {
                    fail!(
                        at,
                        "{numeral} is {real:?}; write either the bits or the float"
                    );
                }
                reader.scanner.expect(")")?;
            } else if is_pair {
                reader.scanner.expect(")")?;
            }
            if is_pair && bits == 0 {
                return Ok(inline("0").unwrap_or_default());
            }
            bits
        } else if is_pair {
            return Err(Error::new(
                at,
                "expected bits and a float, as in `(0x3F800000, 1.0f)`",
            ));
        } else if reader.is_amd
            && let Some(float) = float
        {
            if float == 0.0 {
                return Ok(inline("0").unwrap_or_default());
            } else if !takes_float && integer(numeral).is_some() {
                fail!(
                    at,
                    "this could be a float or an integer; write `{numeral}.0f`, or hexadecimal"
                );
            }
            float.to_bits()
        } else if numeral == "1" && *negated && !takes_float {
            *negated = false;
            return Ok(inline("M_1_INT").unwrap_or_default());
        } else if let Some(select) = inline(numeral).filter(|_| numeral != "1" || !*negated) {
            return Ok(select);
        } else if let Some(float) = float.filter(|_| is_float(numeral)) {
            (if core::mem::take(negated) {
                -float
            } else {
                float
            })
            .to_bits()
        } else {
            let sign = if core::mem::take(negated) { -1 } else { 1 };
            match numeral.parse::<u32>().map(|it| sign * i64::from(it)) {
                Ok(_) if takes_float => fail!(
                    at,
                    "this source is a float; write `{numeral}.0`, or its bits in hexadecimal"
                ),
                Ok(number) if number >= i32::MIN.into() => number as u32,
                _ => fail!(at, "{} is no number of 32 bits", Quoted(numeral)),
            }
        };
        self.unpacked.literals[n] = Some(bits);
        Ok(inline("LITERAL").unwrap_or_default())
    }

    fn field(&mut self, reader: &mut Reader, name: &str, at: usize) -> Result<bool> {
        if let Some((unit @ ("VEC" | "SCL"), cycles)) = name.split_once('_') {
            let is_trans = unit == "SCL";
            let mut all = swizzles(if is_trans { TRANS } else { 0 }).iter();
            let swizzle = all.position(|it| it.map(|cycle| b'0' + cycle) == cycles.as_bytes());
            match swizzle.filter(|_| {
                self.unpacked
                    .slot
                    .is_none_or(|it| (it == TRANS) == is_trans)
            }) {
                Some(swizzle) => reader.set(WordField::BankSwizzle, swizzle as u32, at)?,
                None => fail!(at, "this slot has no such bank swizzle"),
            }
            self.unpacked.keeps_swizzle = true;
        } else if name == "IDX_OFFSET" {
            let offset =
                reader.enclosed(|it| it.scanner.number((1 << LDS_OFFSET_FIELDS.len()) - 1))?;
            for (bit, field) in LDS_OFFSET_FIELDS.into_iter().enumerate() {
                reader.set(field, offset >> bit & 1, at)?;
            }
        } else if name == "ALU_INST" {
            let (number, old) = (
                reader.enclosed(|it| it.scanner.number(u16::MAX.into()))?,
                reader.instruction,
            );
            let mut rows = OPCODES.iter().filter(|it| it.name() == old.row().name());
            let row = rows.find(|it| it.number(old.encoding()) == Some(number as u16));
            let changed = row.and_then(|it| old.with_opcode(it.opcode));
            reader.instruction =
                changed.ok_or_else(|| Error::new(at, "the instruction has no such opcode"))?;
        } else {
            self.unpacked.keeps_swizzle |= name == "BANK_SWIZZLE";
            return Ok(false);
        }
        Ok(true)
    }
}
