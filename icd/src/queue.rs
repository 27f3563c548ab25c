//! A command queue, which decides the earlier commands that each new one waits for.

use std::collections::VecDeque;
use std::mem;
use std::sync::Weak;

use opencl_sys::*;
use parking_lot::Mutex;

use crate::context::Context;
use crate::device::{Device, QUEUE_PROPERTIES};
use crate::error::{Result, ensure};
use crate::event::{Dependence, Event, Work};
use crate::handle::{Kind, Object, Ref};
use crate::info::Info;

pub struct Queue {
    pub context: Ref<Context>,
    pub device: Ref<Device>,
    properties: cl_command_queue_properties,
    order: Mutex<Order>,
    /// The error of a command for which the application took no event, until it next waits.
    unseen_error: Mutex<Option<cl_int>>,
}

impl Kind for Queue {
    const INVALID: cl_int = CL_INVALID_COMMAND_QUEUE;
}

/// An event keeps its queue alive, so these are weak. One that is gone has ended.
#[derive(Default)]
struct Order {
    /// When these have ended, all commands have.
    latest: VecDeque<Weak<Object<Event>>>,
    barrier: Option<Weak<Object<Event>>>,
}

/// A command as the application enqueues it.
pub struct Submission {
    pub command_type: cl_command_type,
    pub wait_list: Vec<Ref<Event>>,
    pub is_blocking: bool,
    pub returns_event: bool,
}

impl Submission {
    pub fn check(&self, queue: &Queue) -> Result {
        (self.wait_list.iter()).try_for_each(|event| queue.context.ensure_is(&event.context))
    }
}

impl Queue {
    pub fn new(
        context: Ref<Context>,
        device: Ref<Device>,
        properties: cl_command_queue_properties,
    ) -> Result<Ref<Queue>> {
        ensure(context.devices.contains(&device), CL_INVALID_DEVICE)?;
        ensure(properties & !QUEUE_PROPERTIES == 0, CL_INVALID_VALUE)?;
        Ok(Object::new(Queue {
            context,
            device,
            properties,
            order: Mutex::default(),
            unseen_error: Mutex::default(),
        }))
    }

    pub fn is_profiled(&self) -> bool {
        self.properties & CL_QUEUE_PROFILING_ENABLE != 0
    }

    pub fn finish(&self) -> Result {
        let latest = self.order.lock().latest.clone();
        for event in latest.iter().filter_map(Weak::upgrade) {
            // A failure shows in the event, or below.
            let _ = event.wait();
        }
        self.take_unseen_error()
    }

    fn take_unseen_error(&self) -> Result {
        self.unseen_error.lock().take().map_or(Ok(()), Err)
    }

    /// Adds `event` to the order, and returns the earlier events that it must wait for.
    fn place(&self, event: &Ref<Event>, submission: &Submission) -> VecDeque<Weak<Object<Event>>> {
        let is_barrier = submission.command_type == CL_COMMAND_BARRIER;
        let is_marker = is_barrier || submission.command_type == CL_COMMAND_MARKER;
        let waits_for_all = self.properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0
            || (is_marker && submission.wait_list.is_empty());

        let mut order = self.order.lock();
        let earlier = match waits_for_all {
            true => mem::take(&mut order.latest),
            false => order.barrier.iter().cloned().collect(),
        };
        let has_ended = |it: &mut Weak<Object<Event>>| it.upgrade().is_none_or(|it| it.has_ended());
        while order.latest.pop_front_if(has_ended).is_some() {}
        order.latest.push_back(Ref::downgrade(event));
        if is_barrier {
            order.barrier = Some(Ref::downgrade(event));
        }
        earlier
    }
}

impl Object<Queue> {
    pub fn enqueue(
        self: &Ref<Queue>,
        submission: Submission,
        mut work: Work,
    ) -> Result<Ref<Event>> {
        if !submission.returns_event {
            let queue = self.clone();
            work = Box::new(move || {
                work().inspect_err(|&code| *queue.unseen_error.lock() = Some(code))
            });
        }
        let event = Event::of_command(self, submission.command_type);
        let earlier = self.place(&event, &submission);
        let earlier = earlier.iter().filter_map(Weak::upgrade);
        let listed = submission.wait_list.into_iter();
        let blockers = (earlier.map(|it| (it, Dependence::QueueOrder)))
            .chain(listed.map(|it| (it, Dependence::WaitList)));
        event.schedule(work, blockers);
        if submission.is_blocking {
            event.wait()?;
            self.take_unseen_error()?;
        }
        Ok(event)
    }

    pub fn info(&self, name: cl_command_queue_info) -> Result<Info> {
        Ok(match name {
            CL_QUEUE_CONTEXT => (&self.context).into(),
            CL_QUEUE_DEVICE => (&self.device).into(),
            CL_QUEUE_REFERENCE_COUNT => self.reference_count().into(),
            CL_QUEUE_PROPERTIES => self.properties.into(),
            _ => return Err(CL_INVALID_VALUE),
        })
    }
}
