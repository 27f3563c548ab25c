//! Shifts, bit counts and bit fields, on integers of any width.

use super::Op::*;
use super::integer::{Signedness, WideValue};
use super::{Selector, TargetLowering, ZERO};
use crate::back::ir::Operand;

impl<T: TargetLowering> Selector<T> {
    /// The high word of `high:low` after a shift left by `count`, which is below 32.
    fn funnel_word(&mut self, high: Operand, low: Operand, count: Operand) -> Operand {
        match count.constant() {
            _ if low == ZERO => self.op(Shl, [high, count]),
            Some(0) => high,
            Some(count) => self.op(AlignBit, [high, low, (32 - count).into()]),
            None => {
                let low = self.op(AlignBit, [high, low, 1.into()]);
                let (high, rest) = (self.op(LShr, [high, 1.into()]), self.not(count));
                self.op(AlignBit, [high, low, rest])
            }
        }
    }

    /// Shifts by the whole words in `count`. `word` gives one word of a value that is shifted by a
    /// distance in words.
    fn shift_words(
        &mut self,
        mut value: WideValue,
        count: Operand,
        word: impl Fn(&WideValue, usize, usize) -> Operand,
    ) -> WideValue {
        let words = value.words.len();
        for distance in (0..).map(|it| 1 << it).take_while(|&it| it < words) {
            let moves = self.op(And, [count, (32 * distance as u32).into()]);
            let moved = WideValue::from_fn(value.bits, |index| word(&value, index, distance));
            value = self.select(moves, &moved, &value);
        }
        value
    }

    /// The part of a shift count within a word. A count past the value's width gives an undefined
    /// result.
    fn count_in_word(&mut self, value: &WideValue, count: Operand) -> Operand {
        match value.bits <= 32 && count.constant().is_none() {
            true => count,
            false => self.op(And, [count, 31.into()]),
        }
    }

    pub fn shift_left(&mut self, value: &WideValue, count: Operand) -> WideValue {
        if let Some(shifted) = self.wide(Shl, value, &count.into()) {
            return shifted;
        }
        let below = |value: &WideValue, index: usize, distance| {
            (index.checked_sub(distance)).map_or(ZERO, |it| value.word(it))
        };
        let part = self.count_in_word(value, count);
        let shifted = WideValue::from_fn(value.bits, |index| {
            self.funnel_word(value.word(index), below(value, index, 1), part)
        });
        let shifted = self.shift_words(shifted, count, below);
        self.clear_high_bits(shifted)
    }

    pub fn shift_right(
        &mut self,
        value: &WideValue,
        count: Operand,
        sign: Signedness,
    ) -> WideValue {
        let extended = self.extend_to_words(value, sign);
        let (part, last) = (self.count_in_word(value, count), extended.words.len() - 1);
        let (op, fill) = match sign {
            Signedness::Signed => (AShr, self.op(AShr, [extended.word(last), 31.into()])),
            Signedness::Unsigned => (LShr, ZERO),
        };
        if let Some(shifted) = self.wide(op, &extended, &count.into()) {
            return self.resize(&shifted, value.bits, sign);
        }
        let shifted = WideValue::from_fn(value.bits, |index| match index == last {
            true => self.op(op, [extended.word(index), part]),
            false => self.op(
                AlignBit,
                [extended.word(index + 1), extended.word(index), part],
            ),
        });
        let shifted = self.shift_words(shifted, count, |value, index, distance| {
            *value.words.get(index + distance).unwrap_or(&fill)
        });
        self.clear_high_bits(shifted)
    }

    /// A funnel shift, as `llvm.fshl` or `llvm.fshr`.
    pub fn funnel(
        &mut self,
        high: &WideValue,
        low: &WideValue,
        count: &WideValue,
        left: bool,
    ) -> WideValue {
        let bits = high.bits;
        if bits == 32 && !left {
            return self
                .op(AlignBit, [high.low(), low.low(), count.low()])
                .into();
        }
        let width = WideValue::narrow(bits, bits.into());
        let count = self.divide(count, &width, Signedness::Unsigned).1.low();
        let mut both = WideValue::constant(2 * bits, 0);
        self.insert_bits(&mut both, 0, low);
        self.insert_bits(&mut both, bits, high);
        let shifted = match left {
            true => self.shift_left(&both, count),
            false => self.shift_right(&both, count, Signedness::Unsigned),
        };
        self.extract(&shifted, if left { bits } else { 0 }, bits)
    }

    /// The `bits` bits of `whole` from `first` on.
    pub fn extract(&mut self, whole: &WideValue, first: u32, bits: u32) -> WideValue {
        let (skipped, count) = ((first / 32) as usize, first % 32);
        let field = WideValue::from_fn(bits, |index| {
            let crosses = count + bits - 32 * index as u32 > 32;
            let high = if crosses {
                whole.word(skipped + index + 1)
            } else {
                ZERO
            };
            self.op(AlignBit, [high, whole.word(skipped + index), count.into()])
        });
        self.clear_high_bits(field)
    }

    /// Inserts `part` into `whole` at bit `first`. Those bits of `whole` must be 0.
    pub fn insert_bits(&mut self, whole: &mut WideValue, first: u32, part: &WideValue) {
        let roomy = WideValue::from_fn(part.bits + first % 32, |it| part.word(it));
        let shifted = self.shift_left(&roomy, (first % 32).into());
        let words = whole.words.iter_mut().skip((first / 32) as usize);
        for (word, added) in words.zip(shifted.words) {
            *word = self.op(Or, [*word, added]);
        }
    }

    pub fn count_ones(&mut self, value: &WideValue) -> Operand {
        value.words.iter().fold(ZERO, |sum, &word| {
            let ones = self.op(PopCount, [word]);
            self.op(Add, [sum, ones])
        })
    }

    /// Counts leading or trailing zeros.
    pub fn count_zeros(&mut self, value: &WideValue, leading: bool) -> Operand {
        let (op, total) = (if leading { FindHigh } else { FindLow }, value.words.len());
        let padding = if leading {
            value.bits.wrapping_neg() % 32
        } else {
            0
        };
        // Both instructions give all ones for 0, which survives the OR and loses the minimum.
        let count = (0..total).fold((value.bits + padding).into(), |least, index| {
            let passed = if leading { total - 1 - index } else { index };
            let within = self.op(op, [value.word(index)]);
            let count = self.op(Or, [within, (32 * passed as u32).into()]);
            self.op(UMin, [least, count])
        });
        self.op(Sub, [count, padding.into()])
    }

    pub fn reverse_bits(&mut self, value: &WideValue) -> WideValue {
        self.reverse(value, |this, word| this.op(BitReverse, [word]))
    }

    pub fn reverse_bytes(&mut self, value: &WideValue) -> WideValue {
        self.reverse(value, |this, word| {
            let [odd, even] = [8, 24].map(|it: u32| this.op(AlignBit, [word, word, it.into()]));
            this.op(Bfi, [0x00ff_00ff.into(), even, odd])
        })
    }

    fn reverse(
        &mut self,
        value: &WideValue,
        of_word: fn(&mut Self, Operand) -> Operand,
    ) -> WideValue {
        let (last, rounded_bits) = (value.words.len() - 1, value.bits.next_multiple_of(32));
        let reversed = WideValue::from_fn(rounded_bits, |index| {
            of_word(self, value.word(last - index))
        });
        self.extract(&reversed, rounded_bits - value.bits, value.bits)
    }
}
