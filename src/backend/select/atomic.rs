//! Atomic operations. Those on global memory give no result, since that needs a return buffer.

use super::integer::Number;
use super::memory::{MemoryKind, MemoryPlace};
use super::{Selector, ZERO};
use crate::backend::ir::Datum;
use crate::generated::isa::terascale::Opcode::*;

/// The updates of a word that both memories can make.
#[derive(Clone, Copy, Debug)]
pub(crate) enum WordUpdate {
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
        update: WordUpdate,
        value: Datum,
        is_wanted: bool,
    ) -> Option<Datum> {
        let [global, local, returning] = match update {
            WordUpdate::Exchange => [RatStoreTyped, LdsWrite, LdsXchgRet],
            WordUpdate::Add => [RatAdd, LdsAdd, LdsAddRet],
            WordUpdate::Subtract => [RatSub, LdsSub, LdsSubRet],
            WordUpdate::And => [RatAnd, LdsAnd, LdsAndRet],
            WordUpdate::Or => [RatOr, LdsOr, LdsOrRet],
            WordUpdate::Xor => [RatXor, LdsXor, LdsXorRet],
            WordUpdate::SignedMin => [RatMinInt, LdsMinInt, LdsMinIntRet],
            WordUpdate::SignedMax => [RatMaxInt, LdsMaxInt, LdsMaxIntRet],
            WordUpdate::UnsignedMin => [RatMinUint, LdsMinUint, LdsMinUintRet],
            WordUpdate::UnsignedMax => [RatMaxUint, LdsMaxUint, LdsMaxUintRet],
            WordUpdate::ExchangeIf(_) => [RatCmpxchgInt, LdsCmpStore, LdsCmpXchgRet],
        };
        let expected = match update {
            WordUpdate::ExchangeIf(expected) => Some(expected),
            _ => None,
        };
        match place.kind {
            MemoryKind::Global if !is_wanted => {
                let comparand = u8::from(expected.is_some()) << self.chip.limits.comparand_channel;
                let data: Vec<_> = [value].into_iter().chain(expected).collect();
                self.write(place, global, 1 | comparand, &data);
                Some(ZERO)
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

    /// Any update of at most a word of local memory, by a loop of compare-and-swap. Gives the old
    /// value.
    pub fn update_by_loop(
        &mut self,
        place: MemoryPlace,
        bits: u32,
        update: impl FnOnce(&mut Self, &Number) -> Number,
    ) -> Number {
        let (address, first) = (self.address(place), self.first_bit(place));
        let address = self.op(AndInt, [address, (!3).into()]);
        let field = |this: &mut Self, word| {
            let shifted = this.op(LshrInt, [word, first]);
            this.wrap(Number::narrow(bits, shifted))
        };
        let guess = self.local(LdsReadRet, &[address], 32, true);
        let last = self.repeat(&[guess.into()], |this, state| {
            let expected = state[0].low();
            let old = field(this, expected);
            let new = update(this, &old);
            let [mask, value] = this.within_word(place, &new);
            let word = this.op(BfiInt, [mask, value, expected]);
            let found = this.local(LdsCmpXchgRet, &[address, expected, word], 32, false);
            (vec![found.into()], this.op(SetneInt, [found, expected]))
        });
        field(self, last[0].low())
    }
}
