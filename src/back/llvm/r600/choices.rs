//! `a > b ? a : b` on floats. r600 selects `MAX`, which tests `>=` and so picks the wrong one of +0 and -0.
//! It leaves a select of integers alone.

use inkwell::module::Module;

use crate::back::llvm::selects::is_float_min_max;
use crate::llvm::{Builder, ModuleExt, Opcode};

pub(crate) fn choose_bits(module: &Module<'_>) {
    let instructions = module.instructions().into_iter();
    for select in instructions.filter(|&it| is_float_min_max(it)) {
        let builder = Builder::before(select);
        let [then, otherwise] = [1, 2].map(|it| builder.bits_of(select.operand(it)));
        let bits = builder.select(select.operand(0), then, otherwise);
        select.replace(builder.cast(Opcode::LLVMBitCast, bits, select.ty()));
    }
}
