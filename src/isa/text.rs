//! A fixed buffer for formatting a line of disassembly. With `core::fmt`, formatting would take
//! most of the disassembler's time.

use core::fmt;

/// Longer than any line.
const CAPACITY: usize = 256;
/// The most that is copied at once.
const CHUNK: usize = 64;

/// A line of ASCII. Overflow garbles the line, but does not panic.
pub(crate) struct Text {
    bytes: [u8; CAPACITY + CHUNK],
    length: u8,
}

impl Text {
    pub fn new() -> Self {
        Self {
            bytes: [0; _],
            length: 0,
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.length = 0;
    }

    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.length.into()]
    }

    /// The whole buffer, including stale bytes past the end, so that a caller can make a fixed-size
    /// copy.
    #[inline]
    pub fn padded(&self) -> &[u8] {
        &self.bytes
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(self.as_bytes()).unwrap_or_default()
    }

    /// Appends the first `length` bytes. It copies all `N`, which compiles to a single move.
    #[inline]
    pub fn push_padded<const N: usize>(&mut self, padded: &[u8; N], length: u8) {
        const { assert!(N <= CHUNK) };
        let start = self.length;
        self.bytes[start.into()..][..N].copy_from_slice(padded);
        self.length = start.wrapping_add(length);
    }

    /// Removes the last bytes.
    #[inline]
    pub fn pop(&mut self, count: u8) {
        self.length = self.length.wrapping_sub(count);
    }

    #[inline]
    pub fn push_byte(&mut self, ascii: u8) {
        self.push_padded(&[ascii], 1);
    }

    #[inline]
    pub fn push(&mut self, ascii: &str) {
        let start = usize::from(self.length);
        if let Some(room) = self.bytes[..CAPACITY - 1].get_mut(start..start + ascii.len()) {
            room.copy_from_slice(ascii.as_bytes());
            self.length += ascii.len() as u8;
        }
    }

    #[inline]
    pub fn decimal(&mut self, number: u32) {
        if number >= 1000 {
            self.long_decimal(number);
            return;
        }
        let digits = u32::from_le_bytes(*b"000\0")
            + number / 100
            + ((number / 10 % 10) << 8)
            + ((number % 10) << 16);
        let zeros = u8::from(number < 10) + u8::from(number < 100);
        self.push_padded(&(digits >> (8 * zeros)).to_le_bytes(), 3 - zeros);
    }

    #[inline(never)]
    fn long_decimal(&mut self, number: u32) {
        self.decimal(number / 1000);
        let digits = [number / 100, number / 10, number].map(|it| b'0' + (it % 10) as u8);
        self.push_padded(&digits, 3);
    }

    /// Appends lower-case hexadecimal with no prefix, zero-padded to `least` digits (1 to 8).
    #[inline]
    pub fn hex(&mut self, number: u32, least: u8) {
        let count = (8 - number.leading_zeros() as u8 / 4).max(least);
        let digits = u64::from_be_bytes(hex_digits(number)) << (8 * (8 - count));
        self.push_padded(&digits.to_be_bytes(), count);
    }
}

/// All eight hexadecimal digits of a word.
#[inline]
pub(crate) fn hex_digits(number: u32) -> [u8; 8] {
    const ONES: u64 = 0x0101_0101_0101_0101;
    let mut nibbles = u64::from(number);
    nibbles = (nibbles | nibbles << 16) & 0x0000_ffff_0000_ffff;
    nibbles = (nibbles | nibbles << 8) & 0x00ff_00ff_00ff_00ff;
    nibbles = (nibbles | nibbles << 4) & 0x0f0f_0f0f_0f0f_0f0f;
    let letters = ((nibbles + 6 * ONES) >> 4) & ONES;
    (nibbles + u64::from(b'0') * ONES + letters * u64::from(b'a' - b'0' - 10)).to_be_bytes()
}

impl fmt::Write for Text {
    fn write_str(&mut self, ascii: &str) -> fmt::Result {
        self.push(ascii);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_print_as_the_standard_library_prints_them() {
        let edges = (0..32).flat_map(|bit| [1 << bit, (1 << bit) - 1, 0xfedc_ba98 >> bit]);
        for number in (0..12_000).chain(edges).chain([u32::MAX]) {
            let mut text = Text::new();
            text.decimal(number);
            text.push(" ");
            text.hex(number, 1);
            text.push_byte(b' ');
            text.hex(number, 4);
            let expected = alloc::format!("{number} {number:x} {number:04x}");
            assert_eq!(text.as_str(), expected);
        }
    }
}
