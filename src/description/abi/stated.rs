//! The bit fields in which an object records its kernels' resource use.
#![cfg_attr(not(feature = "inspect"), allow(dead_code))]

/// See `StatedBits` in td/abi.td.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StatedBits {
    pub first: u32,
    pub width: u32,
    pub register: Option<u32>,
    pub header: Option<usize>,
    pub descriptor: Option<usize>,
    pub key: Option<&'static str>,
}

impl StatedBits {
    fn mask(self) -> u32 {
        u32::MAX >> (32 - self.width)
    }

    /// The field's value in `word`.
    pub fn of(self, word: u32) -> u32 {
        word >> self.first & self.mask()
    }

    /// Sets the field among the words of a kernel's header.
    #[cfg(feature = "isa")]
    pub fn set_in_header(self, words: &mut [u32], value: u32) {
        let word = &mut words[self.header.expect("td/abi.td has it in the header") / 4];
        *word = self.set(*word, value);
    }

    /// `word` with the field set to `value`.
    pub fn set(self, word: u32, value: u32) -> u32 {
        word & !(self.mask() << self.first) | (value & self.mask()) << self.first
    }
}
