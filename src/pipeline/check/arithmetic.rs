//! Arithmetic for which LLVM assumes an instruction on every chip, and aborts where there is none.

use crate::common::diagnostic::{Cause, Diagnostic};
use crate::description::device::Errata;
use crate::llvm::{Kind, Opcode, Value};
use crate::transforms::target::Target;

pub(super) fn of_instruction(target: &Target, instruction: Value) -> Option<Diagnostic> {
    let has = |erratum, test: fn(Value) -> bool| target.suffers(erratum) && test(instruction);
    let (erratum, what) = if has(Errata::FUNNEL_SHIFTS, shifts_across_words) {
        let what = "rotation, 64-bit shift or 64-bit division, nor the software floating point that is made of them";
        (Errata::FUNNEL_SHIFTS, what)
    } else if has(Errata::HALF_CONVERSIONS, converts_a_half) {
        (Errata::HALF_CONVERSIONS, "conversion of a half")
    } else {
        return None;
    };
    // On these chips a kernel is refused for its memory operations, which is the better error.
    if instruction.block().function().is_kernel() {
        return None;
    }
    let generation = target.chip.generation().title();
    let message = format!("for {generation} the back end has no {what}");
    let refusal = Diagnostic::error(Cause::Unsupported, message).possible_without(erratum);
    Some(refusal.with_help("work on floats and 32-bit integers"))
}

/// A shift by a constant is allowed, since it compiles if one word of its operand is known.
fn shifts_across_words(instruction: Value) -> bool {
    use Opcode::*;
    let width = instruction.ty().scalar().int_width();
    if let Some(name) = instruction.intrinsic() {
        return name.starts_with("fsh") && width >= Some(32);
    }
    let is_by_variable = || width > Some(32) && !instruction.operand(1).is_constant();
    let takes_high_word = |user: &Value| {
        matches!(user.opcode(), Some(LLVMLShr | LLVMAShr)) && user.operand(1).as_int() >= Some(32)
    };
    match instruction.opcode() {
        Some(LLVMUDiv | LLVMSDiv | LLVMURem | LLVMSRem) => is_by_variable(),
        Some(LLVMShl) => {
            is_by_variable() && !instruction.users().iter().all(|it| it.is_a(LLVMTrunc))
        }
        Some(LLVMLShr | LLVMAShr) => {
            is_by_variable() && !instruction.users().iter().all(takes_high_word)
        }
        _ => false,
    }
}

fn converts_a_half(instruction: Value) -> bool {
    let is_half = |value: Value| value.ty().scalar().kind() == Kind::LLVMHalfTypeKind;
    match instruction.opcode() {
        Some(Opcode::LLVMFPExt) => is_half(instruction.operand(0)),
        Some(Opcode::LLVMFPTrunc) => is_half(instruction),
        _ => false,
    }
}
