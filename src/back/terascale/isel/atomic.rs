//! Atomic operations. One on global memory writes its result to a return buffer, from which the
//! work-item then fetches it, as in Mesa's shaders.

use super::integer::WideValue;
use super::memory::{MemOperand, MemoryKind};
use super::{Selector, ZERO};
use crate::back::ir::Operand;
use crate::description::abi::BoundBuffer;
use crate::isa::generated::terascale::Opcode::*;
use crate::isa::generated::terascale::WITHOUT_RETURN;

/// The atomic operations on a word that both global and local memory have.
#[derive(Clone, Copy, Debug)]
pub(crate) enum AtomicOp {
    Exchange,
    Add,
    Subtract,
    And,
    Or,
    Xor,
    SignedMin,
    SignedMax,
    UnsignedMin,
    UnsignedMax,
    /// Stores the value if the word equals this.
    CompareExchange(Operand),
}

impl Selector {
    /// Returns the old word if it `is_wanted`, or `None` if this memory has no atomics.
    pub fn atomic_rmw(
        &mut self,
        mem: MemOperand,
        update: AtomicOp,
        value: Operand,
        is_wanted: bool,
    ) -> Option<Operand> {
        let [global, local, returning] = match update {
            AtomicOp::Exchange => [RatStoreTyped, LdsXchgRet, LdsXchgRet],
            AtomicOp::Add => [RatAdd, LdsAdd, LdsAddRet],
            AtomicOp::Subtract => [RatSub, LdsSub, LdsSubRet],
            AtomicOp::And => [RatAnd, LdsAnd, LdsAndRet],
            AtomicOp::Or => [RatOr, LdsOr, LdsOrRet],
            AtomicOp::Xor => [RatXor, LdsXor, LdsXorRet],
            AtomicOp::SignedMin => [RatMinInt, LdsMinInt, LdsMinIntRet],
            AtomicOp::SignedMax => [RatMaxInt, LdsMaxInt, LdsMaxIntRet],
            AtomicOp::UnsignedMin => [RatMinUint, LdsMinUint, LdsMinUintRet],
            AtomicOp::UnsignedMax => [RatMaxUint, LdsMaxUint, LdsMaxUintRet],
            AtomicOp::CompareExchange(_) => [RatCmpxchgInt, LdsCmpStore, LdsCmpXchgRet],
        };
        let expected = match update {
            AtomicOp::CompareExchange(expected) => Some(expected),
            _ => None,
        };
        match mem.kind {
            MemoryKind::Global => {
                let comparand = u8::from(expected.is_some()) << self.chip.limits.comparand_channel;
                let index = is_wanted.then_some(self.linear_id);
                let data: Vec<_> = [value].into_iter().chain(index).chain(expected).collect();
                if !is_wanted {
                    self.write(mem, global, 0b01 | comparand, &data);
                    return Some(ZERO);
                }
                let &(returning, _) = WITHOUT_RETURN.iter().find(|it| it.1 == global)?;
                self.write(mem, returning, 0b11 | comparand, &data);
                Some(self.returned())
            }
            MemoryKind::Local => {
                let address = [self.address(mem)].into_iter();
                let sources: Vec<_> = address.chain(expected).chain([value]).collect();
                let opcode = if is_wanted { returning } else { local };
                Some(self.local(opcode, &sources, 32, false))
            }
            _ => None,
        }
    }

    /// Reads the word that contains `mem` through the colour cache, as Mesa reads an image that a
    /// shader writes.
    pub(super) fn read_through_cache(&mut self, mem: MemOperand) -> Operand {
        self.write(mem, RatNopRtn, 0b11, &[ZERO, self.linear_id]);
        self.returned()
    }

    /// The work-item's word of the return buffer.
    fn returned(&mut self) -> Operand {
        let mem = MemOperand {
            kind: MemoryKind::Global,
            base: self.op(LshlInt, [self.linear_id, 2.into()]),
            offset: 0,
            alignment: 4,
            is_volatile: false,
        };
        self.fetch(mem, BoundBuffer::Returns, 4).low()
    }

    /// Expands any atomic update of at most a word into a compare-and-swap loop. Returns the old
    /// value, or `None` if this memory has no atomics.
    pub fn atomic_cas_loop(
        &mut self,
        mem: MemOperand,
        bits: u32,
        update: impl FnOnce(&mut Self, &WideValue) -> WideValue,
    ) -> Option<WideValue> {
        let (address, first) = (self.address(mem), self.first_bit(mem));
        let whole = MemOperand {
            base: self.op(AndInt, [address, (!3).into()]),
            offset: 0,
            alignment: 4,
            ..mem
        };
        let field = |this: &mut Self, word| {
            let shifted = this.op(LshrInt, [word, first]);
            this.clear_high_bits(WideValue::narrow(bits, shifted))
        };
        // The first iteration guesses 0. If that is wrong, it serves as an uncached read.
        let mut found = None;
        self.do_while(&[ZERO.into()], |this, state| {
            let expected = state[0].low();
            let old = field(this, expected);
            let new = update(this, &old);
            let [mask, value] = this.within_word(mem, &new);
            let word = this.op(BfiInt, [mask, value, expected]);
            found = this.atomic_rmw(whole, AtomicOp::CompareExchange(expected), word, true);
            let found = found.unwrap_or(expected);
            (vec![found.into()], this.op(SetneInt, [found, expected]))
        });
        Some(field(self, found?))
    }
}
