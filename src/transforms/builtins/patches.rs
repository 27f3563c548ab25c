//! Patches to libclc's IR, for bugs that a wrapper in OpenCL C cannot fix.

use inkwell::module::Module;

use crate::llvm::{Builder, Function, ModuleExt, Opcode, Predicate, Value};

/// Their results must wrap, but libclc writes them in signed arithmetic, where overflow is poison.
const WRAPPING: [&str; 4] = ["mad_sat", "mad_hi", "mad24", "mul24"];

/// They wrongly flush a result below twice the least normal float.
const FLUSHING: [&str; 2] = ["pow", "rootn"];

/// The bits of the least normal float.
const LEAST_NORMAL: i64 = 1 << 23;

pub(super) fn apply(cut: &Module<'_>) {
    for function in cut.functions() {
        let is_among = |names: &[&str]| names.iter().any(|it| function.name().contains(it));
        if is_among(&WRAPPING) {
            (function.instructions().into_iter()).for_each(Value::allow_overflow);
        } else if is_among(&FLUSHING) {
            keep_least_binade(function);
        }
    }
    // libclc 19 loads a few bytes past the end of its digits of π, and leaves them unused.
    let mut variables = cut.variables().into_iter();
    if let Some(digits) = variables.find(|it| it.name() == "PIBITS_TBL") {
        cut.pad_variable(digits, 16);
    }
}

/// A power ends in `m < -125 ? 0 : scaled`, where `m` has been added to the exponent field of a
/// number near [1, 2). That is also right for -126, as long as it leaves the field above zero.
fn keep_least_binade(function: Function) {
    for choice in function.instructions() {
        let Some(m) = tested_exponent(choice) else {
            continue;
        };
        let (builder, ty) = (Builder::before(choice), m.ty());
        let bits = builder.bits_of(choice.operand(2));
        // The exact result may be normal where this one is an ulp too small.
        let is_normal = builder.compare(Predicate::LLVMIntSGE, bits, ty.splat(LEAST_NORMAL - 2));
        let is_least = builder.compare(Predicate::LLVMIntEQ, m, ty.splat(-126));
        let normal = builder.intrinsic("smax", &[ty], &[bits, ty.splat(LEAST_NORMAL)]);
        let small = builder.select(
            builder.binary(Opcode::LLVMAnd, is_least, is_normal),
            builder.cast(Opcode::LLVMBitCast, normal, choice.ty()),
            choice.operand(1),
        );
        choice.set_operand(1, small);
    }
}

/// The `m` of a 32-bit `select` on `m < -125`.
fn tested_exponent(choice: Value) -> Option<Value> {
    let is_select = choice.is_a(Opcode::LLVMSelect) && choice.ty().bits() == 32;
    let test = is_select.then(|| choice.operand(0))?;
    let is_less = test.is_a(Opcode::LLVMICmp) && test.predicate() == Predicate::LLVMIntSLT;
    let m = is_less.then(|| test.operand(0))?;
    (m.ty() == choice.ty().with_bits(32) && test.operand(1) == m.ty().splat(-125)).then_some(m)
}
