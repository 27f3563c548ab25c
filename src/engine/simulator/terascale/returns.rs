//! The return buffer, to which a global atomic writes the old value.
//!
//! While a work-item runs it has a word to itself, which only that work-item reads. So a device gives it
//! no storage, and each group keeps the words that it has written.

use std::sync::atomic::Ordering::Relaxed;

use super::running::RunningWave;
use super::setup::SlotBuffer;
use super::unsupported::not_simulated;
use crate::engine::simulator::write_log::Ticket;
use crate::runtime::{Access, Fault};

/// Far more words than a group has work-items.
const MAX_GROUP_WORDS: usize = 1 << 16;

impl RunningWave<'_, '_> {
    pub(super) fn write_return(
        &mut self,
        buffer: &SlotBuffer,
        index: u32,
        old: u32,
        ticket: Ticket,
    ) -> Result<(), Fault> {
        let (memory, offset) = (self.setup.memory, index.wrapping_mul(4));
        let address = buffer.addresses.start + u64::from(offset);
        if !memory.returns.contains(&address) {
            let (mapped, byte) = buffer.find(memory, Access::Write, offset, 4)?;
            mapped.words()[byte / 4].store(old, Relaxed);
        } else if self.group.returned.len() < MAX_GROUP_WORDS {
            self.group.returned.insert(address, old);
        } else {
            return Err(not_simulated(
                "this group",
                "which uses too many words of the return buffer",
            ));
        }
        let by = self.writer(ticket, false);
        self.group.written.add(address, u32::MAX, by);
        Ok(())
    }

    /// The word with the byte at `offset` in `buffer`, if the group keeps it.
    #[inline]
    pub(super) fn returned(&self, buffer: &SlotBuffer, offset: u32) -> Option<u32> {
        let address = buffer.addresses.start.checked_add(offset.into())?;
        let is_kept =
            self.setup.memory.returns.contains(&address) && address < buffer.addresses.end;
        is_kept.then(|| self.group.returned.get(&(address & !3)).copied())?
    }
}
