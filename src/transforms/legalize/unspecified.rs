//! Operations whose result OpenCL leaves unspecified, and LLVM makes poison or undefined behaviour.
//!
//! A float that overflows an integer is poison in LLVM, which spreads to whatever is computed from it, the
//! other lanes of a packed vector included. Dividing by zero, or the least integer by -1, is undefined
//! behaviour, so the optimiser deletes the paths that lead there. OpenCL 1.2 (6.2.3.3 and 6.3) leaves only
//! the one result open. This runs before the optimiser.

use inkwell::module::Module;

use crate::llvm::Opcode::*;
use crate::llvm::{Builder, ModuleExt, Opcode, Predicate, Value};

pub(crate) fn define_results(module: &Module<'_>) {
    for instruction in module.instructions() {
        match instruction.opcode() {
            Some(opcode @ (LLVMFPToSI | LLVMFPToUI)) => freeze_conversion(instruction, opcode),
            Some(LLVMUDiv | LLVMURem) => avoid_zero_divisor(instruction),
            Some(LLVMSDiv | LLVMSRem) => {
                avoid_overflow(instruction);
                avoid_zero_divisor(instruction);
            }
            _ => {}
        }
    }
}

/// A narrow result is converted to 32 bits and truncated, since a back end assumes that it is in range.
fn freeze_conversion(conversion: Value, opcode: Opcode) {
    let (builder, ty) = (Builder::before(conversion), conversion.ty());
    let wide = builder.cast(
        opcode,
        conversion.operand(0),
        ty.with_bits(ty.bits().max(32)),
    );
    conversion.replace(builder.resize(builder.freeze(wide), ty));
}

fn avoid_zero_divisor(division: Value) {
    let (divisor, ty) = (division.operand(1), division.ty());
    if divisor.as_int().is_some_and(|it| it != 0) {
        return;
    }
    let nonzero = Builder::before(division).intrinsic("umax", &[ty], &[divisor, ty.splat(1)]);
    division.set_operand(1, nonzero);
}

/// Divides the least integer by 1 instead of -1, which gives the wrapped quotient and a remainder of 0.
fn avoid_overflow(division: Value) {
    let (dividend, divisor, ty) = (division.operand(0), division.operand(1), division.ty());
    if divisor.as_int().is_some_and(|it| it != -1) {
        return;
    }
    let builder = Builder::before(division);
    let least = builder.binary(LLVMShl, ty.splat(1), ty.splat(i64::from(ty.bits()) - 1));
    let equals = |value, constant| builder.compare(Predicate::LLVMIntEQ, value, constant);
    let overflows = builder.binary(
        LLVMAnd,
        equals(dividend, least),
        equals(divisor, ty.splat(-1)),
    );
    // A poison dividend must not poison the divisor, which would be undefined behaviour.
    let overflows = builder.freeze(overflows);
    division.set_operand(1, builder.select(overflows, ty.splat(1), divisor));
}
