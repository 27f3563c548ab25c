//! Lowers some atomic operations to others.

use inkwell::module::Module;

use crate::description::layout::AddressSpace;
use crate::llvm::RmwOperation::*;
use crate::llvm::{self, Builder, ModuleExt, Opcode};

/// Lowers atomic increments to additions. libclc writes `atomic_inc` as `uinc_wrap` at the largest value,
/// which LLVM would expand to a compare-and-swap loop, and that needs the atomic's result.
pub(crate) fn avoid_loops(module: &Module<'_>) {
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

/// Lowers an atomic load of local memory to an `or` with 0, and an atomic store to an exchange. Otherwise
/// they become plain instructions, which the simulator cannot tell from a data race.
pub(crate) fn update_local_words(module: &Module<'_>) {
    let local = llvm::space(AddressSpace::Local);
    for instruction in module
        .instructions()
        .into_iter()
        .filter(|it| it.is_atomic())
    {
        let access = instruction.accesses()[0];
        let is_word = |ty: &llvm::Type| ty.lanes().is_none() && matches!(ty.bits(), 32 | 64);
        let Some(ty) = access
            .ty
            .filter(|it| is_word(it) && access.space() == local)
        else {
            continue;
        };
        let builder = Builder::before(instruction);
        let update =
            |operation, with| builder.update_like(instruction, operation, access.pointer, with);
        if instruction.is_a(Opcode::LLVMLoad) {
            let old = update(LLVMAtomicRMWBinOpOr, ty.with_bits(ty.bits()).zero());
            instruction.replace(builder.cast(Opcode::LLVMBitCast, old, ty));
        } else if instruction.is_a(Opcode::LLVMStore) {
            update(
                LLVMAtomicRMWBinOpXchg,
                builder.bits_of(instruction.operand(0)),
            );
            instruction.erase();
        }
    }
}
