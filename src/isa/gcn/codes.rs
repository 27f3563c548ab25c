//! Operand codes: the register or constant that each stands for, and its name.

use crate::description::device::Encoding;
use crate::isa::gcn::form::{GENERATIONS, RegisterFile, SpecialData};
use crate::isa::generated::gcn_names::{
    FILE_SCALAR, FILE_TRAP, FILE_VECTOR, FIRST_FLOAT_CODE, INLINE_FLOATS, KIND_INLINE,
    KIND_LITERAL, KIND_SCALAR, KIND_VECTOR, LEAST_INLINE, LITERAL_CODE, MOST_INLINE, SPECIALS,
    STRINGS, Special, ZERO_CODE,
};
use crate::isa::table::Span;
use crate::isa::text::Text;

const CODES: usize = 512;

/// An operand code, with the operand's size in words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Coded {
    pub code: u16,
    pub words: u8,
}

impl RegisterFile {
    /// The number of the register with this code, if the file has it and the `words - 1` after it.
    pub const fn number(&self, Coded { code, words }: Coded) -> Option<u8> {
        if code < self.first || code + words as u16 > self.first + self.count {
            return None;
        }
        Some((code - self.first) as u8)
    }
}

impl Special {
    pub(crate) fn data(self) -> &'static SpecialData {
        &SPECIALS[self as usize]
    }

    pub(crate) fn coded(self) -> Coded {
        let SpecialData { code, words, .. } = *self.data();
        Coded { code, words }
    }

    /// Its name in a listing.
    pub fn name(self) -> &'static str {
        self.data().name.of(STRINGS)
    }
}

impl Coded {
    pub const fn special(self) -> Option<&'static SpecialData> {
        let mut index = 0;
        while index < SPECIALS.len() {
            let it = &SPECIALS[index];
            if it.code == self.code && (it.words == self.words || it.words == 0) {
                return Some(it);
            }
            index += 1;
        }
        None
    }

    pub const fn integer(self) -> Option<i32> {
        let above_zero = self.code as i32 - ZERO_CODE as i32;
        if above_zero < 0 || above_zero > MOST_INLINE - LEAST_INLINE {
            None
        } else if above_zero <= MOST_INLINE {
            Some(above_zero)
        } else {
            Some(MOST_INLINE - above_zero)
        }
    }

    pub const fn float(self) -> Option<(f32, Span)> {
        let index = self.code.wrapping_sub(FIRST_FLOAT_CODE) as usize;
        if index < INLINE_FLOATS.len() {
            Some(INLINE_FLOATS[index])
        } else {
            None
        }
    }

    /// It must have one to four words.
    pub const fn index(self) -> CodeIndex {
        CodeIndex((self.words as u16 - 1) * CODES as u16 + self.code)
    }

    /// One of the `KIND_` bits, or 0 if it names nothing.
    #[inline]
    pub fn kind(self, generation: usize) -> u8 {
        match self.words {
            1..=4 => self.index().kind(generation),
            _ => self.compute_kind(GENERATIONS[generation]),
        }
    }

    const fn compute_kind(self, encoding: Encoding) -> u8 {
        let alignment = if self.words < 4 { self.words } else { 4 };
        if FILE_VECTOR.number(self).is_some() {
            KIND_VECTOR
        } else if FILE_SCALAR.number(self).is_some() || FILE_TRAP.number(self).is_some() {
            KIND_SCALAR * self.code.is_multiple_of(alignment as u16) as u8
        } else if let Some(special) = self.special() {
            special.kind * special.encodings.contains(encoding) as u8
        } else if self.integer().is_some() || self.float().is_some() {
            KIND_INLINE
        } else {
            KIND_LITERAL * (self.code == LITERAL_CODE) as u8
        }
    }

    /// Writes its name, unless it is the literal.
    #[inline]
    pub fn print(self, text: &mut Text) {
        let name = match self.words {
            1..=4 => *self.index().name(),
            _ => self.compute_name(),
        };
        text.push_padded(&name.bytes, name.length());
    }

    const fn compute_name(self) -> ShortName {
        let name = ShortName { bytes: [0; _] };
        let (file, first) = if let Some(first) = FILE_VECTOR.number(self) {
            (FILE_VECTOR, first)
        } else if let Some(first) = FILE_SCALAR.number(self) {
            (FILE_SCALAR, first)
        } else if let Some(first) = FILE_TRAP.number(self) {
            (FILE_TRAP, first)
        } else if let Some(special) = self.special() {
            return name.with_string(special.name);
        } else if let Some((_, float)) = self.float() {
            return name.with_string(float);
        } else if let Some(integer) = self.integer() {
            let sign = if integer < 0 { name.with(b'-') } else { name };
            return sign.with_number(integer.unsigned_abs() as u8);
        } else {
            return name;
        };
        let name = name.with_string(file.prefix);
        if self.words == 1 {
            return name.with_number(first);
        }
        let start = name.with(b'[').with_number(first).with(b':');
        start.with_number(first + (self.words - 1)).with(b']')
    }
}

/// Up to 15 bytes of text, and their count in the last byte.
#[derive(Clone, Copy)]
pub(crate) struct ShortName {
    pub bytes: [u8; 16],
}

impl ShortName {
    pub const fn length(self) -> u8 {
        self.bytes[15]
    }

    const fn with(mut self, byte: u8) -> Self {
        self.bytes[self.length() as usize] = byte;
        self.bytes[15] += 1;
        self
    }

    const fn with_number(self, number: u8) -> Self {
        let start = match number {
            0..10 => self,
            _ => self.with_number(number / 10),
        };
        start.with(b'0' + number % 10)
    }

    const fn with_string(mut self, Span(start, length): Span) -> Self {
        let mut index = start as usize;
        while index < start as usize + length as usize {
            self = self.with(STRINGS.as_bytes()[index]);
            index += 1;
        }
        self
    }
}

/// An index into the precomputed tables for operands of up to four words, which nearly all are.
#[derive(Clone, Copy)]
pub(crate) struct CodeIndex(pub u16);

const INDICES: usize = 4 * CODES;

impl CodeIndex {
    #[inline]
    pub const fn kind(self, generation: usize) -> u8 {
        KINDS[generation][self.0 as usize % INDICES]
    }

    #[inline]
    pub const fn name(self) -> &'static ShortName {
        &NAMES[self.0 as usize % INDICES]
    }
}

const fn coded_at(index: usize) -> Coded {
    Coded {
        code: (index % CODES) as u16,
        words: (index / CODES) as u8 + 1,
    }
}

static KINDS: [[u8; INDICES]; GENERATIONS.len()] = {
    let mut table = [[0; _]; _];
    let mut step = 0;
    while step < GENERATIONS.len() * INDICES {
        let (generation, index) = (step / INDICES, step % INDICES);
        table[generation][index] = coded_at(index).compute_kind(GENERATIONS[generation]);
        step += 1;
    }
    table
};

static NAMES: [ShortName; INDICES] = {
    let mut table = [ShortName { bytes: [0; _] }; _];
    let mut index = 0;
    while index < INDICES {
        table[index] = coded_at(index).compute_name();
        index += 1;
    }
    table
};
