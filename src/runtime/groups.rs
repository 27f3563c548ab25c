//! Runs work-groups on threads, under a time limit, and reports the same first fault on every run.

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::ScopedJoinHandle;
use std::time::{Duration, Instant};
use std::{io, panic, thread};

use super::{CodePlace, Fault, RunError};
use crate::description::abi::NdRange;

/// A launch gets a further thread each time that it has run this long, which is a few times the cost of one.
const WORK_PER_THREAD: Duration = Duration::from_micros(100);

/// The groups that are still to run.
pub(crate) struct GroupQueue {
    count: u64,
    next: AtomicU64,
    /// Groups of this number and above are to stop. A fault stops only those after its own, so that
    /// the one reported is always the same.
    pub(crate) stop_from: AtomicU64,
}

/// Why a thread stopped early.
pub(crate) enum GroupHalt {
    Host(io::Error),
    /// Without a fault, the work-item was told to stop.
    At {
        group: u64,
        item: u64,
        fault: Option<Fault>,
        place: Option<Box<CodePlace>>,
    },
}

impl GroupQueue {
    fn new(grid: &NdRange) -> GroupQueue {
        GroupQueue {
            count: grid.groups(),
            next: AtomicU64::new(0),
            stop_from: AtomicU64::new(u64::MAX),
        }
    }

    fn has_unstarted(&self) -> bool {
        self.next.load(Relaxed) < self.count.min(self.stop_from.load(Relaxed))
    }

    /// Calls `run` with each group's number, until none is left or one halts.
    pub(crate) fn drain(
        &self,
        mut run: impl FnMut(u64) -> Result<(), GroupHalt>,
    ) -> Result<(), GroupHalt> {
        loop {
            let group = self.next.fetch_add(1, Relaxed);
            if group >= self.count {
                return Ok(());
            }
            run(group).inspect_err(|_| _ = self.stop_from.fetch_min(group, Relaxed))?;
        }
    }
}

/// As many threads as are `wanted`, or else one for each core.
pub(crate) fn threads(wanted: Option<NonZeroUsize>) -> u64 {
    // Asking reads several files, which takes longer than a small launch.
    static CORES: LazyLock<Option<NonZeroUsize>> =
        LazyLock::new(|| thread::available_parallelism().ok());
    wanted
        .or_else(|| *CORES)
        .map_or(1, |threads| threads.get() as u64)
}

/// Runs `work` on this thread, and on up to `threads` in all if it lasts long enough to repay their
/// start. Each must drain the queue, and often call the function that it is given, which watches the time.
pub(crate) fn run_polled(
    kernel: &str,
    grid: &NdRange,
    threads: u64,
    time_limit: Duration,
    work: impl Fn(&GroupQueue, &dyn Fn()) -> Result<(), GroupHalt> + Sync,
) -> Result<(), RunError> {
    let (queue, work, start) = (&GroupQueue::new(grid), &work, Instant::now());
    let watch_time = &|| {
        if time_limit != Duration::MAX && start.elapsed() >= time_limit {
            queue.stop_from.store(0, Relaxed);
        }
    };
    let halts = thread::scope(|scope| {
        let others = RefCell::new(Vec::new());
        let own = work(queue, &|| {
            watch_time();
            let mut others = others.borrow_mut();
            while others.len() as u64 + 1 < threads.min(queue.count)
                && queue.has_unstarted()
                && start.elapsed() > WORK_PER_THREAD * (others.len() as u32 + 1)
            {
                // If the host refuses a thread, the others do its work.
                others.push(thread::Builder::new().spawn_scoped(scope, || work(queue, watch_time)));
            }
        });
        let ended = others.into_inner().into_iter().flatten().map(join);
        ended.chain([own]).filter_map(Result::err).collect()
    });
    outcome(kernel, grid, time_limit, halts)
}

/// Runs `work` on up to `threads` new threads, while this one watches the time. Each must drain the queue.
pub(crate) fn run(
    kernel: &str,
    grid: &NdRange,
    threads: u64,
    time_limit: Duration,
    work: impl Fn(&GroupQueue) -> Result<(), GroupHalt> + Sync,
) -> Result<(), RunError> {
    let (queue, work) = (&GroupQueue::new(grid), &work);
    let halts = thread::scope(|scope| {
        // Nothing is sent: the channel closes when the last thread ends.
        let (running, all_ended) = mpsc::channel::<()>();
        let spawn = |_| {
            let running = running.clone();
            thread::Builder::new().spawn_scoped(scope, move || {
                let _running = running;
                work(queue)
            })
        };
        let (threads, refused): (Vec<_>, Vec<_>) = (0..threads.min(queue.count))
            .map(spawn)
            .partition(Result::is_ok);
        if threads.is_empty() {
            return refused
                .into_iter()
                .filter_map(Result::err)
                .map(GroupHalt::Host)
                .collect();
        }
        drop(running);
        if all_ended.recv_timeout(time_limit) == Err(RecvTimeoutError::Timeout) {
            queue.stop_from.store(0, Relaxed);
        }
        let ended = threads.into_iter().flatten().map(join);
        ended.filter_map(Result::err).collect()
    });
    outcome(kernel, grid, time_limit, halts)
}

fn join<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    (thread.join()).unwrap_or_else(|payload| panic::resume_unwind(payload))
}

fn outcome(
    kernel: &str,
    grid: &NdRange,
    time_limit: Duration,
    halts: Vec<GroupHalt>,
) -> Result<(), RunError> {
    let importance = |halt: &GroupHalt| match halt {
        GroupHalt::Host(_) => None,
        GroupHalt::At { group, fault, .. } => Some((fault.is_none(), *group)),
    };
    match halts.into_iter().min_by_key(importance) {
        None => Ok(()),
        Some(GroupHalt::Host(error)) => Err(RunError::Host(format!(
            "no thread or stack for a work-item: {error}"
        ))),
        Some(GroupHalt::At {
            group,
            item,
            fault,
            place,
        }) => Err(RunError::Fault {
            kernel: kernel.into(),
            item: grid.work_item(group, item),
            fault: fault.unwrap_or(Fault::TimeLimit(time_limit)),
            place,
            printed: Box::default(),
        }),
    }
}
