//! A log of a work-group's writes to global memory, for detecting stale reads.
//!
//! TeraScale's writes bypass the caches that it reads through. A kernel sees such a write only if
//! the writer has waited for its acknowledgement and the read is uncached (Evergreen manual, pp. 39
//! and 102). A write through the colour cache is visible only through that cache, and is not
//! ordered with writes that bypass it. The log has a fixed size and forgets old writes, so it may
//! miss a stale read, but never reports a valid one.
//!
//! Most kernels never read what they write. So a whole wave's writes are only queued, and are
//! entered word by word when something looks there.

use std::ops::Range;

use super::lanes::{self, Lanes};
use super::local::MAX_WAVES;

/// The words that the log can hold.
const ENTRIES: usize = 1 << 13;

/// The most writes of whole waves that are queued.
const MAX_QUEUED: usize = 64;

/// The sequence number, within its wave, of the acknowledgement that covers a write.
pub(super) type Ticket = u32;

/// The ticket of a write that asks for no acknowledgement.
pub(super) const UNACKNOWLEDGED: Ticket = Ticket::MAX;

/// Which wave wrote, and how.
#[derive(Clone, Copy, Default)]
pub(super) struct Writer {
    pub(super) wave: u8,
    pub(super) ticket: Ticket,
    /// Whether the write went through the colour cache.
    pub(super) is_cached: bool,
}

/// Each of `lanes` wrote some `bits` of the word with its index from `address`.
pub(super) struct WaveWrite {
    pub(super) address: u64,
    pub(super) indices: Lanes,
    pub(super) bits: Lanes,
    pub(super) lanes: u64,
    pub(super) by: Writer,
}

#[derive(Clone, Copy, Default)]
struct WrittenWord {
    /// Its address in words.
    word: u64,
    /// The group that wrote it. An earlier group's entry is ignored.
    group: u32,
    bits: u32,
    by: Writer,
}

#[derive(Default)]
pub(super) struct WriteLog {
    /// Empty until the first is needed.
    entries: Vec<WrittenWord>,
    queued: Vec<WaveWrite>,
    group: u32,
    /// The addresses from the lowest write of the group to the highest.
    span: Range<u64>,
    /// Whether the group has written past the colour cache, and whether through it.
    paths: [bool; 2],
    /// For each wave, the last ticket that it has waited for.
    awaited: [Ticket; MAX_WAVES as usize],
}

impl WriteLog {
    pub(super) fn start_group(&mut self) {
        self.group = self.group.wrapping_add(1);
        if self.group == 0 {
            self.entries.clear();
        }
        self.queued.clear();
        (self.span, self.paths, self.awaited) = Default::default();
    }

    /// Notes a write to some `bits` of the word at `address`.
    #[inline]
    pub(super) fn add(&mut self, address: u64, bits: u32, by: Writer) {
        self.cover(address..address.saturating_add(4), by);
        self.enter_queued();
        self.enter(address, bits, by);
    }

    /// Notes that some of these addresses are written.
    #[inline]
    pub(super) fn cover(&mut self, Range { start, end }: Range<u64>, by: Writer) {
        self.paths[usize::from(by.is_cached)] = true;
        self.span = match self.span.is_empty() {
            true => start..end,
            false => self.span.start.min(start)..self.span.end.max(end),
        };
    }

    /// Its addresses must be [covered](Self::cover).
    #[inline(always)]
    pub(super) fn add_wave(&mut self, write: WaveWrite) {
        if self.queued.len() == MAX_QUEUED {
            self.enter_queued();
        }
        self.queued.push(write);
    }

    #[inline]
    fn enter_queued(&mut self) {
        if !self.queued.is_empty() {
            self.enter_each_queued();
        }
    }

    #[inline(never)]
    fn enter_each_queued(&mut self) {
        let mut queued = std::mem::take(&mut self.queued);
        for write in &queued {
            for lane in lanes::members(write.lanes) {
                let address = write.address + 4 * u64::from(write.indices[lane]);
                self.enter(address, write.bits[lane], write.by);
            }
        }
        queued.clear();
        self.queued = queued;
    }

    #[inline(always)]
    fn enter(&mut self, address: u64, bits: u32, by: Writer) {
        if bits == 0 {
            return;
        } else if self.entries.is_empty() {
            self.entries.resize(ENTRIES, WrittenWord::default());
        }
        let (word, group) = (address / 4, self.group);
        let entry = &mut self.entries[place(word)];
        let is_known = (entry.word, entry.group) == (word, group);
        let bits = bits | if is_known { entry.bits } else { 0 };
        *entry = WrittenWord {
            word,
            group,
            bits,
            by,
        };
    }

    pub(super) fn wait(&mut self, wave: u32, ticket: Ticket) {
        let awaited = &mut self.awaited[wave as usize];
        *awaited = ticket.max(*awaited);
    }

    /// False if the group has written none of these addresses.
    #[inline]
    pub(super) fn may_have(&self, addresses: Range<u64>) -> bool {
        addresses.start < self.span.end && self.span.start < addresses.end
    }

    /// False if the group has written none of these addresses on the other path than `by`'s.
    #[inline]
    pub(super) fn may_have_on_other_path(&self, addresses: Range<u64>, by: Writer) -> bool {
        self.paths[usize::from(!by.is_cached)] && self.may_have(addresses)
    }

    /// Whether the group wrote one of the `count` words from any of these indices on.
    #[inline(never)]
    pub(super) fn has_any(&mut self, address: u64, indices: &Lanes, count: usize) -> bool {
        let mut words = (indices.iter()).flat_map(|&first| (first.into()..).take(count));
        words.any(|index: u64| self.entry(address + 4 * index).is_some())
    }

    /// The group's last write to the word at `address`.
    #[inline]
    pub(super) fn last_write(&mut self, address: u64) -> Option<Writer> {
        Some(self.entry(address)?.by)
    }

    #[inline(always)]
    fn entry(&mut self, address: u64) -> Option<WrittenWord> {
        if !self.span.contains(&address) {
            return None;
        }
        self.enter_queued();
        let word = address / 4;
        let entry = *self.entries.get(place(word))?;
        ((entry.word, entry.group) == (word, self.group)).then_some(entry)
    }

    /// If the group wrote one of the `length` bytes at `address`, which lie in one word: the last
    /// write there, and whether its wave has waited for the acknowledgement.
    #[inline]
    pub(super) fn acknowledgement(&mut self, address: u64, length: u32) -> Option<(Writer, bool)> {
        let bits = u32::MAX >> (32 - 8 * length) << (8 * (address % 4));
        let by = self.entry(address).filter(|it| it.bits & bits != 0)?.by;
        Some((by, by.ticket <= self.awaited[usize::from(by.wave)]))
    }
}

/// The hash: consecutive words get consecutive entries, and aligned buffers do not collide.
#[inline]
fn place(word: u64) -> usize {
    let page = word / ENTRIES as u64;
    word.wrapping_add(page.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize % ENTRIES
}
