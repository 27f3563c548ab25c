//! Kernel entry and exit: a kernel must read only what Mesa sets up, and must end.

use std::collections::{HashMap, HashSet};

use inkwell::module::Module;

use super::promote_alloca;
use crate::common::diagnostic::Error;
use crate::common::program::OptLevel;
use crate::llvm::{Builder, CallGraph, ModuleExt, Opcode, Value};
use crate::transforms::launch::needs;
use crate::transforms::passes;
use crate::transforms::target::Target;

/// Marks functions as not using the preloaded registers that Mesa does not supply.
///
/// LLVM requests every such register that it has not proved unused, and proves nothing at `-O0`. LLVM 19
/// also does so for a module that names an old HSA code object version. Mesa leaves no gap for them, so the
/// address of the arguments would be read from the wrong registers.
pub(crate) fn decline_unsupplied_registers(target: &Target, module: &Module<'_>) {
    let attributes = target.processor().declining_attributes();
    if attributes.is_empty() {
        return;
    }
    let graph = CallGraph::new(module);
    let uses = needs::of_each_function(target, module);
    for function in module.definitions() {
        let reachable = graph.reachable(function);
        // A function that is linked later may read any of them.
        let is_unseen = |it: &Value| {
            it.as_function()
                .is_some_and(|it| it.is_declaration() && !it.is_intrinsic())
        };
        if reachable.iter().any(is_unseen) {
            continue;
        }
        let needed: HashSet<_> = reachable
            .iter()
            .filter_map(|it| uses.get(it))
            .flatten()
            .collect();
        for attribute in attributes {
            if !attribute.unless.iter().any(|need| needed.contains(need)) {
                function.set_string_attribute(attribute.name, "");
            }
        }
    }
}

/// Adds a return to a kernel that has none. The optimiser reduces undefined behaviour to `unreachable`, for
/// which the back end emits nothing, so the kernel would fall through into whatever follows it.
pub(super) fn end_each_kernel(module: &Module<'_>) {
    for kernel in module.kernels() {
        let mut successors: HashMap<_, _> = (kernel.edges().into_iter())
            .map(|(end, next)| (end.block(), (end, next)))
            .collect();
        let (mut pending, mut ends) = (vec![kernel.blocks()[0]], Vec::new());
        while let Some(block) = pending.pop() {
            if let Some((end, next)) = successors.remove(&block) {
                ends.push(end);
                pending.extend(next);
            }
        }
        if !ends.iter().any(|end| end.is_a(Opcode::LLVMRet)) {
            for end in ends
                .into_iter()
                .filter(|end| end.is_a(Opcode::LLVMUnreachable))
            {
                Builder::before(end).ret(None);
                end.erase();
            }
        }
    }
}

/// Stops the promotion of private arrays to local memory, for which the back end reads the work-group size
/// from the kernel's own arguments. The same switch stops promotion to vectors, so that runs first.
pub(super) fn keep_arrays_private(target: &Target, module: &Module<'_>) -> Result<(), Error> {
    if !module
        .instructions()
        .iter()
        .any(|it| it.is_a(Opcode::LLVMAlloca))
    {
        return Ok(());
    }
    if target.settings().opt_level != OptLevel::O0 {
        passes::run(
            &target.optimizer,
            module,
            "function(amdgpu-promote-alloca-to-vector)",
        )?;
    }
    promote_alloca::disable(target, module);
    Ok(())
}
