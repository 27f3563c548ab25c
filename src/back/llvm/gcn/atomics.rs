//! An atomic that changes nothing, such as `atomic_or(p, 0)`, becomes a plain load. Nothing in the
//! object then says that it is atomic, and the simulator must report a race.

use inkwell::module::Module;

use super::opaque::hide_operand;
use crate::llvm::RmwOperation::*;
use crate::llvm::{ModuleExt, Value};

pub(crate) fn keep_idempotent(module: &Module<'_>) {
    for atomic in module.instructions().into_iter().filter(is_idempotent) {
        hide_operand(atomic, 1);
    }
}

fn is_idempotent(instruction: &Value) -> bool {
    let least = || -1 << (instruction.ty().bits().clamp(1, 64) - 1);
    let identity: i64 = match instruction.rmw_operation() {
        Some(
            LLVMAtomicRMWBinOpAdd
            | LLVMAtomicRMWBinOpSub
            | LLVMAtomicRMWBinOpOr
            | LLVMAtomicRMWBinOpXor
            | LLVMAtomicRMWBinOpUMax,
        ) => 0,
        Some(LLVMAtomicRMWBinOpAnd | LLVMAtomicRMWBinOpUMin) => -1,
        Some(LLVMAtomicRMWBinOpMax) => least(),
        Some(LLVMAtomicRMWBinOpMin) => !least(),
        _ => return false,
    };
    instruction.operand(1).as_int() == Some(identity)
}
