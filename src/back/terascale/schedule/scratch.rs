//! Reads and writes of scratch memory, encoded as Mesa's compiler encodes them.

use rustc_hash::FxHashSet;

use super::memory::with_named;
use super::{BlockScheduler, ScheduledItem};
use crate::back::ir::error::CodegenError;
use crate::back::terascale::ir::{Inst, PReg, ScratchWords, channels_in};
use crate::isa::generated::terascale::{Opcode, WordField};
use crate::isa::terascale::instruction::Instruction;

/// `ELEM_SIZE` for elements of four words.
pub(super) const WHOLE_REGISTERS: u32 = 3;

/// The `TYPE` of an access. Its high bit asks for a read on R600, and later for an acknowledgement.
fn access_type(words: ScratchWords, high_bit: bool) -> u32 {
    u32::from(high_bit) << 1 | u32::from(words.element.is_none())
}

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
                self.scheduler.kernel.frame.scratch_elements - 1,
            ),
        }
    }

    pub(super) fn scratch_write(&self, inst: &Inst, words: ScratchWords) -> Instruction {
        let chip = self.scheduler.chip;
        let mut registers = inst.uses().map(|it| self.regs.preg(it).register);
        let opcode = match chip.has(Opcode::MemWrScratch) {
            true => Opcode::MemWrScratch,
            false => Opcode::MemScratch,
        };
        let write = (self.scratch_access(opcode, words)).with(WordField::CompMask, words.channels);
        let kind = access_type(words, chip.has(Opcode::WaitAck));
        let mut next = || {
            registers
                .next()
                .expect("constraints put each input in a register")
        };
        let write = match words.element {
            Some(_) => write,
            None => write.with(WordField::IndexGpr, next()),
        };
        write
            .with(WordField::Type, kind)
            .with(WordField::RwGpr, next())
    }

    /// Emits R600's read, a control-flow instruction that fills a whole register.
    pub(super) fn import_scratch(
        &mut self,
        index: usize,
        words: ScratchWords,
    ) -> Result<(), CodegenError> {
        let inst = &self.insts[index];
        let source = inst
            .uses()
            .next()
            .map_or(0, |it| self.regs.preg(it).register);
        let register = self.regs.taken.first_without(0xf);
        inst.uses().for_each(|it| self.regs.read(it));
        for (&result, channel) in inst.results.iter().zip(channels_in(words.channels)) {
            self.regs.assign(result, PReg { register, channel })?;
        }
        let read = (self.scratch_access(Opcode::MemScratch, words))
            .with(WordField::Type, access_type(words, true))
            .with(WordField::CompMask, 0xfu8)
            .with(WordField::IndexGpr, source)
            .with(WordField::RwGpr, register);
        self.items.push(ScheduledItem::Control(read, inst.line));
        self.retire(&[index]);
        Ok(())
    }

    /// The chip clamps an index to the private arrays, so a bad index cannot reach a spill slot.
    fn scratch_access(&self, opcode: Opcode, words: ScratchWords) -> Instruction {
        let access = (self.scheduler.chip.blank(opcode)).with(WordField::ElemSize, WHOLE_REGISTERS);
        match words.element {
            Some(element) => access.with(WordField::ArrayBase, element),
            None => access.with(
                WordField::ArraySize,
                self.scheduler.kernel.frame.array_elements - 1,
            ),
        }
    }
}
