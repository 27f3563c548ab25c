//! Floating-point operations that the host lacks and both families need: flushing, halves, and
//! directed rounding.

use std::ops::{Div, Mul, Neg};

use rustc_apfloat::ieee::{Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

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

pub(super) fn from_half(half: u16) -> f32 {
    f32::hard(Half::from_bits(half.into()).convert(&mut false).value)
}

pub(super) fn to_half(value: f32, rounding: Round) -> u32 {
    let half: Half = value.soft().convert_r(rounding, &mut false).value;
    half.to_bits() as u32
}
