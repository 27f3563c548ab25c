//! Whether a read may meet an earlier write, by their addresses.
//!
//! No address is taken to wrap round, and no work-item to race with another. So until it synchronises,
//! a work-item can meet only its own writes.

use std::ops::Range;

use super::accesses::{GlobalAccess, Synchronization};
use super::addresses::KernelAddresses;
use super::flow::FlowRegion;
use super::polynomial::Polynomial;

/// The most rounds of a loop for which a written value is kept.
const MOST_ROUNDS: usize = 4;

pub(super) struct Located {
    pub access: GlobalAccess,
    pub address: Polynomial,
}

/// What lies between a write and a read.
#[derive(Clone, Copy)]
pub(super) struct Interval {
    /// That of the write.
    pub region: FlowRegion,
    /// The unknown for the round of the write's loop, if its address has that.
    pub round: Option<usize>,
    pub is_later_round: bool,
    /// Whether the read is outside `region`.
    pub has_left: bool,
    pub passed: Synchronization,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dependence {
    None,
    /// On the work-item's own writes, at most so many rounds earlier.
    Within(usize),
    Any,
}

pub(super) fn dependence(
    addresses: &KernelAddresses<'_>,
    write: &Located,
    read: &Located,
    interval: Interval,
) -> Dependence {
    let pair = AddressPair {
        addresses,
        write: &write.address,
        read: &read.address,
        overlap: 1 - read.access.bytes..write.access.bytes,
        are_alike: write.access.bytes == read.access.bytes
            && write.access.is_whole()
            && read.access.is_whole(),
    };
    match interval.passed {
        _ if read.access.is_volatile() => Dependence::Any,
        Synchronization::None => pair.dependence(interval),
        Synchronization::LocalBarrier => {
            // Kernels often name the wrong fence. One that plainly shares a buffer is not left stale.
            let is_own = write.address == read.address && !addresses.is_uniform(&read.address);
            let is_one_buffer = write.access.parameter == read.access.parameter;
            match pair.dependence(interval) {
                Dependence::Within(_) if is_one_buffer && !is_own => Dependence::Any,
                found => found,
            }
        }
        Synchronization::Barrier if pair.are_apart_in_group(interval) => Dependence::None,
        Synchronization::Barrier | Synchronization::Fence => Dependence::Any,
    }
}

struct AddressPair<'a> {
    addresses: &'a KernelAddresses<'a>,
    write: &'a Polynomial,
    read: &'a Polynomial,
    /// They overlap if the read starts so far after the write.
    overlap: Range<i64>,
    /// Whether they overlap only if they are equal.
    are_alike: bool,
}

impl AddressPair<'_> {
    /// Whether no work-item's read meets the write of any in its group.
    fn are_apart_in_group(&self, interval: Interval) -> bool {
        let [write, read] = [self.write, self.read].map(|it| self.addresses.over_group(it));
        let Some(((write, written), (read, wanted))) = write.zip(read) else {
            return false;
        };
        let of_group = AddressPair {
            write: &write,
            read: &read,
            overlap: self.overlap.start + written.start() - wanted.end()
                ..self.overlap.end + written.end() - wanted.start(),
            are_alike: false,
            ..*self
        };
        // Work-items are in one round only at a barrier within the loop.
        let round = interval.round.filter(|_| !interval.has_left);
        of_group.dependence(Interval { round, ..interval }) == Dependence::None
    }

    fn dependence(&self, interval: Interval) -> Dependence {
        let changes = |unknown| self.addresses.changes_in(unknown, interval.region);
        let [moves, read_moves] = [self.write, self.read].map(|it| it.with_any(changes));
        let gap = (self.read.minus(&read_moves)).minus(&self.write.minus(&moves));

        let terms = gap.terms().chain(moves.terms()).chain(read_moves.terms());
        let unit = (terms.filter(|it| !it.0.is_empty())).fold(0, |all, it| gcd(all, it.1.into()));
        let constant = gap.coefficient(&[]).into();
        if !reaches(constant, unit, &self.overlap) && !reaches(constant, -unit, &self.overlap) {
            return Dependence::None;
        }
        let at_once = |gap: &Polynomial| match self.may_reach(gap, &Polynomial::default()) {
            true => Dependence::Within(0),
            false => Dependence::None,
        };
        if moves.is_zero() {
            return at_once(&gap.plus(&read_moves));
        }
        let stride = interval.round.and_then(|it| moves.divided_by(it));
        match stride.filter(|it| moves == read_moves && !it.unknowns().any(changes)) {
            Some(stride) if interval.is_later_round => self.across_rounds(gap, &stride),
            Some(_) => at_once(&gap),
            None => Dependence::Any,
        }
    }

    /// `gap` is from the write to the read of the same round, and each round moves both by `stride`.
    fn across_rounds(&self, mut gap: Polynomial, stride: &Polynomial) -> Dependence {
        let unit = stride.terms().fold(0, |all, it| gcd(all, it.1.into()));
        let steps_clear = self.are_alike || unit >= self.overlap.end.max(1 - self.overlap.start);
        for rounds in 0..=MOST_ROUNDS {
            let next = gap.plus(stride);
            if !self.may_reach(&next, stride) {
                return match rounds {
                    0 => Dependence::None,
                    _ => Dependence::Within(rounds),
                };
            }
            // Either the stride is 0, or no earlier round meets the read.
            if gap.is_zero() && steps_clear {
                return Dependence::Within(rounds);
            }
            gap = next;
        }
        Dependence::Any
    }

    /// As [`reaches`] the overlap, for all values that the unknowns can have.
    fn may_reach(&self, start: &Polynomial, step: &Polynomial) -> bool {
        let range = &self.overlap;
        let [constant, constant_step] = [start, step].map(|it| i64::from(it.coefficient(&[])));
        let monomials = start.terms().chain(step.terms()).map(|it| it.0);
        let mut monomials = monomials.filter(|it| !it.is_empty());
        let Some(size) = monomials.next() else {
            return reaches(constant, constant_step, range);
        };
        let is_size = size.iter().all(|&it| self.addresses.is_size(it));
        if !is_size || constant_step != 0 || monomials.any(|it| it != size) {
            return true;
        }
        let [first, step] = [start, step].map(|it| i64::from(it.coefficient(&size)));
        if constant == 0 {
            // A larger size only takes each value further from 0.
            return reaches(first, step, range);
        }
        first == 0
            || first.signum() * step.signum() < 0
            || reaches(constant + first, first.signum() * gcd(first, step), range)
    }
}

/// Whether `start`, or that plus a number of `step`s, is in `range`.
fn reaches(start: i64, step: i64, range: &Range<i64>) -> bool {
    let distance = match step.signum() {
        1 => range.start - start,
        -1 => start - (range.end - 1),
        _ => 0,
    };
    let steps = (distance.max(0).unsigned_abs()).div_ceil(step.unsigned_abs().max(1));
    range.contains(&(start + steps as i64 * step))
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}
