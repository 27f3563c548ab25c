//! `sitofp` of a negative 64-bit integer. r600 finds the leading bit of the magnitude, but then shifts the
//! negative number.

use inkwell::module::Module;

use crate::llvm::Opcode::*;
use crate::llvm::{Builder, ModuleExt, Predicate, Value};

pub(crate) fn convert_magnitudes(module: &Module<'_>) {
    let is_wide = |it: &Value| it.is_a(LLVMSIToFP) && it.operand(0).ty().bits() > 32;
    for conversion in module.instructions().into_iter().filter(is_wide) {
        let (builder, number) = (Builder::before(conversion), conversion.operand(0));
        let (zero, real) = (number.ty().zero(), conversion.ty());
        let is_negative = builder.compare(Predicate::LLVMIntSLT, number, zero);
        let magnitude = builder.select(is_negative, builder.binary(LLVMSub, zero, number), number);
        let sign = builder.select(is_negative, real.real(-1.0), real.real(1.0));
        conversion.replace(builder.binary(
            LLVMFMul,
            builder.cast(LLVMUIToFP, magnitude, real),
            sign,
        ));
    }
}
