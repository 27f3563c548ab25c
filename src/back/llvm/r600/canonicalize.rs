//! `llvm.canonicalize`, which r600 cannot select. LLVM defines it as a multiplication by 1. The result of
//! `minnum` and `maxnum` needs flushing too, since the chips pass a subnormal operand through.

use inkwell::module::Module;

use crate::back::llvm::uses::interpose;
use crate::llvm::{Builder, ModuleExt, Opcode, Value};

pub(crate) fn multiply_by_one(module: &Module<'_>) {
    for function in module
        .functions()
        .into_iter()
        .filter(|function| function.name() == "llvm.canonicalize.f32")
    {
        for call in function.calls() {
            let builder = Builder::before(call);
            let one = builder.cast(Opcode::LLVMUIToFP, builder.i32(1), call.ty());
            call.replace(builder.binary(Opcode::LLVMFMul, call.operand(0), one));
        }
    }
    for (name, call) in module.intrinsic_calls() {
        if matches!(&*name, "minnum.f32" | "maxnum.f32") {
            interpose(call, |builder| flushed(builder, call));
        }
    }
}

/// Flushes with integer operations, since the back end folds a multiplication by 1.
fn flushed(builder: &Builder, value: Value) -> Value {
    let (bits, int) = (builder.bits_of(value), builder.int(32));
    let exponent = builder.binary(Opcode::LLVMAnd, bits, builder.i32(f32::INFINITY.to_bits()));
    let negated = builder.binary(Opcode::LLVMSub, int.zero(), exponent);
    let is_normal = builder.binary(Opcode::LLVMAShr, negated, builder.i32(31));
    let kept = builder.binary(Opcode::LLVMOr, is_normal, builder.i32(1 << 31));
    let flushed = builder.binary(Opcode::LLVMAnd, bits, kept);
    builder.cast(Opcode::LLVMBitCast, flushed, value.ty())
}
