//! Integer and bitwise VALU operations.

use super::formula::{WaveFormula, narrow, narrow1, narrow2, narrow3, wide, wide1, wide2, wide3};
use crate::engine::simulator::lanes;
use crate::isa::generated::gcn_forms::Op;

pub(super) fn formula(op: Op) -> Option<WaveFormula> {
    bits(op).or_else(|| arithmetic(op)).or_else(|| packed(op))
}

/// A cheaper formula for an instruction whose carry-out is dead.
pub(super) fn without_carry(op: Op) -> Option<WaveFormula> {
    Some(match op {
        Op::VAddI32 => wide2(u32::wrapping_add),
        Op::VSubI32 => wide2(u32::wrapping_sub),
        Op::VSubrevI32 => wide2(|a, b: u32| b.wrapping_sub(a)),
        _ => return None,
    })
}

fn bits(op: Op) -> Option<WaveFormula> {
    use Op::*;
    Some(match op {
        VMovB32 => wide1(|a: u32| a),
        VCndmaskB32 => {
            wide(|a: u32, b: u32, (), lane| a ^ (a ^ b) & u32::from(lane.flag).wrapping_neg())
        }
        VNotB32 => wide1(|a: u32| !a),
        VAndB32 => wide2(|a: u32, b: u32| a & b),
        VOrB32 => wide2(|a: u32, b: u32| a | b),
        VXorB32 => wide2(|a: u32, b: u32| a ^ b),
        VLshlB32 => wide2(u32::wrapping_shl),
        VLshrB32 => wide2(u32::wrapping_shr),
        VAshrI32 => wide2(i32::wrapping_shr),
        VLshlrevB32 => wide2(|a, b: u32| b.wrapping_shl(a)),
        VLshrrevB32 => wide2(|a, b: u32| b.wrapping_shr(a)),
        VAshrrevI32 => wide2(|a, b: i32| b.wrapping_shr(a)),
        VLshlB64 => wide2(u64::wrapping_shl),
        VLshrB64 => wide2(u64::wrapping_shr),
        VAshrI64 => wide2(i64::wrapping_shr),
        VAlignbitB32 => {
            wide3(|a: u32, b: u32, c: u32| (a << 1).wrapping_shl(!c) | b.wrapping_shr(c))
        }
        VAlignbyteB32 => wide3(|a: u32, b: u32, c: u32| {
            (a << 1).wrapping_shl(!(c << 3)) | b.wrapping_shr(c << 3)
        }),
        VBfmB32 => wide2(|a, b| low_bits(a).wrapping_shl(b)),
        VBfiB32 => wide3(|a: u32, b: u32, c: u32| a & b | !a & c),
        VBfeU32 => wide3(|a: u32, b, c| a.wrapping_shr(b) & low_bits(c)),
        VBfeI32 => wide3(|a: i32, b, c: u32| {
            let field = a
                .wrapping_shr(b)
                .wrapping_shl(c.wrapping_neg())
                .wrapping_shr(c.wrapping_neg());
            if c.is_multiple_of(32) { 0 } else { field }
        }),
        VBfrevB32 => wide1(u32::reverse_bits),
        VBcntU32B32 => wide2(|a: u32, b: u32| b.wrapping_add(a.count_ones())),
        VFfbhU32 => narrow1(|a: u32| first_one_from_top(u64::from(a) << 32)),
        VFfbhI32 => narrow1(|a: i32| first_one_from_top(((a ^ a >> 31) as u64) << 32)),
        VFfblB32 => narrow1(|a: u32| first_one(a.into())),
        VMbcntLoU32B32 => {
            narrow(|a: u32, b: u32, (), lane| b.wrapping_add(ones_below(a.into(), lane.number)))
        }
        VMbcntHiU32B32 => narrow(|a: u32, b: u32, (), lane| {
            b.wrapping_add(ones_below(u64::from(a) << 32, lane.number))
        }),
        _ => return None,
    })
}

fn arithmetic(op: Op) -> Option<WaveFormula> {
    use Op::*;
    Some(match op {
        VAddI32 => wide2(|a: u32, b| (a.wrapping_add(b), a.wrapping_add(b) < b)),
        VSubI32 => wide2(|a: u32, b| (a.wrapping_sub(b), a < b)),
        VSubrevI32 => wide2(|a, b: u32| (b.wrapping_sub(a), b < a)),
        VAddcU32 => wide(|a, b, (), lane| add(a, b, lane.flag)),
        VSubbU32 => wide(|a, b, (), lane| subtract(a, b, lane.flag)),
        VSubbrevU32 => wide(|a, b, (), lane| subtract(b, a, lane.flag)),
        VMulLoU32 | VMulLoI32 => wide2(u32::wrapping_mul),
        VMulHiU32 => wide2(|a: u32, b: u32| ((u64::from(a) * u64::from(b)) >> 32) as u32),
        VMulHiI32 => wide2(|a: i32, b: i32| ((i64::from(a) * i64::from(b)) >> 32) as u32),
        VMulU32U24 => wide2(|a, b| u24(a).wrapping_mul(u24(b))),
        VMulI32I24 => wide2(|a, b| i24(a).wrapping_mul(i24(b))),
        VMulHiU32U24 => wide2(|a, b| ((u64::from(u24(a)) * u64::from(u24(b))) >> 32) as u32),
        VMulHiI32I24 => wide2(|a, b| ((i64::from(i24(a)) * i64::from(i24(b))) >> 32) as u32),
        VMadU32U24 => wide3(|a, b, c| u24(a).wrapping_mul(u24(b)).wrapping_add(c)),
        VMadI32I24 => wide3(|a, b, c| i24(a).wrapping_mul(i24(b)).wrapping_add(c)),
        VMadU64U32 => narrow3(|a: u32, b: u32, c| (u64::from(a) * u64::from(b)).overflowing_add(c)),
        // The flag is bit 64 of the sum.
        VMadI64I32 => narrow3(|a: i32, b: i32, c: i64| {
            let sum = i128::from(i64::from(a) * i64::from(b)) + i128::from(c);
            (sum as i64, sum < 0)
        }),
        VMinI32 => wide2(i32::min),
        VMaxI32 => wide2(i32::max),
        VMinU32 => wide2(u32::min),
        VMaxU32 => wide2(u32::max),
        VMin3I32 => wide3(|a: i32, b, c| a.min(b).min(c)),
        VMax3I32 => wide3(|a: i32, b, c| a.max(b).max(c)),
        VMin3U32 => wide3(|a: u32, b, c| a.min(b).min(c)),
        VMax3U32 => wide3(|a: u32, b, c| a.max(b).max(c)),
        VMed3I32 => wide3(|a: i32, b, c| a.min(b).max(a.max(b).min(c))),
        VMed3U32 => wide3(|a: u32, b, c| a.min(b).max(a.max(b).min(c))),
        VSadU32 => wide3(|a: u32, b, c| a.abs_diff(b).wrapping_add(c)),
        _ => return None,
    })
}

/// Operations on packed bytes or shorts.
fn packed(op: Op) -> Option<WaveFormula> {
    use Op::*;
    Some(match op {
        VCvtPkU16U32 => narrow2(|a: u32, b: u32| a.min(0xffff) | b.min(0xffff) << 16),
        VCvtPkI16I32 => narrow2(|a: i32, b: i32| {
            a.clamp(-0x8000, 0x7fff) & 0xffff | b.clamp(-0x8000, 0x7fff) << 16
        }),
        VLerpU8 => narrow3(|a: u32, b: u32, c: u32| {
            let mean =
                |shift| ((a >> shift & 0xff) + (b >> shift & 0xff) + (c >> shift & 1)) / 2_u32;
            [0, 8, 16, 24]
                .map(|shift: u32| mean(shift) << shift)
                .iter()
                .sum::<u32>()
        }),
        VSadU8 => narrow3(|a, b, c| byte_distance(a, b, false).wrapping_add(c)),
        VMsadU8 => narrow3(|a, b, c| byte_distance(a, b, true).wrapping_add(c)),
        VSadHiU8 => narrow3(|a, b, c| (byte_distance(a, b, false) << 16).wrapping_add(c)),
        VSadU16 => narrow3(|a: u32, b: u32, c| {
            ((a & 0xffff).abs_diff(b & 0xffff) + (a >> 16).abs_diff(b >> 16)).wrapping_add(c)
        }),
        VQsadU8 | VQsadPkU16U8 => narrow3(|a, b, c| sliding_distances(a, b, c, false)),
        VMqsadPkU16U8 => narrow3(|a, b, c| sliding_distances(a, b, c, true)),
        VMqsadU32U8 => Box::new(|wave, operands| {
            let (uniform, [a, b, c]) = (operands.uniform(wave), operands.source_rows());
            for lane in lanes::members(wave.exec()) {
                let bytes: u64 = uniform.unwrap_or_else(|| wave.lane_value(a, 2, lane));
                let sums = [0, 1, 2, 3].map(|index| {
                    byte_distance((bytes >> (8 * index)) as u32, wave.rows[b].0[lane], true)
                        .saturating_add(wave.rows[c + index].0[lane])
                });
                for (row, sum) in wave.rows[operands.result_row()..].iter_mut().zip(sums) {
                    row.0[lane] = sum;
                }
            }
            0
        }),
        _ => return None,
    })
}

// The standard library's versions of these two do not vectorise.
#[inline(always)]
fn add(a: u32, b: u32, carry: bool) -> (u32, bool) {
    let sum = a.wrapping_add(b).wrapping_add(carry.into());
    (sum, ((a & b | (a | b) & !sum) as i32) < 0)
}

#[inline(always)]
fn subtract(a: u32, b: u32, borrow: bool) -> (u32, bool) {
    let difference = a.wrapping_sub(b).wrapping_sub(borrow.into());
    (difference, ((!a & b | (!a | b) & difference) as i32) < 0)
}

#[inline(always)]
fn u24(word: u32) -> u32 {
    word << 8 >> 8
}

#[inline(always)]
fn i24(word: i32) -> i32 {
    word << 8 >> 8
}

/// Only five bits of the count are used.
#[inline(always)]
fn low_bits(count: u32) -> u32 {
    !u32::MAX.wrapping_shl(count)
}

fn ones_below(bits: u64, lane: usize) -> u32 {
    (bits & !(u64::MAX << lane)).count_ones()
}

/// All ones if there is none.
pub(super) fn first_one(bits: u64) -> u32 {
    if bits == 0 {
        u32::MAX
    } else {
        bits.trailing_zeros()
    }
}

pub(super) fn first_one_from_top(bits: u64) -> u32 {
    if bits == 0 {
        u32::MAX
    } else {
        bits.leading_zeros()
    }
}

pub(super) fn bit_field(bits: u64, first: u32, width: u32) -> u64 {
    bits >> first & !u64::MAX.unbounded_shl(width)
}

pub(super) fn signed_bit_field(bits: i64, first: u32, width: u32) -> i64 {
    let spare = 64_u32.saturating_sub(width);
    (bits >> first).unbounded_shl(spare).unbounded_shr(spare)
}

/// The sum of absolute differences of four bytes. If `is_masked`, bytes that are 0 in `b` are
/// skipped.
fn byte_distance(a: u32, b: u32, is_masked: bool) -> u32 {
    let pairs = a.to_le_bytes().into_iter().zip(b.to_le_bytes());
    pairs
        .filter(|&(_, b)| !is_masked || b != 0)
        .map(|(a, b)| u32::from(a.abs_diff(b)))
        .sum()
}

/// [`byte_distance`] at each of the first four byte offsets of `a`, added to the four shorts of
/// `sums`.
fn sliding_distances(a: u64, b: u32, sums: u64, is_masked: bool) -> u64 {
    let at = |index: u32| {
        let distance = byte_distance((a >> (8 * index)) as u32, b, is_masked) as u16;
        u64::from(distance.wrapping_add((sums >> (16 * index)) as u16)) << (16 * index)
    };
    (0..4).map(at).sum()
}
