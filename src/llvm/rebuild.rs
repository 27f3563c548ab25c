//! Rebuilds an instruction from another module with new operands.

use inkwell::llvm_sys::LLVMAtomicOrdering::{
    LLVMAtomicOrderingMonotonic, LLVMAtomicOrderingSequentiallyConsistent as SEQUENTIAL,
    LLVMAtomicOrderingUnordered,
};
use inkwell::llvm_sys::core::*;

use super::builder::UNNAMED;
use super::{Block, Builder, RealPredicate, RmwOperation, Value};

/// Properties of an instruction other than its operands.
impl Value {
    /// The predicate of an `fcmp`.
    pub(crate) fn real_predicate(self) -> RealPredicate {
        unsafe { LLVMGetFCmpPredicate(self.0) }
    }

    /// The condition of a conditional `br`.
    pub(crate) fn condition(self) -> Value {
        Value(unsafe { LLVMGetCondition(self.0) })
    }

    /// The indices of `extractvalue` or `insertvalue`.
    pub(crate) fn member_path(self) -> Vec<u32> {
        unsafe {
            std::slice::from_raw_parts(LLVMGetIndices(self.0), LLVMGetNumIndices(self.0) as usize)
        }
        .to_vec()
    }

    /// Whether inline assembly has an empty template.
    pub(crate) fn is_empty_assembly(self) -> bool {
        let mut length = 0;
        unsafe { LLVMGetInlineAsmAsmString(self.0, &mut length) };
        length == 0
    }

    /// Makes a load or a store atomic, and sequentially consistent.
    pub(crate) fn make_sequential(self) -> Value {
        unsafe { LLVMSetOrdering(self.0, SEQUENTIAL) };
        self
    }
}

impl Builder {
    /// A `switch` with the case values of `like`, branching to `cases` in the same order.
    pub(crate) fn switch_like(
        &self,
        like: Value,
        selector: Value,
        default: Block,
        cases: &[Block],
    ) -> Value {
        unsafe {
            let switch = LLVMBuildSwitch(self.raw, selector.0, default.0, cases.len() as u32);
            for (case, to) in like.cases().into_iter().zip(cases) {
                LLVMAddCase(switch, case.0, to.0);
            }
            Value(switch)
        }
    }

    /// A `shufflevector` with the mask of `like`. An undefined mask element becomes 0.
    pub(crate) fn shuffle_like(&self, like: Value, left: Value, right: Value) -> Value {
        let int = self.int(32);
        let mask = self.assemble(like.ty().with_scalar(int), |lane| {
            int.constant(unsafe { LLVMGetMaskValue(like.0, lane) }.max(0).into())
        });
        Value(unsafe { LLVMBuildShuffleVector(self.raw, left.0, right.0, mask.0, UNNAMED) })
    }

    pub(crate) fn negate_float(&self, value: Value) -> Value {
        Value(unsafe { LLVMBuildFNeg(self.raw, value.0, UNNAMED) })
    }

    pub(crate) fn sequential_fence(&self) -> Value {
        Value(unsafe { LLVMBuildFence(self.raw, SEQUENTIAL, 0, UNNAMED) })
    }

    pub(crate) fn sequential_update(
        &self,
        operation: RmwOperation,
        at: Value,
        with: Value,
    ) -> Value {
        Value(unsafe { LLVMBuildAtomicRMW(self.raw, operation, at.0, with.0, SEQUENTIAL, 0) })
    }

    /// An `atomicrmw` with the ordering of the atomic load or store `like`.
    pub(crate) fn update_like(
        &self,
        like: Value,
        operation: RmwOperation,
        at: Value,
        with: Value,
    ) -> Value {
        let ordering = match unsafe { LLVMGetOrdering(like.0) } {
            LLVMAtomicOrderingUnordered => LLVMAtomicOrderingMonotonic,
            stronger => stronger,
        };
        Value(unsafe { LLVMBuildAtomicRMW(self.raw, operation, at.0, with.0, ordering, 0) })
    }

    pub(crate) fn sequential_swap_if(&self, at: Value, expected: Value, new: Value) -> Value {
        Value(unsafe {
            LLVMBuildAtomicCmpXchg(self.raw, at.0, expected.0, new.0, SEQUENTIAL, SEQUENTIAL, 0)
        })
    }

    /// `memmove`, at any alignment.
    pub(crate) fn move_bytes(&self, to: Value, from: Value, bytes: Value) {
        unsafe { LLVMBuildMemMove(self.raw, to.0, 1, from.0, 1, bytes.0) };
    }

    /// `memset`, at any alignment.
    pub(crate) fn fill_bytes(&self, to: Value, byte: Value, bytes: Value) {
        unsafe { LLVMBuildMemSet(self.raw, to.0, byte.0, bytes.0, 1) };
    }
}
