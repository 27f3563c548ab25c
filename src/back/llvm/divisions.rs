//! Integer divisions whose operands LLVM can prove to be narrow.
//!
//! LLVM divides operands of up to 24 bits as floats, where the quotient may round up. It treats an unsigned
//! operand whose top bits are all ones as narrow too. And it gives a signed quotient no more bits than the
//! operands, though the least value divided by -1 needs one more. So the divisor's known bits are hidden,
//! and LLVM does not narrow the division.

use inkwell::module::Module;

use crate::llvm::Opcode::*;
use crate::llvm::{Builder, ModuleExt, Value, ValueKind};
use crate::toolchain::linked::LLVM_VERSION;

/// The widest operands that a float division gets right, according to LLVM's pull request 202753.
const FLOAT_BITS: u32 = 22;

/// With only these bits a float is far less than 1.
const TINY_FLOAT: i64 = 0x1fff_ffff;

pub(crate) fn hide_short_divisors(module: &Module<'_>) {
    let has_hints = module.intrinsic_calls().iter().any(|it| it.0 == "assume");
    for function in module.definitions() {
        // One operand without known bits is enough to stop the narrowing.
        let is_unknown = |operand: Value| {
            operand.kind() == ValueKind::LLVMArgumentValueKind && function.is_kernel() && !has_hints
        };
        for division in function.instructions().into_iter().filter(may_be_narrowed) {
            let division = widen_to_32_bits(division);
            if !division.operands().any(is_unknown) {
                division.set_operand(1, opaque_divisor(division));
            }
        }
    }
}

/// A constant divisor becomes a multiplication, and a division of over 64 bits a loop.
fn may_be_narrowed(instruction: &Value) -> bool {
    let safe_bits = match instruction.opcode() {
        Some(LLVMSDiv) => 0,
        Some(LLVMUDiv | LLVMURem | LLVMSRem) => FLOAT_BITS,
        _ => return false,
    };
    (safe_bits + 1..=64).contains(&instruction.ty().bits())
        && (!instruction.operand(1).is_constant() || may_lose_high_word(*instruction))
}

/// LLVM 19 narrows an unsigned dividend whose high word is all ones, even for a constant divisor.
fn may_lose_high_word(division: Value) -> bool {
    let is_unsigned = matches!(division.opcode(), Some(LLVMUDiv | LLVMURem));
    LLVM_VERSION < 22 && is_unsigned && division.ty().bits() > 32
}

/// Replaces a division of fewer than 32 bits with one of 32, and returns that.
fn widen_to_32_bits(division: Value) -> Value {
    let (bits, builder) = (division.ty().bits(), Builder::before(division));
    let Some(opcode) = division.opcode().filter(|_| bits < 32) else {
        return division;
    };
    let is_signed = matches!(opcode, LLVMSDiv | LLVMSRem);
    let [dividend, divisor] =
        [0, 1].map(|it| builder.resize_lanes(division.operand(it), 32, is_signed));
    let wide = builder.binary(opcode, dividend, divisor);
    division.replace(builder.resize_lanes(wide, bits, false));
    wide
}

fn opaque_divisor(division: Value) -> Value {
    let (builder, ty) = (Builder::before(division), division.ty());
    let [dividend, divisor] = [0, 1].map(|it| division.operand(it));
    let unknown = if divisor.is_constant() {
        dividend
    } else {
        divisor
    };
    let mut zero = builder.resize_lanes(hidden_zero(&builder, unknown), ty.bits(), false);
    if may_lose_high_word(division) {
        zero = builder.binary(LLVMOr, zero, builder.binary(LLVMShl, zero, ty.splat(32)));
    }
    builder.binary(LLVMXor, divisor, zero)
}

/// A word of 0 for each lane of the integer `unknown`, which LLVM does not know to be that.
pub(super) fn hidden_zero(builder: &Builder, unknown: Value) -> Value {
    let word = builder.resize_lanes(unknown, 32, false);
    let tiny = builder.binary(LLVMAnd, word, word.ty().splat(TINY_FLOAT));
    let tiny = builder.cast(LLVMBitCast, tiny, word.ty().with_scalar(builder.float()));
    builder.cast(LLVMFPToUI, tiny, word.ty())
}
