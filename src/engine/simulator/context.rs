//! What a dispatch runs on, besides the state that a driver has programmed.

use std::panic::RefUnwindSafe;
use std::sync::{Mutex, PoisonError};

use super::lanes::AlignedLanes;
use super::local::LocalMemory;
use super::memory::Memory;
use super::write_log::WriteLog;
use crate::runtime::RunError;

/// The most allocations of one kind that are kept.
const MAX_SPARES: usize = 16;

/// Takes each fault that is tolerated.
pub(super) type FaultSink<'a> = dyn Fn(&RunError) + Send + Sync + RefUnwindSafe + 'a;

pub(super) struct RunContext<'a> {
    pub(super) memory: &'a Memory,
    pub(super) spares: &'a Spares,
    pub(super) profiles: bool,
    pub(super) skew: i8,
    /// `None` if every fault ends the dispatch.
    pub(super) fault_sink: Option<&'a FaultSink<'a>>,
    pub(super) detects_global_races: bool,
}

impl<'a> RunContext<'a> {
    /// With no option set.
    pub(super) fn new(memory: &'a Memory, spares: &'a Spares) -> Self {
        RunContext {
            memory,
            spares,
            profiles: false,
            skew: 0,
            fault_sink: None,
            detects_global_races: false,
        }
    }
}

/// The large allocations of earlier dispatches. To fill new ones takes longer than a small launch.
#[derive(Default)]
pub(super) struct Spares {
    pub(super) rows: Spare<Vec<AlignedLanes>>,
    pub(super) groups: Spare<(LocalMemory, WriteLog)>,
}

#[derive(Default)]
pub(super) struct Spare<T>(Mutex<Vec<T>>);

impl<T: Default> Spare<T> {
    pub(super) fn take(&self) -> T {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.pop().unwrap_or_default()
    }

    pub(super) fn keep(&self, spare: T) {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if all.len() < MAX_SPARES {
            all.push(spare);
        }
    }
}
