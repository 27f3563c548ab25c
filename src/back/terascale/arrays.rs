//! The layout of a kernel's private arrays, in registers or in scratch memory.
//!
//! An index selects a register or an element of scratch memory, and both have four channels. So
//! access is fastest if an array uses one channel. A longer array is *packed* into all four, and
//! each access then selects the channel too.

use super::chip::ChipInfo;
use crate::back::ir::error::CodegenError;
use crate::back::terascale::ir::{PReg, RegisterArray};
use crate::isa::terascale::arrays::FIRST_ELEMENT;

/// The private address of scratch memory, which lies above those of the registers.
const SCRATCH_ADDRESS: u32 = 1 << 20;
/// The registers that packed arrays leave free for computation.
const WORKING_REGISTERS: u32 = 4;

/// The private arrays of a kernel.
pub(crate) struct ArraySizes {
    /// The size and the alignment of each, in words.
    pub sizes: Vec<(u32, u32)>,
    /// Whether one pointer may point into several, so that they must share their storage.
    pub is_mixed: bool,
    /// The registers in which a shader's inputs arrive.
    pub inputs: u8,
}

/// Memory that holds private arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ArrayStorage {
    /// `None` for scratch memory. If it is packed, these are its channel x.
    pub(super) registers: Option<RegisterArray>,
    pub(super) is_packed: bool,
}

impl ArrayStorage {
    /// The private address of its first word. Unless it is packed, addresses run through one
    /// channel of all registers, and then through the next.
    pub(super) fn address(self) -> u32 {
        let Some(RegisterArray { first, .. }) = self.registers else {
            return SCRATCH_ADDRESS;
        };
        match self.is_packed {
            true => 16 * u32::from(first.register),
            false => 4 * (u32::from(first.channel) << 7 | u32::from(first.register)),
        }
    }

    /// The registers of one of its channels.
    pub(super) fn column(self, channel: u8) -> Option<RegisterArray> {
        let mut column = self.registers?;
        column.first.channel += channel;
        Some(column)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ArrayLayout {
    /// The storage and the address of each array.
    pub arrays: Vec<(ArrayStorage, u32)>,
    pub(super) scratch_elements: u32,
}

impl ArrayLayout {
    /// The registers that it takes. Some may come twice.
    pub(super) fn columns(&self) -> impl Iterator<Item = RegisterArray> {
        let channels = |storage: ArrayStorage| if storage.is_packed { 0..4 } else { 0..1 };
        let storages = self.arrays.iter().map(|it| it.0);
        storages.flat_map(move |storage| channels(storage).filter_map(move |it| storage.column(it)))
    }
}

impl ArraySizes {
    /// The first register for arrays. The one after the inputs may hold the next-block variable.
    fn first_register(&self) -> u32 {
        u32::from(FIRST_ELEMENT).max(u32::from(self.inputs) + 1)
    }

    /// `None` if they do not fit in that many registers.
    pub(super) fn in_registers(&self, registers: u32) -> Option<ArrayLayout> {
        let columns: Option<_> = self.in_columns(registers).into_iter().collect();
        let arrays = columns.or_else(|| {
            let end = registers.saturating_sub(WORKING_REGISTERS);
            self.together(true, 0, end)
        })?;
        Some(ArrayLayout {
            arrays,
            scratch_elements: 0,
        })
    }

    /// Arrays that do not fit in one channel of that many `registers` go to scratch memory.
    pub(super) fn with_scratch(
        &self,
        chip: &ChipInfo,
        registers: u32,
    ) -> Result<ArrayLayout, CodegenError> {
        let columns = self.in_columns(registers);
        let rest = self.sizes.iter().zip(&columns).filter(|it| it.1.is_none());
        let (starts, words) = in_a_row(rest.map(|it| *it.0), 0);
        // If possible, leave half of scratch memory for spills.
        let is_packed = words > chip.scratch_elements / 2;
        let scratch_elements = words.div_ceil(if is_packed { 4 } else { 1 });
        if scratch_elements > chip.scratch_elements {
            return Err(CodegenError::PrivateMemory(16 * chip.scratch_elements));
        }
        let scratch = ArrayStorage {
            registers: None,
            is_packed,
        };
        let mut in_scratch = starts
            .into_iter()
            .map(|it| (scratch, SCRATCH_ADDRESS + 4 * it));
        let arrays = columns
            .into_iter()
            .filter_map(|it| it.or_else(|| in_scratch.next()));
        Ok(ArrayLayout {
            arrays: arrays.collect(),
            scratch_elements,
        })
    }

    /// Puts each array in one channel below register `end`, or gives `None` for it.
    fn in_columns(&self, end: u32) -> Vec<Option<(ArrayStorage, u32)>> {
        if self.is_mixed {
            let none = || vec![None; self.sizes.len()];
            return (self.together(false, 3, end))
                .map_or_else(none, |it| it.into_iter().map(Some).collect());
        }
        let mut ends = [self.first_register(); 4];
        let place = |&(words, alignment): &(u32, u32)| {
            let start = |channel: u8| ends[usize::from(channel)].next_multiple_of(alignment);
            let fits = |&it: &u8| start(it).saturating_add(words) <= end;
            // Channel x is used last, since every write needs it.
            let others = [3, 2, 1].into_iter().filter(fits);
            let channel = others
                .min_by_key(|&it| start(it))
                .or(Some(0).filter(fits))?;
            let first = start(channel);
            ends[usize::from(channel)] = first + words;
            let storage = storage_in(first..first + words, channel, false);
            Some((storage, storage.address()))
        };
        self.sizes.iter().map(place).collect()
    }

    /// Puts all arrays in one storage, if that ends below register `end`.
    fn together(&self, is_packed: bool, channel: u8, end: u32) -> Option<Vec<(ArrayStorage, u32)>> {
        let (first, width) = (self.first_register(), if is_packed { 4 } else { 1 });
        let (starts, words) = in_a_row(self.sizes.iter().copied(), first * width);
        let registers = Some(first..words.div_ceil(width)).filter(|it| it.end <= end)?;
        let storage = storage_in(registers, channel, is_packed);
        let place = |start| (storage, storage.address() + 4 * (start - first * width));
        Some(starts.into_iter().map(place).collect())
    }
}

fn storage_in(registers: std::ops::Range<u32>, channel: u8, is_packed: bool) -> ArrayStorage {
    let (register, length) = (registers.start as u8, registers.len() as u8);
    let first = PReg { register, channel };
    ArrayStorage {
        registers: Some(RegisterArray { first, length }),
        is_packed,
    }
}

/// Lays the arrays out in a row from the word `end`. Returns the start of each, and the new end.
fn in_a_row(sizes: impl Iterator<Item = (u32, u32)>, mut end: u32) -> (Vec<u32>, u32) {
    let start = |(words, alignment): (u32, u32)| {
        let start = end.checked_next_multiple_of(alignment).unwrap_or(end);
        end = start.saturating_add(words);
        start
    };
    (sizes.map(start).collect(), end)
}
