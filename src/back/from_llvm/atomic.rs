//! `atomicrmw` and `cmpxchg`.

use super::Translated;
use super::function::{Family, Memory, Translator};
use crate::back::isel::Op;
use crate::back::isel::atomic::AtomicOp;
use crate::back::isel::integer::Signedness::{Signed, Unsigned};
use crate::back::isel::integer::WideValue;
use crate::back::isel::memory::MemOperand;
use crate::back::isel::{Selector, TargetLowering};
use crate::description::layout::AddressSpace;
use crate::llvm::{self, RmwOperation, Value};

/// The atomic for an operation, if some chip has one. No operation means compare-and-swap.
pub(super) fn native_atomic(
    operation: Option<RmwOperation>,
    expected: &WideValue,
) -> Option<AtomicOp> {
    use RmwOperation::*;
    match operation {
        None => Some(AtomicOp::CompareExchange(expected.clone())),
        Some(LLVMAtomicRMWBinOpXchg) => Some(AtomicOp::Exchange),
        Some(LLVMAtomicRMWBinOpAdd) => Some(AtomicOp::Add),
        Some(LLVMAtomicRMWBinOpSub) => Some(AtomicOp::Subtract),
        Some(LLVMAtomicRMWBinOpAnd) => Some(AtomicOp::And),
        Some(LLVMAtomicRMWBinOpOr) => Some(AtomicOp::Or),
        Some(LLVMAtomicRMWBinOpXor) => Some(AtomicOp::Xor),
        Some(LLVMAtomicRMWBinOpMin) => Some(AtomicOp::SignedMin),
        Some(LLVMAtomicRMWBinOpMax) => Some(AtomicOp::SignedMax),
        Some(LLVMAtomicRMWBinOpUMin) => Some(AtomicOp::UnsignedMin),
        Some(LLVMAtomicRMWBinOpUMax) => Some(AtomicOp::UnsignedMax),
        Some(LLVMAtomicRMWBinOpUIncWrap) => Some(AtomicOp::Increment),
        Some(LLVMAtomicRMWBinOpUDecWrap) => Some(AtomicOp::Decrement),
        Some(_) => None,
    }
}

impl<F: Family> Translator<'_, F> {
    /// `None` if the memory has no such operation.
    pub fn atomic(
        &mut self,
        atomic: Value,
        mem: MemOperand<Memory<F>>,
    ) -> Translated<Option<Vec<WideValue>>> {
        let operation = atomic.rmw_operation();
        // Rejects a vector.
        self.scalar(atomic.operand(1))?;
        let first = self.joined(atomic.operand(1))?;
        let value = self.joined(atomic.operand(1 + u32::from(operation.is_none())))?;
        let (isel, bits) = (&mut self.isel, value.bits);
        let update = |isel: &mut Selector<_>, old: &WideValue| match operation {
            Some(operation) => updated(isel, operation, old, &value).or_else(|| {
                F::update_real(isel, real_operation(operation)?, atomic.ty(), [old, &value])
            }),
            None => {
                let is_equal = isel.is_equal(old, &first);
                Some(isel.select(is_equal, &value, old))
            }
        };
        let old = if mem.alignment < bits / 8 {
            None
        } else if atomic.operand(0).ty().space() == Some(llvm::space(AddressSpace::Private)) {
            let old = F::Lowering::load(isel, mem, bits / 8);
            update(isel, &old).and_then(|new| F::Lowering::store(isel, mem, &new).map(|()| old))
        } else {
            native_atomic(operation, &first)
                .and_then(|it| F::Lowering::atomic_rmw(isel, mem, &it, &value, atomic.is_used()))
                .or_else(|| isel.atomic_cas_loop(mem, bits, update))
        };
        Ok(old.map(|old| {
            let is_equal = isel.is_equal(&old, &first);
            let succeeded = operation.is_none().then(|| isel.mask_to_boolean(is_equal));
            [old].into_iter().chain(succeeded).collect()
        }))
    }
}

/// The value that an atomic on integers stores, given `old`.
fn updated<T: TargetLowering>(
    isel: &mut Selector<T>,
    operation: RmwOperation,
    old: &WideValue,
    value: &WideValue,
) -> Option<WideValue> {
    use RmwOperation::*;
    let one = WideValue::constant(old.bits, 1);
    Some(match operation {
        LLVMAtomicRMWBinOpXchg => value.clone(),
        LLVMAtomicRMWBinOpAdd => isel.add(old, value),
        LLVMAtomicRMWBinOpSub => isel.subtract(old, value),
        LLVMAtomicRMWBinOpAnd => isel.bitwise(Op::And, old, value),
        LLVMAtomicRMWBinOpOr => isel.bitwise(Op::Or, old, value),
        LLVMAtomicRMWBinOpXor => isel.bitwise(Op::Xor, old, value),
        LLVMAtomicRMWBinOpNand => {
            let both = isel.bitwise(Op::And, old, value);
            isel.bitwise(Op::Xor, &both, &WideValue::constant(old.bits, -1))
        }
        LLVMAtomicRMWBinOpMin => isel.min_max(old, value, Signed, false),
        LLVMAtomicRMWBinOpMax => isel.min_max(old, value, Signed, true),
        LLVMAtomicRMWBinOpUMin => isel.min_max(old, value, Unsigned, false),
        LLVMAtomicRMWBinOpUMax => isel.min_max(old, value, Unsigned, true),
        LLVMAtomicRMWBinOpUIncWrap => {
            let (wraps, next) = (
                isel.is_greater(old, value, Unsigned, true),
                isel.add(old, &one),
            );
            isel.select(wraps, &WideValue::constant(old.bits, 0), &next)
        }
        LLVMAtomicRMWBinOpUDecWrap => {
            let next = isel.subtract(old, &one);
            isel.min_max(&next, value, Unsigned, false)
        }
        #[cfg(not(feature = "llvm19-1"))]
        LLVMAtomicRMWBinOpUSubSat => isel.saturating(old, value, Unsigned, true),
        #[cfg(not(feature = "llvm19-1"))]
        LLVMAtomicRMWBinOpUSubCond => {
            let difference = isel.subtract(old, value);
            isel.min_max(old, &difference, Unsigned, false)
        }
        _ => return None,
    })
}

/// The instruction or the intrinsic that an atomic on floating-point numbers applies.
fn real_operation(operation: RmwOperation) -> Option<&'static str> {
    use RmwOperation::*;
    Some(match operation {
        LLVMAtomicRMWBinOpFAdd => "fadd",
        LLVMAtomicRMWBinOpFSub => "fsub",
        LLVMAtomicRMWBinOpFMin => "minnum",
        LLVMAtomicRMWBinOpFMax => "maxnum",
        #[cfg(any(feature = "llvm21-1", feature = "llvm22-1"))]
        LLVMAtomicRMWBinOpFMinimum => "minimum",
        #[cfg(any(feature = "llvm21-1", feature = "llvm22-1"))]
        LLVMAtomicRMWBinOpFMaximum => "maximum",
        _ => return None,
    })
}
