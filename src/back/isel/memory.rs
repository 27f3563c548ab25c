//! Addresses.

use super::Op::*;
use super::fold::low_bits;
use super::integer::WideValue;
use super::{Selector, TargetLowering, ZERO};
use crate::back::ir::Operand;

/// The address of an access in a memory of the kind `M`, and what is known of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MemOperand<M> {
    pub kind: M,
    pub base: Operand,
    /// The high word of `base`, if addresses have 64 bits.
    pub high: Option<Operand>,
    /// The sum with `base` does not wrap.
    pub offset: u32,
    /// The alignment of that sum.
    pub alignment: u32,
    pub is_volatile: bool,
}

impl<M> MemOperand<M> {
    pub fn new(kind: M, address: &WideValue, alignment: u32) -> Self {
        MemOperand {
            kind,
            base: address.low(),
            high: address.words.get(1).copied(),
            offset: 0,
            alignment,
            is_volatile: false,
        }
    }

    pub fn pointer(&self) -> WideValue {
        WideValue::of_words([self.base].into_iter().chain(self.high))
    }

    /// The address `bytes` further on.
    pub fn after(self, bytes: u32) -> Self {
        MemOperand {
            offset: self.offset.wrapping_add(bytes),
            alignment: 1 << (self.alignment | bytes).trailing_zeros(),
            ..self
        }
    }
}

/// Splits `bytes` bytes into powers of two up to `widest`, and gives the offset and size of each.
pub(crate) fn pieces(bytes: u32, widest: u32) -> impl Iterator<Item = (u32, u32)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let size = 1 << (bytes - done).min(widest).checked_ilog2()?;
        done += size;
        Some((done - size, size))
    })
}

impl<T: TargetLowering> Selector<T> {
    /// The mask of a byte or a short within its word, and its value there.
    pub fn within_word(&mut self, mem: MemOperand<T::Memory>, piece: &WideValue) -> [Operand; 2] {
        let first = self.first_bit(mem);
        [low_bits(piece.bits).into(), piece.low()].map(|it| self.op(Shl, [it, first]))
    }

    pub fn first_bit(&mut self, mem: MemOperand<T::Memory>) -> Operand {
        if mem.alignment >= 4 {
            return ZERO;
        }
        let address = self.address(mem);
        let byte = self.op(And, [address, 3.into()]);
        self.op(Shl, [byte, 3.into()])
    }

    /// The low word of the address.
    pub fn address(&mut self, mem: MemOperand<T::Memory>) -> Operand {
        self.op(Add, [mem.base, mem.offset.into()])
    }

    /// `mem`, with `distance` added to its base.
    pub fn advance(
        &mut self,
        mem: MemOperand<T::Memory>,
        distance: Operand,
    ) -> MemOperand<T::Memory> {
        let base = mem.pointer();
        let sum = self.add(&base, &WideValue::narrow(base.bits, distance));
        MemOperand {
            base: sum.low(),
            high: mem.high.map(|_| sum.word(1)),
            ..mem
        }
    }

    pub fn whole_address(&mut self, mem: MemOperand<T::Memory>) -> WideValue {
        self.advance(mem, mem.offset.into()).pointer()
    }
}
