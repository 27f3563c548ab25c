//! A wave's values. Each channel of a register, and each value on its way between instructions, is
//! a row with a word for each lane.

use std::ops::{Index, IndexMut};

use crate::isa::terascale::operand::{REGISTER_COUNT, RegisterChannel};
use crate::simulate::lanes::{self, HostVectors, LANES, Lanes};
use crate::simulate::wave::POISON;

/// The number of a row. The registers come first, a row for each channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct LaneRow(pub(super) u16);

impl LaneRow {
    /// The address register, `AR`.
    pub(super) const ADDRESS: LaneRow = LaneRow(4 * REGISTER_COUNT as u16);
    /// Each lane's own number.
    pub(super) const LANE: LaneRow = LaneRow::ADDRESS.plus(1);
    /// The index of a burst of reads or writes.
    pub(super) const BURST_INDEX: LaneRow = LaneRow::LANE.plus(1);
    /// All ones in the lanes that are selected for writing.
    const MASK: LaneRow = LaneRow::BURST_INDEX.plus(1);
    /// Stands for a source that an instruction lacks.
    pub(super) const UNDEFINED: LaneRow = LaneRow::MASK.plus(1);
    /// The first of the rows that decoding hands out.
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

/// Aligned, so that no vector of the host crosses a line of its cache.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct AlignedLanes(Lanes);

#[derive(Default)]
pub(super) struct Rows {
    rows: Box<[AlignedLanes]>,
    /// The lanes that have all ones in `LaneRow::MASK`.
    masked: u64,
}

impl Rows {
    pub(super) fn poisoned(count: usize) -> Rows {
        let mut rows = Rows {
            rows: vec![AlignedLanes([POISON; LANES]); count].into(),
            masked: 0,
        };
        rows[LaneRow::MASK] = [0; LANES];
        rows
    }

    pub(super) fn poison_registers(&mut self, registers: u32) {
        self.rows[..4 * registers as usize].fill(AlignedLanes([POISON; LANES]));
    }

    /// Gets ready to [`write`](Self::write) these lanes.
    #[inline(always)]
    pub(super) fn select(&mut self, host: HostVectors, lanes: u64) {
        if lanes != u64::MAX && lanes != self.masked {
            self.expand(host, lanes);
        }
    }

    #[inline(never)]
    fn expand(&mut self, host: HostVectors, set: u64) {
        self.masked = set;
        let mask = &mut self[LaneRow::MASK];
        host.run(
            #[inline(always)]
            move || {
                let (low, high) = mask.split_at_mut(32);
                for (bit, (low, high)) in low.iter_mut().zip(high).enumerate() {
                    *low = (set as u32 >> bit & 1).wrapping_neg();
                    *high = ((set >> 32) as u32 >> bit & 1).wrapping_neg();
                }
            },
        );
    }

    /// `values` in the selected `lanes`, and `others` in the rest. With the mask in memory the
    /// compiler blends; it would otherwise use masked stores, which some hosts take long over.
    #[inline(always)]
    pub(super) fn blend(&self, values: &Lanes, others: &Lanes, lanes: u64) -> Lanes {
        if lanes == u64::MAX {
            return *values;
        }
        debug_assert_eq!(lanes, self.masked);
        let mask = &self[LaneRow::MASK];
        lanes::each(|lane| values[lane] & mask[lane] | others[lane] & !mask[lane])
    }

    /// Changes the selected `lanes` of a row.
    #[inline(always)]
    pub(super) fn write(&mut self, row: LaneRow, values: &Lanes, lanes: u64) {
        if lanes == u64::MAX {
            self[row] = *values;
        } else {
            self[row] = self.blend(values, &self[row], lanes);
        }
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
