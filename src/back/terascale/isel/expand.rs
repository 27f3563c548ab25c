//! Expands the instructions that came with Evergreen into those of R600 and R700.
//!
//! The manuals of those chips give 0 for a shift by more than 31, while Mesa assumes that the count is
//! masked. So every count here is below 32.

use super::{ONES, Selector, TargetLowering, ZERO};
use crate::back::ir::Operand::{self, Constant};
use crate::back::isel::Op::{self, *};
use crate::back::isel::float::{BIAS, FRACTION_BITS};
use crate::back::isel::fold::low_bits;

/// The bits of a float's fraction that a half lacks.
const DROPPED_BITS: u32 = FRACTION_BITS - 10;
const HALF_INFINITY: u32 = 0x7c00;
const HALF_LEAST_NORMAL: u32 = 0x400;
const HALF_SIGN: u32 = 0x8000;
/// The difference between the exponent biases of floats and halves, in a float's exponent field.
const REBIAS: u32 = (BIAS - 15) << FRACTION_BITS;

impl Selector {
    pub(super) fn expand(&mut self, op: Op, [a, b, c]: [Operand; 3]) -> Operand {
        match op {
            Carry => {
                let sum = self.op(Add, [a, b]);
                self.op(Borrow, [sum, a])
            }
            Borrow => {
                let borrows = self.op(UGt, [b, a]);
                self.mask_to_boolean(borrows).low()
            }
            AlignBit => self.align_bits(a, b, c),
            UBfe | SBfe => self.bit_field(op == SBfe, a, b, c),
            Bfi => {
                let others = self.not(a);
                let parts = [[b, a], [c, others]].map(|it| self.op(And, it));
                self.op(Or, parts)
            }
            PopCount => self.population(a),
            BitReverse => [1, 2, 4, 8, 16].into_iter().fold(a, |word, width| {
                let [low, high] = self.alternate_fields(word, width);
                let low = self.op(Shl, [low, width.into()]);
                self.op(Or, [low, high])
            }),
            FindHigh => {
                // With no two neighbouring bits set, the conversion cannot round up to a power of two.
                let below = self.op(LShr, [a, 1.into()]);
                let others = self.not(below);
                let sparse = self.op(And, [a, others]);
                let exponent = self.biased_exponent(sparse);
                let zeros = self.op(Sub, [(BIAS + 31).into(), exponent]);
                self.select_word(a, zeros, ONES)
            }
            FindLow => {
                let negated = self.op(Sub, [ZERO, a]);
                let lowest = self.op(And, [a, negated]);
                let exponent = self.biased_exponent(lowest);
                let zeros = self.op(Sub, [exponent, BIAS.into()]);
                self.select_word(a, zeros, ONES)
            }
            HalfToFloat => self.widen_half(a),
            FloatToHalf => self.narrow_to_half(a),
            _ => unreachable!("{op:?} is selected only for chips that have it"),
        }
    }

    /// Adds or subtracts a carry by way of its mask, which is its negation.
    pub(super) fn fold_carry(&mut self, op: Op, [a, b, _]: [Operand; 3]) -> Option<Operand> {
        let mask = self
            .mask_of(b)
            .filter(|_| b.vreg().is_some() && !self.target.has(Carry))?;
        match op {
            Add => Some(self.op(Sub, [a, mask])),
            Sub => Some(self.op(Add, [a, mask])),
            _ => None,
        }
    }

    /// The low word of `high:low` after a shift right.
    fn align_bits(&mut self, high: Operand, low: Operand, count: Operand) -> Operand {
        let count = self.op(And, [count, 31.into()]);
        let high = match count {
            ZERO => ZERO,
            Constant(count) => self.op(Shl, [high, (32 - count).into()]),
            _ => {
                let doubled = self.op(Add, [high, high]);
                let rest = self.op(Xor, [count, 31.into()]);
                self.op(Shl, [doubled, rest])
            }
        };
        let low = self.op(LShr, [low, count]);
        self.op(Or, [high, low])
    }

    /// The field lies within the word, and has a constant width of 1 to 31 bits.
    fn bit_field(
        &mut self,
        is_signed: bool,
        word: Operand,
        first: Operand,
        width: Operand,
    ) -> Operand {
        let width = width
            .constant()
            .expect("only a media operation has a variable width");
        if !is_signed {
            let shifted = self.op(LShr, [word, first]);
            return self.op(And, [shifted, low_bits(width).into()]);
        }
        let above = self.op(Sub, [(32 - width).into(), first]);
        let raised = self.op(Shl, [word, above]);
        self.op(AShr, [raised, (32 - width).into()])
    }

    /// The even fields of `width` bits, and the odd ones shifted onto them.
    fn alternate_fields(&mut self, word: Operand, width: u32) -> [Operand; 2] {
        let even = u32::MAX / ((1 << width) + 1);
        let shifted = self.op(LShr, [word, width.into()]);
        [word, shifted].map(|it| self.op(And, [it, even.into()]))
    }

    fn population(&mut self, word: Operand) -> Operand {
        let bytes = [1, 2, 4].into_iter().fold(word, |counts, width| {
            let halves = self.alternate_fields(counts, width);
            self.op(Add, halves)
        });
        let sums = self.op(Mul, [bytes, 0x0101_0101.into()]);
        self.op(LShr, [sums, 24.into()])
    }

    fn biased_exponent(&mut self, integer: Operand) -> Operand {
        let float = self.op(UToF, [integer]);
        self.op(LShr, [float, FRACTION_BITS.into()])
    }

    /// From 0.5 to 1, floats have the spacing of subnormal halves. Both conversions use that.
    fn widen_half(&mut self, half: Operand) -> Operand {
        let magnitude = self.op(And, [half, (HALF_SIGN - 1).into()]);
        let is_special = self.op(UGe, [magnitude, HALF_INFINITY.into()]);
        let rebias = self.select_word(is_special, (2 * REBIAS).into(), REBIAS.into());
        let shifted = self.op(Shl, [magnitude, DROPPED_BITS.into()]);
        let normal = self.op(Add, [shifted, rebias]);
        let raised = self.op(Or, [magnitude, 0.5.into()]);
        let subnormal = self.op(FAdd, [raised, (-0.5).into()]);
        let is_normal = self.op(UGe, [magnitude, HALF_LEAST_NORMAL.into()]);
        let unsigned = self.select_word(is_normal, normal, subnormal);
        let sign = self.op(And, [half, HALF_SIGN.into()]);
        let sign = self.op(Shl, [sign, 16.into()]);
        self.op(Or, [unsigned, sign])
    }

    /// `x` has been rounded to a value that a half holds.
    fn narrow_to_half(&mut self, x: Operand) -> Operand {
        let magnitude = self.absolute(x);
        let is_special = self.op(UGe, [magnitude, f32::INFINITY.into()]);
        let rebias = self.select_word(is_special, (2 * REBIAS).into(), REBIAS.into());
        let rebiased = self.op(Sub, [magnitude, rebias]);
        let normal = self.op(LShr, [rebiased, DROPPED_BITS.into()]);
        let raised = self.op(FAdd, [magnitude, 0.5.into()]);
        let subnormal = self.op(Sub, [raised, 0.5.into()]);
        let is_normal = self.op(UGe, [magnitude, 2f32.powi(-14).into()]);
        let unsigned = self.select_word(is_normal, normal, subnormal);
        let sign = self.op(LShr, [x, 16.into()]);
        let sign = self.op(And, [sign, HALF_SIGN.into()]);
        self.op(Or, [unsigned, sign])
    }
}
