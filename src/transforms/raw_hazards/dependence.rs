//! Dependence analysis: whether a read may overlap an earlier write, by their addresses.
//!
//! The kernel is assumed to have no data race, so until it synchronises a work-item can read only its own
//! writes. A sequence of strided addresses is assumed not to wrap around the address space.

use std::ops::Range;

use super::accesses::{GlobalAccess, Synchronization};
use super::addresses::KernelAddresses;
use super::cfg::Scc;
use super::polynomial::Polynomial;

/// The largest dependence distance, in iterations, that is forwarded.
const MAX_DISTANCE: usize = 4;

pub(super) struct AddressedAccess {
    pub access: GlobalAccess,
    pub address: Polynomial,
}

/// What is known of a path from a write to a read.
#[derive(Clone, Copy)]
pub(super) struct PathFacts {
    /// The component of the CFG that holds the write.
    pub scc: Scc,
    /// The unknown for the iteration number of the write's loop, if its address depends on that.
    pub iteration: Option<usize>,
    pub is_later_iteration: bool,
    /// Whether the read is outside `scc`.
    pub has_exited: bool,
    pub passed: Synchronization,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dependence {
    None,
    /// On the work-item's own writes, at most this many iterations earlier.
    Within(usize),
    Any,
}

pub(super) fn dependence(
    addresses: &KernelAddresses<'_>,
    write: &AddressedAccess,
    read: &AddressedAccess,
    path: PathFacts,
) -> Dependence {
    let pair = AddressPair {
        addresses,
        write: &write.address,
        read: &read.address,
        overlap: 1 - read.access.bytes..write.access.bytes,
        overlap_only_if_equal: write.access.bytes == read.access.bytes
            && write.access.is_naturally_aligned()
            && read.access.is_naturally_aligned(),
    };
    match path.passed {
        _ if read.access.is_volatile() => Dependence::Any,
        Synchronization::None => pair.dependence(path),
        Synchronization::LocalBarrier => {
            // Kernels often name the wrong fence flag, so one that clearly shares a buffer counts as a
            // hazard.
            let is_own = write.address == read.address && !addresses.is_uniform(&read.address);
            let is_one_buffer = write.access.parameter == read.access.parameter;
            match pair.dependence(path) {
                Dependence::Within(_) if is_one_buffer && !is_own => Dependence::Any,
                found => found,
            }
        }
        Synchronization::Barrier if pair.are_disjoint_in_group(path) => Dependence::None,
        Synchronization::Barrier | Synchronization::Fence => Dependence::Any,
    }
}

struct AddressPair<'a> {
    addresses: &'a KernelAddresses<'a>,
    write: &'a Polynomial,
    read: &'a Polynomial,
    /// The accesses overlap if the read's address minus the write's is in this range.
    overlap: Range<i64>,
    /// Whether the accesses overlap only if their addresses are equal.
    overlap_only_if_equal: bool,
}

impl AddressPair<'_> {
    /// Whether no work-item's read overlaps the write of any work-item in its group.
    fn are_disjoint_in_group(&self, path: PathFacts) -> bool {
        let [write, read] = [self.write, self.read].map(|it| self.addresses.over_group(it));
        let Some(((write, written), (read, wanted))) = write.zip(read) else {
            return false;
        };
        let of_group = AddressPair {
            write: &write,
            read: &read,
            overlap: self.overlap.start + written.start() - wanted.end()
                ..self.overlap.end + written.end() - wanted.start(),
            overlap_only_if_equal: false,
            ..*self
        };
        // Work-items are known to be in the same iteration only at a barrier inside the loop.
        let iteration = path.iteration.filter(|_| !path.has_exited);
        of_group.dependence(PathFacts { iteration, ..path }) == Dependence::None
    }

    fn dependence(&self, path: PathFacts) -> Dependence {
        let changes = |unknown| self.addresses.changes_in(unknown, path.scc);
        let [moves, read_moves] = [self.write, self.read].map(|it| it.with_any(changes));
        let gap = (self.read.minus(&read_moves)).minus(&self.write.minus(&moves));

        let terms = gap.terms().chain(moves.terms()).chain(read_moves.terms());
        let unit = (terms.filter(|it| !it.0.is_empty())).fold(0, |all, it| gcd(all, it.1.into()));
        // The GCD test. An unsigned index may wrap, and modulo 2³² only the factors of two remain.
        let unit = unit & -unit;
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
        let stride = path.iteration.and_then(|it| moves.divided_by(it));
        match stride.filter(|it| moves == read_moves && !it.unknowns().any(changes)) {
            Some(stride) if path.is_later_iteration => self.across_iterations(gap, &stride),
            Some(_) => at_once(&gap),
            None => Dependence::Any,
        }
    }

    /// `gap` is the read's address minus the write's in one iteration. Each iteration adds `stride` to
    /// both.
    fn across_iterations(&self, mut gap: Polynomial, stride: &Polynomial) -> Dependence {
        let unit = stride.terms().fold(0, |all, it| gcd(all, it.1.into()));
        let steps_clear =
            self.overlap_only_if_equal || unit >= self.overlap.end.max(1 - self.overlap.start);
        for iterations in 0..=MAX_DISTANCE {
            let next = gap.plus(stride);
            if !self.may_reach(&next, stride) {
                return match iterations {
                    0 => Dependence::None,
                    _ => Dependence::Within(iterations),
                };
            }
            // Either the stride is 0, or no earlier iteration overlaps the read.
            if gap.is_zero() && steps_clear {
                return Dependence::Within(iterations);
            }
            gap = next;
        }
        Dependence::Any
    }

    /// Whether [`reaches`] holds for the overlap, for some values of the unknowns.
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
            // A larger size only moves each value further from 0.
            return reaches(first, step, range);
        }
        first == 0
            || first.signum() * step.signum() < 0
            || reaches(constant + first, first.signum() * gcd(first, step), range)
    }
}

/// Whether `start + n * step` is in `range` for some `n >= 0`.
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
