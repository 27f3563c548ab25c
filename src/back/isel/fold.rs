//! Constant folding, algebraic simplification, and the known bits that they use.
//!
//! The other files expand operations naively, word by word, and rely on this one to remove what is
//! redundant. A boolean is the low bit of a comparison's mask, which is all zeros or all ones. Its
//! users look through to the mask, so the bit itself is seldom computed.

use super::Op::{self, *};
use super::{ONES, SIGN, Selector, TargetLowering, ZERO};
use crate::back::ir::Input;
use crate::back::ir::Operand::{self, Constant};

pub(crate) fn low_bits(count: u32) -> u32 {
    !u32::MAX.unbounded_shl(count)
}

/// Constant folding. `None` if there is no rule, or if sources disagree on the result.
pub(crate) fn evaluate(op: Op, [a, b, c]: [u32; 3]) -> Option<u32> {
    let mask = |holds: bool| u32::from(holds).wrapping_neg();
    let wide = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
    Some(match op {
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Carry => a.overflowing_add(b).1.into(),
        Borrow => (a < b).into(),
        Mul => a.wrapping_mul(b),
        UMulHi => ((u64::from(a) * u64::from(b)) >> 32) as u32,
        SMulHi => ((i64::from(a.cast_signed()) * i64::from(b.cast_signed())) >> 32) as u32,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        // The manuals give 0 for a count above 31, while Mesa assumes that the count is masked.
        Shl if b < 32 => a << b,
        LShr => a.wrapping_shr(b),
        AShr => a.cast_signed().wrapping_shr(b).cast_unsigned(),
        AlignBit => (wide(a, b) >> (c % 32)) as u32,
        SBfe if b == 0 && (1..32).contains(&c) => {
            (a.cast_signed() << (32 - c) >> (32 - c)).cast_unsigned()
        }
        Eq => mask(a == b),
        Ne => mask(a != b),
        UGt => mask(a > b),
        UGe => mask(a >= b),
        SGt => mask(a.cast_signed() > b.cast_signed()),
        SGe => mask(a.cast_signed() >= b.cast_signed()),
        _ => return None,
    })
}

impl<T: TargetLowering> Selector<T> {
    pub fn def(&self, operand: Operand) -> Option<(Op, [Operand; 3])> {
        self.known_bits[operand.vreg()?].def
    }

    /// All bits from this one up are 0.
    pub fn width(&self, operand: Operand) -> u32 {
        match operand {
            Operand::VReg(vreg) => self.known_bits[vreg].width,
            Constant(bits) => u32::BITS - bits.leading_zeros(),
            _ => 32,
        }
    }

    pub fn is_mask(&self, operand: Operand) -> bool {
        let is_computed = operand.vreg().is_some_and(|it| self.known_bits[it].is_mask);
        is_computed || operand == ZERO || operand == ONES
    }

    /// The mask of which `boolean` is the low bit.
    pub fn mask_of(&self, boolean: Operand) -> Option<Operand> {
        match (boolean, self.def(boolean)) {
            (Constant(bit @ 0..=1), _) => Some(Constant(bit.wrapping_neg())),
            (_, Some((And, [mask, Constant(1), _]))) if self.is_mask(mask) => Some(mask),
            _ => None,
        }
    }

    pub fn result_width(&self, op: Op, sources: [Operand; 3]) -> u32 {
        let [a, b, c] = sources.map(|it| self.width(it));
        match (op, sources) {
            (And | UMin, _) => a.min(b),
            (Or | Xor | UMax, _) => a.max(b),
            (IfZero | Bfi, _) => b.max(c),
            (Add, _) => a.max(b) + 1,
            (Mul | UMul24, _) => a + b,
            (UMulHi, _) => (a + b).saturating_sub(32),
            (Carry | Borrow, _) => 1,
            (PopCount, _) => 6,
            (Shl, [_, Constant(count @ ..32), _]) => a + count,
            (LShr, [_, Constant(count), _]) => a.saturating_sub(count % 32),
            (LShr, _) => a,
            (UBfe, [_, _, Constant(count)]) => count,
            _ => 32,
        }
    }

    pub fn gives_mask(&self, op: Op, [a, b, c]: [Operand; 3]) -> bool {
        match op {
            And | Or | Xor => self.is_mask(a) && self.is_mask(b),
            IfZero => self.is_mask(b) && self.is_mask(c),
            _ => op.compares(),
        }
    }

    /// A float source, with its negation and absolute value folded into source modifiers.
    pub fn with_modifiers(&self, operand: Operand, has_absolute: bool) -> Input {
        let mut input = Input::from(operand);
        if let Some((Xor, [inner, Constant(SIGN), _])) = self.def(input.operand) {
            (input.operand, input.negate) = (inner, true);
        }
        if let Some((And, [inner, Constant(kept), _])) = self.def(input.operand)
            && kept == !SIGN
            && has_absolute
        {
            (input.operand, input.absolute) = (inner, true);
        }
        input
    }

    /// Returns a simpler equivalent, if there is one. It may also commute a constant to the right.
    pub fn fold(&mut self, op: Op, sources: &mut [Operand; 3]) -> Option<Operand> {
        if let [Constant(a), Constant(b), Constant(c)] = *sources
            && let Some(value) = evaluate(op, [a, b, c])
        {
            return Some(Constant(value));
        }
        let commutes = matches!(op, Add | Carry | Mul | UMulHi | And | Or | Xor | Eq | Ne);
        if commutes && sources[0].constant().is_some() {
            sources.swap(0, 1);
        }
        (self.fold_identity(op, *sources))
            .or_else(|| self.fold_boolean(op, *sources))
            .or_else(|| self.fold_pair(op, *sources))
            .or_else(|| self.fold_bit_select(op, *sources))
            .or_else(|| self.fold_media(op, *sources))
            .or_else(|| T::fold(self, op, *sources))
    }

    /// If `op` defines `operand`, its two sources in both orders.
    fn operands_of(&self, operand: Operand, op: Op) -> impl Iterator<Item = [Operand; 2]> + use<T> {
        let def = self.def(operand).filter(|it| it.0 == op);
        def.into_iter().flat_map(|(_, [a, b, _])| [[a, b], [b, a]])
    }

    /// `((x ^ y) & mask) ^ y`, which is LLVM's canonical form of a bitwise select.
    fn fold_bit_select(&mut self, op: Op, [a, b, _]: [Operand; 3]) -> Option<Operand> {
        (op == Xor && self.target.has(Bfi)).then_some(())?;
        let sources = [[a, b], [b, a]].into_iter().find_map(|[masked, y]| {
            self.operands_of(masked, And).find_map(|[both, mask]| {
                let [x, _] = self.operands_of(both, Xor).find(|it| it[1] == y)?;
                Some([mask, x, y])
            })
        })?;
        Some(self.op(Bfi, sources))
    }

    fn fold_identity(&mut self, op: Op, [a, b, c]: [Operand; 3]) -> Option<Operand> {
        let (width_a, width_b) = (self.width(a), self.width(b));
        Some(match (op, a, b) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr, _, ZERO) => a,
            (And | Mul | Borrow | Carry, _, ZERO) => ZERO,
            (Shl | LShr | AShr, ZERO, _) => ZERO,
            (Or, _, ONES) => ONES,
            (And, _, Constant(kept)) if low_bits(width_a) & !kept == 0 => a,
            (And, _, Constant(kept)) if low_bits(width_a) & kept == 0 => ZERO,
            (LShr, _, Constant(count)) if count % 32 >= width_a => ZERO,
            (AShr, ..) if width_a < 32 => self.op(LShr, [a, b]),
            (Carry, ..) if width_a.max(width_b) < 32 => ZERO,
            (UMulHi, ..) if width_a + width_b <= 32 => ZERO,
            (Mul, _, Constant(factor)) if factor.is_power_of_two() => {
                self.op(Shl, [a, factor.ilog2().into()])
            }
            (Mul, ..) if width_a.max(width_b) <= 24 && self.target.has(UMul24) => {
                self.op(UMul24, [a, b])
            }
            (SBfe, _, ZERO) if c.constant().is_some_and(|bits| width_a < bits % 32) => a,
            (AlignBit, ..) if c == ZERO => b,
            (AlignBit, ZERO, _) if self.width(c) <= 5 => self.op(LShr, [b, c]),
            (Bfi, ONES, _) => b,
            (IfZero, ZERO, _) => b,
            (IfZero, Constant(_), _) => c,
            (IfZero, ..) if b == c => b,
            _ => return None,
        })
    }

    fn fold_boolean(&mut self, op: Op, [a, b, c]: [Operand; 3]) -> Option<Operand> {
        let mask = self.mask_of(a).filter(|_| a.vreg().is_some())?;
        let result = match (op, self.mask_of(b)) {
            (And | Or | Xor, Some(other)) => self.op(op, [mask, other]),
            (IfZero, Some(other)) if self.mask_of(c).is_some() => {
                self.op(IfZero, [mask, other, self.mask_of(c)?])
            }
            (IfZero, _) => return Some(self.op(IfZero, [mask, b, c])),
            (Ne, Some(ZERO)) => return Some(mask),
            (SBfe, Some(ZERO)) if c == Constant(1) => return Some(mask),
            _ => return None,
        };
        Some(self.op(And, [result, Constant(1)]))
    }

    /// Combines an instruction with the definition of its first source.
    fn fold_pair(&mut self, op: Op, [a, b, c]: [Operand; 3]) -> Option<Operand> {
        let (inner, [x, y, z]) = self.def(a)?;
        Some(match (op, b, inner, y) {
            (Add | And | Xor, Constant(_), _, Constant(_)) if inner == op => {
                let both = self.op(op, [y, b]);
                self.op(op, [x, both])
            }
            (And, Constant(kept), LShr, Constant(1..32))
                if kept == low_bits(kept.count_ones()) && self.target.has(UBfe) =>
            {
                self.op(UBfe, [x, y, kept.count_ones().into()])
            }
            (SBfe, ZERO, And, Constant(kept)) if c.constant().map(low_bits) == Some(kept) => {
                self.op(SBfe, [x, ZERO, c])
            }
            (SBfe, ZERO, UBfe, Constant(first))
                if c == z && z.constant().is_some_and(|bits| first % 32 + bits <= 32) =>
            {
                self.op(SBfe, [x, y, z])
            }
            (AlignBit, _, AShr, Constant(31)) if x == b => self.op(AShr, [b, c]),
            (AShr, Constant(count @ ..32), AShr, Constant(earlier @ ..32)) => {
                self.op(AShr, [x, (earlier + count).min(31).into()])
            }
            (Xor, ONES, Eq, _) => self.op(Ne, [x, y]),
            (Xor, ONES, Ne, _) => self.op(Eq, [x, y]),
            (IfZero, _, Eq, ZERO) => self.op(IfZero, [x, c, b]),
            (IfZero, _, Ne, ZERO) => self.op(IfZero, [x, b, c]),
            _ => return None,
        })
    }
}
