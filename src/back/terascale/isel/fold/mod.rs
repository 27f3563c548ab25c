//! Constant folding, algebraic simplification, and the known bits that they use.
//!
//! The other files expand operations naively, word by word, and rely on this one to remove what is
//! redundant. A boolean is the low bit of a comparison's mask, which is all zeros or all ones. Its
//! users look through to the mask, so the bit itself is seldom computed.

#[cfg(test)]
mod tests;

use super::{ONES, SIGN, Selector, ZERO};
use crate::back::ir::Input;
use crate::back::ir::Operand::{self, Constant};
use crate::isa::generated::terascale::Opcode::{self, *};

pub(super) fn low_bits(count: u32) -> u32 {
    !u32::MAX.unbounded_shl(count)
}

/// Constant folding. `None` if there is no rule, or if sources disagree on the result.
fn evaluate(opcode: Opcode, [a, b, c]: [u32; 3]) -> Option<u32> {
    let mask = |holds: bool| u32::from(holds).wrapping_neg();
    let wide = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
    Some(match opcode {
        AddInt => a.wrapping_add(b),
        SubInt => a.wrapping_sub(b),
        AddcUint => a.overflowing_add(b).1.into(),
        SubbUint => (a < b).into(),
        MulloInt => a.wrapping_mul(b),
        MulhiUint => ((u64::from(a) * u64::from(b)) >> 32) as u32,
        AndInt => a & b,
        OrInt => a | b,
        XorInt => a ^ b,
        // The manuals give 0 for a count above 31, while Mesa assumes that the count is masked.
        LshlInt if b < 32 => a << b,
        LshrInt => a.wrapping_shr(b),
        AshrInt => a.cast_signed().wrapping_shr(b).cast_unsigned(),
        BitAlignInt => (wide(a, b) >> (c % 32)) as u32,
        BfeInt if b == 0 && (1..32).contains(&c) => {
            (a.cast_signed() << (32 - c) >> (32 - c)).cast_unsigned()
        }
        SeteInt => mask(a == b),
        SetneInt => mask(a != b),
        SetgtUint => mask(a > b),
        SetgeUint => mask(a >= b),
        SetgtInt => mask(a.cast_signed() > b.cast_signed()),
        SetgeInt => mask(a.cast_signed() >= b.cast_signed()),
        _ => return None,
    })
}

impl Selector {
    pub(super) fn def(&self, operand: Operand) -> Option<(Opcode, [Operand; 3])> {
        self.known_bits[operand.vreg()?].def
    }

    /// All bits from this one up are 0.
    pub(super) fn width(&self, operand: Operand) -> u32 {
        match operand {
            Operand::VReg(vreg) => self.known_bits[vreg].width,
            Constant(bits) => u32::BITS - bits.leading_zeros(),
            _ => 32,
        }
    }

    fn is_mask(&self, operand: Operand) -> bool {
        let is_computed = operand.vreg().is_some_and(|it| self.known_bits[it].is_mask);
        is_computed || operand == ZERO || operand == ONES
    }

    /// The mask of which `boolean` is the low bit.
    pub(super) fn mask_of(&self, boolean: Operand) -> Option<Operand> {
        match (boolean, self.def(boolean)) {
            (Constant(bit @ 0..=1), _) => Some(Constant(bit.wrapping_neg())),
            (_, Some((AndInt, [mask, Constant(1), _]))) if self.is_mask(mask) => Some(mask),
            _ => None,
        }
    }

    pub(super) fn result_width(&self, opcode: Opcode, sources: [Operand; 3]) -> u32 {
        let [a, b, c] = sources.map(|it| self.width(it));
        match (opcode, sources) {
            (Mov, _) => a,
            (AndInt | MinUint, _) => a.min(b),
            (OrInt | XorInt | MaxUint, _) => a.max(b),
            (CndeInt | BfiInt, _) => b.max(c),
            (AddInt, _) => a.max(b) + 1,
            (MulloInt | MulUint24, _) => a + b,
            (MulhiUint, _) => (a + b).saturating_sub(32),
            (AddcUint | SubbUint, _) => 1,
            (BcntInt, _) => 6,
            (LshlInt, [_, Constant(count @ ..32), _]) => a + count,
            (LshrInt, [_, Constant(count), _]) => a.saturating_sub(count % 32),
            (LshrInt, _) => a,
            (BfeUint, [_, _, Constant(count)]) => count,
            _ => 32,
        }
    }

    pub(super) fn gives_mask(&self, opcode: Opcode, [a, b, c]: [Operand; 3]) -> bool {
        match opcode {
            SeteInt | SetneInt | SetgtInt | SetgeInt | SetgtUint | SetgeUint => true,
            SeteDx10 | SetneDx10 | SetgtDx10 | SetgeDx10 => true,
            AndInt | OrInt | XorInt => self.is_mask(a) && self.is_mask(b),
            CndeInt => self.is_mask(b) && self.is_mask(c),
            _ => false,
        }
    }

    /// A float source, with its negation and absolute value folded into source modifiers.
    pub(super) fn with_modifiers(&self, operand: Operand, has_absolute: bool) -> Input {
        let mut input = Input::from(operand);
        if let Some((XorInt, [inner, Constant(SIGN), _])) = self.def(input.operand) {
            (input.operand, input.negate) = (inner, true);
        }
        if let Some((AndInt, [inner, Constant(kept), _])) = self.def(input.operand)
            && kept == !SIGN
            && has_absolute
        {
            (input.operand, input.absolute) = (inner, true);
        }
        input
    }

    /// Returns a simpler equivalent, if there is one. It may also commute a constant to the right.
    pub(super) fn fold(&mut self, opcode: Opcode, sources: &mut [Operand; 3]) -> Option<Operand> {
        if let [Constant(a), Constant(b), Constant(c)] = *sources
            && let Some(value) = evaluate(opcode, [a, b, c])
        {
            return Some(Constant(value));
        }
        let commutes = matches!(
            opcode,
            AddInt | AddcUint | MulloInt | MulhiUint | AndInt | OrInt | XorInt | SeteInt | SetneInt
        );
        if commutes && sources[0].constant().is_some() {
            sources.swap(0, 1);
        }
        (self.fold_identity(opcode, *sources))
            .or_else(|| self.fold_boolean(opcode, *sources))
            .or_else(|| self.fold_pair(opcode, *sources))
            .or_else(|| match self.chip.has(BfiInt) {
                true => (self.fold_bit_select(opcode, *sources))
                    .or_else(|| self.fold_media(opcode, *sources)),
                false => self.fold_carry(opcode, *sources),
            })
    }

    /// If `opcode` defines `operand`, its two sources in both orders.
    fn operands_of(
        &self,
        operand: Operand,
        opcode: Opcode,
    ) -> impl Iterator<Item = [Operand; 2]> + use<> {
        let def = self.def(operand).filter(|it| it.0 == opcode);
        def.into_iter().flat_map(|(_, [a, b, _])| [[a, b], [b, a]])
    }

    /// `((x ^ y) & mask) ^ y`, which is LLVM's canonical form of a bitwise select.
    fn fold_bit_select(&mut self, opcode: Opcode, [a, b, _]: [Operand; 3]) -> Option<Operand> {
        let mut orders = [[a, b], [b, a]].into_iter().filter(|_| opcode == XorInt);
        let sources = orders.find_map(|[masked, y]| {
            self.operands_of(masked, AndInt).find_map(|[both, mask]| {
                let [x, _] = self.operands_of(both, XorInt).find(|it| it[1] == y)?;
                Some([mask, x, y])
            })
        })?;
        Some(self.op(BfiInt, sources))
    }

    fn fold_identity(&mut self, opcode: Opcode, [a, b, c]: [Operand; 3]) -> Option<Operand> {
        let (width_a, width_b) = (self.width(a), self.width(b));
        Some(match (opcode, a, b) {
            (AddInt | SubInt | OrInt | XorInt | LshlInt | LshrInt | AshrInt, _, ZERO) => a,
            (AndInt | MulloInt | SubbUint | AddcUint, _, ZERO) => ZERO,
            (LshlInt | LshrInt | AshrInt, ZERO, _) => ZERO,
            (OrInt, _, ONES) => ONES,
            (AndInt, _, Constant(kept)) if low_bits(width_a) & !kept == 0 => a,
            (AndInt, _, Constant(kept)) if low_bits(width_a) & kept == 0 => ZERO,
            (LshrInt, _, Constant(count)) if count % 32 >= width_a => ZERO,
            (AshrInt, ..) if width_a < 32 => self.op(LshrInt, [a, b]),
            (AddcUint, ..) if width_a.max(width_b) < 32 => ZERO,
            (MulhiUint, ..) if width_a + width_b <= 32 => ZERO,
            (MulloInt, _, Constant(factor)) if factor.is_power_of_two() => {
                self.op(LshlInt, [a, factor.ilog2().into()])
            }
            (MulloInt, ..) if width_a.max(width_b) <= 24 && self.chip.has(MulUint24) => {
                self.op(MulUint24, [a, b])
            }
            (BfeInt, _, ZERO) if c.constant().is_some_and(|bits| width_a < bits % 32) => a,
            (BitAlignInt, ..) if c == ZERO => b,
            (BitAlignInt, ZERO, _) if self.width(c) <= 5 => self.op(LshrInt, [b, c]),
            (BfiInt, ONES, _) => b,
            (CndeInt, ZERO, _) => b,
            (CndeInt, Constant(_), _) => c,
            (CndeInt, ..) if b == c => b,
            _ => return None,
        })
    }

    fn fold_boolean(&mut self, opcode: Opcode, [a, b, c]: [Operand; 3]) -> Option<Operand> {
        let mask = self.mask_of(a).filter(|_| a.vreg().is_some())?;
        let result = match (opcode, self.mask_of(b)) {
            (AndInt | OrInt | XorInt, Some(other)) => self.op(opcode, [mask, other]),
            (CndeInt, Some(other)) if self.mask_of(c).is_some() => {
                self.op(CndeInt, [mask, other, self.mask_of(c)?])
            }
            (CndeInt, _) => return Some(self.op(CndeInt, [mask, b, c])),
            (SetneInt, Some(ZERO)) => return Some(mask),
            (BfeInt, Some(ZERO)) if c == Constant(1) => return Some(mask),
            _ => return None,
        };
        Some(self.op(AndInt, [result, Constant(1)]))
    }

    /// Combines an instruction with the definition of its first source.
    fn fold_pair(&mut self, opcode: Opcode, [a, b, c]: [Operand; 3]) -> Option<Operand> {
        let (inner, [x, y, z]) = self.def(a)?;
        Some(match (opcode, b, inner, y) {
            (AddInt | AndInt | XorInt, Constant(_), _, Constant(_)) if inner == opcode => {
                let both = self.op(opcode, [y, b]);
                self.op(opcode, [x, both])
            }
            (AndInt, Constant(kept), LshrInt, Constant(1..32))
                if kept == low_bits(kept.count_ones()) && self.chip.has(BfeUint) =>
            {
                self.op(BfeUint, [x, y, kept.count_ones().into()])
            }
            (BfeInt, ZERO, AndInt, Constant(kept)) if c.constant().map(low_bits) == Some(kept) => {
                self.op(BfeInt, [x, ZERO, c])
            }
            (BfeInt, ZERO, BfeUint, Constant(first))
                if c == z && z.constant().is_some_and(|bits| first % 32 + bits <= 32) =>
            {
                self.op(BfeInt, [x, y, z])
            }
            (XorInt, ONES, SeteInt, _) => self.op(SetneInt, [x, y]),
            (XorInt, ONES, SetneInt, _) => self.op(SeteInt, [x, y]),
            (CndeInt, _, SeteInt, ZERO) => self.op(CndeInt, [x, c, b]),
            (CndeInt, _, SetneInt, ZERO) => self.op(CndeInt, [x, b, c]),
            _ => return None,
        })
    }
}
