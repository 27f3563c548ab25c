//! Reads of a shader's constant tables.
//!
//! No driver binds a shader's code as a buffer, so nothing can fetch from it. The words become literals,
//! among which a tree of `CNDE_INT` chooses by the bits of the address.

use std::ops::Range;

use super::memory::MemOperand;
use super::{Selector, ZERO};
use crate::back::ir::Operand::{self, Constant};
use crate::back::isel::Op::*;
use crate::back::isel::fold::low_bits;
use crate::back::terascale::ir::CONSTANT_DATA_BASE;

/// How far [`Selector::known_low_bits`] follows definitions.
const MAX_DEPTH: u32 = 6;

impl Selector {
    /// How many words of tables the reads so far have chosen among.
    pub fn table_words(&self) -> usize {
        self.target.table_words
    }

    /// The word that holds `mem`, which lies within the addresses `table`.
    pub(super) fn read_table(&mut self, mem: MemOperand, table: Range<u32>) -> Operand {
        let address = self.address(mem);
        let offset = self.op(Add, [address, table.start.wrapping_neg().into()]);
        // Only every so many words can be meant, as for one field in an array of structs.
        let (bits, low) = self.known_low_bits(offset, MAX_DEPTH);
        let bytes =
            (table.start - CONSTANT_DATA_BASE) as usize..(table.end - CONSTANT_DATA_BASE) as usize;
        let words = self.target.tables[bytes].chunks(4).skip(low as usize / 4);
        let stride = 1usize << (bits.max(2) - 2);
        let word = |bytes: &[u8]| bytes.iter().rfold(0, |all, &it| all << 8 | u32::from(it));
        let words = Vec::from_iter(words.step_by(stride).map(word));
        self.target.table_words += words.len();
        self.choose(&words, offset, bits.max(2))
    }

    /// The word whose index is in the bits of `offset` from `first_bit` on.
    fn choose(&mut self, words: &[u32], offset: Operand, first_bit: u32) -> Operand {
        if words.len() < 2 {
            return words.first().map_or(ZERO, |&it| it.into());
        }
        let level = (words.len() - 1).ilog2();
        let (low, high) = words.split_at(1 << level);
        let [low, high] = [low, high].map(|it| self.choose(it, offset, first_bit));
        let is_high = self.op(And, [offset, (1u32 << (first_bit + level)).into()]);
        self.select_word(is_high, high, low)
    }

    /// How many of the low bits of `operand` are known, and their value.
    pub(super) fn known_low_bits(&self, operand: Operand, depth: u32) -> (u32, u32) {
        let of = |it| self.known_low_bits(it, depth - 1);
        let (bits, value) = match (operand, self.def(operand).filter(|_| depth > 0)) {
            (Constant(value), _) => (32, value),
            (_, Some((Add, [a, b, _]))) => {
                let (a, b) = (of(a), of(b));
                (a.0.min(b.0), a.1.wrapping_add(b.1))
            }
            (_, Some((Shl, [a, Constant(count @ ..32), _]))) => {
                let (bits, value) = of(a);
                ((bits + count).min(32), value << count)
            }
            (_, Some((And | Mul | UMul24, [_, Constant(factor), _]))) => {
                (factor.trailing_zeros(), 0)
            }
            _ => (0, 0),
        };
        (bits, value & low_bits(bits))
    }
}
