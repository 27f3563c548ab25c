//! Integers of any width, as words: sums, products, comparisons and changes of width.

use smallvec::SmallVec;

use super::fold::low_bits;
use super::{ONES, Selector, ZERO};
use crate::back::ir::Datum;
use crate::isa::generated::terascale::Opcode::{self, *};

/// The bits of an integer, a float or a pointer, the lowest word first. Those past `bits` are 0.
#[derive(Clone, Debug)]
pub(crate) struct Number {
    pub bits: u32,
    pub words: SmallVec<[Datum; 2]>,
}

impl Number {
    pub fn from_fn(bits: u32, word: impl FnMut(usize) -> Datum) -> Number {
        let words = (0..bits.div_ceil(32) as usize).map(word).collect();
        Number { bits, words }
    }

    /// `value`, extended by its sign or cut.
    pub fn constant(bits: u32, value: i64) -> Number {
        Number::from_fn(bits, |index| {
            let first = 32 * index as u32;
            (value.unbounded_shr(first) as u32 & low_bits(bits - first)).into()
        })
    }

    /// A word of which only the low `bits` can be set.
    pub fn narrow(bits: u32, word: Datum) -> Number {
        Number::from_fn(bits, |index| if index == 0 { word } else { ZERO })
    }

    /// A word, or 0 past the last.
    pub fn word(&self, index: usize) -> Datum {
        self.words.get(index).copied().unwrap_or(ZERO)
    }

    pub fn low(&self) -> Datum {
        self.word(0)
    }
}

impl From<Datum> for Number {
    fn from(word: Datum) -> Number {
        Number::narrow(32, word)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Signedness {
    Unsigned,
    Signed,
}

impl Selector {
    /// Clears what an operation has left past the number's bits.
    pub(super) fn wrap(&mut self, mut number: Number) -> Number {
        if let Some(top) = number.words.last_mut() {
            let kept = low_bits((number.bits - 1) % 32 + 1);
            *top = self.op(AndInt, [*top, kept.into()]);
        }
        number
    }

    pub fn resize(&mut self, number: &Number, bits: u32, sign: Signedness) -> Number {
        let mut words = number.words.clone();
        let mut fill = ZERO;
        if let Some(top) = words.last_mut()
            && sign == Signedness::Signed
            && bits > number.bits
        {
            if !number.bits.is_multiple_of(32) {
                *top = self.op(BfeInt, [*top, ZERO, (number.bits % 32).into()]);
            }
            fill = self.op(AshrInt, [*top, 31.into()]);
        }
        words.resize(bits.div_ceil(32) as usize, fill);
        self.wrap(Number { bits, words })
    }

    /// Extends a number to whole words.
    pub(super) fn filled(&mut self, number: &Number, sign: Signedness) -> Number {
        self.resize(number, number.bits.next_multiple_of(32), sign)
    }

    /// An instruction that treats each bit alike.
    pub fn bitwise(&mut self, opcode: Opcode, a: &Number, b: &Number) -> Number {
        Number::from_fn(a.bits, |it| self.op(opcode, [a.word(it), b.word(it)]))
    }

    /// `then` if `condition` is not 0.
    pub fn choose(&mut self, condition: Datum, then: &Number, otherwise: &Number) -> Number {
        Number::from_fn(then.bits, |it| {
            self.choose_word(condition, then.word(it), otherwise.word(it))
        })
    }

    pub fn choose_word(&mut self, condition: Datum, then: Datum, otherwise: Datum) -> Datum {
        self.op(CndeInt, [condition, otherwise, then])
    }

    /// The truth value of a mask.
    pub fn truth(&mut self, mask: Datum) -> Number {
        Number::narrow(1, self.op(AndInt, [mask, 1.into()]))
    }

    pub fn add(&mut self, a: &Number, b: &Number) -> Number {
        self.with_carries(AddInt, AddcUint, a, b)
    }

    pub fn subtract(&mut self, a: &Number, b: &Number) -> Number {
        self.with_carries(SubInt, SubbUint, a, b)
    }

    fn with_carries(&mut self, plain: Opcode, carries: Opcode, a: &Number, b: &Number) -> Number {
        let mut carry = ZERO;
        let result = Number::from_fn(a.bits, |index| {
            let pair = [a.word(index), b.word(index)];
            let partial = [self.op(plain, pair), carry];
            if index + 1 < a.words.len() {
                let both = [self.op(carries, pair), self.op(carries, partial)];
                carry = self.op(OrInt, both);
            }
            self.op(plain, partial)
        });
        self.wrap(result)
    }

    pub fn multiply(&mut self, a: &Number, b: &Number) -> Number {
        let mut sum = Number::constant(a.bits, 0);
        for (shift, &factor) in b.words.iter().enumerate() {
            for (opcode, shift) in [(MulloInt, shift), (MulhiUint, shift + 1)] {
                let row = Number::from_fn(a.bits, |index| match index.checked_sub(shift) {
                    Some(index) => self.op(opcode, [a.word(index), factor]),
                    None => ZERO,
                });
                sum = self.add(&sum, &row);
            }
        }
        sum
    }

    /// A mask.
    pub fn is_equal(&mut self, a: &Number, b: &Number) -> Datum {
        (0..a.words.len()).fold(ONES, |all, index| {
            let equal = self.op(SeteInt, [a.word(index), b.word(index)]);
            self.op(AndInt, [all, equal])
        })
    }

    pub fn not(&mut self, word: Datum) -> Datum {
        self.op(XorInt, [word, ONES])
    }

    /// A mask.
    pub fn is_greater(
        &mut self,
        a: &Number,
        b: &Number,
        sign: Signedness,
        or_equal: bool,
    ) -> Datum {
        let (a, b) = (self.filled(a, sign), self.filled(b, sign));
        (0..a.words.len()).fold(ZERO, |lower, index| {
            let is_signed = sign == Signedness::Signed && index + 1 == a.words.len();
            let opcode = match (is_signed, or_equal && index == 0) {
                (true, true) => SetgeInt,
                (true, false) => SetgtInt,
                (false, true) => SetgeUint,
                (false, false) => SetgtUint,
            };
            let pair = [a.word(index), b.word(index)];
            let here = self.op(opcode, pair);
            if index == 0 {
                return here;
            }
            let equal = self.op(SeteInt, pair);
            self.choose_word(equal, lower, here)
        })
    }

    /// A mask.
    pub fn is_negative(&mut self, number: &Number) -> Datum {
        let filled = self.filled(number, Signedness::Signed);
        self.op(SetgtInt, [ZERO, filled.word(filled.words.len() - 1)])
    }

    /// The greater of two numbers, or else the lesser.
    pub fn extreme(&mut self, a: &Number, b: &Number, sign: Signedness, greater: bool) -> Number {
        if a.bits > 32 {
            let first_is_greater = self.is_greater(a, b, sign, false);
            let (then, otherwise) = if greater { (a, b) } else { (b, a) };
            return self.choose(first_is_greater, then, otherwise);
        }
        let opcode = match (sign, greater) {
            (Signedness::Signed, true) => MaxInt,
            (Signedness::Signed, false) => MinInt,
            (Signedness::Unsigned, true) => MaxUint,
            (Signedness::Unsigned, false) => MinUint,
        };
        let pair = [a, b].map(|it| self.filled(it, sign).low());
        let chosen = self.op(opcode, pair);
        self.wrap(Number::narrow(a.bits, chosen))
    }

    /// Negates a number if `mask` is all ones.
    pub fn negate_if(&mut self, mask: Datum, number: &Number) -> Number {
        let mask = Number::from_fn(number.bits, |_| mask);
        let inverted = self.bitwise(XorInt, number, &mask);
        self.subtract(&inverted, &mask)
    }

    pub fn magnitude(&mut self, number: &Number) -> Number {
        let is_negative = self.is_negative(number);
        self.negate_if(is_negative, number)
    }

    /// The least and the greatest number of a width.
    pub fn bounds(bits: u32, sign: Signedness) -> [Number; 2] {
        let value_bits = bits - u32::from(sign == Signedness::Signed);
        let below = |bits: u32, index: usize| low_bits(bits.saturating_sub(32 * index as u32));
        [
            Number::from_fn(bits, |it| (below(bits, it) ^ below(value_bits, it)).into()),
            Number::from_fn(bits, |it| below(value_bits, it).into()),
        ]
    }

    /// A sum or difference, and a mask for whether it overflowed.
    pub fn overflowing(
        &mut self,
        a: &Number,
        b: &Number,
        sign: Signedness,
        subtracts: bool,
    ) -> (Number, Datum) {
        let result = match subtracts {
            true => self.subtract(a, b),
            false => self.add(a, b),
        };
        // Unless it overflows, the result moves from `a` the way that the sign of `b` says.
        let (high, low) = if subtracts {
            (&result, a)
        } else {
            (a, &result)
        };
        let mut overflowed = self.is_greater(high, low, sign, false);
        if sign == Signedness::Signed {
            let is_negative = self.is_negative(b);
            overflowed = self.op(XorInt, [overflowed, is_negative]);
        }
        (result, overflowed)
    }

    pub fn saturating(
        &mut self,
        a: &Number,
        b: &Number,
        sign: Signedness,
        subtracts: bool,
    ) -> Number {
        let (result, overflowed) = self.overflowing(a, b, sign, subtracts);
        let is_too_low = match sign {
            Signedness::Signed => self.is_negative(a),
            Signedness::Unsigned => u32::from(subtracts).into(),
        };
        let [least, greatest] = Self::bounds(a.bits, sign);
        let bound = self.choose(is_too_low, &least, &greatest);
        self.choose(overflowed, &bound, &result)
    }

    /// A product, and a mask for whether it overflowed.
    pub fn overflowing_product(
        &mut self,
        a: &Number,
        b: &Number,
        sign: Signedness,
    ) -> (Number, Datum) {
        let [wide_a, wide_b] = [a, b].map(|it| self.resize(it, 2 * a.bits, sign));
        let whole = self.multiply(&wide_a, &wide_b);
        let product = self.resize(&whole, a.bits, sign);
        let again = self.resize(&product, whole.bits, sign);
        let fits = self.is_equal(&whole, &again);
        (product, self.not(fits))
    }
}
