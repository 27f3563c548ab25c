//! The lines of a disassembly. They are streamed to a callback, never stored.

use core::fmt;
use core::ops::{ControlFlow, Range};

use crate::isa::text::Text;

/// What a [`Line`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LineKind {
    /// An instruction.
    Instruction,
    /// The constants that follow a TeraScale group.
    Literal,
    /// Bytes that do not decode as an instruction.
    Data,
    /// A branch target. It has no bytes.
    Label,
    /// The heading of a TeraScale clause, a run of instructions of one kind. It has no bytes.
    Clause,
    /// The start of a further TeraScale program in the same code. It has no bytes.
    Program,
}

impl LineKind {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Instruction => "instruction",
            Self::Literal => "literal",
            Self::Data => "data",
            Self::Label => "label",
            Self::Clause => "clause",
            Self::Program => "program",
        }
    }
}

/// A line of a listing. `Display` prints its text.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    kind: LineKind,
    offset: usize,
    bytes: &'a [u8],
    pub(crate) text: &'a Text,
    group: Option<u32>,
    slot: Option<char>,
}

impl<'a> Line<'a> {
    /// What it shows.
    pub fn kind(&self) -> LineKind {
        self.kind
    }

    /// Its offset in bytes from the start of the code.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The bytes that it was decoded from.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Those bytes as 32-bit words, ignoring any remainder.
    pub fn words(&self) -> impl ExactSizeIterator<Item = u32> + use<'a> {
        let (words, _) = self.bytes.as_chunks();
        words.iter().copied().map(u32::from_le_bytes)
    }

    /// Its text, in ASCII, with no indentation. A label ends in a colon.
    pub fn text(&self) -> &'a str {
        self.text.as_str()
    }

    /// On TeraScale, the number of its group: the arithmetic instructions that issue together.
    pub fn group(&self) -> Option<u32> {
        self.group
    }

    /// On TeraScale, the unit that executes it within its group: `x`, `y`, `z`, `w` or `t`.
    pub fn slot(&self) -> Option<char> {
        self.slot
    }
}

impl fmt::Display for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.text())
    }
}

impl fmt::Debug for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({:#x}: {self})", self.kind, self.offset)
    }
}

/// Takes each line, and may stop the listing.
pub(crate) trait Sink: FnMut(&Line) -> ControlFlow<()> {}

impl<S: FnMut(&Line) -> ControlFlow<()>> Sink for S {}

/// The output of the GCN or TeraScale printer, which fills `text` and then calls `emit`.
pub(crate) struct Lines<'a, S: ?Sized = dyn Sink + 'a> {
    pub text: Text,
    /// The function's index in the listing, which makes its labels unique.
    pub scope: u32,
    code: &'a [u8],
    sink: S,
}

impl<'a, S: Sink + ?Sized> Lines<'a, S> {
    pub fn new(code: &'a [u8], sink: S) -> Self
    where
        S: Sized,
    {
        Self {
            text: Text::new(),
            scope: 0,
            code,
            sink,
        }
    }

    /// Emits `text` as the line for this byte range of the code, and clears it.
    #[inline(always)]
    pub fn emit(&mut self, kind: LineKind, bytes: Range<usize>) -> ControlFlow<()> {
        self.emit_in_group(kind, bytes, None, None)
    }

    #[inline(always)]
    pub fn emit_in_group(
        &mut self,
        kind: LineKind,
        bytes: Range<usize>,
        group: Option<u32>,
        slot: Option<char>,
    ) -> ControlFlow<()> {
        let flow = (self.sink)(&Line {
            kind,
            offset: bytes.start,
            bytes: &self.code[bytes],
            text: &self.text,
            group,
            slot,
        });
        self.text.clear();
        flow
    }

    /// Emits these bytes as data: a `.long` for each word, and a `.byte` for each remaining byte.
    pub fn data(&mut self, bytes: Range<usize>) -> ControlFlow<()> {
        let (words, rest) = self.code[bytes.clone()].as_chunks();
        let mut offset = bytes.start;
        for word in words {
            self.text.push(".long 0x");
            self.text.hex(u32::from_le_bytes(*word), 8);
            self.emit(LineKind::Data, offset..offset + 4)?;
            offset += 4;
        }
        for (offset, &byte) in (offset..).zip(rest) {
            self.text.push(".byte 0x");
            self.text.hex(byte.into(), 2);
            self.emit(LineKind::Data, offset..offset + 1)?;
        }
        ControlFlow::Continue(())
    }
}
