//! Rounding a double to a whole number, for which Southern Islands has no instruction.
//!
//! LLVM's `floor` subtracts a fraction that is kept below 1, so -1e-20 gives -0.9999999999999999. Its
//! `ceil` and `rint` give +0 for -0.25. Its `trunc` is right.

use inkwell::module::Module;

use crate::llvm::{Builder, Kind, ModuleExt, Opcode, RealPredicate, Value};

const SIGNED: [&str; 4] = ["ceil", "rint", "nearbyint", "roundeven"];

pub(crate) fn round_doubles_exactly(module: &Module<'_>) {
    for (name, call) in module.intrinsic_calls() {
        let stem = name.split('.').next().unwrap_or_default();
        if call.ty().scalar().kind() != Kind::LLVMDoubleTypeKind {
            continue;
        }
        let builder = Builder::before(call);
        let apply =
            |stem: &str, arguments: &[Value]| builder.intrinsic(stem, &[call.ty()], arguments);
        if stem == "floor" {
            let value = call.operand(0);
            let whole = apply("trunc", &[value]);
            let is_above = builder.compare_floats(RealPredicate::LLVMRealOGT, whole, value);
            let step = builder.cast(Opcode::LLVMUIToFP, is_above, call.ty());
            call.replace(builder.binary(Opcode::LLVMFSub, whole, step));
        } else if SIGNED.contains(&stem) {
            let value = call.operand(0);
            call.replace(apply("copysign", &[apply(stem, &[value]), value]));
        }
    }
}
