//! Conversions between floats of 32 bits and integers.

use super::float::{BIAS, FRACTION_BITS};
use super::fold::low_bits;
use super::integer::{Signedness, Signedness::Signed, Signedness::Unsigned, WideValue};
use super::{SIGN, Selector, ZERO};
use crate::back::ir::Operand;
use crate::isa::generated::terascale::Opcode::*;

impl Selector {
    /// Rounds to nearest.
    pub fn integer_to_float(&mut self, value: &WideValue, sign: Signedness) -> Operand {
        let extended = self.extend_to_words(value, sign);
        if let [word] = extended.words[..] {
            return self.op(if sign == Signed { IntToFlt } else { UintToFlt }, [word]);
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
        let rest = (normal.words.iter()).fold(ZERO, |any, &word| self.op(OrInt, [any, word]));
        let sticky = self.op(MinUint, [rest, 1.into()]);
        let top = self.op(OrInt, [top, sticky]);
        let rounded = self.op(UintToFlt, [top]);
        let mut exponent = self.op(SubInt, [(extended.bits - 32).into(), zeros]);
        if extended.bits > BIAS + 32 {
            exponent = self.op(MinInt, [exponent, BIAS.into()]);
        }
        let factor = self.power_of_two(exponent);
        self.op(MulIeee, [rounded, factor])
    }

    /// Rounds towards zero. The result is unspecified if it is out of range.
    pub fn float_to_integer(&mut self, x: Operand, bits: u32, sign: Signedness) -> WideValue {
        if bits <= 32 {
            let whole = self.op(Trunc, [x]);
            let word = self.op(if sign == Signed { FltToInt } else { FltToUint }, [whole]);
            return self.clear_high_bits(WideValue::narrow(bits, word));
        }
        let biased = self.op(BfeUint, [x, FRACTION_BITS.into(), 8.into()]);
        let exponent = self.op(SubInt, [biased, (BIAS + FRACTION_BITS).into()]);
        let fraction = self.op(AndInt, [x, low_bits(FRACTION_BITS).into()]);
        let digits = self.op(OrInt, [fraction, (1 << FRACTION_BITS).into()]);
        let up = self.op(MaxInt, [exponent, ZERO]);
        let down = self.op(SubInt, [up, exponent]);
        let down = self.op(MinUint, [down, 31.into()]);
        let digits = self.op(LshrInt, [digits, down]);
        let magnitude = self.shift_left(&WideValue::narrow(bits, digits), up);
        let is_negative = match sign {
            Signed => self.op(SetgeUint, [x, SIGN.into()]),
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
            (SetgeDx10, [x, too_high.into()], greatest),
            (SetgeDx10, [lowest.into(), x], least),
            (SetneDx10, [x, x], WideValue::constant(bits, 0)),
        ];
        let plain = self.float_to_integer(x, bits, sign);
        (exceptions.into_iter()).fold(plain, |otherwise, (test, sources, then)| {
            let holds = self.op(test, sources);
            self.select(holds, &then, &otherwise)
        })
    }

    /// The manuals do not say how the instruction rounds, so the value is rounded beforehand.
    pub fn float_to_half(&mut self, x: Operand) -> WideValue {
        const DROPPED_BITS: u32 = FRACTION_BITS - 10;
        let power = |exponent: i32| Operand::from(2f32.powi(exponent));
        let leading = self.op(AndInt, [x, f32::INFINITY.into()]);
        let leading = self.op(MaxUint, [leading, power(-14)]);
        let leading = self.op(MinUint, [leading, power(15)]);
        // Adding this rounds to the precision of a half.
        let large = self.op(AddInt, [leading, (DROPPED_BITS << FRACTION_BITS).into()]);
        let magnitude = self.absolute(x);
        let sum = self.op(Add, [magnitude, large]);
        let rounded = self.float_difference(sum, large);
        // Values too large for a half overflow to infinity.
        let raised = self.op(MulIeee, [rounded, power(112)]);
        let lowered = self.op(MulIeee, [raised, power(-112)]);
        let signed = self.copy_sign(lowered, x);
        let half = self.op(Flt32ToFlt16, [signed]);
        self.clear_high_bits(WideValue::narrow(16, half))
    }
}
