//! Instructions and intrinsics on halves, floats and doubles.

use super::function::FunctionTranslator;
use crate::back::from_llvm::Translated;
use crate::back::from_llvm::instruction::unknown;
use crate::back::from_llvm::intrinsic::sign_of;
use crate::back::gcn::lower::{Accuracy, Selector};
use crate::back::isel::integer::Signedness::{Signed, Unsigned};
use crate::back::isel::integer::WideValue;
use crate::llvm::{Kind, Opcode, Opcode::*, Type, Value};

/// The error, in units in the last place, that OpenCL allows a quotient of floats.
const QUOTIENT_ULPS: f64 = 2.5;

fn accuracy_of(value: Value) -> Accuracy {
    match value.is_instruction() {
        true => Accuracy {
            is_bounded: value.error_bound().is_some_and(|it| it >= QUOTIENT_ULPS),
            is_approximate: value.may_approximate(),
            has_no_nans: value.assumes_no_nans(),
        },
        false => Accuracy::default(),
    }
}

/// Whether it is no floating-point type other than the three that the chips have.
pub(super) fn is_known(ty: Type) -> bool {
    use Kind::*;
    !matches!(
        ty.scalar().kind(),
        LLVMBFloatTypeKind | LLVMFP128TypeKind | LLVMX86_FP80TypeKind | LLVMPPC_FP128TypeKind
    )
}

/// Applies an operation whose result has the type of its first operand.
pub(super) fn apply(
    isel: &mut Selector,
    name: &str,
    inputs: &[&WideValue],
    accuracy: Accuracy,
) -> Option<WideValue> {
    match (name, inputs) {
        ("fneg", [x]) => Some(isel.negated(x)),
        ("fabs", [x]) => Some(isel.unsigned(x)),
        ("copysign", [x, y]) => Some(isel.signed_like(x, y)),
        ("fmuladd", &[x, y, z]) if x.bits == 16 => {
            let product = apply(isel, "fmul", &[x, y], accuracy)?;
            apply(isel, "fadd", &[&product, z], accuracy)
        }
        _ if inputs[0].bits == 16 => {
            // Floats have enough precision that rounding again is harmless, except after `fma`.
            let (bits, reals) = (
                if name == "fma" { 64 } else { 32 },
                if name == "ldexp" { 1 } else { inputs.len() },
            );
            let widened =
                Vec::from_iter(inputs[..reals].iter().map(|it| isel.resize_real(it, bits)));
            let operands = Vec::from_iter(widened.iter().chain(inputs[reals..].iter().copied()));
            let result = isel.real_function(
                name,
                &operands,
                Accuracy {
                    is_bounded: false,
                    ..accuracy
                },
            )?;
            Some(isel.resize_real(&result, 16))
        }
        _ => isel.real_function(name, inputs, accuracy),
    }
}

impl FunctionTranslator<'_, '_> {
    pub fn real_instruction(&mut self, value: Value, opcode: Opcode) -> Translated<Vec<WideValue>> {
        if !is_known(value.ty()) || !is_known(value.operand(0).ty()) {
            return Err(unknown(value));
        } else if let Some(fused) = self.contracted(value, opcode)? {
            return Ok(fused);
        }
        let accuracy = accuracy_of(value);
        let sign = if matches!(opcode, LLVMFPToSI | LLVMSIToFP) {
            Signed
        } else {
            Unsigned
        };
        self.each_lane(value, |this, inputs, bits| {
            let isel = &mut this.isel;
            let name = match opcode {
                LLVMFAdd => "fadd",
                LLVMFSub => "fsub",
                LLVMFMul => "fmul",
                LLVMFDiv => "fdiv",
                LLVMFRem => "frem",
                LLVMFNeg => "fneg",
                LLVMFPExt | LLVMFPTrunc => return Some(isel.resize_real(inputs[0], bits)),
                LLVMFPToSI | LLVMFPToUI => {
                    return Some(isel.real_to_integer(inputs[0], bits, sign));
                }
                LLVMSIToFP | LLVMUIToFP => {
                    return Some(isel.integer_to_real(inputs[0], sign, bits));
                }
                _ => {
                    let [x, y] =
                        [0, 1].map(|it| isel.resize_real(inputs[it], inputs[it].bits.max(32)));
                    let mask = isel.compare_reals(value.real_predicate() as u32, &x, &y);
                    return Some(isel.mask_to_boolean(mask));
                }
            };
            apply(isel, name, inputs, accuracy)
        })
    }

    /// A sum or a difference as one operation with the product that only it uses, if both allow that.
    fn contracted(&mut self, sum: Value, opcode: Opcode) -> Translated<Option<Vec<WideValue>>> {
        if !matches!(opcode, LLVMFAdd | LLVMFSub) || !sum.is_instruction() || !sum.may_contract() {
            return Ok(None);
        }
        let is_product = |it: Value| {
            it.is_instruction()
                && it.is_a(LLVMFMul)
                && it.may_contract()
                && it.block() == sum.block()
                && it.users().len() == 1
        };
        let Some(side) = (0..2).find(|&it| is_product(sum.operand(it))) else {
            return Ok(None);
        };
        let (product, subtracts) = (sum.operand(side), opcode == LLVMFSub);
        let operands = [
            self.value(product.operand(0))?,
            self.value(product.operand(1))?,
            self.value(sum.operand(1 - side))?,
        ];
        let lane = |lane: usize| {
            let mut inputs = operands.each_ref().map(|it| it[lane].clone());
            if subtracts {
                let negated = if side == 0 { 2 } else { 0 };
                inputs[negated] = self.isel.negated(&inputs[negated]);
            }
            apply(
                &mut self.isel,
                "fmuladd",
                &inputs.each_ref(),
                accuracy_of(sum),
            )
        };
        Ok((0..operands[0].len()).map(lane).collect())
    }

    pub fn real_intrinsic(&mut self, call: Value, name: &str) -> Translated<Vec<WideValue>> {
        if !is_known(call.operand(0).ty()) {
            return Err(unknown(call));
        } else if name == "frexp" {
            return self.pair(call, |isel, x, _| {
                let widened = isel.resize_real(x, x.bits.max(32));
                let (fraction, exponent) = isel.split_real(&widened);
                Some((isel.resize_real(&fraction, x.bits), exponent))
            });
        }
        let accuracy = accuracy_of(call);
        self.each_lane(call, |this, inputs, bits| {
            let isel = &mut this.isel;
            match (name, inputs) {
                ("is.fpclass", &[x, classes]) => {
                    let x = if x.bits == 16 {
                        isel.float_of_same_class(x)
                    } else {
                        x.clone()
                    };
                    let mask = isel.classify(&x, classes.low());
                    Some(isel.mask_to_boolean(mask))
                }
                ("fptosi.sat" | "fptoui.sat", [x]) => {
                    Some(isel.real_to_integer_saturating(x, bits, sign_of(&name[4..])))
                }
                ("convert.to.fp16", [x]) => Some(isel.resize_real(x, 16)),
                _ => apply(isel, name, inputs, accuracy),
            }
        })
    }
}
