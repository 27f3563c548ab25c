//! `freeze` of a half, on which LLVM 19 aborts where the back end has no half registers.

use inkwell::module::Module;

use crate::llvm::{ModuleExt, Opcode, Value};

/// Removes each such `freeze`. Only the back end runs after this, and it does not need them.
pub(crate) fn thaw_halves(module: &Module<'_>) {
    for freeze in module
        .instructions()
        .into_iter()
        .filter(|instruction| instruction.is_a(Opcode::LLVMFreeze))
    {
        let frozen = freeze.operand(0);
        if comes_from_half(frozen) {
            freeze.replace(if frozen.is_undef() {
                frozen.ty().zero()
            } else {
                frozen
            });
        }
    }
}

/// The back end moves a freeze up through operations that have one operand that is not constant.
fn comes_from_half(value: Value) -> bool {
    let source = |&value: &Value| {
        let moves = value.is_instruction()
            && !matches!(
                value.opcode()?,
                Opcode::LLVMPHI | Opcode::LLVMLoad | Opcode::LLVMCall
            );
        let mut variable = value
            .operands()
            .filter(|operand| moves && !operand.is_constant());
        variable.next().filter(|_| variable.next().is_none())
    };
    // Unreachable code may use its own result.
    std::iter::successors(Some(value), source)
        .take(64)
        .any(|value| value.ty().is_half())
}
