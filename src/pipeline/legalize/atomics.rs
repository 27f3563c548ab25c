//! Atomics, for a back end that has global ones only without a result.

use crate::layout::AddressSpace;
use crate::llvm::RmwOperation::*;
use crate::llvm::{self, Builder, ModuleExt, Opcode};
use inkwell::module::Module;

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

/// Divides the address of each global atomic by 4, as the back end does for stores but not for these.
///
/// The module no longer means what it says after this, so it comes last, and only for machine code.
pub(in crate::pipeline) fn address_words(module: &Module<'_>) {
    let global = llvm::space(AddressSpace::Global);
    for atomic in module
        .instructions()
        .into_iter()
        .filter(|instruction| instruction.is_atomic())
    {
        let access = atomic.accesses()[0];
        if access.space() == global {
            let builder = Builder::before(atomic);
            let bytes = builder.cast(Opcode::LLVMPtrToInt, access.pointer, builder.int(32));
            let words = builder.binary(Opcode::LLVMLShr, bytes, builder.i32(2));
            // An atomic store is selected as an exchange, so it counts too.
            atomic.set_operand(
                access.operand,
                builder.cast(Opcode::LLVMIntToPtr, words, access.pointer.ty()),
            );
            atomic.set_volatile(true);
        }
    }
}
