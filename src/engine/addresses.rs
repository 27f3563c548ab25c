//! Hands out a region's addresses, in time that does not follow the number of buffers.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// Buffers are at least this far apart, so that a stray access hits nothing.
pub(super) const GUARD: u64 = 64 << 10;

/// Past this many buffers the guard is narrow, or guards would fill TeraScale's 4 GiB.
const MAX_WIDE_GUARDS: usize = 2048;
const NARROW_GUARD: u64 = 2 << 10;

/// A best-fit allocator.
pub(super) struct AddressAllocator {
    /// The addresses above every buffer and its guard.
    top: Range<u64>,
    /// The size of each hole below those, by its start. No two touch.
    holes: BTreeMap<u64, u64>,
    /// The same holes, as size and start.
    by_size: BTreeSet<(u64, u64)>,
    buffers: usize,
}

impl AddressAllocator {
    pub(super) fn new(region: Range<u64>) -> Self {
        AddressAllocator {
            top: region,
            holes: BTreeMap::new(),
            by_size: BTreeSet::new(),
            buffers: 0,
        }
    }

    /// The end of the addresses that are in use.
    pub(super) fn used_end(&self) -> u64 {
        self.top.start
    }

    /// Addresses for a buffer of `size` bytes and the guard after it.
    pub(super) fn take(&mut self, size: u64) -> Option<Range<u64>> {
        let guard = if self.buffers < MAX_WIDE_GUARDS {
            GUARD
        } else {
            NARROW_GUARD
        };
        let size = size.checked_add(guard)?.checked_next_multiple_of(guard)?;
        let start = match self.by_size.range((size, 0)..).next() {
            Some(&(room, start)) => {
                self.remove_hole(start);
                if room > size {
                    self.add_hole(start + size..start + room);
                }
                start
            }
            None if size <= self.top.end - self.top.start => {
                self.top.start += size;
                self.top.start - size
            }
            None => return None,
        };
        self.buffers += 1;
        Some(start..start + size)
    }

    /// Takes back what [`take`](Self::take) has returned.
    pub(super) fn release(&mut self, Range { mut start, mut end }: Range<u64>) {
        self.buffers -= 1;
        if let Some((&before, &size)) = self.holes.range(..start).next_back()
            && before + size == start
        {
            start -= self.remove_hole(before);
        }
        end += self.remove_hole(end);
        if end == self.top.start {
            self.top.start = start;
        } else {
            self.add_hole(start..end);
        }
    }

    fn add_hole(&mut self, Range { start, end }: Range<u64>) {
        self.holes.insert(start, end - start);
        self.by_size.insert((end - start, start));
    }

    /// Returns the size of the hole that started there, or 0.
    fn remove_hole(&mut self, start: u64) -> u64 {
        let size = self.holes.remove(&start).unwrap_or(0);
        self.by_size.remove(&(size, start));
        size
    }
}
