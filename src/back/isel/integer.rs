//! Integers of any width, expanded into words: arithmetic, comparisons, extension and truncation.

use smallvec::SmallVec;

use super::Op::{self, *};
use super::fold::low_bits;
use super::{ONES, Selector, TargetLowering, ZERO};
use crate::back::ir::Operand;

/// The bits of an integer, a float or a pointer, the lowest word first. Those past `bits` are 0.
#[derive(Clone, Debug)]
pub(crate) struct WideValue {
    pub bits: u32,
    pub words: SmallVec<[Operand; 2]>,
}

impl WideValue {
    pub fn from_fn(bits: u32, word: impl FnMut(usize) -> Operand) -> WideValue {
        let words = (0..bits.div_ceil(32) as usize).map(word).collect();
        WideValue { bits, words }
    }

    pub fn of_words(words: impl IntoIterator<Item = Operand>) -> WideValue {
        let words: SmallVec<_> = words.into_iter().collect();
        let bits = 32 * words.len() as u32;
        WideValue { bits, words }
    }

    /// `value`, sign-extended or truncated.
    pub fn constant(bits: u32, value: i64) -> WideValue {
        WideValue::from_fn(bits, |index| {
            let first = 32 * index as u32;
            (value.unbounded_shr(first) as u32 & low_bits(bits - first)).into()
        })
    }

    /// A word of which only the low `bits` can be set.
    pub fn narrow(bits: u32, word: Operand) -> WideValue {
        WideValue::from_fn(bits, |index| if index == 0 { word } else { ZERO })
    }

    /// A word, or 0 past the last.
    pub fn word(&self, index: usize) -> Operand {
        self.words.get(index).copied().unwrap_or(ZERO)
    }

    pub fn low(&self) -> Operand {
        self.word(0)
    }

    /// The exponent, if it is a constant power of two.
    pub fn power_of_two(&self) -> Option<u32> {
        let mut set = (0..).zip(&self.words).filter(|it| *it.1 != ZERO);
        let (index, word) = set.next().filter(|_| set.next().is_none())?;
        let word = word.constant().filter(|it| it.is_power_of_two())?;
        Some(32 * index + word.ilog2())
    }
}

impl From<Operand> for WideValue {
    fn from(word: Operand) -> WideValue {
        WideValue::narrow(32, word)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Signedness {
    Unsigned,
    Signed,
}

impl<T: TargetLowering> Selector<T> {
    /// The target's own way to apply `op` to values of several words.
    pub(super) fn wide(&mut self, op: Op, a: &WideValue, b: &WideValue) -> Option<WideValue> {
        let result = T::wide(self, op, Some(a).filter(|it| it.bits > 32)?, b)?;
        Some(self.clear_high_bits(result))
    }

    /// Restores the rule that the bits past the value's width are 0.
    pub fn clear_high_bits(&mut self, mut value: WideValue) -> WideValue {
        if let Some(top) = value.words.last_mut() {
            let kept = low_bits((value.bits - 1) % 32 + 1);
            *top = self.op(And, [*top, kept.into()]);
        }
        value
    }

    pub fn resize(&mut self, value: &WideValue, bits: u32, sign: Signedness) -> WideValue {
        let mut words = value.words.clone();
        let mut fill = ZERO;
        if let Some(top) = words.last_mut()
            && sign == Signedness::Signed
            && bits > value.bits
        {
            if !value.bits.is_multiple_of(32) {
                *top = self.op(SBfe, [*top, ZERO, (value.bits % 32).into()]);
            }
            fill = self.op(AShr, [*top, 31.into()]);
        }
        words.resize(bits.div_ceil(32) as usize, fill);
        self.clear_high_bits(WideValue { bits, words })
    }

    /// Whether the second word of `value` is known to repeat the sign of the first.
    pub fn is_sign_extended(&self, value: &WideValue) -> bool {
        match (value.low(), value.word(1)) {
            (low, ZERO) => self.width(low) < 32,
            (Operand::Constant(low), ONES) => low.cast_signed() < 0,
            (low, high) => self.def(high) == Some((AShr, [low, 31.into(), ZERO])),
        }
    }

    /// Extends a value to a whole number of words.
    pub fn extend_to_words(&mut self, value: &WideValue, sign: Signedness) -> WideValue {
        self.resize(value, value.bits.next_multiple_of(32), sign)
    }

    /// Applies a bitwise instruction to each word.
    pub fn bitwise(&mut self, op: Op, a: &WideValue, b: &WideValue) -> WideValue {
        WideValue::from_fn(a.bits, |it| self.op(op, [a.word(it), b.word(it)]))
    }

    /// `then` if `condition` is not 0.
    pub fn select(
        &mut self,
        condition: Operand,
        then: &WideValue,
        otherwise: &WideValue,
    ) -> WideValue {
        WideValue::from_fn(then.bits, |it| {
            self.select_word(condition, then.word(it), otherwise.word(it))
        })
    }

    pub fn select_word(
        &mut self,
        condition: Operand,
        then: Operand,
        otherwise: Operand,
    ) -> Operand {
        self.op(IfZero, [condition, otherwise, then])
    }

    /// The `i1` for a mask.
    pub fn mask_to_boolean(&mut self, mask: Operand) -> WideValue {
        WideValue::narrow(1, self.op(And, [mask, 1.into()]))
    }

    pub fn add(&mut self, a: &WideValue, b: &WideValue) -> WideValue {
        self.with_carries(Add, Carry, a, b)
    }

    pub fn subtract(&mut self, a: &WideValue, b: &WideValue) -> WideValue {
        self.with_carries(Sub, Borrow, a, b)
    }

    fn with_carries(&mut self, plain: Op, carries: Op, a: &WideValue, b: &WideValue) -> WideValue {
        if let Some(result) = self.wide(plain, a, b) {
            return result;
        }
        let mut carry = ZERO;
        let result = WideValue::from_fn(a.bits, |index| {
            let pair = [a.word(index), b.word(index)];
            let partial = [self.op(plain, pair), carry];
            if index + 1 < a.words.len() {
                let both = [self.op(carries, pair), self.op(carries, partial)];
                carry = self.op(Or, both);
            }
            self.op(plain, partial)
        });
        self.clear_high_bits(result)
    }

    pub fn multiply(&mut self, a: &WideValue, b: &WideValue) -> WideValue {
        if let Some(count) = b.power_of_two().filter(|_| a.bits > 32) {
            return self.shift_left(a, count.into());
        } else if a.bits == 64
            && self.is_sign_extended(a)
            && self.is_sign_extended(b)
            && self.width(a.word(1)) > 0
        {
            return WideValue::of_words([Mul, SMulHi].map(|it| self.op(it, [a.low(), b.low()])));
        }
        let mut sum = WideValue::constant(a.bits, 0);
        for (shift, &factor) in b.words.iter().enumerate() {
            for (op, shift) in [(Mul, shift), (UMulHi, shift + 1)] {
                let row = WideValue::from_fn(a.bits, |index| match index.checked_sub(shift) {
                    Some(index) => self.op(op, [a.word(index), factor]),
                    None => ZERO,
                });
                sum = self.add(&sum, &row);
            }
        }
        sum
    }

    /// Returns a mask.
    pub fn is_equal(&mut self, a: &WideValue, b: &WideValue) -> Operand {
        if let Some(mask) = self.wide(Eq, a, b) {
            return mask.low();
        }
        (0..a.words.len()).fold(ONES, |all, index| {
            let equal = self.op(Eq, [a.word(index), b.word(index)]);
            self.op(And, [all, equal])
        })
    }

    /// Returns a mask.
    pub fn is_unequal(&mut self, a: &WideValue, b: &WideValue) -> Operand {
        let is_equal = self.is_equal(a, b);
        self.not(is_equal)
    }

    pub fn not(&mut self, word: Operand) -> Operand {
        self.op(Xor, [word, ONES])
    }

    /// Returns a mask.
    pub fn is_greater(
        &mut self,
        a: &WideValue,
        b: &WideValue,
        sign: Signedness,
        or_equal: bool,
    ) -> Operand {
        let (a, b) = (self.extend_to_words(a, sign), self.extend_to_words(b, sign));
        let comparison = |is_signed, or_equal| match (is_signed, or_equal) {
            (true, true) => SGe,
            (true, false) => SGt,
            (false, true) => UGe,
            (false, false) => UGt,
        };
        let is_signed = sign == Signedness::Signed;
        if let Some(mask) = self.wide(comparison(is_signed, or_equal), &a, &b) {
            return mask.low();
        }
        (0..a.words.len()).fold(ZERO, |lower, index| {
            let op = comparison(
                is_signed && index + 1 == a.words.len(),
                or_equal && index == 0,
            );
            let pair = [a.word(index), b.word(index)];
            let here = self.op(op, pair);
            if index == 0 {
                return here;
            }
            let equal = self.op(Eq, pair);
            self.select_word(equal, lower, here)
        })
    }

    /// Returns a mask.
    pub fn is_negative(&mut self, value: &WideValue) -> Operand {
        let extended = self.extend_to_words(value, Signedness::Signed);
        self.op(SGt, [ZERO, extended.word(extended.words.len() - 1)])
    }

    /// The maximum if `greater`, and otherwise the minimum.
    pub fn min_max(
        &mut self,
        a: &WideValue,
        b: &WideValue,
        sign: Signedness,
        greater: bool,
    ) -> WideValue {
        if a.bits > 32 {
            let first_is_greater = self.is_greater(a, b, sign, false);
            let (then, otherwise) = if greater { (a, b) } else { (b, a) };
            return self.select(first_is_greater, then, otherwise);
        }
        let op = match (sign, greater) {
            (Signedness::Signed, true) => SMax,
            (Signedness::Signed, false) => SMin,
            (Signedness::Unsigned, true) => UMax,
            (Signedness::Unsigned, false) => UMin,
        };
        let pair = [a, b].map(|it| self.extend_to_words(it, sign).low());
        let chosen = self.op(op, pair);
        self.clear_high_bits(WideValue::narrow(a.bits, chosen))
    }

    /// Negates `value` if `mask` is all ones.
    pub fn negate_if(&mut self, mask: Operand, value: &WideValue) -> WideValue {
        let mask = WideValue::from_fn(value.bits, |_| mask);
        let inverted = self.bitwise(Xor, value, &mask);
        self.subtract(&inverted, &mask)
    }

    pub fn magnitude(&mut self, value: &WideValue) -> WideValue {
        let is_negative = self.is_negative(value);
        self.negate_if(is_negative, value)
    }

    /// The least and the greatest integer of a width.
    pub fn bounds(bits: u32, sign: Signedness) -> [WideValue; 2] {
        let value_bits = bits - u32::from(sign == Signedness::Signed);
        let below = |bits: u32, index: usize| low_bits(bits.saturating_sub(32 * index as u32));
        [
            WideValue::from_fn(bits, |it| (below(bits, it) ^ below(value_bits, it)).into()),
            WideValue::from_fn(bits, |it| below(value_bits, it).into()),
        ]
    }

    /// A sum or difference, and a mask for whether it overflowed.
    pub fn overflowing(
        &mut self,
        a: &WideValue,
        b: &WideValue,
        sign: Signedness,
        subtracts: bool,
    ) -> (WideValue, Operand) {
        let result = match subtracts {
            true => self.subtract(a, b),
            false => self.add(a, b),
        };
        // Without overflow, the sign of `b` says on which side of `a` the result lies.
        let (high, low) = if subtracts {
            (&result, a)
        } else {
            (a, &result)
        };
        let mut overflowed = self.is_greater(high, low, sign, false);
        if sign == Signedness::Signed {
            let is_negative = self.is_negative(b);
            overflowed = self.op(Xor, [overflowed, is_negative]);
        }
        (result, overflowed)
    }

    pub fn saturating(
        &mut self,
        a: &WideValue,
        b: &WideValue,
        sign: Signedness,
        subtracts: bool,
    ) -> WideValue {
        let (result, overflowed) = self.overflowing(a, b, sign, subtracts);
        let is_too_low = match sign {
            Signedness::Signed => self.is_negative(a),
            Signedness::Unsigned => u32::from(subtracts).into(),
        };
        let [least, greatest] = Self::bounds(a.bits, sign);
        let bound = self.select(is_too_low, &least, &greatest);
        self.select(overflowed, &bound, &result)
    }

    /// A product, and a mask for whether it overflowed.
    pub fn overflowing_product(
        &mut self,
        a: &WideValue,
        b: &WideValue,
        sign: Signedness,
    ) -> (WideValue, Operand) {
        let [wide_a, wide_b] = [a, b].map(|it| self.resize(it, 2 * a.bits, sign));
        let whole = self.multiply(&wide_a, &wide_b);
        let product = self.resize(&whole, a.bits, sign);
        let again = self.resize(&product, whole.bits, sign);
        let fits = self.is_equal(&whole, &again);
        (product, self.not(fits))
    }
}
