//! Division of integers, for which the chips have no instruction.

use super::Op::*;
use super::integer::{Signedness, Signedness::Unsigned, WideValue};
use super::{Selector, TargetLowering, ZERO};
use crate::back::ir::Operand;

/// 2^32 - 2048, so that a reciprocal that is two floats off still gives too small an estimate. The
/// method is Rodeheffer's, in "Software Integer Division" (2008).
const RECIPROCAL_SCALE: f32 = 4_294_965_248.0;

impl<T: TargetLowering> Selector<T> {
    /// The quotient and the remainder. They are unspecified for a divisor of 0.
    pub fn divide(
        &mut self,
        a: &WideValue,
        b: &WideValue,
        sign: Signedness,
    ) -> (WideValue, WideValue) {
        if sign == Signedness::Signed
            && let Some(quotient) = self.divide_by_positive(a, b)
        {
            let product = self.multiply(&quotient, b);
            return (quotient, self.subtract(a, &product));
        } else if sign == Signedness::Signed {
            let signs = [a, b].map(|it| self.is_negative(it));
            let (a, b) = (self.negate_if(signs[0], a), self.negate_if(signs[1], b));
            let (quotient, remainder) = self.divide(&a, &b, Unsigned);
            let differ = self.op(Xor, signs);
            return (
                self.negate_if(differ, &quotient),
                self.negate_if(signs[0], &remainder),
            );
        }
        if let Some(count) = b.power_of_two() {
            let below = self.subtract(b, &WideValue::constant(b.bits, 1));
            let quotient = self.shift_right(a, count.into(), Unsigned);
            return (quotient, self.bitwise(And, a, &below));
        }
        let high_words = a.words[1..].iter().chain(&b.words[1..]);
        let is_wide = high_words.fold(ZERO, |any, &word| self.op(Or, [any, word]));
        let divide = |this: &mut Self, is_wide| match is_wide {
            true => this.divide_by_bits(a, b),
            false => {
                let words = this.divide_words(a.low(), b.low());
                Vec::from(words.map(|it| this.clear_high_bits(WideValue::narrow(a.bits, it))))
            }
        };
        let results = match is_wide.constant() {
            Some(known) => divide(self, known != 0),
            None => self.if_else(is_wide, &[a.bits; 2], divide),
        };
        (results[0].clone(), results[1].clone())
    }

    /// A signed quotient, if `b` is a power of two, or a positive constant of one word.
    fn divide_by_positive(&mut self, a: &WideValue, b: &WideValue) -> Option<WideValue> {
        if let Some(count) = b.power_of_two().filter(|it| (1..a.bits - 1).contains(it)) {
            // Adding `b - 1` to a negative number makes the shift round towards zero.
            let sign = match count {
                1 => a.clone(),
                _ => self.shift_right(a, (a.bits - 1).into(), Signedness::Signed),
            };
            let bias = self.shift_right(&sign, (a.bits - count).into(), Unsigned);
            let sum = self.add(a, &bias);
            return Some(self.shift_right(&sum, count.into(), Signedness::Signed));
        }
        let is_positive = |it: &u32| a.bits <= 32 && *it > 2 && it >> (a.bits - 1) == 0;
        let divisor = u64::from(b.low().constant().filter(is_positive)?);
        // The least shift whose factor is exact enough (Granlund and Montgomery, section 5).
        let factor_for = |shift: u32| (1 << (32 + shift)) / divisor + 1;
        let shift = (0..32).find(|&it| factor_for(it) * divisor - (1 << (32 + it)) <= 2 << it)?;
        let (x, factor) = (
            self.extend_to_words(a, Signedness::Signed).low(),
            factor_for(shift) as u32,
        );
        let mut high = self.op(SMulHi, [x, factor.into()]);
        if factor.cast_signed() < 0 {
            high = self.op(Add, [high, x]);
        }
        let terms = [
            self.op(AShr, [high, shift.into()]),
            self.op(LShr, [high, 31.into()]),
        ];
        let quotient = self.op(Add, terms);
        Some(self.clear_high_bits(WideValue::narrow(a.bits, quotient)))
    }

    fn divide_words(&mut self, a: Operand, b: Operand) -> [Operand; 2] {
        let remainder_of = |this: &mut Self, quotient| {
            let product = this.op(Mul, [quotient, b]);
            this.op(Sub, [a, product])
        };
        if let Some(divisor @ 2..) = b.constant() {
            let quotient = self.divide_by_constant(a, divisor);
            return [quotient, remainder_of(self, quotient)];
        }
        let real = self.op(UToF, [b]);
        let reciprocal = self.op(Rcp, [real]);
        let scaled = self.op(FMul, [reciprocal, RECIPROCAL_SCALE.into()]);
        let estimate = self.float_to_integer(scaled, 32, Unsigned).low();
        // One Newton iteration leaves the quotient at most 2 too small.
        let negated = self.op(Sub, [ZERO, b]);
        let error = self.op(Mul, [negated, estimate]);
        let correction = self.op(UMulHi, [estimate, error]);
        let inverse = self.op(Add, [estimate, correction]);
        let mut quotient = self.op(UMulHi, [a, inverse]);
        let mut remainder = remainder_of(self, quotient);
        for _ in 0..2 {
            let is_short = self.op(UGe, [remainder, b]);
            let less = self.op(Sub, [remainder, b]);
            quotient = self.op(Sub, [quotient, is_short]);
            remainder = self.op(UMin, [remainder, less]);
        }
        [quotient, remainder]
    }

    /// Granlund and Montgomery, "Division by Invariant Integers using Multiplication" (1994).
    fn divide_by_constant(&mut self, a: Operand, divisor: u32) -> Operand {
        let (log, divisor) = ((divisor - 1).ilog2(), u128::from(divisor));
        let factor = (1u128 << (32 + log)).div_ceil(divisor);
        let excess = factor * divisor - (1 << (32 + log));
        if excess << self.width(a) <= 1 << (32 + log) {
            let high = self.op(UMulHi, [a, (factor as u32).into()]);
            return self.op(LShr, [high, log.into()]);
        }
        // This factor has 33 bits, so its top bit is added separately.
        let factor = (1u128 << (33 + log)).div_ceil(divisor);
        let high = self.op(UMulHi, [a, (factor as u32).into()]);
        let rest = self.op(Sub, [a, high]);
        let half = self.op(LShr, [rest, 1.into()]);
        let sum = self.op(Add, [half, high]);
        self.op(LShr, [sum, log.into()])
    }

    /// Long division, with one iteration for each bit that the quotient can have.
    fn divide_by_bits(&mut self, a: &WideValue, b: &WideValue) -> Vec<WideValue> {
        let zeros = [b, a].map(|it| self.count_zeros(it, true));
        let distance = self.op(Sub, zeros);
        let distance = self.op(SMax, [distance, ZERO]);
        let aligned = self.shift_left(b, distance);
        let start = [
            WideValue::constant(a.bits, 0),
            a.clone(),
            aligned,
            distance.into(),
        ];
        let mut results = self.do_while(&start, |this, state| {
            let (quotient, remainder, divisor) = (&state[0], &state[1], &state[2]);
            let fits = this.is_greater(remainder, divisor, Unsigned, true);
            let less = this.subtract(remainder, divisor);
            let (doubled, bit) = (
                this.shift_left(quotient, 1.into()),
                this.mask_to_boolean(fits),
            );
            let left = this.op(Sub, [state[3].low(), 1.into()]);
            let next = vec![
                this.bitwise(Or, &doubled, &bit),
                this.select(fits, &less, remainder),
                this.shift_right(divisor, 1.into(), Unsigned),
                left.into(),
            ];
            (next, this.op(SGe, [left, ZERO]))
        });
        results.truncate(2);
        results
    }
}
