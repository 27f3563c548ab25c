//! The address of a global atomic, which r600 emits in bytes though the chip expects words.

use inkwell::module::Module;

use crate::description::layout::AddressSpace;
use crate::llvm::{self, Builder, ModuleExt, Opcode};

/// Divides the address of each global atomic by 4, as the back end does only for stores.
///
/// This breaks LLVM IR semantics, so only the back end may see the result.
pub(crate) fn address_words(module: &Module<'_>) {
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
