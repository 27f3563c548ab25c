//! The interface that a family of chips implements: running one wave up to its next barrier.

use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;

use super::coalesced::Coalescer;
use super::lanes::Lanes;
use super::local::LocalMemory;
use super::memory::{MappedBuffer, Memory};
use super::profile::Profile;
use super::races::{RaceDetector, WordUse};
use super::write_log::WriteLog;
use crate::runtime::Fault;
pub(super) use crate::runtime::dispatch::POISON;
use crate::runtime::trace::{TraceSink, TraceStep};

/// A wave looks at the clock and at other groups' faults once in this many backward branches.
const BRANCHES_PER_POLL: u32 = 64;

/// Identifies an instruction, in a way that is up to the family.
pub(super) type Position = u64;

/// A decoded program, with the state that its waves share during a dispatch.
pub(super) trait Core: Sync {
    /// Registers and scratch memory. There is one for each wave of a group, reused for later
    /// groups.
    type Wave;

    /// The local memory of a group, as the programmed registers state it.
    fn local_bytes(&self) -> u32;

    /// The most that one wave's scratch memory can take of the host's.
    fn scratch_bytes(&self) -> u64;

    /// How many waves may exist at once.
    fn max_waves(&self) -> u32 {
        u32::MAX
    }

    fn new_wave(&self) -> Self::Wave;

    /// Takes back a wave that has run its last group.
    fn retire(&self, _: Self::Wave) {}

    /// Fills `wave` with poison, and then sets what the driver and the chip set.
    fn start(&self, wave: &mut Self::Wave, place: &WavePlace<'_>);

    /// Runs until the wave ends, reaches a barrier, faults or is told to stop.
    fn run(&self, wave: &mut Self::Wave, group: &mut GroupState<'_>) -> Result<WaveEnd, WaveFault>;

    /// The instruction that the wave last executed, or stopped at.
    fn position(&self, wave: &Self::Wave) -> Position;

    /// An instruction's distance in bytes from the kernel's first one, and its text.
    fn describe(&self, position: Position) -> (i64, String);
}

/// A wave's position in its dispatch.
pub(super) struct WavePlace<'a> {
    pub(super) group_id: [u32; 3],
    pub(super) group_size: [u32; 3],
    /// Among the waves of its group.
    pub(super) index: u32,
    /// How many of its lanes, from the first on, hold a work-item.
    pub(super) items: u32,
    /// For each dimension, the local id of each of those lanes.
    pub(super) local_ids: &'a [Lanes; 3],
}

/// Why a wave yielded to the scheduler.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WaveEnd {
    Finished,
    /// With a value that identifies the barrier, such as its offset.
    Barrier(i64),
    /// [`GroupState::should_stop`] held.
    Stopped,
}

/// Boxed, so that a result stays small.
pub(super) type WaveFault = Box<LaneFault>;

pub(super) struct LaneFault {
    /// For a fault of the whole wave, the first active lane.
    pub(super) lane: u32,
    pub(super) fault: Fault,
}

#[cold]
pub(super) fn fault_in(lane: u32, fault: Fault) -> WaveFault {
    Box::new(LaneFault { lane, fault })
}

/// The state outside itself that a running wave accesses.
pub(super) struct GroupState<'a> {
    pub(super) memory: &'a Memory,
    pub(super) coalescer: Coalescer<'a>,
    pub(super) local: LocalMemory,
    pub(super) written: WriteLog,
    /// The group's words of a return buffer that [has no storage](Memory::returns), by address.
    pub(super) returned: FxHashMap<u64, u32>,
    /// `None` unless races on global memory are detected.
    pub(super) races: Option<RaceDetector>,
    /// If faults are tolerated, this takes each with its group, its work-item and its instruction.
    pub(super) report: Option<&'a dyn Fn(u64, u32, Position, Fault)>,
    /// The number of the work-item in the running wave's first lane, within the group.
    pub(super) first_item: u32,
    /// `None` unless profiling is on.
    pub(super) profile: Option<Profile>,
    /// The traced lane, if it is in the running wave.
    pub(super) traced: Option<(u32, &'a TraceSink<'a>)>,
    /// The group's number in the dispatch.
    pub(super) number: u64,
    pub(super) stop_from: &'a AtomicU64,
    /// Watches the time, and may lower `stop_from`.
    pub(super) poll: &'a dyn Fn(),
    pub(super) branches_to_poll: u32,
}

impl GroupState<'_> {
    /// Whether the running wave is traced or profiled.
    #[inline(always)]
    pub(super) fn is_observed(&self) -> bool {
        self.traced.is_some() || self.profile.is_some()
    }

    /// A wave must ask this at every backward branch.
    #[inline(always)]
    pub(super) fn should_stop(&mut self) -> bool {
        self.should_stop_after(1)
    }

    /// The same, after work that counts as this many branches.
    #[inline(always)]
    pub(super) fn should_stop_after(&mut self, branches: u32) -> bool {
        let is_due;
        (self.branches_to_poll, is_due) = self.branches_to_poll.overflowing_sub(branches);
        is_due && self.polls_stop()
    }

    /// Counts a backward branch, unless it is due to ask [`should_stop`](Self::should_stop).
    #[inline(always)]
    pub(super) fn passes_without_poll(&mut self) -> bool {
        let passes = self.branches_to_poll != 0;
        self.branches_to_poll -= u32::from(passes);
        passes
    }

    #[cold]
    fn polls_stop(&mut self) -> bool {
        self.branches_to_poll = BRANCHES_PER_POLL;
        (self.poll)();
        self.number >= self.stop_from.load(Ordering::Relaxed)
    }

    /// For a fault that a card would survive: reports it if such faults are tolerated, and fails if not.
    #[cold]
    pub(super) fn tolerate(
        &self,
        position: Position,
        lane: usize,
        fault: Fault,
    ) -> Result<(), WaveFault> {
        let Some(report) = self.report else {
            return Err(fault_in(lane as u32, fault));
        };
        report(self.number, self.first_item + lane as u32, position, fault);
        Ok(())
    }

    /// Checks an access for a race on global memory, if those are detected.
    #[inline(always)]
    pub(super) fn check_race(
        &mut self,
        position: Position,
        lane: usize,
        (buffer, offset): (&MappedBuffer, usize),
        bits: u32,
        how: WordUse,
    ) -> Result<(), WaveFault> {
        let Some(races) = &mut self.races else {
            return Ok(());
        };
        (races.check(buffer, offset, bits, how)).or_else(|race| self.tolerate(position, lane, race))
    }

    /// Traces an instruction of the traced lane, with the locations and values that it wrote.
    pub(super) fn trace(&self, offset: i64, instruction: String, writes: Vec<(String, u32)>) {
        if let Some((_, sink)) = self.traced {
            sink(&TraceStep {
                offset,
                instruction,
                writes,
            });
        }
    }
}
