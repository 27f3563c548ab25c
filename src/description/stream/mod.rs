//! The command stream that launches a kernel on Evergreen and Cayman, from `td/stream.td`.
//! `docs/streams.md` describes it. **No card has run one.**
//!
//! - `launch`: [`StreamBuilder`], which takes a launch as plain numbers.
//! - `writer`: turns the records of `td/` into words.
//!
//! For a kernel in an object, [`CapturedLaunch`](crate::card::CapturedLaunch) finds those numbers.
//!
//! ```
//! use radeon_target::abi::NdRange;
//! use radeon_target::stream::{StreamBuffer, StreamBuilder};
//!
//! let stream = StreamBuilder::new("cypress".parse()?, NdRange::new(&[1024], &[64])?)
//!     .code(256, 0)
//!     .registers(2)
//!     .arguments(64)
//!     .global_pool(4096)
//!     .build()?;
//! assert_eq!(stream.buffers()[2], (StreamBuffer::GlobalPool, 4096));
//!
//! // Without Linux, put in the addresses yourself.
//! let words = stream.relocated(&[0x10_0000, 0x20_0000, 0x30_0000])?;
//! assert_eq!(words.len(), stream.words().len());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod launch;
pub(crate) mod writer;

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

pub use launch::StreamBuilder;

use super::device::Chip;
use super::generated::stream::{ADDRESS_BITS, ADDRESS_SHIFT, BEFORE_COPY, COPY, MAX_COPY_BYTES};
pub use super::generated::stream::{Opcode, StreamBuffer};
use writer::Writer;

/// The words that a driver submits, and the buffers that they refer to.
///
/// Each address in it is an offset in a buffer. A `NOP` after the packet names that buffer, as Linux's
/// `radeon` driver expects.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommandStream {
    chip: Chip,
    words: Vec<u32>,
    packets: Vec<Packet>,
    buffers: Vec<(StreamBuffer, u64)>,
    relocations: Vec<Relocation>,
}

/// One packet of a [`CommandStream`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Packet {
    opcode: Opcode,
    name: &'static str,
    register: Option<u32>,
    is_compute: bool,
    words: Range<usize>,
}

/// A word of a [`CommandStream`] to which a buffer's address must be added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    word: usize,
    buffer: usize,
    high_word: Option<usize>,
}

/// Why there is no command stream.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StreamError {
    /// The chip is not of Evergreen or Northern Islands.
    UnsupportedChip(Chip),
    /// The chip cannot do what is asked, for this reason.
    Invalid(String),
}

impl Chip {
    /// Whether a [`CommandStream`] can be built for it: from Evergreen to Cayman and Aruba.
    pub fn has_command_stream(self) -> bool {
        self.data().compute_waves.is_some()
    }
}

impl CommandStream {
    /// A stream that copies `bytes` from the offset `from` in one buffer to the offset `to` in another.
    ///
    /// # Errors
    ///
    /// If the chip has no command stream, or the copy is empty.
    pub fn copy(chip: Chip, from: u32, to: u32, bytes: u32) -> Result<Self, StreamError> {
        use StreamBuffer::{Destination, Source};
        let ends = from.checked_add(bytes).zip(to.checked_add(bytes));
        let (from_end, to_end) = ends.filter(|_| bytes > 0).ok_or_else(|| {
            StreamError::Invalid("a copy must have a byte, and end within 4 GiB".into())
        })?;
        let buffers = [(Source, from_end.into()), (Destination, to_end.into())];
        let mut writer = Writer::new(chip, buffers.into())?;
        writer.sequence(&BEFORE_COPY);
        for done in (0..bytes).step_by(MAX_COPY_BYTES as usize) {
            let part = MAX_COPY_BYTES.min(bytes - done);
            let body = writer.emit(&COPY, &[from + done, 0, to + done, 0, part]);
            writer.relocate(Source, body, Some(body + 1));
            writer.relocate(Destination, body + 2, Some(body + 3));
        }
        Ok(writer.finish())
    }

    /// The chip that it is for.
    pub fn chip(&self) -> Chip {
        self.chip
    }

    /// The whole stream, padded to a multiple of eight words.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// Its packets in order, without the padding.
    pub fn packets(&self) -> &[Packet] {
        &self.packets
    }

    /// Each buffer with its least size in bytes, in the order of the list that Linux must be given.
    pub fn buffers(&self) -> &[(StreamBuffer, u64)] {
        &self.buffers
    }

    /// The words that hold addresses. Linux finds them by itself.
    pub fn relocations(&self) -> &[Relocation] {
        &self.relocations
    }

    /// The words as the card must get them, if each of the [`buffers`](Self::buffers) lies at its
    /// place in `addresses`.
    ///
    /// # Errors
    ///
    /// Unless each buffer has an address that is a multiple of 256, and ends within 40 bits.
    pub fn relocated(&self, addresses: &[u64]) -> Result<Vec<u32>, StreamError> {
        let fits = |(&address, &(_, size)): (&u64, &(StreamBuffer, u64))| {
            address.trailing_zeros() >= ADDRESS_SHIFT
                && address.saturating_add(size) <= 1 << ADDRESS_BITS
        };
        if addresses.len() != self.buffers.len() || !addresses.iter().zip(&self.buffers).all(fits) {
            return Err(StreamError::Invalid(alloc::format!(
                "each of the {} buffers needs an address that is a multiple of {}, and must end within {ADDRESS_BITS} bits",
                self.buffers.len(),
                1 << ADDRESS_SHIFT
            )));
        }
        let mut words = self.words.clone();
        for relocation in &self.relocations {
            let (word, address) = (relocation.word, addresses[relocation.buffer]);
            let sum = u64::from(words[word]) + (address >> relocation.shift());
            words[word] = sum as u32;
            if let Some(high) = relocation.high_word {
                words[high] |= (sum >> 32) as u32;
            }
        }
        Ok(words)
    }
}

impl Packet {
    /// What it does.
    pub fn opcode(&self) -> Opcode {
        self.opcode
    }

    /// AMD's name for its event or for the first register that it sets, or the buffer that a `NOP` names.
    pub fn name(&self) -> Option<&'static str> {
        Some(self.name).filter(|name| !name.is_empty())
    }

    /// The byte address of the first register that it sets.
    pub fn register(&self) -> Option<u32> {
        self.register
    }

    /// Whether it is for the compute context, and not that of graphics.
    pub fn is_compute(&self) -> bool {
        self.is_compute
    }

    /// Its place in [`CommandStream::words`], from its header on.
    pub fn words(&self) -> Range<usize> {
        self.words.clone()
    }

    /// The place of the words after its header and its register's offset.
    pub fn values(&self) -> Range<usize> {
        self.words.start + 1 + usize::from(self.register.is_some())..self.words.end
    }
}

impl Relocation {
    /// The index of the word in [`CommandStream::words`].
    pub fn word(self) -> usize {
        self.word
    }

    /// The index of the buffer in [`CommandStream::buffers`].
    pub fn buffer(self) -> usize {
        self.buffer
    }

    /// The bits by which the address is shifted right before it is added: 8 or 0.
    pub fn shift(self) -> u32 {
        self.high_word.map_or(ADDRESS_SHIFT, |_| 0)
    }

    /// For an address that is not shifted, the word whose low byte takes bits 32 to 39 of the sum.
    pub fn high_word(self) -> Option<usize> {
        self.high_word
    }
}

impl StreamBuffer {
    /// Whether the card writes to it.
    pub fn is_written(self) -> bool {
        !matches!(self, Self::Code | Self::Arguments | Self::Source)
    }
}

impl fmt::Display for StreamError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnsupportedChip(chip) => write!(
                f,
                "{chip} is of {}, and command streams are only for Evergreen and Northern Islands",
                chip.generation().title()
            ),
            Self::Invalid(reason) => f.write_str(reason),
        }
    }
}

impl core::error::Error for StreamError {}
