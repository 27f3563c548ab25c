//! The operations on floats of 32 bits that both families expand alike. They assume that subnormals are
//! flushed to zero.

use super::Op::*;
use super::{SIGN, Selector, TargetLowering};
use crate::back::ir::Operand;

pub(crate) const FRACTION_BITS: u32 = 23;
pub(crate) const BIAS: u32 = 127;
pub(crate) const QUIET_NAN: u32 = 0x7fc0_0000;

/// The outcomes of comparing two floats. A comparison holds for a set of them, numbered as LLVM's
/// `fcmp` predicates are.
pub(crate) const EQUAL: u32 = 1;
pub(crate) const GREATER: u32 = 2;
pub(crate) const LESS: u32 = 4;
pub(crate) const UNORDERED: u32 = 8;

impl<T: TargetLowering> Selector<T> {
    pub fn negate(&mut self, x: Operand) -> Operand {
        self.op(Xor, [x, SIGN.into()])
    }

    pub fn absolute(&mut self, x: Operand) -> Operand {
        self.op(And, [x, (!SIGN).into()])
    }

    pub fn copy_sign(&mut self, magnitude: Operand, sign: Operand) -> Operand {
        self.op(Bfi, [SIGN.into(), sign, magnitude])
    }

    pub fn float_difference(&mut self, x: Operand, y: Operand) -> Operand {
        let negated = self.negate(y);
        self.op(FAdd, [x, negated])
    }

    /// The reciprocal of a divisor above 2^126 would be flushed to zero, so that one is scaled.
    pub fn float_quotient(&mut self, x: Operand, y: Operand) -> Operand {
        const HUGE: f32 = 1.0 / f32::MIN_POSITIVE;
        if x == 1f32.into()
            || y.constant()
                .is_some_and(|it| f32::from_bits(it).abs() <= HUGE)
        {
            return self.approximate_quotient(x, y);
        }
        let magnitude = self.absolute(y);
        let is_huge = self.op(FGt, [magnitude, HUGE.into()]);
        let scale = self.select_word(is_huge, 0.25.into(), 1.0.into());
        let [x, y] = [x, y].map(|it| self.op(FMul, [it, scale]));
        self.approximate_quotient(x, y)
    }

    pub fn approximate_quotient(&mut self, x: Operand, y: Operand) -> Operand {
        let reciprocal = match y.constant() {
            Some(bits) => f32::from_bits(bits).recip().into(),
            None => self.op(Rcp, [y]),
        };
        match x == 1f32.into() {
            true => reciprocal,
            false => self.op(FMul, [x, reciprocal]),
        }
    }

    /// As LLVM's back end has it, which is exact only while the quotient is small.
    pub fn float_remainder(&mut self, x: Operand, y: Operand) -> Operand {
        let quotient = self.float_quotient(x, y);
        let whole = self.op(Trunc, [quotient]);
        let negated = self.negate(whole);
        self.op(Fma, [negated, y, x])
    }

    pub fn exponential(&mut self, x: Operand, log2_of_base: Operand) -> Operand {
        let scaled = self.op(FMul, [x, log2_of_base]);
        self.op(Exp2, [scaled])
    }

    pub fn logarithm(&mut self, x: Operand, log_of_2: f32) -> Operand {
        let binary = self.op(Log2, [x]);
        self.op(FMul, [binary, log_of_2.into()])
    }

    /// The float 2^`exponent`, which must be a normal one.
    pub fn power_of_two(&mut self, exponent: Operand) -> Operand {
        let biased = self.op(Add, [exponent, BIAS.into()]);
        self.op(Shl, [biased, FRACTION_BITS.into()])
    }
}
