//! Loads through the scalar cache.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::address::Descriptor;
use super::execute::RunningWave;
use super::registers::ScalarPlace;
use super::step::Decoding;
use crate::engine::simulator::memory::MappedBuffer;
use crate::engine::simulator::races::WordUse;
use crate::engine::simulator::wave::{POISON, WaveFault};
use crate::engine::simulator::write_log::Writer;
use crate::isa::gcn::codes::Coded;
use crate::isa::generated::gcn_hazards::{SCALAR_DESCRIPTOR_HAZARD, SCALAR_LOAD_HAZARD};
use crate::runtime::{Access, Fault};

pub(super) struct ScalarLoadStep {
    result: Coded,
    /// An address, or a buffer's descriptor.
    base: Coded,
    offset: ScalarPlace,
    /// The offset's unit in bytes.
    scale: u64,
    /// Whether the chip lacks an interlock between the vector unit and this load.
    has_hazard: bool,
    /// The same between the scalar ALU and its descriptor.
    has_descriptor_hazard: bool,
}

impl ScalarLoadStep {
    pub fn decode(decoding: &Decoding<'_>) -> Self {
        let offset = decoding.source(1);
        Self {
            result: decoding.results[0].registers,
            base: decoding.sources[0].registers,
            offset,
            scale: if offset.mask == 0 { 4 } else { 1 },
            has_hazard: SCALAR_LOAD_HAZARD
                .required
                .contains(decoding.program.encoding),
            has_descriptor_hazard: decoding.sources[0].registers.words > 2
                && (SCALAR_DESCRIPTOR_HAZARD.required).contains(decoding.program.encoding),
        }
    }

    #[inline(always)]
    pub fn run(&self, running: &mut RunningWave<'_, '_>) -> Result<(), WaveFault> {
        if self.has_hazard {
            for source in [self.base, self.offset.registers()] {
                running
                    .wave
                    .scoreboard
                    .check_wait_states(source, SCALAR_LOAD_HAZARD)
                    .map_err(|fault| running.fault(fault))?;
            }
        }
        if self.has_descriptor_hazard {
            (running.wave.scoreboard)
                .check_scalar_writes(self.base, SCALAR_DESCRIPTOR_HAZARD)
                .map_err(|fault| running.fault(fault))?;
        }
        let scalars = &mut running.wave.scalars;
        let offset = scalars.get(self.offset) * self.scale;
        let mut words = usize::from(self.result.words);
        let base = if self.base.words == 2 {
            scalars.get(ScalarPlace::of(self.base))
        } else {
            let descriptor = Descriptor::read(scalars, self.base.code);
            // What lies past the descriptor's end reads as 0.
            words = words.min(
                (descriptor.bytes().saturating_sub(offset & !3))
                    .div_ceil(4)
                    .min(16) as usize,
            );
            for code in (self.result.code..).take(self.result.words.into()) {
                scalars.set(ScalarPlace::word(code), 0);
            }
            descriptor.base()
        };
        running.wave.scoreboard.start_scalar(self.result);
        if words == 0 {
            return Ok(());
        }
        let address = base.wrapping_add(offset) & !3;
        let (buffer, start) = match find(running, address, words as u64) {
            Ok(found) => found,
            Err(fault) => return self.run_stray(running, address, *fault),
        };
        if running.group.races.is_some() {
            check_races(running, buffer, start, words)?;
        }
        let addresses = address..address.saturating_add(4 * words as u64);
        if running.group.written.may_have(addresses.clone()) {
            check_fresh(running, buffer, addresses)?;
        }
        let there = &buffer.words()[start / 4..];
        for (index, code) in (self.result.code..).take(words).enumerate() {
            let word = there.get(index).map_or(POISON, |word| word.load(Relaxed));
            running
                .wave
                .scalars
                .set(ScalarPlace::word(code), word.into());
        }
        running.count(
            |profile| &mut profile.global,
            Access::Read,
            1,
            4 * words as u32,
        );
        Ok(())
    }

    /// If the fault is tolerated, loads the words that are in bounds, and 0 for the others.
    #[cold]
    fn run_stray(
        &self,
        running: &mut RunningWave<'_, '_>,
        address: u64,
        fault: Fault,
    ) -> Result<(), WaveFault> {
        running.tolerate(running.first_lane(), fault)?;
        for (index, code) in (0..).zip(self.result.code..).take(self.result.words.into()) {
            let found = running
                .program
                .memory
                .holding(address.wrapping_add(4 * index), 1);
            let word = found.map_or(0, |(buffer, offset)| {
                buffer.words()[offset / 4].load(Relaxed)
            });
            running
                .wave
                .scalars
                .set(ScalarPlace::word(code), word.into());
        }
        Ok(())
    }
}

/// Checks those of a load's `words` that cannot be the excess of a widened load.
#[inline(never)]
fn check_races(
    running: &mut RunningWave<'_, '_>,
    buffer: &MappedBuffer,
    start: usize,
    words: usize,
) -> Result<(), WaveFault> {
    for offset in (start..).step_by(4).take(words / 2 + 1) {
        running.group.check_race(
            running.wave.at,
            running.first_lane(),
            (buffer, offset),
            u32::MAX,
            WordUse::WidenedRead,
        )?;
    }
    Ok(())
}

/// Compilers widen a load to a whole word and to a power of two, and leave the excess unused. So a
/// load is in bounds if the buffer has part of a single word, or more than half of a longer load.
#[inline(always)]
fn find<'t>(
    running: &RunningWave<'t, '_>,
    address: u64,
    words: u64,
) -> Result<(&'t MappedBuffer, usize), Box<Fault>> {
    let memory = running.program.memory;
    let needed = 4 * (words / 2) + 1;
    match memory.buffer_at(address) {
        Some(buffer) if (address - buffer.address).saturating_add(needed) <= buffer.size => {
            Ok((buffer, (address - buffer.address) as usize))
        }
        _ => Ok(memory.find(Access::Read, address, 4 * words)?),
    }
}

/// Faults if the group has stored to these addresses. A store counts only if it certainly came
/// first: it is this wave's, or there is a barrier between.
#[inline(never)]
fn check_fresh(
    running: &mut RunningWave<'_, '_>,
    buffer: &MappedBuffer,
    addresses: Range<u64>,
) -> Result<(), WaveFault> {
    let (own, log) = (running.writer(), &mut running.group.written);
    let came_first = |by: Writer| by.wave == own.wave || by.ticket < own.ticket;
    let is_stale = |address: &u64| log.last_write(*address).is_some_and(came_first);
    let Some(address) = addresses.step_by(4).find(is_stale) else {
        return Ok(());
    };
    let (offset, name) = (address - buffer.address, &buffer.name);
    running.tolerate(running.first_lane(), Fault::StaleRead(format!(
        "offset {offset} in {name} is read through the scalar cache, which does not see the store to it"
    )))
}
