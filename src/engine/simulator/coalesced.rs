//! The fast path of a load or a store, for a wave whose lanes all access one buffer.
//!
//! It reports no fault. It declines, and the path that takes one lane at a time finds the cause.

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

use super::gather::{Component, Gather};
use super::lanes::{self, LANES, Lanes};
use super::memory::{MappedBuffer, Memory};
use super::simd::HostVectors;
use super::write_log::{WaveWrite, WriteLog, Writer};

/// Each of `lanes` accesses `bytes` at `base` plus its offset.
pub(super) struct WaveAddresses<'a> {
    pub(super) base: u64,
    /// The bits of that sum that make the address.
    pub(super) mask: u64,
    pub(super) offsets: LaneOffsets<'a>,
    /// The offset at which the descriptor's range ends.
    pub(super) end: u64,
    pub(super) lanes: u64,
    /// 1, 2 or 4.
    pub(super) bytes: u32,
    /// More than 1 if each lane accesses the following words too.
    pub(super) words: usize,
}

/// A lane's offset is `index * stride + added`, in 32 bits.
#[derive(Clone, Copy)]
pub(super) struct LaneOffsets<'a> {
    pub(super) indices: &'a Lanes,
    pub(super) stride: u32,
    pub(super) added: u32,
}

/// Resolves an access to the words of one buffer, and then performs it.
pub(super) struct Coalescer<'m> {
    memory: &'m Memory,
    /// By instruction, the buffer that it accessed last and will probably access again.
    recent: [Option<&'m MappedBuffer>; 32],
    /// The whole words that both the buffer and the descriptor have, and the address of the first.
    words: &'m [AtomicU32],
    address: u64,
    is_writable: bool,
    gather: Gather,
}

impl<'m> Coalescer<'m> {
    pub(super) fn new(memory: &'m Memory) -> Self {
        Coalescer {
            memory,
            recent: [None; _],
            words: &[],
            address: 0,
            is_writable: false,
            gather: Gather::default(),
        }
    }

    /// `instruction` is any number that tells it from those near it.
    #[inline(always)]
    pub(super) fn resolve(
        &mut self,
        host: HostVectors,
        instruction: usize,
        wanted: &WaveAddresses<'_>,
    ) -> Option<&Self> {
        let LaneOffsets {
            indices,
            stride,
            added,
        } = wanted.offsets;
        let offset = |index: u32| index.wrapping_mul(stride).wrapping_add(added);
        let first = offset(*indices.get(wanted.lanes.trailing_zeros() as usize)?);
        let address = wanted.base.wrapping_add(first.into()) & wanted.mask;
        let recent = &mut self.recent[instruction % 32];
        let buffer = match *recent {
            Some(buffer) if address.wrapping_sub(buffer.address) < buffer.size => buffer,
            _ => *recent.insert(self.memory.holding(address, 1)?.0),
        };

        // The lowest offset that lies in the buffer, and the byte that it leads to.
        let inside = address - buffer.address;
        let lowest = u64::from(first).saturating_sub(inside);
        let start = inside.saturating_sub(first.into());
        let allowed = wanted.end.min(u32::MAX as u64 - 3).checked_sub(lowest)?;
        let end = buffer.size.min(start.saturating_add(allowed));
        self.words = buffer.words().get(start as usize / 4..end as usize / 4)?;
        (self.address, self.is_writable) = (buffer.address + (start & !3), buffer.is_writable);

        let (lowest, skipped) = (lowest as u32, start as u32 % 4);
        let indices = host.or_first(wanted.lanes, indices);
        let place = |index| offset(index).wrapping_sub(lowest).min(!skipped) + skipped;
        let places = lanes::each(|lane| place(indices[lane]));
        let starts = self.words.len().checked_sub(wanted.words - 1)?;
        (self.gather).aim(host, (wanted.lanes, &places), wanted.bytes, starts)?;
        if let Some(following) = self.gather.following(self.words) {
            host.prefetch(following);
        }
        Some(self)
    }

    /// Loads into the active lanes.
    #[inline(always)]
    pub(super) fn load(&self, host: HostVectors, component: Component, into: &mut Lanes) {
        let value = |word: &AtomicU32| word.load(Relaxed);
        self.gather.load(host, (self.words, value), component, into);
    }

    /// Whether `log` has one of the `count` words from any lane's address on.
    #[inline(always)]
    pub(super) fn is_in(&self, log: &mut WriteLog, count: usize) -> bool {
        let all = self.address..self.address + 4 * self.words.len() as u64;
        log.may_have(all) && log.has_any(self.address, &self.gather.indices.0, count)
    }

    /// From the lowest address to the highest that a store of `count` words writes. `None` if the buffer
    /// is read-only.
    #[inline(always)]
    pub(super) fn written_span(&self, count: usize) -> Option<Range<u64>> {
        let (lowest, highest) = lanes::extremes(&self.gather.indices.0);
        let address = |index: u32| self.address + 4 * u64::from(index);
        (self.is_writable).then(|| address(lowest)..address(highest) + 4 * count as u64)
    }

    /// Stores the low bits of `values`, `further` words past each lane's address. The caller has told
    /// `log` of the [span](Self::written_span).
    #[inline(always)]
    pub(super) fn store(&self, further: usize, values: &Lanes, log: &mut WriteLog, by: Writer) {
        let (indices, first_bits) = (&self.gather.indices.0, &self.gather.first_bits.0);
        if self.gather.bytes < 4 {
            let bits = u32::MAX >> (32 - 8 * self.gather.bytes);
            let masks = lanes::each(|lane| bits << (first_bits[lane] % 32));
            let values = lanes::each(|lane| (values[lane] & bits) << (first_bits[lane] % 32));
            return self.store_masked(&masks, &values, log, by);
        }
        let words = &self.words[further..];
        lanes::for_members(self.gather.lanes, |lane| {
            words[indices[lane] as usize].store(values[lane], Relaxed);
        });
        self.note(further, [u32::MAX; LANES], log, by);
    }

    /// The same, but it clears the bits of `masks` and sets those of `values`.
    #[inline(always)]
    pub(super) fn store_masked(
        &self,
        masks: &Lanes,
        values: &Lanes,
        log: &mut WriteLog,
        by: Writer,
    ) {
        let indices = &self.gather.indices.0;
        let mut members = lanes::members(self.gather.lanes).peekable();
        while let Some(first) = members.next() {
            // Neighbours often fill a word together, which spares the host a slow atomic update.
            let (mut mask, mut value) = (masks[first], values[first]);
            while let Some(lane) = members.next_if(|&lane| indices[lane] == indices[first]) {
                (mask, value) = (mask | masks[lane], value & !masks[lane] | values[lane]);
            }
            let word = &self.words[indices[first] as usize];
            if mask == u32::MAX {
                word.store(value, Release);
            } else {
                // Another thread may be storing to the word's other bytes.
                word.update(AcqRel, Acquire, |old| old & !mask | value);
            }
        }
        self.note(0, lanes::each(|lane| masks[lane] | values[lane]), log, by);
    }

    #[inline(always)]
    fn note(&self, further: usize, bits: Lanes, log: &mut WriteLog, by: Writer) {
        log.add_wave(WaveWrite {
            address: self.address + 4 * further as u64,
            indices: self.gather.indices.0,
            bits,
            lanes: self.gather.lanes,
            by,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_store_to_a_read_only_buffer_is_declined() {
        let mut memory = Memory::new();
        memory.map("open", 0x1000, &[0; 512]).unwrap();
        memory.map_read_only("closed", 0x2000, &[0; 512]).unwrap();
        let (mut coalescer, indices) = (Coalescer::new(&memory), lanes::each(|it| it as u32));
        for (base, span) in [(0x1000, Some(0x1008..0x110c)), (0x2000, None)] {
            let wanted = WaveAddresses {
                base,
                mask: u64::MAX,
                offsets: LaneOffsets {
                    indices: &indices,
                    stride: 4,
                    added: 8,
                },
                end: 512,
                lanes: u64::MAX,
                bytes: 4,
                words: 2,
            };
            let access = coalescer.resolve(HostVectors::detect(), 0, &wanted);
            assert_eq!(access.unwrap().written_span(2), span);
        }
    }

    #[test]
    fn a_masked_store_leaves_what_the_lanes_would_in_turn() {
        let (mut random, host) = (fastrand::Rng::with_seed(1), HostVectors::detect());
        let (mut memory, mut expected) = (Memory::new(), [0u32; LANES]);
        memory.map("it", 0x1000, &[0; 4 * LANES]).unwrap();
        let (mut coalescer, mut log) = (Coalescer::new(&memory), WriteLog::default());
        for _ in 0..500 {
            let (run, words) = (random.usize(1..8), random.usize(1..LANES));
            let indices = lanes::each(|lane| (lane / run % words) as u32);
            let masks: Lanes = std::array::from_fn(|lane| 0xff << (8 * (lane % 4)));
            let masks = masks.map(|it| *random.choice(&[it, it, it, 0, 0xffff, !0]).unwrap());
            let values = masks.map(|it| random.u32(..) & (it | 1));
            let wanted = WaveAddresses {
                base: 0x1000,
                mask: u64::MAX,
                offsets: LaneOffsets {
                    indices: &indices,
                    stride: 4,
                    added: 0,
                },
                end: u64::MAX,
                lanes: random.u64(..) | random.u64(..),
                bytes: 4,
                words: 1,
            };
            let access = coalescer.resolve(host, 0, &wanted).unwrap();
            access.store_masked(&masks, &values, &mut log, Writer::default());
            for lane in lanes::members(wanted.lanes) {
                let word = &mut expected[indices[lane] as usize];
                *word = *word & !masks[lane] | values[lane];
            }
            let stored = memory.read(0x1000, 4 * LANES).unwrap();
            assert_eq!(stored, expected.map(u32::to_le_bytes).as_flattened());
        }
    }

    /// Addresses around both ends of a buffer and of the offsets' range, checked one lane at a time.
    #[test]
    fn a_load_gives_what_each_lane_would_read_or_declines() {
        const START: u64 = 1 << 33;
        let mut random = fastrand::Rng::with_seed(1);
        let contents = Vec::from_iter((0..99).map(|_| random.u8(..)));
        let mut memory = Memory::new();
        memory.map("it", START, &contents).unwrap();
        let (mut coalescer, host, mut taken) = (Coalescer::new(&memory), HostVectors::detect(), 0);
        for _ in 0..20_000 {
            let (bytes, further) = (1 << random.u32(..3), random.usize(..2));
            let origin = *random.choice(&[0, 40, u32::MAX - 60]).unwrap();
            let unit = if random.u8(..) < 20 { 1 } else { bytes };
            let mut offset = |_| origin.wrapping_add(unit * random.u32(..100 / unit));
            let offsets = std::array::from_fn(&mut offset);
            let wanted = WaveAddresses {
                base: START - u64::from(origin) + random.u64(..24) - 12,
                mask: u64::MAX,
                offsets: LaneOffsets {
                    indices: &offsets,
                    stride: 1,
                    added: 0,
                },
                end: u64::from(origin) + random.u64(60..200),
                lanes: 1 << random.u32(..64) | 1 << random.u32(..64),
                bytes,
                words: further + 1,
            };
            let Some(access) = coalescer.resolve(host, 0, &wanted) else {
                continue;
            };
            let component = Component {
                offset: 4 * further as u32,
                bytes,
                is_signed: false,
            };
            let mut words = [0; LANES];
            access.load(host, component, &mut words);
            for lane in lanes::members(wanted.lanes) {
                let offset = u64::from(offsets[lane]) + 4 * further as u64;
                assert!(offset + u64::from(bytes) <= wanted.end.min(1 << 32));
                assert!((wanted.base + offset).is_multiple_of(bytes.into()));
                let there = memory.read(wanted.base + offset, bytes as usize).unwrap();
                assert_eq!(words[lane].to_le_bytes()[..bytes as usize], there);
            }
            taken += 1;
        }
        assert!(taken > 4000, "{taken}");
    }
}
