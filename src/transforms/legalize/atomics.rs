//! Atomic operations that become other ones.

use inkwell::module::Module;

use crate::description::layout::AddressSpace;
use crate::llvm::RmwOperation::*;
use crate::llvm::{self, Builder, ModuleExt, Opcode};

/// libclc spells `atomic_inc` as an increment that wraps at the largest value. That is a plain
/// addition, but LLVM would expand it to a compare-and-swap loop, which needs the result.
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

/// An atomic load or store of local memory would be a plain instruction, which the simulator cannot
/// tell from a race. It becomes an `or` with 0, or an exchange.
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
