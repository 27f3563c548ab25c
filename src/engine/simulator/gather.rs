//! The fast path of a load, for a wave whose lanes all read one buffer.

use std::sync::atomic::Ordering::Relaxed;

use super::lanes::{self, LANES, LaneMask, Lanes};
use super::memory::MappedBuffer;

/// The offsets at which the lanes of a load read.
pub(super) struct Gather {
    /// In bytes. Inactive lanes repeat the offset of an active one.
    offsets: Lanes,
    pub(super) lowest: u32,
    highest: u32,
    /// The bits that are set in any offset.
    bits: u32,
}

impl Gather {
    /// Each lane of `active` reads at `offset` of its word in `indices`.
    #[inline(always)]
    pub(super) fn new(indices: &Lanes, active: &LaneMask, offset: impl Fn(u32) -> u32) -> Gather {
        let first = indices[active.lanes().trailing_zeros() as usize % LANES];
        let mut offsets = [first; LANES];
        active.write(&mut offsets, indices);
        let (mut lowest, mut highest, mut bits) = (u32::MAX, 0, 0);
        for place in &mut offsets {
            *place = offset(*place);
            (lowest, highest, bits) = (lowest.min(*place), highest.max(*place), bits | *place);
        }
        Gather {
            offsets,
            lowest,
            highest,
            bits,
        }
    }

    /// The bytes from the lowest offset on that are read, if each lane reads `extent`.
    #[inline(always)]
    pub(super) fn length(&self, extent: u32) -> u64 {
        u64::from(self.highest - self.lowest) + u64::from(extent)
    }

    /// Whether every lane reads at a multiple of `bytes`, if the lowest offset leads to `first`.
    #[inline(always)]
    pub(super) fn is_aligned(&self, first: usize, bytes: u32) -> bool {
        (self.bits | first as u32) & (bytes - 1) == 0
    }

    /// The `bytes` that each lane finds, in the low bits of its word, if the lowest offset leads to
    /// the byte `first` of `buffer`. They must be [aligned](Self::is_aligned).
    #[inline(always)]
    pub(super) fn read(&self, buffer: &MappedBuffer, first: usize, bytes: u32, into: &mut Lanes) {
        let (words, skipped) = (&buffer.words()[first / 4..], first as u32 % 4);
        if self.lowest == self.highest {
            *into = [words[0].load(Relaxed) >> (8 * skipped); LANES];
            return;
        }
        let places = lanes::each(|lane| (self.offsets[lane] - self.lowest).wrapping_add(skipped));
        *into = lanes::each(|lane| places[lane] / 4);
        // In eights, so that the compiler unrolls it.
        for eight in into.as_chunks_mut::<8>().0 {
            for word in eight {
                *word = words[*word as usize].load(Relaxed);
            }
        }
        if bytes < 4 {
            *into = lanes::each(|lane| into[lane] >> (8 * (places[lane] % 4)));
        }
    }
}
