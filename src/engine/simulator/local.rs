//! A work-group's local memory, with race detection.
//!
//! Between two barriers the waves of a group run in any order. So it is a race if one wave changes a
//! byte that another reads or writes meanwhile, unless it does so atomically and the other is no plain
//! write. OpenCL 1.2 has no atomic load, so a compare-and-swap loop must start with a plain read.

use super::wave::POISON;
use crate::runtime::{Access, Fault};

/// Four bits for each wave, one for each byte of a word.
type WaveBytes = u64;

pub(super) const MAX_WAVES: u32 = WaveBytes::BITS / 4;

/// The accesses to a word since the last barrier.
#[derive(Clone, Copy, Default)]
struct AccessRecord {
    /// The barrier interval that the record is for. An older record is ignored.
    interval: u64,
    reads: WaveBytes,
    writes: WaveBytes,
    atomics: WaveBytes,
}

#[derive(Default)]
pub(super) struct LocalMemory {
    words: Vec<u32>,
    records: Vec<AccessRecord>,
    /// False in a group of one wave.
    detects_races: bool,
    interval: u64,
    /// The wave that is running.
    pub(super) wave: u32,
}

impl LocalMemory {
    pub(super) fn start_dispatch(&mut self, bytes: u32, waves: u32) {
        let words = bytes.div_ceil(4) as usize;
        self.words.resize(words, POISON);
        self.detects_races = waves > 1;
        if self.detects_races && self.records.len() < words {
            self.records.resize(words, AccessRecord::default());
        }
    }

    /// Turns the detection of races on or off, and returns whether it was on.
    pub(super) fn detect_races(&mut self, detects: bool) -> bool {
        std::mem::replace(&mut self.detects_races, detects)
    }

    pub(super) fn start_group(&mut self) {
        self.words.fill(POISON);
        self.pass_barrier();
    }

    pub(super) fn pass_barrier(&mut self) {
        self.interval += 1;
    }

    /// Reads 1, 2 or 4 bytes. As on the chips, the address is rounded down to a multiple of that.
    pub(super) fn read(&mut self, address: u32, bytes: u32) -> Result<u32, Fault> {
        let place = self.place(Access::Read, address, bytes)?;
        if let Some((record, own, all)) = self.record(place) {
            // If this wave wrote the bytes too, then either the values agreed or the write already
            // faulted.
            if record.writes & own != own && record.writes & all & !own != 0 {
                return Err(place.race());
            }
            record.reads |= own;
        }
        Ok((self.words[place.word] & place.bits()) >> (8 * place.byte))
    }

    /// Writes the low 1, 2 or 4 bytes of `value`.
    pub(super) fn write(&mut self, address: u32, bytes: u32, value: u32) -> Result<(), Fault> {
        let place = self.place(Access::Write, address, bytes)?;
        let old = self.words[place.word];
        let new = old & !place.bits() | value << (8 * place.byte) & place.bits();
        if let Some((record, own, all)) = self.record(place) {
            // Kernels often have every work-item store the same value, which is right in any order.
            if new != old && (record.reads | record.writes | record.atomics) & all & !own != 0 {
                return Err(place.race());
            }
            record.writes |= own;
        }
        self.words[place.word] = new;
        Ok(())
    }

    /// Updates a word atomically, and returns its old value.
    pub(super) fn update(
        &mut self,
        address: u32,
        change: impl FnOnce(u32) -> u32,
    ) -> Result<u32, Fault> {
        let place = self.place(Access::Write, address, 4)?;
        if let Some((record, own, all)) = self.record(place) {
            if record.writes & all & !own != 0 {
                return Err(place.race());
            }
            record.atomics |= own;
        }
        let old = self.words[place.word];
        self.words[place.word] = change(old);
        Ok(old)
    }

    fn place(&self, access: Access, address: u32, bytes: u32) -> Result<LocalPlace, Fault> {
        let word = address as usize / 4;
        if word >= self.words.len() {
            return Err(Fault::OutOfBounds {
                access,
                bytes: bytes.into(),
                offset: (address as i32).into(),
                object: "local memory".into(),
                size: 4 * self.words.len() as u64,
            });
        }
        Ok(LocalPlace {
            word,
            byte: (address % 4) & !(bytes - 1),
            bytes,
        })
    }

    /// The word's record, with the bits of these bytes for the running wave and for every wave.
    fn record(&mut self, place: LocalPlace) -> Option<(&mut AccessRecord, WaveBytes, WaveBytes)> {
        if !self.detects_races {
            return None;
        }
        let (record, interval) = (self.records.get_mut(place.word)?, self.interval);
        if record.interval != interval {
            *record = AccessRecord {
                interval,
                ..AccessRecord::default()
            };
        }
        let bytes: WaveBytes = ((1 << place.bytes) - 1) << place.byte;
        Some((
            record,
            bytes << (4 * self.wave),
            bytes * (WaveBytes::MAX / 0xf),
        ))
    }
}

/// Some bytes of one word.
#[derive(Clone, Copy)]
struct LocalPlace {
    word: usize,
    byte: u32,
    bytes: u32,
}

impl LocalPlace {
    fn bits(self) -> u32 {
        u32::MAX >> (32 - 8 * self.bytes) << (8 * self.byte)
    }

    fn race(self) -> Fault {
        Fault::LocalRace {
            address: 4 * self.word as u32 + self.byte,
        }
    }
}
