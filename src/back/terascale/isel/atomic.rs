//! Atomic operations. One on global memory writes its result to a return buffer, from which the
//! work-item then fetches it, as in Mesa's shaders.

use super::integer::Number;
use super::memory::{MemoryKind, MemoryPlace};
use super::{Selector, ZERO};
use crate::back::ir::Datum;
use crate::description::abi::BoundBuffer;
use crate::isa::generated::terascale::Opcode::*;
use crate::isa::generated::terascale::WITHOUT_RETURN;

/// The updates of a word that both memories can make.
#[derive(Clone, Copy, Debug)]
pub(crate) enum NativeUpdate {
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
    ExchangeIf(Datum),
}

impl Selector {
    /// Gives the old word if that `is_wanted`. `None` if the memory cannot do it.
    pub fn update_word(
        &mut self,
        place: MemoryPlace,
        update: NativeUpdate,
        value: Datum,
        is_wanted: bool,
    ) -> Option<Datum> {
        let [global, local, returning] = match update {
            NativeUpdate::Exchange => [RatStoreTyped, LdsXchgRet, LdsXchgRet],
            NativeUpdate::Add => [RatAdd, LdsAdd, LdsAddRet],
            NativeUpdate::Subtract => [RatSub, LdsSub, LdsSubRet],
            NativeUpdate::And => [RatAnd, LdsAnd, LdsAndRet],
            NativeUpdate::Or => [RatOr, LdsOr, LdsOrRet],
            NativeUpdate::Xor => [RatXor, LdsXor, LdsXorRet],
            NativeUpdate::SignedMin => [RatMinInt, LdsMinInt, LdsMinIntRet],
            NativeUpdate::SignedMax => [RatMaxInt, LdsMaxInt, LdsMaxIntRet],
            NativeUpdate::UnsignedMin => [RatMinUint, LdsMinUint, LdsMinUintRet],
            NativeUpdate::UnsignedMax => [RatMaxUint, LdsMaxUint, LdsMaxUintRet],
            NativeUpdate::ExchangeIf(_) => [RatCmpxchgInt, LdsCmpStore, LdsCmpXchgRet],
        };
        let expected = match update {
            NativeUpdate::ExchangeIf(expected) => Some(expected),
            _ => None,
        };
        match place.kind {
            MemoryKind::Global => {
                let comparand = u8::from(expected.is_some()) << self.chip.limits.comparand_channel;
                let index = is_wanted.then_some(self.item_number);
                let data: Vec<_> = [value].into_iter().chain(index).chain(expected).collect();
                if !is_wanted {
                    self.write(place, global, 0b01 | comparand, &data);
                    return Some(ZERO);
                }
                let &(returning, _) = WITHOUT_RETURN.iter().find(|it| it.1 == global)?;
                self.write(place, returning, 0b11 | comparand, &data);
                Some(self.returned())
            }
            MemoryKind::Local => {
                let address = [self.address(place)].into_iter();
                let sources: Vec<_> = address.chain(expected).chain([value]).collect();
                let opcode = if is_wanted { returning } else { local };
                Some(self.local(opcode, &sources, 32, false))
            }
            _ => None,
        }
    }

    /// The word of global memory that holds `place`, as Mesa reads an image that a shader writes.
    pub(super) fn read_through_cache(&mut self, place: MemoryPlace) -> Datum {
        self.write(place, RatNopRtn, 0b11, &[ZERO, self.item_number]);
        self.returned()
    }

    /// The work-item's word of the return buffer.
    fn returned(&mut self) -> Datum {
        let place = MemoryPlace {
            kind: MemoryKind::Global,
            base: self.op(LshlInt, [self.item_number, 2.into()]),
            offset: 0,
            alignment: 4,
            is_volatile: false,
        };
        self.fetch(place, BoundBuffer::Returns, 4).low()
    }

    /// Any update of at most a word, by a loop of compare-and-swap. Gives the old value, or `None` if
    /// the memory cannot do it.
    pub fn update_by_loop(
        &mut self,
        place: MemoryPlace,
        bits: u32,
        update: impl FnOnce(&mut Self, &Number) -> Number,
    ) -> Option<Number> {
        let (address, first) = (self.address(place), self.first_bit(place));
        let whole = MemoryPlace {
            base: self.op(AndInt, [address, (!3).into()]),
            offset: 0,
            alignment: 4,
            ..place
        };
        let field = |this: &mut Self, word| {
            let shifted = this.op(LshrInt, [word, first]);
            this.wrap(Number::narrow(bits, shifted))
        };
        // The first round guesses 0. If that is wrong, it serves as a read that no cache answers.
        let mut found = None;
        self.repeat(&[ZERO.into()], |this, state| {
            let expected = state[0].low();
            let old = field(this, expected);
            let new = update(this, &old);
            let [mask, value] = this.within_word(place, &new);
            let word = this.op(BfiInt, [mask, value, expected]);
            found = this.update_word(whole, NativeUpdate::ExchangeIf(expected), word, true);
            let found = found.unwrap_or(expected);
            (vec![found.into()], this.op(SetneInt, [found, expected]))
        });
        Some(field(self, found?))
    }
}
