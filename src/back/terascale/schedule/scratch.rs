//! Reads and writes of the scratch ring, in the words that Mesa's compiler gives them.

use rustc_hash::FxHashSet;

use super::BlockScheduler;
use super::transfers::with_named;
use crate::back::ir::{GprWord, IrStep, RingWords};
use crate::isa::generated::terascale::{Opcode, WordField};
use crate::isa::terascale::instruction::Instruction;

/// `ELEM_SIZE` for elements of four words.
const WHOLE_REGISTERS: u32 = 3;

/// The writes to the ring that may not have been acknowledged yet.
pub(super) enum PostedWrites {
    /// As after one at an index, and when a block begins.
    Any,
    Elements(FxHashSet<u32>),
}

impl PostedWrites {
    pub fn none() -> PostedWrites {
        PostedWrites::Elements(FxHashSet::default())
    }

    pub fn add(&mut self, written: RingWords) {
        match (&mut *self, written.element) {
            (PostedWrites::Elements(elements), Some(element)) => _ = elements.insert(element),
            _ => *self = PostedWrites::Any,
        }
    }

    pub fn may_reach(&self, read: RingWords) -> bool {
        match (self, read.element) {
            (PostedWrites::Any, _) => true,
            (PostedWrites::Elements(elements), Some(element)) => elements.contains(&element),
            (PostedWrites::Elements(elements), None) => !elements.is_empty(),
        }
    }
}

impl BlockScheduler<'_, '_> {
    /// It has no destination yet.
    pub(super) fn ring_read(&self, words: RingWords, index: Option<GprWord>) -> Instruction {
        let read = self.ring_access(Opcode::MemRdScratch, words);
        let read = with_named(read, WordField::Format, "FMT_32_32_32_32");
        let read = with_named(read, WordField::NumFormat, "INT").with(WordField::Uncached, true);
        match index {
            Some(index) => (read.with(WordField::Indexed, true))
                .with(WordField::SrcGpr, index.register)
                .with(WordField::SrcChan, index.channel),
            None => read.with(WordField::ArraySize, self.job.kernel.ring_elements - 1),
        }
    }

    pub(super) fn ring_write(&self, step: &IrStep, words: RingWords) -> Instruction {
        let mut registers = step.temps_read().map(|it| self.pool.place(it).register);
        let write = (self.ring_access(Opcode::MemWrScratch, words))
            .with(WordField::CompMask, words.channels);
        let mut next = || registers.next().expect("each input is tied to a register");
        let write = match words.element {
            Some(_) => with_named(write, WordField::Type, "WRITE_ACK"),
            None => with_named(write, WordField::Type, "WRITE_IND_ACK")
                .with(WordField::IndexGpr, next()),
        };
        write.with(WordField::RwGpr, next())
    }

    /// The chip clamps an index to the arrays, so a wrong one cannot reach what is spilled.
    fn ring_access(&self, opcode: Opcode, words: RingWords) -> Instruction {
        let access = (self.job.chip.blank(opcode)).with(WordField::ElemSize, WHOLE_REGISTERS);
        match words.element {
            Some(element) => access.with(WordField::ArrayBase, element),
            None => access.with(WordField::ArraySize, self.job.kernel.array_elements - 1),
        }
    }
}
