//! Arguments of kernels and shaders that r600 does not take as they are.

use inkwell::module::Module;

use crate::llvm::{Builder, Function, ModuleExt, Opcode, Type};
use crate::pipeline::optimizer::Optimizer;

/// clang passes a struct `byref`, for which r600 reads its first word as an address. It becomes an
/// array of the same size and alignment.
pub(in crate::pipeline) fn pass_structs_by_value(target: &Optimizer, module: &Module<'_>) {
    for kernel in module
        .definitions()
        .into_iter()
        .filter(|function| function.is_kernel())
    {
        if (0..kernel.parameters().len()).any(|index| kernel.passed_in_memory(index).is_some()) {
            rewrite(target, kernel);
        }
    }
}

fn rewrite(target: &Optimizer, kernel: Function) {
    let builder = Builder::before(kernel.instructions()[0]);
    let old = kernel.parameters();
    let words = |(ty, alignment): (Type, Option<u32>)| {
        let alignment = alignment.unwrap_or(ty.alignment(&target.data));
        let word = if alignment <= 4 {
            builder.int(8 * alignment)
        } else {
            builder.int(32).vector(alignment / 4)
        };
        word.array(ty.size(&target.data).div_ceil(alignment.into()))
    };
    let types: Vec<_> = old
        .iter()
        .enumerate()
        .map(|(index, old)| kernel.passed_in_memory(index).map_or(old.ty(), words))
        .collect();
    let rewritten = kernel.with_parameters(&types);
    for (old, new) in old.into_iter().zip(rewritten.parameters()) {
        if old.ty() == new.ty() {
            old.replace_uses(new);
        } else {
            let alignment = new.ty().alignment(&target.data);
            let slot = builder.alloca(new.ty(), builder.i32(1), alignment);
            builder.store(new, slot, alignment);
            old.replace_uses(if old.ty() == slot.ty() {
                slot
            } else {
                builder.cast(Opcode::LLVMAddrSpaceCast, slot, old.ty())
            });
        }
    }
    kernel.erase();
}

/// A shader's arguments arrive in registers, which r600 must be told.
pub(in crate::pipeline) fn mark_shader_registers(module: &Module<'_>) {
    for shader in module.definitions() {
        if shader.is_entry() && !shader.is_kernel() {
            (0..shader.parameters().len())
                .for_each(|index| shader.add_parameter_attribute(index, "inreg"));
        }
    }
}
