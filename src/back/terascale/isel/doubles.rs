//! Addition and multiplication of doubles, on the chips that have instructions for them.
//!
//! Those instructions round as IEEE 754 requires, but in the mode that Mesa sets they flush
//! subnormals, which OpenCL forbids for doubles. So each is followed by a branch to a slow path
//! that few work-items take. It repeats the operation on operands scaled up by 2^128, and scales
//! the result back with a single rounding.

use smallvec::SmallVec;

use super::{SIGN, Selector, ZERO};
use crate::back::ir::{Input, Operand};
use crate::back::isel::Op::{Add, *};
use crate::back::isel::integer::WideValue;
use crate::back::terascale::bundle::MAX_LITERALS;
use crate::back::terascale::ir::{Inst, InstKind, double_slots};
use crate::isa::generated::terascale::Opcode::{self, *};
use crate::isa::generated::terascale::WordFormat;

/// The high word of the power of two with this biased exponent.
const fn power(biased: u32) -> u32 {
    biased << 20
}

const EXPONENT: u32 = power(0x7ff);
/// Added to a high word, this multiplies by 2^128.
const SCALE: u32 = power(128);
/// The least normal number, scaled up. From here to twice this, doubles have the spacing of scaled
/// subnormals, so adding it to one of those rounds it correctly.
const EDGE: u32 = power(1) + SCALE;
/// With a term this large, no subnormal term changes a sum, and no sum is subnormal.
const SAFE_TERM: u32 = power(64);
/// Next to a number this large, only the sign of a subnormal matters, scaled or not.
const HUGE: u32 = power(1023 + 300);

#[derive(Clone, Copy)]
struct DoubleWords {
    low: Operand,
    high: Operand,
}

impl DoubleWords {
    fn of(value: &WideValue) -> DoubleWords {
        let [low, high] = [0, 1].map(|it| value.word(it));
        DoubleWords { low, high }
    }

    fn from_high(high: impl Into<Operand>) -> DoubleWords {
        let high = high.into();
        DoubleWords { low: ZERO, high }
    }

    fn value(self) -> WideValue {
        WideValue::from_fn(64, |index| [self.low, self.high][index])
    }

    fn is_at_least(self, bound: u32) -> bool {
        (self.high.constant()).is_some_and(|it| it & EXPONENT >= bound)
    }

    fn may_be_subnormal(self) -> bool {
        let is_zero = self.low == ZERO && self.high.constant().is_some_and(|it| it & !SIGN == 0);
        !is_zero && !self.is_at_least(power(1))
    }
}

impl Selector {
    /// Applies `change` to the high word of `x`, which has the sign.
    pub fn map_high_word(
        &mut self,
        x: &WideValue,
        change: impl FnOnce(&mut Self, Operand) -> Operand,
    ) -> WideValue {
        self.with_high(DoubleWords::of(x), change).value()
    }

    fn with_high(
        &mut self,
        x: DoubleWords,
        change: impl FnOnce(&mut Self, Operand) -> Operand,
    ) -> DoubleWords {
        let high = change(self, x.high);
        DoubleWords { high, ..x }
    }

    pub fn double_sum(&mut self, x: &WideValue, y: &WideValue) -> WideValue {
        let terms = [x, y].map(DoubleWords::of);
        let plain = self.on_doubles(Add64, &terms);
        if terms.iter().any(|it| it.is_at_least(SAFE_TERM)) {
            return plain.value();
        }
        let both = self.op(Or, terms.map(|it| it.high));
        let large = self.op(And, [both, (EXPONENT & !(SAFE_TERM - 1)).into()]);
        let are_small = self.op(Eq, [large, ZERO]);
        self.unless(are_small, plain, |this| {
            let scaled_up = terms.map(|it| this.scaled_up(it, SCALE.into()));
            let sum = this.on_doubles(Add64, &scaled_up);
            let at_edge = this.beyond_edge(sum);
            this.scaled_back(sum, at_edge, SCALE.into())
        })
    }

    /// `x` times `y`, plus `addend` if there is one, with one rounding.
    pub fn double_product(
        &mut self,
        x: &WideValue,
        y: &WideValue,
        addend: Option<&WideValue>,
    ) -> WideValue {
        let inputs = [x, y].into_iter().chain(addend).map(DoubleWords::of);
        let inputs: SmallVec<[_; 3]> = inputs.collect();
        let opcode = addend.map_or(Mul64Vector, |_| Fma64);
        let plain = self.on_doubles(opcode, &inputs);
        // High words order as floats do, and a float's absolute value is free. The minimum cannot
        // tell apart those that are subnormal as floats.
        let mut least = self.absolute(plain.high);
        for input in inputs.iter().filter(|it| it.may_be_subnormal()) {
            let magnitude = self.absolute(input.high);
            least = self.op(FMin, [magnitude, least]);
        }
        let has_small = self.op(UGt, [f32::MIN_POSITIVE.into(), least]);
        self.unless(has_small, plain, |this| {
            let (x, y, addend) = (inputs[0], inputs[1], inputs.get(2).copied());
            let mut greatest = this.exponent(plain);
            if let Some(addend) = addend {
                let exponent = this.exponent(addend);
                greatest = this.op(UMax, [greatest, exponent]);
            }
            let has_room = this.op(UGt, [HUGE.into(), greatest]);
            let scale = this.op(And, [has_room, SCALE.into()]);
            // Scale the smaller factor, since the other may overflow.
            let exponents = [x, y].map(|it| this.exponent(it));
            let is_y_smaller = this.op(UGt, exponents);
            let of_y = this.op(And, [is_y_smaller, scale]);
            let of_x = this.op(Sub, [scale, of_y]);
            let scales = inputs.iter().zip([of_x, of_y, scale]);
            let scaled_up: SmallVec<[_; 3]> =
                scales.map(|(&it, by)| this.scaled_up(it, by)).collect();
            let result = this.on_doubles(opcode, &scaled_up);
            let at_edge = this.product_beyond_edge(&scaled_up, result.high);
            this.scaled_back(result, at_edge, scale)
        })
    }

    fn exponent(&mut self, x: DoubleWords) -> Operand {
        self.op(And, [x.high, EXPONENT.into()])
    }

    /// `plain`, unless `condition` sends the work-item down `slow_path`.
    fn unless(
        &mut self,
        condition: Operand,
        plain: DoubleWords,
        slow_path: impl Fn(&mut Self) -> DoubleWords,
    ) -> WideValue {
        let arm =
            |this: &mut Self, holds| vec![if holds { slow_path(this) } else { plain }.value()];
        self.if_else(condition, &[64], arm).remove(0)
    }

    /// Adds `scale`, which is [`SCALE`] or 0, to the exponent. A subnormal is scaled in any case.
    fn scaled_up(&mut self, x: DoubleWords, scale: Operand) -> DoubleWords {
        let exponent = self.exponent(x);
        let step = self.select_word(exponent, scale, EDGE.into());
        let raised = self.op(Add, [x.high, step]);
        let high = self.absolute(raised);
        // That gave a subnormal an implicit leading 1, which must be subtracted.
        let surplus = self.select_word(exponent, ZERO, (EDGE | SIGN).into());
        let terms = [DoubleWords { high, ..x }, DoubleWords::from_high(surplus)];
        let magnitude = self.on_doubles(Add64, &terms);
        self.with_high(magnitude, |this, high| this.copy_sign(high, x.high))
    }

    fn beyond_edge(&mut self, x: DoubleWords) -> DoubleWords {
        let magnitude = self.with_high(x, Self::absolute);
        self.on_doubles(Add64, &[magnitude, DoubleWords::from_high(EDGE)])
    }

    /// As [`beyond_edge`](Self::beyond_edge), for a product or a fused multiply-add before
    /// rounding. `sign` has the sign of that result.
    fn product_beyond_edge(&mut self, inputs: &[DoubleWords], sign: Operand) -> DoubleWords {
        let (x, y) = (inputs[0], inputs[1]);
        let Some(&addend) = inputs.get(2) else {
            let edge = DoubleWords::from_high(self.copy_sign(EDGE.into(), sign));
            return self.on_doubles(Fma64, &[x, y, edge]);
        };
        // Adding an offset to the addend is exact if their signs differ. An offset of twice the
        // edge takes the result to the other side of 0, where the spacing is the same.
        let signs = self.op(Xor, [addend.high, sign]);
        let size = self.own(CndgeInt, [signs, (EDGE + power(1)).into(), EDGE.into()]);
        // An addend too large for that leaves so few bits that the result needs no offset.
        let exponent = self.exponent(addend);
        let fits = self.op(UGt, [(EDGE + power(53)).into(), exponent]);
        let size = self.op(And, [fits, size]);
        let back = DoubleWords::from_high(self.copy_sign(size, addend.high));
        let offset = self.with_high(back, Self::negate);
        let addend = self.on_doubles(Add64, &[addend, offset]);
        let shifted = self.on_doubles(Fma64, &[x, y, addend]);
        let rounded = self.on_doubles(Add64, &[shifted, back]);
        self.beyond_edge(rounded)
    }

    /// Undoes `scale`. If `x` is below the edge, `at_edge` has the bits of the subnormal result.
    fn scaled_back(&mut self, x: DoubleWords, at_edge: DoubleWords, scale: Operand) -> DoubleWords {
        let exponent = self.exponent(x);
        let is_below = self.op(UGt, [EDGE.into(), exponent]);
        let subnormal = self.op(Sub, [at_edge.high, EDGE.into()]);
        let subnormal = self.copy_sign(subnormal, x.high);
        let normal = self.op(Sub, [x.high, scale]);
        DoubleWords {
            low: self.select_word(is_below, at_edge.low, x.low),
            high: self.select_word(is_below, subnormal, normal),
        }
    }

    /// The bare instruction, which flushes subnormals.
    fn on_doubles(&mut self, opcode: Opcode, sources: &[DoubleWords]) -> DoubleWords {
        let has_absolute = opcode.row().format == WordFormat::Op2;
        let highs = (sources.iter()).map(|it| self.with_modifiers(it.high, has_absolute));
        let lows = sources.iter().map(|it| Input::from(it.low));
        let mut inputs: SmallVec<[_; 3]> = highs.chain(lows).collect();
        self.fit_constant_ports(&mut inputs);
        let constants = inputs
            .iter_mut()
            .filter(|it| it.operand.constant().is_some());
        for input in constants.skip(MAX_LITERALS) {
            input.operand = self.in_register(input.operand);
        }
        let results: SmallVec<[_; 4]> = (0..double_slots(opcode)).map(|_| self.vreg(32)).collect();
        self.push(Inst {
            inputs,
            ..Inst::new(InstKind::Double(opcode), &[], &results)
        });
        let [low, high] = [0, 1].map(|it| Operand::VReg(results[it]));
        DoubleWords { low, high }
    }
}
