//! Arguments that point to local memory, which Clover passes differently from what LLVM expects.

use inkwell::module::Module;

use crate::description::abi::{Argument, ArgumentKind};
use crate::description::layout::AddressSpace;
use crate::llvm::{self, Builder, ModuleExt, Value};
use crate::transforms::launch::arguments::placed;
use crate::transforms::launch::notes;
use crate::transforms::target::Target;

/// Clover aligns a local pointer like a 64-bit address, though it has 32 bits. No LLVM type has that
/// layout, but a `byref` parameter can state its own alignment.
pub(super) fn align_local_pointers(target: &Target, module: &Module<'_>) {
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

/// Clover allocates local arguments from offset 0, where the kernel's own arrays are, and reserves the sum
/// of both sizes. So the kernel adds the size of its arrays to each argument.
pub(super) fn shift_local_pointers(module: &Module<'_>) {
    for kernel in module.kernels() {
        let Some(base) = notes::LOCAL_BASE.of(kernel) else {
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
