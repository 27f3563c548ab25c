//! The ALU operations that take one slot (Evergreen manual, section 9.2).
//!
//! A source that the tables type as a float has already been flushed, unless the instruction may
//! pass it through or flushes it itself. Reciprocals, roots, logarithms, powers and sines are the host's unless they are
//! skewed. The chip's are approximations that may differ in their last bits, and so may a NaN's
//! payload.

use std::f32::consts::PI;
use std::f64::consts::TAU;

use rustc_apfloat::Round;

use super::float::{PrecisionMode, float, flushed};
use super::formula::{
    CompiledFormula, SlotFormula, compiled, for_all_lanes, lane_by_lane, rounded, scalar,
    unless_tiny, vector,
};
use crate::engine::simulator::float::{
    SIGN, add_unless_tiny, from_half, multiply_add_unless_tiny, to_half, to_unsigned,
    whole_magnitude,
};
use crate::engine::simulator::wave::POISON;
use crate::isa::generated::terascale::Opcode;
use crate::isa::terascale::tables::Limits;

const ONE: u32 = 1f32.to_bits();

/// Whether the formula of an instruction takes its sources unflushed.
pub(super) fn flushes_own_sources(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::Add | Opcode::MuladdIeee)
}

pub(super) const COPY: SlotFormula = vector!(|a| a);
pub(super) const NEGATE: SlotFormula = vector!(|a| a ^ SIGN);
pub(super) const ABSOLUTE: SlotFormula = vector!(|a| a & !SIGN);
pub(super) const NEGATIVE: SlotFormula = vector!(|a| a | SIGN);
pub(super) const FLUSH: SlotFormula = vector!(|a| flushed(a, false));
pub(super) const FLUSH_NEGATED: SlotFormula = vector!(|a| flushed(a ^ SIGN, false));
/// To the range from 0 to 1, where a NaN becomes 0.
pub(super) const CLAMP: SlotFormula = vector!(|a| choose(float(a) > 0.0, a.min(ONE), 0));
/// Puts the low byte of the second source's integer below the first source.
pub(super) const SHIFT_IN_BYTE: SlotFormula = scalar!(|a, b| a << 8 | float(b) as u32 & 0xff);
/// The four results of `CUBE`, from x, y and z.
pub(super) const CUBE: [SlotFormula; 4] = [
    scalar!(|x, y, z| cube(x, y, z)[0]),
    scalar!(|x, y, z| cube(x, y, z)[1]),
    scalar!(|x, y, z| cube(x, y, z)[2]),
    scalar!(|x, y, z| cube(x, y, z)[3]),
];

/// The formula of an instruction. One that chains across slots gets the previous slot's result as
/// an extra source.
pub(super) fn formula(opcode: Opcode, mode: PrecisionMode, limits: &Limits) -> Option<SlotFormula> {
    (narrow(opcode, limits).filter(|_| limits.has_narrow_domains))
        .or_else(|| skewed(opcode).filter(|_| mode.skew != 0))
        .or_else(|| floats(opcode, mode))
        .or_else(|| transcendentals(opcode))
        .or_else(|| integers(opcode))
        .or_else(|| comparisons(opcode))
        .or_else(|| conversions(opcode, mode))
}

/// Instructions that give poison outside the range on which all sources agree.
fn narrow(opcode: Opcode, limits: &Limits) -> Option<SlotFormula> {
    use Opcode::*;
    fn wave(a: u32, p: PrecisionMode, exact: f64) -> u32 {
        choose(float(a).abs() <= PI, p.estimate(exact), POISON)
    }
    Some(match opcode {
        Sin if limits.takes_radians => scalar!(|a; p| wave(a, p, f64::from(float(a)).sin())),
        Cos if limits.takes_radians => scalar!(|a; p| wave(a, p, f64::from(float(a)).cos())),
        Sin => scalar!(|a; p| wave(a, p, of_turns(a, f64::sin))),
        Cos => scalar!(|a; p| wave(a, p, of_turns(a, f64::cos))),
        AshrInt => vector!(|a, b| choose(b < 32, (a as i32).wrapping_shr(b) as u32, POISON)),
        LshrInt => vector!(|a, b| choose(b < 32, a.wrapping_shr(b), POISON)),
        LshlInt => vector!(|a, b| choose(b < 32, a.wrapping_shl(b), POISON)),
        _ => return None,
    })
}

fn skewed(opcode: Opcode) -> Option<SlotFormula> {
    use Opcode::*;
    fn wide(a: u32) -> f64 {
        float(a).into()
    }
    Some(match opcode {
        RecipIeee => scalar!(|a; p| p.estimate(wide(a).recip())),
        RecipsqrtIeee => scalar!(|a; p| p.estimate(wide(a).sqrt().recip())),
        SqrtIeee => scalar!(|a; p| p.estimate(wide(a).sqrt())),
        ExpIeee => scalar!(|a; p| p.estimate(wide(a).exp2())),
        LogIeee => scalar!(|a; p| p.estimate(wide(a).log2())),
        Sin => scalar!(|a; p| p.estimate(of_turns(a, f64::sin))),
        Cos => scalar!(|a; p| p.estimate(of_turns(a, f64::cos))),
        FltToUint => {
            scalar!(|a; p| PrecisionMode { rounding: p.unsure_rounding(), ..p }.whole(a) as u32)
        }
        Flt32ToFlt16 => scalar!(|a; p| to_half(float(a), p.unsure_rounding())),
        _ => return None,
    })
}

fn floats(opcode: Opcode, mode: PrecisionMode) -> Option<SlotFormula> {
    use Opcode::*;
    Some(match opcode {
        Add => unless_tiny!(mode, add_unless_tiny, |a, b; p| p.add(p.source(a), p.source(b))),
        AddPrev => rounded!(mode, |a, b; p| p.add(a, b)),
        Mul | MulPrev => rounded!(mode, |a, b; p| p.multiply_legacy(a, b)),
        MulIeee | MulIeeePrev => rounded!(mode, |a, b; p| p.multiply(a, b)),
        Muladd | MuladdM2 | MuladdM4 | MuladdD2 | MuladdPrev | Dot | Dot4 => {
            rounded!(mode, |a, b, c; p| p.add(p.multiply_legacy(a, b), c))
        }
        MuladdIeee => unless_tiny!(mode, multiply_add_unless_tiny, |a, b, c; p| {
            p.add(p.multiply(p.source(a), p.source(b)), p.source(c))
        }),
        MuladdIeeeM2 | MuladdIeeeM4 | MuladdIeeeD2 | MuladdIeeePrev | DotIeee | Dot4Ieee => {
            rounded!(mode, |a, b, c; p| p.add(p.multiply(a, b), c))
        }
        Fma => rounded!(mode, |a, b, c; p| p.fused(a, b, c)),
        MulLit | MulLitM2 | MulLitM4 | MulLitD2 => scalar!(|a, b, c; p| {
            let is_lit = float(b) > f32::MIN && float(c) > 0.0;
            choose(is_lit, p.multiply_legacy(a, b), f32::MIN.to_bits())
        }),
        Max4 => vector!(|a, b; p| p.result(float(choose(float(a) >= float(b), a, b)))),
        Max => vector!(|a, b; p| choose(p.compared(a) >= p.compared(b), a, b)),
        Min => vector!(|a, b; p| choose(p.compared(a) < p.compared(b), a, b)),
        MaxDx10 => {
            vector!(|a, b; p| choose((p.compared(a) >= p.compared(b)) | float(b).is_nan(), a, b))
        }
        MinDx10 => {
            vector!(|a, b; p| choose((p.compared(a) < p.compared(b)) | float(b).is_nan(), a, b))
        }
        Fract => rounded!(mode, |a; p| p.add(a, (-float(a).floor()).to_bits())),
        Trunc => vector!(|a| float(a).trunc().to_bits()),
        Ceil => vector!(|a| float(a).ceil().to_bits()),
        Floor => vector!(|a| float(a).floor().to_bits()),
        Rndne => vector!(|a| float(a).round_ties_even().to_bits()),
        _ => return None,
    })
}

fn transcendentals(opcode: Opcode) -> Option<SlotFormula> {
    use Opcode::*;
    Some(match opcode {
        RecipIeee => vector!(|a; p| p.result(float(a).recip())),
        RecipClamped => vector!(|a; p| p.result(finite(float(a).recip(), f32::MAX))),
        RecipFf => vector!(|a; p| p.result(finite(float(a).recip(), 0.0))),
        RecipsqrtIeee => vector!(|a; p| p.result(float(a).sqrt().recip())),
        RecipsqrtClamped => vector!(|a; p| p.result(finite(float(a).sqrt().recip(), f32::MAX))),
        RecipsqrtFf => vector!(|a; p| p.result(finite(float(a).sqrt().recip(), 0.0))),
        SqrtIeee => vector!(|a; p| p.result(float(a).sqrt())),
        ExpIeee => scalar!(|a; p| p.result(float(a).exp2())),
        LogIeee => scalar!(|a; p| p.result(float(a).log2())),
        LogClamped => scalar!(|a; p| p.result(float(a).log2().clamp(f32::MIN, f32::INFINITY))),
        Sin => scalar!(|a; p| p.result(of_turns(a, f64::sin) as f32)),
        Cos => scalar!(|a; p| p.result(of_turns(a, f64::cos) as f32)),
        RecipUint => scalar!(|a| (1u64 << 32)
            .checked_div(a.into())
            .map_or(u32::MAX, |it| { it.try_into().unwrap_or(u32::MAX) })),
        RecipInt => scalar!(|a| (1i64 << 31)
            .checked_div(signed(a))
            .map_or(i32::MAX, |it| { it.try_into().unwrap_or(i32::MAX) })
            as u32),
        _ => return None,
    })
}

fn integers(opcode: Opcode) -> Option<SlotFormula> {
    use Opcode::*;
    Some(match opcode {
        Mov => COPY,
        MovaInt | MovaGprInt => vector!(|a| address(a)),
        Mova => scalar!(|a| address(saturated(f64::from(float(a) + 0.5)))),
        MovaFloor => scalar!(|a| address(saturated(float(a).into()))),
        AndInt => vector!(|a, b| a & b),
        OrInt => vector!(|a, b| a | b),
        XorInt => vector!(|a, b| a ^ b),
        NotInt => vector!(|a| !a),
        AddInt => vector!(|a, b| a.wrapping_add(b)),
        SubInt => vector!(|a, b| a.wrapping_sub(b)),
        AddcUint => vector!(|a, b| (a.wrapping_add(b) < a).into()),
        SubbUint => vector!(|a, b| (a < b).into()),
        MaxInt => vector!(|a, b| (a as i32).max(b as i32) as u32),
        MinInt => vector!(|a, b| (a as i32).min(b as i32) as u32),
        MaxUint => vector!(|a, b| a.max(b)),
        MinUint => vector!(|a, b| a.min(b)),
        AshrInt => vector!(|a, b| (a as i32).wrapping_shr(b) as u32),
        LshrInt => vector!(|a, b| a.wrapping_shr(b)),
        // The manuals give 0 for a count above 31, but Mesa leaves out a mask on the count.
        LshlInt => vector!(|a, b| a.wrapping_shl(b)),
        MulloInt | MulloUint => vector!(|a, b| a.wrapping_mul(b)),
        MulhiInt => vector!(|a, b| ((signed(a) * signed(b)) >> 32) as u32),
        MulhiUint => vector!(|a, b| high_product(a, b)),
        MulUint24 => vector!(|a, b| low24(a).wrapping_mul(low24(b))),
        MulhiUint24 => vector!(|a, b| high_product(low24(a), low24(b))),
        MuladdUint24 => vector!(|a, b, c| low24(a).wrapping_mul(low24(b)).wrapping_add(c)),
        MulInt24 => vector!(|a, b| signed24(a).wrapping_mul(signed24(b))),
        MulhiInt24 => vector!(|a, b| ((signed(signed24(a)) * signed(signed24(b))) >> 32) as u32),
        MuladdInt24 => vector!(|a, b, c| signed24(a).wrapping_mul(signed24(b)).wrapping_add(c)),
        BfeUint => vector!(|a, b, c| a.wrapping_shr(b) & low_bits(c)),
        BfeInt => vector!(|a, b, c| {
            let (field, unused) = ((a as i32).wrapping_shr(b), c.wrapping_neg());
            choose(
                c % 32 == 0,
                0,
                field.wrapping_shl(unused).wrapping_shr(unused) as u32,
            )
        }),
        BfiInt => vector!(|a, b, c| b & a | c & !a),
        BfmInt => vector!(|a, b| low_bits(a).wrapping_shl(b)),
        BitAlignInt => vector!(|a, b, c| b.wrapping_shr(c) | (a << 1).wrapping_shl(!c)),
        ByteAlignInt => {
            vector!(|a, b, c| b.wrapping_shr(c << 3) | (a << 1).wrapping_shl(!(c << 3)))
        }
        BfrevInt => vector!(|a| a.reverse_bits()),
        BcntInt => vector!(|a| a.count_ones()),
        BcntAccumPrevInt => scalar!(|a, b| a.count_ones().wrapping_add(b)),
        // These two get the lane's number as their third source.
        Mbcnt32hiInt => scalar!(|a, _, lane| (a & (lanes_before(lane) >> 32) as u32).count_ones()),
        Mbcnt32loAccumPrevInt => {
            scalar!(|a, b, lane| (a & lanes_before(lane) as u32).count_ones().wrapping_add(b))
        }
        FfbhUint => vector!(|a| choose(a == 0, u32::MAX, a.leading_zeros())),
        FfblInt => vector!(|a| choose(a == 0, u32::MAX, a.trailing_zeros())),
        FfbhInt => vector!(|a| {
            let differing = a ^ (a as i32 >> 31) as u32;
            choose(differing == 0, u32::MAX, differing.leading_zeros())
        }),
        LerpUint => scalar!(|a, b, c| (0..4).fold(0, |all, n| {
            all | ((byte(a, n) + byte(b, n) + byte(c, n) % 2) / 2) << (8 * n)
        })),
        SadAccumUint | SadAccumPrevUint => scalar!(|a, b, c| differences(a, b).wrapping_add(c)),
        SadAccumHiUint => scalar!(|a, b, c| (differences(a, b) << 16).wrapping_add(c)),
        _ => return None,
    })
}

/// The result of each `PRED_SET` is 0 for the lanes that stay active.
fn comparisons(opcode: Opcode) -> Option<SlotFormula> {
    use Opcode::*;
    Some(match opcode {
        Sete | Kille | PredSetne => vector!(|a, b| choose(float(a) == float(b), ONE, 0)),
        Setne | Killne | PredSete => vector!(|a, b| choose(float(a) != float(b), ONE, 0)),
        Setgt | Killgt => vector!(|a, b| choose(float(a) > float(b), ONE, 0)),
        Setge | Killge => vector!(|a, b| choose(float(a) >= float(b), ONE, 0)),
        SeteDx10 => vector!(|a, b| truth(float(a) == float(b))),
        SetneDx10 => vector!(|a, b| truth(float(a) != float(b))),
        SetgtDx10 => vector!(|a, b| truth(float(a) > float(b))),
        SetgeDx10 => vector!(|a, b| truth(float(a) >= float(b))),
        SeteInt => vector!(|a, b| truth(a == b)),
        SetneInt => vector!(|a, b| truth(a != b)),
        SetgtInt => vector!(|a, b| truth(a as i32 > b as i32)),
        SetgeInt => vector!(|a, b| truth(a as i32 >= b as i32)),
        SetgtUint => vector!(|a, b| truth(a > b)),
        SetgeUint => vector!(|a, b| truth(a >= b)),
        Cnde => vector!(|a, b, c| choose(float(a) == 0.0, b, c)),
        Cndgt => vector!(|a, b, c| choose(float(a) > 0.0, b, c)),
        Cndge => vector!(|a, b, c| choose(float(a) >= 0.0, b, c)),
        CndeInt => vector!(|a, b, c| choose(a == 0, b, c)),
        CndgtInt => vector!(|a, b, c| choose(a as i32 > 0, b, c)),
        CndgeInt => vector!(|a, b, c| choose(a as i32 >= 0, b, c)),
        PredSetgt => vector!(|a, b| choose(float(a) > float(b), 0, ONE)),
        PredSetge => vector!(|a, b| choose(float(a) >= float(b), 0, ONE)),
        KillgtInt => vector!(|a, b| choose(a as i32 > b as i32, ONE, 0)),
        KillgeInt => vector!(|a, b| choose(a as i32 >= b as i32, ONE, 0)),
        KillgtUint => vector!(|a, b| choose(a > b, ONE, 0)),
        KillgeUint => vector!(|a, b| choose(a >= b, ONE, 0)),
        PredSeteInt | KillneInt => vector!(|a, b| choose(a == b, 0, ONE)),
        PredSetneInt | KilleInt => vector!(|a, b| choose(a != b, 0, ONE)),
        PredSetgtInt => vector!(|a, b| choose(a as i32 > b as i32, 0, ONE)),
        PredSetgeInt => vector!(|a, b| choose(a as i32 >= b as i32, 0, ONE)),
        PredSetgtUint => vector!(|a, b| choose(a > b, 0, ONE)),
        PredSetgeUint => vector!(|a, b| choose(a >= b, 0, ONE)),
        PredSetePush => scalar!(|a, b| counted(a, float(b) == 0.0)),
        PredSetnePush => scalar!(|a, b| counted(a, float(b) != 0.0)),
        PredSetgtPush => scalar!(|a, b| counted(a, float(b) > 0.0)),
        PredSetgePush => scalar!(|a, b| counted(a, float(b) >= 0.0)),
        PredSetePushInt => scalar!(|a, b| counted(a, b == 0)),
        PredSetnePushInt => scalar!(|a, b| counted(a, b != 0)),
        PredSetgtPushInt => scalar!(|a, b| counted(a, b as i32 > 0)),
        PredSetgePushInt => scalar!(|a, b| counted(a, b as i32 >= 0)),
        PredSetltPushInt => scalar!(|a, b| counted(a, (b as i32) < 0)),
        PredSetlePushInt => scalar!(|a, b| counted(a, b as i32 <= 0)),
        PredSetInv => scalar!(|a| choose(a == ONE, 0, choose(float(a) == 0.0, ONE, a))),
        PredSetPop => scalar!(|a, b; p| choose(float(a) <= float(b), 0, p.add(a, b ^ SIGN))),
        PredSetClr => scalar!(|_| f32::MAX.to_bits()),
        PredSetRestore => scalar!(|a| choose(float(a) == 0.0, 0, a)),
        _ => return None,
    })
}

fn conversions(opcode: Opcode, mode: PrecisionMode) -> Option<SlotFormula> {
    use Opcode::*;
    Some(match opcode {
        IntToFlt => rounded!(mode, |a; p| p.of_integer(a as i32)),
        UintToFlt => rounded!(mode, |a; p| p.of_integer(a)),
        FltToInt => rounded!(mode, |a; p| wrapped(p.whole(a))),
        FltToIntTrunc => vector!(|a| wrapped(float(a))),
        FltToUint => vector!(|a| to_unsigned(float(a))),
        FltToIntFloor => scalar!(|a| saturated(float(a).into())),
        FltToIntRpi => scalar!(|a| saturated(f64::from(float(a)) + 0.5)),
        Flt32ToFlt16 => rounded!(mode, |a; p| to_half(float(a), p.rounding)),
        Flt32ToFlt16Rtz => vector!(|a| to_half(float(a), Round::TowardZero)),
        Flt16ToFlt32 => vector!(|a| from_half(a as u16).to_bits()),
        Ubyte0Flt => vector!(|a| (byte(a, 0) as f32).to_bits()),
        Ubyte1Flt => vector!(|a| (byte(a, 1) as f32).to_bits()),
        Ubyte2Flt => vector!(|a| (byte(a, 2) as f32).to_bits()),
        Ubyte3Flt => vector!(|a| (byte(a, 3) as f32).to_bits()),
        OffsetToFlt => scalar!(|a| (((a << 28) as i32 >> 28) as f32 / 16.0).to_bits()),
        _ => return None,
    })
}

#[inline(always)]
fn choose(condition: bool, then: u32, otherwise: u32) -> u32 {
    if condition { then } else { otherwise }
}

#[inline(always)]
fn truth(condition: bool) -> u32 {
    u32::from(condition).wrapping_neg()
}

#[inline(always)]
fn signed(a: u32) -> i64 {
    (a as i32).into()
}

#[inline(always)]
fn high_product(a: u32, b: u32) -> u32 {
    ((u64::from(a) * u64::from(b)) >> 32) as u32
}

#[inline(always)]
fn low24(a: u32) -> u32 {
    a & 0xff_ffff
}

#[inline(always)]
fn signed24(a: u32) -> u32 {
    ((a << 8) as i32 >> 8) as u32
}

/// A mask as wide as the low five bits of `width` say.
#[inline(always)]
fn low_bits(width: u32) -> u32 {
    1u32.wrapping_shl(width).wrapping_sub(1)
}

#[inline(always)]
fn byte(a: u32, n: u32) -> u32 {
    a >> (8 * n) & 0xff
}

/// An index outside nine bits becomes the lowest.
#[inline(always)]
fn address(a: u32) -> u32 {
    choose(a.wrapping_add(256) < 512, a, -256i32 as u32)
}

/// A direction's t and s on its face of a cube, twice its major axis, and the face's number.
fn cube(x: u32, y: u32, z: u32) -> [u32; 4] {
    let [x, y, z] = [x, y, z].map(float);
    let side = |major: f32| if major < 0.0 { -1.0 } else { 1.0 };
    let (t, s, major, face) = if z.abs() >= x.abs() && z.abs() >= y.abs() {
        (-y, x * side(z), z, 4.0)
    } else if y.abs() >= x.abs() {
        (z * side(y), x, y, 2.0)
    } else {
        (-y, -z * side(x), x, 0.0)
    };
    [t, s, 2.0 * major, face + f32::from(major < 0.0)].map(f32::to_bits)
}

fn lanes_before(lane: u32) -> u64 {
    1u64.wrapping_shl(lane) - 1
}

fn differences(a: u32, b: u32) -> u32 {
    (0..4).map(|n| byte(a, n).abs_diff(byte(b, n))).sum()
}

/// The predicate counter: how many branches have disabled a lane.
fn counted(counter: u32, holds: bool) -> u32 {
    let goes_on = holds && float(counter) == 0.0;
    choose(goes_on, 0, (float(counter) + 1.0).to_bits())
}

/// An infinity becomes `instead`, with its sign.
#[inline(always)]
fn finite(value: f32, instead: f32) -> f32 {
    if value.is_infinite() {
        instead.copysign(value)
    } else {
        value
    }
}

/// An angle of more than 256 turns is taken as 0.
fn of_turns(a: u32, function: fn(f64) -> f64) -> f64 {
    let turns = if float(a).abs() > 256.0 {
        0.0
    } else {
        float(a)
    };
    function(f64::from(turns.fract()) * TAU)
}

/// The low 32 bits of the integer part. Only infinities saturate.
#[inline(always)]
fn wrapped(value: f32) -> u32 {
    let sign = truth(value.is_sign_negative());
    let finite = (whole_magnitude(value) ^ sign).wrapping_sub(sign);
    choose(value.is_infinite(), !SIGN ^ sign, finite)
}

/// Rounds down. A NaN or a value out of range gives the largest magnitude, with its sign.
fn saturated(value: f64) -> u32 {
    let largest = f64::from(i32::MAX);
    let fitting = if value.abs() <= largest {
        value.floor()
    } else {
        largest.copysign(value)
    };
    fitting as i32 as u32
}
