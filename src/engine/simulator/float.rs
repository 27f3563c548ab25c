//! Floating-point operations that the host lacks and both families need: flushing, halves, and
//! directed rounding. Those on one value that are `inline(always)` have no branch, so that they vectorise.

use std::ops::{Div, Mul, Neg};

use rustc_apfloat::ieee::{Double, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

use super::lanes::{self, Lanes};
use super::simd::HostVectors;

pub(super) const SIGN: u32 = 1 << 31;
const INFINITY: u32 = f32::INFINITY.to_bits();
/// The difference between the biases of a float and a half, in the float's exponent field.
const HALF_REBIAS: u32 = (127 - 15) << 23;
const HALF_INFINITY: u32 = 0x7c00;

/// Indexed by the value of the chips' rounding fields.
pub(super) const ROUNDINGS: [Round; 4] = [
    Round::NearestTiesToEven,
    Round::TowardPositive,
    Round::TowardNegative,
    Round::TowardZero,
];

/// An `f32` or `f64`.
pub(super) trait Real:
    Copy + PartialOrd + From<f32> + Mul<Output = Self> + Div<Output = Self> + Neg<Output = Self>
{
    /// The same in software, which rounds in any direction.
    type Soft: Float + FloatConvert<Quad>;
    const BIAS: i32;
    /// The bits of the significand that are stored.
    const FRACTION: i32;

    fn soft(self) -> Self::Soft;
    fn hard(soft: Self::Soft) -> Self;
    fn from_quad(quad: Quad, rounding: Round) -> Self;
    /// [`flushed`](Self::flushed) if `wanted` is all ones, and unchanged if it is 0.
    fn flushed_if(self, wanted: i32) -> Self;
    /// As stored: 0 for zero and subnormal values.
    fn exponent(self) -> i32;
    fn is_nan(self) -> bool;
    fn is_negative(self) -> bool;
    fn is_signalling(self) -> bool;
    fn quieted(self) -> Self;
    fn fused(self, factor: Self, addend: Self) -> Self;
    /// 2 to the power of `exponent`, which must give a normal value.
    fn power_of_two(exponent: i32) -> Self;

    /// With a subnormal value replaced by the zero of its sign.
    #[inline(always)]
    fn flushed(self) -> Self {
        self.flushed_if(-1)
    }

    fn add_r(self, other: Self, rounding: Round) -> Self {
        Self::hard(self.soft().add_r(other.soft(), rounding).value)
    }

    fn mul_r(self, other: Self, rounding: Round) -> Self {
        Self::hard(self.soft().mul_r(other.soft(), rounding).value)
    }

    fn fused_r(self, factor: Self, addend: Self, rounding: Round) -> Self {
        Self::hard(
            self.soft()
                .mul_add_r(factor.soft(), addend.soft(), rounding)
                .value,
        )
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self == Self::from(0.0)
    }

    #[inline(always)]
    fn is_finite(self) -> bool {
        self.exponent() <= 2 * Self::BIAS
    }

    #[inline(always)]
    fn with_sign(self, is_negative: bool) -> Self {
        if self.is_negative() == is_negative {
            self
        } else {
            -self
        }
    }

    /// Multiplies by 2 to the power of `exponent`, with one rounding.
    fn scaled(self, exponent: i32, rounding: Round) -> Self {
        if rounding == Round::NearestTiesToEven && exponent.unsigned_abs() < Self::BIAS as u32 {
            return self * Self::power_of_two(exponent);
        }
        Self::hard(self.soft().scalbn_r(exponent.clamp(-4096, 4096), rounding))
    }
}

macro_rules! real {
    ($float:ident, $bits:ident, $soft:ident) => {
        impl Real for $float {
            type Soft = $soft;
            const BIAS: i32 = $float::MAX_EXP - 1;
            const FRACTION: i32 = $float::MANTISSA_DIGITS as i32 - 1;

            fn soft(self) -> $soft {
                $soft::from_bits(self.to_bits().into())
            }

            fn hard(soft: $soft) -> Self {
                Self::from_bits(soft.to_bits() as $bits)
            }

            fn from_quad(quad: Quad, rounding: Round) -> Self {
                Self::hard(quad.convert_r(rounding, &mut false).value)
            }

            #[inline(always)]
            fn flushed_if(self, wanted: i32) -> Self {
                let is_tiny =
                    $bits::from(self.to_bits() & Self::INFINITY.to_bits() == 0).wrapping_neg();
                Self::from_bits(self.to_bits() & !(is_tiny & (i64::from(wanted) as $bits) >> 1))
            }

            #[inline(always)]
            fn exponent(self) -> i32 {
                (self.abs().to_bits() >> Self::FRACTION) as i32
            }

            #[inline(always)]
            fn is_nan(self) -> bool {
                self.is_nan()
            }

            #[inline(always)]
            fn is_negative(self) -> bool {
                self.is_sign_negative()
            }

            #[inline(always)]
            fn is_signalling(self) -> bool {
                self.is_nan() & (self.to_bits() != self.quieted().to_bits())
            }

            #[inline(always)]
            fn quieted(self) -> Self {
                Self::from_bits(self.to_bits() | 1 << (Self::FRACTION - 1))
            }

            #[inline(always)]
            fn fused(self, factor: Self, addend: Self) -> Self {
                self.mul_add(factor, addend)
            }

            fn power_of_two(exponent: i32) -> Self {
                Self::from_bits(((exponent + Self::BIAS) as $bits) << Self::FRACTION)
            }
        }
    };
}
real!(f32, u32, Single);
real!(f64, u64, Double);

/// `a * b + c` with two roundings to nearest, unless flushing might change a lane. To rule that out
/// is faster than to flush five values.
#[inline(always)]
pub(super) fn multiply_add_unless_tiny(host: HostVectors, [a, b, c]: [&Lanes; 3]) -> Option<Lanes> {
    // Checked before the product, since some hosts multiply subnormal values very slowly.
    if has_tiny(host, [a, b]) {
        return None;
    }
    let product = |lane: usize| f32::from_bits(a[lane]) * f32::from_bits(b[lane]);
    add_unless_tiny(host, [&lanes::each(|lane| product(lane).to_bits()), c, c])
}

/// The same for the sum of the first two.
#[inline(always)]
pub(super) fn add_unless_tiny(host: HostVectors, [a, b, _]: [&Lanes; 3]) -> Option<Lanes> {
    let sums = lanes::each(|lane| (f32::from_bits(a[lane]) + f32::from_bits(b[lane])).to_bits());
    (!has_tiny(host, [&sums])).then_some(sums)
}

/// Whether a float is below 2^-99, and not zero. Beside a larger sum, a subnormal term is lost in
/// rounding anyway.
#[inline(always)]
fn has_tiny<const N: usize>(host: HostVectors, rows: [&Lanes; N]) -> bool {
    // Orders by falling magnitude, with zero first.
    let key = |bits: u32| (bits << 1).wrapping_neg();
    host.any_above(rows, key((127 - 99) << 23), key)
}

/// The low 32 bits of the integer part of a finite value's magnitude.
#[inline(always)]
pub(super) fn whole_magnitude(value: f32) -> u32 {
    let significand = value.to_bits() << 8 | SIGN;
    let right = (f32::BIAS + 31 - value.exponent()) as u32;
    significand.unbounded_shr(right) | significand.unbounded_shl(right.wrapping_neg())
}

/// `value as u32`, which the compiler does not vectorise.
#[inline(always)]
pub(super) fn to_unsigned(value: f32) -> u32 {
    let all_if = |holds: bool| u32::from(holds).wrapping_neg();
    whole_magnitude(value) & all_if(value > 0.0) | all_if(value >= u32::MAX as f32)
}

/// The same for `value as i32`.
#[inline(always)]
pub(super) fn to_signed(value: f32) -> i32 {
    let sign = value.to_bits() as i32 >> 31;
    let magnitude = to_unsigned(value.abs()).min(i32::MAX.wrapping_sub(sign) as u32);
    (magnitude as i32 ^ sign).wrapping_sub(sign)
}

/// A NaN becomes quiet.
#[inline(always)]
pub(super) fn from_half(half: u16) -> f32 {
    let (sign, magnitude) = (u32::from(half) << 16 & SIGN, u32::from(half) & 0x7fff);
    let subnormal = (magnitude as i32 as f32 / (1 << 24) as f32).to_bits();
    let normal = (magnitude << 13) + HALF_REBIAS;
    let special = magnitude << 13 | INFINITY | u32::from(magnitude > HALF_INFINITY) << 22;
    let finite = if magnitude < 0x400 { subnormal } else { normal };
    let is_finite = magnitude < HALF_INFINITY;
    f32::from_bits(sign | if is_finite { finite } else { special })
}

/// A NaN becomes quiet. `rounding` is one of [`ROUNDINGS`].
#[inline(always)]
pub(super) fn to_half(value: f32, rounding: Round) -> u32 {
    let (magnitude, exponent) = (value.to_bits() & !SIGN, value.exponent() as u32);
    let (bits, dropped) = if magnitude >= HALF_REBIAS + (1 << 23) {
        (magnitude - HALF_REBIAS, 13)
    } else {
        let significand = magnitude & 0x7f_ffff | exponent.min(1) << 23;
        (significand, (126 - exponent).min(25))
    };
    let is_nearest = matches!(rounding, Round::NearestTiesToEven);
    let is_away = matches!(rounding, Round::TowardPositive) & !value.is_negative()
        | matches!(rounding, Round::TowardNegative) & value.is_negative();
    let mask = (1 << dropped) - 1;
    let to_even = mask / 2 + (bits >> dropped & 1);
    let increment = if is_nearest {
        to_even
    } else {
        mask * u32::from(is_away)
    };
    let overflows = is_nearest | is_away | (magnitude == INFINITY);
    let number = ((bits + increment) >> dropped).min(HALF_INFINITY - u32::from(!overflows));
    let nan = magnitude >> 13 & 0x3ff | HALF_INFINITY | 0x200;
    (value.to_bits() & SIGN) >> 16 | if magnitude > INFINITY { nan } else { number }
}

#[cfg(test)]
mod tests {
    use rustc_apfloat::ieee::Half;

    use super::*;
    use crate::engine::simulator::lanes::LANES;

    /// Every sign and exponent, with fractions at and beside each place where one may be rounded.
    fn edges() -> impl Iterator<Item = f32> {
        let fractions = (0..23).flat_map(|bit| [1 << bit, 3 << bit, u32::MAX << bit]);
        let fractions = fractions.flat_map(|it| [it - 1, it, it.wrapping_add(1)]);
        let with = |fraction| (0..512).map(move |high| high << 23 | fraction & 0x7f_ffff);
        fractions.flat_map(with).map(f32::from_bits)
    }

    #[test]
    fn halves_convert_as_with_llvms_apfloat() {
        for half in 0..=u16::MAX {
            let expected = f32::hard(Half::from_bits(half.into()).convert(&mut false).value);
            assert_eq!(from_half(half).to_bits(), expected.to_bits(), "{half:#x}");
        }
        for value in edges() {
            for rounding in ROUNDINGS {
                let expected: Half = value.soft().convert_r(rounding, &mut false).value;
                let (bits, half) = (value.to_bits(), to_half(value, rounding));
                assert_eq!(half, expected.to_bits() as u32, "{bits:#x} {rounding:?}");
            }
        }
    }

    #[test]
    fn integers_convert_as_on_the_host() {
        for value in edges() {
            assert_eq!(to_unsigned(value), value as u32, "{value}");
            assert_eq!(to_signed(value), value as i32, "{value}");
            if value.is_finite() {
                assert_eq!(whole_magnitude(value), value.abs() as u128 as u32);
            }
        }
    }

    #[test]
    fn the_short_multiply_add_is_taken_only_where_flushing_changes_nothing() {
        let (mut random, mut taken) = (fastrand::Rng::with_seed(1), 0);
        for turn in 0..50_000 {
            let mut float = |exponents| {
                let bits = random.u32(..) & (SIGN | 0x7f_ffff) | random.u32(exponents) << 23;
                f32::from_bits(if random.u8(..) < 20 {
                    bits & SIGN
                } else {
                    bits
                })
            };
            let (a, b) = (float(0..100), float(0..140));
            let c = match turn % 3 {
                0 => float(0..2),
                1 => float(0..40),
                _ => f32::from_bits((-a * b).to_bits() ^ turn & 3),
            };
            let [x, y, z] = [a, b, c].map(|it| [it.to_bits(); LANES]);
            if let Some(sums) = multiply_add_unless_tiny(HostVectors::detect(), [&x, &y, &z]) {
                let flushed = ((a.flushed() * b.flushed()).flushed() + c.flushed()).flushed();
                assert_eq!(sums[0], flushed.to_bits(), "{a:e} {b:e} {c:e}");
                taken += 1;
            }
        }
        assert!(taken > 10_000, "{taken}");
    }
}
