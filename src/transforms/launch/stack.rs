//! Recursion and calls through pointers.

use inkwell::module::Module;

use crate::llvm::{CallGraph, ModuleExt, Value};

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
