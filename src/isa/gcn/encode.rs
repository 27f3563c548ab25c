//! Encodes an instruction from its mnemonic, operands and modifiers.

use core::fmt;

use crate::description::device::Encoding;
use crate::isa::gcn::form::{self, FieldRole, Form, OperandField};
use crate::isa::gcn::instruction::Instruction;
use crate::isa::gcn::operand::{Content, Operand};
use crate::isa::generated::gcn_names::{
    FILE_SCALAR, FILE_TRAP, FILE_VECTOR, FIRST_FLOAT_CODE, INLINE_FLOATS, KIND_LITERAL,
    LITERAL_CODE, MOST_INLINE, Modifier, OFFSET_IS_IMMEDIATE, ZERO_CODE,
};

/// Why an instruction cannot be encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EncodeError {
    /// The encoding has no instruction with this mnemonic.
    UnknownMnemonic,
    /// The instruction takes this many operands.
    OperandCount(usize),
    /// The operand with this index is not allowed there, or not with these modifiers.
    Operand(usize),
    /// The instruction lacks this modifier, or its value is too large.
    Modifier(Modifier),
}

impl Instruction {
    /// Encodes an instruction in the shortest form that can hold its operands and modifiers. A
    /// mnemonic that ends in `_e32` or `_e64` asks for that form. The operands are those that
    /// [`operands`](Self::operands) gives, and modifiers that are left out are 0.
    ///
    /// # Errors
    ///
    /// With the reason why the longest form cannot hold them.
    pub fn new(
        encoding: Encoding,
        mnemonic: &str,
        operands: &[Operand],
        modifiers: &[(Modifier, u32)],
    ) -> Result<Self, EncodeError> {
        let generation = form::generation(encoding).ok_or(EncodeError::UnknownMnemonic)?;
        let mut error = EncodeError::UnknownMnemonic;
        for form in form::named(encoding, mnemonic) {
            match encode(generation, form, operands, modifiers) {
                Ok(instruction) => return Ok(instruction),
                Err(refusal) => error = refusal,
            }
        }
        Err(error)
    }
}

pub(super) fn encode(
    generation: usize,
    form: &'static Form,
    operands: &[Operand],
    modifiers: &[(Modifier, u32)],
) -> Result<Instruction, EncodeError> {
    let layout = form.layout();
    let fields = layout.operands();
    if operands.len() != fields.len() {
        return Err(EncodeError::OperandCount(fields.len()));
    }
    let mut bits = u64::from(form.fixed_bits());
    for &(modifier, value) in modifiers {
        let mut settings = layout.settings().iter();
        let setting = settings.find(|setting| setting.modifier == modifier);
        let changed = setting.and_then(|setting| setting.place.set(bits, value));
        bits = changed
            .or((value == 0).then_some(bits))
            .ok_or(EncodeError::Modifier(modifier))?;
    }
    for (index, (field, &operand)) in fields.iter().zip(operands).enumerate() {
        bits = place(field, operand, bits).ok_or(EncodeError::Operand(index))?;
    }
    // Decoding each again catches a wrong size, and two operands that need the same field or
    // literal.
    let literal = (bits >> 32) as u32;
    let mut pairs = fields.iter().zip(operands);
    let wrong = pairs.position(|(field, operand)| {
        let refused = matches!(field.read(bits), Content::Coded(coded)
            if coded.kind(generation) & field.kinds_on(generation) == 0);
        refused || field.operand(bits, literal) != *operand
    });
    let instruction = Instruction::of_form(generation, form, bits as u32, literal);
    match (wrong, instruction) {
        (None, Ok(instruction)) => Ok(instruction),
        _ => Err(EncodeError::Operand(wrong.unwrap_or(0))),
    }
}

/// `bits` with the operand in its field.
fn place(field: &OperandField, operand: Operand, mut bits: u64) -> Option<u64> {
    let place = field.place_in(bits);
    let code = match operand {
        Operand::Off => return Some(bits),
        Operand::Branch(words) => return place.set(bits, (words as u16).into()),
        Operand::Immediate(number) if field.role == FieldRole::ScalarOffset => {
            return OFFSET_IS_IMMEDIATE.set(place.set(bits, number.into())?, 1);
        }
        Operand::Immediate(number) => return place.set(bits, number.into()),
        Operand::Literal(word) if field.kinds & KIND_LITERAL != 0 => {
            bits = bits & u64::from(u32::MAX) | u64::from(word) << 32;
            LITERAL_CODE
        }
        Operand::Literal(_) => return None,
        Operand::Scalar { first, .. } => FILE_SCALAR.first + u16::from(first),
        Operand::Vector { first, .. } => FILE_VECTOR.first + u16::from(first),
        Operand::Trap { first, .. } => FILE_TRAP.first + u16::from(first),
        Operand::Special(special) => special.data().code,
        Operand::Integer(integer @ 0..) => ZERO_CODE + integer as u16,
        Operand::Integer(integer) => ZERO_CODE + (MOST_INLINE - i32::from(integer)) as u16,
        Operand::Float(float) => {
            FIRST_FLOAT_CODE + INLINE_FLOATS.iter().position(|it| it.0 == float)? as u16
        }
    };
    if field.role == FieldRole::Exported {
        bits = field.enable_bit().set(bits, 1)?;
    }
    place.set(bits, (code.checked_sub(field.base)? >> field.shift).into())
}

impl fmt::Display for EncodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownMnemonic => f.write_str("the encoding has no such instruction"),
            Self::OperandCount(count) => write!(f, "the instruction takes {count} operands"),
            Self::Operand(index) => write!(f, "the operand with index {index} cannot stand there"),
            Self::Modifier(modifier) => {
                write!(f, "the instruction cannot take this `{}`", modifier.name())
            }
        }
    }
}

impl core::error::Error for EncodeError {}
