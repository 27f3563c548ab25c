//! Work-groups over threads, and the work-items of a group in turn on one thread.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::{io, panic, thread};

use corosensei::stack::{DefaultStack, Stack};
use corosensei::{Coroutine, CoroutineResult};

use super::item::{Item, Pause};
use super::region::Region;
use super::{Code, Memory, Storage};
use crate::run::grid::Grid;
use crate::run::{Fault, Launch, RunError};

/// How much address space the stacks of work-items that wait at barriers may take together.
const ALL_STACKS: u64 = 4 << 30;

struct Dispatch<'a> {
    code: &'a Code,
    grid: &'a Grid,
    next_group: AtomicU64,
    /// A fault stops only the groups after its own, so that the one reported is always the same.
    stop_from: AtomicU64,
}

/// Why a thread gave up. The order is that of importance.
enum Halt {
    Host(io::Error),
    Fault { group: u64, item: u64, fault: Fault },
    Stopped { group: u64, item: u64 },
}

pub(in crate::jit) fn dispatch(
    kernel: &str,
    code: &Code,
    memory: &Memory,
    grid: &Grid,
    launch: &Launch,
) -> Result<(), RunError> {
    let dispatch = &Dispatch {
        code,
        grid,
        next_group: AtomicU64::new(0),
        stop_from: AtomicU64::new(u64::MAX),
    };
    let threads = launch
        .threads
        .or(thread::available_parallelism().ok())
        .map_or(1, NonZeroUsize::get);
    let stacks_each = if code.needs.barriers == 0 {
        1
    } else {
        grid.items_per_group()
    };
    let affordable = (ALL_STACKS / (stacks_each * code.needs.stack().0 as u64)).max(1);
    let threads = grid.groups().min(affordable).min(threads as u64);
    let halts = thread::scope(|scope| {
        // Nothing is sent: the channel closes when the last thread ends.
        let (running, all_ended) = mpsc::channel::<()>();
        let spawn = |_| {
            let running = running.clone();
            thread::Builder::new().spawn_scoped(scope, move || {
                let _running = running;
                dispatch.run_groups(memory)
            })
        };
        let (threads, refused): (Vec<_>, Vec<_>) = (0..threads).map(spawn).partition(Result::is_ok);
        if threads.is_empty() {
            return refused
                .into_iter()
                .filter_map(Result::err)
                .map(Halt::Host)
                .collect();
        }
        drop(running);
        if all_ended.recv_timeout(launch.time_limit) == Err(RecvTimeoutError::Timeout) {
            dispatch.stop_from.store(0, Relaxed);
        }
        let ended = threads.into_iter().flatten().map(|thread| {
            thread
                .join()
                .unwrap_or_else(|payload| panic::resume_unwind(payload))
        });
        ended.filter_map(Result::err).collect::<Vec<_>>()
    });
    let first = halts.into_iter().min_by_key(|halt| match *halt {
        Halt::Host(_) => (0, 0),
        Halt::Fault { group, .. } => (1, group),
        Halt::Stopped { group, .. } => (2, group),
    });
    let (group, item, fault) = match first {
        None => return Ok(()),
        Some(Halt::Host(error)) => {
            return Err(RunError::Host(format!(
                "no thread or stack for a work-item: {error}"
            )));
        }
        Some(Halt::Fault { group, item, fault }) => (group, item, fault),
        Some(Halt::Stopped { group, item }) => (group, item, Fault::TimeLimit(launch.time_limit)),
    };
    Err(RunError::Fault {
        kernel: kernel.into(),
        item: grid.work_item(group, item),
        fault,
    })
}

/// What a work-item runs in, kept for the next one.
struct Slot {
    stack: DefaultStack,
    item: Box<Item>,
}

/// A work-item that has started.
struct Fiber {
    /// Taken when it ends.
    coroutine: Option<Coroutine<(), Pause, (), DefaultStack>>,
    item: *mut Item,
}

impl Dispatch<'_> {
    fn run_groups(&self, memory: &Memory) -> Result<(), Halt> {
        let mut regions: Vec<_> = memory.regions.iter().map(Region::share).collect();
        let mut slots = Vec::new();
        loop {
            let group = self.next_group.fetch_add(1, Relaxed);
            if group >= self.grid.groups() {
                return Ok(());
            }
            for region in regions
                .iter_mut()
                .filter(|region| region.storage == Storage::Local)
            {
                region.reset(region.address, region.size);
            }
            self.run_group(group, &regions, &mut slots)
                .inspect_err(|_| {
                    self.stop_from.fetch_min(group, Relaxed);
                })?;
        }
    }

    /// Runs every work-item up to its next barrier, again and again until all have ended.
    fn run_group(&self, group: u64, regions: &[Region], slots: &mut Vec<Slot>) -> Result<(), Halt> {
        let mut waiting = Vec::new();
        loop {
            let mut resumed = std::mem::take(&mut waiting).into_iter();
            let mut first_barrier = None;
            for item in 0..self.grid.items_per_group() {
                let mut fiber = match resumed.next() {
                    Some(fiber) => fiber,
                    None => self
                        .start(group, item, regions, slots.pop())
                        .map_err(Halt::Host)?,
                };
                let barrier = match fiber.resume() {
                    Some(Pause::Fault(fault)) => return Err(Halt::Fault { group, item, fault }),
                    Some(Pause::Stopped) => return Err(Halt::Stopped { group, item }),
                    Some(Pause::Barrier(number)) => {
                        waiting.push(fiber);
                        Some(number)
                    }
                    None => {
                        slots.extend(fiber.dismantle());
                        None
                    }
                };
                if item == 0 {
                    first_barrier = barrier;
                } else if barrier != first_barrier {
                    let item = if first_barrier.is_none() { 0 } else { item };
                    return Err(Halt::Fault {
                        group,
                        item,
                        fault: Fault::MissedBarrier,
                    });
                }
            }
            if waiting.is_empty() {
                return Ok(());
            }
        }
    }

    fn start(
        &self,
        group: u64,
        number: u64,
        regions: &[Region],
        slot: Option<Slot>,
    ) -> io::Result<Fiber> {
        let (grid, needs, entry) = (self.grid, &self.code.needs, self.code.entry);
        let (stack_bytes, reserve) = needs.stack();
        let Slot { stack, mut item } = match slot {
            Some(slot) => slot,
            None => Slot {
                stack: DefaultStack::new(stack_bytes)?,
                item: Box::new(Item::new(&self.stop_from)),
            },
        };
        let place = grid.work_item(group, number);
        item.fields = [
            place.local_id,
            place.group_id,
            grid.group_size,
            grid.group_counts(),
            grid.global_size,
        ];
        (item.group, item.shared, item.live) = (group, regions, 0);
        item.stack_floor = stack.limit().get() + reserve;
        let item = Box::into_raw(item);
        // SAFETY: the fiber owns the item, and is gone before the group's regions and the code are.
        let coroutine = Coroutine::with_stack(stack, move |yielder, ()| unsafe {
            (*item).yielder = yielder;
            entry(item);
        });
        Ok(Fiber {
            coroutine: Some(coroutine),
            item,
        })
    }
}

impl Fiber {
    /// `None` when the work-item has run to its end.
    fn resume(&mut self) -> Option<Pause> {
        match self.coroutine.as_mut()?.resume(()) {
            CoroutineResult::Yield(pause) => Some(pause),
            CoroutineResult::Return(()) => None,
        }
    }

    fn dismantle(&mut self) -> Option<Slot> {
        let mut coroutine = self.coroutine.take()?;
        // SAFETY: its stack holds only translated code and a paused callback, with nothing to
        // drop; and the item came from a box, which is rebuilt only once.
        unsafe {
            coroutine.force_reset();
            Some(Slot {
                stack: coroutine.into_stack(),
                item: Box::from_raw(self.item),
            })
        }
    }
}

impl Drop for Fiber {
    fn drop(&mut self) {
        self.dismantle();
    }
}
