//! Integer divisions whose operands LLVM can prove to be narrow.
//!
//! LLVM divides operands of up to 24 bits as floats, where the quotient may round up. It treats an unsigned
//! operand whose top bits are all ones as narrow too. And it gives a signed quotient no more bits than the
//! operands, though the least value divided by -1 needs one more. So one operand's known bits are hidden,
//! and LLVM does not narrow the division.

use inkwell::module::Module;

use super::hidden_zero::{hide_both_words, hide_low_word};
use crate::llvm::Opcode::*;
use crate::llvm::{Builder, ModuleExt, Value, ValueKind};
use crate::toolchain::linked::LLVM_VERSION;

/// The widest operands that a float division gets right, according to LLVM's pull request 202753.
const FLOAT_BITS: u32 = 22;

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
                hide_operand(division);
            }
        }
    }
}

/// A division of a word by a constant becomes a multiplication, and one of over 64 bits a loop.
fn may_be_narrowed(instruction: &Value) -> bool {
    let safe_bits = match instruction.opcode() {
        Some(LLVMSDiv) => 0,
        Some(LLVMUDiv | LLVMURem | LLVMSRem) => FLOAT_BITS,
        _ => return false,
    };
    let (bits, divisor) = (instruction.ty().bits(), instruction.operand(1));
    let is_shift = divisor.as_int().is_some_and(|it| it.count_ones() == 1);
    (safe_bits + 1..=64).contains(&bits) && !is_shift && (bits > 32 || !divisor.is_constant())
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

/// A constant divisor is left as it is, so that it still becomes a multiplication.
fn hide_operand(division: Value) {
    let builder = Builder::before(division);
    let index = u32::from(!division.operand(1).is_constant());
    let operand = division.operand(index);
    let hidden = match may_lose_high_word(division) {
        true => hide_both_words(&builder, operand),
        false => hide_low_word(&builder, operand),
    };
    division.set_operand(index, hidden);
}
