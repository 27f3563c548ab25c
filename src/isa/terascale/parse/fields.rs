//! What the instructions of all sections have: a mnemonic, whole registers, and named fields.

use alloc::collections::BTreeMap;

use crate::description::device::Encoding;
use crate::description::device::parse_error::Quoted;
use crate::isa::assembler::error::{Error, Result, fail};
use crate::isa::assembler::scanner::{Scanner, integer, numbered};
use crate::isa::generated::terascale::{OPCODES, WordField, WordFormat};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::parse::amd;
use crate::isa::terascale::print::SELECTS;
use crate::isa::terascale::tables::{Placement, Section};

/// A generation's instructions, by whether they are of the ALU and by name.
pub(super) struct Mnemonics(BTreeMap<(bool, &'static str), Instruction>);

impl Mnemonics {
    /// Of two with one name, the later is kept.
    pub fn new(encoding: Encoding) -> Self {
        let rows = OPCODES
            .iter()
            .filter(|it| it.format != WordFormat::RatOperation);
        let all = rows.filter_map(|row| Instruction::blank(encoding, row.opcode));
        Self(
            all.map(|it| ((it.section() == Section::Alu, it.row().name()), it))
                .collect(),
        )
    }

    pub fn alu(&self, name: &str, at: usize) -> Result<Instruction> {
        self.find(true, name)
            .ok_or_else(|| self.unknown(true, name, at))
    }

    pub fn outside_alu(&self, name: &str, at: usize) -> Result<Instruction> {
        match self.find(false, name) {
            Some(instruction) => Ok(instruction),
            None if self.find(true, name).is_some() => {
                fail!(at, "an ALU instruction needs its slot, as in `x: {name}`")
            }
            None => Err(self.unknown(false, name, at)),
        }
    }

    fn find(&self, is_alu: bool, name: &str) -> Option<Instruction> {
        let get = |name| self.0.get(&(is_alu, name)).copied();
        get(name).or_else(|| get(amd::mnemonic(name)?))
    }

    fn unknown(&self, is_alu: bool, name: &str, at: usize) -> Error {
        let known = self.0.keys().filter(|it| it.0 == is_alu).map(|it| it.1);
        let is_foreign = |it: &'static str| it == name && self.0.keys().all(|ours| ours.1 != it);
        let rows = OPCODES
            .iter()
            .filter(|it| it.format != WordFormat::RatOperation);
        match rows.map(|it| it.name()).any(is_foreign) {
            true => Error::new(at, format_args!("this generation has no `{name}`")),
            false => Error::unknown(at, "instruction", name, known),
        }
    }
}

/// An instruction that is being read.
pub(super) struct Reader<'s, 'a> {
    pub instruction: Instruction,
    pub scanner: &'s mut Scanner<'a>,
    pub is_amd: bool,
}

impl Reader<'_, '_> {
    pub fn set(&mut self, field: WordField, value: u32, at: usize) -> Result<()> {
        let (name, most) = (field.name(), self.instruction.place(field).max());
        match self.instruction.try_with(field, value) {
            Some(changed) => self.instruction = changed,
            None if most == 0 => fail!(at, "`{}` has no {name}", self.instruction.row().name()),
            None => fail!(at, "{name} is at most {most}, not {value}"),
        }
        Ok(())
    }

    pub fn flag(&mut self, field: WordField) -> Result<()> {
        self.set(field, 1, self.scanner.at)
    }

    fn placement(&self, is_it: impl Fn(WordField) -> bool) -> Option<&'static Placement> {
        let mut all = self
            .instruction
            .format()
            .placements(self.instruction.encoding());
        all.find(|it| is_it(it.field))
    }

    /// Sets a field to what `text` stands for: a name of its value, or a number.
    pub fn value(&mut self, field: WordField, text: &str, at: usize) -> Result<()> {
        let names = self
            .placement(|it| it == field)
            .into_iter()
            .flat_map(Placement::value_names);
        let named = names.clone().find(|it| it.1 == text).map(|it| it.0);
        match named.or_else(|| integer(text)?.try_into().ok()) {
            Some(value) => self.set(field, value, at),
            None => Err(Error::unknown(
                at,
                &alloc::format!("value of {}", field.name()),
                text,
                names.map(|it| it.1),
            )),
        }
    }

    /// The same for the text up to the first of `stops`.
    pub fn value_until(&mut self, field: WordField, stops: &[u8]) -> Result<()> {
        let (at, text) = (self.scanner.at, self.scanner.until(stops));
        self.value(field, text, at)
    }

    /// Takes a name such as `R12`, whose number is the field's value.
    pub fn numbered(&mut self, prefix: &str, field: WordField) -> Result<()> {
        let start = *self.scanner;
        let number = numbered(self.scanner.word(), prefix);
        let number =
            number.ok_or_else(|| start.expected(&alloc::format!("`{prefix}` and a number")))?;
        self.set(field, number, start.at)
    }

    /// A whole register, to which the loop index may be added.
    pub fn register(&mut self, number: WordField, relative: WordField) -> Result<()> {
        if self.scanner.eat("R[AL") {
            self.scanner.expect("+")?;
            self.value_until(number, b"]")?;
            self.scanner.expect("]")?;
            return self.flag(relative);
        }
        self.numbered("R", number)?;
        match self.scanner.eat("[AL]") {
            true => self.flag(relative),
            false => Ok(()),
        }
    }

    /// A selector for each channel. Without any, each channel selects itself.
    pub fn swizzle(&mut self, field: WordField, rest: &str) -> Result<()> {
        let (start, count) = (
            *self.scanner,
            usize::from(self.instruction.place(field).1 / 3),
        );
        let letters = match count > 0 && self.scanner.eat(".") {
            true => self.scanner.until(b" \t,/"),
            false => &"xyzw"[..count],
        };
        // In AMD's syntax the last ones may be left out.
        let rest = rest
            .get(letters.len()..count)
            .filter(|_| self.is_amd)
            .unwrap_or_default();
        let select = |letter: u8| {
            SELECTS
                .iter()
                .position(|&it| it == letter.to_ascii_lowercase())
        };
        let selects = letters.bytes().chain(rest.bytes()).map(select);
        let value = selects
            .rev()
            .try_fold(0, |high, it| Some(high << 3 | it? as u32));
        match value.filter(|_| letters.len() + rest.len() == count) {
            Some(value) => self.set(field, value, start.at),
            None => Err(start.expected(&alloc::format!(
                "{count} of the selectors x, y, z, w, 0, 1 and _"
            ))),
        }
    }

    /// The bits of the channels whose letters a word has, in order.
    pub fn mask(&mut self) -> Result<u32> {
        let start = *self.scanner;
        let mut letters = self.scanner.word().bytes().filter(|&it| it != b'_');
        let mask = letters.try_fold(0, |mask, letter| {
            let bit = 1 << channel_of(&[letter])?;
            (bit > mask).then_some(mask | bit)
        });
        mask.filter(|_| start.at != self.scanner.at)
            .ok_or_else(|| start.expected("channels in order, as in `xy_w`"))
    }

    /// Takes `.x` or one of its kin, if it is next.
    pub fn channel(&mut self) -> Result<Option<u32>> {
        if !self.scanner.eat(".") {
            return Ok(None);
        }
        let start = *self.scanner;
        let channel = channel_of(self.scanner.word().as_bytes());
        channel
            .map(Some)
            .ok_or_else(|| start.expected("x, y, z or w"))
    }

    pub fn required_channel(&mut self) -> Result<u32> {
        self.channel()?
            .ok_or_else(|| self.scanner.expected("a channel, such as `.x`"))
    }

    /// What `read` takes between parentheses.
    pub fn enclosed<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.scanner.expect("(")?;
        let value = read(self)?;
        self.scanner.expect(")").map(|()| value)
    }

    /// Reads what follows `name` and returns true, if that is a field of the instruction.
    pub fn field(&mut self, name: &str, at: usize) -> Result<bool> {
        if name == "RESERVED_BITS" {
            let text = self.enclosed(|it| Ok(it.scanner.word()))?;
            let bits = text
                .strip_prefix("0x")
                .and_then(|it| u128::from_str_radix(it, 16).ok());
            let changed = bits.and_then(|it| self.instruction.with_reserved_bits(it));
            self.instruction = changed
                .ok_or_else(|| Error::new(at, "these are not reserved bits, in hexadecimal"))?;
            return Ok(true);
        }
        let Some(&Placement { field, bits, .. }) = self.placement(|it| it.name() == name) else {
            return self.amd_field(name, at);
        };
        match field {
            WordField::RatInst => fail!(at, "the operation gives RAT_INST"),
            WordField::CompMask | WordField::Normalized => {
                let mask = self.enclosed(Self::mask)?;
                self.set(field, mask, at)?;
            }
            _ if bits.1 == 1 && self.scanner.peek() != b'(' => self.flag(field)?,
            _ => self.enclosed(|it| it.value_until(field, b")"))?,
        }
        Ok(true)
    }

    /// Reads the rest of the line as fields. `own` is tried first on each name.
    pub fn fields(
        &mut self,
        mut own: impl FnMut(&mut Self, &str, usize) -> Result<bool>,
    ) -> Result<()> {
        while !self.scanner.at_end() {
            let (start, name) = (*self.scanner, self.scanner.word());
            if name.is_empty() {
                return Err(start.expected("a field or the end of the line"));
            } else if !own(self, name, start.at)? && !self.field(name, start.at)? {
                return Err(self.unknown_field(name, start.at));
            }
        }
        Ok(())
    }

    pub fn unknown_field(&self, name: &str, at: usize) -> Error {
        let all = self
            .instruction
            .format()
            .placements(self.instruction.encoding());
        match crate::description::device::names::nearest(name, all.map(|it| it.field.name())) {
            Some(known) => Error::unknown(at, "field", name, [known]),
            None => Error::new(
                at,
                format_args!(
                    "`{}` has no field {}",
                    self.instruction.row().name(),
                    Quoted(name)
                ),
            ),
        }
    }
}

fn channel_of(word: &[u8]) -> Option<u32> {
    let channel = SELECTS[..4]
        .iter()
        .position(|it| word.eq_ignore_ascii_case(&[*it]))?;
    Some(channel as u32)
}
