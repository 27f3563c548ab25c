//! Schedules and encodes fetches, writes and waits, in the forms that LLVM and Mesa use.

use smallvec::SmallVec;

use super::scratch::PendingWrites;
use super::{BlockScheduler, ScheduledItem};
use crate::back::ir::error::CodegenError;
use crate::back::terascale::ir::graphics::GraphicsOp;
use crate::back::terascale::ir::{Inst, InstKind, PReg, channels_in};
use crate::description::abi::{BoundBuffer, BufferSlot};
use crate::isa::generated::terascale::{Opcode, WordField, WordFormat};
use crate::isa::terascale::instruction::Instruction;

/// `DST_SEL` or `SRC_SEL` with every channel left out.
pub(super) const NO_CHANNELS: u32 = 0o7777;

/// Sets a field to the value that the tables call `name`.
pub(super) fn with_named(instruction: Instruction, field: WordField, name: &str) -> Instruction {
    let mut placements = instruction.format().placements(instruction.encoding());
    let value = (placements.find(|it| it.field == field))
        .and_then(|it| (0..=it.bits.max()).find(|&value| it.value_name(value) == Some(name)));
    instruction.with(field, value.expect("the tables name the value"))
}

fn format_of(fetch: InstKind) -> WordFormat {
    match fetch {
        InstKind::Graphics(GraphicsOp::Texture(_), _) => WordFormat::Texture,
        InstKind::ReadScratch(_) => WordFormat::MemoryRead,
        _ => WordFormat::Vertex,
    }
}

impl BlockScheduler<'_, '_> {
    /// Emits a fetch clause: the oldest instruction, and the other ready fetches that have room.
    pub(super) fn fetches(&mut self) -> Result<(), CodegenError> {
        let (mut clause, mut done, pressure_limit) =
            (Vec::new(), Vec::new(), self.pressure_limit());
        let (insts, chip) = (self.insts, self.scheduler.chip);
        // Before Evergreen a clause holds one kind of fetch (R700 manual, chapter 7).
        let may_mix = |&first: &usize, other: &Inst| {
            chip.has(Opcode::Tc) || format_of(insts[first].kind) == format_of(other.kind)
        };
        for index in self.window.others.clone() {
            let inst = &insts[index];
            if !inst.kind.is_fetch() || done.first().is_some_and(|it| !may_mix(it, inst)) {
                continue;
            }
            if let InstKind::ReadScratch(words) = inst.kind
                && !chip.has(Opcode::MemRdScratch)
            {
                return self.import_scratch(index, words);
            }
            let has_room = self.regs.taken.len() + inst.results.len() as u32 <= pressure_limit
                && self.destinations(inst).all(|it| self.regs.exists(it));
            if done.is_empty() || has_room && done.len() < chip.limits.fetch_clause {
                clause.push((self.fetch(inst)?, inst.line));
                done.push(index);
            }
        }
        let must_wait = |&it: &usize| match insts[it].kind {
            InstKind::ReadScratch(words) => self.pending_writes.may_alias(words),
            _ => false,
        };
        if done.iter().any(must_wait) {
            self.pending_writes = PendingWrites::none();
            let wait = chip.blank(Opcode::WaitAck);
            self.items.push(ScheduledItem::Control(wait, clause[0].1));
        }
        self.items.push(ScheduledItem::Fetches(clause));
        self.retire(&done);
        Ok(())
    }

    /// The channels that a fetch's results would get, all in one register.
    fn destinations(&self, inst: &Inst) -> impl Iterator<Item = PReg> + use<> {
        let (regs, words) = (&*self.regs, inst.results.len() as u32);
        let choices = (1..16u8).rev().filter(|it| it.count_ones() == words);
        let channels = choices.min_by_key(|&it| regs.taken.first_without(it));
        let channels = channels.expect("a fetch gives one to four words");
        let register = regs.taken.first_without(channels);
        let preg =
            |(&result, channel)| (regs.required_preg(result)).unwrap_or(PReg { register, channel });
        let pregs = inst.results.iter().zip(channels_in(channels)).map(preg);
        pregs.collect::<SmallVec<[_; 4]>>().into_iter()
    }

    fn fetch(&mut self, inst: &Inst) -> Result<Instruction, CodegenError> {
        let source = inst.uses().next().map(|it| self.regs.preg(it));
        let (fetch, components) = match (inst.kind, source) {
            (InstKind::ReadScratch(words), _) => (self.scratch_read(words, source), words.channels),
            (
                InstKind::Fetch {
                    buffer,
                    offset,
                    bytes,
                    ..
                },
                Some(source),
            ) => {
                let buffer = self.scheduler.chip.binding(BufferSlot::FetchBuffer, buffer);
                (self.buffer_read(buffer, source, offset, bytes), 0xf)
            }
            (InstKind::Graphics(GraphicsOp::Texture(fetch), components), _) => {
                (self.texture_fetch(inst, fetch), components)
            }
            (InstKind::Graphics(GraphicsOp::ReadUniform(buffer), components), Some(source)) => {
                (self.uniform_fetch(buffer, source), components)
            }
            _ => unreachable!("a fetch has its address in a register"),
        };
        inst.uses().for_each(|it| self.regs.read(it));
        let (mut selects, mut register) = (NO_CHANNELS, 0u8);
        let pregs = self.destinations(inst).zip(channels_in(components));
        for (&result, (preg, component)) in inst.results.iter().zip(pregs) {
            self.regs.assign(result, preg)?;
            selects ^= u32::from(7 ^ component) << (3 * preg.channel);
            register = preg.register;
        }
        Ok((fetch.with(WordField::DstGpr, register)).with(WordField::DstSel, selects))
    }

    /// The caller sets the destination.
    pub(super) fn buffer_read(
        &self,
        buffer: u32,
        source: PReg,
        offset: u16,
        bytes: u8,
    ) -> Instruction {
        let mut fetch = (self.scheduler.chip.blank(Opcode::Fetch))
            .with(WordField::Buffer, buffer)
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

    /// Emits the next write, export, wait or fence. Returns whether one was ready.
    pub(super) fn control(&mut self) -> bool {
        use InstKind::{Graphics, Wait, Write, WriteScratch};
        let mut ready = self.window.others.iter();
        let Some(&index) = ready.find(|&&it| !self.insts[it].kind.is_fetch()) else {
            return false;
        };
        let inst = &self.insts[index];
        let instruction = match inst.kind {
            Write {
                operation,
                channels,
            } => Some(self.write(inst, operation, channels)),
            WriteScratch(words) => {
                self.pending_writes.add(words);
                Some(self.scratch_write(inst, words))
            }
            Graphics(operation, channels) => Some(self.export(inst, operation, channels)),
            Wait => Some(self.scheduler.chip.blank(Opcode::WaitAck)),
            _ => None,
        };
        self.items
            .extend(instruction.map(|it| ScheduledItem::Control(it, inst.line)));
        inst.uses().for_each(|vreg| self.regs.read(vreg));
        self.retire(&[index]);
        true
    }

    fn write(&self, inst: &Inst, operation: Opcode, channels: u8) -> Instruction {
        let (chip, acknowledges_writes) = (self.scheduler.chip, self.scheduler.acknowledges_writes);
        let registers: Vec<_> = (inst.uses())
            .map(|it| self.regs.preg(it).register)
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
        let kind = match acknowledges_writes {
            true => "WRITE_IND_ACK",
            false => "WRITE_IND",
        };
        let rat = chip.binding(BufferSlot::Rat, BoundBuffer::GlobalPool);
        with_named(write, WordField::Type, kind)
            .with(WordField::Mark, acknowledges_writes)
            .with(WordField::RatId, rat)
            .with(WordField::IndexGpr, registers[0])
            .with(WordField::RwGpr, registers[1])
            .with(WordField::CompMask, mask)
    }
}
