//! Finds the kernels of a module that does not mark them as LLVM now does.

use std::ffi::CStr;

use inkwell::module::Module;

use crate::llvm::{Function, ModuleExt, convention};

/// Up to LLVM 3.8, a node for each kernel: the function, then a node for each of its attributes.
pub(super) const KERNEL_LIST: &CStr = c"opencl.kernels";

/// With `guess`, if no kernel is marked, every uncalled external `void` function becomes one.
pub(super) fn mark(module: &Module<'_>, guess: bool) {
    for node in module.named_nodes(KERNEL_LIST) {
        let operands = node.node_operands();
        let Some(kernel) = operands.first().and_then(|first| first.as_function()) else {
            continue;
        };
        kernel.set_convention(convention::KERNEL);
        for attribute in operands[1..]
            .iter()
            .map(|attribute| attribute.node_operands())
        {
            if let Some(name) = attribute
                .first()
                .and_then(|name| name.as_text())
                .filter(|name| name.contains("work_group_size"))
            {
                kernel.set_metadata(&name, &attribute[1..]);
            }
        }
    }
    for function in module.functions() {
        if convention::FOREIGN_KERNELS.contains(&function.convention()) {
            function.set_convention(convention::KERNEL);
        } else if convention::FOREIGN_FUNCTIONS.contains(&function.convention()) {
            function.set_convention(convention::C);
        }
    }
    let functions = module.definitions();
    if guess && !functions.iter().any(|function| function.is_entry()) {
        let is_root = |function: &&Function| {
            function.is_external()
                && function.value_type().result().is_void()
                && function.calls().is_empty()
        };
        functions
            .iter()
            .filter(is_root)
            .for_each(|function| function.set_convention(convention::KERNEL));
    }
    use_c_convention_for_kernel_calls(module);
}

/// OpenCL lets a kernel call another, which the verifier rejects under the kernel calling convention. These
/// calls are inlined later.
fn use_c_convention_for_kernel_calls(module: &Module<'_>) {
    for kernel in module
        .functions()
        .into_iter()
        .filter(|function| function.convention() == convention::KERNEL)
    {
        kernel
            .calls()
            .into_iter()
            .for_each(|call| call.set_call_convention(convention::C));
    }
}
