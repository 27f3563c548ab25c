//! Recursion, calls through pointers, and the stack that they and arrays of variable length need. Mesa
//! allocates only what an object states.

use std::collections::HashSet;

use inkwell::module::Module;

use super::notes;
use crate::llvm::{CallGraph, ModuleExt, Opcode, Value};
use crate::transforms::target::Target;

pub(crate) fn is_indirect_call(instruction: Value) -> bool {
    (instruction.called()).is_some_and(|it| it.as_function().is_none() && !it.is_inline_asm())
}

/// Removes `norecurse` where it may be false. clang puts it on every function, as OpenCL forbids recursion.
pub(crate) fn admit_recursion(module: &Module<'_>) {
    let suspects = match module.instructions().into_iter().any(is_indirect_call) {
        true => module.definitions().into_iter().collect(),
        false => CallGraph::new(module).recursive(),
    };
    suspects
        .iter()
        .for_each(|function| function.remove_attribute("norecurse"));
}

/// Records how much stack each kernel gets beyond its fixed frames.
pub(crate) fn reserve(target: &Target, module: &Module<'_>, graph: &CallGraph) {
    let grows = |instruction: Value| {
        is_indirect_call(instruction)
            || instruction.is_a(Opcode::LLVMAlloca)
                && !(instruction.operand(0).is_constant() && instruction.is_in_entry_block())
    };
    let growing = (module.definitions().into_iter())
        .filter(|function| function.instructions().into_iter().any(grows))
        .chain(graph.recursive());
    let growing: HashSet<Value> = growing.map(|function| *function).collect();
    let default = target.processor().abi().data().default_stack_bytes;
    for kernel in module.kernels() {
        let needs_stack = || {
            graph
                .reachable(kernel)
                .iter()
                .any(|it| growing.contains(it))
        };
        if notes::STACK_BYTES.of(kernel).is_none() && needs_stack() {
            notes::STACK_BYTES.set(kernel, target.settings().stack_size.unwrap_or(default));
        }
    }
}

/// The largest stack for a kernel whose fixed frames take `fixed` bytes. Code without frames needs none, and
/// the default stack shrinks to make room for large ones.
pub(crate) fn room(target: &Target, fixed: Option<u32>) -> u32 {
    let most = target.processor().abi().data().max_private_bytes;
    match (fixed, target.settings().stack_size) {
        (None, _) => 0,
        (_, Some(_)) => u32::MAX,
        (Some(fixed), None) => most.saturating_sub(fixed),
    }
}
