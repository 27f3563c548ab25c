//! These chips have no arithmetic on halves, so the back end keeps each half in a float. It rounds
//! only where the bits are needed, and not between one operation and the next.

use inkwell::module::Module;

use super::opaque::hide;
use crate::llvm::Opcode::*;
use crate::llvm::{Builder, ModuleExt, Value};

pub(crate) fn round_results(module: &Module<'_>) {
    let is_half = |it: &Value| it.ty().is_half();
    for operation in module.instructions().into_iter().filter(is_half) {
        match operation.intrinsic_stem().as_deref() {
            Some("fma") => fuse_in_doubles(operation),
            Some("fabs" | "copysign") => {}
            Some(_) => round(operation),
            None if matches!(
                operation.opcode(),
                Some(LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv | LLVMFRem)
            ) =>
            {
                round(operation)
            }
            None => {}
        }
    }
}

/// Inline assembly takes the half's bits.
fn round(operation: Value) {
    let mut users = operation.users();
    users.retain(|it| !it.is_a(LLVMStore));
    if !users.is_empty() {
        let rounded = hide(&Builder::before(operation.next()), operation);
        users
            .iter()
            .for_each(|it| it.swap_operand(operation, rounded));
    }
}

/// A float is too short for the exact sum, so the result would be rounded twice.
fn fuse_in_doubles(call: Value) {
    let builder = Builder::before(call);
    let wide = call.ty().with_scalar(builder.double());
    let inputs = call.inputs().into_iter();
    let inputs = Vec::from_iter(inputs.map(|it| builder.resize_float(it, wide)));
    let sum = builder.intrinsic("fma", &[wide], &inputs);
    call.replace(builder.resize_float(sum, call.ty()));
}
