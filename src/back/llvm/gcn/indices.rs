//! An index past a vector's end only makes the result poison, so the optimiser moves such an access
//! above its bounds check. But the back end selects `v_movreld` or `v_movrels`, which then reach
//! other registers. Private arrays become vectors too.

use inkwell::module::Module;

use crate::llvm::Opcode::{LLVMExtractElement, LLVMInsertElement};
use crate::llvm::{Builder, ModuleExt};

pub(crate) fn clamp(module: &Module<'_>) {
    for access in module.instructions() {
        let operand = match access.opcode() {
            Some(LLVMExtractElement) => 1,
            Some(LLVMInsertElement) => 2,
            _ => continue,
        };
        let index = access.operand(operand);
        let (None, Some(lanes)) = (index.as_int(), access.operand(0).ty().lanes()) else {
            continue;
        };
        let builder = Builder::before(access);
        // Flags such as `nuw` may claim a range that the index has only behind its check.
        let index = builder.freeze(builder.resize_lanes(index, 32, false));
        let clamped = builder.intrinsic("umin", &[index.ty()], &[index, builder.i32(lanes - 1)]);
        access.set_operand(operand, clamped);
    }
}
