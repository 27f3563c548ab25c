//! Which calls of built-ins LLVM's optimiser may fold.
//!
//! Its pass `amdgpu-simplifylib` knows OpenCL's functions by name, and several of its folds change
//! a result: `powr(x, 2)` becomes `x * x`, and `pow(x, 0.5)` becomes `sqrt(x)`. A function that is
//! `nobuiltin` is neither folded nor the target of a fold, unless a call of it is `builtin`. So every
//! function gets the first attribute, and only the calls whose folds are right get the second.

use std::collections::HashSet;

use inkwell::module::Module;

use super::mangle::Symbol;
use crate::llvm::{Builder, ModuleExt, Opcode, Value};
use crate::transforms::optimizer::Optimizer;

/// `own` names the functions that the program defines itself, which may compute anything.
pub(super) fn restrict(target: &Optimizer, module: &Module<'_>, own: &HashSet<String>) {
    for function in module.definitions() {
        let name = function.name();
        let symbol = Symbol::parse(&name);
        if !symbol.is_mangled() {
            continue;
        }
        function.add_attribute("nobuiltin");
        if !own.contains(&name) && !super::takes_emulated_type(target, symbol) {
            let calls = function.calls().into_iter();
            let right = calls.filter(|&call| folds_correctly(symbol.name, call));
            right.for_each(|call| call.add_call_attribute("builtin"));
        }
    }
}

fn folds_correctly(name: &str, call: Value) -> bool {
    match name {
        // These become the intrinsics of the same meaning.
        "ceil" | "copysign" | "fabs" | "floor" | "fma" | "fmax" | "fmin" | "ldexp" | "mad"
        | "rint" | "round" | "sqrt" | "trunc" => true,
        // With any fast-math flag at all, the pass would replace these with the chip's approximations.
        "exp" | "exp2" | "log" | "log2" | "log10" | "powr" => call.may_approximate(),
        // With `afn` they may become `exp2(y * log2(x))`, which is a NaN for 0⁰.
        "pow" | "pown" => !call.may_approximate() || has_small_exponent(call),
        _ => false,
    }
}

fn has_small_exponent(call: Value) -> bool {
    let Some(exponent) = call.inputs().pop().filter(|it| it.is_constant()) else {
        return false;
    };
    // The builder folds constants, so this adds no instruction.
    let builder = Builder::before(call);
    (0..exponent.ty().lanes().unwrap_or(1)).all(|index| {
        let lane = builder.member(exponent, index);
        let whole = match lane.ty().is_real() {
            true => builder.cast(Opcode::LLVMFPToSI, lane, builder.int(32)),
            false => lane,
        };
        whole.as_int().is_some_and(|it| it.abs() <= MAX_MULTIPLIED)
    })
}

/// Up to this exponent the pass expands a power to multiplications.
const MAX_MULTIPLIED: i64 = 12;
