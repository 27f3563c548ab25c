//! `a < b ? a : b` on floats, which GCN's back end selects as `v_min_legacy_f32` or `v_max_legacy_f32`.
//!
//! The minimum tests `<` and the maximum `>=`, whatever was asked, so it may take the wrong one of two
//! zeros. And it tries to merge a chain of two into a three-operand form that does not exist. A `freeze`
//! is optimised away when the values cannot be poison, and `llvm.arithmetic.fence` gave wrong code; empty
//! inline assembly costs nothing.

use inkwell::module::Module;

use crate::llvm::{Builder, ModuleExt, Opcode, RealPredicate, Value};

/// Leaves a plain choice wherever the instruction could give another result.
pub(in crate::pipeline) fn keep_zeros_apart(module: &Module<'_>) {
    let instructions = module.instructions().into_iter();
    for choice in instructions.filter(|&it| is_float_choice(it) && !is_exact(it)) {
        let (builder, comparison) = (Builder::before(choice), choice.operand(0));
        let [left, right] = [0, 1].map(|it| comparison.operand(it));
        let plain =
            builder.compare_floats(comparison.real_predicate(), hide(&builder, left), right);
        choice.set_operand(0, plain);
    }
}

pub(in crate::pipeline) fn break_chains(module: &Module<'_>) {
    for inner in module
        .instructions()
        .into_iter()
        .filter(|&instruction| is_float_choice(instruction))
    {
        if !feeds_choice(inner) {
            continue;
        }
        let builder = Builder::before(inner.next());
        let users = inner.users();
        let hidden = hide(&builder, inner);
        users
            .into_iter()
            .for_each(|it| it.swap_operand(inner, hidden));
    }
}

/// `value`, of which the back end then knows nothing.
pub(super) fn hide(builder: &Builder, value: Value) -> Value {
    builder.assemble(value.ty(), |lane| {
        builder.opaque_copy(builder.member(value, lane), "=v,0")
    })
}

fn is_exact(choice: Value) -> bool {
    use Opcode::*;
    use RealPredicate::*;
    let is_no_zero = |it: Value| it.constant_words().is_some_and(|words| words[0] << 1 != 0);
    let (comparison, chosen) = (choice.operand(0), [1, 2].map(|it| choice.operand(it)));
    let [left, right] = [0, 1].map(|it| comparison.operand(it));
    let is_as_tested = match comparison.real_predicate() {
        LLVMRealOLT | LLVMRealULE | LLVMRealOGE | LLVMRealUGT => chosen == [left, right],
        LLVMRealOGT | LLVMRealUGE | LLVMRealOLE | LLVMRealULT => chosen == [right, left],
        _ => return true,
    };
    // A minimum that is negated, even as a double, becomes a maximum.
    let negates = |user: &Value| matches!(user.opcode(), Some(LLVMFNeg | LLVMFSub | LLVMFPExt));
    chosen.into_iter().any(is_no_zero) || is_as_tested && !choice.users().iter().any(negates)
}

/// Whether this selects one of the two floats that it compares, or their negations.
pub(in crate::pipeline) fn is_float_choice(value: Value) -> bool {
    let plain = |value: Value| {
        if value.is_a(Opcode::LLVMFNeg) {
            value.operand(0)
        } else {
            value
        }
    };
    value.is_a(Opcode::LLVMSelect)
        && value.ty().scalar().is_float()
        && value.operand(0).is_a(Opcode::LLVMFCmp)
        && {
            let compared: Vec<_> = value.operand(0).operands().map(plain).collect();
            [1, 2]
                .map(|index| plain(value.operand(index)))
                .iter()
                .all(|chosen| chosen.is_constant() || compared.contains(chosen))
        }
}

/// Whether a choice takes `value`, perhaps after steps that the back end sees through.
fn feeds_choice(value: Value) -> bool {
    use Opcode::*;
    let (mut pending, mut seen) = (value.users(), std::collections::HashSet::new());
    while let Some(user) = pending.pop() {
        if is_float_choice(user) {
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
