//! `llvm.sin` and `llvm.cos` on R600, whose instructions take radians. r600 gives them turns, and scales
//! their result instead. No argument can undo that, so a polynomial replaces them.

use std::f64::consts::TAU;

use inkwell::module::Module;

use crate::llvm::Opcode::*;
use crate::llvm::{Builder, ModuleExt};

/// Up to a right angle, this many terms of Taylor's series are as accurate as a float.
const TERMS: u32 = 6;

pub(crate) fn use_polynomials(module: &Module<'_>) {
    for (_, call) in module.intrinsic_calls() {
        let phase = match call.intrinsic_stem().as_deref() {
            Some("sin") => 0.25,
            Some("cos") => 0.5,
            _ => continue,
        };
        let (builder, ty) = (Builder::before(call), call.ty());
        let apply = |name, x| builder.intrinsic(name, &[ty], &[x]);
        let multiply_add =
            |x, y, z| builder.binary(LLVMFAdd, builder.binary(LLVMFMul, x, y), ty.real(z));
        // The distance in turns from the nearest trough gives an angle within a right angle of 0.
        let turns = multiply_add(call.operand(0), ty.real(TAU.recip()), phase);
        let distance = apply(
            "fabs",
            builder.binary(LLVMFSub, turns, apply("rint", turns)),
        );
        let angle = multiply_add(distance, ty.real(TAU), -TAU / 4.0);
        let square = builder.binary(LLVMFMul, angle, angle);
        let coefficient =
            |term: u32| (-1f64).powi(term as i32) / f64::from((1..=2 * term + 1).product::<u32>());
        let last = ty.real(coefficient(TERMS - 1));
        let series = (0..TERMS - 1).rfold(last, |sum, term| {
            multiply_add(sum, square, coefficient(term))
        });
        call.replace(builder.binary(LLVMFMul, series, angle));
    }
}
