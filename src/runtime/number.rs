//! Numbers as C spells them, and halves, neither of which the standard library has.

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

/// What `strtod` reads.
pub(crate) fn parse_float(text: &str) -> Option<f64> {
    let (negative, unsigned) = split_sign(text);
    let Some(hex) = strip_hex_prefix(unsigned) else {
        return text.parse().ok();
    };
    let (digits, exponent) = hex.split_once(['p', 'P']).unwrap_or((hex, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let mut significand = 0u128;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u128::from(digit.to_digit(16)?);
        if significand >> 64 == 0 {
            significand = significand << 4 | digit;
        } else {
            significand |= u128::from(digit != 0);
            exponent += 4;
        }
    }
    // Round once, to the last place of a normal or a subnormal double; scaling is then exact.
    let excess = (i64::from(128 - significand.leading_zeros()) - 53)
        .max(-1074 - exponent)
        .clamp(0, 100);
    if excess > 0 {
        significand =
            (significand + (1 << (excess - 1)) - 1 + (significand >> excess & 1)) >> excess;
    }
    let exponent = (exponent + excess).clamp(-1100, 1100) as i32;
    let magnitude =
        significand as f64 * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);
    Some(if negative { -magnitude } else { magnitude })
}

/// For the exponents of normal doubles.
fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// The gap between `value` and the next number of greater magnitude, in a format of `bytes` bytes.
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
    let sign = if value.is_sign_negative() { 0x8000 } else { 0 };
    if !value.is_finite() {
        return sign | if value.is_nan() { 0x7e00 } else { 0x7c00 };
    }
    let step = last_place(value, 2);
    let binades = (step.to_bits() >> 52) - (1023 - 24);
    sign | ((binades << 10) + (value.abs() / step).round_ties_even() as u64).min(0x7c00) as u16
}

pub(crate) fn half_to_f64(bits: u16) -> f64 {
    let (field, fraction) = (i32::from(bits >> 10 & 31), f64::from(bits & 1023));
    let magnitude = match field {
        0 => fraction * power_of_two(-24),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (1024.0 + fraction) * power_of_two(field - 25),
    };
    if bits >> 15 == 0 {
        magnitude
    } else {
        -magnitude
    }
}
