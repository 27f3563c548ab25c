//! Removes padding between stack slots, on a device that keeps them in registers. Aligning a `long16` can
//! waste 31 registers, and no access there needs more than word alignment.

use inkwell::module::Module;

use crate::description::layout::AddressSpace;
use crate::llvm::{self, ModuleExt, Opcode};

const WORD: u32 = 4;

pub(crate) fn align_stack_to_words(module: &Module<'_>) {
    let private = Some(llvm::space(AddressSpace::Private));
    for function in module.definitions() {
        let instructions = function.instructions();
        // `ptrtoint` can observe a slot's alignment, and `memcpy` states its own.
        let shows_alignment = |instruction: &llvm::Value| {
            let takes_slot = instruction
                .operands()
                .any(|operand| operand.ty().space() == private);
            takes_slot
                && (instruction.is_a(Opcode::LLVMPtrToInt)
                    || instruction
                        .accesses()
                        .iter()
                        .any(|access| access.ty.is_none()))
        };
        if instructions.iter().any(shows_alignment) {
            continue;
        }
        for instruction in instructions {
            let is_on_stack = instruction.is_a(Opcode::LLVMAlloca)
                || instruction
                    .accesses()
                    .iter()
                    .any(|access| Some(access.space()) == private);
            if is_on_stack && instruction.alignment() > WORD {
                instruction.set_alignment(WORD);
            }
        }
    }
}
