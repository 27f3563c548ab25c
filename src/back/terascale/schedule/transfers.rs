//! Fetches from memory and writes to it, in the forms that LLVM and Mesa use.

use smallvec::SmallVec;

use super::scratch::PostedWrites;
use super::{BlockScheduler, CodePiece};
use crate::back::ir::error::GenerateError;
use crate::back::ir::{GprWord, IrStep, StepAction, channels_in};
use crate::description::abi::{BoundBuffer, BufferSlot};
use crate::isa::generated::terascale::{Opcode, WordField};
use crate::isa::terascale::instruction::Instruction;

/// `DST_SEL` with every channel left out.
const NO_CHANNELS: u32 = 0o7777;

/// Sets a field to the value that the tables call `name`.
pub(super) fn with_named(instruction: Instruction, field: WordField, name: &str) -> Instruction {
    let mut placements = instruction.format().placements(instruction.encoding());
    let value = (placements.find(|it| it.field == field))
        .and_then(|it| (0..=it.bits.max()).find(|&value| it.value_name(value) == Some(name)));
    instruction.with(field, value.expect("the tables name the value"))
}

impl BlockScheduler<'_, '_> {
    /// Makes a clause of the oldest step, and of the other fetches that are ready and have room.
    pub(super) fn fetches(&mut self) -> Result<(), GenerateError> {
        let (mut clause, mut done, ceiling) = (Vec::new(), Vec::new(), self.ceiling());
        let steps = self.steps;
        for index in self.window.others.clone() {
            let step = &steps[index];
            if !step.action.is_fetch() {
                continue;
            }
            let has_room = self.pool.taken.len() + step.results.len() as u32 <= ceiling
                && self.destinations(step).all(|it| self.pool.exists(it));
            if done.is_empty() || has_room && done.len() < self.job.chip.limits.fetch_clause {
                clause.push((self.fetch(step)?, step.line));
                done.push(index);
            }
        }
        let must_wait = |&it: &usize| matches!(steps[it].action, StepAction::ReadRing(words) if self.posted.may_reach(words));
        if done.iter().any(must_wait) {
            self.posted = PostedWrites::none();
            let wait = self.job.chip.blank(Opcode::WaitAck);
            self.pieces.push(CodePiece::Control(wait, clause[0].1));
        }
        self.pieces.push(CodePiece::Fetches(clause));
        self.retire(&done);
        Ok(())
    }

    /// Where the results of a fetch would go. They share a register.
    fn destinations(&self, step: &IrStep) -> impl Iterator<Item = GprWord> + use<> {
        let (pool, words) = (&*self.pool, step.results.len() as u32);
        let choices = (1..16u8).rev().filter(|it| it.count_ones() == words);
        let channels = choices.min_by_key(|&it| pool.taken.first_without(it));
        let channels = channels.expect("a fetch gives one to four words");
        let register = pool.taken.first_without(channels);
        let place =
            |(&result, channel)| (pool.tied_place(result)).unwrap_or(GprWord { register, channel });
        let places = step.results.iter().zip(channels_in(channels)).map(place);
        places.collect::<SmallVec<[_; 4]>>().into_iter()
    }

    fn fetch(&mut self, step: &IrStep) -> Result<Instruction, GenerateError> {
        let source = step.temps_read().next().map(|it| self.pool.place(it));
        let (fetch, components) = match (step.action, source) {
            (StepAction::ReadRing(words), _) => (self.ring_read(words, source), words.channels),
            (
                StepAction::Fetch {
                    buffer,
                    offset,
                    bytes,
                    ..
                },
                Some(source),
            ) => (self.buffer_read(buffer, source, offset, bytes), 0xf),
            _ => unreachable!("a fetch has its address in a register"),
        };
        step.temps_read().for_each(|it| self.pool.read(it));
        let (mut selects, mut register) = (NO_CHANNELS, 0u8);
        let places = self.destinations(step).zip(channels_in(components));
        for (&result, (place, component)) in step.results.iter().zip(places) {
            self.pool.assign(result, place)?;
            selects ^= u32::from(7 ^ component) << (3 * place.channel);
            register = place.register;
        }
        Ok((fetch.with(WordField::DstGpr, register)).with(WordField::DstSel, selects))
    }

    /// It has no destination yet.
    fn buffer_read(
        &self,
        buffer: BoundBuffer,
        source: GprWord,
        offset: u16,
        bytes: u8,
    ) -> Instruction {
        let chip = self.job.chip;
        let mut fetch = (chip.blank(Opcode::Fetch))
            .with(
                WordField::Buffer,
                chip.binding(BufferSlot::FetchBuffer, buffer),
            )
            .with(WordField::SrcGpr, source.register)
            .with(WordField::SrcChan, source.channel)
            .with(WordField::Offset, offset);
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
        with_named(fetch, WordField::Type, "NO_OFFSET")
    }

    /// Makes the next write, wait or fence, and returns whether one was ready.
    pub(super) fn control(&mut self) -> bool {
        use StepAction::{Wait, Write, WriteRing};
        let mut ready = self.window.others.iter();
        let Some(&index) = ready.find(|&&it| !self.steps[it].action.is_fetch()) else {
            return false;
        };
        let step = &self.steps[index];
        let instruction = match step.action {
            Write {
                operation,
                channels,
            } => Some(self.write(step, operation, channels)),
            WriteRing(words) => {
                self.posted.add(words);
                Some(self.ring_write(step, words))
            }
            Wait => Some(self.job.chip.blank(Opcode::WaitAck)),
            _ => None,
        };
        self.pieces
            .extend(instruction.map(|it| CodePiece::Control(it, step.line)));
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
            Opcode::RatStoreTyped | Opcode::RatStoreShort | Opcode::RatStoreByte => {
                (write, channels)
            }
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
