//! Per-lane loads and stores.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::execute::RunningWave;
use super::registers::GcnWave;
use crate::engine::simulator::lanes::{self, LANES, Lanes};
use crate::engine::simulator::memory::Memory;
use crate::engine::simulator::races::WordUse;
use crate::engine::simulator::wave::{WaveFault, fault_in};
use crate::engine::simulator::write_log::Writer;
use crate::runtime::Access;

/// The addresses of one word, or part of a word, for some lanes.
pub(super) struct LaneAddresses {
    /// In scratch memory, these are offsets in the wave's own part.
    pub addresses: Lanes<u64>,
    pub lanes: u64,
    pub is_scratch: bool,
}

/// Calls `touch` with each lane, the memory from its address on, and its bit offset in the first
/// word.
#[inline(always)]
pub(super) fn visit(
    (memory, scratch): (&Memory, &[AtomicU32]),
    targets: &LaneAddresses,
    access: Access,
    bytes: u32,
    mut touch: impl FnMut(usize, &[AtomicU32], u32),
) -> Result<(), WaveFault> {
    // Neighbouring lanes usually access the same buffer, so the last one is tried first.
    let (mut start, mut places, mut words) =
        (0, if targets.is_scratch { u64::MAX } else { 0 }, scratch);
    for lane in lanes::members(targets.lanes) {
        let address = targets.addresses[lane];
        if address.wrapping_sub(start) >= places {
            let found = memory.find(access, address, bytes.into());
            let buffer = found.map_err(|fault| fault_in(lane as u32, fault))?.0;
            (start, places, words) = (
                buffer.address,
                buffer.size - u64::from(bytes) + 1,
                buffer.words(),
            );
        }
        touch(
            lane,
            &words[((address - start) / 4) as usize..],
            8 * (address % 4) as u32,
        );
    }
    Ok(())
}

impl RunningWave<'_, '_> {
    /// Reports the lanes whose access to global memory would fault, and takes them out of `targets`.
    #[inline(never)]
    pub fn drop_stray_lanes(
        &self,
        targets: &mut LaneAddresses,
        access: Access,
        bytes: u32,
    ) -> Result<(), WaveFault> {
        for lane in lanes::members(targets.lanes) {
            if let Err(fault) =
                self.group
                    .memory
                    .find(access, targets.addresses[lane], bytes.into())
            {
                self.tolerate(lane, fault)?;
                targets.lanes &= !(1 << lane);
            }
        }
        Ok(())
    }

    /// Checks each lane's access for a race on global memory, if those are detected. A stored value is
    /// in the low bits.
    #[inline(always)]
    pub fn check_races(
        &mut self,
        targets: &LaneAddresses,
        bytes: u32,
        how: impl Fn(usize) -> WordUse,
    ) -> Result<(), WaveFault> {
        if self.group.races.is_none() || targets.is_scratch {
            return Ok(());
        }
        for lane in lanes::members(targets.lanes) {
            // An access that is out of bounds faults afterwards.
            let Some((buffer, start)) = self
                .program
                .memory
                .holding(targets.addresses[lane], bytes.into())
            else {
                continue;
            };
            let first = 8 * (start % 4);
            let bits = u32::MAX >> (32 - 8 * bytes.min(4)) << first;
            let how = match how(lane) {
                WordUse::Store(value) => WordUse::Store(value << first),
                other => other,
            };
            for offset in (start..start + bytes as usize).step_by(4) {
                self.group
                    .check_race(self.wave.at, lane, (buffer, offset), bits, how)?;
            }
        }
        Ok(())
    }

    /// Loads into one of the wave's results.
    #[inline(always)]
    pub fn load(
        &mut self,
        targets: &LaneAddresses,
        bytes: u32,
        result: usize,
    ) -> Result<(), WaveFault> {
        self.check_races(targets, bytes, |_| WordUse::Read)?;
        let GcnWave {
            results, scratch, ..
        } = &mut *self.wave;
        let words = &mut results[result].0;
        *words = [0; LANES];
        visit(
            (self.group.memory, scratch),
            targets,
            Access::Read,
            bytes,
            #[inline(always)]
            |lane, there, first| {
                words[lane] = there[0].load(Relaxed) >> first;
            },
        )?;
        self.count_access(targets, Access::Read, bytes);
        Ok(())
    }

    #[inline(always)]
    pub fn store(
        &mut self,
        targets: &LaneAddresses,
        bytes: u32,
        words: &Lanes,
    ) -> Result<(), WaveFault> {
        self.check_races(targets, bytes, |lane| WordUse::Store(words[lane]))?;
        let (memories, bits) = (
            (self.group.memory, &self.wave.scratch[..]),
            u32::MAX >> (32 - 8 * bytes),
        );
        if bytes == 4 {
            visit(
                memories,
                targets,
                Access::Write,
                4,
                #[inline(always)]
                |lane, there, _| there[0].store(words[lane], Relaxed),
            )?;
        } else {
            // Another thread may be storing to the word's other bytes.
            visit(
                memories,
                targets,
                Access::Write,
                bytes,
                #[inline(always)]
                |lane, there, first| {
                    let changed =
                        |old: u32| Some(old ^ (old ^ words[lane] << first) & bits << first);
                    let _ = there[0].fetch_update(Relaxed, Relaxed, changed);
                },
            )?;
        }
        self.after_store(targets, bytes, words);
        Ok(())
    }

    /// GCN has no acknowledgements, so the ticket counts the barriers that the wave has passed.
    #[inline(always)]
    pub fn writer(&self) -> Writer {
        Writer {
            wave: self.wave.index as u8,
            ticket: self.wave.barriers,
            is_cached: false,
        }
    }

    #[inline(always)]
    pub fn after_store(&mut self, targets: &LaneAddresses, bytes: u32, words: &Lanes) {
        if !targets.is_scratch {
            let (by, bits) = (self.writer(), u32::MAX >> (32 - 8 * bytes));
            for address in lanes::members(targets.lanes).map(|lane| targets.addresses[lane]) {
                (self.group.written).add(address & !3, bits << (8 * (address % 4)), by);
            }
        }
        if let Some(lane) = self.traced_lane(targets.lanes) {
            let space = if targets.is_scratch {
                "scratch"
            } else {
                "global"
            };
            self.note_memory(
                space,
                targets.addresses[lane],
                words[lane] & u32::MAX >> (32 - 8 * bytes),
            );
        }
        self.count_access(targets, Access::Write, bytes);
    }

    #[inline(always)]
    pub fn count_access(&mut self, targets: &LaneAddresses, access: Access, bytes: u32) {
        if targets.is_scratch {
            self.count(|profile| &mut profile.scratch, access, targets.lanes, bytes);
        } else {
            self.count(|profile| &mut profile.global, access, targets.lanes, bytes);
        }
    }
}
