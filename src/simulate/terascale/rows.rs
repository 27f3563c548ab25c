//! A wave's values. Each channel of a register, and each value on its way between instructions, is
//! a row with a word for each lane.

use std::ops::{Index, IndexMut};

use crate::isa::terascale::operand::{REGISTER_COUNT, RegisterChannel};
use crate::simulate::lanes::{LANES, Lanes};
use crate::simulate::wave::POISON;

/// The number of a row. The registers come first, a row for each channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Row(pub(super) u16);

impl Row {
    /// The address register, `AR`.
    pub(super) const ADDRESS: Row = Row(4 * REGISTER_COUNT as u16);
    /// Each lane's own number.
    pub(super) const LANE: Row = Row::ADDRESS.plus(1);
    /// The index of a burst of reads or writes.
    pub(super) const BURST_INDEX: Row = Row::LANE.plus(1);
    /// Stands for a source that an instruction lacks.
    pub(super) const UNDEFINED: Row = Row::BURST_INDEX.plus(1);
    /// The first of the rows that decoding hands out.
    pub(super) const FIRST_FREE: Row = Row::UNDEFINED.plus(1);

    pub(super) const fn plus(self, rows: u16) -> Row {
        Row(self.0 + rows)
    }

    pub(super) fn of(register: u32, channel: u32) -> Row {
        Row((4 * register + channel) as u16)
    }

    pub(super) fn register(self) -> Option<RegisterChannel> {
        (self.0 < Row::ADDRESS.0).then_some(RegisterChannel {
            number: (self.0 / 4) as u8,
            channel: (self.0 % 4) as u8,
            relative: false,
        })
    }
}

impl From<RegisterChannel> for Row {
    fn from(register: RegisterChannel) -> Row {
        Row::of(register.number.into(), register.channel.into())
    }
}

/// Aligned, so that no vector of the host crosses a line of its cache.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct AlignedLanes(Lanes);

#[derive(Default)]
pub(super) struct Rows(Box<[AlignedLanes]>);

impl Rows {
    pub(super) fn poisoned(count: usize) -> Rows {
        Rows(vec![AlignedLanes([POISON; LANES]); count].into())
    }

    pub(super) fn poison_registers(&mut self, registers: u32) {
        self.0[..4 * registers as usize].fill(AlignedLanes([POISON; LANES]));
    }
}

impl Index<Row> for Rows {
    type Output = Lanes;

    #[inline(always)]
    fn index(&self, row: Row) -> &Lanes {
        &self.0[usize::from(row.0)].0
    }
}

impl IndexMut<Row> for Rows {
    #[inline(always)]
    fn index_mut(&mut self, row: Row) -> &mut Lanes {
        &mut self.0[usize::from(row.0)].0
    }
}
