//! `0 - x` on floats and halves. GCN's back end takes it for `-x`, which is -0 where it should be +0.

use inkwell::module::Module;

use super::opaque::hide_operand;
use crate::llvm::{ModuleExt, Opcode, Value};

pub(crate) fn hide_zero_minuends(module: &Module<'_>) {
    let is_affected = |it: &Value| {
        it.is_a(Opcode::LLVMFSub) && it.ty().bits() <= 32 && has_zero_lane(it.operand(0))
    };
    for difference in module.instructions().into_iter().filter(is_affected) {
        hide_operand(difference, 0);
    }
}

/// Vectors are split, so one lane is enough, even in a vector that is put together at run time.
fn has_zero_lane(value: Value) -> bool {
    match (value.is_constant(), value.ty().lanes()) {
        (true, None) => value.is_zero(),
        (true, Some(lanes)) => (0..lanes)
            .filter_map(|it| value.member(it))
            .any(Value::is_zero),
        (false, _) => {
            value.is_a(Opcode::LLVMInsertElement) || value.is_a(Opcode::LLVMShuffleVector)
        }
    }
}
