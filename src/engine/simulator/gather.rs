//! Reads a word for each lane from one array.

use super::lanes::{self, AlignedLanes, LANES, Lanes};
use super::simd::HostVectors;

/// The words that a wave's lanes access. Most have a pattern that takes fewer loads.
///
/// One is reused for every access, since the compiler would copy a new one around.
#[derive(Default)]
pub(super) struct Gather {
    /// An inactive lane repeats an active one.
    pub(super) indices: AlignedLanes,
    /// Where each lane's bytes start in its word, if they are fewer than 4.
    pub(super) first_bits: AlignedLanes,
    pub(super) lanes: u64,
    pub(super) bytes: u32,
    pattern: Pattern,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Pattern {
    Consecutive,
    /// Each eight lanes share an index, as when it depends only on a work-item's row.
    ByRow,
    /// Each sixteen lanes have the same indices, as when they depend only on the column.
    ByColumn,
    #[default]
    Scattered,
}

/// The integer that a load takes from what a lane accesses.
#[derive(Clone, Copy)]
pub(super) struct Component {
    /// Its distance in bytes from the lane's address, and its size.
    pub(super) offset: u32,
    pub(super) bytes: u32,
    pub(super) is_signed: bool,
}

impl Gather {
    /// Lets each of `lanes` access `bytes` at its place, which counts bytes too. Returns `None` if one
    /// is misaligned, or is not in the first `words`.
    #[inline(always)]
    pub(super) fn aim(
        &mut self,
        host: HostVectors,
        (lanes, places): (u64, &Lanes),
        bytes: u32,
        words: usize,
    ) -> Option<()> {
        // A misaligned place gives an index past the end.
        let kept = u32::MAX >> 2 | (bytes - 1) << 30;
        let indices = lanes::each(|lane| places[lane].rotate_right(2) & kept);
        let last = words.min(1 << 30).checked_sub(1)? as u32;
        if host.any_above([&indices], last, |index| index) {
            return None;
        }
        (self.indices.0, self.lanes, self.bytes) = (indices, lanes, bytes);
        if bytes < 4 {
            self.first_bits.0 = lanes::each(|lane| 8 * (places[lane] % 4));
        }
        // Where some lanes are inactive, a pattern is too rare to look for.
        self.pattern = match lanes {
            u64::MAX => Pattern::of(&self.indices.0),
            _ => Pattern::Scattered,
        };
        Some(())
    }

    /// The words that the next wave will probably read, if there are such.
    #[inline(always)]
    pub(super) fn following<'w, T>(&self, words: &'w [T]) -> Option<&'w Lanes<T>> {
        let first = (self.pattern == Pattern::Consecutive).then_some(self.indices.0[0] as usize)?;
        words.get(first + LANES..)?.first_chunk()
    }

    /// Loads into the active lanes. `words` must have all that the component lies in.
    #[inline(always)]
    pub(super) fn load<T>(
        &self,
        host: HostVectors,
        (words, value): (&[T], impl Fn(&T) -> u32),
        component: Component,
        into: &mut Lanes,
    ) {
        let words = &words[component.offset as usize / 4..];
        if self.lanes == u64::MAX && component.bytes == 4 {
            return self.read(words, value, into);
        }
        let mut values = [0; LANES];
        self.read(words, value, &mut values);
        if self.bytes < 4 {
            values = lanes::each(|lane| values[lane] >> (self.first_bits.0[lane] % 32));
        }
        if component.bytes < 4 {
            let (first_bit, bytes) = (8 * (component.offset % 4), component.bytes);
            values =
                lanes::each(|lane| extend(values[lane] >> first_bit, bytes, component.is_signed));
        }
        host.merge(self.lanes, into, &values);
    }

    #[inline(always)]
    fn read<T>(&self, words: &[T], value: impl Fn(&T) -> u32, into: &mut Lanes) {
        let indices = &self.indices.0;
        match self.pattern {
            Pattern::Consecutive => {
                let from = &words[indices[0] as usize..][..LANES];
                for (word, from) in into.iter_mut().zip(from) {
                    *word = value(from);
                }
            }
            Pattern::ByRow => lanes::unrolled(
                #[inline(always)]
                |row| into.as_chunks_mut().0[row] = [value(&words[indices[8 * row] as usize]); 8],
            ),
            Pattern::ByColumn => {
                read_each::<16, T>(indices, words, value, into);
                let [first, rest @ ..] = into.as_chunks_mut::<16>().0 else {
                    return;
                };
                rest.fill(*first);
            }
            Pattern::Scattered => read_each::<LANES, T>(indices, words, value, into),
        }
    }
}

/// Reads for the first `COUNT` lanes. It is out of line, since it has no use for vectors.
#[inline(never)]
fn read_each<const COUNT: usize, T>(
    indices: &Lanes,
    words: &[T],
    value: impl Fn(&T) -> u32,
    into: &mut Lanes,
) {
    for eight in 0..COUNT / 8 {
        lanes::unrolled(|it| {
            into[8 * eight + it] = value(&words[indices[8 * eight + it] as usize])
        });
    }
}

impl Pattern {
    #[inline(always)]
    fn of(indices: &Lanes) -> Pattern {
        // The last lane alone rules out most.
        let (first, last) = (indices[0], indices[LANES - 1]);
        if last.wrapping_sub(first) == LANES as u32 - 1
            && agree(LANES, |lane| [indices[lane], first + lane as u32])
        {
            Pattern::Consecutive
        } else if last == indices[LANES - 8]
            && agree(LANES, |lane| [indices[lane], indices[lane & !7]])
        {
            Pattern::ByRow
        } else if last == indices[15]
            && agree(LANES - 16, |lane| [indices[lane], indices[lane + 16]])
        {
            Pattern::ByColumn
        } else {
            Pattern::Scattered
        }
    }
}

/// Zero-extends or sign-extends the low `bytes` of a word.
#[inline(always)]
pub(super) fn extend(word: u32, bytes: u32, is_signed: bool) -> u32 {
    let unused = 32 - 8 * bytes;
    ((word << unused) as i32 >> unused) as u32 & u32::MAX >> if is_signed { 0 } else { unused }
}

/// Whether the pair of each of the first `count` lanes is equal.
#[inline(always)]
fn agree(count: usize, pair: impl Fn(usize) -> [u32; 2]) -> bool {
    let mut differences = 0;
    for lane in 0..count {
        let [a, b] = pair(lane);
        differences |= a ^ b;
    }
    differences == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_reads_what_each_lane_would() {
        let words = Vec::from_iter((0..200).map(|it| it * it));
        let (mut gather, host) = (Gather::default(), HostVectors::detect());
        let whole = Component {
            offset: 0,
            bytes: 4,
            is_signed: false,
        };
        let lane_by_lane = |index: fn(u32) -> u32| lanes::each(|lane| index(lane as u32));
        for (regular, pattern) in [
            (lane_by_lane(|lane| 9 + lane), Pattern::Consecutive),
            (lane_by_lane(|lane| 3 * (lane / 8)), Pattern::ByRow),
            (lane_by_lane(|lane| 4 * (lane % 16)), Pattern::ByColumn),
            (lane_by_lane(|lane| 3 * lane), Pattern::Scattered),
        ] {
            assert_eq!(Pattern::of(&regular), pattern);
            // The last turn leaves the pattern whole.
            for odd in 0..=LANES {
                let indices = lanes::each(|lane| if lane == odd { 199 } else { regular[lane] });
                let at = (u64::MAX, &indices.map(|it| 4 * it));
                let (last, mut read) = (lanes::extremes(&indices).1 as usize, [0; LANES]);
                assert_eq!(gather.aim(host, at, 4, last), None);
                gather.aim(host, at, 4, last + 1).unwrap();
                gather.load(host, (&words, |it| *it), whole, &mut read);
                assert_eq!(read, indices.map(|it| it * it));
            }
        }
    }
}
