//! The instructions from which compilers build a correctly rounded division, and the bits of 2/π
//! for range reduction.
//!
//! The manual of Southern Islands only names them. The rules are those of AMD's later manuals, with
//! the directions of scaling that make LLVM's sequences exact.

use rustc_apfloat::ieee::Quad;
use rustc_apfloat::{Float, FloatConvert, Round, Status};

use super::float_mode::LaneReal;
use super::formula::{InLane, WaveFormula, narrow, narrow2, narrow3};
use crate::engine::simulator::float::Real;
use crate::isa::generated::gcn_forms::Op;

pub(super) fn formula(op: Op) -> Option<WaveFormula> {
    use Op::*;
    Some(match op {
        VDivScaleF32 => narrow3(|value: f32, below, above| scale(value, below, above, &SINGLE)),
        VDivScaleF64 => narrow3(|value: f64, below, above| scale(value, below, above, &DOUBLE)),
        VDivFmasF32 => narrow(|a: f32, b, c, lane| fuse_and_unscale(a, b, c, lane, &SINGLE)),
        VDivFmasF64 => narrow(|a: f64, b, c, lane| fuse_and_unscale(a, b, c, lane, &DOUBLE)),
        VDivFixupF32 => narrow3(fix_up::<f32>),
        VDivFixupF64 => narrow3(fix_up::<f64>),
        VTrigPreopF64 => narrow2(part_of_two_over_pi),
        _ => return None,
    })
}

/// Each is an exponent.
struct DivisionLimits {
    scale: i32,
    large_quotient: i32,
    small_numerator: i32,
}

const SINGLE: DivisionLimits = DivisionLimits {
    scale: 64,
    large_quotient: 96,
    small_numerator: 23,
};
const DOUBLE: DivisionLimits = DivisionLimits {
    scale: 128,
    large_quotient: 768,
    small_numerator: 53,
};

/// `v_div_scale`: scales `value`, which is the numerator or the denominator, so that no later step
/// meets a subnormal. The flag says that only one of the two is scaled, and so the quotient is too.
fn scale<T: Real>(value: T, denominator: T, numerator: T, limits: &DivisionLimits) -> (T, bool) {
    let (up, down) = (
        value * T::power_of_two(limits.scale),
        value * T::power_of_two(-limits.scale),
    );
    let only = |which: T, scaled: T| (if value == which { scaled } else { value }, true);
    let gap = numerator.exponent() - denominator.exponent();
    let is_tiny = |quotient: T| quotient.exponent() == 0;
    match (
        is_tiny(T::from(1.0) / denominator),
        is_tiny(numerator / denominator),
    ) {
        _ if numerator.is_zero() || denominator.is_zero() => (T::from(-f32::NAN), false),
        _ if gap >= limits.large_quotient => only(denominator, up),
        _ if denominator.exponent() == 0 => (up, false),
        (true, true) => only(denominator, down),
        (true, false) => (down, false),
        (false, true) => only(numerator, up),
        _ if numerator.exponent() <= limits.small_numerator => (up, false),
        _ => (value, false),
    }
}

/// `v_div_fmas`: a fused multiply-add that undoes the quotient's scaling before it rounds.
fn fuse_and_unscale<T: LaneReal>(
    a: T,
    b: T,
    quotient: T,
    lane: InLane<'_>,
    limits: &DivisionLimits,
) -> T {
    if !lane.flag && !lane.mode.is_directed {
        return a.fused(b, quotient);
    }
    let exponent = i32::from(lane.flag)
        * if quotient.exponent() > T::BIAS {
            limits.scale
        } else {
            -limits.scale
        };
    let [a, b, c]: [Quad; 3] = [a, b, quotient].map(|it| it.soft().convert(&mut false).value);
    // Rounding to odd avoids an error from rounding twice.
    let sum = a.mul_add_r(b, c, Round::TowardZero);
    let odd =
        Quad::from_bits(sum.value.to_bits() | u128::from(sum.status.contains(Status::INEXACT)));
    T::from_quad(odd.scalbn(exponent), T::rounding(lane.mode))
}

/// `v_div_fixup`: sets the quotient's sign, and handles zeros, infinities, NaN and underflow.
fn fix_up<T: Real>(quotient: T, denominator: T, numerator: T) -> T {
    let (zero, infinity) = (T::from(0.0), T::from(f32::INFINITY));
    let size = match () {
        _ if numerator.is_nan() => return numerator.quieted(),
        _ if denominator.is_nan() => return denominator.quieted(),
        _ if numerator.is_zero() && denominator.is_zero() => return T::from(-f32::NAN),
        _ if !numerator.is_finite() && !denominator.is_finite() => return T::from(-f32::NAN),
        _ if denominator.is_zero() || !numerator.is_finite() => infinity,
        _ if numerator.is_zero() || !denominator.is_finite() => zero,
        _ if numerator.exponent() - denominator.exponent() < -T::BIAS - T::FRACTION => zero,
        _ if quotient.is_nan() => infinity,
        _ => quotient,
    };
    size.with_sign(numerator.is_negative() != denominator.is_negative())
}

/// The first 1,200 bits after the point.
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9836e4e441529,
    0xfc2757d1f534ddc0,
    0xdb6295993c439041,
    0xfe5163abdebbc561,
    0xb7246e3a424dd2e0,
    0x06492eea09d1921c,
    0xfe1deb1cb129a73e,
    0xe88235f52ebb4484,
    0xe99c7026b45f7e41,
    0x3991d639835339f4,
    0x9c845f8bbdf9283b,
    0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f,
    0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea,
    0x6bfb5fb11f8d5d08,
    0x56033046fc7b0000,
];

/// `v_trig_preop`: 53 of the bits that matter for `angle`. Earlier bits add only whole turns.
fn part_of_two_over_pi(angle: f64, part: u32) -> f64 {
    let first = 53 * (part % 32) as i32 + (angle.exponent() - 1077).max(0);
    let word = |index| {
        u128::from(
            TWO_OVER_PI
                .get(first as usize / 64 + index)
                .copied()
                .unwrap_or(0),
        )
    };
    let bits = (word(0) << 64 | word(1)) << (first % 64) >> (128 - 53);
    // For a huge angle the result would be subnormal, so it is scaled, as the caller scales the angle.
    let lift = if angle.exponent() >= 1968 { 128 } else { 0 };
    (bits as f64).scaled(lift - 53 - first, Round::NearestTiesToEven)
}
