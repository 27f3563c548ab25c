//! A log of a work-group's writes to global memory, for detecting stale reads.
//!
//! TeraScale's writes bypass the caches that it reads through. A kernel sees such a write only if
//! the writer has waited for its acknowledgement and the read is uncached (Evergreen manual, pp. 39
//! and 102). A write through the colour cache is visible only through that cache, and is not
//! ordered with writes that bypass it. The log has a fixed size and forgets old writes, so it may
//! miss a stale read, but never reports a valid one.

use std::ops::Range;

use super::local::MAX_WAVES;

/// The words that the log can hold.
const ENTRIES: usize = 1 << 13;

/// The sequence number, within its wave, of the acknowledgement that covers a write.
pub(super) type Ticket = u32;

/// The ticket of a write that asks for no acknowledgement.
pub(super) const UNACKNOWLEDGED: Ticket = Ticket::MAX;

#[derive(Clone, Copy, Default)]
struct WrittenWord {
    /// Its address in words.
    word: u64,
    /// The group that wrote it. An earlier group's entry is ignored.
    group: u32,
    ticket: Ticket,
    wave: u8,
    /// A bit for each byte that was written.
    bytes: u8,
    /// Whether it went through the colour cache.
    is_cached: bool,
}

#[derive(Default)]
pub(super) struct WriteLog {
    /// Empty until the first write.
    entries: Vec<WrittenWord>,
    group: u32,
    /// The addresses from the lowest write of the group to the highest.
    span: Range<u64>,
    /// For each wave, the last ticket that it has waited for.
    awaited: [Ticket; MAX_WAVES as usize],
}

impl WriteLog {
    pub(super) fn start_group(&mut self) {
        self.group = self.group.wrapping_add(1);
        if self.group == 0 {
            self.entries.clear();
        }
        self.span = 0..0;
        self.awaited = Default::default();
    }

    /// Notes that `wave` wrote some `bytes` of the word at `address`.
    #[inline]
    pub(super) fn add(&mut self, address: u64, bytes: u8, wave: u32, ticket: Ticket) {
        if self.span.is_empty() {
            self.entries.resize(ENTRIES, WrittenWord::default());
            self.span = address..address;
        }
        self.span = self.span.start.min(address)..self.span.end.max(address.saturating_add(4));
        let (word, group) = (address / 4, self.group);
        let entry = &mut self.entries[place(word)];
        let is_known = (entry.word, entry.group) == (word, group);
        *entry = WrittenWord {
            word,
            group,
            ticket,
            wave: wave as u8,
            bytes: bytes | if is_known { entry.bytes } else { 0 },
            is_cached: false,
        };
    }

    /// As [`add`](Self::add), for a write through the colour cache.
    #[inline]
    pub(super) fn add_cached(&mut self, address: u64, bytes: u8, wave: u32, ticket: Ticket) {
        self.add(address, bytes, wave, ticket);
        self.entries[place(address / 4)].is_cached = true;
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

    /// The wave and the ticket of the group's last write to the word at `address`.
    #[inline]
    pub(super) fn last_write(&self, address: u64) -> Option<(u32, Ticket)> {
        let entry = self.entry(address)?;
        Some((entry.wave.into(), entry.ticket))
    }

    /// If the group wrote the word at `address`: whether that went through the colour cache.
    #[inline]
    pub(super) fn is_cached(&self, address: u64) -> Option<bool> {
        Some(self.entry(address)?.is_cached)
    }

    #[inline]
    fn entry(&self, address: u64) -> Option<&WrittenWord> {
        let word = address / 4;
        let entry = self.entries.get(place(word))?;
        let is_own = (entry.word, entry.group) == (word, self.group);
        (is_own && self.span.contains(&address)).then_some(entry)
    }

    /// If the group wrote one of the `length` bytes at `address`, which lie in one word: whether the
    /// writer has waited for the acknowledgement.
    #[inline]
    pub(super) fn is_awaited(&self, address: u64, length: u32) -> Option<bool> {
        let bytes = ((1 << length) - 1) << (address % 4);
        self.entry(address).filter(|it| it.bytes & bytes != 0)?;
        let (wave, ticket) = self.last_write(address)?;
        Some(ticket <= self.awaited[wave as usize])
    }
}

/// The hash: consecutive words get consecutive entries, and aligned buffers do not collide.
fn place(word: u64) -> usize {
    let page = word / ENTRIES as u64;
    word.wrapping_add(page.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize % ENTRIES
}
