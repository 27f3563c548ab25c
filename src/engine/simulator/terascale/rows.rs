//! A wave's values. Each register channel and each temporary is a row, with a word for each lane.

use std::ops::{Index, IndexMut};

use super::setup::ChipSetup;
use crate::engine::simulator::lanes::{AlignedLanes, LANES, Lanes};
use crate::engine::simulator::simd::HostVectors;
use crate::engine::simulator::wave::POISON;
use crate::isa::terascale::operand::{REGISTER_COUNT, RegisterChannel};

/// The number of a row. The registers come first, a row for each channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct LaneRow(pub(super) u16);

impl LaneRow {
    /// The address register, `AR`. On R600 and R700 its other three channels follow.
    pub(super) const ADDRESS: LaneRow = LaneRow(4 * REGISTER_COUNT as u16);
    /// Each lane's own number.
    pub(super) const LANE: LaneRow = LaneRow::ADDRESS.plus(4);
    /// The index of a burst of reads or writes.
    pub(super) const BURST_INDEX: LaneRow = LaneRow::LANE.plus(1);
    /// Stands for a source that an instruction lacks.
    pub(super) const UNDEFINED: LaneRow = LaneRow::BURST_INDEX.plus(1);
    /// The first row that decoding allocates.
    pub(super) const FIRST_FREE: LaneRow = LaneRow::UNDEFINED.plus(1);

    pub(super) const fn plus(self, rows: u16) -> LaneRow {
        LaneRow(self.0 + rows)
    }

    pub(super) fn of(register: u32, channel: u32) -> LaneRow {
        LaneRow((4 * register + channel) as u16)
    }

    pub(super) fn register(self) -> Option<RegisterChannel> {
        (self.0 < LaneRow::ADDRESS.0).then_some(RegisterChannel {
            number: (self.0 / 4) as u8,
            channel: (self.0 % 4) as u8,
            relative: false,
        })
    }
}

impl From<RegisterChannel> for LaneRow {
    fn from(register: RegisterChannel) -> LaneRow {
        LaneRow::of(register.number.into(), register.channel.into())
    }
}

pub(super) struct Rows {
    rows: Vec<AlignedLanes>,
    /// The lanes that a write changes, and those of them whose values matter.
    changed: u64,
    pub(super) wanted: u64,
}

impl Rows {
    /// Makes `count` rows in the allocation of `rows`. Those from the clause temporaries on hold poison.
    pub(super) fn new(mut rows: Vec<AlignedLanes>, count: usize, setup: &ChipSetup<'_>) -> Rows {
        rows.truncate(4 * (REGISTER_COUNT - setup.limits.clause_temporaries as usize));
        rows.resize(count, AlignedLanes([POISON; LANES]));
        Rows {
            rows,
            changed: u64::MAX,
            wanted: u64::MAX,
        }
    }

    pub(super) fn into_spare(self) -> Vec<AlignedLanes> {
        self.rows
    }

    pub(super) fn poison_registers(&mut self, registers: u32) {
        self.rows[..4 * registers as usize].fill(AlignedLanes([POISON; LANES]));
    }

    /// Selects the lanes `wanted` for [`write`](Self::write). The `spare` ones change too, which
    /// avoids masking if the two cover the whole wave.
    #[inline(always)]
    pub(super) fn select(&mut self, wanted: u64, spare: u64) {
        self.wanted = wanted;
        self.changed = wanted | spare;
    }

    /// One row, as a slice of rows.
    #[inline(always)]
    pub(super) fn only(&mut self, row: LaneRow) -> &mut [AlignedLanes] {
        std::slice::from_mut(&mut self.rows[usize::from(row.0)])
    }

    /// Changes the selected lanes of a row, and the `spare` ones.
    #[inline(always)]
    pub(super) fn write(&mut self, host: HostVectors, row: LaneRow, values: &Lanes, spare: u64) {
        host.merge(self.changed | spare, &mut self[row], values);
    }
}

impl Index<LaneRow> for Rows {
    type Output = Lanes;

    #[inline(always)]
    fn index(&self, row: LaneRow) -> &Lanes {
        &self.rows[usize::from(row.0)].0
    }
}

impl IndexMut<LaneRow> for Rows {
    #[inline(always)]
    fn index_mut(&mut self, row: LaneRow) -> &mut Lanes {
        &mut self.rows[usize::from(row.0)].0
    }
}
