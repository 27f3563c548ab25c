//! The windows on constant buffers that an ALU clause locks in the constant cache.

use crate::isa::terascale::operand::CACHE_LINE;

/// The constant cache lines that a window locks, which is also its `KCACHE_MODE`.
pub(super) const WINDOW_LINES: u32 = 2;
const WINDOW_CONSTANTS: u32 = WINDOW_LINES * CACHE_LINE;

/// Windows never overlap, so each constant is in exactly one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct CacheWindow {
    /// `None` for a kernel's arguments.
    pub buffer: Option<u8>,
    pub number: u8,
}

impl CacheWindow {
    /// The window that holds a word, and the index there of that word's constant.
    pub fn around(buffer: Option<u8>, word: u16) -> (CacheWindow, u16) {
        let constant = u32::from(word / 4);
        let number = (constant / WINDOW_CONSTANTS) as u8;
        (
            CacheWindow { buffer, number },
            (constant % WINDOW_CONSTANTS) as u16,
        )
    }
}

/// What `KC0` and `KC1` stand for, in a bundle or in a clause.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct CacheWindows(pub [Option<CacheWindow>; 2]);

impl CacheWindows {
    /// The place of `window`, if it has one or one is free.
    pub fn lock(&mut self, window: CacheWindow) -> Option<usize> {
        // The arguments fit in two windows, so each keeps its own place.
        let first = usize::from(window.buffer.is_none() && window.number == 1);
        let find = |wanted| {
            [first, 1 - first]
                .into_iter()
                .find(|&it| self.0[it] == wanted)
        };
        let place = find(Some(window)).or(find(None))?;
        self.0[place] = Some(window);
        Some(place)
    }

    /// These and `others`, if they fit together.
    pub fn with(mut self, others: CacheWindows) -> Option<CacheWindows> {
        (others.0.into_iter().flatten()).try_for_each(|it| self.lock(it).map(drop))?;
        Some(self)
    }

    /// Whether `all`, which has each of these, has them in the other places.
    pub fn are_swapped_in(self, all: CacheWindows) -> bool {
        (self.0.iter().zip(all.0)).any(|(own, other)| own.is_some() && *own != other)
    }
}
