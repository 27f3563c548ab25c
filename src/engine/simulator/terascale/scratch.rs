//! Scratch memory, of which each work-item has its own.

use super::fetch::{DecodedFetch, stale};
use super::format::FetchFormat;
use super::rows::LaneRow;
use super::running::{RunningWave, blame};
use super::unsupported::{UNDOCUMENTED, invalid, not_simulated};
use crate::engine::simulator::lanes::{self, LANES, Lanes};
use crate::engine::simulator::wave::{POISON, WaveFault, fault_in};
use crate::engine::simulator::write_log::Ticket;
use crate::isa::generated::terascale::WordField;
use crate::isa::terascale::instruction::Instruction;
use crate::runtime::{Access, Fault};

/// The ticket of a word that nothing has written.
const UNWRITTEN: Ticket = 0;

/// Each lane's words, with the tickets of their last writes. It grows as it is used.
#[derive(Default)]
pub(super) struct ScratchMemory(Vec<Lanes<(u32, Ticket)>>);

impl ScratchMemory {
    /// What it takes of the host's memory if each lane uses this many words.
    pub(super) fn host_bytes(words: u32) -> u64 {
        u64::from(words) * size_of::<Lanes<(u32, Ticket)>>() as u64
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    fn word(&mut self, word: usize, lane: usize) -> &mut (u32, Ticket) {
        if word >= self.0.len() {
            self.0.resize(word + 1, [(POISON, UNWRITTEN); LANES]);
        }
        &mut self.0[word][lane]
    }
}

impl RunningWave<'_, '_> {
    pub(super) fn read_scratch(
        &mut self,
        fetch: &DecodedFetch,
        format: FetchFormat,
        register: u32,
        burst: u32,
    ) -> Result<(), WaveFault> {
        let (instruction, active) = (&fetch.instruction, self.wave.stack.active);
        if format.bytes != 4 || format.is_packed() {
            let what = "a read of scratch memory in less than words";
            return Err(blame(active)(not_simulated(what, UNDOCUMENTED)));
        }
        let is_uncached = instruction.is_set(WordField::Uncached);
        for (channel, component) in fetch.loads(format.components) {
            for lane in lanes::members(active) {
                let Some(word) =
                    self.scratch_word(instruction, Access::Read, lane, burst, component)?
                else {
                    self.wave.rows[LaneRow::of(register, channel)][lane] = 0;
                    continue;
                };
                let (value, ticket) = *self.wave.scratch.word(word, lane);
                let is_awaited = ticket <= self.wave.awaited;
                if ticket != UNWRITTEN && !(is_awaited && is_uncached) {
                    let what = format!("it wrote offset {} in scratch memory", 4 * word);
                    self.tolerate(lane, stale(&what, is_awaited, is_uncached))?;
                }
                self.wave.rows[LaneRow::of(register, channel)][lane] = format.value(value, 0, 0);
            }
            if let Some(profile) = &mut self.group.profile {
                profile.scratch.read += 4 * u64::from(active.count_ones());
            }
        }
        Ok(())
    }

    /// Reads one channel of a register with R600's `MEM_SCRATCH`, which keeps its order with writes.
    pub(super) fn import_scratch(
        &mut self,
        instruction: &Instruction,
        into: LaneRow,
        [burst, component]: [u32; 2],
    ) -> Result<(), WaveFault> {
        let active = self.wave.stack.active;
        for lane in lanes::members(active) {
            let word = self.scratch_word(instruction, Access::Read, lane, burst, component)?;
            self.wave.rows[into][lane] = word.map_or(0, |it| self.wave.scratch.word(it, lane).0);
        }
        if let Some(profile) = &mut self.group.profile {
            profile.scratch.read += 4 * u64::from(active.count_ones());
        }
        Ok(())
    }

    /// Writes one channel of a register.
    pub(super) fn write_scratch(
        &mut self,
        instruction: &Instruction,
        from: LaneRow,
        [burst, component]: [u32; 2],
        ticket: Ticket,
    ) -> Result<(), WaveFault> {
        let active = self.wave.stack.active;
        for lane in lanes::members(active) {
            let Some(word) =
                self.scratch_word(instruction, Access::Write, lane, burst, component)?
            else {
                continue;
            };
            let value = self.wave.rows[from][lane];
            *self.wave.scratch.word(word, lane) = (value, ticket);
            if self.traced_among(active) == Some(lane) {
                self.note(format!("scratch[{:#x}]", 4 * word), value);
            }
        }
        if let Some(profile) = &mut self.group.profile {
            profile.scratch.written += 4 * u64::from(active.count_ones());
        }
        Ok(())
    }

    /// Faults on an index past `ARRAY_SIZE`, which the chip would clamp to another element. `None` if
    /// that is tolerated.
    fn scratch_word(
        &self,
        instruction: &Instruction,
        access: Access,
        lane: usize,
        burst: u32,
        component: u32,
    ) -> Result<Option<usize>, WaveFault> {
        let (index, stated) = (
            self.wave.rows[LaneRow::BURST_INDEX][lane],
            self.setup.scratch_words,
        );
        let (size, last) = (
            instruction.get(WordField::ElemSize) + 1,
            instruction.get(WordField::ArraySize),
        );
        let outside = |object: &str, word: i64, words: u32| Fault::OutOfBounds {
            access,
            bytes: 4,
            offset: 4 * word,
            object: object.into(),
            size: 4 * u64::from(words),
        };
        let fault = if stated == 0 {
            let fault = invalid("it uses scratch memory, which the driver has not set up");
            return Err(fault_in(lane as u32, fault));
        } else if index > last {
            let word = i64::from(index as i32) * i64::from(size);
            outside("an array in scratch memory", word, (last + 1) * size)
        } else {
            let word = (instruction.get(WordField::ArrayBase) + index + burst) * size + component;
            if word < stated {
                return Ok(Some(word as usize));
            }
            outside("scratch memory", word.into(), stated)
        };
        self.tolerate(lane, fault).map(|()| None)
    }
}
