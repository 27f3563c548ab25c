//! Quotients and square roots. The instructions are approximate, so Newton's method refines them.

use super::real::real;
use super::{Accuracy, Selector};
use crate::back::gcn::generic::{Generic, Inst};
use crate::back::ir::Operand;
use crate::back::isel::Op::*;
use crate::back::isel::float::{EQUAL, GREATER, LESS};
use crate::back::isel::integer::WideValue;
use crate::back::isel::{ONES, ZERO};
use crate::isa::generated::gcn_forms::Op as Opcode;
use crate::isa::generated::gcn_state::DIV_SCALE_FAULT;

/// The zeros and positive infinity, as classes of `llvm.is.fpclass`.
const OWN_ROOTS: u32 = 0x260;

impl Selector {
    pub(super) fn quotient(
        &mut self,
        x: &WideValue,
        y: &WideValue,
        accuracy: Accuracy,
    ) -> WideValue {
        match x.bits {
            64 if accuracy.is_approximate => {
                let reciprocal = self.double_reciprocal(y);
                let estimate = self.product(x, &reciprocal);
                let residue = self.residue(y, &estimate, x);
                self.fused(&residue, &reciprocal, &estimate)
            }
            64 => self.double_quotient(x, y),
            _ if accuracy.is_approximate => self.approximate_quotient(x.low(), y.low()).into(),
            _ if accuracy.is_bounded && !self.keeps_subnormals() => {
                self.float_quotient(x.low(), y.low()).into()
            }
            _ => self.exact_float_quotient(x, y),
        }
    }

    fn double_reciprocal(&mut self, y: &WideValue) -> WideValue {
        let estimate = self.vector(Opcode::VRcpF64, &[y]);
        (0..2).fold(estimate, |estimate, _| {
            let error = self.residue(y, &estimate, &real(y, 1.0));
            self.fused(&estimate, &error, &estimate)
        })
    }

    /// The numerator and the denominator, scaled so that nothing overflows, and whether the quotient must
    /// be scaled back.
    fn scale_for_division(
        &mut self,
        op: Opcode,
        x: &WideValue,
        y: &WideValue,
    ) -> (WideValue, WideValue, Operand) {
        let [denominator, numerator] = [y, x].map(|it| self.vector(op, &[it, y, x]));
        let value = |scaled: &WideValue| WideValue::from_fn(x.bits, |it| scaled.word(it));
        (
            value(&numerator),
            value(&denominator),
            numerator.word(x.words.len()),
        )
    }

    fn double_quotient(&mut self, x: &WideValue, y: &WideValue) -> WideValue {
        let (numerator, denominator, mut is_scaled) =
            self.scale_for_division(Opcode::VDivScaleF64, x, y);
        if DIV_SCALE_FAULT.contains(self.target.chip.encoding) {
            let unchanged = [(x, &numerator), (y, &denominator)]
                .map(|(old, new)| self.op(Eq, [old.word(1), new.word(1)]));
            is_scaled = self.op(Xor, unchanged);
        }
        let reciprocal = self.double_reciprocal(&denominator);
        let estimate = self.product(&numerator, &reciprocal);
        let residue = self.residue(&denominator, &estimate, &numerator);
        let quotient = self.vector(
            Opcode::VDivFmasF64,
            &[&residue, &reciprocal, &estimate, &is_scaled.into()],
        );
        self.vector(Opcode::VDivFixupF64, &[&quotient, y, x])
    }

    fn exact_float_quotient(&mut self, x: &WideValue, y: &WideValue) -> WideValue {
        let (numerator, denominator, is_scaled) =
            self.scale_for_division(Opcode::VDivScaleF32, x, y);
        let (numerator, negated) = (numerator.low(), self.negate(denominator.low()));
        let rough = self.op(Rcp, [denominator.low()]);
        // The residues may be subnormal, so the mode is changed for these steps, which must stay in place.
        let is_volatile = !self.keeps_subnormals();
        let step = |this: &mut Self, op, sources: &[Operand]| {
            let result = this.vreg(32);
            this.push(Inst {
                is_volatile,
                ..Inst::new(Generic::Op(op), sources, &[result])
            });
            Operand::VReg(result)
        };
        if is_volatile {
            self.build(Generic::SetSubnormals(true), &[], 0);
        }
        let error = step(self, Fma, &[negated, rough, 1.0.into()]);
        let reciprocal = step(self, Fma, &[error, rough, rough]);
        let first = step(self, FMul, &[numerator, reciprocal]);
        let residue = step(self, Fma, &[negated, first, numerator]);
        let second = step(self, Fma, &[residue, reciprocal, first]);
        let residue = step(self, Fma, &[negated, second, numerator]);
        if is_volatile {
            self.build(Generic::SetSubnormals(false), &[], 0);
        }
        let sources = [residue, reciprocal, second, is_scaled].map(WideValue::from);
        let quotient = self.vector(Opcode::VDivFmasF32, &sources.each_ref());
        self.vector(Opcode::VDivFixupF32, &[&quotient, y, x])
    }

    pub(super) fn square_root(&mut self, x: &WideValue, accuracy: Accuracy) -> WideValue {
        if x.bits == 32
            && (accuracy.is_approximate || accuracy.is_bounded && !self.keeps_subnormals())
        {
            return self.op(Sqrt, [x.low()]).into();
        }
        // Small numbers are scaled by an even power of two, so that no residue is subnormal.
        let (least, power) = if x.bits == 64 {
            (-767, 128u32)
        } else {
            (-64, 32)
        };
        let is_small = self.compare_reals(LESS, x, &real(x, 2f64.powi(least)));
        let [up, down] =
            [2 * power, power.wrapping_neg()].map(|it| self.select_word(is_small, it.into(), ZERO));
        let raised = self.scaled(x, up);
        let root = match x.bits {
            64 => self.double_root(&raised),
            _ => self.float_root(&raised),
        };
        self.scaled(&root, down)
    }

    /// The instruction is at most one float off, and the signs of two residues tell which way.
    fn float_root(&mut self, x: &WideValue) -> WideValue {
        let estimate = WideValue::from(self.op(Sqrt, [x.low()]));
        let neighbours = [(ONES, LESS | EQUAL), (1.into(), GREATER)];
        neighbours
            .into_iter()
            .fold(estimate.clone(), |best, (step, outcomes)| {
                let neighbour = self.op(Add, [estimate.low(), step]).into();
                let residue = self.residue(&neighbour, &estimate, x);
                let is_nearer = self.compare_reals(outcomes, &residue, &ZERO.into());
                self.select(is_nearer, &neighbour, &best)
            })
    }

    /// Goldschmidt's iteration, which refines the root together with half its reciprocal.
    fn double_root(&mut self, x: &WideValue) -> WideValue {
        let (half, reciprocal) = (real(x, 0.5), self.vector(Opcode::VRsqF64, &[x]));
        let (root, slope) = (
            self.product(x, &reciprocal),
            self.product(&reciprocal, &half),
        );
        let error = self.residue(&slope, &root, &half);
        let [root, slope] = [root, slope].map(|it| self.fused(&it, &error, &it));
        let root = (0..2).fold(root, |root, _| {
            let residue = self.residue(&root, &root, x);
            self.fused(&residue, &slope, &root)
        });
        let is_own_root = self.classify(x, OWN_ROOTS.into());
        self.select(is_own_root, x, &root)
    }
}
