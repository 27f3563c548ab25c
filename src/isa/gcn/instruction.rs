//! An instruction, and its decoder.

use core::fmt;

use crate::description::device::Encoding;
use crate::isa::catalog::InstructionInfo;
use crate::isa::gcn::form::{self, FieldRole, Form, GENERATIONS, OperandField};
use crate::isa::gcn::operand::{Content, Operand};
use crate::isa::generated::gcn_names::{KIND_LITERAL, LITERAL_OFFSETS, Modifier};

/// An instruction of GCN. `Display` prints it in LLVM's syntax.
///
/// It keeps the bits that the chip ignores, so it encodes to the bytes from which it was decoded.
#[derive(Clone, Copy)]
pub struct Instruction {
    pub(crate) form: &'static Form,
    /// Its one or two words. Where there is one, the high half is the literal, or 0.
    pub(crate) bits: u64,
    pub(crate) generation: u8,
    words: u8,
}

/// Why bytes do not decode to an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DecodeError {
    /// They end before the instruction does.
    Truncated,
    /// The encoding has no such opcode.
    UnknownOpcode,
    /// An operand is reserved, misaligned, past the last register, or of a kind that its field does
    /// not allow.
    InvalidOperand,
}

impl Instruction {
    /// Decodes the instruction at the start of `bytes`, without allocating.
    ///
    /// # Errors
    ///
    /// If they do not start with an instruction of this encoding.
    #[inline]
    pub fn decode(encoding: Encoding, bytes: &[u8]) -> Result<Self, DecodeError> {
        let generation = form::generation(encoding).ok_or(DecodeError::UnknownOpcode)?;
        let (first, rest) = bytes.split_first_chunk().ok_or(DecodeError::Truncated)?;
        let first = u32::from_le_bytes(*first);
        let form = form::find(generation, first).ok_or(DecodeError::UnknownOpcode)?;
        let second = rest.first_chunk().map(|word| u32::from_le_bytes(*word));
        let instruction = Self::of_form(generation, form, first, second.unwrap_or(0));
        match instruction {
            Ok(Self { words: 1, .. }) => instruction,
            _ if second.is_some() => instruction,
            Err(_) if form.layout().format().words == 1 => instruction,
            _ => Err(DecodeError::Truncated),
        }
    }

    #[inline]
    pub(crate) fn of_form(
        generation: usize,
        form: &'static Form,
        first: u32,
        second: u32,
    ) -> Result<Self, DecodeError> {
        let bits = u64::from(first) | u64::from(second) << 32;
        let layout = form.layout();
        let mut kinds = 0;
        for field in layout.operands() {
            if let Content::Coded(coded) = field.read(bits) {
                let kind = coded.kind(generation) & field.kinds_on(generation);
                if kind == 0 {
                    return Err(DecodeError::InvalidOperand);
                }
                kinds |= kind;
            }
        }
        let words = layout.format().words + u8::from(kinds & KIND_LITERAL != 0);
        Ok(Self {
            form,
            bits: if words == 1 { first.into() } else { bits },
            generation: generation as u8,
            words,
        })
    }

    /// Its machine code: one or two words, each stored with its lowest byte first.
    pub fn words(&self) -> impl ExactSizeIterator<Item = u32> + use<> {
        let words = [self.bits as u32, self.literal()];
        words.into_iter().take(self.words.into())
    }

    /// The bytes that it takes: 4 or 8.
    pub fn size(&self) -> usize {
        usize::from(self.words) * 4
    }

    /// Its mnemonic, and the format and opcode in which it is encoded.
    pub fn info(&self) -> InstructionInfo {
        self.form.info()
    }

    /// Its operands in the order of a listing: results first, as a rule.
    pub fn operands(&self) -> impl ExactSizeIterator<Item = Operand> + use<> {
        let (bits, literal) = (self.bits, self.literal());
        let fields = self.fields().iter();
        fields.map(move |field| field.operand(bits, literal))
    }

    /// The modifiers that its form has, each with its value.
    pub fn modifiers(&self) -> impl ExactSizeIterator<Item = (Modifier, u32)> + use<> {
        let (bits, settings) = (self.bits, self.form.layout().settings().iter());
        settings.map(move |setting| (setting.modifier, setting.place.get(bits)))
    }

    /// The value of a modifier, or 0 if its form does not have it.
    pub fn modifier(&self, modifier: Modifier) -> u32 {
        let found = self.modifiers().find(|(it, _)| *it == modifier);
        found.map_or(0, |(_, value)| value)
    }

    /// The size, type and direction of each operand.
    #[inline]
    pub(crate) fn fields(&self) -> &'static [OperandField] {
        self.form.layout().operands()
    }

    pub(crate) fn encoding(&self) -> Encoding {
        GENERATIONS[usize::from(self.generation)]
    }

    pub(crate) fn literal(&self) -> u32 {
        (self.bits >> 32) as u32
    }

    /// Its target, if it is a branch at `offset`.
    #[inline]
    pub(crate) fn target(&self, offset: usize) -> Option<i64> {
        let field = self.fields().last().filter(|_| self.form.is_branch)?;
        let words = field.place.get(self.bits) as i16;
        Some((offset + self.size()) as i64 + 4 * i64::from(words))
    }
}

impl OperandField {
    #[inline]
    pub fn kinds_on(&self, generation: usize) -> u8 {
        if self.role == FieldRole::ScalarOffset
            && !LITERAL_OFFSETS.contains(GENERATIONS[generation])
        {
            return self.kinds & !KIND_LITERAL;
        }
        self.kinds
    }
}

impl PartialEq for Instruction {
    fn eq(&self, other: &Self) -> bool {
        (self.bits, self.generation) == (other.bits, other.generation)
    }
}

impl Eq for Instruction {}

impl fmt::Debug for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Instruction({self})")
    }
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Truncated => "the code ends inside an instruction",
            Self::UnknownOpcode => "no instruction has this opcode",
            Self::InvalidOperand => "an operand is reserved, misaligned or out of its place",
        })
    }
}

impl core::error::Error for DecodeError {}
