//! Shifts, counts and fields of bits, on integers of any width.

use super::integer::{Number, Signedness};
use super::{Selector, ZERO};
use crate::back::ir::Datum;
use crate::isa::generated::terascale::Opcode::*;

impl Selector {
    /// The high word of `high:low` after a shift left by `count`, which is below 32.
    fn funnel_word(&mut self, high: Datum, low: Datum, count: Datum) -> Datum {
        match count.constant() {
            _ if low == ZERO => self.op(LshlInt, [high, count]),
            Some(0) => high,
            Some(count) => self.op(BitAlignInt, [high, low, (32 - count).into()]),
            None => {
                let low = self.op(BitAlignInt, [high, low, 1.into()]);
                let (high, rest) = (self.op(LshrInt, [high, 1.into()]), self.not(count));
                self.op(BitAlignInt, [high, low, rest])
            }
        }
    }

    /// Moves a number by the whole words in `count`. `word` gives a word of a number that has moved
    /// by a distance.
    fn shift_words(
        &mut self,
        mut number: Number,
        count: Datum,
        word: impl Fn(&Number, usize, usize) -> Datum,
    ) -> Number {
        let words = number.words.len();
        for distance in (0..).map(|it| 1 << it).take_while(|&it| it < words) {
            let moves = self.op(AndInt, [count, (32 * distance as u32).into()]);
            let moved = Number::from_fn(number.bits, |index| word(&number, index, distance));
            number = self.choose(moves, &moved, &number);
        }
        number
    }

    /// The count within a word. A count past a number's width gives an undefined result.
    fn count_in_word(&mut self, number: &Number, count: Datum) -> Datum {
        match number.bits <= 32 && count.constant().is_none() {
            true => count,
            false => self.op(AndInt, [count, 31.into()]),
        }
    }

    pub fn shift_left(&mut self, number: &Number, count: Datum) -> Number {
        let below = |number: &Number, index: usize, distance| {
            (index.checked_sub(distance)).map_or(ZERO, |it| number.word(it))
        };
        let part = self.count_in_word(number, count);
        let shifted = Number::from_fn(number.bits, |index| {
            self.funnel_word(number.word(index), below(number, index, 1), part)
        });
        let shifted = self.shift_words(shifted, count, below);
        self.wrap(shifted)
    }

    pub fn shift_right(&mut self, number: &Number, count: Datum, sign: Signedness) -> Number {
        let filled = self.filled(number, sign);
        let (part, last) = (self.count_in_word(number, count), filled.words.len() - 1);
        let (opcode, fill) = match sign {
            Signedness::Signed => (AshrInt, self.op(AshrInt, [filled.word(last), 31.into()])),
            Signedness::Unsigned => (LshrInt, ZERO),
        };
        let shifted = Number::from_fn(number.bits, |index| match index == last {
            true => self.op(opcode, [filled.word(index), part]),
            false => self.op(
                BitAlignInt,
                [filled.word(index + 1), filled.word(index), part],
            ),
        });
        let shifted = self.shift_words(shifted, count, |number, index, distance| {
            *number.words.get(index + distance).unwrap_or(&fill)
        });
        self.wrap(shifted)
    }

    /// Shifts `high:low` by `count` modulo their width, and keeps the half that the bits move into.
    pub fn funnel(&mut self, high: &Number, low: &Number, count: &Number, left: bool) -> Number {
        let bits = high.bits;
        if bits == 32 && !left {
            return self
                .op(BitAlignInt, [high.low(), low.low(), count.low()])
                .into();
        }
        let width = Number::narrow(bits, bits.into());
        let count = self.divide(count, &width, Signedness::Unsigned).1.low();
        let mut both = Number::constant(2 * bits, 0);
        self.deposit(&mut both, 0, low);
        self.deposit(&mut both, bits, high);
        let shifted = match left {
            true => self.shift_left(&both, count),
            false => self.shift_right(&both, count, Signedness::Unsigned),
        };
        self.extract(&shifted, if left { bits } else { 0 }, bits)
    }

    /// The `bits` bits of `whole` from `first` on.
    pub fn extract(&mut self, whole: &Number, first: u32, bits: u32) -> Number {
        let (skipped, count) = ((first / 32) as usize, first % 32);
        let field = Number::from_fn(bits, |index| {
            let crosses = count + bits - 32 * index as u32 > 32;
            let high = if crosses {
                whole.word(skipped + index + 1)
            } else {
                ZERO
            };
            self.op(
                BitAlignInt,
                [high, whole.word(skipped + index), count.into()],
            )
        });
        self.wrap(field)
    }

    /// Puts `part` in `whole` at bit `first`, where that has only zeros.
    pub fn deposit(&mut self, whole: &mut Number, first: u32, part: &Number) {
        let roomy = Number::from_fn(part.bits + first % 32, |it| part.word(it));
        let shifted = self.shift_left(&roomy, (first % 32).into());
        let words = whole.words.iter_mut().skip((first / 32) as usize);
        for (word, added) in words.zip(shifted.words) {
            *word = self.op(OrInt, [*word, added]);
        }
    }

    pub fn count_ones(&mut self, number: &Number) -> Datum {
        number.words.iter().fold(ZERO, |sum, &word| {
            let ones = self.op(BcntInt, [word]);
            self.op(AddInt, [sum, ones])
        })
    }

    /// The zeros above the highest set bit, or else below the lowest.
    pub fn count_zeros(&mut self, number: &Number, leading: bool) -> Datum {
        let (opcode, total) = (if leading { FfbhUint } else { FfblInt }, number.words.len());
        let padding = if leading {
            number.bits.wrapping_neg() % 32
        } else {
            0
        };
        // Both instructions give all ones for 0, and that stays the greatest.
        let count = (0..total).fold((number.bits + padding).into(), |least, index| {
            let passed = if leading { total - 1 - index } else { index };
            let within = self.op(opcode, [number.word(index)]);
            let count = self.op(OrInt, [within, (32 * passed as u32).into()]);
            self.op(MinUint, [least, count])
        });
        self.op(SubInt, [count, padding.into()])
    }

    pub fn reverse_bits(&mut self, number: &Number) -> Number {
        self.reverse(number, |this, word| this.op(BfrevInt, [word]))
    }

    pub fn reverse_bytes(&mut self, number: &Number) -> Number {
        self.reverse(number, |this, word| {
            let [odd, even] = [8, 24].map(|it: u32| this.op(BitAlignInt, [word, word, it.into()]));
            this.op(BfiInt, [0x00ff_00ff.into(), even, odd])
        })
    }

    fn reverse(&mut self, number: &Number, of_word: fn(&mut Self, Datum) -> Datum) -> Number {
        let (last, filled) = (number.words.len() - 1, number.bits.next_multiple_of(32));
        let reversed = Number::from_fn(filled, |index| of_word(self, number.word(last - index)));
        self.extract(&reversed, filled - number.bits, number.bits)
    }
}
