//! With interprocedural register allocation an internal function saves no registers, and its callers
//! avoid those that it uses. But a caller whose stack is realigned has its base pointer in a fixed one.
//!
//! A function that is in `llvm.compiler.used` counts as having its address taken, and saves them.

use inkwell::module::Module;

use crate::llvm::{Function, ModuleExt};

pub(crate) fn keep_callee_saves(module: &Module<'_>) {
    let is_nested = |function: &Function| {
        let mut callers = function.calls().into_iter().map(|it| it.block().function());
        callers.any(|it| !it.is_entry())
    };
    let nested = Vec::from_iter(module.definitions().into_iter().filter(is_nested));
    if !nested.is_empty() {
        module.mark_used(&nested);
    }
}
