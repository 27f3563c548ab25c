//! Arithmetic on the scalar unit, and integers of several words on either.

use smallvec::SmallVec;

use super::Selection;
use super::operands::Source;
use crate::back::gcn::chip::{inline_pair, inline_word};
use crate::back::gcn::compare::Comparison;
use crate::back::gcn::generic::Generic;
use crate::back::gcn::machine::{MachineOp, Words};
use crate::back::gcn::registers::Bank;
use crate::back::ir::Operand::{self, Constant};
use crate::back::isel::Op::{self, *};
use crate::back::isel::{ONES, ZERO};
use crate::isa::generated::gcn_forms::Op as Opcode;

pub(super) fn is_literal(word: Operand) -> bool {
    word.constant().is_some_and(|it| inline_word(it).is_none())
}

impl Selection<'_> {
    /// An instruction has room for one literal.
    fn with_one_literal(&mut self, [a, b]: [Operand; 2]) -> [Operand; 2] {
        match is_literal(a) && is_literal(b) && a != b {
            true => [self.in_bank(Bank::Scalar, &[a])[0], b],
            false => [a, b],
        }
    }

    /// Builds an instruction on one or two words.
    pub(super) fn scalar(&mut self, op: Opcode, words: &[Operand]) -> Operand {
        let results = [(Bank::Scalar, 1)];
        match *words {
            [a, b] => {
                let [a, b] = self.with_one_literal([a, b]);
                self.emit(MachineOp::Scalar(op), &[&[a], &[b]], &results)[0]
            }
            _ => self.emit(MachineOp::Scalar(op), &[words], &results)[0],
        }
    }

    /// Two words as an operand of the scalar unit.
    pub(super) fn scalar_pair(&mut self, words: &[Operand]) -> Words {
        match *words {
            [Constant(low), Constant(high)] if inline_pair([low, high], false).is_some() => {
                words.into()
            }
            _ => self.in_bank(Bank::Scalar, words),
        }
    }

    pub(super) fn scalar_op(&mut self, op: Op, inputs: &[Operand]) -> Operand {
        use Opcode::*;
        let [a, b, c] = [0, 1, 2].map(|it| inputs.get(it).copied().unwrap_or(ZERO));
        let is_comparison = |this: &Self, it| this.comparison_of(it).is_some();
        let with_complement = match op {
            And => SAndn2B32,
            Or => SOrn2B32,
            _ => SXnorB32,
        };
        let (opcode, sources): (_, &[Operand]) = match (op, b, c) {
            (IfZero, ..) => return self.scalar_choice(a, c, b),
            (And, ..) if is_comparison(self, a) => return self.scalar_choice(a, b, ZERO),
            (And, ..) if is_comparison(self, b) => return self.scalar_choice(b, a, ZERO),
            (Or, ..) if is_comparison(self, a) => return self.scalar_choice(a, ONES, b),
            (Or, ..) if is_comparison(self, b) => return self.scalar_choice(b, ONES, a),
            (Xor, ONES, _) => (SNotB32, &[a]),
            (And | Or | Xor, ..) if self.complemented(b).is_some() => {
                (with_complement, &[a, self.complemented(b).unwrap_or(b)])
            }
            (And | Or | Xor, ..) if self.complemented(a).is_some() => {
                (with_complement, &[b, self.complemented(a).unwrap_or(a)])
            }
            (SBfe, ZERO, Constant(8)) => (SSextI32I8, &[a]),
            (SBfe, ZERO, Constant(16)) => (SSextI32I16, &[a]),
            (UBfe | SBfe, Constant(first), Constant(count)) => (
                if op == UBfe { SBfeU32 } else { SBfeI32 },
                &[a, Constant((first % 32) | (count % 32) << 16)],
            ),
            (Bfi, ZERO, _) => (SAndn2B32, &[c, a]),
            (Bfi, ..) => {
                let words = self.words(inputs);
                let parts = [
                    self.scalar(SAndB32, &[words[1], words[0]]),
                    self.scalar(SAndn2B32, &[words[2], words[0]]),
                ];
                return self.scalar(SOrB32, &parts);
            }
            (AlignBit, ..) => {
                let words = self.words(&[b, a, c]);
                let count = match c {
                    Constant(count) => Constant(count % 32),
                    _ => self.scalar(SAndB32, &[words[2], 31.into()]),
                };
                return self.shift_pair(Bank::Scalar, LShr, &words[..2], count)[0];
            }
            _ => match scalar_opcode(op) {
                Some(opcode) => (opcode, inputs),
                None => {
                    let computed = self.vector_op(op, inputs);
                    return self.in_bank(Bank::Scalar, &[computed])[0];
                }
            },
        };
        let words = self.words(sources);
        self.scalar(opcode, &words)
    }

    /// The comparison that defines a scalar, and its operands.
    fn comparison_of(&self, mask: Operand) -> Option<(Comparison, [Operand; 2])> {
        if let Some(inner) = self.complemented(mask) {
            return self.comparison_of(inner).map(|it| (it.0.inverted(), it.1));
        }
        let (inst, _) = self.defs[mask.vreg()?]?;
        match inst.kind {
            Generic::Compare(it) => Some((it, [0, 1].map(|it| inst.inputs[it].operand))),
            _ => None,
        }
    }

    /// A comparison that holds if a generic scalar is not 0.
    pub(super) fn scalar_test(&mut self, condition: Operand) -> (Comparison, [Operand; 2]) {
        let (comparison, operands) = self
            .comparison_of(condition)
            .unwrap_or((Comparison::UNEQUAL, [condition, ZERO]));
        let words = operands.map(|it| self.word(it));
        (comparison, self.with_one_literal(words))
    }

    fn scalar_choice(&mut self, condition: Operand, then: Operand, otherwise: Operand) -> Operand {
        let (comparison, [a, b]) = self.scalar_test(condition);
        let words = [then, otherwise].map(|it| self.word(it));
        let [then, otherwise] = self.with_one_literal(words);
        self.emit(
            MachineOp::Select(comparison),
            &[&[a], &[b], &[then], &[otherwise]],
            &[(Bank::Scalar, 1)],
        )[0]
    }

    pub(super) fn scalar_comparison(
        &mut self,
        comparison: Comparison,
        inputs: &[Operand],
    ) -> Words {
        let words = [0, 1].map(|it| self.word(inputs[it]));
        let [a, b] = self.with_one_literal(words);
        self.emit(
            MachineOp::Select(comparison),
            &[&[a], &[b], &[ONES], &[ZERO]],
            &[(Bank::Scalar, 1)],
        )
    }

    pub(super) fn wide(&mut self, bank: Bank, op: Op, inputs: &[Operand]) -> Words {
        let words = self.words(inputs);
        match op {
            Add | Sub => {
                let (a, b) = words.split_at(words.len() / 2);
                self.chain(bank, op == Sub, a, b)
            }
            _ => self.shift_pair(bank, op, &words[..2], words[2]),
        }
    }

    fn shift_pair(&mut self, bank: Bank, op: Op, pair: &[Operand], count: Operand) -> Words {
        let [scalar, vector] = match op {
            Shl => [Opcode::SLshlB64, Opcode::VLshlB64],
            LShr => [Opcode::SLshrB64, Opcode::VLshrB64],
            _ => [Opcode::SAshrI64, Opcode::VAshrI64],
        };
        if bank == Bank::Vector {
            return self.vector(vector, &mut [Source::of(pair), count.into()]);
        }
        let pair = self.scalar_pair(pair);
        self.emit(MachineOp::Scalar(scalar), &[&pair, &[count]], &[(bank, 2)])
    }

    pub(super) fn chain(
        &mut self,
        bank: Bank,
        subtracts: bool,
        a: &[Operand],
        b: &[Operand],
    ) -> Words {
        let mut words = SmallVec::<[[Operand; 1]; 4]>::new();
        for (index, (&a, &b)) in a.iter().zip(b).enumerate() {
            let pair = match bank {
                Bank::Scalar => self.with_one_literal([a, b]),
                Bank::Vector => {
                    let mut sources = [a, b].map(Source::from);
                    self.legalize(
                        if index == 0 {
                            Opcode::VAddI32
                        } else {
                            Opcode::VAddcU32
                        },
                        &mut sources,
                    );
                    sources.map(|it| it.words[0])
                }
            };
            words.extend(pair.map(|it| [it]));
        }
        let inputs: SmallVec<[&[Operand]; 4]> = words.iter().map(|it| &it[..]).collect();
        let results: SmallVec<[_; 2]> = a.iter().map(|_| (bank, 1)).collect();
        self.emit(MachineOp::Chain { subtracts }, &inputs, &results)
    }
}

fn scalar_opcode(op: Op) -> Option<Opcode> {
    use Opcode::*;
    Some(match op {
        Add => SAddI32,
        Sub => SSubI32,
        Mul | UMul24 => SMulI32,
        UMin => SMinU32,
        UMax => SMaxU32,
        SMin => SMinI32,
        SMax => SMaxI32,
        And => SAndB32,
        Or => SOrB32,
        Xor => SXorB32,
        Shl => SLshlB32,
        LShr => SLshrB32,
        AShr => SAshrI32,
        Bfm => SBfmB32,
        PopCount => SBcnt1I32B32,
        FindHigh => SFlbitI32B32,
        FindLow => SFf1I32B32,
        BitReverse => SBrevB32,
        _ => return None,
    })
}
