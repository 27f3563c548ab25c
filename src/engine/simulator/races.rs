//! Detects races on global memory.
//!
//! It relies on one thread running the groups in order, and a group's waves in *turns* from barrier to
//! barrier. So the number of the turn that last used a word tells which of its accesses are unordered
//! with the running wave's.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;

use super::memory::MappedBuffer;
use crate::runtime::{Access, Fault};

const PAGE_WORDS: usize = 256;

/// What a work-item does to some bytes of a word.
#[derive(Clone, Copy)]
pub(super) enum WordUse {
    Read,
    /// A read of the whole word, which the compiler may have widened from any of its bytes.
    WidenedRead,
    Atomic,
    /// A plain store, with the value in its place in the word.
    Store(u32),
}

/// A bit for each byte that was read or updated atomically, then one for each byte that a plain store
/// changed, and then [`WIDENED`].
type Uses = u16;

const CHANGED: u32 = 4;
const WIDENED: Uses = 1 << 8;

/// The accesses to a word, as seen from the turn that used it last.
#[derive(Clone, Copy, Default)]
struct WordHistory {
    turn: u32,
    in_turn: Uses,
    /// By the group's other waves, since the last barrier.
    since_barrier: Uses,
    before_barrier: Uses,
    other_groups: Uses,
}

#[derive(Default)]
pub(super) struct RaceDetector {
    /// By the host's address, so that two buffers over one memory share their histories.
    pages: FxHashMap<usize, Box<[WordHistory; PAGE_WORDS]>>,
    turn: u32,
    /// The last turns before the latest barrier, and before the group.
    barrier: u32,
    group: u32,
}

impl RaceDetector {
    pub(super) fn start_group(&mut self) {
        (self.group, self.barrier) = (self.turn, self.turn);
    }

    pub(super) fn pass_barrier(&mut self) {
        self.barrier = self.turn;
    }

    pub(super) fn start_turn(&mut self) {
        if self.turn == u32::MAX {
            // Forgetting may miss a race, but invents none.
            *self = RaceDetector::default();
        }
        self.turn += 1;
    }

    /// Notes an access to the `bits` of the word that has the byte at `offset`, before it takes place.
    pub(super) fn check(
        &mut self,
        buffer: &MappedBuffer,
        offset: usize,
        bits: u32,
        how: WordUse,
    ) -> Result<(), Fault> {
        if !buffer.is_writable {
            return Ok(());
        }
        let word = &buffer.words()[offset / 4];
        let bytes = (0..4).fold(0, |all, n| {
            all | Uses::from(bits >> (8 * n) & 0xff != 0) << n
        });
        let history = self.history(word);
        let unordered = history.since_barrier | history.other_groups;
        // If this wave stored the bytes too, then either the values agreed or the store has faulted.
        let foreign = bytes << CHANGED & !(history.in_turn | history.before_barrier);
        let (uses, conflicts) = match how {
            WordUse::Read | WordUse::Atomic => (bytes, foreign),
            WordUse::WidenedRead if unordered & foreign == bytes << CHANGED => (WIDENED, foreign),
            WordUse::WidenedRead => (WIDENED, 0),
            // Kernels often have every work-item store the same value, which is right in any order.
            WordUse::Store(value) if (value ^ word.load(Relaxed)) & bits == 0 => {
                (bytes | unordered & bytes << CHANGED, 0)
            }
            WordUse::Store(_) => {
                let widened = if bits == u32::MAX { WIDENED } else { 0 };
                (bytes << CHANGED, bytes | bytes << CHANGED | widened)
            }
        };
        history.in_turn |= uses;
        if unordered & conflicts == 0 {
            return Ok(());
        }
        Err(Fault::GlobalRace {
            access: match how {
                WordUse::Read | WordUse::WidenedRead => Access::Read,
                WordUse::Atomic | WordUse::Store(_) => Access::Write,
            },
            offset: offset as u64 / 4 * 4 + u64::from(bits.trailing_zeros() / 8),
            object: buffer.name.clone(),
            is_within_group: history.other_groups & conflicts == 0,
        })
    }

    /// The history of `word`, brought up to the running turn.
    fn history(&mut self, word: &AtomicU32) -> &mut WordHistory {
        let number = word.as_ptr().addr() / 4;
        let page = self.pages.entry(number / PAGE_WORDS);
        let page = page.or_insert_with(|| Box::new([WordHistory::default(); _]));
        let history = &mut page[number % PAGE_WORDS];
        if history.turn != self.turn {
            history.since_barrier |= std::mem::take(&mut history.in_turn);
            if history.turn <= self.barrier {
                history.before_barrier |= std::mem::take(&mut history.since_barrier);
            }
            if history.turn <= self.group {
                history.other_groups |= std::mem::take(&mut history.before_barrier);
            }
            history.turn = self.turn;
        }
        history
    }
}
