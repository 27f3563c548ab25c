//! The float mode, and the operations whose result depends on it.

use rustc_apfloat::{FloatConvert, Round};

use crate::engine::simulator::float::{ROUNDINGS, Real};

/// How floats of one width are rounded, and whether subnormal ones are kept or flushed to zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct PrecisionMode {
    pub(super) rounding: Round,
    pub(super) keeps_inputs: bool,
    pub(super) keeps_results: bool,
    /// See `Simulator::skew_estimates`.
    pub(super) skew: i8,
}

impl PrecisionMode {
    /// From the low two bits of each: the rounding mode, and whether subnormal inputs and results
    /// are kept.
    pub(super) fn new(rounding: u32, subnormals: u32, skew: i8) -> PrecisionMode {
        PrecisionMode {
            rounding: ROUNDINGS[rounding as usize % 4],
            keeps_inputs: subnormals & 1 != 0,
            keeps_results: subnormals & 2 != 0,
            skew,
        }
    }

    #[inline(always)]
    pub(super) fn is_nearest(self) -> bool {
        matches!(self.rounding, Round::NearestTiesToEven)
    }

    /// The bits of a result.
    #[inline(always)]
    pub(super) fn result(self, value: f32) -> u32 {
        flushed(value.to_bits(), self.keeps_results)
    }

    /// The bits of a source.
    #[inline(always)]
    pub(super) fn source(self, a: u32) -> u32 {
        flushed(a, self.keeps_inputs)
    }

    /// A source as a minimum or a maximum compares it.
    #[inline(always)]
    pub(super) fn compared(self, a: u32) -> f32 {
        float(self.source(a))
    }

    /// The bits of an estimate of `exact`, which is moved by the skew.
    pub(super) fn estimate(self, exact: f64) -> u32 {
        let nearest = exact as f32;
        let step = if self.skew > 0 {
            f32::next_up
        } else {
            f32::next_down
        };
        // The first step goes only as far as the float on that side.
        let is_there = (f64::from(nearest) - exact) * f64::from(self.skew) >= 0.0;
        let steps = u8::from(is_there)..self.skew.unsigned_abs();
        let moved = steps.fold(nearest, |value, _| step(value));
        self.result(if nearest.is_normal() && moved.is_normal() {
            moved
        } else {
            nearest
        })
    }

    /// The rounding of an instruction on which the references are silent or disagree.
    pub(super) fn unsure_rounding(self) -> Round {
        match self.skew.signum() {
            1 => Round::TowardPositive,
            _ => Round::TowardZero,
        }
    }

    #[inline(always)]
    pub(super) fn add(self, a: u32, b: u32) -> u32 {
        if self.is_nearest() {
            return self.result(float(a) + float(b));
        }
        self.result(float(a).add_r(float(b), self.rounding))
    }

    #[inline(always)]
    pub(super) fn multiply(self, a: u32, b: u32) -> u32 {
        if self.is_nearest() {
            return self.result(float(a) * float(b));
        }
        self.result(float(a).mul_r(float(b), self.rounding))
    }

    /// DirectX 9's product, in which zero times anything is zero.
    #[inline(always)]
    pub(super) fn multiply_legacy(self, a: u32, b: u32) -> u32 {
        let product = self.multiply(a, b);
        if (float(a) == 0.0) | (float(b) == 0.0) {
            0
        } else {
            product
        }
    }

    #[inline(always)]
    pub(super) fn fused(self, a: u32, b: u32, c: u32) -> u32 {
        if self.is_nearest() {
            return self.result(float(a).mul_add(float(b), float(c)));
        }
        self.result(float(a).fused_r(float(b), float(c), self.rounding))
    }

    #[inline(always)]
    pub(super) fn of_integer(self, value: impl Into<f64>) -> u32 {
        if self.is_nearest() {
            return (value.into() as f32).to_bits();
        }
        self.narrow(value.into())
    }

    /// Rounds a float to an integer in this mode.
    #[inline(always)]
    pub(super) fn whole(self, a: u32) -> f32 {
        match self.rounding {
            Round::TowardPositive => float(a).ceil(),
            Round::TowardNegative => float(a).floor(),
            Round::TowardZero => float(a).trunc(),
            _ => float(a).round_ties_even(),
        }
    }

    pub(super) fn narrow(self, value: f64) -> u32 {
        let narrowed = value.soft().convert_r(self.rounding, &mut false);
        self.result(f32::hard(narrowed.value))
    }
}

/// The modes of floats and of doubles.
#[derive(Clone, Copy)]
pub(super) struct FloatModes {
    pub(super) single: PrecisionMode,
    pub(super) double: PrecisionMode,
}

/// A subnormal float as zero of its sign, unless it `is_kept`.
#[inline(always)]
pub(super) fn flushed(bits: u32, is_kept: bool) -> u32 {
    float(bits).flushed_if(i32::from(is_kept) - 1).to_bits()
}

#[inline(always)]
pub(super) fn float(bits: u32) -> f32 {
    f32::from_bits(bits)
}
