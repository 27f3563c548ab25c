//! Runs the work-items of a group as coroutines on one thread.

use std::io;
use std::num::NonZeroUsize;
use std::time::Duration;

use corosensei::stack::{DefaultStack, Stack};
use corosensei::{Coroutine, CoroutineResult};

use super::item::{Item, Pause};
use super::region::Region;
use super::{Code, Memory, Storage};
use crate::description::abi::NdRange;
use crate::runtime::groups::{self, GroupHalt, GroupQueue};
use crate::runtime::{Fault, RunError};

/// How much address space the stacks of work-items that wait at barriers may take together.
const ALL_STACKS: u64 = 4 << 30;

struct GroupRunner<'a> {
    code: &'a Code,
    grid: &'a NdRange,
    queue: &'a GroupQueue,
}

pub(in crate::engine::jit) fn run(
    kernel: &str,
    code: &Code,
    memory: &Memory,
    grid: &NdRange,
    (threads, time_limit): (Option<NonZeroUsize>, Duration),
) -> Result<(), RunError> {
    let stacks_each = if code.requirements.barriers == 0 {
        1
    } else {
        grid.items_per_group()
    };
    let affordable = (ALL_STACKS / (stacks_each * code.requirements.stack().0 as u64)).max(1);
    let threads = groups::threads(threads).min(affordable);
    groups::run(kernel, grid, threads, time_limit, |queue| {
        GroupRunner { code, grid, queue }.run_groups(memory)
    })
}

/// A work-item's stack and state, reused for the next one.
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

impl GroupRunner<'_> {
    fn run_groups(&self, memory: &Memory) -> Result<(), GroupHalt> {
        let mut regions: Vec<_> = memory.regions.iter().map(Region::share).collect();
        let mut slots = Vec::new();
        self.queue.drain(|group| {
            for region in regions
                .iter_mut()
                .filter(|region| region.storage == Storage::Local)
            {
                region.reset(region.address, region.size);
            }
            self.run_group(group, &regions, &mut slots)
        })
    }

    /// Runs every work-item up to its next barrier, repeatedly, until all have ended.
    fn run_group(
        &self,
        group: u64,
        regions: &[Region],
        slots: &mut Vec<Slot>,
    ) -> Result<(), GroupHalt> {
        let halt = |item, fault| {
            Err(GroupHalt::At {
                group,
                item,
                fault,
                place: None,
            })
        };
        let mut waiting = Vec::new();
        loop {
            let mut resumed = std::mem::take(&mut waiting).into_iter();
            let mut first_barrier = None;
            for item in 0..self.grid.items_per_group() {
                let mut fiber = match resumed.next() {
                    Some(fiber) => fiber,
                    None => self
                        .start(group, item, regions, slots.pop())
                        .map_err(GroupHalt::Host)?,
                };
                let barrier = match fiber.resume() {
                    Some(Pause::Fault(fault)) => return halt(item, Some(fault)),
                    Some(Pause::Stopped) => return halt(item, None),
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
                    return halt(item, Some(Fault::MissedBarrier));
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
        let (grid, requirements, entry) = (self.grid, &self.code.requirements, self.code.entry);
        let (stack_bytes, reserve) = requirements.stack();
        let Slot { stack, mut item } = match slot {
            Some(slot) => slot,
            None => Slot {
                stack: DefaultStack::new(stack_bytes)?,
                item: Box::new(Item::new(&self.queue.stop_from)),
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
