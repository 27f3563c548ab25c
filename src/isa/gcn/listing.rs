//! Disassembles code so that LLVM's assembler reproduces its bytes.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::ControlFlow;

use crate::description::device::Encoding;
use crate::isa::gcn::fast_path::{self, Forms};
use crate::isa::gcn::form;
use crate::isa::gcn::instruction::Instruction;
use crate::isa::gcn::print::Label;
use crate::isa::line::{LineKind, Lines, Sink};
use crate::isa::text::Text;

/// A set of the offsets of whole words in some code, its end included.
pub(super) struct WordSet(Vec<u64>);

impl WordSet {
    pub fn new(code: &[u8]) -> Self {
        Self(vec![0; code.len() / 256 + 1])
    }

    #[inline]
    pub fn insert(&mut self, offset: usize) {
        self.0[offset / 256] |= 1 << (offset / 4 % 64);
    }

    #[inline]
    pub fn contains(&self, offset: usize) -> bool {
        let chunk = self.0.get(offset / 256);
        chunk.is_some_and(|chunk| chunk >> (offset / 4 % 64) & 1 != 0)
    }
}

/// Finds instruction boundaries, for increasing offsets, without decoding all that lies between.
struct LineStarts<'a> {
    encoding: Encoding,
    code: &'a [u8],
    known: usize,
}

impl LineStarts<'_> {
    /// If the word before does not decode as a 64-bit instruction, a word starts a line wherever
    /// the previous line starts. From there on, 64-bit instructions alternate with their second
    /// words.
    fn has(&mut self, offset: usize) -> bool {
        let generation = form::generation(self.encoding).unwrap_or_default();
        let is_long = |offset: usize| {
            fast_path::may_be_long(generation, self.code.as_chunks().0[offset / 4])
                && Instruction::decode(self.encoding, &self.code[offset..])
                    .is_ok_and(|it| it.size() > 4)
        };
        let mut start = offset;
        while start > self.known && is_long(start - 4) {
            start -= 4;
        }
        self.known = offset - (offset - start) % 8;
        self.known == offset
    }
}

/// The target of the instruction at `offset`, if it is a branch.
#[inline]
fn target_of(encoding: Encoding, word: [u8; 4], offset: usize) -> Option<i64> {
    let (generation, bits) = (form::generation(encoding)?, u32::from_le_bytes(word));
    let form = form::find_index(generation, bits);
    fast_path::branch(generation, form, bits.into(), offset)
        .or_else(|| Instruction::decode(encoding, &word).ok()?.target(offset))
}

/// The offsets at which a line starts and to which some branch jumps.
fn labels(encoding: Encoding, code: &[u8]) -> WordSet {
    let starts = || LineStarts {
        encoding,
        code,
        known: 0,
    };
    let (mut branch_starts, mut target_starts) = (starts(), starts());
    let mut targets = WordSet::new(code);
    for (word, offset) in code.as_chunks().0.iter().zip((0..).step_by(4)) {
        if form::may_be_branch(u32::from_le_bytes(*word))
            && let Some(Ok(target)) = target_of(encoding, *word, offset).map(usize::try_from)
            && target <= code.len()
            && branch_starts.has(offset)
        {
            targets.insert(target);
        }
    }
    for (chunk, first) in targets.0.iter_mut().zip((0..).step_by(256)) {
        let mut rest = *chunk;
        while rest != 0 {
            let bit = rest.trailing_zeros();
            rest &= rest - 1;
            *chunk ^= u64::from(!target_starts.has(first + 4 * bit as usize)) << bit;
        }
    }
    targets
}

/// It is generic so that the sink is inlined for the usual line.
pub(crate) fn list<'a>(
    encoding: Encoding,
    code: &[u8],
    lines: &mut Lines<'a, impl Sink + 'a>,
) -> ControlFlow<()> {
    let generation = form::generation(encoding).unwrap_or_default();
    let mut forms = Forms::new(generation, code);
    let mut lister = Lister {
        encoding,
        code,
        labels: labels(encoding, code),
        recent: RecentLines::new(code),
        scope: lines.scope,
    };
    let mut offset = 0;
    loop {
        if lister.labels.contains(offset) && offset.is_multiple_of(4) {
            core::hint::cold_path();
            lister.emit_label(offset, lines)?;
        }
        let mut key = None;
        if let Some(bits) = code[offset..]
            .first_chunk()
            .copied()
            .map(u64::from_le_bytes)
        {
            let (form, text) = (forms.at(offset), &mut lines.text);
            let size = match fast_path::print(generation, form, bits, text) {
                Ok(size) => Some(size),
                Err(size) => {
                    core::hint::cold_path();
                    text.clear();
                    key = RecentKey::new(bits, size);
                    match fast_path::branch(generation, form, bits, offset) {
                        Some(target) => lister.print_branch(form, target, text),
                        None => key.and_then(|key| lister.recent.print(key, text)),
                    }
                }
            };
            if let Some(size) = size {
                lines.emit(LineKind::Instruction, offset..offset + size)?;
                offset += size;
                continue;
            }
        }
        if offset == code.len() {
            return ControlFlow::Continue(());
        }
        offset = lister.emit_any(offset, key, lines)?;
    }
}

/// What the lines that miss the fast path need.
struct Lister<'a> {
    encoding: Encoding,
    code: &'a [u8],
    labels: WordSet,
    recent: RecentLines,
    scope: u32,
}

impl Lister<'_> {
    fn label(&self, offset: usize) -> Option<Label> {
        let scope = self.scope;
        (self.labels.contains(offset)).then_some(Label { scope, offset })
    }

    #[inline(never)]
    fn emit_label(&self, offset: usize, lines: &mut Lines) -> ControlFlow<()> {
        let scope = self.scope;
        Label { scope, offset }.print(&mut lines.text);
        lines.text.push(":");
        lines.emit(LineKind::Label, offset..offset)
    }

    /// Prints a plain branch and returns its size, if its target has a label.
    fn print_branch(&self, form: usize, target: i64, text: &mut Text) -> Option<usize> {
        let label = self.label(target.try_into().ok()?)?;
        fast_path::print_branch(form, text);
        label.print(text);
        Some(4)
    }

    /// Emits the line at `offset`, and returns its end.
    #[inline(never)]
    fn emit_any(
        &mut self,
        offset: usize,
        key: Option<RecentKey>,
        lines: &mut Lines,
    ) -> ControlFlow<(), usize> {
        let Ok(instruction) = Instruction::decode(self.encoding, &self.code[offset..]) else {
            let end = self.code.len().min(offset + 4);
            return lines.data(offset..end).map_continue(|()| end);
        };
        let target = instruction.target(offset);
        let label = target.and_then(|it| self.label(it.try_into().ok()?));
        print_line(&instruction, label, &mut lines.text);
        if let Some(key) = key.filter(|it| it.size == instruction.size() && target.is_none()) {
            self.recent.keep(key, &lines.text);
        }
        let end = offset + instruction.size();
        (lines.emit(LineKind::Instruction, offset..end)).map_continue(|()| end)
    }
}

/// An instruction whose text would not reassemble to its bits is printed as its words, with the
/// text as a comment. `.long` is reserved for words that do not decode.
fn print_line(instruction: &Instruction, target: Option<Label>, text: &mut Text) {
    if !instruction.has_exact_text() {
        for (word, before) in instruction.words().zip([".int 0x", ", 0x"]) {
            text.push(before);
            text.hex(word, 8);
        }
        text.push(" ; ");
    }
    instruction.print(target, text);
}

/// The instructions that miss the fast path are mostly waits, loads and stores, which compilers
/// repeat. This caches their text, by a hash of their bits.
struct RecentLines(Vec<RecentLine>);

/// As large as a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct RecentLine {
    bits: u64,
    text: [u8; 55],
    /// 0 while it is unused.
    length: u8,
}

/// The bits of an instruction without a literal, and their size in bytes.
#[derive(Clone, Copy)]
struct RecentKey {
    bits: u64,
    size: usize,
}

impl RecentKey {
    #[inline]
    fn new(bits: u64, size: usize) -> Option<Self> {
        let bits = if size == 4 { bits << 32 >> 32 } else { bits };
        (size != 0).then_some(Self { bits, size })
    }
}

impl RecentLines {
    const MOST: usize = 1024;

    fn new(code: &[u8]) -> Self {
        let unused = RecentLine {
            bits: 0,
            text: [0; _],
            length: 0,
        };
        Self(vec![
            unused;
            (code.len() / 64).next_power_of_two().min(Self::MOST)
        ])
    }

    #[inline]
    fn line(&mut self, key: RecentKey) -> &mut RecentLine {
        let hash = key.bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - Self::MOST.ilog2());
        let place = hash as usize & (self.0.len() - 1);
        &mut self.0[place]
    }

    /// Returns the instruction's size, if its text is here.
    #[inline]
    fn print(&mut self, key: RecentKey, text: &mut Text) -> Option<usize> {
        let line = Some(self.line(key)).filter(|it| it.bits == key.bits && it.length != 0)?;
        text.push_padded(&line.text, line.length);
        Some(key.size)
    }

    #[inline]
    fn keep(&mut self, key: RecentKey, text: &Text) {
        let (line, length) = (self.line(key), text.as_bytes().len());
        if let Some(padded) = text
            .padded()
            .first_chunk()
            .filter(|_| length <= line.text.len())
        {
            (line.bits, line.text, line.length) = (key.bits, *padded, length as u8);
        }
    }
}

/// The bytes between two functions without the zeros and `s_nop`s that align either, and how many
/// of those came first.
#[cfg(feature = "inspect")]
pub(crate) fn without_padding(gap: &[u8]) -> (usize, &[u8]) {
    use crate::isa::generated::gcn_forms::Op;
    let is_padding = |word: &[u8]| {
        let instruction = Instruction::decode(Encoding::SouthernIslands, word);
        word.iter().all(|byte| *byte == 0) || instruction.is_ok_and(|it| it.form.op == Op::SNop)
    };
    let before = 4 * gap.chunks(4).take_while(|it| is_padding(it)).count();
    let rest = gap.get(before..).unwrap_or_default();
    let last = rest.chunks(4).rposition(|it| !is_padding(it));
    (
        before,
        &rest[..last.map_or(0, |it| rest.len().min(4 * it + 4))],
    )
}
