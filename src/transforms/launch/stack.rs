//! Stacks that grow. LLVM states only the frames that it can count, and Mesa allots what is stated.

use std::collections::HashSet;

use inkwell::module::Module;

use super::settle;
use crate::llvm::{CallGraph, ModuleExt, Opcode, Value};
use crate::pipeline::Codegen;

fn is_indirect_call(instruction: Value) -> bool {
    (instruction.called()).is_some_and(|it| it.as_function().is_none() && !it.is_inline_asm())
}

/// OpenCL forbids recursion, so clang promises of every function that it has none.
pub(crate) fn admit_recursion(module: &Module<'_>) {
    let suspects = match module.instructions().into_iter().any(is_indirect_call) {
        true => module.definitions().into_iter().collect(),
        false => CallGraph::new(module).recursive(),
    };
    suspects
        .iter()
        .for_each(|function| function.remove_attribute("norecurse"));
}

/// Notes the stack that each kernel is to get beyond its fixed frames.
pub(crate) fn reserve(target: &Codegen, module: &Module<'_>) {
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
        if settle::STACK_BYTES.of(kernel).is_none() && needs_stack() {
            settle::STACK_BYTES.set(kernel, target.settings().stack_size.unwrap_or(default));
        }
    }
}
