//! Expands the instructions that came with Evergreen into those of R600 and R700.
//!
//! The manuals of those chips give 0 for a shift by more than 31, while Mesa assumes that the count is
//! masked. So every count here is below 32.

use super::float::{BIAS, FRACTION_BITS};
use super::fold::low_bits;
use super::{ONES, Selector, ZERO};
use crate::back::ir::Operand::{self, Constant};
use crate::isa::generated::terascale::Opcode::{self, *};

/// The bits of a float's fraction that a half lacks.
const DROPPED_BITS: u32 = FRACTION_BITS - 10;
const HALF_INFINITY: u32 = 0x7c00;
const HALF_LEAST_NORMAL: u32 = 0x400;
const HALF_SIGN: u32 = 0x8000;
/// The difference between the exponent biases of floats and halves, in a float's exponent field.
const REBIAS: u32 = (BIAS - 15) << FRACTION_BITS;

impl Selector {
    pub(super) fn expand(&mut self, opcode: Opcode, [a, b, c]: [Operand; 3]) -> Operand {
        match opcode {
            AddcUint => {
                let sum = self.op(AddInt, [a, b]);
                self.op(SubbUint, [sum, a])
            }
            SubbUint => {
                let borrows = self.op(SetgtUint, [b, a]);
                self.mask_to_boolean(borrows).low()
            }
            BitAlignInt => self.align_bits(a, b, c),
            BfeUint | BfeInt => self.bit_field(opcode == BfeInt, a, b, c),
            BfiInt => {
                let others = self.not(a);
                let parts = [[b, a], [c, others]].map(|it| self.op(AndInt, it));
                self.op(OrInt, parts)
            }
            BcntInt => self.population(a),
            BfrevInt => [1, 2, 4, 8, 16].into_iter().fold(a, |word, width| {
                let [low, high] = self.alternate_fields(word, width);
                let low = self.op(LshlInt, [low, width.into()]);
                self.op(OrInt, [low, high])
            }),
            FfbhUint => {
                // With no two neighbouring bits set, the conversion cannot round up to a power of two.
                let below = self.op(LshrInt, [a, 1.into()]);
                let others = self.not(below);
                let sparse = self.op(AndInt, [a, others]);
                let exponent = self.biased_exponent(sparse);
                let zeros = self.op(SubInt, [(BIAS + 31).into(), exponent]);
                self.select_word(a, zeros, ONES)
            }
            FfblInt => {
                let negated = self.op(SubInt, [ZERO, a]);
                let lowest = self.op(AndInt, [a, negated]);
                let exponent = self.biased_exponent(lowest);
                let zeros = self.op(SubInt, [exponent, BIAS.into()]);
                self.select_word(a, zeros, ONES)
            }
            Flt16ToFlt32 => self.widen_half(a),
            Flt32ToFlt16 => self.narrow_to_half(a),
            _ => unreachable!("{opcode:?} is selected only for chips that have it"),
        }
    }

    /// Adds or subtracts a carry by way of its mask, which is its negation.
    pub(super) fn fold_carry(
        &mut self,
        opcode: Opcode,
        [a, b, _]: [Operand; 3],
    ) -> Option<Operand> {
        let mask = self.mask_of(b).filter(|_| b.vreg().is_some())?;
        match opcode {
            AddInt => Some(self.op(SubInt, [a, mask])),
            SubInt => Some(self.op(AddInt, [a, mask])),
            _ => None,
        }
    }

    /// The low word of `high:low` after a shift right.
    fn align_bits(&mut self, high: Operand, low: Operand, count: Operand) -> Operand {
        let count = self.op(AndInt, [count, 31.into()]);
        let high = match count {
            ZERO => ZERO,
            Constant(count) => self.op(LshlInt, [high, (32 - count).into()]),
            _ => {
                let doubled = self.op(AddInt, [high, high]);
                let rest = self.op(XorInt, [count, 31.into()]);
                self.op(LshlInt, [doubled, rest])
            }
        };
        let low = self.op(LshrInt, [low, count]);
        self.op(OrInt, [high, low])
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
            let shifted = self.op(LshrInt, [word, first]);
            return self.op(AndInt, [shifted, low_bits(width).into()]);
        }
        let above = self.op(SubInt, [(32 - width).into(), first]);
        let raised = self.op(LshlInt, [word, above]);
        self.op(AshrInt, [raised, (32 - width).into()])
    }

    /// The even fields of `width` bits, and the odd ones shifted onto them.
    fn alternate_fields(&mut self, word: Operand, width: u32) -> [Operand; 2] {
        let even = u32::MAX / ((1 << width) + 1);
        let shifted = self.op(LshrInt, [word, width.into()]);
        [word, shifted].map(|it| self.op(AndInt, [it, even.into()]))
    }

    fn population(&mut self, word: Operand) -> Operand {
        let bytes = [1, 2, 4].into_iter().fold(word, |counts, width| {
            let halves = self.alternate_fields(counts, width);
            self.op(AddInt, halves)
        });
        let sums = self.op(MulloInt, [bytes, 0x0101_0101.into()]);
        self.op(LshrInt, [sums, 24.into()])
    }

    fn biased_exponent(&mut self, integer: Operand) -> Operand {
        let float = self.op(UintToFlt, [integer]);
        self.op(LshrInt, [float, FRACTION_BITS.into()])
    }

    /// From 0.5 to 1, floats have the spacing of subnormal halves. Both conversions use that.
    fn widen_half(&mut self, half: Operand) -> Operand {
        let magnitude = self.op(AndInt, [half, (HALF_SIGN - 1).into()]);
        let is_special = self.op(SetgeUint, [magnitude, HALF_INFINITY.into()]);
        let rebias = self.select_word(is_special, (2 * REBIAS).into(), REBIAS.into());
        let shifted = self.op(LshlInt, [magnitude, DROPPED_BITS.into()]);
        let normal = self.op(AddInt, [shifted, rebias]);
        let raised = self.op(OrInt, [magnitude, 0.5.into()]);
        let subnormal = self.op(Add, [raised, (-0.5).into()]);
        let is_normal = self.op(SetgeUint, [magnitude, HALF_LEAST_NORMAL.into()]);
        let unsigned = self.select_word(is_normal, normal, subnormal);
        let sign = self.op(AndInt, [half, HALF_SIGN.into()]);
        let sign = self.op(LshlInt, [sign, 16.into()]);
        self.op(OrInt, [unsigned, sign])
    }

    /// `x` has been rounded to a value that a half holds.
    fn narrow_to_half(&mut self, x: Operand) -> Operand {
        let magnitude = self.absolute(x);
        let is_special = self.op(SetgeUint, [magnitude, f32::INFINITY.into()]);
        let rebias = self.select_word(is_special, (2 * REBIAS).into(), REBIAS.into());
        let rebiased = self.op(SubInt, [magnitude, rebias]);
        let normal = self.op(LshrInt, [rebiased, DROPPED_BITS.into()]);
        let raised = self.op(Add, [magnitude, 0.5.into()]);
        let subnormal = self.op(SubInt, [raised, 0.5.into()]);
        let is_normal = self.op(SetgeUint, [magnitude, 2f32.powi(-14).into()]);
        let unsigned = self.select_word(is_normal, normal, subnormal);
        let sign = self.op(LshrInt, [x, 16.into()]);
        let sign = self.op(AndInt, [sign, HALF_SIGN.into()]);
        self.op(OrInt, [unsigned, sign])
    }
}
