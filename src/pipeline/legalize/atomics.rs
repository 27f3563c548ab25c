//! Increments, for chips on which the result of a global atomic is dear or not to be had.

use inkwell::module::Module;

use crate::llvm::ModuleExt;
use crate::llvm::RmwOperation::*;

/// libclc spells `atomic_inc` as an increment that wraps at the largest value. That is a plain
/// addition, but LLVM would expand it to a compare-and-swap loop, which needs the result.
pub(in crate::pipeline) fn avoid_loops(module: &Module<'_>) {
    for instruction in module.instructions() {
        let plain = match instruction.rmw_operation() {
            Some(LLVMAtomicRMWBinOpUIncWrap) => LLVMAtomicRMWBinOpAdd,
            Some(LLVMAtomicRMWBinOpUDecWrap) => LLVMAtomicRMWBinOpSub,
            _ => continue,
        };
        if instruction.operand(1).as_int() == Some(-1) {
            instruction.set_rmw_operation(plain);
            instruction.set_operand(1, instruction.ty().constant(1));
        }
    }
}
