//! Hides a value's known bits from LLVM with plain arithmetic, which both back ends can select.
//!
//! A tiny float converts to the integer 0, and LLVM's known-bits analysis does not see that.

use crate::llvm::Opcode::*;
use crate::llvm::{Builder, Value};

/// With only these bits a float is far less than 1.
const TINY_FLOAT: i64 = 0x1fff_ffff;

/// A 32-bit 0 for each lane of `unknown`, an integer that must not be a constant.
pub(super) fn hidden_zero(builder: &Builder, unknown: Value) -> Value {
    let word = builder.resize_lanes(unknown, 32, false);
    let tiny = builder.binary(LLVMAnd, word, word.ty().splat(TINY_FLOAT));
    let tiny = builder.cast(LLVMBitCast, tiny, word.ty().with_scalar(builder.float()));
    builder.cast(LLVMFPToUI, tiny, word.ty())
}

/// The integer `value`, with the bits of its low word hidden.
pub(super) fn hide_low_word(builder: &Builder, value: Value) -> Value {
    builder.binary(LLVMXor, value, zero_like(builder, value))
}

/// The 64-bit integer `value`, with all its bits hidden.
pub(super) fn hide_both_words(builder: &Builder, value: Value) -> Value {
    let low = zero_like(builder, value);
    let high = builder.binary(LLVMShl, low, value.ty().splat(32));
    builder.binary(LLVMXor, value, builder.binary(LLVMOr, low, high))
}

fn zero_like(builder: &Builder, value: Value) -> Value {
    builder.resize_lanes(hidden_zero(builder, value), value.ty().bits(), false)
}
