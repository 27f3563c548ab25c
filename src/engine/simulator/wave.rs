//! The interface that a family of chips implements: running one wave up to its next barrier.

use std::sync::atomic::{AtomicU64, Ordering};

use super::local::LocalMemory;
use super::memory::Memory;
use super::profile::Profile;
use super::write_log::WriteLog;
use crate::runtime::Fault;
pub(super) use crate::runtime::dispatch::POISON;
use crate::runtime::trace::{TraceSink, TraceStep};

/// A decoded program, with the state that its waves share during a dispatch.
pub(super) trait Core: Sync {
    /// Registers and scratch memory. There is one for each wave of a group, reused for later
    /// groups.
    type Wave;

    /// The local memory of a group, as the programmed registers state it.
    fn local_bytes(&self) -> u32;

    fn new_wave(&self) -> Self::Wave;

    /// Fills `wave` with poison, and then sets what the driver and the chip set.
    fn start(&self, wave: &mut Self::Wave, place: &WavePlace);

    /// Runs until the wave ends, reaches a barrier, faults or is told to stop.
    fn run(&self, wave: &mut Self::Wave, group: &mut GroupState<'_>) -> Result<WaveEnd, WaveFault>;

    /// The instruction that the wave last executed, or stopped at: its distance in bytes from the
    /// kernel's first one, and its text.
    fn position(&self, wave: &Self::Wave) -> (i64, String);
}

/// A wave's position in its dispatch.
pub(super) struct WavePlace {
    pub(super) group_id: [u32; 3],
    pub(super) group_size: [u32; 3],
    /// Among the waves of its group.
    pub(super) index: u32,
    /// The number of the work-item in its first lane, within the group.
    pub(super) first_item: u32,
    /// How many of its lanes, from the first on, hold a work-item.
    pub(super) items: u32,
}

impl WavePlace {
    pub(super) fn local_id(&self, lane: u32) -> [u32; 3] {
        let ([width, height, _], item) = (self.group_size, self.first_item + lane);
        [item % width, item / width % height, item / width / height]
    }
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
    pub(super) local: LocalMemory,
    pub(super) written: WriteLog,
    /// `None` unless profiling is on.
    pub(super) profile: Option<Profile>,
    /// The traced lane, if it is in the running wave.
    pub(super) traced: Option<(u32, &'a TraceSink<'a>)>,
    /// The group's number in the dispatch.
    pub(super) number: u64,
    pub(super) stop_from: &'a AtomicU64,
}

impl GroupState<'_> {
    /// A wave must poll this at every backward branch.
    pub(super) fn should_stop(&self) -> bool {
        self.number >= self.stop_from.load(Ordering::Relaxed)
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
