//! Expands intrinsics to simpler IR. This runs after the optimiser, which may introduce them.
//!
//! Some back end lacks each of these or gets it wrong. One expansion serves every back end, and the types
//! that are emulated in software too.

use std::f64::consts::LOG2_10;

use inkwell::module::Module;

use crate::llvm::Opcode::*;
use crate::llvm::RealPredicate::*;
use crate::llvm::{Builder, ModuleExt, Predicate, Type, Value};

pub(crate) fn expand(module: &Module<'_>) {
    for (_, call) in module.intrinsic_calls() {
        let stem = call.intrinsic_stem().unwrap_or_default();
        if let Some(result) = expansion(&Builder::before(call), &stem, &call.inputs(), call.ty()) {
            call.replace(result);
        }
    }
}

fn expansion(builder: &Builder, stem: &str, inputs: &[Value], ty: Type) -> Option<Value> {
    let to_integer = |rounding, x| builder.cast(LLVMFPToSI, call(builder, rounding, &[x]), ty);
    let widen = |x| builder.resize_float(x, ty.with_scalar(builder.float()));
    Some(match (stem, inputs) {
        // Halves have too little precision and range for the intermediate results.
        ("pow" | "powi", &[x, y]) if ty.bits() < 32 => {
            let operands = [widen(x), if stem == "pow" { widen(y) } else { y }];
            builder.resize_float(expansion(builder, stem, &operands, operands[0].ty())?, ty)
        }
        // On halves, LLVM 19's back end for GCN computes `exp` instead.
        ("exp10", &[x]) if ty.is_half() => {
            let x = widen(x);
            let exponent = builder.binary(LLVMFMul, x, x.ty().real(LOG2_10));
            builder.resize_float(call(builder, "exp2", &[exponent]), ty)
        }
        ("experimental.cttz.elts", &[lanes, _]) => first_set_lane(builder, lanes, ty)?,
        ("lrint" | "llrint", &[x]) => to_integer("rint", x),
        ("lround" | "llround", &[x]) => to_integer("round", x),
        ("pow", &[x, y]) if ty.scalar().is_float() => approximate_power(builder, x, y),
        ("powi", &[x, n]) => integer_power(builder, x, n),
        _ => reduce(builder, stem.strip_prefix("vector.reduce.")?, inputs)?,
    })
}

/// Calls an intrinsic whose operands and result have one type.
fn call(builder: &Builder, name: &str, operands: &[Value]) -> Value {
    builder.intrinsic(name, &[operands[0].ty()], operands)
}

fn first_set_lane(builder: &Builder, vector: Value, ty: Type) -> Option<Value> {
    let count = vector.ty().lanes()?;
    let choose = |later, index: u32| {
        let lane = builder.extract(vector, index);
        let is_set = builder.compare(Predicate::LLVMIntNE, lane, lane.ty().zero());
        builder.select(is_set, ty.constant(index.into()), later)
    };
    Some((0..count).rev().fold(ty.constant(count.into()), choose))
}

/// Combines the lanes in order, after the start value if there is one.
fn reduce(builder: &Builder, operation: &str, inputs: &[Value]) -> Option<Value> {
    let (&vector, start) = inputs.split_last()?;
    let lanes = (0..vector.ty().lanes()?).map(|index| builder.extract(vector, index));
    let mut terms = start.iter().copied().chain(lanes);
    let first = terms.next()?;
    terms.try_fold(first, |a, b| {
        Some(match operation {
            "add" => builder.binary(LLVMAdd, a, b),
            "mul" => builder.binary(LLVMMul, a, b),
            "and" => builder.binary(LLVMAnd, a, b),
            "or" => builder.binary(LLVMOr, a, b),
            "xor" => builder.binary(LLVMXor, a, b),
            "fadd" => builder.binary(LLVMFAdd, a, b),
            "fmul" => builder.binary(LLVMFMul, a, b),
            "fmin" => call(builder, "minnum", &[a, b]),
            "fmax" => call(builder, "maxnum", &[a, b]),
            "fminimum" => call(builder, "minimum", &[a, b]),
            "fmaximum" => call(builder, "maximum", &[a, b]),
            "smin" | "smax" | "umin" | "umax" => call(builder, operation, &[a, b]),
            _ => return None,
        })
    })
}

/// LLVM's back ends expand it to `exp2(y * log2(x))`, which is a NaN for a negative base and for 0⁰.
fn approximate_power(builder: &Builder, x: Value, y: Value) -> Value {
    let ty = x.ty();
    let is = |predicate, a, b: f64| builder.compare_floats(predicate, a, ty.real(b));
    let has_fraction = |a| builder.compare_floats(LLVMRealUNE, a, call(builder, "trunc", &[a]));
    let base = call(builder, "fabs", &[x]);
    let exponent = builder.binary(LLVMFMul, y, call(builder, "log2", &[base]));
    let is_one = builder.binary(LLVMOr, is(LLVMRealOEQ, y, 0.0), is(LLVMRealOEQ, base, 1.0));
    let size = builder.select(is_one, ty.real(1.0), call(builder, "exp2", &[exponent]));

    let is_odd = has_fraction(builder.binary(LLVMFMul, y, ty.real(0.5)));
    let whole_power = builder.select(is_odd, call(builder, "copysign", &[size, x]), size);
    let is_finite = is(LLVMRealOGT, x, f64::NEG_INFINITY);
    let has_no_root = builder.binary(LLVMAnd, is(LLVMRealOLT, x, 0.0), is_finite);
    let root = builder.select(has_no_root, ty.real(f64::NAN), size);
    builder.select(has_fraction(y), root, whole_power)
}

/// Repeated squaring, unrolled. LLVM's back ends lower `powi` to `pow` unless `n` is a constant.
fn integer_power(builder: &Builder, x: Value, n: Value) -> Value {
    let (one, zero) = (x.ty().real(1.0), n.ty().zero());
    let choose = |condition: Value, then, otherwise| match condition.as_int() {
        Some(0) => otherwise,
        Some(_) => then,
        None => builder.select(condition, then, otherwise),
    };
    let is_negative = builder.compare(Predicate::LLVMIntSLT, n, zero);
    let magnitude = choose(is_negative, builder.binary(LLVMSub, zero, n), n);
    let bits = match n.as_int() {
        Some(n) => u64::BITS - n.unsigned_abs().leading_zeros(),
        None => n.ty().bits(),
    };
    let (mut product, mut square) = (one, x);
    for bit in 0..bits {
        if bit > 0 {
            square = builder.binary(LLVMFMul, square, square);
        }
        let shifted = builder.binary(LLVMLShr, magnitude, n.ty().splat(bit.into()));
        let is_set = builder.resize_lanes(shifted, 1, false);
        if !is_set.is_zero() {
            let more = match product == one {
                true => square,
                false => builder.binary(LLVMFMul, product, square),
            };
            product = choose(is_set, more, product);
        }
    }
    match is_negative.is_zero() {
        true => product,
        false => choose(is_negative, builder.binary(LLVMFDiv, one, product), product),
    }
}
