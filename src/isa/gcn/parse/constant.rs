//! Encodes a number as LLVM does: as an inline constant if its bits are those of one in the
//! operand's type, and otherwise as a literal.

use crate::isa::gcn::form::{FieldRole, NumberType, OperandField};
use crate::isa::gcn::operand::Operand;
use crate::isa::gcn::parse::operand::{Argument, Written};
use crate::isa::gcn::print::half_bits;
use crate::isa::generated::gcn_names::{INLINE_FLOATS, LEAST_INLINE, MOST_INLINE};

type Result<T> = core::result::Result<T, &'static str>;

/// `argument` is an integer or a float. Its modifiers are folded into its sign.
pub(super) fn operand(field: &OperandField, argument: Argument) -> Result<Operand> {
    match (field.role, argument.written) {
        (FieldRole::Value | FieldRole::Lane, _) if field.words >= 2 => wide(field, argument),
        (FieldRole::Value | FieldRole::Lane | FieldRole::Constant, _) => narrow(field, argument),
        (FieldRole::ScalarOffset, Written::Integer(offset)) => match u8::try_from(offset) {
            Ok(offset) => Ok(Operand::Immediate(offset.into())),
            Err(_) => {
                (offset.try_into().map(Operand::Literal)).or(Err("the offset is out of range"))
            }
        },
        (FieldRole::Branch, Written::Integer(words)) => {
            Ok(Operand::Branch(fitted(words, 16)? as i16))
        }
        (_, Written::Integer(number)) => Ok(Operand::Immediate(fitted(number, 16)? as u16)),
        _ => Err("expected an integer"),
    }
}

/// The low bits of a number that fits them, signed or not.
fn fitted(number: i64, bits: u32) -> Result<u64> {
    match (-1 << (bits - 1)..1 << bits).contains(&number) {
        true => Ok(number as u64 & ((1 << bits) - 1)),
        false if bits == 16 => Err("the number does not fit in 16 bits"),
        false => Err("the number does not fit in 32 bits"),
    }
}

fn with_sign(mut bits: u64, width: u32, argument: Argument) -> u64 {
    bits &= !(u64::from(argument.absolute) << (width - 1));
    bits ^ u64::from(argument.negated) << (width - 1)
}

fn inline(integer: i64, is_it: impl Fn(f32) -> bool) -> Option<Operand> {
    if (LEAST_INLINE.into()..=MOST_INLINE.into()).contains(&integer) {
        return Some(Operand::Integer(integer as i8));
    }
    INLINE_FLOATS
        .iter()
        .map(|it| it.0)
        .find(|&it| is_it(it))
        .map(Operand::Float)
}

fn narrow(field: &OperandField, argument: Argument) -> Result<Operand> {
    const RANGE: &str = "the float is out of the operand's range";
    let is_half = field.number == NumberType::Half;
    let width = if is_half { 16 } else { 32 };
    let bits = match argument.written {
        Written::Float(float) if is_half => to_half(float).ok_or(RANGE)?.into(),
        Written::Float(float) => {
            let single = float as f32;
            let is_lost = !single.is_normal() && f64::from(single) != float;
            Some(single.to_bits().into())
                .filter(|_| !is_lost)
                .ok_or(RANGE)?
        }
        Written::Integer(integer) => fitted(integer, width)?,
        _ => 0,
    };
    let bits = with_sign(bits, width, argument) as u32;
    let short = match is_half {
        _ if argument.is_literal || field.role == FieldRole::Constant => None,
        true => inline((bits as i16).into(), |it| half_bits(it) == bits),
        false => inline((bits as i32).into(), |it| it.to_bits() == bits),
    };
    Ok(short.unwrap_or(Operand::Literal(bits)))
}

/// The literal of a double is its high half, and that of an integer its low half.
fn wide(field: &OperandField, argument: Argument) -> Result<Operand> {
    let is_double = field.number == NumberType::Float;
    let (bits, is_float) = match argument.written {
        Written::Float(float) => (with_sign(float.to_bits(), 64, argument), true),
        Written::Integer(integer) if !argument.negated && !argument.absolute => {
            (integer as u64, false)
        }
        _ => return Err("write the sign of this constant as that of a float"),
    };
    let short = |bits: u64| {
        inline(bits as i64, |it| f64::from(it).to_bits() == bits).filter(|_| !argument.is_literal)
    };
    if let Some(operand) = short(bits) {
        return Ok(operand);
    }
    let word = match fitted(bits as i64, 32) {
        Ok(word) if !is_float => word,
        _ if is_double && bits as u32 == 0 => bits >> 32,
        _ if is_double => {
            return Err("a double's literal holds only its high 32 bits; the rest must be 0");
        }
        _ if is_float => return Err("a 64-bit integer operand takes no such float"),
        error => error?,
    };
    Ok(short(word << 32)
        .filter(|_| is_double)
        .unwrap_or(Operand::Literal(word as u32)))
}

/// The nearest half, with ties to even; `None` if it overflows, or underflows inexactly.
fn to_half(float: f64) -> Option<u16> {
    let sign = u16::from(float.is_sign_negative()) << 15;
    let exponent = ((float.to_bits() >> 52 & 0x7ff) as i64 - 1023).clamp(-14, 16);
    let units = float.abs() * f64::from_bits(((1023 + 10 - exponent) as u64) << 52);
    // Adding 2^52 rounds to an integer.
    let rounded = units + (1u64 << 52) as f64 - (1u64 << 52) as f64;
    let bits = ((exponent + 14) << 10).saturating_add(rounded as i64);
    (bits < 0x7c00 && (bits >= 0x400 || rounded == units)).then_some(sign | bits as u16)
}
