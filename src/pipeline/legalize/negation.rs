//! `0 - x` on floats. GCN's back end takes it for `-x`, which is -0 where it should be +0.

use inkwell::module::Module;

use crate::llvm::{ModuleExt, Opcode, Value};
use crate::pipeline::gcn::opaque::hide_operand;

pub(in crate::pipeline) fn hide_zero_minuends(module: &Module<'_>) {
    let is_from_zero = |it: &Value| {
        it.is_a(Opcode::LLVMFSub) && it.ty().scalar().is_float() && it.operand(0).is_zero()
    };
    for difference in module.instructions().into_iter().filter(is_from_zero) {
        hide_operand(difference, 0);
    }
}
