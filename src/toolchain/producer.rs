//! Reads which LLVM wrote a bitcode file, from the identification block at the start of the
//! bitstream.

use std::fs::File;
use std::io::Read;
use std::path::Path;

const MAGIC: &[u8] = b"BC\xc0\xde";
const ENTER_BLOCK: u32 = 1;
const DEFINE_ABBREVIATION: u32 = 2;
const UNABBREVIATED: u32 = 3;
const IDENTIFICATION_BLOCK: u32 = 13;
const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// Enough of a file to hold the producer's name.
const PREFIX: u64 = 256;

/// The major version of the LLVM that wrote the file.
pub(crate) fn of_file(path: &Path) -> Option<u32> {
    let (file, mut prefix) = (File::open(path).ok()?, Vec::new());
    file.take(PREFIX).read_to_end(&mut prefix).ok()?;
    major_version(&prefix)
}

/// The major version of the LLVM that wrote the bitcode which begins with `prefix`.
pub(crate) fn major_version(prefix: &[u8]) -> Option<u32> {
    super::leading_number(producer(prefix)?.strip_prefix("LLVM")?)
}

fn producer(prefix: &[u8]) -> Option<String> {
    let mut bits = Bits {
        bytes: prefix.strip_prefix(MAGIC)?,
        position: 0,
    };
    if bits.fixed(2)? != ENTER_BLOCK || bits.variable(8)? != IDENTIFICATION_BLOCK {
        return None;
    }
    let id_width = bits.variable(4)?;
    // The block's length fills the next whole word.
    bits.position = bits.position.next_multiple_of(32) + 32;

    // LLVM defines one abbreviation, [STRING, array of char6], and uses it if the name fits char6.
    if bits.fixed(id_width)? != DEFINE_ABBREVIATION || bits.variable(5)? != 3 {
        return None;
    }
    bits.position += (1 + 8) + (1 + 3) + (1 + 3);
    let abbreviated = bits.fixed(id_width)? != UNABBREVIATED;
    if !abbreviated {
        bits.variable(6)?;
    }
    let length = bits.variable(6)?;
    let mut character = || match abbreviated {
        true => Some(char::from(CHAR6[bits.fixed(6)? as usize])),
        false => char::from_u32(bits.variable(6)?),
    };
    (0..length).map(|_| character()).collect()
}

struct Bits<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl Bits<'_> {
    fn fixed(&mut self, width: u32) -> Option<u32> {
        (0..width).try_fold(0, |value, index| {
            let bit = (self.bytes.get(self.position / 8)? >> (self.position % 8)) & 1;
            self.position += 1;
            Some(value | u32::from(bit).checked_shl(index)?)
        })
    }

    /// Reads a VBR number: chunks of `width` bits, whose top bit says that another follows.
    fn variable(&mut self, width: u32) -> Option<u32> {
        let (mut value, mut shift) = (0, 0);
        loop {
            value |= self.fixed(width - 1)?.checked_shl(shift)?;
            if self.fixed(1)? == 0 {
                return Some(value);
            }
            shift += width - 1;
        }
    }
}
