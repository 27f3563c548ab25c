//! The control-flow instructions that write memory, atomically or not.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use super::local::{AtomicUpdate, word_update};
use super::rows::LaneRow;
use super::running::{RunningWave, blame};
use super::setup::SlotBuffer;
use super::unsupported::{UNDOCUMENTED, invalid, not_simulated};
use crate::description::abi::BufferSlot;
use crate::engine::simulator::coalesced::LaneOffsets;
use crate::engine::simulator::lanes::{self, LANES};
use crate::engine::simulator::races::WordUse;
use crate::engine::simulator::simd::HostVectors;
use crate::engine::simulator::wave::{WaveFault, fault_in};
use crate::engine::simulator::write_log::{Ticket, UNACKNOWLEDGED};
use crate::isa::generated::terascale::{Opcode, WITHOUT_RETURN, WordField};
use crate::isa::terascale::instruction::Instruction;
use crate::runtime::{Access, Fault};

const DATA: [WordField; 2] = [WordField::RwGpr, WordField::RwRel];

/// How much of its word an operation accesses.
#[derive(Clone, Copy, PartialEq, Eq)]
enum WordExtent {
    Whole,
    /// The bits that are set in the first operand.
    Masked,
    /// This many bytes, which is also the unit of the index.
    Narrow(u32),
    /// It only reads the word.
    Nothing,
}

/// One word that each lane writes.
struct WordWrite<'a> {
    buffer: &'a SlotBuffer,
    /// The words that are added to each lane's index.
    distance: u32,
    /// `None` for a plain store of the first operand.
    update: Option<AtomicUpdate>,
    operands: [LaneRow; 2],
    extent: WordExtent,
    /// Whether it goes through the colour cache.
    is_cached: bool,
    /// The buffer for the old values, and each lane's index in that.
    returns: Option<(SlotBuffer, LaneRow)>,
    ticket: Ticket,
}

impl RunningWave<'_, '_> {
    #[inline(never)]
    pub(super) fn write_memory(&mut self, instruction: &Instruction) -> Result<(), WaveFault> {
        use Opcode::*;
        let (opcode, active) = (instruction.opcode(), self.wave.stack.active);

        self.load_indices(instruction).map_err(blame(active))?;
        // The higher bit of `TYPE` asks for an acknowledgement, which also covers writes with
        // `MARK`.
        // On R600, which has no fetch from scratch memory, it asks for a read.
        let asks = instruction.get(WordField::Type) & 2 != 0;
        let reads = asks && MemRdScratch.row().number(self.setup.encoding).is_none();
        let next = self.wave.asked.saturating_add(1).min(UNACKNOWLEDGED - 1);
        let is_covered = asks || instruction.is_set(WordField::Mark);
        let ticket = if is_covered { next } else { UNACKNOWLEDGED };
        if asks {
            self.wave.asked = next;
        }
        if let Some(operation) = instruction.rat_operation() {
            return self.write_rat(instruction, operation, ticket);
        }
        for burst in 0..=instruction.get(WordField::BurstCount) {
            let register = self
                .register_in(instruction, DATA, burst)
                .map_err(blame(active))?;
            for component in written_components(instruction) {
                let from = LaneRow::of(register, component);
                if reads && opcode == MemScratch {
                    self.import_scratch(instruction, from, [burst, component])?;
                    continue;
                } else if matches!(opcode, MemScratch | MemWrScratch) {
                    self.write_scratch(instruction, from, [burst, component], ticket)?;
                    continue;
                }
                let buffer = self.setup.scatter_buffer().map_err(blame(active))?;
                let element = burst * (instruction.get(WordField::ElemSize) + 1);
                let distance = instruction.get(WordField::ArrayBase) + element + component;
                self.write_words(&WordWrite::plain(&buffer, distance, from, ticket))?;
            }
        }
        Ok(())
    }

    fn load_indices(&mut self, instruction: &Instruction) -> Result<(), Fault> {
        let row = if is_combined(instruction) {
            Some(LaneRow::of(self.register_in(instruction, DATA, 0)?, 3))
        } else if instruction.get(WordField::Type) & 1 != 0 {
            let register = self.register(instruction.get(WordField::IndexGpr), false)?;
            Some(LaneRow::of(register, 0))
        } else {
            None
        };
        self.wave.rows[LaneRow::BURST_INDEX] = row.map_or([0; LANES], |row| self.wave.rows[row]);
        Ok(())
    }

    fn write_rat(
        &mut self,
        instruction: &Instruction,
        operation: Opcode,
        ticket: Ticket,
    ) -> Result<(), WaveFault> {
        use Opcode::*;
        let (setup, active) = (self.setup, self.wave.stack.active);
        let failed = |fault| Err(blame(active)(fault));
        if instruction.is_set(WordField::BurstCount) || instruction.is_set(WordField::ElemSize) {
            let what = "a write to a RAT in bursts or in elements of several words";
            return failed(not_simulated(what, UNDOCUMENTED));
        }
        let rat = self.resource(
            instruction.get(WordField::RatId),
            instruction.get(WordField::ResourceIndex),
        );
        let buffer = setup.buffer(BufferSlot::Rat, rat).map_err(blame(active))?;
        let register = self
            .register_in(instruction, DATA, 0)
            .map_err(blame(active))?;
        let (channel, is_cached) = (|n| LaneRow::of(register, n), instruction.opcode() == MemRat);
        let mut write = WordWrite::plain(buffer, 0, channel(0), ticket);
        write.is_cached = is_cached;
        if matches!(operation, RatStoreTyped | RatStoreRaw | RatStoreDword) {
            // Through the cache, an element of a buffer of words takes only the first channel.
            let components = written_components(instruction);
            for component in components.filter(|&it| it == 0 || !is_cached) {
                (write.distance, write.operands[0]) = (component, channel(component));
                self.write_words(&write)?;
            }
            return Ok(());
        } else if !is_cached {
            return failed(invalid("only stores can go past the cache"));
        }
        let is_narrow = matches!(operation, RatStoreByte | RatStoreShort);
        let Some(update) = word_update(if is_narrow { RatMskor } else { operation }) else {
            return failed(Fault::NotSimulated(operation.row().name().into()));
        };
        let twin = WITHOUT_RETURN.iter().find(|it| it.0 == operation);
        if twin.is_some() {
            write.returns = Some((setup.return_buffer(rat).map_err(blame(active))?, channel(1)));
        }
        match twin.map_or(operation, |it| it.1) {
            RatMskor => {
                (write.operands, write.extent) = ([channel(3), channel(0)], WordExtent::Masked)
            }
            RatStoreByte => write.extent = WordExtent::Narrow(1),
            RatStoreShort => write.extent = WordExtent::Narrow(2),
            RatNop => write.extent = WordExtent::Nothing,
            RatCmpxchgInt | RatCmpxchgFlt | RatCmpxchgFdenorm => {
                write.operands = [channel(setup.limits.comparand_channel), channel(0)];
            }
            _ => {}
        }
        write.update = Some(update);
        self.write_words(&write)
    }

    fn write_words(&mut self, write: &WordWrite<'_>) -> Result<(), WaveFault> {
        let coalesced = self.setup.host.run(
            #[inline(always)]
            |host| self.write_coalesced(host, write),
        );
        if coalesced.is_some() {
            return Ok(());
        }
        for lane in lanes::members(self.wave.stack.active) {
            let old = self.write_word(write, lane)?;
            if let Some((buffer, indices)) = &write.returns {
                let index = self.wave.rows[*indices][lane];
                let outcome = self.write_return(buffer, index, old, write.ticket);
                outcome.map_err(|fault| fault_in(lane as u32, fault))?;
            }
        }
        Ok(())
    }

    /// The fast path, for a store that returns nothing.
    #[inline(always)]
    fn write_coalesced(&mut self, host: HostVectors, write: &WordWrite<'_>) -> Option<()> {
        let (stride, bytes) = match write.extent {
            WordExtent::Whole if write.update.is_none() => (write.buffer.stride, 4),
            WordExtent::Masked => (write.buffer.stride, 4),
            WordExtent::Narrow(bytes) => (bytes, bytes),
            WordExtent::Whole | WordExtent::Nothing => return None,
        };
        if write.returns.is_some() || self.group.races.is_some() || self.group.is_observed() {
            return None;
        }
        let (by, rows) = (self.writer(write.ticket, write.is_cached), &self.wave.rows);
        let offsets = LaneOffsets {
            indices: &rows[LaneRow::BURST_INDEX],
            stride,
            added: 4 * write.distance,
        };
        let wanted = (write.buffer).addresses_at(offsets, self.wave.stack.active, bytes);
        let access = (self.group.coalescer).resolve(host, self.wave.control, &wanted)?;
        let (span, log) = (access.written_span(1)?, &mut self.group.written);
        if log.may_have_on_other_path(span.clone(), by) {
            return None;
        }
        log.cover(span, by);
        let [a, b] = write.operands;
        match write.extent {
            WordExtent::Masked => access.store_masked(&rows[a], &rows[b], log, by),
            _ => access.store(0, &rows[a], log, by),
        }
        Some(())
    }

    /// Returns the old value, if the write is an update.
    #[inline(always)]
    fn write_word(&mut self, write: &WordWrite<'_>, lane: usize) -> Result<u32, WaveFault> {
        let rows = &self.wave.rows;
        let [mut a, mut b] = write.operands.map(|row| rows[row][lane]);
        let index = rows[LaneRow::BURST_INDEX][lane];
        let mut offset = (index.wrapping_mul(write.buffer.stride)).wrapping_add(4 * write.distance);
        if let WordExtent::Narrow(bytes) = write.extent {
            let (first, mask) = (index.wrapping_mul(bytes), (1 << (8 * bytes)) - 1);
            [a, b] = [mask, a & mask].map(|it| it << (8 * (first % 4)));
            offset = first & !3;
        }
        let (access, bits) = match write.extent {
            WordExtent::Whole => (Access::Write, u32::MAX),
            WordExtent::Masked | WordExtent::Narrow(_) => (Access::Write, a | b),
            WordExtent::Nothing => (Access::Read, 0),
        };
        // A buffer may end inside a word of which only the first bytes are accessed.
        let length = 4 - (bits | 1).leading_zeros() / 8;
        let (mapped, byte) =
            match (write.buffer).find(self.setup.memory, access, offset, length.into()) {
                Ok(found) => found,
                Err(fault) => return self.tolerate(lane, fault).map(|()| 0),
            };
        if byte % 4 != 0 {
            return Err(fault_in(lane as u32, Fault::MisalignedAtomic));
        }
        if self.group.races.is_some() {
            let (bits, how) = match (write.extent, write.update) {
                (WordExtent::Whole, None) => (bits, WordUse::Store(a)),
                (WordExtent::Whole, Some(_)) => (bits, WordUse::Atomic),
                (WordExtent::Masked | WordExtent::Narrow(_), _) => (bits, WordUse::Store(b)),
                (WordExtent::Nothing, _) => (u32::MAX, WordUse::WidenedRead),
            };
            self.group
                .check_race(self.wave.position(), lane, (mapped, byte), bits, how)?;
        }
        let (word, address) = (&mapped.words()[byte / 4], mapped.address + byte as u64);
        let earlier = self.group.written.last_write(address);
        if earlier.is_some_and(|it| it.is_cached != write.is_cached) {
            let what = format!(
                "its group reaches offset {byte} in {} both through the colour cache and past it, \
                 and nothing orders the two",
                mapped.name
            );
            self.tolerate(lane, invalid(what))?;
        }
        let (old, new) = if let Some(update) = write.update {
            let (Ok(old) | Err(old)) =
                word.fetch_update(AcqRel, Acquire, |old| Some(update(old, a, b)));
            (old, update(old, a, b))
        } else {
            word.store(a, Relaxed);
            (0, a)
        };
        let by = self.writer(write.ticket, write.is_cached);
        self.group.written.add(address, bits, by);
        if let Some(profile) = &mut self.group.profile {
            let reads = write.update.is_some()
                && matches!(write.extent, WordExtent::Whole | WordExtent::Nothing);
            profile.global.written +=
                bits.to_le_bytes().iter().filter(|it| **it != 0).count() as u64;
            profile.global.read += 4 * u64::from(reads);
        }
        if self.traced_among(1 << lane).is_some() {
            self.note(format!("global[{address:#x}]"), new);
        }
        Ok(old)
    }
}

impl<'a> WordWrite<'a> {
    fn plain(buffer: &'a SlotBuffer, distance: u32, from: LaneRow, ticket: Ticket) -> Self {
        WordWrite {
            buffer,
            distance,
            update: None,
            operands: [from, LaneRow::UNDEFINED],
            extent: WordExtent::Whole,
            is_cached: false,
            returns: None,
            ticket,
        }
    }
}

/// Whether its data register also holds the index, in w.
fn is_combined(instruction: &Instruction) -> bool {
    use Opcode::{MemExportCombined, MemRatCombinedCacheless};
    matches!(
        instruction.opcode(),
        MemExportCombined | MemRatCombinedCacheless
    )
}

fn written_components(instruction: &Instruction) -> impl Iterator<Item = u32> + use<> {
    let (mask, count) = (
        instruction.get(WordField::CompMask),
        if is_combined(instruction) { 2 } else { 4 },
    );
    (0..count).filter(move |component| mask >> component & 1 != 0)
}
