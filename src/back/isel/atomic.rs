//! Atomic operations, and the loop that stands in for those without an instruction.

use super::Op::*;
use super::integer::WideValue;
use super::memory::MemOperand;
use super::{Selector, TargetLowering, ZERO};

/// The atomic operations for which some memory has an instruction.
#[derive(Clone, Debug)]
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
    /// Wraps to 0 after the value.
    Increment,
    /// Wraps to the value after 0.
    Decrement,
    /// Stores the value if the memory equals this.
    CompareExchange(WideValue),
}

impl<T: TargetLowering> Selector<T> {
    /// Expands any atomic update into a compare-and-swap loop on the words that hold it. Returns the old
    /// value, or `None` if this memory has no such compare-and-swap.
    pub fn atomic_cas_loop(
        &mut self,
        mem: MemOperand<T::Memory>,
        bits: u32,
        update: impl FnOnce(&mut Self, &WideValue) -> Option<WideValue>,
    ) -> Option<WideValue> {
        let (mut address, first) = (self.whole_address(mem), self.first_bit(mem));
        address.words[0] = self.op(And, [address.low(), (!3).into()]);
        let whole = MemOperand::new(mem.kind, &address, mem.alignment.max(4));
        let field = |this: &mut Self, words: &WideValue| match bits {
            32.. => words.clone(),
            _ => {
                let shifted = this.op(LShr, [words.low(), first]);
                this.clear_high_bits(WideValue::narrow(bits, shifted))
            }
        };
        // The first iteration guesses 0. If that is wrong, it serves as an uncached read.
        let mut found = None;
        self.do_while(&[WideValue::narrow(bits.max(32), ZERO)], |this, state| {
            let expected = &state[0];
            let old = field(this, expected);
            found = update(this, &old).and_then(|mut new| {
                if bits < 32 {
                    let [mask, value] = this.within_word(mem, &new);
                    new = this.op(Bfi, [mask, value, expected.low()]).into();
                }
                let swap = AtomicOp::CompareExchange(expected.clone());
                T::atomic_rmw(this, whole, &swap, &new, true)
            });
            let next = found.as_ref().unwrap_or(expected);
            let differs = this.is_unequal(next, expected);
            (vec![next.clone()], differs)
        });
        Some(field(self, &found?))
    }
}
