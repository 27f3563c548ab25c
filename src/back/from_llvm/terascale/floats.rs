//! Floating point: floats, and the operations on doubles that are not done in software.

use super::kernel::Kernel;
use crate::back::from_llvm::Translated;
use crate::back::from_llvm::function::Translator;
use crate::back::from_llvm::intrinsic::sign_of;
use crate::back::isel::Op;
use crate::back::isel::integer::Signedness::{Signed, Unsigned};
use crate::back::isel::integer::WideValue;
use crate::back::terascale::isel::Selector;
use crate::llvm::{Kind, Opcode, Opcode::*, Value};
use crate::transforms::soft_float::native::DoubleOperation;

impl Translator<'_, Kernel<'_>> {
    /// Earlier passes have lowered the other operations on halves and doubles to integer code.
    pub fn float(
        &mut self,
        value: Value,
        opcode: Opcode,
        inputs: &[&WideValue],
        bits: u32,
    ) -> Option<WideValue> {
        use Kind::{LLVMFloatTypeKind as Float, LLVMHalfTypeKind as Half};
        let (isel, first) = (&mut self.isel, *inputs.first()?);
        let [from, to] = [value.operand(0), value].map(|it| it.ty().scalar().kind());
        let (x, y) = (first.low(), inputs.last()?.low());
        let sign = match opcode {
            LLVMFPToSI | LLVMSIToFP => Signed,
            _ => Unsigned,
        };
        Some(match (opcode, from, to) {
            (LLVMFAdd, Float, _) => isel.op(Op::FAdd, [x, y]).into(),
            (LLVMFSub, Float, _) => isel.float_difference(x, y).into(),
            (LLVMFMul, Float, _) => isel.op(Op::FMul, [x, y]).into(),
            (LLVMFDiv, Float, _) if value.may_approximate() => {
                isel.approximate_quotient(x, y).into()
            }
            (LLVMFDiv, Float, _) => isel.float_quotient(x, y).into(),
            (LLVMFRem, Float, _) => isel.float_remainder(x, y).into(),
            (LLVMFNeg, Float, _) => isel.negate(x).into(),
            (LLVMFCmp, Float, _) => {
                let mask = isel.compare_floats(value.real_predicate() as u32, x, y);
                isel.mask_to_boolean(mask)
            }
            (LLVMFPExt, Half, Float) => isel.op(Op::HalfToFloat, [x]).into(),
            (LLVMFPTrunc, Float, Half) => isel.float_to_half(x),
            (LLVMFPToSI | LLVMFPToUI, Float, _) => isel.float_to_integer(x, bits, sign),
            (LLVMSIToFP | LLVMUIToFP, _, Float) => isel.integer_to_float(first, sign).into(),
            _ => return None,
        })
    }

    pub fn float_intrinsic(&mut self, call: Value, name: &str) -> Translated<Vec<WideValue>> {
        let is_float = call.operand(0).ty().scalar().is_float();
        if name == "frexp" {
            return self.pair(call, |isel, x, _| {
                let [fraction, exponent] = is_float.then(|| isel.split_float(x.low()))?;
                Some((fraction.into(), exponent))
            });
        }
        self.each_lane(call, |this, inputs, bits| {
            on_floats(&mut this.isel, name, inputs, bits).filter(|_| is_float)
        })
    }
}

/// The first input is a float of 32 bits.
pub(super) fn on_floats(
    isel: &mut Selector,
    name: &str,
    inputs: &[&WideValue],
    bits: u32,
) -> Option<WideValue> {
    let words: Vec<_> = inputs.iter().map(|it| it.low()).collect();
    Some(match (name, &words[..]) {
        ("fadd", &[x, y]) => isel.op(Op::FAdd, [x, y]).into(),
        ("fsub", &[x, y]) => isel.float_difference(x, y).into(),
        ("fabs", &[x]) => isel.absolute(x).into(),
        ("copysign", &[x, y]) => isel.copy_sign(x, y).into(),
        ("convert.to.fp16", &[x]) => isel.float_to_half(x),
        ("is.fpclass", &[x, classes]) => {
            let mask = isel.is_in_classes(x, classes.constant()?);
            isel.mask_to_boolean(mask)
        }
        ("fptosi.sat" | "fptoui.sat", &[x]) => {
            isel.float_to_integer_saturating(x, bits, sign_of(&name[4..]))
        }
        ("r600.recipsqrt.ieee", &[x]) => isel.op(Op::Rsq, [x]).into(),
        ("r600.recipsqrt.clamped", &[x]) => isel.op(Op::RsqClamped, [x]).into(),
        ("ldexp", &[x, _]) if inputs[1].bits <= 32 => {
            let exponent = isel.resize(inputs[1], 32, Signed).low();
            isel.float_function(name, &[x, exponent])?.into()
        }
        _ if inputs.iter().any(|it| it.bits != 32) => return None,
        _ => isel.float_function(name, &words)?.into(),
    })
}

impl DoubleOperation {
    pub(super) fn apply(self, isel: &mut Selector, inputs: &[&WideValue]) -> WideValue {
        let x = inputs[0];
        match self {
            DoubleOperation::Sum => isel.double_sum(x, inputs[1]),
            DoubleOperation::Difference => {
                let negated = isel.map_high_word(inputs[1], Selector::negate);
                isel.double_sum(x, &negated)
            }
            DoubleOperation::Product => isel.double_product(x, inputs[1], inputs.get(2).copied()),
            DoubleOperation::Negation => isel.map_high_word(x, Selector::negate),
            DoubleOperation::Magnitude => isel.map_high_word(x, Selector::absolute),
            DoubleOperation::CopySign => {
                isel.map_high_word(x, |isel, high| isel.copy_sign(high, inputs[1].word(1)))
            }
        }
    }
}
