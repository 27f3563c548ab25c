//! Half parameters of kernels, which the r600 back end cannot load.

use inkwell::module::Module;

use super::format::Format;
use crate::llvm::{Builder, Function, ModuleExt, Opcode, Type, Value};

/// Replaces each kernel by one that takes each half as a 16-bit integer, in the same bytes.
pub(in crate::pipeline) fn pass_halves_as_integers(module: &Module<'_>) {
    module.definitions().into_iter().for_each(replace);
}

fn replace(old: Function) {
    let without_halves = |ty: Type| {
        if Format::of(ty) == Some(Format::Half) {
            ty.with_bits(16)
        } else {
            ty
        }
    };
    let parameters = old.parameters();
    let types: Vec<_> = parameters
        .iter()
        .map(|parameter| parameter.ty().map_scalars(&without_halves))
        .collect();
    if !old.is_kernel()
        || parameters
            .iter()
            .zip(&types)
            .all(|(parameter, &ty)| parameter.ty() == ty)
    {
        return;
    }
    let new = old.with_parameters(&types);
    let builder = Builder::before(new.instructions()[0]);
    for (from, to) in parameters.into_iter().zip(new.parameters()) {
        from.replace_uses(reinterpret(&builder, to, from.ty()));
    }
    old.erase();
}

fn reinterpret(builder: &Builder, value: Value, to: Type) -> Value {
    if to.member_count().is_none() || value.ty() == to {
        return builder.cast(Opcode::LLVMBitCast, value, to);
    }
    builder.assemble(to, |index| {
        reinterpret(builder, builder.member(value, index), to.member(index))
    })
}
