//! `a < b ? a : b` on floating-point numbers, which GCN's back end selects as a minimum or a maximum.
//!
//! Those instructions order +0 and -0 in their own way, whatever the comparison was. And the back end tries
//! to combine a chain of two into a three-operand instruction that does not exist.

use inkwell::module::Module;

use super::opaque::{hide, hide_operand};
use crate::back::llvm::selects::{is_float_min_max, is_min_max};
use crate::back::llvm::uses::interpose;
use crate::llvm::RealPredicate::*;
use crate::llvm::{Builder, ModuleExt, Opcode, Value};

/// Keeps a compare and a select wherever the instruction could give another result.
pub(crate) fn keep_zeros_apart(module: &Module<'_>) {
    let instructions = module.instructions().into_iter();
    for comparison in instructions.filter(|&it| may_become_min_max(it)) {
        hide_operand(comparison, 0);
    }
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

/// Whether the back end may make such a select from other code on this comparison. Unoptimised, a choice
/// between vectors is made with masks, and `select` or `bitselect` of a relation takes an integer.
fn may_become_min_max(comparison: Value) -> bool {
    use Opcode::*;
    let is_plain = |it: Value| it.is_a(LLVMBr) || it.is_a(LLVMSelect) && it.ty().is_real();
    comparison.is_a(LLVMFCmp)
        && matches!(
            comparison.real_predicate(),
            LLVMRealOLT
                | LLVMRealOLE
                | LLVMRealOGT
                | LLVMRealOGE
                | LLVMRealULT
                | LLVMRealULE
                | LLVMRealUGT
                | LLVMRealUGE
        )
        && !comparison.users().into_iter().all(is_plain)
        && comparison.operands().map(source).any(is_chosen)
}

/// Whether an instruction only moves, reinterprets or negates its first operand.
fn is_view(value: Value) -> bool {
    use Opcode::*;
    matches!(
        value.opcode(),
        Some(LLVMBitCast | LLVMFNeg | LLVMFreeze | LLVMExtractElement | LLVMShuffleVector)
    )
}

fn source(mut value: Value) -> Value {
    while is_view(value) {
        value = value.operand(0);
    }
    value
}

/// Whether `value` or a view of it is one side of a choice.
fn is_chosen(value: Value) -> bool {
    use Opcode::*;
    !value.is_constant()
        && value.users().into_iter().any(|user| match user.opcode() {
            Some(LLVMSelect | LLVMAnd | LLVMOr | LLVMXor) => true,
            _ => is_view(user) && is_chosen(user),
        })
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
