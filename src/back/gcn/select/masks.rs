//! Comparisons on the vector unit, and booleans as lane masks. The bits of inactive lanes mean nothing.

use super::operands::Source;
use super::{Home, Selection};
use crate::back::gcn::compare::Comparison;
use crate::back::gcn::generic::{Generic, Inst};
use crate::back::gcn::machine::{MachineOp, Test};
use crate::back::gcn::registers::Bank;
use crate::back::gcn::uniformity::Class;
use crate::back::ir::{BranchTest, Operand};
use crate::back::isel::Op::{And, IfZero, Or, Xor};
use crate::back::isel::{ONES, ZERO};
use crate::isa::generated::gcn_forms::Op as Opcode;

type Mask = [Operand; 2];

impl Selection<'_> {
    pub(super) fn is_lane_mask(&self, operand: Operand) -> bool {
        matches!(
            operand.vreg().and_then(|it| self.homes[it]),
            Some(Home::Mask(_))
        )
    }

    /// The lanes in which a generic operand is not 0.
    pub(super) fn mask(&mut self, operand: Operand) -> Mask {
        match operand.vreg().and_then(|it| self.homes[it]) {
            None => [if operand == ZERO { ZERO } else { ONES }; 2],
            Some(Home::Mask(mask)) => mask,
            Some(Home::Word(_)) if self.uniformity.class_of(operand) == Class::Scalar => self
                .helper(|this| {
                    let (comparison, [a, b]) = this.scalar_test(operand);
                    let words = this.emit(
                        MachineOp::Select(comparison),
                        &[&[a], &[b], &[ONES; 2], &[ZERO; 2]],
                        &[(Bank::Scalar, 2)],
                    );
                    [words[0], words[1]]
                }),
            Some(Home::Word(_)) => {
                self.helper(|this| this.compare(Comparison::UNEQUAL, &[operand, ZERO]))
            }
        }
    }

    fn compare(&mut self, mut comparison: Comparison, inputs: &[Operand]) -> Mask {
        let mut sources = self.sources(comparison.vector_op(), inputs);
        if self.is_in_vectors(&sources[0]) && !self.is_in_vectors(&sources[1]) {
            sources.swap(0, 1);
            comparison = comparison.commuted();
        }
        self.legalize(comparison.vector_op(), &mut sources);
        let words = self.emit_vector(
            MachineOp::Compare(comparison),
            comparison.vector_op(),
            &sources,
        );
        [words[0], words[1]]
    }

    /// Selects an instruction whose result is best kept as a lane mask.
    pub(super) fn select_mask(&mut self, inst: &Inst, inputs: &[Operand]) -> Option<Mask> {
        use Opcode::*;
        let is_mask = inst
            .results
            .first()
            .is_some_and(|&it| self.source.frame.bits[it].is_mask);
        Some(match (inst.kind, inputs) {
            (Generic::Compare(comparison), _) => self.compare(comparison, inputs),
            _ if !is_mask => return None,
            (Generic::Op(Xor), &[a, ONES]) => match a
                .vreg()
                .filter(|&it| self.uses[it] == 1)
                .and_then(|it| self.defs[it])
            {
                Some((
                    def @ &Inst {
                        kind: Generic::Compare(comparison),
                        ..
                    },
                    block,
                )) if block == self.block => self.compare(
                    comparison.inverted(),
                    &Vec::from_iter(def.inputs.iter().map(|it| it.operand)),
                ),
                _ => self.logic(SXorB64, a, ONES),
            },
            (Generic::Op(op @ (And | Or | Xor)), &[a, b]) => {
                let [plain, with_complement] = match op {
                    And => [SAndB64, SAndn2B64],
                    Or => [SOrB64, SOrn2B64],
                    _ => [SXorB64, SXnorB64],
                };
                match (self.uninverted(a), self.uninverted(b)) {
                    (_, Some(inner)) => self.logic(with_complement, a, inner),
                    (Some(inner), _) => self.logic(with_complement, b, inner),
                    _ => self.logic(plain, a, b),
                }
            }
            (Generic::Op(IfZero), &[condition, otherwise, then]) => {
                let parts = [
                    self.logic(SAndB64, then, condition),
                    self.logic(SAndn2B64, otherwise, condition),
                ];
                self.on_masks(SOrB64, parts)
            }
            _ => return None,
        })
    }

    /// The mask of which `operand` is the complement, if that saves an instruction.
    fn uninverted(&self, operand: Operand) -> Option<Operand> {
        self.complemented(operand)
            .filter(|&it| self.source.frame.bits_of(it).is_mask || self.is_lane_mask(it))
    }

    fn logic(&mut self, op: Opcode, a: Operand, b: Operand) -> Mask {
        let masks = [a, b].map(|it| self.mask(it));
        self.on_masks(op, masks)
    }

    fn on_masks(&mut self, op: Opcode, [a, b]: [Mask; 2]) -> Mask {
        let words = self.emit(MachineOp::Scalar(op), &[&a, &b], &[(Bank::Scalar, 2)]);
        [words[0], words[1]]
    }

    /// `then` in the lanes of `mask`. Both are in the new registers.
    pub(super) fn choose(&mut self, mask: Mask, then: Operand, otherwise: Operand) -> Operand {
        self.vector(
            Opcode::VCndmaskB32,
            &mut [otherwise.into(), then.into(), Source::of(&mask)],
        )[0]
    }

    pub(super) fn vector_choice(
        &mut self,
        condition: Operand,
        then: Operand,
        otherwise: Operand,
    ) -> Operand {
        if let Some(inner) = self.uninverted(condition) {
            return self.vector_choice(inner, otherwise, then);
        }
        let [otherwise, then] = [otherwise, then].map(|it| self.with_modifiers(&[it], true));
        let mask = Source::of(&self.mask(condition));
        self.vector(Opcode::VCndmaskB32, &mut [otherwise, then, mask])[0]
    }

    pub(super) fn branch_test(&mut self, condition: Operand) -> BranchTest<Test> {
        if self.uniformity.class_of(condition) == Class::Scalar {
            let (comparison, inputs) = self.scalar_test(condition);
            return BranchTest {
                condition: Test::Scalar(comparison),
                inputs,
            };
        }
        let inner = self.uninverted(condition);
        BranchTest {
            condition: Test::Lanes(inner.is_none()),
            inputs: self.mask(inner.unwrap_or(condition)),
        }
    }
}
