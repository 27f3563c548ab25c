//! Kernel parameters, as Clover passes them.

use inkwell::module::Module;

use super::parameters;
use crate::description::abi::{Abi, Argument, ArgumentKind};
use crate::llvm::{Function, Layout, ModuleExt, Opcode, Value};
use crate::transforms::optimizer::Optimizer;

/// Each parameter of `kernel`, with its slot in the argument buffer.
pub(crate) fn placed(kernel: Function, module: &Module<'_>, abi: Abi) -> Vec<(Value, Argument)> {
    let layout = parameters::layout(kernel, module, abi);
    let layout = layout.expect("an earlier stage refuses a kernel that has no layout");
    kernel
        .parameters()
        .into_iter()
        .zip(layout.arguments)
        .collect()
}

/// clang passes a sampler as a pointer, which on GCN is twice as wide as the ABI's sampler.
pub(crate) fn narrow_samplers(target: &Optimizer, module: &Module<'_>) {
    let types_of = |kernel| {
        let placed = placed(kernel, module, target.processor().abi()).into_iter();
        let narrowed = |(parameter, argument): (Value, Argument)| {
            let is_wide = || Layout::of(module).size(parameter.ty()) != u64::from(argument.size());
            match argument.kind() {
                ArgumentKind::Sampler if is_wide() => module.int_type(8 * argument.size()),
                _ => parameter.ty(),
            }
        };
        placed.map(narrowed).collect()
    };
    module.retype_kernels(types_of, |builder, _, new, old| {
        builder.cast(Opcode::LLVMIntToPtr, new, old)
    });
}
