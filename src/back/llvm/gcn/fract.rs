//! `fmin(x - floor(x), 0x1.fffffep-1f)` becomes `v_fract`, which gives NaN for an infinity where
//! `fmin` gives its other operand.

use inkwell::module::Module;

use super::opaque::hide_operand;
use crate::llvm::{ModuleExt, Opcode, Value};

pub(crate) fn hide_fractions(module: &Module<'_>) {
    let is_fraction = |value: Value| {
        value.is_a(Opcode::LLVMFSub)
            && value.operand(1).intrinsic_stem().as_deref() == Some("floor")
    };
    for (name, call) in module.intrinsic_calls() {
        if name.starts_with("min") && call.operand(1).is_constant() && is_fraction(call.operand(0))
        {
            hide_operand(call, 0);
        }
    }
}
