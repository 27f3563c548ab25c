//! `llvm.canonicalize`, which r600 cannot select. LLVM defines it as what a multiplication by 1 does.

use inkwell::module::Module;

use crate::llvm::{Builder, ModuleExt, Opcode};

pub(in crate::pipeline) fn multiply_by_one(module: &Module<'_>) {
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
}
