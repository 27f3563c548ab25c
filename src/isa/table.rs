//! The types that the generated tables use. None holds a pointer, so the tables need no
//! relocations.

use crate::description::device::Encoding;

/// The start and length of a string in a table's string pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Span(pub u16, pub u8);

impl Span {
    #[inline]
    pub fn of(self, strings: &'static str) -> &'static str {
        &strings[usize::from(self.0)..][..usize::from(self.1)]
    }
}

/// The lowest bit and the width of a field of at most 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BitRange(pub u8, pub u8);

impl BitRange {
    /// The largest value that the field holds.
    #[inline]
    pub const fn max(self) -> u32 {
        ((1u64 << self.1) - 1) as u32
    }

    #[inline]
    pub const fn mask(self) -> u64 {
        (self.max() as u64) << self.0
    }

    #[inline]
    pub const fn get(self, bits: u64) -> u32 {
        (bits >> self.0) as u32 & self.max()
    }

    /// `bits` with the field replaced; `None` if the value does not fit.
    #[inline]
    pub const fn set(self, bits: u64, value: u32) -> Option<u64> {
        if value > self.max() {
            return None;
        }
        Some(bits & !self.mask() | (value as u64) << self.0)
    }
}

/// A set of encodings: bit n stands for encoding n.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Encodings(pub u8);

impl Encodings {
    #[inline]
    pub const fn contains(self, encoding: Encoding) -> bool {
        self.0 >> encoding as u8 & 1 != 0
    }
}
