//! Writing to the lane `x & 1` of a vector, where `x` is the same for a whole wave.
//!
//! GCN's back end compares that index with the number of each lane. It lets the `and` stand for one
//! comparison and then turns it into the opposite one, so both lanes are written, or neither.

use inkwell::module::Module;

use crate::back::llvm::hidden_zero::hide_low_word;
use crate::llvm::Opcode::*;
use crate::llvm::{Builder, ModuleExt, Value};

pub(crate) fn hide_single_bits(module: &Module<'_>) {
    let is_affected = |it: &Value| it.is_a(LLVMInsertElement) && is_single_bit(it.operand(2));
    for write in module.instructions().into_iter().filter(is_affected) {
        let builder = Builder::before(write);
        let index = builder.resize_lanes(write.operand(2), 32, false);
        write.set_operand(2, hide_low_word(&builder, index));
    }
}

fn is_single_bit(mut index: Value) -> bool {
    while matches!(
        index.opcode(),
        Some(LLVMZExt | LLVMSExt | LLVMTrunc | LLVMFreeze)
    ) {
        index = index.operand(0);
    }
    index.ty().bits() == 1 && !index.is_constant()
        || index.is_a(LLVMAnd)
            && index
                .operand(1)
                .as_int()
                .is_some_and(|it| it.count_ones() == 1)
}
