//! Fetches from memory and writes to it, in the forms that LLVM and Mesa use.

use super::{BlockScheduler, CodePiece};
use crate::abi::{BoundBuffer, BufferSlot};
use crate::backend::error::GenerateError;
use crate::backend::ir::{GprWord, IrStep, StepAction};
use crate::generated::isa::terascale::{Opcode, WordField};
use crate::isa::terascale::instruction::Instruction;

/// `DST_SEL` with every channel left out.
const NO_CHANNELS: u32 = 0o7777;

/// Sets a field to the value that the tables call `name`.
fn with_named(instruction: Instruction, field: WordField, name: &str) -> Instruction {
    let mut placements = instruction.format().placements(instruction.encoding());
    let value = (placements.find(|it| it.field == field))
        .and_then(|it| (0..=it.bits.max()).find(|&value| it.value_name(value) == Some(name)));
    instruction.with(field, value.expect("the tables name the value"))
}

impl BlockScheduler<'_, '_> {
    /// Makes a clause of the fetches that are ready.
    pub(super) fn fetches(&mut self) -> Result<(), GenerateError> {
        let mut ready = self.ready(|it| matches!(it, StepAction::Fetch { .. }));
        ready.truncate(self.job.chip.limits.fetch_clause);
        let steps = self.steps;
        let clause = ready.iter().map(|&it| self.fetch(&steps[it]));
        let clause = clause.collect::<Result<_, _>>()?;
        self.pieces.push(CodePiece::Fetches(clause));
        self.retire(&ready);
        Ok(())
    }

    fn fetch(&mut self, step: &IrStep) -> Result<Instruction, GenerateError> {
        let (
            StepAction::Fetch {
                buffer,
                offset,
                bytes,
                ..
            },
            Some(address),
        ) = (step.action, step.temps_read().next())
        else {
            unreachable!("a fetch has its address in a register");
        };
        let (chip, source) = (self.job.chip, self.pool.place(address));
        self.pool.read(address);

        let (pool, words) = (&*self.pool, step.results.len() as u32);
        let choices = (1..16u8).rev().filter(|it| it.count_ones() == words);
        let channels = choices.min_by_key(|&it| pool.taken.first_without(it));
        let channels = channels.expect("a fetch gives one to four words");
        let first_free = pool.taken.first_without(channels);
        let free = (0..4).filter(|channel| channels >> channel & 1 != 0);
        let (mut selects, mut register) = (NO_CHANNELS, 0u8);
        for ((word, &result), channel) in (0..).zip(&step.results).zip(free) {
            let place = self.pool.tied_place(result).unwrap_or(GprWord {
                register: first_free,
                channel,
            });
            self.pool.assign(result, place)?;
            selects ^= (7 ^ word) << (3 * place.channel);
            register = place.register;
        }

        let mut fetch = (chip.blank(Opcode::Fetch))
            .with(
                WordField::Buffer,
                chip.binding(BufferSlot::FetchBuffer, buffer),
            )
            .with(WordField::SrcGpr, source.register)
            .with(WordField::SrcChan, source.channel)
            .with(WordField::Offset, offset)
            .with(WordField::DstGpr, register)
            .with(WordField::DstSel, selects);
        if fetch.has(WordField::Mega) {
            fetch = (fetch.with(WordField::Mega, true)).with(WordField::MegaCount, bytes);
        }
        let format = match bytes {
            1 => "FMT_8",
            2 => "FMT_16",
            4 => "FMT_32",
            8 => "FMT_32_32",
            _ => "FMT_32_32_32_32",
        };
        fetch = with_named(fetch, WordField::Format, format);
        fetch = with_named(fetch, WordField::NumFormat, "INT");
        Ok(with_named(fetch, WordField::Type, "NO_OFFSET"))
    }

    /// Makes the next write, wait or fence, and returns whether one was ready.
    pub(super) fn control(&mut self) -> bool {
        use StepAction::{Fence, Wait, Write};
        let ready = self.ready(|it| matches!(it, Write { .. } | Wait | Fence));
        let Some(&index) = ready.first() else {
            return false;
        };
        let step = &self.steps[index];
        let instruction = match step.action {
            Write {
                operation,
                channels,
            } => Some(self.write(step, operation, channels)),
            Wait => Some(self.job.chip.blank(Opcode::WaitAck)),
            _ => None,
        };
        self.pieces.extend(instruction.map(CodePiece::Control));
        step.temps_read().for_each(|temp| self.pool.read(temp));
        self.retire(&[index]);
        true
    }

    fn write(&self, step: &IrStep, operation: Opcode, channels: u8) -> Instruction {
        let (chip, is_acknowledged) = (self.job.chip, self.job.is_acknowledged);
        let registers: Vec<_> = (step.temps_read())
            .map(|it| self.pool.place(it).register)
            .collect();
        let write = chip.blank(operation);
        let (write, mask) = match operation {
            Opcode::RatStoreRaw | Opcode::RatStoreDword => {
                let direct = write.with_opcode(Opcode::MemRatCacheless);
                (direct.expect("both have one format"), channels)
            }
            Opcode::RatStoreTyped => (write, channels),
            _ => (write, 0xf),
        };
        let kind = match is_acknowledged {
            true => "WRITE_IND_ACK",
            false => "WRITE_IND",
        };
        let pool = chip.binding(BufferSlot::Rat, BoundBuffer::GlobalPool);
        with_named(write, WordField::Type, kind)
            .with(WordField::Mark, is_acknowledged)
            .with(WordField::RatId, pool)
            .with(WordField::IndexGpr, registers[0])
            .with(WordField::RwGpr, registers[1])
            .with(WordField::CompMask, mask)
    }
}
