//! `a > b ? a : b` on floats. r600 makes that `MAX`, which tests `>=` and so takes the wrong one of two
//! zeros. It leaves a choice of integers alone.

use inkwell::module::Module;

use crate::back::llvm::min_max::is_float_choice;
use crate::llvm::{Builder, ModuleExt, Opcode};

pub(crate) fn choose_bits(module: &Module<'_>) {
    let instructions = module.instructions().into_iter();
    for choice in instructions.filter(|&it| is_float_choice(it)) {
        let builder = Builder::before(choice);
        let [then, otherwise] = [1, 2].map(|it| builder.bits_of(choice.operand(it)));
        let bits = builder.select(choice.operand(0), then, otherwise);
        choice.replace(builder.cast(Opcode::LLVMBitCast, bits, choice.ty()));
    }
}
