//! Half parameters of kernels, which the r600 back end cannot load.

use inkwell::module::Module;

use crate::llvm::{Builder, Function, ModuleExt, Opcode, Type, Value};

/// Replaces each kernel by one that takes each half as a 16-bit integer, in the same bytes.
pub(crate) fn pass_halves_as_integers(module: &Module<'_>) {
    let without_halves = |ty: Type| {
        if ty.is_half() { ty.with_bits(16) } else { ty }
    };
    let types_of = |kernel: Function| {
        let parameters = kernel.parameters().into_iter();
        parameters
            .map(|it| it.ty().map_scalars(&without_halves))
            .collect()
    };
    module.retype_kernels(types_of, |builder, _, new, old| {
        reinterpret(builder, new, old)
    });
}

fn reinterpret(builder: &Builder, value: Value, to: Type) -> Value {
    if to.member_count().is_none() || value.ty() == to {
        return builder.cast(Opcode::LLVMBitCast, value, to);
    }
    builder.assemble(to, |index| {
        reinterpret(builder, builder.member(value, index), to.member(index))
    })
}
