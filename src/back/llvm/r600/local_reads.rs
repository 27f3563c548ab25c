//! Loads of local memory whose result turns out to be unused. r600 looks for a variant of the instruction
//! without a result, and crashes because there is none.

use inkwell::module::Module;

use crate::back::llvm::uses::interpose;
use crate::description::layout::AddressSpace;
use crate::llvm::{self, ModuleExt, Opcode};

pub(crate) fn keep_results_used(module: &Module<'_>) {
    let local = Some(llvm::space(AddressSpace::Local));
    for function in module.definitions() {
        // The back end deletes a load that is dead within its block, but does not look at later blocks.
        let has_later_blocks = function.blocks().len() > 1;
        for load in function
            .instructions()
            .into_iter()
            .filter(|one| one.is_a(Opcode::LLVMLoad) && one.operand(0).ty().space() == local)
        {
            if !load.is_used() {
                // Even a volatile load has no side effect in local memory.
                load.erase();
            } else if has_later_blocks {
                interpose(load, |builder| builder.freeze(load));
            }
        }
    }
}
