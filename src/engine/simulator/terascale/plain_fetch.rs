//! The fast path for fetches whose buffer and registers are known at decoding, as most are.

use smallvec::SmallVec;

use super::format::FetchFormat;
use super::rows::LaneRow;
use super::running::RunningWave;
use crate::engine::simulator::gather::Gather;
use crate::engine::simulator::lanes::{self, LANES};

pub(super) struct PlainFetch {
    /// Its number among the dispatch's buffers.
    pub(super) buffer: usize,
    pub(super) format: FetchFormat,
    pub(super) indices: LaneRow,
    pub(super) stride: u32,
    pub(super) offset: u32,
    /// Each row of the result, and the first byte of its component.
    pub(super) loads: SmallVec<[(LaneRow, u32); 4]>,
    /// The bytes up to the end of the last of those.
    pub(super) extent: u32,
}

impl RunningWave<'_, '_> {
    /// Loads if every lane reads one buffer, at addresses that its group has not written.
    #[inline(always)]
    pub(super) fn load_fast(&mut self, fetch: &PlainFetch) -> Option<()> {
        if self.group.races.is_some() {
            return None;
        }
        let addresses = &self.setup.buffers[fetch.buffer].addresses;
        let (format, rows) = (&fetch.format, &mut self.wave.rows);
        rows.select(self.wave.stack.active, 0);
        let gather = Gather::new(&rows[fetch.indices], &rows.changed, |index| {
            index.wrapping_mul(fetch.stride).wrapping_add(fetch.offset)
        });
        let start = addresses.start.checked_add(gather.lowest.into())?;
        let length = gather.length(fetch.extent);
        let (buffer, first) = self.setup.memory.holding(start, length)?;
        if start + length > addresses.end
            || !gather.is_aligned(first, format.bytes)
            || self.group.written.may_have(start..start + length)
        {
            return None;
        }
        let mut values = [0; LANES];
        for &(row, component) in &fetch.loads {
            gather.read(
                buffer,
                first + component as usize,
                format.bytes,
                &mut values,
            );
            if !format.is_raw() {
                convert(format, &mut values, rows.wanted);
            }
            rows.write(row, &values);
        }
        Some(())
    }
}

#[inline(never)]
fn convert(format: &FetchFormat, values: &mut lanes::Lanes, lanes: u64) {
    for lane in lanes::members(lanes) {
        values[lane] = format.value(values[lane], 0, 0);
    }
}
