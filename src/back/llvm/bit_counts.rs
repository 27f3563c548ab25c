//! `ctlz` and `cttz` of 0, in widths other than 32 bits.
//!
//! LLVM's 64-bit expansion relies on a saturating addition, which came with Volcanic Islands, and gives 31
//! for 0. It is right for any other input, so this sets one bit of a 0 and adds 1 to the count. That also
//! stops LLVM from matching `x ? clz(x) : -1` of any width to its 32-bit instruction.

use inkwell::module::Module;

use crate::llvm::{Builder, ModuleExt, Opcode, Predicate};

pub(crate) fn avoid_wide_zeros(module: &Module<'_>) {
    for (name, call) in module.intrinsic_calls() {
        let Some((stem @ ("ctlz" | "cttz"), _)) = name.split_once('.') else {
            continue;
        };
        let (value, ty, takes_zero) = (call.operand(0), call.ty(), call.operand(1).is_zero());
        let is_chosen = call.users().iter().any(|it| it.is_a(Opcode::LLVMSelect));
        if !(takes_zero && ty.bits() > 32 || is_chosen && ty.bits() != 32) {
            continue;
        }
        let builder = Builder::before(call);
        let is_zero = builder.compare(Predicate::LLVMIntEQ, value, ty.zero());
        let lowest = builder.cast(Opcode::LLVMZExt, is_zero, ty);
        let farthest = match stem {
            "ctlz" => lowest,
            _ => builder.intrinsic("bitreverse", &[ty], &[lowest]),
        };
        let nonzero = builder.binary(Opcode::LLVMOr, value, farthest);
        let never_zero = builder.int(1).constant(-1);
        let count = builder.intrinsic(stem, &[ty], &[nonzero, never_zero]);
        call.replace(builder.binary(Opcode::LLVMAdd, count, lowest));
    }
}
