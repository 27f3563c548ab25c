//! `atomicrmw` and `cmpxchg`.

use super::Translated;
use super::kernel::KernelTranslator;
use crate::back::ir::Datum;
use crate::back::terascale::isel::Selector;
use crate::back::terascale::isel::atomic::NativeUpdate;
use crate::back::terascale::isel::integer::Number;
use crate::back::terascale::isel::integer::Signedness::{Signed, Unsigned};
use crate::back::terascale::isel::memory::{MemoryKind, MemoryPlace};
use crate::description::layout::AddressSpace;
use crate::isa::generated::terascale::Opcode as Alu;
use crate::llvm::{self, Opcode, RmwOperation, Value};

/// What the memories can do to a word by themselves. Without an operation it is a compare-and-swap.
fn native_update(operation: Option<RmwOperation>, expected: Datum) -> Option<NativeUpdate> {
    use RmwOperation::*;
    match operation {
        None => Some(NativeUpdate::ExchangeIf(expected)),
        Some(LLVMAtomicRMWBinOpXchg) => Some(NativeUpdate::Exchange),
        Some(LLVMAtomicRMWBinOpAdd) => Some(NativeUpdate::Add),
        Some(LLVMAtomicRMWBinOpSub) => Some(NativeUpdate::Subtract),
        Some(LLVMAtomicRMWBinOpAnd) => Some(NativeUpdate::And),
        Some(LLVMAtomicRMWBinOpOr) => Some(NativeUpdate::Or),
        Some(LLVMAtomicRMWBinOpXor) => Some(NativeUpdate::Xor),
        Some(LLVMAtomicRMWBinOpMin) => Some(NativeUpdate::SignedMin),
        Some(LLVMAtomicRMWBinOpMax) => Some(NativeUpdate::SignedMax),
        Some(LLVMAtomicRMWBinOpUMin) => Some(NativeUpdate::UnsignedMin),
        Some(LLVMAtomicRMWBinOpUMax) => Some(NativeUpdate::UnsignedMax),
        Some(_) => None,
    }
}

/// Whether an instruction's code reads the old value of a word of global memory.
pub(super) fn returns_from_global(instruction: Value) -> bool {
    let operation = instruction.rmw_operation();
    let is_update = operation.is_some() || instruction.is_a(Opcode::LLVMAtomicCmpXchg);
    is_update && instruction.operand(0).ty().space() == Some(llvm::space(AddressSpace::Global)) && {
        let is_narrow = (1..32).contains(&instruction.operand(1).ty().bits());
        instruction.is_used() || is_narrow || native_update(operation, 0.into()).is_none()
    }
}

impl KernelTranslator<'_> {
    /// `None` if the memory has no such operation.
    pub fn atomic(&mut self, atomic: Value, place: MemoryPlace) -> Translated<Option<Vec<Number>>> {
        let operation = atomic.rmw_operation();
        // No vector is updated as one number.
        self.scalar(atomic.operand(1))?;
        let first = self.joined(atomic.operand(1))?;
        let value = self.joined(atomic.operand(1 + u32::from(operation.is_none())))?;
        let native = native_update(operation, first.low());
        let (select, bits) = (&mut self.select, value.bits);
        let is_known = bits == 32 || !atomic.ty().is_real();
        let update =
            |select: &mut Selector, old: &Number| updated(select, operation, old, &first, &value);
        let old = match (place.kind, native) {
            _ if place.alignment < bits / 8 => None,
            (MemoryKind::Private(_), _) => {
                let old = select.load(place, bits / 8);
                let new = update(select, &old);
                select.store(place, &new).map(|()| old)
            }
            (_, Some(native)) if bits == 32 => {
                let old = select.update_word(place, native, value.low(), atomic.is_used());
                old.map(Number::from)
            }
            (MemoryKind::Local | MemoryKind::Global, _) if bits <= 32 => {
                select.update_by_loop(place, bits, update)
            }
            _ => None,
        };
        Ok(old.filter(|_| is_known).map(|old| {
            let is_equal = select.is_equal(&old, &first);
            let succeeded = operation.is_none().then(|| select.truth(is_equal));
            [old].into_iter().chain(succeeded).collect()
        }))
    }
}

/// What an atomic makes of `old`. Without an operation it is a compare-and-swap with `expected`.
fn updated(
    select: &mut Selector,
    operation: Option<RmwOperation>,
    old: &Number,
    expected: &Number,
    value: &Number,
) -> Number {
    use RmwOperation::*;
    let Some(operation) = operation else {
        let is_equal = select.is_equal(old, expected);
        return select.choose(is_equal, value, old);
    };
    let (words, one) = ([old.low(), value.low()], Number::constant(old.bits, 1));
    match operation {
        LLVMAtomicRMWBinOpXchg => value.clone(),
        LLVMAtomicRMWBinOpAdd => select.add(old, value),
        LLVMAtomicRMWBinOpSub => select.subtract(old, value),
        LLVMAtomicRMWBinOpAnd => select.bitwise(Alu::AndInt, old, value),
        LLVMAtomicRMWBinOpOr => select.bitwise(Alu::OrInt, old, value),
        LLVMAtomicRMWBinOpXor => select.bitwise(Alu::XorInt, old, value),
        LLVMAtomicRMWBinOpNand => {
            let both = select.bitwise(Alu::AndInt, old, value);
            select.bitwise(Alu::XorInt, &both, &Number::constant(old.bits, -1))
        }
        LLVMAtomicRMWBinOpMin => select.extreme(old, value, Signed, false),
        LLVMAtomicRMWBinOpMax => select.extreme(old, value, Signed, true),
        LLVMAtomicRMWBinOpUMin => select.extreme(old, value, Unsigned, false),
        LLVMAtomicRMWBinOpUMax => select.extreme(old, value, Unsigned, true),
        LLVMAtomicRMWBinOpUIncWrap => {
            let (wraps, next) = (
                select.is_greater(old, value, Unsigned, true),
                select.add(old, &one),
            );
            select.choose(wraps, &Number::constant(old.bits, 0), &next)
        }
        LLVMAtomicRMWBinOpUDecWrap => {
            let next = select.subtract(old, &one);
            select.extreme(&next, value, Unsigned, false)
        }
        LLVMAtomicRMWBinOpFAdd => select.op(Alu::Add, words).into(),
        LLVMAtomicRMWBinOpFSub => select.float_difference(words[0], words[1]).into(),
        LLVMAtomicRMWBinOpFMin => select.float_bound(words[0], words[1], false).into(),
        LLVMAtomicRMWBinOpFMax => select.float_bound(words[0], words[1], true).into(),
        #[cfg(feature = "llvm22-1")]
        LLVMAtomicRMWBinOpUSubSat => select.saturating(old, value, Unsigned, true),
        #[cfg(feature = "llvm22-1")]
        LLVMAtomicRMWBinOpUSubCond => {
            let difference = select.subtract(old, value);
            select.extreme(old, &difference, Unsigned, false)
        }
        #[cfg(feature = "llvm22-1")]
        LLVMAtomicRMWBinOpFMaximum | LLVMAtomicRMWBinOpFMinimum => {
            let greater = operation == LLVMAtomicRMWBinOpFMaximum;
            (select.float_extreme(words[0], words[1], greater, true)).into()
        }
    }
}
