//! Instruction selection merges `(x + y) + carry` into one addition with a carry in, even where the
//! second sum's carry out is used. That then includes the overflow of `x + y`. Subtraction is alike.
//!
//! A carry out is used only through the overflow intrinsics, which the back end's first half makes
//! from a comparison. They become that comparison again.

use inkwell::module::Module;

use crate::llvm::Opcode::{LLVMAdd, LLVMSub};
use crate::llvm::{Builder, ModuleExt, Predicate};

pub(crate) fn expand_overflow_intrinsics(module: &Module<'_>) {
    for (name, call) in module.intrinsic_calls() {
        let opcode = match name.split_once(".with.overflow") {
            Some(("uadd", _)) => LLVMAdd,
            Some(("usub", _)) => LLVMSub,
            _ => continue,
        };
        let (builder, left, right) = (Builder::before(call), call.operand(0), call.operand(1));
        let result = builder.binary(opcode, left, right);
        let carry = match opcode {
            LLVMAdd => builder.compare(Predicate::LLVMIntULT, result, left),
            _ => builder.compare(Predicate::LLVMIntULT, left, right),
        };
        call.replace(builder.assemble(call.ty(), |index| [result, carry][index as usize]));
    }
}
