//! Chains of `a < b ? a : b` on floats.
//!
//! GCN's back end selects each as `v_min_legacy_f32`, then tries to merge two into a three-operand
//! form that does not exist. A `freeze` between them is optimised away when the values cannot be
//! poison, and `llvm.arithmetic.fence` gave wrong code; empty inline assembly costs nothing.

use inkwell::module::Module;

use crate::llvm::{Builder, ModuleExt, Opcode, Value};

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
        let hide = |value| builder.opaque_copy(value, "=v,0");
        let hidden = match inner.ty().lanes() {
            Some(lanes) => (0..lanes).fold(inner.ty().undef(), |all, lane| {
                builder.insert(all, hide(builder.extract(inner, lane)), lane)
            }),
            None => hide(inner),
        };
        for user in users {
            for (index, _) in (0..)
                .zip(user.operands())
                .filter(|&(_, operand)| operand == inner)
            {
                user.set_operand(index, hidden);
            }
        }
    }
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
