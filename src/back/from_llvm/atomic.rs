//! `atomicrmw` and `cmpxchg`.

use super::Translated;
use super::kernel::KernelTranslator;
use crate::back::ir::Operand;
use crate::back::terascale::isel::Selector;
use crate::back::terascale::isel::atomic::AtomicOp;
use crate::back::terascale::isel::integer::Signedness::{Signed, Unsigned};
use crate::back::terascale::isel::integer::WideValue;
use crate::back::terascale::isel::memory::{MemOperand, MemoryKind};
use crate::description::layout::AddressSpace;
use crate::isa::generated::terascale::Opcode as Alu;
use crate::llvm::{self, Opcode, RmwOperation, Value};

/// The chip's atomic for an operation, if it has one. No operation means compare-and-swap.
fn native_atomic(operation: Option<RmwOperation>, expected: Operand) -> Option<AtomicOp> {
    use RmwOperation::*;
    match operation {
        None => Some(AtomicOp::CompareExchange(expected)),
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
        Some(_) => None,
    }
}

/// Whether an instruction's code reads the old value of a word of global memory.
pub(super) fn returns_from_global(instruction: Value) -> bool {
    let operation = instruction.rmw_operation();
    let is_update = operation.is_some() || instruction.is_a(Opcode::LLVMAtomicCmpXchg);
    is_update && instruction.operand(0).ty().space() == Some(llvm::space(AddressSpace::Global)) && {
        let is_narrow = (1..32).contains(&instruction.operand(1).ty().bits());
        instruction.is_used() || is_narrow || native_atomic(operation, 0.into()).is_none()
    }
}

impl KernelTranslator<'_> {
    /// `None` if the memory has no such operation.
    pub fn atomic(&mut self, atomic: Value, mem: MemOperand) -> Translated<Option<Vec<WideValue>>> {
        let operation = atomic.rmw_operation();
        // Rejects a vector.
        self.scalar(atomic.operand(1))?;
        let first = self.joined(atomic.operand(1))?;
        let value = self.joined(atomic.operand(1 + u32::from(operation.is_none())))?;
        let native = native_atomic(operation, first.low());
        let (isel, bits) = (&mut self.isel, value.bits);
        let is_known = bits == 32 || !atomic.ty().is_real();
        let update =
            |isel: &mut Selector, old: &WideValue| updated(isel, operation, old, &first, &value);
        let old = match (mem.kind, native) {
            _ if mem.alignment < bits / 8 => None,
            (MemoryKind::Private(_), _) => {
                let old = isel.load(mem, bits / 8);
                let new = update(isel, &old);
                isel.store(mem, &new).map(|()| old)
            }
            (_, Some(native)) if bits == 32 => {
                let old = isel.atomic_rmw(mem, native, value.low(), atomic.is_used());
                old.map(WideValue::from)
            }
            (MemoryKind::Local | MemoryKind::Global, _) if bits <= 32 => {
                isel.atomic_cas_loop(mem, bits, update)
            }
            _ => None,
        };
        Ok(old.filter(|_| is_known).map(|old| {
            let is_equal = isel.is_equal(&old, &first);
            let succeeded = operation.is_none().then(|| isel.mask_to_boolean(is_equal));
            [old].into_iter().chain(succeeded).collect()
        }))
    }
}

/// The value that an atomic stores, given `old`. No operation means compare-and-swap with
/// `expected`.
fn updated(
    isel: &mut Selector,
    operation: Option<RmwOperation>,
    old: &WideValue,
    expected: &WideValue,
    value: &WideValue,
) -> WideValue {
    use RmwOperation::*;
    let Some(operation) = operation else {
        let is_equal = isel.is_equal(old, expected);
        return isel.select(is_equal, value, old);
    };
    let (words, one) = ([old.low(), value.low()], WideValue::constant(old.bits, 1));
    match operation {
        LLVMAtomicRMWBinOpXchg => value.clone(),
        LLVMAtomicRMWBinOpAdd => isel.add(old, value),
        LLVMAtomicRMWBinOpSub => isel.subtract(old, value),
        LLVMAtomicRMWBinOpAnd => isel.bitwise(Alu::AndInt, old, value),
        LLVMAtomicRMWBinOpOr => isel.bitwise(Alu::OrInt, old, value),
        LLVMAtomicRMWBinOpXor => isel.bitwise(Alu::XorInt, old, value),
        LLVMAtomicRMWBinOpNand => {
            let both = isel.bitwise(Alu::AndInt, old, value);
            isel.bitwise(Alu::XorInt, &both, &WideValue::constant(old.bits, -1))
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
        LLVMAtomicRMWBinOpFAdd => isel.op(Alu::Add, words).into(),
        LLVMAtomicRMWBinOpFSub => isel.float_difference(words[0], words[1]).into(),
        LLVMAtomicRMWBinOpFMin => isel.float_minnum_maxnum(words[0], words[1], false).into(),
        LLVMAtomicRMWBinOpFMax => isel.float_minnum_maxnum(words[0], words[1], true).into(),
        #[cfg(not(feature = "llvm19-1"))]
        LLVMAtomicRMWBinOpUSubSat => isel.saturating(old, value, Unsigned, true),
        #[cfg(not(feature = "llvm19-1"))]
        LLVMAtomicRMWBinOpUSubCond => {
            let difference = isel.subtract(old, value);
            isel.min_max(old, &difference, Unsigned, false)
        }
        #[cfg(any(feature = "llvm21-1", feature = "llvm22-1"))]
        LLVMAtomicRMWBinOpFMaximum | LLVMAtomicRMWBinOpFMinimum => {
            let greater = operation == LLVMAtomicRMWBinOpFMaximum;
            (isel.float_minimum_maximum(words[0], words[1], greater, true)).into()
        }
    }
}
