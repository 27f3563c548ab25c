//! Operands, and how each is read from an instruction's bits.

use crate::isa::gcn::codes::Coded;
use crate::isa::gcn::form::{FieldRole, OperandField};
use crate::isa::generated::gcn_names::{
    BUFFER_ADDR64, BUFFER_IDXEN, BUFFER_LDS, BUFFER_OFFEN, BUFFER_TFE, EXPORT_COMPR, EXPORT_ENABLE,
    EXPORT_SOURCES, FILE_SCALAR, FILE_TRAP, FILE_VECTOR, FLAT_GLC, IMAGE_DMASK, IMAGE_R128,
    IMAGE_TFE, OFFSET_IS_IMMEDIATE, Special,
};
use crate::isa::table::BitRange;

/// What an instruction reads or writes. Registers have 32 bits, and a wider value takes several.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Operand {
    /// Scalar registers, such as `s4` or `s[4:7]`.
    Scalar {
        /// The number of the first.
        first: u8,
        /// How many there are.
        count: u8,
    },
    /// Vector registers, such as `v0` or `v[0:1]`. For an image's address the count is the least
    /// that the instruction can take, since the rest follows from the image's descriptor.
    Vector {
        /// The number of the first.
        first: u8,
        /// How many there are.
        count: u8,
    },
    /// The trap handler's registers, such as `ttmp0`.
    Trap {
        /// The number of the first.
        first: u8,
        /// How many there are.
        count: u8,
    },
    /// A register or condition with a name, such as `vcc`.
    Special(Special),
    /// An inline constant: an integer from -16 to 64.
    Integer(i8),
    /// An inline constant: 0.5, 1, 2 or 4, with either sign.
    Float(f32),
    /// The word after the instruction. For a double it is the high half.
    Literal(u32),
    /// A field that holds a plain number, such as an offset or the counters of `s_waitcnt`.
    Immediate(u16),
    /// The distance of a jump, in words from the next instruction.
    Branch(i16),
    /// An absent operand, such as an atomic's result without `glc`.
    Off,
}

impl Operand {
    /// One scalar register.
    pub const fn scalar(first: u8) -> Self {
        Self::Scalar { first, count: 1 }
    }

    /// One vector register.
    pub const fn vector(first: u8) -> Self {
        Self::Vector { first, count: 1 }
    }
}

/// What an operand's field holds.
#[derive(Clone, Copy)]
pub(crate) enum Content {
    Coded(Coded),
    Number(u16),
    Off,
}

impl OperandField {
    #[inline]
    pub fn read(&self, bits: u64) -> Content {
        if self.role == FieldRole::Value {
            Content::Coded(self.coded(self.place.get(bits), self.words))
        } else {
            self.read_by_role(bits)
        }
    }

    #[inline]
    fn coded(&self, field: u32, words: u8) -> Coded {
        let code = self.base + ((field as u16) << self.shift);
        Coded { code, words }
    }

    fn read_by_role(&self, bits: u64) -> Content {
        let field = self.place_in(bits).get(bits);
        let get = |range: BitRange| range.get(bits) as u8;
        let words = match self.role {
            FieldRole::Value | FieldRole::Lane | FieldRole::Constant => self.words,
            FieldRole::BufferAddress if get(BUFFER_ADDR64) == 1 => 2,
            FieldRole::BufferAddress => get(BUFFER_IDXEN) + get(BUFFER_OFFEN),
            FieldRole::BufferResult if get(BUFFER_LDS) == 1 => 0,
            FieldRole::BufferResult => self.words + get(BUFFER_TFE),
            FieldRole::FlatResult => self.words * get(FLAT_GLC),
            FieldRole::ImageData | FieldRole::ImageAtomic => {
                get(IMAGE_DMASK).count_ones().max(1) as u8 + get(IMAGE_TFE)
            }
            FieldRole::Gathered => self.words + get(IMAGE_TFE),
            FieldRole::ImageDescriptor => self.words >> get(IMAGE_R128),
            FieldRole::Exported => get(self.enable_bit()),
            FieldRole::ScalarOffset if get(OFFSET_IS_IMMEDIATE) == 1 => {
                return Content::Number((field ^ OFFSET_IS_IMMEDIATE.mask() as u32) as u16);
            }
            FieldRole::ScalarOffset => 1,
            _ => return Content::Number(field as u16),
        };
        match words {
            0 => Content::Off,
            _ => Content::Coded(self.coded(field, words)),
        }
    }

    /// Its field, which for a compressed export is not its own.
    pub fn place_in(&self, bits: u64) -> BitRange {
        if self.role == FieldRole::Exported && EXPORT_COMPR.get(bits) == 1 {
            let width = self.place.1;
            return BitRange(
                EXPORT_SOURCES.0 + self.position.unwrap_or(0) / 2 * width,
                width,
            );
        }
        self.place
    }

    /// The bit that turns on this source of an export.
    pub fn enable_bit(&self) -> BitRange {
        BitRange(EXPORT_ENABLE.0 + self.position.unwrap_or(0), 1)
    }

    /// The operand of an instruction that has been decoded, and so has only valid codes.
    pub fn operand(&self, bits: u64, literal: u32) -> Operand {
        let coded = match self.read(bits) {
            Content::Coded(coded) => coded,
            Content::Number(words) if self.role == FieldRole::Branch => {
                return Operand::Branch(words as i16);
            }
            Content::Number(number) => return Operand::Immediate(number),
            Content::Off => return Operand::Off,
        };
        let count = coded.words;
        if let Some(first) = FILE_VECTOR.number(coded) {
            Operand::Vector { first, count }
        } else if let Some(first) = FILE_SCALAR.number(coded) {
            Operand::Scalar { first, count }
        } else if let Some(first) = FILE_TRAP.number(coded) {
            Operand::Trap { first, count }
        } else if let Some(integer) = coded.integer() {
            Operand::Integer(integer as i8)
        } else if let Some((float, _)) = coded.float() {
            Operand::Float(float)
        } else if let Some(data) = coded.special() {
            Operand::Special(data.special)
        } else {
            Operand::Literal(literal)
        }
    }
}
