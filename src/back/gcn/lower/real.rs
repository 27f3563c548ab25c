//! Arithmetic on floats and doubles. A value's size tells which it is.

use std::f32::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2, TAU};

use super::Selector;
use crate::back::gcn::compare::Comparison;
use crate::back::ir::Operand;
use crate::back::isel::Op::{self, *};
use crate::back::isel::float::{EQUAL, GREATER, LESS, UNORDERED};
use crate::back::isel::integer::Signedness::{Signed, Unsigned};
use crate::back::isel::integer::WideValue;
use crate::back::isel::{SIGN, ZERO};
use crate::isa::generated::gcn_forms::Op as Opcode;
use crate::isa::generated::gcn_state::FRACT_FAULT;

const DOUBLE_FRACTION_BITS: u32 = 52;
const DOUBLE_BIAS: u32 = 1023;

/// What an instruction's flags and metadata allow.
#[derive(Clone, Copy, Default)]
pub(crate) struct Accuracy {
    /// It may be off by the few units in the last place that OpenCL allows a quotient.
    pub is_bounded: bool,
    /// It may be as inexact as the chip's instruction, and flush subnormals.
    pub is_approximate: bool,
    pub has_no_nans: bool,
}

/// A constant of the same type as `like`.
pub(super) fn real(like: &WideValue, value: f64) -> WideValue {
    match like.bits {
        64 => WideValue::constant(64, value.to_bits().cast_signed()),
        _ => Operand::from(value as f32).into(),
    }
}

impl Selector {
    pub(super) fn keeps_subnormals(&self) -> bool {
        self.function.frame.info.keeps_subnormals
    }

    /// Applies `single` to floats, or `double` to doubles.
    fn either<const N: usize>(
        &mut self,
        single: Op,
        double: Opcode,
        sources: [&WideValue; N],
    ) -> WideValue {
        let result = match sources[0].bits {
            64 => self.vector(double, &sources),
            _ => self.op(single, sources.map(WideValue::low)).into(),
        };
        self.target.quiet.extend(result.low().vreg());
        result
    }

    /// Changes the word that has the sign, which `change` gets with the sign's bit.
    fn with_sign(
        &mut self,
        x: &WideValue,
        change: impl FnOnce(&mut Self, Operand, u32) -> Operand,
    ) -> WideValue {
        let (mut result, last) = (x.clone(), x.words.len() - 1);
        result.words[last] = change(self, x.word(last), SIGN >> (x.bits.wrapping_neg() % 32));
        result
    }

    /// Like the next two, it takes a half as well.
    pub fn negated(&mut self, x: &WideValue) -> WideValue {
        self.with_sign(x, |this, word, sign| this.op(Xor, [word, sign.into()]))
    }

    pub fn unsigned(&mut self, x: &WideValue) -> WideValue {
        self.with_sign(x, |this, word, sign| {
            this.op(And, [word, (sign - 1).into()])
        })
    }

    pub fn signed_like(&mut self, x: &WideValue, y: &WideValue) -> WideValue {
        let other = y.word(y.words.len() - 1);
        self.with_sign(x, |this, word, sign| {
            this.op(Bfi, [(sign - 1).into(), word, other])
        })
    }

    pub(super) fn sum(&mut self, x: &WideValue, y: &WideValue) -> WideValue {
        self.either(FAdd, Opcode::VAddF64, [x, y])
    }

    fn difference(&mut self, x: &WideValue, y: &WideValue) -> WideValue {
        let negated = self.negated(y);
        self.sum(x, &negated)
    }

    pub(super) fn product(&mut self, x: &WideValue, y: &WideValue) -> WideValue {
        self.either(FMul, Opcode::VMulF64, [x, y])
    }

    pub(super) fn fused(&mut self, x: &WideValue, y: &WideValue, z: &WideValue) -> WideValue {
        self.either(Fma, Opcode::VFmaF64, [x, y, z])
    }

    /// `z - x * y`, with one rounding.
    pub(super) fn residue(&mut self, x: &WideValue, y: &WideValue, z: &WideValue) -> WideValue {
        let negated = self.negated(x);
        self.fused(&negated, y, z)
    }

    pub(super) fn scaled(&mut self, x: &WideValue, exponent: Operand) -> WideValue {
        let op = if x.bits == 64 {
            Opcode::VLdexpF64
        } else {
            Opcode::VLdexpF32
        };
        self.vector(op, &[x, &exponent.into()])
    }

    /// Returns a mask.
    pub fn compare_reals(&mut self, outcomes: u32, x: &WideValue, y: &WideValue) -> Operand {
        let comparison = Comparison::of_floats(outcomes, x.words.len() as u8);
        self.compare(comparison, &[&x.words[..], &y.words].concat())
    }

    /// Returns a mask. `classes` is as for `llvm.is.fpclass`.
    pub fn classify(&mut self, x: &WideValue, classes: Operand) -> Operand {
        let op = if x.bits == 64 {
            Opcode::VCmpClassF64
        } else {
            Opcode::VCmpClassF32
        };
        self.vector(op, &[x, &classes.into()]).low()
    }

    /// Applies an instruction or an intrinsic, by its name in LLVM, whose result has the type of its
    /// first operand.
    pub fn real_function(
        &mut self,
        name: &str,
        inputs: &[&WideValue],
        accuracy: Accuracy,
    ) -> Option<WideValue> {
        let is_double = inputs[0].bits == 64;
        Some(match (name, inputs) {
            ("fadd", [x, y]) => self.sum(x, y),
            ("fsub", [x, y]) => self.difference(x, y),
            ("fmul", [x, y]) => self.product(x, y),
            ("fdiv", [x, y]) => self.quotient(x, y, accuracy),
            ("frem", [x, y]) => {
                let quotient = self.quotient(x, y, accuracy);
                let whole = self.truncated(&quotient);
                self.residue(&whole, y, x)
            }
            ("fma", [x, y, z]) => self.fused(x, y, z),
            ("fmuladd", [x, y, z]) if is_double || !self.keeps_subnormals() => {
                self.either(FMad, Opcode::VFmaF64, [x, y, z])
            }
            ("fmuladd", [x, y, z]) if self.target.chip.chip.processor().has_fast_fma() => {
                self.fused(x, y, z)
            }
            ("fmuladd", [x, y, z]) => {
                let product = self.product(x, y);
                self.sum(&product, z)
            }
            ("sqrt", [x]) => self.square_root(x, accuracy),
            ("canonicalize", [x]) => self.product(x, &real(x, 1.0)),
            ("trunc", [x]) => self.truncated(x),
            ("floor", [x]) => self.rounded_towards(x, -1.0),
            ("ceil", [x]) => self.rounded_towards(x, 1.0),
            ("rint" | "nearbyint" | "roundeven", [x]) => self.rounded_to_even(x),
            ("round", [x]) => self.rounded_away(x),
            ("minnum" | "maxnum" | "minimumnum" | "maximumnum", [x, y]) => {
                let [x, y] = [x, y].map(|it| self.quieted(it, accuracy));
                self.bound(name, &x, &y)
            }
            ("minimum" | "maximum", [x, y]) => {
                let (bound, has_nan) =
                    (self.bound(name, x, y), self.compare_reals(UNORDERED, x, y));
                self.select(has_nan, &real(x, f64::NAN), &bound)
            }
            ("ldexp", [x, exponent]) => {
                let mut exponent = (*exponent).clone();
                if exponent.bits > 32 {
                    let [least, most] = [i16::MIN, i16::MAX]
                        .map(|it| WideValue::constant(exponent.bits, it.into()));
                    exponent = self.min_max(&exponent, &least, Signed, true);
                    exponent = self.min_max(&exponent, &most, Signed, false);
                }
                let exponent = self.resize(&exponent, 32, Signed).low();
                self.scaled(x, exponent)
            }
            (_, [x]) if !is_double => self.transcendental(name, x.low(), accuracy)?.into(),
            _ => return None,
        })
    }

    fn bound(&mut self, name: &str, x: &WideValue, y: &WideValue) -> WideValue {
        match name.starts_with("max") {
            true => self.either(FMax, Opcode::VMaxF64, [x, y]),
            false => self.either(FMin, Opcode::VMinF64, [x, y]),
        }
    }

    /// The instructions for a minimum and a maximum ignore only a quiet NaN, and flush nothing.
    fn quieted(&mut self, x: &WideValue, accuracy: Accuracy) -> WideValue {
        let mut word = x.low();
        while let Some(
            (Xor, [inner, Operand::Constant(SIGN), _])
            | (And, [inner, Operand::Constant(0x7fff_ffff), _]),
        ) = self.def(word).filter(|_| x.bits == 32)
        {
            word = inner;
        }
        let is_plain = match (word.constant(), x.word(1).constant()) {
            (Some(low), Some(high)) if x.bits == 64 => {
                !f64::from_bits(u64::from(high) << 32 | u64::from(low)).is_nan()
            }
            (Some(bits), Some(_)) => {
                !f32::from_bits(bits).is_nan() && !f32::from_bits(bits).is_subnormal()
            }
            _ if word
                .vreg()
                .is_some_and(|it| self.target.quiet.contains(&it)) =>
            {
                true
            }
            _ => self
                .def(word)
                .is_some_and(|it| x.bits == 32 && it.0.gives_canonical_float()),
        };
        match accuracy.has_no_nans || is_plain {
            true => x.clone(),
            false => self.product(x, &real(x, 1.0)),
        }
    }

    /// With the accuracy of the chip's instructions.
    fn transcendental(&mut self, name: &str, x: Operand, accuracy: Accuracy) -> Option<Operand> {
        // The instructions flush subnormals, so those are moved out of the way.
        let is_careful = self.keeps_subnormals() && !accuracy.is_approximate;
        let times = |this: &mut Self, x: Operand, factor: f32| match factor {
            1.0 => x,
            _ => this.op(FMul, [x, factor.into()]),
        };
        let power = |this: &mut Self, factor: f32| {
            let x = times(this, x, factor);
            if !is_careful {
                return this.op(Exp2, [x]);
            }
            let is_tiny = this.op(FGt, [(-126.0).into(), x]);
            let [bias, exponent] = [64f32.into(), 64u32.wrapping_neg().into()]
                .map(|it| this.select_word(is_tiny, it, ZERO));
            let raised = this.op(FAdd, [x, bias]);
            let power = this.op(Exp2, [raised]);
            this.scaled(&power.into(), exponent).low()
        };
        let logarithm = |this: &mut Self, factor: f32| {
            let mut binary = this.op(Log2, [x]);
            if is_careful {
                let is_tiny = this.op(FGt, [f32::MIN_POSITIVE.into(), x]);
                let raised = this.scaled(&x.into(), 32.into()).low();
                let of_raised = this.op(Log2, [raised]);
                let lowered = this.op(FAdd, [of_raised, (-32.0).into()]);
                binary = this.select_word(is_tiny, lowered, binary);
            }
            times(this, binary, factor)
        };
        Some(match name {
            "exp2" => power(self, 1.0),
            "exp" => power(self, LOG2_E),
            "exp10" => power(self, LOG2_10),
            "log2" => logarithm(self, 1.0),
            "log" => logarithm(self, LN_2),
            "log10" => logarithm(self, LOG10_2),
            // The instructions take revolutions, and only a few hundred.
            "sin" | "cos" => {
                let turns = times(self, x, TAU.recip());
                let part = self.op(Fract, [turns]);
                self.op(if name == "sin" { Sin } else { Cos }, [part])
            }
            _ => return None,
        })
    }

    /// Southern Islands cannot round doubles.
    fn can_round(&self, x: &WideValue) -> bool {
        x.bits == 32 || self.target.chip.has(Opcode::VTruncF64)
    }

    fn truncated(&mut self, x: &WideValue) -> WideValue {
        if self.can_round(x) {
            return self.either(Trunc, Opcode::VTruncF64, [x]);
        }
        let biased = self.op(
            UBfe,
            [x.word(1), (DOUBLE_FRACTION_BITS - 32).into(), 11.into()],
        );
        let exponent = self.op(Add, [biased, DOUBLE_BIAS.wrapping_neg().into()]);
        let count = self.op(SMin, [exponent, DOUBLE_FRACTION_BITS.into()]);
        let fraction = self.shift_right(
            &WideValue::constant(64, (1 << DOUBLE_FRACTION_BITS) - 1),
            count,
            Unsigned,
        );
        let is_small = self.op(SGt, [ZERO, exponent]);
        let dropped = self.select(is_small, &WideValue::constant(64, i64::MAX), &fraction);
        WideValue::from_fn(64, |it| self.op(Bfi, [dropped.word(it), ZERO, x.word(it)]))
    }

    /// `step` is 1 to round up, and -1 to round down.
    fn rounded_towards(&mut self, x: &WideValue, step: f64) -> WideValue {
        match (self.can_round(x), step > 0.0) {
            (true, true) => self.either(Ceil, Opcode::VCeilF64, [x]),
            (true, false) => self.either(Floor, Opcode::VFloorF64, [x]),
            (false, is_up) => {
                let whole = self.truncated(x);
                let is_short = self.compare_reals(if is_up { GREATER } else { LESS }, x, &whole);
                // Adding -0 keeps the sign of a zero.
                let step = self.select(is_short, &real(x, step), &real(x, -0.0));
                self.sum(&whole, &step)
            }
        }
    }

    fn rounded_to_even(&mut self, x: &WideValue) -> WideValue {
        if self.can_round(x) {
            return self.either(RoundEven, Opcode::VRndneF64, [x]);
        }
        // From here on every double is whole.
        let (large, magnitude) = (
            real(x, (1u64 << DOUBLE_FRACTION_BITS) as f64),
            self.unsigned(x),
        );
        let sum = self.sum(&magnitude, &large);
        let rounded = self.difference(&sum, &large);
        let (rounded, is_small) = (
            self.signed_like(&rounded, x),
            self.compare_reals(LESS, &magnitude, &large),
        );
        self.select(is_small, &rounded, x)
    }

    fn rounded_away(&mut self, x: &WideValue) -> WideValue {
        let whole = self.truncated(x);
        let fraction = self.difference(x, &whole);
        let fraction = self.unsigned(&fraction);
        let is_far = self.compare_reals(GREATER | EQUAL, &fraction, &real(x, 0.5));
        let step = self.select(is_far, &real(x, 1.0), &real(x, 0.0));
        let step = self.signed_like(&step, x);
        self.sum(&whole, &step)
    }

    /// `frexp`: the fraction, from 0.5 up to 1, and the exponent.
    pub fn split_real(&mut self, x: &WideValue) -> (WideValue, Operand) {
        let ops = match x.bits {
            64 => [Opcode::VFrexpMantF64, Opcode::VFrexpExpI32F64],
            _ => [Opcode::VFrexpMantF32, Opcode::VFrexpExpI32F32],
        };
        let [fraction, exponent] = ops.map(|it| self.vector(it, &[x]));
        if !FRACT_FAULT.contains(self.target.chip.encoding) {
            return (fraction, exponent.low());
        }
        let magnitude = self.unsigned(x);
        let is_finite = self.compare_reals(LESS, &magnitude, &real(x, f64::INFINITY));
        (
            self.select(is_finite, &fraction, x),
            self.select_word(is_finite, exponent.low(), ZERO),
        )
    }
}
