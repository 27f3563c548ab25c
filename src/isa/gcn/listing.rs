//! Prints code so that LLVM's assembler makes the same bytes of it.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::ControlFlow;

use crate::device::Encoding;
use crate::isa::gcn::instruction::Instruction;
use crate::isa::gcn::print::Label;
use crate::isa::line::{LineKind, Lines};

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

/// The offsets at which a line starts and to which some branch jumps.
fn labels(encoding: Encoding, code: &[u8]) -> WordSet {
    let (mut targets, mut inner_words) = (WordSet::new(code), WordSet::new(code));
    let mut offset = 0;
    while offset < code.len() {
        if let Ok(instruction) = Instruction::decode(encoding, &code[offset..]) {
            let target = instruction.target(offset).map(usize::try_from);
            if let Some(Ok(target)) = target
                && target <= code.len()
            {
                targets.insert(target);
            }
            if instruction.size() > 4 {
                offset += 4;
                inner_words.insert(offset);
            }
        }
        offset += 4;
    }
    for (targets, inner_words) in targets.0.iter_mut().zip(inner_words.0) {
        *targets &= !inner_words;
    }
    targets
}

pub(crate) fn list(encoding: Encoding, code: &[u8], lines: &mut Lines) -> ControlFlow<()> {
    let (labels, scope) = (labels(encoding, code), lines.scope);
    let label = |offset| Label { scope, offset };
    let mut offset = 0;
    loop {
        if labels.contains(offset) && offset.is_multiple_of(4) {
            label(offset).print(&mut lines.text);
            lines.text.push(":");
            lines.emit(LineKind::Label, offset..offset)?;
        }
        if offset == code.len() {
            return ControlFlow::Continue(());
        }
        let Ok(instruction) = Instruction::decode(encoding, &code[offset..]) else {
            let end = code.len().min(offset + 4);
            lines.data(offset..end)?;
            offset = end;
            continue;
        };
        if !instruction.has_exact_text() {
            print_words(&instruction, lines);
        }
        let target = instruction.target(offset);
        let target = target.and_then(|target| usize::try_from(target).ok());
        instruction.print(
            target.filter(|it| labels.contains(*it)).map(label),
            &mut lines.text,
        );
        let end = offset + instruction.size();
        lines.emit(LineKind::Instruction, offset..end)?;
        offset = end;
    }
}

/// Starts a line with the instruction's words, so that its text becomes a comment. `.long` is kept
/// for what is no instruction.
fn print_words(instruction: &Instruction, lines: &mut Lines) {
    for (word, before) in instruction.words().zip([".int 0x", ", 0x"]) {
        lines.text.push(before);
        lines.text.hex(word, 8);
    }
    lines.text.push(" ; ");
}

/// The bytes between two functions without the zeros and `s_nop`s that align either, and how many
/// of those came first.
#[cfg(feature = "inspect")]
pub(crate) fn without_padding(gap: &[u8]) -> (usize, &[u8]) {
    use crate::generated::isa::gcn_forms::Op;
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
