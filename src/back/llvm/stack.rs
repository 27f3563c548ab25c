//! Dynamic stacks. LLVM records only the frames of fixed size, and Mesa allocates what is recorded.

use std::collections::HashSet;

use inkwell::module::Module;

use crate::llvm::{CallGraph, ModuleExt, Opcode, Value};
use crate::transforms::launch::notes;
use crate::transforms::launch::stack::is_indirect_call;
use crate::transforms::target::Target;

/// Records how much stack each kernel gets beyond its fixed frames.
pub(crate) fn reserve(target: &Target, module: &Module<'_>) {
    let graph = CallGraph::new(module);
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
