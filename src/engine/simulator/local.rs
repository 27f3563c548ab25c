//! A work-group's local memory, with race detection.
//!
//! Between two barriers the waves of a group run in any order. So it is a race if one wave changes a
//! byte that another reads or writes meanwhile, unless it does so atomically and the other is no plain
//! write. OpenCL 1.2 has no atomic load, so a compare-and-swap loop must start with a plain read.
//!
//! Waves mostly keep to their own parts of the memory, or only read. So the memory is divided into 64
//! regions, and a whole wave's access to regions that cannot race is only queued. The queue is recorded word
//! by word only if an access before the barrier may race, or takes one lane at a time.

use super::gather::{Component, Gather};
use super::lanes::{self, AlignedLanes, Lanes};
use super::simd::HostVectors;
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

/// The most accesses of whole waves that are queued.
const MAX_QUEUED: usize = 1024;

/// An access of a whole wave that is not yet in the records.
struct QueuedAccess {
    addresses: Lanes<u16>,
    shape: LocalShape,
    access: Access,
    wave: u32,
}

/// What each lane accesses: 1 or 2 bytes, or some words of 4.
#[derive(Clone, Copy)]
pub(super) struct LocalShape {
    pub(super) bytes: u32,
    pub(super) words: u32,
    /// Whether a read extends the sign.
    pub(super) is_signed: bool,
}

/// A bit for each region that was accessed since the last barrier, and for each that was written.
#[derive(Clone, Copy, Default)]
struct Regions {
    accessed: u64,
    written: u64,
}

#[derive(Default)]
pub(super) struct LocalMemory {
    words: Vec<u32>,
    records: Vec<AccessRecord>,
    gather: Gather,
    queued: Vec<QueuedAccess>,
    /// Those of the running wave, and those of the waves before it.
    own: Regions,
    others: Regions,
    /// An address is shifted by this to give its region.
    region_shift: u32,
    /// False in a group of one wave.
    detects_races: bool,
    interval: u64,
    /// The wave that is running.
    wave: u32,
}

impl LocalMemory {
    pub(super) fn start_dispatch(&mut self, bytes: u32, waves: u32) {
        let words = bytes.div_ceil(4) as usize;
        self.words.resize(words, POISON);
        self.region_shift = bytes.max(256).next_power_of_two().ilog2() - 6;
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
        self.queued.clear();
        (self.own, self.others) = Default::default();
    }

    pub(super) fn start_turn(&mut self, wave: u32) {
        let own = std::mem::take(&mut self.own);
        self.others.accessed |= own.accessed;
        self.others.written |= own.written;
        self.wave = wave;
    }

    /// The fast path of [`read`](Self::read), for `lanes` and a row for each word. It declines if any lane might fault.
    #[inline(always)]
    pub(super) fn read_wave(
        &mut self,
        host: HostVectors,
        (lanes, addresses): (u64, &Lanes),
        shape: LocalShape,
        limit: u32,
        into: &mut [AlignedLanes],
    ) -> Option<()> {
        self.admit(host, (lanes, addresses), shape, limit, Access::Read)?;
        for (index, AlignedLanes(row)) in into.iter_mut().enumerate() {
            let component = Component {
                offset: 4 * index as u32,
                bytes: shape.bytes,
                is_signed: shape.is_signed,
            };
            (self.gather).load(host, (&self.words, |word| *word), component, row);
        }
        Some(())
    }

    /// The same for [`write`](Self::write).
    #[inline(always)]
    pub(super) fn write_wave(
        &mut self,
        host: HostVectors,
        (lanes, addresses): (u64, &Lanes),
        shape: LocalShape,
        limit: u32,
        from: &[AlignedLanes],
    ) -> Option<()> {
        self.admit(host, (lanes, addresses), shape, limit, Access::Write)?;
        let (indices, first_bits) = (&self.gather.indices.0, &self.gather.first_bits.0);
        for (further, AlignedLanes(row)) in from.iter().enumerate() {
            let words = &mut self.words[further..];
            if shape.bytes == 4 {
                lanes::for_members(lanes, |lane| words[indices[lane] as usize] = row[lane]);
                continue;
            }
            for lane in lanes::members(lanes) {
                let place = LocalPlace::new(4 * indices[lane] + first_bits[lane] / 8, shape.bytes);
                words[place.word] = place.insert(words[place.word], row[lane]);
            }
        }
        Some(())
    }

    /// If the access ends within `limit` and the memory, and cannot race, queues it and aims the gather.
    #[inline(always)]
    fn admit(
        &mut self,
        host: HostVectors,
        (lanes, addresses): (u64, &Lanes),
        shape: LocalShape,
        limit: u32,
        access: Access,
    ) -> Option<()> {
        let (size, addresses) = (shape.bytes * shape.words, host.or_first(lanes, addresses));
        let aligned = !(size.next_power_of_two() - 1);
        let addresses = lanes::each(|lane| addresses[lane] & aligned);
        let words = (self.words.len().min(limit as usize / 4)).min((1 << u16::BITS) / 4);
        let starts = words.checked_sub(shape.words as usize - 1)?;
        (self.gather).aim(host, (lanes, &addresses), shape.bytes, starts)?;
        if !self.detects_races || lanes == 0 {
            return Some(());
        }
        let (lowest, highest) = lanes::extremes(&addresses);
        let last = highest + (size - 1);
        let shift = self.region_shift;
        let regions = u64::MAX << (lowest >> shift) & u64::MAX >> (63 - (last >> shift));
        let (contested, written) = match access {
            Access::Read => (self.others.written, 0),
            Access::Write => (self.others.accessed, regions),
        };
        if regions & contested != 0 {
            return None;
        } else if self.queued.len() == MAX_QUEUED {
            self.record_queued();
        }
        self.own.accessed |= regions;
        self.own.written |= written;
        self.queued.push(QueuedAccess {
            addresses: lanes::each(|lane| addresses[lane] as u16),
            shape,
            access,
            wave: self.wave,
        });
        Some(())
    }

    #[inline(never)]
    fn record_queued(&mut self) {
        for queued in &self.queued {
            for &address in &queued.addresses {
                let place = LocalPlace::new(address.into(), queued.shape.bytes);
                for record in &mut self.records[place.word..][..queued.shape.words as usize] {
                    let record = record.in_interval(self.interval);
                    *match queued.access {
                        Access::Read => &mut record.reads,
                        Access::Write => &mut record.writes,
                    } |= place.of_one_wave() << (4 * queued.wave);
                }
            }
        }
        self.queued.clear();
    }

    /// Reads 1, 2 or 4 bytes. As on the chips, the address is rounded down to a multiple of that.
    #[inline]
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
    #[inline]
    pub(super) fn write(&mut self, address: u32, bytes: u32, value: u32) -> Result<(), Fault> {
        let place = self.place(Access::Write, address, bytes)?;
        let old = self.words[place.word];
        let new = place.insert(old, value);
        if let Some((record, own, all)) = self.record(place) {
            // Kernels often have every work-item store the same value, which is right in any order.
            if new != old && (record.reads | record.writes | record.atomics) & all & !own != 0 {
                return Err(place.race());
            }
            record.writes |= own;
            self.own.written |= self.region(place);
        }
        self.words[place.word] = new;
        Ok(())
    }

    /// Updates a word atomically, and returns its old value.
    #[inline]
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

    #[inline(always)]
    fn place(&self, access: Access, address: u32, bytes: u32) -> Result<LocalPlace, Fault> {
        if address as usize / 4 >= self.words.len() {
            return Err(self.outside(access, address, bytes));
        }
        Ok(LocalPlace::new(address, bytes))
    }

    #[cold]
    fn outside(&self, access: Access, address: u32, bytes: u32) -> Fault {
        Fault::OutOfBounds {
            access,
            bytes: bytes.into(),
            offset: (address as i32).into(),
            object: "local memory".into(),
            size: 4 * self.words.len() as u64,
        }
    }

    #[inline(always)]
    fn region(&self, place: LocalPlace) -> u64 {
        1 << ((4 * place.word) >> self.region_shift)
    }

    /// The word's record, with the bits of these bytes for the running wave and for every wave.
    #[inline(always)]
    fn record(&mut self, place: LocalPlace) -> Option<(&mut AccessRecord, WaveBytes, WaveBytes)> {
        if !self.detects_races {
            return None;
        } else if !self.queued.is_empty() {
            self.record_queued();
        }
        self.own.accessed |= self.region(place);
        let bytes = place.of_one_wave();
        Some((
            self.records.get_mut(place.word)?.in_interval(self.interval),
            bytes << (4 * self.wave),
            bytes * (WaveBytes::MAX / 0xf),
        ))
    }
}

impl AccessRecord {
    /// Emptied first, if it is from an earlier interval.
    #[inline(always)]
    fn in_interval(&mut self, interval: u64) -> &mut Self {
        if self.interval != interval {
            *self = AccessRecord {
                interval,
                ..AccessRecord::default()
            };
        }
        self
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
    #[inline(always)]
    fn new(address: u32, bytes: u32) -> Self {
        LocalPlace {
            word: address as usize / 4,
            byte: (address % 4) & !(bytes - 1),
            bytes,
        }
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        u32::MAX >> (32 - 8 * self.bytes) << (8 * self.byte)
    }

    /// `word` with the low bytes of `value` in this place.
    #[inline(always)]
    fn insert(self, word: u32, value: u32) -> u32 {
        word & !self.bits() | value << (8 * self.byte) & self.bits()
    }

    #[inline(always)]
    fn of_one_wave(self) -> WaveBytes {
        ((1 << self.bytes) - 1) << self.byte
    }

    fn race(self) -> Fault {
        Fault::LocalRace {
            address: 4 * self.word as u32 + self.byte,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::simulator::lanes::LANES;

    /// One lane at a time, until the first fault. A read replaces `rows`.
    fn by_lanes(
        memory: &mut LocalMemory,
        (lanes, addresses): (u64, &Lanes),
        LocalShape { bytes, words, .. }: LocalShape,
        access: Access,
        rows: &mut [AlignedLanes],
    ) -> Result<(), Fault> {
        for lane in lanes::members(lanes) {
            let first = addresses[lane] & !(bytes * words - 1);
            for (address, AlignedLanes(row)) in (first..).step_by(4).zip(&mut *rows) {
                match access {
                    Access::Read => row[lane] = memory.read(address, bytes)?,
                    Access::Write => memory.write(address, bytes, row[lane])?,
                }
            }
        }
        Ok(())
    }

    #[test]
    fn whole_waves_give_the_values_and_the_races_of_single_lanes() {
        let (mut random, host) = (fastrand::Rng::with_seed(1), HostVectors::detect());
        let [mut fast, mut slow] = [(); 2].map(|()| LocalMemory::default());
        let (mut admitted, mut races) = (0, 0);
        for memory in [&mut fast, &mut slow] {
            memory.start_dispatch(1000, 4);
        }
        for turn in 0..20_000 {
            for memory in [&mut fast, &mut slow] {
                if turn % 12 == 0 {
                    memory.pass_barrier();
                }
                if turn % 3 == 0 {
                    memory.start_turn(turn / 3 % 4);
                }
            }
            let (bytes, words) = random.choice([(1, 1), (2, 1), (4, 1), (4, 4)]).unwrap();
            let (shape, first) = (
                LocalShape {
                    bytes,
                    words,
                    is_signed: false,
                },
                random.u32(..990),
            );
            let addresses = std::array::from_fn(|_| first + random.u32(..40));
            let at = (random.u64(..) >> random.u32(..LANES as u32), &addresses);
            let access = random.choice([Access::Read, Access::Write]).unwrap();
            let row = |_| AlignedLanes(std::array::from_fn(|_| random.u32(..2)));
            let mut expected = Vec::from_iter((0..words).map(row));
            let mut rows = expected.clone();

            let done = match access {
                _ if turn % 5 == 0 => None,
                Access::Read => fast.read_wave(host, at, shape, u32::MAX, &mut rows),
                Access::Write => fast.write_wave(host, at, shape, u32::MAX, &rows),
            };
            let end = done.map_or_else(|| by_lanes(&mut fast, at, shape, access, &mut rows), Ok);
            assert_eq!(end, by_lanes(&mut slow, at, shape, access, &mut expected));
            assert_eq!(fast.words, slow.words);
            assert!(
                rows.iter()
                    .map(|it| it.0)
                    .eq(expected.iter().map(|it| it.0))
            );
            admitted += usize::from(done.is_some());
            races += usize::from(matches!(end, Err(Fault::LocalRace { .. })));
        }
        assert!(admitted > 5000 && races > 500, "{admitted}, {races}");
    }
}
