//! How a kernel starts and ends: it must read nothing that Mesa does not write, and must stop.

use std::collections::{HashMap, HashSet};

use inkwell::module::Module;

use crate::common::diagnostic::Error;
use crate::common::program::OptLevel;
use crate::description::abi::Need;
use crate::llvm::{Builder, CallGraph, ModuleExt, Opcode, Value};
use crate::transforms::launch::needs;
use crate::transforms::target::Target;
use crate::transforms::{attributes, passes};

/// LLVM asks for every register that it has not proved unused, and proves nothing at `-O0`. Mesa
/// leaves no room for those that it lacks, so the arguments' address would be in the wrong ones.
/// Version 19 does so too, for a module that names an old version of HSA's objects.
pub(crate) fn decline_unsupplied_registers(target: &Target, module: &Module<'_>) {
    if target
        .processor()
        .abi()
        .data()
        .entry
        .iter()
        .all(|it| it.supplied)
    {
        return;
    }
    let graph = CallGraph::new(module);
    let uses = needs::of_each_function(target, module);
    for function in module.definitions() {
        let reachable = graph.reachable(function);
        // What a linker will add may read anything.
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
        for (attribute, unless) in [
            ("amdgpu-no-queue-ptr", &[Need::Queue, Need::Apertures][..]),
            ("amdgpu-no-dispatch-id", &[Need::DispatchId]),
            ("amdgpu-no-flat-scratch-init", &[Need::Apertures]),
        ] {
            if !unless.iter().any(|need| needed.contains(need)) {
                function.set_string_attribute(attribute, "");
            }
        }
    }
}

/// The optimiser reduces a path with undefined behaviour to `unreachable`, for which the back end
/// writes nothing. A kernel that has no other way out would run on into whatever follows it.
pub(crate) fn end_each_kernel(module: &Module<'_>) {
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

/// To move a private array to local memory, the back end reads the group's size from among the
/// kernel's own arguments. The switch that stops it also stops arrays from becoming registers, so
/// that is done first.
pub(crate) fn keep_arrays_private(target: &Target, module: &Module<'_>) -> Result<(), Error> {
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
    attributes::forbid_moving_arrays(target, module);
    Ok(())
}
