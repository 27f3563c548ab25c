//! Operations on one lane. Each panics if its result is undefined.

use std::cmp::Ordering;

use crate::generated::syntax::{Operator, Relation, Type, Unary};

/// The float with these bits.
pub fn float(ty: Type, bits: i128) -> f64 {
    match ty.bits {
        32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits as u64),
    }
}

/// The bits of the nearest float. A double is wide enough that rounding twice does no harm to
/// the sum or product of two floats.
pub fn bits(ty: Type, value: f64) -> i128 {
    match ty.bits {
        32 => (value as f32).to_bits().into(),
        _ => value.to_bits().into(),
    }
}

/// Whether a device may flush it to zero, or have done so before rounding.
pub fn is_tiny(ty: Type, lane: i128) -> bool {
    let least = if ty.bits == 32 {
        f32::MIN_POSITIVE.into()
    } else {
        f64::MIN_POSITIVE
    };
    let magnitude = float(ty, lane).abs();
    magnitude > 0.0 && magnitude <= least
}

pub fn unary(operator: Unary, from: Type, to: Type, x: i128) -> i128 {
    if from.is_float() && operator != Unary::Reinterpret {
        return float_unary(operator, to, float(from, x));
    }
    let unsigned = from.unsigned().wrap(x);
    match operator {
        Unary::LeadingZeros => (unsigned.leading_zeros() - (128 - from.bits)).into(),
        Unary::CountOnes => unsigned.count_ones().into(),
        Unary::Abs => x.abs(),
        Unary::Convert if to.element() == Type::FLOAT => (x as f32).to_bits().into(),
        Unary::Convert if to.is_float() => bits(to, x as f64),
        Unary::Convert | Unary::Reinterpret => to.wrap(x),
        Unary::ConvertSaturating => x.clamp(to.min(), to.max()),
        _ => panic!("{operator:?} of an integer"),
    }
}

fn float_unary(operator: Unary, to: Type, x: f64) -> i128 {
    let result = match operator {
        Unary::Abs => x.abs(),
        Unary::Negate => -x,
        Unary::Floor => x.floor(),
        Unary::Ceil => x.ceil(),
        Unary::Rint => x.round_ties_even(),
        Unary::Trunc => x.trunc(),
        Unary::Convert if to.is_float() => x,
        Unary::ConvertSaturating => return (x as i128).clamp(to.min(), to.max()),
        _ => panic!("{operator:?} of a float"),
    };
    bits(to, result)
}

pub fn binary(operator: Operator, ty: Type, x: i128, y: i128) -> i128 {
    use Operator::*;
    if ty.is_float() {
        return bits(ty, float_binary(operator, float(ty, x), float(ty, y)));
    }
    match operator {
        ShiftLeft | ShiftRight => assert!((0..ty.bits.into()).contains(&y), "a shift by {y}"),
        Divide | Remainder => assert!(x / y <= ty.max(), "{x} / {y} overflows"),
        _ => {}
    }
    ty.wrap(match operator {
        Add => x + y,
        Subtract => x - y,
        Multiply => x.wrapping_mul(y),
        And => x & y,
        Or => x | y,
        Xor => x ^ y,
        ShiftLeft => x << y,
        ShiftRight => x >> y,
        Divide => x / y,
        Remainder => x % y,
        Min => x.min(y),
        Max => x.max(y),
        Rotate => {
            let (bits, by) = (ty.unsigned().wrap(x), y.rem_euclid(ty.bits.into()));
            bits << by | bits >> (i128::from(ty.bits) - by)
        }
        MultiplyHigh => x.wrapping_mul(y) >> ty.bits,
        AddSaturating => (x + y).clamp(ty.min(), ty.max()),
        SubtractSaturating => (x - y).clamp(ty.min(), ty.max()),
        HalfSum => (x + y) >> 1,
    })
}

fn float_binary(operator: Operator, x: f64, y: f64) -> f64 {
    match operator {
        Operator::Add => x + y,
        Operator::Subtract => x - y,
        Operator::Multiply => x * y,
        Operator::Min => x.min(y),
        Operator::Max => x.max(y),
        _ => panic!("{operator:?} of floats"),
    }
}

pub fn no_wrap(operator: Operator, ty: Type, x: i128, y: i128) -> i128 {
    let exact = if operator == Operator::Add {
        x + y
    } else {
        x - y
    };
    assert_eq!(exact, ty.wrap(exact), "{operator:?} overflows");
    exact
}

pub fn in_halves(operator: Operator, x: i128, y: i128) -> i128 {
    let exact = float_binary(operator, x as f64, y as f64);
    // A half has 11 bits of precision.
    let unit = f64::from(1 << (exact.abs() as u32 | 0x400).ilog2()) / 1024.0;
    ((exact / unit).round_ties_even() * unit) as i128
}

pub fn compare(relation: Relation, ty: Type, x: i128, y: i128) -> bool {
    let order = match ty.is_float() {
        true => float(ty, x).partial_cmp(&float(ty, y)),
        false => Some(x.cmp(&y)),
    };
    match relation {
        Relation::Less => order.is_some_and(Ordering::is_lt),
        Relation::LessOrEqual => order.is_some_and(Ordering::is_le),
        Relation::Greater => order.is_some_and(Ordering::is_gt),
        Relation::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
        Relation::Equal => order == Some(Ordering::Equal),
        Relation::NotEqual => order != Some(Ordering::Equal),
    }
}
