//! Conversions between floats of 32 bits and integers.

use super::Op::*;
use super::float::{BIAS, FRACTION_BITS, GREATER, LESS, UNORDERED};
use super::fold::low_bits;
use super::integer::{Signedness, Signedness::Signed, Signedness::Unsigned, WideValue};
use super::{SIGN, Selector, TargetLowering, ZERO};
use crate::back::ir::Operand;

impl<T: TargetLowering> Selector<T> {
    /// Rounds to nearest.
    pub fn integer_to_float(&mut self, value: &WideValue, sign: Signedness) -> Operand {
        let extended = self.extend_to_words(value, sign);
        if let [word] = extended.words[..] {
            return self.op(if sign == Signed { SToF } else { UToF }, [word]);
        }
        if sign == Signed {
            let magnitude = self.magnitude(&extended);
            let unsigned = self.integer_to_float(&magnitude, Unsigned);
            return self.copy_sign(unsigned, extended.word(extended.words.len() - 1));
        }
        let (top, mut exponent) = self.leading_words(&extended, 1);
        let rounded = self.op(UToF, [top.low()]);
        if extended.bits > BIAS + 32 {
            exponent = self.op(SMin, [exponent, BIAS.into()]);
        }
        let factor = self.power_of_two(exponent);
        self.op(FMul, [rounded, factor])
    }

    /// The first `count` words from the highest set bit of `value`, and the power of two that they count.
    /// They decide its rounding, since their last bit is sticky.
    pub fn leading_words(&mut self, value: &WideValue, count: usize) -> (WideValue, Operand) {
        let zeros = self.count_zeros(value, true);
        let normal = self.shift_left(value, zeros);
        let (rest, top) = normal.words.split_at(normal.words.len() - count);
        let rest = rest
            .iter()
            .fold(ZERO, |any, &word| self.op(Or, [any, word]));
        let (mut top, sticky) = (
            WideValue::of_words(top.iter().copied()),
            self.op(UMin, [rest, 1.into()]),
        );
        top.words[0] = self.op(Or, [top.low(), sticky]);
        let exponent = self.op(Sub, [(value.bits - top.bits).into(), zeros]);
        (top, exponent)
    }

    /// Rounds towards zero. The result is unspecified if it is out of range.
    pub fn float_to_integer(&mut self, x: Operand, bits: u32, sign: Signedness) -> WideValue {
        if bits <= 32 {
            let whole = self.op(Trunc, [x]);
            let word = self.op(if sign == Signed { FToS } else { FToU }, [whole]);
            return self.clear_high_bits(WideValue::narrow(bits, word));
        }
        let biased = self.op(UBfe, [x, FRACTION_BITS.into(), 8.into()]);
        let exponent = self.op(Sub, [biased, (BIAS + FRACTION_BITS).into()]);
        let fraction = self.op(And, [x, low_bits(FRACTION_BITS).into()]);
        let digits = self.op(Or, [fraction, (1 << FRACTION_BITS).into()]);
        let up = self.op(SMax, [exponent, ZERO]);
        let down = self.op(Sub, [up, exponent]);
        let down = self.op(UMin, [down, 31.into()]);
        let digits = self.op(LShr, [digits, down]);
        let magnitude = self.shift_left(&WideValue::narrow(bits, digits), up);
        let is_negative = match sign {
            Signed => self.op(UGe, [x, SIGN.into()]),
            Unsigned => ZERO,
        };
        self.negate_if(is_negative, &magnitude)
    }

    /// The same, but it saturates, and a NaN gives 0.
    pub fn float_to_integer_saturating(
        &mut self,
        x: Operand,
        bits: u32,
        sign: Signedness,
    ) -> WideValue {
        let plain = self.float_to_integer(x, bits, sign);
        self.saturate(plain, sign, |this, outcomes, bound| {
            let bound = Operand::from(bound as f32);
            match outcomes {
                GREATER => this.op(FGe, [x, bound]),
                LESS => this.op(FGe, [bound, x]),
                _ => this.op(FNe, [x, x]),
            }
        })
    }

    /// Corrects the `plain` conversion of a number that is out of range. `reaches` tests whether that is
    /// `GREATER` or `LESS` than a bound or equal to it, or `UNORDERED`.
    pub fn saturate(
        &mut self,
        plain: WideValue,
        sign: Signedness,
        reaches: impl Fn(&mut Self, u32, f64) -> Operand,
    ) -> WideValue {
        let too_high = 2f64.powi((plain.bits - u32::from(sign == Signed)) as i32);
        let lowest = if sign == Signed { -too_high } else { 0.0 };
        let [least, greatest] = Self::bounds(plain.bits, sign);
        let exceptions = [
            (GREATER, too_high, greatest),
            (LESS, lowest, least),
            (UNORDERED, 0.0, WideValue::constant(plain.bits, 0)),
        ];
        (exceptions.into_iter()).fold(plain, |otherwise, (outcome, bound, then)| {
            let holds = reaches(self, outcome, bound);
            self.select(holds, &then, &otherwise)
        })
    }
}
