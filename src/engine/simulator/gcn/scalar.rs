//! SALU operations. A 32-bit value is held zero-extended.

use super::integer::{bit_field, first_one, first_one_from_top, signed_bit_field};
use super::registers::{EXEC, GcnWave, ScalarPlace};
use super::step::Decoding;
use crate::isa::gcn::operand::Operand;
use crate::isa::gcn::semantics::{Domain, Semantics};
use crate::isa::generated::gcn_forms::Op;

/// Takes two sources, a third that is usually the result's old value, and `scc`.
pub(super) type ScalarFormula = fn(u64, u64, u64, &mut bool) -> u64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SccRule {
    Kept,
    ByFormula,
    IsNotZero,
    /// The result goes to `exec`. Its old value is the second source, and is saved in the
    /// destination.
    SavesExec,
}

pub(super) struct ScalarStep {
    pub formula: ScalarFormula,
    pub sources: [ScalarPlace; 3],
    pub result: ScalarPlace,
    pub rule: SccRule,
    /// Whether each bit of the result depends only on that bit of the first two sources.
    pub is_bitwise: bool,
}

impl ScalarStep {
    pub fn decode(decoding: &mut Decoding<'_>) -> Option<Self> {
        let result = decoding.scalar_result();
        let mut sources = [decoding.source(0), decoding.source(1), result];
        let (op, with) = (decoding.op, |rule| move |it| (it, rule));
        let (formula, rule) = match op.semantics() {
            Semantics::ScalarCompare(relations, domain) => {
                sources[2] = ScalarPlace::constant(relations.into());
                (comparison(domain), SccRule::ByFormula)
            }
            _ => logic(op)
                .or_else(|| nonzero(op).map(with(SccRule::IsNotZero)))
                .or_else(|| flagging(op).map(with(SccRule::ByFormula)))
                .or_else(|| plain(op).map(with(SccRule::Kept)))?,
        };
        let is_unsigned = matches!(
            decoding.op.semantics(),
            Semantics::ScalarCompare(_, Domain::Unsigned)
        );
        for (place, source) in sources.iter_mut().zip(&decoding.sources) {
            if let (Operand::Immediate(number), false) = (source.operand, is_unsigned) {
                *place = ScalarPlace::constant((i32::from(number as i16) as u32).into());
            }
        }
        if rule == SccRule::SavesExec {
            sources[1] = EXEC;
            decoding.also_writes.insert(EXEC.registers());
        }
        Some(Self {
            formula,
            sources,
            result,
            rule,
            is_bitwise: logic(op).is_some(),
        })
    }

    #[inline(always)]
    pub fn run(&self, wave: &mut GcnWave) {
        let [a, b, c] = self.sources.each_ref().map(|it| wave.scalars.get(*it));
        let value = (self.formula)(a, b, c, &mut wave.scc);
        wave.scoreboard.scalar_writes(self.result);
        if self.rule == SccRule::SavesExec {
            wave.scalars.set(self.result, b);
            wave.scalars.set(EXEC, value);
            wave.scc = value != 0;
            return;
        }
        wave.scalars.set(self.result, value);
        if self.rule == SccRule::IsNotZero {
            wave.scc = value & self.result.mask != 0;
        }
    }
}

fn flag(scc: &mut bool, (value, flag): (impl Into<i128>, bool)) -> u64 {
    *scc = flag;
    value.into() as u64
}

fn comparison(domain: Domain) -> ScalarFormula {
    fn holds(order: std::cmp::Ordering, relations: u64) -> (u8, bool) {
        (0, relations >> (order as i32 + 1) & 1 != 0)
    }
    match domain {
        Domain::Signed => {
            |a, b, relations, scc| flag(scc, holds((a as i32).cmp(&(b as i32)), relations))
        }
        _ => |a, b, relations, scc| flag(scc, holds(a.cmp(&b), relations)),
    }
}

/// Operations with their own rule for `scc`.
fn flagging(op: Op) -> Option<ScalarFormula> {
    use Op::*;
    Some(match op {
        SAddU32 => |a, b, _, scc| flag(scc, (a as u32).overflowing_add(b as u32)),
        SSubU32 => |a, b, _, scc| flag(scc, (a as u32).overflowing_sub(b as u32)),
        SAddI32 => |a, b, _, scc| flag(scc, (a as i32).overflowing_add(b as i32)),
        SSubI32 => |a, b, _, scc| flag(scc, (a as i32).overflowing_sub(b as i32)),
        SAddkI32 => |a, _, old, scc| flag(scc, (old as i32).overflowing_add(a as i32)),
        SAddcU32 => |a, b, _, scc| flag(scc, (a as u32).carrying_add(b as u32, *scc)),
        SSubbU32 => |a, b, _, scc| flag(scc, (a as u32).borrowing_sub(b as u32, *scc)),
        SMinI32 => |a, b, _, scc| flag(scc, ((a as i32).min(b as i32), (a as i32) < b as i32)),
        SMaxI32 => |a, b, _, scc| flag(scc, ((a as i32).max(b as i32), a as i32 > b as i32)),
        SMinU32 => |a, b, _, scc| flag(scc, (a.min(b), a < b)),
        SMaxU32 => |a, b, _, scc| flag(scc, (a.max(b), a > b)),
        SBitcmp0B32 => |a, b, _, scc| flag(scc, (0, a >> (b % 32) & 1 == 0)),
        SBitcmp1B32 => |a, b, _, scc| flag(scc, (0, a >> (b % 32) & 1 == 1)),
        SBitcmp0B64 => |a, b, _, scc| flag(scc, (0, a >> (b % 64) & 1 == 0)),
        SBitcmp1B64 => |a, b, _, scc| flag(scc, (0, a >> (b % 64) & 1 == 1)),
        _ => return None,
    })
}

/// The indices of the quads that have any bit set.
fn quads(bits: u64) -> impl Iterator<Item = u32> {
    (0..16).filter(move |quad| bits >> (4 * quad) & 15 != 0)
}

/// The width that the second source of `s_bfe` gives.
fn width(b: u64) -> u32 {
    (b >> 16) as u32 & 0x7f
}

/// Operations that set `scc` if their result is not 0.
fn nonzero(op: Op) -> Option<ScalarFormula> {
    use Op::*;
    Some(match op {
        SLshlB32 => |a, b, _, _| a << (b % 32),
        SLshlB64 => |a, b, _, _| a << (b % 64),
        SLshrB32 => |a, b, _, _| a >> (b % 32),
        SLshrB64 => |a, b, _, _| a >> (b % 64),
        SAshrI32 => |a, b, _, _| (a as i32 >> (b % 32)) as u64,
        SAshrI64 => |a, b, _, _| (a as i64 >> (b % 64)) as u64,
        SBfeU32 => |a, b, _, _| bit_field(a, b as u32 % 32, width(b)),
        SBfeU64 => |a, b, _, _| bit_field(a, b as u32 % 64, width(b)),
        SBfeI32 => |a, b, _, _| signed_bit_field((a as i32).into(), b as u32 % 32, width(b)) as u64,
        SBfeI64 => |a, b, _, _| signed_bit_field(a as i64, b as u32 % 64, width(b)) as u64,
        SAbsdiffI32 => |a, b, _, _| (a as i32).wrapping_sub(b as i32).unsigned_abs().into(),
        SAbsI32 => |a, _, _, _| (a as i32).unsigned_abs().into(),
        SWqmB32 | SWqmB64 => |a, _, _, _| quads(a).map(|quad| 15 << (4 * quad)).sum(),
        SQuadmaskB32 | SQuadmaskB64 => |a, _, _, _| quads(a).map(|quad| 1 << quad).sum(),
        SBcnt0I32B32 => |a, _, _, _| (a as u32).count_zeros().into(),
        SBcnt0I32B64 => |a, _, _, _| a.count_zeros().into(),
        SBcnt1I32B32 | SBcnt1I32B64 => |a, _, _, _| a.count_ones().into(),
        _ => return None,
    })
}

/// Bitwise operations.
fn logic(op: Op) -> Option<(ScalarFormula, SccRule)> {
    use Op::*;
    let formula: ScalarFormula = match op {
        SMovB32 | SMovB64 | SMovkI32 => |a, _, _, _| a,
        SNotB32 | SNotB64 => |a, _, _, _| !a,
        SAndB32 | SAndB64 | SAndSaveexecB64 => |a, b, _, _| a & b,
        SOrB32 | SOrB64 | SOrSaveexecB64 => |a, b, _, _| a | b,
        SXorB32 | SXorB64 | SXorSaveexecB64 => |a, b, _, _| a ^ b,
        SAndn2B32 | SAndn2B64 | SAndn2SaveexecB64 => |a, b, _, _| a & !b,
        SOrn2B32 | SOrn2B64 | SOrn2SaveexecB64 => |a, b, _, _| a | !b,
        SNandB32 | SNandB64 | SNandSaveexecB64 => |a, b, _, _| !(a & b),
        SNorB32 | SNorB64 | SNorSaveexecB64 => |a, b, _, _| !(a | b),
        SXnorB32 | SXnorB64 | SXnorSaveexecB64 => |a, b, _, _| !(a ^ b),
        _ => return None,
    };
    let rule = match op {
        SMovB32 | SMovB64 | SMovkI32 => SccRule::Kept,
        SAndSaveexecB64 | SOrSaveexecB64 | SXorSaveexecB64 | SAndn2SaveexecB64
        | SOrn2SaveexecB64 | SNandSaveexecB64 | SNorSaveexecB64 | SXnorSaveexecB64 => {
            SccRule::SavesExec
        }
        _ => SccRule::IsNotZero,
    };
    Some((formula, rule))
}

/// Operations that leave `scc` unchanged.
fn plain(op: Op) -> Option<ScalarFormula> {
    use Op::*;
    Some(match op {
        SCmovB32 | SCmovB64 | SCmovkI32 => |a, _, old, scc| if *scc { a } else { old },
        SCselectB32 | SCselectB64 => |a, b, _, scc| if *scc { a } else { b },
        SMulI32 => |a, b, _, _| a.wrapping_mul(b),
        SMulkI32 => |a, _, old, _| a.wrapping_mul(old),
        SBfmB32 => |a, b, _, _| ((1 << (a % 32)) - 1) << (b % 32),
        SBfmB64 => |a, b, _, _| ((1 << (a % 64)) - 1) << (b % 64),
        SBrevB32 => |a, _, _, _| (a as u32).reverse_bits().into(),
        SBrevB64 => |a, _, _, _| a.reverse_bits(),
        SFf0I32B32 => |a, _, _, _| first_one((!(a as u32)).into()).into(),
        SFf0I32B64 => |a, _, _, _| first_one(!a).into(),
        SFf1I32B32 | SFf1I32B64 => |a, _, _, _| first_one(a).into(),
        SFlbitI32B32 => |a, _, _, _| first_one_from_top(a << 32).into(),
        SFlbitI32B64 => |a, _, _, _| first_one_from_top(a).into(),
        SFlbitI32 => |a, _, _, _| first_one_from_top((a ^ (a as i32 >> 31) as u64) << 32).into(),
        SFlbitI32I64 => |a, _, _, _| first_one_from_top(a ^ (a as i64 >> 63) as u64).into(),
        SSextI32I8 => |a, _, _, _| a as i8 as u64,
        SSextI32I16 => |a, _, _, _| a as i16 as u64,
        SBitset0B32 => |a, _, old, _| old & !(1 << (a % 32)),
        SBitset0B64 => |a, _, old, _| old & !(1 << (a % 64)),
        SBitset1B32 => |a, _, old, _| old | 1 << (a % 32),
        SBitset1B64 => |a, _, old, _| old | 1 << (a % 64),
        _ => return None,
    })
}
