//! Where LLVM's idea of a kernel's arguments is not Clover's.

use inkwell::module::Module;

use super::{parameters, settle};
use crate::description::abi::{Abi, Argument, ArgumentKind};
use crate::description::layout::AddressSpace;
use crate::llvm::{self, Builder, Function, Layout, ModuleExt, Opcode, Value};
use crate::pipeline::Codegen;
use crate::transforms::optimizer::Optimizer;

/// Each parameter of `kernel` with its place in the argument buffer.
fn placed(kernel: Function, module: &Module<'_>, abi: Abi) -> Vec<(Value, Argument)> {
    let layout = parameters::layout(kernel, module, abi);
    let layout = layout.expect("an earlier stage refuses a kernel that has no layout");
    kernel
        .parameters()
        .into_iter()
        .zip(layout.arguments)
        .collect()
}

/// clang makes a sampler a pointer, which on GCN is twice its size.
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

/// Clover aligns a local pointer as a 64-bit address, though it takes 32 bits. No type of LLVM's is
/// so, but a parameter that is passed by reference may state its own alignment.
pub(crate) fn align_local_pointers(target: &Codegen, module: &Module<'_>) {
    let abi = target.processor().abi();
    let reference = module.pointer_type(llvm::space(AddressSpace::Constant));
    let types_of = |kernel| {
        let mut end = 0u32;
        let realigned = |(parameter, argument): (Value, Argument)| {
            let natural = end.next_multiple_of(argument.size().max(1));
            end = argument.offset() + argument.size();
            match argument.kind() {
                ArgumentKind::Local if natural != argument.offset() => reference,
                _ => parameter.ty(),
            }
        };
        placed(kernel, module, abi)
            .into_iter()
            .map(realigned)
            .collect()
    };
    module.retype_kernels(types_of, |builder, index, new, old| {
        let align = abi.size_type().align();
        builder.function().pass_by_reference(index, old, align);
        builder.load_invariant(old, new, align)
    });
}

/// Clover numbers local arguments from 0, where the kernel's own arrays lie, and allots the sum of
/// both. So the kernel moves its arguments past its arrays.
pub(crate) fn shift_local_pointers(module: &Module<'_>) {
    for kernel in module.kernels() {
        let Some(base) = settle::LOCAL_BASE.of(kernel) else {
            continue;
        };
        let builder = Builder::before(kernel.instructions()[0]);
        let is_local = |it: &Value| it.ty().space() == Some(llvm::space(AddressSpace::Local));
        for parameter in kernel.parameters().into_iter().filter(is_local) {
            let shifted = builder.offset(parameter, base);
            parameter.replace_uses(shifted);
            shifted.set_operand(0, parameter);
        }
    }
}
