//! Keeps the optimiser from merging two choices that treat a NaN differently.
//!
//! `y = x > 1 ? 1 : x` keeps a NaN, and `y < 1 ? y : 1` then replaces it. `instcombine` takes both for the
//! minimum with one constant, and drops the second. It matches neither if the compared value is not the
//! chosen one, so while it runs, a comparison that may be in such a pair reads its operand through a fence.

use std::collections::HashSet;

use inkwell::module::Module;

use crate::llvm::Opcode::*;
use crate::llvm::RealPredicate::*;
use crate::llvm::{Builder, ModuleExt, Value};

const FENCE: &str = "arithmetic.fence";

/// A comparison of floats, as `low < high` or `low <= high`.
struct Ordering {
    comparison: Value,
    low: Value,
    high: Value,
}

impl Ordering {
    fn of(comparison: Value) -> Option<Ordering> {
        if !comparison.is_a(LLVMFCmp) || comparison.assumes_no_nans() {
            return None;
        }
        let [left, right] = [0, 1].map(|it| comparison.operand(it));
        // An unordered comparison is the negation of an ordered one.
        let (low, high) = match comparison.real_predicate() {
            LLVMRealOLT | LLVMRealOLE | LLVMRealUGE | LLVMRealUGT => (left, right),
            LLVMRealOGT | LLVMRealOGE | LLVMRealULE | LLVMRealULT => (right, left),
            _ => return None,
        };
        Some(Ordering {
            comparison,
            low,
            high,
        })
    }
}

/// The two of a pair have the constant on opposite sides. Any variable may turn out to be that constant.
pub(crate) fn fence(module: &Module<'_>) {
    let orderings = Vec::from_iter(module.instructions().into_iter().filter_map(Ordering::of));
    if orderings.len() < 2 {
        return;
    }
    let lows = orderings.iter().filter(|it| it.low.is_constant());
    let lows: HashSet<_> = lows.flat_map(|it| lanes(it.low)).collect();
    for ordering in orderings {
        let Ordering { low, high, .. } = ordering;
        if !low.is_constant() && (!high.is_constant() || lanes(high).any(|it| lows.contains(&it))) {
            let builder = Builder::before(ordering.comparison);
            let fenced = builder.intrinsic(FENCE, &[low.ty()], &[low]);
            ordering.comparison.swap_operand(low, fenced);
        }
    }
}

/// The optimiser may narrow a comparison's type, or take one lane of it.
fn lanes(constant: Value) -> impl Iterator<Item = Option<u64>> {
    let count = constant.ty().lanes();
    (0..count.unwrap_or(1)).map(move |lane| {
        let value = count.map_or(Some(constant), |_| constant.member(lane));
        let number = value.and_then(Value::as_real);
        // The two zeros are equal.
        number.map(|it| (it + 0.0).to_bits())
    })
}

/// Removes those fences. One that feeds arithmetic is the program's own.
pub(crate) fn unfence(module: &Module<'_>) {
    let is_arithmetic = |it: &Value| {
        it.ty().is_real()
            && matches!(
                it.opcode(),
                Some(LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv | LLVMCall)
            )
    };
    for (_, call) in module.intrinsic_calls() {
        if call.intrinsic_stem().as_deref() == Some(FENCE)
            && !call.users().iter().any(is_arithmetic)
        {
            call.replace(call.operand(0));
        }
    }
}
