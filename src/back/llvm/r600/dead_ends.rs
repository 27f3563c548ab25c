//! Empty infinite loops, in a kernel that can also return.
//!
//! The optimiser leaves one when it works out how a search loop can end, but cannot prove that it does. The
//! back end needs every loop to have an exit, so this adds one that is never taken.

use inkwell::module::Module;

use crate::common::diagnostic::Error;
use crate::llvm::{Builder, ModuleExt, Opcode, Predicate};
use crate::transforms::builtins::work_item;
use crate::transforms::builtins::work_item::{Dimension, WorkItem};
use crate::transforms::passes;
use crate::transforms::target::Target;

pub(crate) fn add_exits(target: &Target, module: &Module<'_>) -> Result<(), Error> {
    let mut has_changed = false;
    for kernel in module.definitions().into_iter().filter(|f| f.is_kernel()) {
        let ends = kernel.edges();
        if !ends.iter().any(|(end, _)| end.is_a(Opcode::LLVMRet)) {
            continue;
        }
        for (end, successors) in ends {
            let spin = end.block();
            if successors != [spin] || spin.instructions() != [end] {
                continue;
            }
            let exit = kernel.append_block();
            Builder::at_end(exit).ret(None);
            let builder = Builder::before(end);
            let size = work_item::query(
                &builder,
                target.processor(),
                WorkItem::LocalSize,
                Dimension::X,
            );
            let never = builder.compare(Predicate::LLVMIntEQ, size, builder.i32(0));
            builder.branch(never, exit, spin);
            end.erase();
            has_changed = true;
        }
    }
    if has_changed {
        passes::run(&target.optimizer, module, "function(mergereturn)")?;
    }
    Ok(())
}
