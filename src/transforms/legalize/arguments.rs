//! Struct arguments of kernels on TeraScale.

use inkwell::module::Module;

use crate::llvm::{Function, ModuleExt, Opcode, Type};
use crate::transforms::optimizer::Optimizer;

/// clang passes a struct `byref`, and r600 then reads its first word as an address. This passes it by
/// value, as an array of the same size and alignment.
pub(crate) fn pass_structs_by_value(target: &Optimizer, module: &Module<'_>) {
    let words = |(ty, alignment): (Type, Option<u32>)| {
        let alignment = alignment.unwrap_or(ty.alignment(&target.data));
        let word = if alignment <= 4 {
            module.int_type(8 * alignment)
        } else {
            module.int_type(32).vector(alignment / 4)
        };
        word.array(ty.size(&target.data).div_ceil(alignment.into()))
    };
    let types_of = |kernel: Function| {
        (kernel.parameters().into_iter().enumerate())
            .map(|(index, old)| kernel.passed_in_memory(index).map_or(old.ty(), words))
            .collect()
    };
    module.retype_kernels(types_of, |builder, _, new, old| {
        let alignment = new.ty().alignment(&target.data);
        let slot = builder.alloca(new.ty(), builder.i32(1), alignment);
        builder.store(new, slot, alignment);
        if old == slot.ty() {
            slot
        } else {
            builder.cast(Opcode::LLVMAddrSpaceCast, slot, old)
        }
    });
}
