//! One instruction: decoding, building and encoding it, field by field.

use core::fmt;

use crate::description::device::Encoding;
use crate::isa::catalog::InstructionInfo;
use crate::isa::generated::terascale::{
    OPCODES, Opcode, OpcodeRole, SPACES, Space, WordField, WordFormat,
};
use crate::isa::table::BitRange;
use crate::isa::terascale::tables::{OpcodeRow, Section, SpaceRow, is_terascale};

/// An instruction of R600, R700, Evergreen or Cayman. `Display` prints it as a listing does.
///
/// It keeps every bit, reserved ones too, so it encodes to the bytes from which it was decoded.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Instruction {
    words: [u32; 4],
    opcode: Opcode,
    encoding: Encoding,
}

impl Instruction {
    /// Decodes the instruction with which `bytes` begin. `None` if they are too few, if they are no
    /// instruction of that section, or if the encoding is one of GCN's.
    pub fn decode(encoding: Encoding, section: Section, bytes: &[u8]) -> Option<Self> {
        let bytes = bytes.get(..section.instruction_size())?;
        if !is_terascale(encoding) {
            return None;
        }
        let mut words = [0; 4];
        for (word, bytes) in words.iter_mut().zip(bytes.as_chunks().0) {
            *word = u32::from_le_bytes(*bytes);
        }
        let opcode = (0..SPACES.len())
            .filter(|&space| SPACES[space].section == Some(section))
            .find_map(|space| SpaceRow::find(space, encoding, first_half(words)))?;
        Self {
            words,
            opcode,
            encoding,
        }
        .if_whole()
    }

    /// An instruction of [`instructions`](crate::isa::InstructionSet::instructions) with every field
    /// 0, or `None` if the encoding lacks it. An operation of the format `RAT` gives the `MEM_RAT`
    /// that performs it.
    pub fn new(encoding: Encoding, info: InstructionInfo) -> Option<Self> {
        if !is_terascale(encoding) {
            return None;
        }
        let row = OPCODES
            .iter()
            .find(|row| row.info(encoding) == Some(info))?;
        Self::blank(encoding, row.opcode)
    }

    /// Its entry among the instructions of its generation.
    pub fn info(&self) -> InstructionInfo {
        let info = self.row().info(self.encoding);
        info.expect("an instruction is one of its generation's")
    }

    /// The part of a program in which it stands.
    pub fn section(&self) -> Section {
        self.format().space().section.unwrap_or(Section::Control)
    }

    /// The name and value of each of its fields but the opcode.
    pub fn fields(&self) -> impl Iterator<Item = (&'static str, u32)> + use<> {
        let (this, placements) = (*self, self.format().placements(self.encoding));
        placements.map(move |it| (it.field.name(), this.read(it.bits)))
    }

    /// The value of a field, such as `SRC0_SEL`.
    pub fn field(&self, name: &str) -> Option<u32> {
        self.fields().find(|it| it.0 == name).map(|it| it.1)
    }

    /// The same with one field changed. `None` if it has no such field, if the value does not fit,
    /// or if the result would be no instruction.
    #[must_use]
    pub fn with_field(self, name: &str, value: u32) -> Option<Self> {
        let mut placements = self.format().placements(self.encoding);
        let field = placements.find(|it| it.field.name() == name)?.field;
        self.try_with(field, value)?.if_whole()
    }

    /// Its bytes: 16 for a fetch, and otherwise 8.
    pub fn encode(&self) -> impl ExactSizeIterator<Item = u8> + use<> {
        let bytes = self.bits().to_le_bytes();
        bytes.into_iter().take(self.section().instruction_size())
    }

    /// As `new`, for the crate's own use.
    pub(crate) fn blank(encoding: Encoding, opcode: Opcode) -> Option<Self> {
        let row = opcode.row();
        let number = row.number(encoding)?.into();
        if row.format == WordFormat::RatOperation {
            return Self::blank(encoding, Opcode::MemRat)?.try_with(WordField::RatInst, number);
        }
        let space = row.format.space();
        let bits = space.opcode[encoding as usize].set(space.pattern, number)?;
        let words = [bits as u32, (bits >> 32) as u32, 0, 0];
        Some(Self {
            words,
            opcode,
            encoding,
        })
    }

    /// Another instruction of the same format, with the same fields.
    pub(crate) fn with_opcode(self, opcode: Opcode) -> Option<Self> {
        let other = Self::blank(self.encoding, opcode).filter(|it| it.format() == self.format())?;
        let mut placements = self.format().placements(self.encoding);
        placements.try_fold(other, |other, it| {
            other.try_with(it.field, self.read(it.bits))
        })
    }

    fn if_whole(self) -> Option<Self> {
        (self.format() != WordFormat::Rat || self.rat_operation().is_some()).then_some(self)
    }

    /// What a `MEM_RAT` or one of its kin does.
    pub(crate) fn rat_operation(&self) -> Option<Opcode> {
        SpaceRow::find(Space::Rat as usize, self.encoding, first_half(self.words))
            .filter(|_| self.format() == WordFormat::Rat)
    }

    #[inline]
    pub(crate) fn opcode(&self) -> Opcode {
        self.opcode
    }

    #[inline]
    pub(crate) fn encoding(&self) -> Encoding {
        self.encoding
    }

    #[inline]
    pub(crate) fn row(&self) -> &'static OpcodeRow {
        self.opcode.row()
    }

    #[inline]
    pub(crate) fn format(&self) -> WordFormat {
        self.row().format
    }

    #[inline]
    pub(crate) fn role(&self) -> OpcodeRole {
        self.row().role
    }

    /// Where a field is, with no width if it lacks the field.
    #[inline]
    pub(crate) fn place(&self, field: WordField) -> BitRange {
        self.format().bits(self.encoding, field)
    }

    #[inline]
    pub(crate) fn has(&self, field: WordField) -> bool {
        self.place(field).1 != 0
    }

    /// A field's value; 0 if it lacks the field.
    #[inline]
    pub(crate) fn get(&self, field: WordField) -> u32 {
        self.read(self.place(field))
    }

    #[inline]
    pub(crate) fn is_set(&self, field: WordField) -> bool {
        self.get(field) != 0
    }

    /// No field crosses from one word to the next.
    #[inline]
    pub(crate) fn read(&self, bits: BitRange) -> u32 {
        self.words[usize::from(bits.0 / 32) % 4] >> (bits.0 % 32) & bits.max()
    }

    /// `None` if the value does not fit. Only 0 fits a field that it lacks.
    #[inline]
    pub(crate) fn try_with(mut self, field: WordField, value: u32) -> Option<Self> {
        let BitRange(first, width) = self.place(field);
        let word = &mut self.words[usize::from(first / 32) % 4];
        *word = BitRange(first % 32, width).set((*word).into(), value)? as u32;
        Some(self)
    }

    /// For a value that is known to fit.
    #[inline]
    #[track_caller]
    pub(crate) fn with(self, field: WordField, value: impl Into<u32>) -> Self {
        let changed = self.try_with(field, value.into());
        changed.expect("the value fits the field")
    }

    /// Writes it over the start of `bytes`.
    pub(crate) fn write_to(&self, bytes: &mut [u8]) {
        let size = self.section().instruction_size();
        bytes[..size].copy_from_slice(&self.bits().to_le_bytes()[..size]);
    }

    /// `None` if some of `bits` are not reserved.
    pub(crate) fn with_reserved_bits(self, bits: u128) -> Option<Self> {
        let words = |all: u128| [0, 32, 64, 96].map(|first| (all >> first) as u32);
        let alone = Self {
            words: words(bits),
            ..self
        };
        let fits = bits.leading_zeros() as usize >= 128 - 8 * self.section().instruction_size();
        (fits && alone.reserved_bits() == bits).then(|| Self {
            words: words(self.bits() | bits),
            ..self
        })
    }

    /// The bits that are set and belong to no field.
    pub(crate) fn reserved_bits(&self) -> u128 {
        let space = self.format().space();
        let fixed = u128::from(space.mask | space.opcode[self.encoding as usize].mask());
        let placements = self.format().placements(self.encoding);
        let masks = placements.map(|it| u128::from(it.bits.max()) << it.bits.0);
        masks.fold(self.bits() & !fixed, |rest, mask| rest & !mask)
    }

    fn bits(&self) -> u128 {
        let words = self.words.iter().rev();
        words.fold(0, |high, &word| high << 32 | u128::from(word))
    }
}

fn first_half(words: [u32; 4]) -> u64 {
    u64::from(words[1]) << 32 | u64::from(words[0])
}

impl OpcodeRow {
    pub fn info(&self, encoding: Encoding) -> Option<InstructionInfo> {
        Some(InstructionInfo {
            name: self.name(),
            format: self.format.name(),
            opcode: self.number(encoding)?,
        })
    }
}

impl fmt::Debug for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Instruction({:?}: {self})", self.encoding)
    }
}
