//! Numbers in C's syntax, and halves. The standard library has neither.

use rustc_apfloat::ieee::{Double, Half};
use rustc_apfloat::{Float, FloatConvert};

fn split_sign(text: &str) -> (bool, &str) {
    match text.strip_prefix('-') {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

fn strip_hex_prefix(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or(text.strip_prefix("0X"))
}

/// How numbers are read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Syntax {
    /// As in C: a leading 0 means octal, and a value too wide for its type is cut.
    Piglit,
    /// A value out of its type's range is refused, and an integer may be spelled as a whole float.
    Plain,
}

/// Decimal, or hexadecimal after `0x`.
pub(crate) fn parse_integer(text: &str, syntax: Syntax) -> Option<i128> {
    let (negative, text) = split_sign(text);
    let (radix, digits) = match strip_hex_prefix(text) {
        Some(digits) => (16, digits),
        None if syntax == Syntax::Piglit && text.starts_with('0') => (8, text),
        None => (10, text),
    };
    let magnitude = i128::from_str_radix(digits, radix)
        .ok()
        .filter(|_| !digits.starts_with(['+', '-']))?;
    Some(if negative { -magnitude } else { magnitude })
}

/// A whole number that is spelled as a float, such as `2.0` or NumPy's `2.000e+00`.
pub(crate) fn parse_whole(text: &str) -> Option<i128> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if !fraction.bytes().all(|it| it.is_ascii_digit()) {
        return None;
    }
    let fraction = fraction.trim_end_matches('0');
    let significand: i128 = format!("{whole}{fraction}").parse().ok()?;
    let exponent = i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64;
    let scale = 10i128.saturating_pow(exponent.unsigned_abs().min(99) as u32);
    match exponent {
        0.. => Some(significand.saturating_mul(scale)),
        _ => (significand % scale == 0).then_some(significand / scale),
    }
}

/// Accepts what `strtod` does: decimal, or hexadecimal after `0x`.
pub(crate) fn parse_float(text: &str) -> Option<f64> {
    if strip_hex_prefix(split_sign(text).1).is_none() {
        return text.parse().ok();
    }
    // APFloat demands the exponent that `strtod` lets one leave out.
    let exponent = if text.contains(['p', 'P']) { "" } else { "p0" };
    let value: Double = format!("{text}{exponent}").parse().ok()?;
    Some(f64::from_bits(value.to_bits() as u64))
}

/// For the exponents of normal doubles.
fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// The unit in the last place of `value`, in a format of `bytes` bytes.
pub(crate) fn last_place(value: f64, bytes: usize) -> f64 {
    let (fraction_bits, least_exponent) = match bytes {
        2 => (10, -14),
        4 => (23, -126),
        _ => (52, -1022),
    };
    let exponent = (value.abs().to_bits() >> 52) as i32 - 1023;
    power_of_two(exponent.max(least_exponent)) * power_of_two(-fraction_bits)
}

/// Rounds to nearest, ties to even.
pub(crate) fn half_from_f64(value: f64) -> u16 {
    let double = Double::from_bits(value.to_bits().into());
    let half: Half = double.convert(&mut false).value;
    half.to_bits() as u16
}

pub(crate) fn half_to_f64(bits: u16) -> f64 {
    let double: Double = Half::from_bits(bits.into()).convert(&mut false).value;
    f64::from_bits(double.to_bits() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hexadecimal_floats_round_once_and_saturate() {
        for (text, value) in [
            ("0x10", 16.0),
            ("-0X.8P+1", -1.0),
            ("+0x1.", 1.0),
            ("-0x0", -0.0),
            ("0x1.00000000000008p0", 1.0),
            (
                "0x1.000000000000080000000000000000000001",
                1.0 + f64::EPSILON,
            ),
            ("0x1p-1074", 5e-324),
            ("0x1p-1075", 0.0),
            ("0x1p1024", f64::INFINITY),
            ("0x1p2147483647", f64::INFINITY),
            ("0xfffffp99999999999", f64::INFINITY),
            ("0x1p-2147483648", 0.0),
            ("0x.00001p-99999999999", 0.0),
        ] {
            let bits = parse_float(text).map(f64::to_bits);
            assert_eq!(bits, Some(f64::to_bits(value)), "{text}");
        }
        for text in [
            "0x", "0x.", "0xp1", "0x1p", "0x1.2.3", "0x-1", "0xg", "0x1é",
        ] {
            assert_eq!(parse_float(text), None, "{text}");
        }
    }
}
