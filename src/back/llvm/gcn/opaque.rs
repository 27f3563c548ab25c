//! Hiding a value from the back end.
//!
//! A `freeze` is folded away when its operand cannot be poison, and `llvm.arithmetic.fence` is
//! miscompiled. Empty inline assembly costs at most a move.

use crate::llvm::Opcode::LLVMBitCast;
use crate::llvm::{Builder, Value};

/// A copy of `value` in vector registers. The back end knows nothing of it, and takes it for divergent.
pub(crate) fn hide(builder: &Builder, value: Value) -> Value {
    let ty = value.ty();
    if ty.lanes().or(ty.member_count()).is_some() {
        return builder.assemble(ty, |index| hide(builder, builder.member(value, index)));
    }
    if matches!(ty.bits(), 0 | 32 | 64) {
        return builder.opaque_copy(value, "=v,0");
    }
    // Inline assembly takes whole registers.
    let words = builder.int(32).vector(ty.bits().div_ceil(32));
    let padded = builder.int(ty.bits().next_multiple_of(32));
    let whole = builder.resize(builder.bits_of(value), padded);
    let hidden = hide(builder, builder.cast(LLVMBitCast, whole, words));
    let whole = builder.cast(LLVMBitCast, hidden, padded);
    let bits = builder.resize(whole, builder.int(ty.bits()));
    builder.cast(LLVMBitCast, bits, ty)
}

/// Hides one operand of an instruction that is no `phi`.
pub(crate) fn hide_operand(instruction: Value, index: u32) {
    let hidden = hide(&Builder::before(instruction), instruction.operand(index));
    instruction.set_operand(index, hidden);
}
