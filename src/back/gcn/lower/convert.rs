//! Conversions among halves, floats, doubles and integers. A half is computed on as a float.

use super::Selector;
use super::real::real;
use crate::back::ir::Operand;
use crate::back::isel::Op::*;
use crate::back::isel::float::{EQUAL, GREATER, LESS, UNORDERED};
use crate::back::isel::integer::Signedness::{self, Signed, Unsigned};
use crate::back::isel::integer::WideValue;
use crate::isa::generated::gcn_forms::Op as Opcode;

const HALF_INFINITY: u32 = 0x7c00;
/// The bits of a float's fraction that a half lacks, and those of its exponent.
const MISSING_FRACTION: u32 = 13;
const MISSING_EXPONENT: u32 = 0x7000_0000;

impl Selector {
    /// Converts to the format of `bits` bits, with one rounding.
    pub fn resize_real(&mut self, x: &WideValue, bits: u32) -> WideValue {
        let float = match (x.bits, bits) {
            _ if x.bits == bits => return x.clone(),
            (16, _) => self.widen_half(x.low()),
            (64, 16) => self.rounded_to_odd(x),
            (64, _) => self.vector(Opcode::VCvtF32F64, &[x]).low(),
            _ => x.low(),
        };
        match bits {
            16 => {
                let half = self.op(FloatToHalf, [float]);
                self.limit_width(half, 16);
                WideValue::narrow(16, half)
            }
            64 => self.vector(Opcode::VCvtF64F32, &[&float.into()]),
            _ => float.into(),
        }
    }

    fn widen_half(&mut self, half: Operand) -> Operand {
        use rustc_apfloat::{Float, FloatConvert, ieee};
        match half.constant() {
            Some(bits) => {
                let float: ieee::Single =
                    ieee::Half::from_bits(bits.into()).convert(&mut false).value;
                (float.to_bits() as u32).into()
            }
            None => self.op(HalfToFloat, [half]),
        }
    }

    /// An inexact result gets an odd last bit, so that rounding it again does no harm.
    fn rounded_to_odd(&mut self, x: &WideValue) -> Operand {
        let nearest = self.vector(Opcode::VCvtF32F64, &[x]);
        let back = self.vector(Opcode::VCvtF64F32, &[&nearest]);
        let [exact, rounded] = [x, &back].map(|it| self.unsigned(it));
        let went_up = self.compare_reals(LESS, &exact, &rounded);
        let truncated = self.op(Add, [nearest.low(), went_up]);
        let is_inexact = self.compare_reals(LESS | GREATER, &exact, &rounded);
        let last = self.mask_to_boolean(is_inexact).low();
        self.op(Or, [truncated, last])
    }

    /// A float of the same class as a half. The conversion would make a subnormal normal.
    pub fn float_of_same_class(&mut self, half: &WideValue) -> WideValue {
        let magnitude = self.unsigned(half).low();
        let is_special = self.op(UGe, [magnitude, HALF_INFINITY.into()]);
        let parts = [
            self.op(Shl, [magnitude, MISSING_FRACTION.into()]),
            self.op(And, [is_special, MISSING_EXPONENT.into()]),
        ];
        let (unsigned, sign) = (self.op(Or, parts), self.op(Shl, [half.low(), 16.into()]));
        self.copy_sign(unsigned, sign).into()
    }

    pub fn integer_to_real(&mut self, value: &WideValue, sign: Signedness, bits: u32) -> WideValue {
        if bits < 64 {
            // An integer that a float rounds is too large for a half.
            let float = self.integer_to_float(value, sign);
            return self.resize_real(&float.into(), bits);
        }
        let value = self.extend_to_words(value, sign);
        let of_word = |this: &mut Self, word: Operand, sign| {
            let op = if sign == Signed {
                Opcode::VCvtF64I32
            } else {
                Opcode::VCvtF64U32
            };
            this.vector(op, &[&word.into()])
        };
        match value.words[..] {
            [word] => of_word(self, word, sign),
            [low, high] => {
                let (low, high) = (of_word(self, low, Unsigned), of_word(self, high, sign));
                let raised = self.scaled(&high, 32.into());
                self.sum(&raised, &low)
            }
            [.., top] if sign == Signed => {
                let magnitude = self.magnitude(&value);
                let unsigned = self.integer_to_real(&magnitude, Unsigned, bits);
                self.signed_like(&unsigned, &top.into())
            }
            _ => {
                let (top, exponent) = self.leading_words(&value, 2);
                let rounded = self.integer_to_real(&top, Unsigned, bits);
                self.scaled(&rounded, exponent)
            }
        }
    }

    /// Rounds towards zero. The result is unspecified if it is out of range.
    pub fn real_to_integer(&mut self, x: &WideValue, bits: u32, sign: Signedness) -> WideValue {
        if x.bits < 64 {
            let float = self.resize_real(x, 32).low();
            return self.float_to_integer(float, bits, sign);
        }
        if sign == Signed && bits > 32 {
            let magnitude = self.unsigned(x);
            let unsigned = self.real_to_integer(&magnitude, bits, Unsigned);
            let is_negative = self.op(AShr, [x.word(1), 31.into()]);
            return self.negate_if(is_negative, &unsigned);
        }
        let op = if sign == Signed {
            Opcode::VCvtI32F64
        } else {
            Opcode::VCvtU32F64
        };
        let (mut rest, mut whole) = (x.clone(), WideValue::constant(bits, 0));
        for word in (1..whole.words.len().min(f64::MAX_EXP as usize / 32)).rev() {
            let exponent = 32 * word as u32;
            let lowered = self.scaled(&rest, exponent.wrapping_neg().into());
            let digit = self.vector(op, &[&lowered]);
            let back = self.vector(Opcode::VCvtF64U32, &[&digit]);
            rest = self.residue(&back, &real(x, 2f64.powi(exponent as i32)), &rest);
            whole.words[word] = digit.low();
        }
        whole.words[0] = self.vector(op, &[&rest]).low();
        self.clear_high_bits(whole)
    }

    /// The same, but it saturates, and a NaN gives 0.
    pub fn real_to_integer_saturating(
        &mut self,
        x: &WideValue,
        bits: u32,
        sign: Signedness,
    ) -> WideValue {
        let x = self.resize_real(x, x.bits.max(32));
        let plain = self.real_to_integer(&x, bits, sign);
        if bits == 32 {
            return plain;
        }
        self.saturate(plain, sign, |this, outcome, bound| match outcome {
            UNORDERED => this.compare_reals(UNORDERED, &x, &x),
            _ => this.compare_reals(outcome | EQUAL, &x, &real(&x, bound)),
        })
    }
}
