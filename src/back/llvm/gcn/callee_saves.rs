//! With interprocedural register allocation an internal function saves no registers, and its callers
//! are meant to avoid those that it uses. They miss some, and cannot move their base pointer.
//!
//! A function that is in `llvm.compiler.used` counts as having its address taken, and saves them.

use inkwell::module::Module;

use crate::llvm::ModuleExt;

pub(crate) fn require(module: &Module<'_>) {
    let mut callees = module.definitions();
    callees.retain(|it| !it.is_entry());
    if !callees.is_empty() {
        module.mark_used(&callees);
    }
}
