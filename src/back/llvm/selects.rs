//! Recognises `a < b ? a : b` on floating-point numbers, which both back ends turn into a minimum or a maximum.

use crate::llvm::{Opcode, Value};

/// Whether this is a `select` between the two floats that it compares, or their negations.
pub(super) fn is_float_min_max(value: Value) -> bool {
    value.ty().scalar().is_float() && is_min_max(value)
}

/// The same, for any floating-point type.
pub(super) fn is_min_max(value: Value) -> bool {
    let plain = |value: Value| {
        if value.is_a(Opcode::LLVMFNeg) {
            value.operand(0)
        } else {
            value
        }
    };
    value.is_a(Opcode::LLVMSelect)
        && value.ty().is_real()
        && value.operand(0).is_a(Opcode::LLVMFCmp)
        && {
            let compared: Vec<_> = value.operand(0).operands().map(plain).collect();
            [1, 2]
                .map(|index| plain(value.operand(index)))
                .iter()
                .all(|chosen| chosen.is_constant() || compared.contains(chosen))
        }
}
