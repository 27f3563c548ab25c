//! The fast path for fetches whose buffer and registers are known at decoding and whose format needs no
//! conversion, as with most.

use smallvec::SmallVec;

use super::format::FetchFormat;
use super::rows::LaneRow;
use super::running::RunningWave;
use crate::engine::simulator::coalesced::{LaneOffsets, WaveAddresses};
use crate::engine::simulator::gather::Component;
use crate::engine::simulator::simd::HostVectors;

pub(super) struct PlainFetch {
    /// Its number among the dispatch's buffers.
    pub(super) buffer: usize,
    pub(super) format: FetchFormat,
    pub(super) indices: LaneRow,
    pub(super) stride: u32,
    pub(super) offset: u32,
    /// Each row of the result, and its component.
    pub(super) loads: SmallVec<[(LaneRow, Component); 4]>,
    /// The words up to the end of the last of those.
    pub(super) words: usize,
}

impl RunningWave<'_, '_> {
    /// Loads if every lane reads one buffer, at addresses that its group has not written.
    #[inline(always)]
    pub(super) fn load_fast(&mut self, host: HostVectors, fetch: &PlainFetch) -> Option<()> {
        if self.group.races.is_some() {
            return None;
        }
        let (format, wave) = (&fetch.format, &mut *self.wave);
        let active = wave.stack.active;
        let offsets = LaneOffsets {
            indices: &wave.rows[fetch.indices],
            stride: fetch.stride,
            added: fetch.offset,
        };
        // Narrow components are taken out of whole elements.
        let bytes = (format.bytes * format.components).min(4);
        let wanted = WaveAddresses {
            words: fetch.words,
            ..self.setup.buffers[fetch.buffer].addresses_at(offsets, active, bytes)
        };
        let access = (self.group.coalescer).resolve(host, wave.at as usize / 16, &wanted)?;
        if access.is_in(&mut self.group.written, fetch.words) {
            return None;
        }
        for &(row, component) in &fetch.loads {
            access.load(host, component, &mut wave.rows[row]);
        }
        Some(())
    }
}
