//! `a < b ? a : b` on floating-point numbers, which GCN's back end selects as a minimum or a maximum.
//!
//! Those instructions order +0 and -0 in their own way, whatever the comparison was. And the back end tries
//! to combine a chain of two into a three-operand instruction that does not exist.

use inkwell::module::Module;

use super::opaque::hide;
use crate::back::llvm::selects::{is_float_min_max, is_min_max};
use crate::back::llvm::uses::interpose;
use crate::llvm::{Builder, ModuleExt, Opcode, Value};

/// Keeps a compare and a select wherever the instruction could give another result.
pub(crate) fn keep_zeros_apart(module: &Module<'_>) {
    let instructions = module.instructions().into_iter();
    for select in instructions.filter(|&it| is_min_max(it) && !has_nonzero_constant(it)) {
        let (builder, comparison) = (Builder::before(select), select.operand(0));
        let [left, right] = [0, 1].map(|it| comparison.operand(it));
        let plain =
            builder.compare_floats(comparison.real_predicate(), hide(&builder, left), right);
        select.set_operand(0, plain);
    }
}

pub(crate) fn break_chains(module: &Module<'_>) {
    for inner in module
        .instructions()
        .into_iter()
        .filter(|&instruction| is_float_min_max(instruction))
    {
        if feeds_min_max(inner) {
            interpose(inner, |builder| hide(builder, inner));
        }
    }
}

/// +0 and -0 compare equal, so a select is safe only if one operand cannot be zero.
fn has_nonzero_constant(select: Value) -> bool {
    let is_nonzero = |it: Value| it.as_real().is_some_and(|it| it != 0.0);
    [1, 2].into_iter().any(|it| is_nonzero(select.operand(it)))
}

/// Whether such a select uses `value`, perhaps through instructions that the back end looks through.
fn feeds_min_max(value: Value) -> bool {
    use Opcode::*;
    let (mut pending, mut seen) = (value.users(), std::collections::HashSet::new());
    while let Some(user) = pending.pop() {
        if is_float_min_max(user) {
            return true;
        }
        let is_transparent = matches!(
            user.opcode(),
            Some(
                LLVMFNeg
                    | LLVMFreeze
                    | LLVMBitCast
                    | LLVMExtractElement
                    | LLVMInsertElement
                    | LLVMShuffleVector
                    | LLVMPHI
            )
        );
        if is_transparent && seen.insert(user) {
            pending.extend(user.users());
        }
    }
    false
}
