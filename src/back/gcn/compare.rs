//! Comparisons, and the instruction for each.

use crate::back::isel::{self, float};
use crate::isa::gcn::form;
use crate::isa::generated::gcn_forms::Op;

const LESS: u8 = 1;
const EQUAL: u8 = 2;
const GREATER: u8 = 4;
const UNORDERED: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Domain {
    Signed,
    Unsigned,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Comparison {
    pub domain: Domain,
    /// Of each operand.
    pub words: u8,
    /// The outcomes for which it holds, numbered as in the low bits of its opcode.
    outcomes: u8,
}

impl Comparison {
    pub const UNEQUAL: Comparison = Comparison {
        domain: Domain::Unsigned,
        words: 1,
        outcomes: LESS | GREATER,
    };

    pub fn of(op: isel::Op, words: u8) -> Option<Comparison> {
        use Domain::*;
        use isel::Op::*;
        let (domain, outcomes) = match op {
            Eq => (Unsigned, EQUAL),
            Ne => (Unsigned, LESS | GREATER),
            UGt => (Unsigned, GREATER),
            UGe => (Unsigned, GREATER | EQUAL),
            SGt => (Signed, GREATER),
            SGe => (Signed, GREATER | EQUAL),
            FEq => (Float, EQUAL),
            FNe => (Float, LESS | GREATER | UNORDERED),
            FGt => (Float, GREATER),
            FGe => (Float, GREATER | EQUAL),
            _ => return None,
        };
        Some(Comparison {
            domain,
            words,
            outcomes,
        })
    }

    /// `outcomes` is numbered as in `isel::float`.
    pub fn of_floats(outcomes: u32, words: u8) -> Comparison {
        let bits = [
            (float::LESS, LESS),
            (float::EQUAL, EQUAL),
            (float::GREATER, GREATER),
            (float::UNORDERED, UNORDERED),
        ];
        Comparison {
            domain: Domain::Float,
            words,
            outcomes: bits
                .iter()
                .filter(|it| outcomes & it.0 != 0)
                .map(|it| it.1)
                .sum(),
        }
    }

    pub fn inverted(self) -> Comparison {
        let all = LESS
            | EQUAL
            | GREATER
            | if self.domain == Domain::Float {
                UNORDERED
            } else {
                0
            };
        Comparison {
            outcomes: self.outcomes ^ all,
            ..self
        }
    }

    pub fn commuted(self) -> Comparison {
        let differ = (self.outcomes & LESS == 0) != (self.outcomes & GREATER == 0);
        let outcomes = self.outcomes ^ if differ { LESS | GREATER } else { 0 };
        Comparison { outcomes, ..self }
    }

    pub fn vector_op(self) -> Op {
        let never = match (self.domain, self.words) {
            (Domain::Signed, 1) => Op::VCmpFI32,
            (Domain::Signed, _) => Op::VCmpFI64,
            (Domain::Unsigned, 1) => Op::VCmpFU32,
            (Domain::Unsigned, _) => Op::VCmpFU64,
            (Domain::Float, 1) => Op::VCmpFF32,
            (Domain::Float, _) => Op::VCmpFF64,
        };
        let (never, outcomes) = (never.form(), u32::from(self.outcomes));
        let word = never.fixed_bits() | outcomes << never.layout().format().opcode.0;
        form::find(0, word).expect("every outcome has an opcode").op
    }

    /// The scalar unit compares only integers of one word.
    pub fn scalar_op(self) -> Option<Op> {
        use Op::*;
        let ops = match (self.domain, self.words) {
            (Domain::Signed, 1) => [
                SCmpLtI32, SCmpEqI32, SCmpLeI32, SCmpGtI32, SCmpLgI32, SCmpGeI32,
            ],
            (Domain::Unsigned, 1) => [
                SCmpLtU32, SCmpEqU32, SCmpLeU32, SCmpGtU32, SCmpLgU32, SCmpGeU32,
            ],
            _ => return None,
        };
        Some(ops[usize::from(self.outcomes) - 1])
    }
}
