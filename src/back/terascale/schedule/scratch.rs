//! Reads and writes of scratch memory, encoded as Mesa's compiler encodes them.

use rustc_hash::FxHashSet;

use super::BlockScheduler;
use super::memory::with_named;
use crate::back::ir::{Inst, PReg, ScratchWords};
use crate::isa::generated::terascale::{Opcode, WordField};
use crate::isa::terascale::instruction::Instruction;

/// `ELEM_SIZE` for elements of four words.
const WHOLE_REGISTERS: u32 = 3;

/// The writes to scratch memory that may not have been acknowledged yet.
pub(super) enum PendingWrites {
    /// Any element: after an indexed write, and at the start of a block.
    Any,
    Elements(FxHashSet<u32>),
}

impl PendingWrites {
    pub fn none() -> PendingWrites {
        PendingWrites::Elements(FxHashSet::default())
    }

    pub fn add(&mut self, written: ScratchWords) {
        match (&mut *self, written.element) {
            (PendingWrites::Elements(elements), Some(element)) => _ = elements.insert(element),
            _ => *self = PendingWrites::Any,
        }
    }

    pub fn may_alias(&self, read: ScratchWords) -> bool {
        match (self, read.element) {
            (PendingWrites::Any, _) => true,
            (PendingWrites::Elements(elements), Some(element)) => elements.contains(&element),
            (PendingWrites::Elements(elements), None) => !elements.is_empty(),
        }
    }
}

impl BlockScheduler<'_, '_> {
    /// The caller sets the destination.
    pub(super) fn scratch_read(&self, words: ScratchWords, index: Option<PReg>) -> Instruction {
        let read = self.scratch_access(Opcode::MemRdScratch, words);
        let read = with_named(read, WordField::Format, "FMT_32_32_32_32");
        let read = with_named(read, WordField::NumFormat, "INT").with(WordField::Uncached, true);
        match index {
            Some(index) => (read.with(WordField::Indexed, true))
                .with(WordField::SrcGpr, index.register)
                .with(WordField::SrcChan, index.channel),
            None => read.with(
                WordField::ArraySize,
                self.scheduler.kernel.scratch_elements - 1,
            ),
        }
    }

    pub(super) fn scratch_write(&self, inst: &Inst, words: ScratchWords) -> Instruction {
        let mut registers = inst.uses().map(|it| self.regs.preg(it).register);
        let write = (self.scratch_access(Opcode::MemWrScratch, words))
            .with(WordField::CompMask, words.channels);
        let mut next = || {
            registers
                .next()
                .expect("constraints put each input in a register")
        };
        let write = match words.element {
            Some(_) => with_named(write, WordField::Type, "WRITE_ACK"),
            None => with_named(write, WordField::Type, "WRITE_IND_ACK")
                .with(WordField::IndexGpr, next()),
        };
        write.with(WordField::RwGpr, next())
    }

    /// The chip clamps an index to the private arrays, so a bad index cannot reach a spill slot.
    fn scratch_access(&self, opcode: Opcode, words: ScratchWords) -> Instruction {
        let access = (self.scheduler.chip.blank(opcode)).with(WordField::ElemSize, WHOLE_REGISTERS);
        match words.element {
            Some(element) => access.with(WordField::ArrayBase, element),
            None => access.with(
                WordField::ArraySize,
                self.scheduler.kernel.array_elements - 1,
            ),
        }
    }
}
