//! Fences, for a back end that has none.
//!
//! OpenCL 1.2's `mem_fence` orders one work-item's own loads and stores. The chip issues those in
//! program order, so it is enough that the back end keeps that order, as it does for volatile ones.

use inkwell::module::Module;

use crate::description::layout::AddressSpace;
use crate::llvm::{self, ModuleExt, Opcode};

pub(crate) fn make_accesses_volatile(module: &Module<'_>) {
    let shared = [AddressSpace::Global, AddressSpace::Local].map(llvm::space);
    for function in module.definitions() {
        let (fences, others): (Vec<_>, Vec<_>) = function
            .instructions()
            .into_iter()
            .partition(|one| one.is_a(Opcode::LLVMFence));
        if fences.is_empty() {
            continue;
        }
        fences.into_iter().for_each(|fence| fence.erase());
        for instruction in others {
            match instruction
                .accesses()
                .into_iter()
                .find(|access| shared.contains(&access.space()))
            {
                Some(access) if access.ty.is_some() => instruction.set_volatile(true),
                // The last argument of `memcpy`, `memmove` and `memset` is `isvolatile`.
                Some(_) => instruction.set_operand(3, instruction.operand(3).ty().constant(-1)),
                None => {}
            }
        }
    }
}
