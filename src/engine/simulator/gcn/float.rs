//! Floating-point VALU operations.
//!
//! Reciprocals, roots, logarithms, powers, sines and cosines are the host's, rounded to the nearest.
//! The chip's are approximations, which the manual gives as good to 1 unit in the last place for `f32`.

use std::f64::consts::TAU;

use rustc_apfloat::ieee::Single;
use rustc_apfloat::{Float, FloatConvert, Round};

use super::float_mode::{LaneReal, Unflushed, extreme};
use super::formula::{
    InLane, LaneResult, LaneSource, WaveFormula, narrow, narrow1, narrow2, narrow3, unless_tiny,
    wide, wide1, wide2, wide3,
};
use crate::description::device::Encoding;
use crate::engine::simulator::float::{
    Real, add_unless_tiny, from_half, multiply_add_unless_tiny, to_half, to_signed, to_unsigned,
};
use crate::isa::generated::gcn_forms::Op;
use crate::isa::generated::gcn_state::FRACT_FAULT;

type Raw = Unflushed<f32>;

pub(super) fn formula(op: Op, encoding: Encoding) -> Option<WaveFormula> {
    arithmetic(op)
        .or_else(|| choice(op))
        .or_else(|| parts(op, FRACT_FAULT.contains(encoding)))
        .or_else(|| approximation(op))
        .or_else(|| conversion(op))
}

#[expect(
    clippy::redundant_closure,
    reason = "only a closure can be forced inline"
)]
fn arithmetic(op: Op) -> Option<WaveFormula> {
    use Op::*;
    Some(match op {
        VAddF32 => unless_tiny(
            #[inline(always)]
            |host, rows| add_unless_tiny(host, rows),
            wide2(|a: f32, b: f32| a + b),
        ),
        VSubF32 => wide2(|a: f32, b: f32| a - b),
        VSubrevF32 => wide2(|a: f32, b: f32| b - a),
        VMulF32 => wide2(|a: f32, b: f32| a * b),
        VFmaF32 => wide3(f32::mul_add),
        // These round twice, and flush in any mode.
        VMadF32 | VMacF32 | VMadmkF32 | VMadakF32 => unless_tiny(
            #[inline(always)]
            |host, rows| multiply_add_unless_tiny(host, rows),
            wide3(|a: Raw, b: Raw, c: Raw| {
                Unflushed(((a.0.flushed() * b.0.flushed()).flushed() + c.0.flushed()).flushed())
            }),
        ),
        VMadLegacyF32 | VMacLegacyF32 => narrow3(|a: f32, b: f32, c: f32| {
            (legacy_product(a.flushed(), b.flushed()).flushed() + c.flushed()).flushed()
        }),
        VMulLegacyF32 => wide2(legacy_product),
        VMullitF32 => narrow3(|a, b, c: f32| {
            if c > 0.0 {
                legacy_product(a, b)
            } else {
                f32::MIN
            }
        }),
        VAddF64 => wide2(|a: f64, b: f64| a + b),
        VMulF64 => wide2(|a: f64, b: f64| a * b),
        VFmaF64 => wide3(f64::mul_add),
        VLdexpF32 => narrow(|a: f32, b, (), lane| a.scaled(b, f32::rounding(lane.mode))),
        VLdexpF64 => narrow(|a: f64, b, (), lane| a.scaled(b, f64::rounding(lane.mode))),
        VTruncF32 => wide1(f32::trunc),
        VCeilF32 => wide1(f32::ceil),
        VFloorF32 => wide1(f32::floor),
        VRndneF32 => wide1(f32::round_ties_even),
        VTruncF64 => wide1(f64::trunc),
        VCeilF64 => wide1(f64::ceil),
        VFloorF64 => wide1(f64::floor),
        VRndneF64 => wide1(f64::round_ties_even),
        _ => return None,
    })
}

/// The instructions that round as the mode says, for the modes that the host's arithmetic lacks.
pub(super) fn directed(op: Op) -> Option<WaveFormula> {
    use Op::*;
    fn add<T: LaneReal>(a: T, b: T, lane: InLane<'_>) -> T {
        a.add_r(b, T::rounding(lane.mode))
    }
    fn multiply<T: LaneReal>(a: T, b: T, lane: InLane<'_>) -> T {
        a.mul_r(b, T::rounding(lane.mode))
    }
    fn fused<T: LaneReal>(a: T, b: T, c: T, lane: InLane<'_>) -> T {
        a.fused_r(b, c, T::rounding(lane.mode))
    }
    fn legacy(a: f32, b: f32, lane: InLane<'_>) -> f32 {
        if a == 0.0 || b == 0.0 {
            0.0
        } else {
            multiply(a, b, lane)
        }
    }
    fn twice(product: fn(f32, f32, InLane<'_>) -> f32) -> WaveFormula {
        narrow(move |a: f32, b: f32, c: f32, lane| {
            add(
                product(a.flushed(), b.flushed(), lane).flushed(),
                c.flushed(),
                lane,
            )
            .flushed()
        })
    }
    fn from_integer(integer: i128, lane: InLane<'_>) -> f32 {
        f32::hard(Single::from_i128_r(integer, f32::rounding(lane.mode)).value)
    }
    Some(match op {
        VAddF32 => narrow(|a: f32, b, (), lane| add(a, b, lane)),
        VSubF32 => narrow(|a: f32, b: f32, (), lane| add(a, -b, lane)),
        VSubrevF32 => narrow(|a: f32, b, (), lane| add(b, -a, lane)),
        VMulF32 => narrow(|a: f32, b, (), lane| multiply(a, b, lane)),
        VMulLegacyF32 => narrow(|a, b, (), lane| legacy(a, b, lane)),
        VFmaF32 => narrow(fused::<f32>),
        VMadF32 | VMacF32 | VMadmkF32 | VMadakF32 => twice(multiply),
        VMadLegacyF32 | VMacLegacyF32 => twice(legacy),
        VAddF64 => narrow(|a: f64, b, (), lane| add(a, b, lane)),
        VMulF64 => narrow(|a: f64, b, (), lane| multiply(a, b, lane)),
        VFmaF64 => narrow(fused::<f64>),
        VCvtF32I32 => narrow(|a: i32, (), (), lane| from_integer(a.into(), lane)),
        VCvtF32U32 => narrow(|a: u32, (), (), lane| from_integer(a.into(), lane)),
        VCvtF32F64 => narrow(|a: f64, (), (), lane| {
            f32::hard(
                a.soft()
                    .convert_r(f32::rounding(lane.mode), &mut false)
                    .value,
            )
        }),
        _ => return None,
    })
}

/// These return one of their sources, and on these chips never flush it (LLVM's
/// SIISelLowering.cpp).
fn choice(op: Op) -> Option<WaveFormula> {
    use Op::*;
    fn of_two<T: Real, const GREATEST: bool>() -> WaveFormula
    where
        Unflushed<T>: LaneSource + LaneResult,
    {
        wide(|a: Unflushed<T>, b: Unflushed<T>, (), lane| {
            Unflushed(extreme(a.0, b.0, GREATEST, lane.mode.is_ieee))
        })
    }
    fn of_three(a: Raw, b: Raw, c: Raw, is_greatest: bool, lane: InLane<'_>) -> Raw {
        let of_two = |a, b| extreme(a, b, is_greatest, lane.mode.is_ieee);
        Unflushed(of_two(of_two(a.0, b.0), c.0))
    }
    Some(match op {
        VMinF32 => of_two::<f32, false>(),
        VMaxF32 => of_two::<f32, true>(),
        VMinF64 => of_two::<f64, false>(),
        VMaxF64 => of_two::<f64, true>(),
        VMinLegacyF32 => wide2(|a: Raw, b: Raw| if a.0 < b.0 { a } else { b }),
        VMaxLegacyF32 => wide2(|a: Raw, b: Raw| if a.0 >= b.0 { a } else { b }),
        VMin3F32 => narrow(|a, b, c, lane| of_three(a, b, c, false, lane)),
        VMax3F32 => narrow(|a, b, c, lane| of_three(a, b, c, true, lane)),
        VMed3F32 => narrow(|a: Raw, b: Raw, c: Raw, lane| {
            if [a.0, b.0, c.0].iter().any(|it| it.is_nan()) {
                return of_three(a, b, c, false, lane);
            }
            let [least, greatest] =
                [false, true].map(|is_greatest| extreme(a.0, b.0, is_greatest, false));
            Unflushed(extreme(
                least,
                extreme(greatest, c.0, false, false),
                true,
                false,
            ))
        }),
        VCubeidF32 => narrow3(|x, y, z| cube(x, y, z)[0]),
        VCubescF32 => narrow3(|x, y, z| cube(x, y, z)[1]),
        VCubetcF32 => narrow3(|x, y, z| cube(x, y, z)[2]),
        VCubemaF32 => narrow3(|x, y, z| cube(x, y, z)[3]),
        _ => return None,
    })
}

/// The cube face that a direction points to, the two coordinates on it, and twice the major axis.
fn cube(x: f32, y: f32, z: f32) -> [f32; 4] {
    let by_sign =
        |axis: f32, positive: f32, negative: f32| if axis < 0.0 { negative } else { positive };
    if z.abs() >= x.abs() && z.abs() >= y.abs() {
        [by_sign(z, 4.0, 5.0), by_sign(z, x, -x), -y, 2.0 * z]
    } else if y.abs() >= x.abs() {
        [by_sign(y, 2.0, 3.0), x, by_sign(y, z, -z), 2.0 * y]
    } else {
        [by_sign(x, 0.0, 1.0), by_sign(x, -z, z), -y, 2.0 * x]
    }
}

fn parts(op: Op, is_faulty: bool) -> Option<WaveFormula> {
    use Op::*;
    fn split<T: Real>(value: T, is_faulty: bool) -> (T, i32) {
        match (value.is_finite(), is_faulty) {
            (false, true) => (T::from(-f32::NAN), -1),
            (false, false) => (value, 0),
            (true, _) => {
                let mut exponent = 0;
                (T::hard(value.soft().frexp(&mut exponent)), exponent)
            }
        }
    }
    Some(match op {
        VFractF32 => narrow1(move |a: f32| match a - a.floor() {
            1.0 if !is_faulty => 1_f32.next_down(),
            fraction => fraction,
        }),
        VFractF64 => narrow1(move |a: f64| match a - a.floor() {
            1.0 if !is_faulty => 1_f64.next_down(),
            fraction => fraction,
        }),
        VFrexpMantF32 => narrow1(move |a: f32| split(a, is_faulty).0),
        VFrexpMantF64 => narrow1(move |a: f64| split(a, is_faulty).0),
        VFrexpExpI32F32 => narrow1(move |a: f32| split(a, is_faulty).1),
        VFrexpExpI32F64 => narrow1(move |a: f64| split(a, is_faulty).1),
        _ => return None,
    })
}

fn approximation(op: Op) -> Option<WaveFormula> {
    use Op::*;
    /// The transcendental unit always flushes subnormal `f32`.
    fn single(of: fn(f64) -> f64) -> WaveFormula {
        narrow1(move |a: f32| (of(a.flushed().into()) as f32).flushed())
    }
    fn limited(value: f64, most: impl Into<f64> + Copy) -> f64 {
        value.clamp(-most.into(), most.into())
    }
    fn zero_if_infinite(value: f64) -> f64 {
        if value.is_infinite() {
            0_f64.copysign(value)
        } else {
            value
        }
    }
    Some(match op {
        VRcpF32 | VRcpIflagF32 => wide1(|a: Raw| Unflushed((1.0 / a.0.flushed()).flushed())),
        VSqrtF32 => wide1(|a: Raw| Unflushed(a.0.flushed().sqrt())),
        VRsqF32 => wide1(|a: Raw| Unflushed((1.0 / f64::from(a.0.flushed()).sqrt()) as f32)),
        VRcpClampF32 => single(|a| limited(1.0 / a, f32::MAX)),
        VRcpLegacyF32 => single(|a| zero_if_infinite(1.0 / a)),
        VRsqClampF32 => single(|a| limited(1.0 / a.sqrt(), f32::MAX)),
        VRsqLegacyF32 => single(|a| zero_if_infinite(1.0 / a.sqrt())),
        VExpF32 | VExpLegacyF32 => single(f64::exp2),
        VLogF32 | VLogLegacyF32 => single(f64::log2),
        VLogClampF32 => single(|a| limited(a.log2(), f32::MAX)),
        VSinF32 => single(|turns| sine(turns, 0.0)),
        VCosF32 => single(|turns| sine(turns, 0.25)),
        VRcpF64 => wide1(|a: f64| 1.0 / a),
        VSqrtF64 => wide1(f64::sqrt),
        VRsqF64 => wide1(|a: f64| 1.0 / a.sqrt()),
        VRcpClampF64 => narrow1(|a: f64| limited(1.0 / a, f64::MAX)),
        VRsqClampF64 => narrow1(|a: f64| limited(1.0 / a.sqrt(), f64::MAX)),
        _ => return None,
    })
}

/// The sine of `turns + phase`, in turns. The chip treats an angle past 256 turns as 0.
fn sine(turns: f64, phase: f64) -> f64 {
    let turns = if turns.is_finite() && turns.abs() > 256.0 {
        0.0
    } else {
        turns
    };
    if turns == 0.0 && phase == 0.0 {
        return turns;
    }
    // Folded to a quarter turn, so that the zeros are exact.
    let angle = (turns + phase) - (turns + phase).round();
    (TAU * if angle.abs() > 0.25 {
        0.5_f64.copysign(angle) - angle
    } else {
        angle
    })
    .sin()
}

fn conversion(op: Op) -> Option<WaveFormula> {
    use Op::*;
    /// Unlike the others, these two give the end of the range for a NaN.
    fn floored(value: f64) -> i32 {
        (if value.is_nan() {
            f64::MAX.copysign(value)
        } else {
            value.floor()
        }) as i32
    }
    fn normalized(value: f32, least: f64, scale: f64) -> u32 {
        (f64::from(value).clamp(least, 1.0) * scale).round_ties_even() as i32 as u32 & 0xffff
    }
    Some(match op {
        VCvtF32I32 => wide1(|a: i32| Unflushed(a as f32)),
        VCvtF32U32 => wide1(|a: u32| Unflushed(a as f32)),
        VCvtF64I32 => wide1(|a: i32| Unflushed(f64::from(a))),
        VCvtF64U32 => wide1(|a: u32| Unflushed(f64::from(a))),
        VCvtI32F32 => wide1(|a: Raw| to_signed(a.0)),
        VCvtU32F32 => wide1(|a: Raw| to_unsigned(a.0)),
        VCvtI32F64 => narrow1(|a: f64| a as i32),
        VCvtU32F64 => narrow1(|a: f64| a as u32),
        VCvtF32F64 => wide1(|a: f64| a as f32),
        VCvtF64F32 => wide1(|a: f32| f64::from(a)),
        VCvtFlrI32F32 => narrow1(|a: f32| floored(a.into())),
        VCvtRpiI32F32 => narrow1(|a: f32| floored(f64::from(a) + 0.5)),
        VCvtOffF32I4 => narrow1(|a: i32| (a << 28 >> 28) as f32 / 16.0),
        VCvtF32Ubyte0 => wide1(|a: u32| Unflushed(f32::from(a as u8))),
        VCvtF32Ubyte1 => wide1(|a: u32| Unflushed(f32::from((a >> 8) as u8))),
        VCvtF32Ubyte2 => wide1(|a: u32| Unflushed(f32::from((a >> 16) as u8))),
        VCvtF32Ubyte3 => wide1(|a: u32| Unflushed(f32::from((a >> 24) as u8))),
        VCvtF32F16 => wide1(|a: u32| from_half(a as u16)),
        VCvtF16F32 => wide(
            #[inline(always)]
            |a, (), (), lane| to_half(a, f64::rounding(lane.mode)),
        ),
        VCvtPkrtzF16F32 => {
            narrow2(|a, b| to_half(a, Round::TowardZero) | to_half(b, Round::TowardZero) << 16)
        }
        VCvtPknormI16F32 => {
            narrow2(|a, b| normalized(a, -1.0, 32767.0) | normalized(b, -1.0, 32767.0) << 16)
        }
        VCvtPknormU16F32 => {
            narrow2(|a, b| normalized(a, 0.0, 65535.0) | normalized(b, 0.0, 65535.0) << 16)
        }
        VCvtPkU8F32 | VCvtPkaccumU8F32 => narrow(|a: f32, which: u32, bytes: u32, lane| {
            let byte = f32::hard(a.soft().round_to_integral(f32::rounding(lane.mode)).value) as u8;
            bytes & !(0xff << (which % 4 * 8)) | u32::from(byte) << (which % 4 * 8)
        }),
        _ => return None,
    })
}

/// Zero times anything is zero.
#[inline(always)]
fn legacy_product(a: f32, b: f32) -> f32 {
    if (a == 0.0) | (b == 0.0) { 0.0 } else { a * b }
}
