//! Conversions between floats of 32 bits and integers.

use super::Op::*;
use super::float::{BIAS, FRACTION_BITS};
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
        // The top word decides the rounding, with a sticky bit for the others.
        let zeros = self.count_zeros(&extended, true);
        let mut normal = self.shift_left(&extended, zeros);
        let top = normal.words.pop().unwrap_or(ZERO);
        let rest = (normal.words.iter()).fold(ZERO, |any, &word| self.op(Or, [any, word]));
        let sticky = self.op(UMin, [rest, 1.into()]);
        let top = self.op(Or, [top, sticky]);
        let rounded = self.op(UToF, [top]);
        let mut exponent = self.op(Sub, [(extended.bits - 32).into(), zeros]);
        if extended.bits > BIAS + 32 {
            exponent = self.op(SMin, [exponent, BIAS.into()]);
        }
        let factor = self.power_of_two(exponent);
        self.op(FMul, [rounded, factor])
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
        let too_high = 2f32.powi((bits - u32::from(sign == Signed)) as i32);
        let lowest = if sign == Signed { -too_high } else { 0.0 };
        let [least, greatest] = Self::bounds(bits, sign);
        let exceptions = [
            (FGe, [x, too_high.into()], greatest),
            (FGe, [lowest.into(), x], least),
            (FNe, [x, x], WideValue::constant(bits, 0)),
        ];
        let plain = self.float_to_integer(x, bits, sign);
        (exceptions.into_iter()).fold(plain, |otherwise, (test, sources, then)| {
            let holds = self.op(test, sources);
            self.select(holds, &then, &otherwise)
        })
    }
}
