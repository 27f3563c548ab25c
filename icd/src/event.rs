//! Events, and the commands that wait for them.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::mem;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use opencl_sys::*;
use parking_lot::{Condvar, Mutex};

use crate::context::Context;
use crate::error::{Result, catch_panic, ensure};
use crate::handle::{Kind, Object, Ref};
use crate::info::Info;
use crate::queue::Queue;

/// What a command does. It owns the objects that it uses, which keeps them alive until it has run.
pub type Work = Box<dyn FnOnce() -> Result + Send>;

/// Takes the event and its status.
pub type Callback = Box<dyn FnOnce(&Ref<Event>, cl_int) + Send>;

pub struct Event {
    pub context: Ref<Context>,
    /// `None` for a user event.
    queue: Option<Ref<Queue>>,
    command_type: cl_command_type,
    state: Mutex<State>,
    ended: Condvar,
}

impl Kind for Event {
    const INVALID: cl_int = CL_INVALID_EVENT;
}

#[derive(Default)]
struct State {
    /// It counts down from `CL_QUEUED` to `CL_COMPLETE`, which is 0. An error is negative.
    status: cl_int,
    /// When each status was reached, in nanoseconds, indexed by the status.
    times: [u64; 4],
    /// Each with the status that it waits for.
    callbacks: Vec<(cl_int, Callback)>,
    dependents: Vec<(Arc<Command>, Dependence)>,
}

/// Why a command waits for an event.
#[derive(Clone, Copy, PartialEq)]
pub enum Dependence {
    /// The event is in its wait list, so it fails if the event does.
    WaitList,
    /// The event is earlier in its queue. It runs even if that one fails.
    QueueOrder,
}

struct Command {
    event: Ref<Event>,
    work: Mutex<Option<Work>>,
    /// The events that it still waits for.
    blockers: AtomicUsize,
    is_cancelled: AtomicBool,
}

impl Event {
    pub fn of_command(queue: &Ref<Queue>, command_type: cl_command_type) -> Ref<Event> {
        Event::new(
            queue.context.clone(),
            Some(queue.clone()),
            command_type,
            CL_QUEUED,
        )
    }

    pub fn of_user(context: Ref<Context>) -> Ref<Event> {
        Event::new(context, None, CL_COMMAND_USER, CL_SUBMITTED)
    }

    fn new(
        context: Ref<Context>,
        queue: Option<Ref<Queue>>,
        command_type: cl_command_type,
        status: cl_int,
    ) -> Ref<Event> {
        Object::new(Event {
            context,
            queue,
            command_type,
            state: Mutex::new(State {
                status,
                times: [now(); 4],
                ..State::default()
            }),
            ended: Condvar::new(),
        })
    }

    pub fn has_ended(&self) -> bool {
        self.state.lock().status <= CL_COMPLETE
    }

    /// Returns once it has completed or failed.
    pub fn wait(&self) -> Result {
        let mut state = self.state.lock();
        (self.ended).wait_while(&mut state, |it| it.status > CL_COMPLETE);
        ensure(
            state.status == CL_COMPLETE,
            CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
        )
    }

    pub fn profiling_info(&self, name: cl_profiling_info) -> Result<Info> {
        let status = match name {
            CL_PROFILING_COMMAND_QUEUED => CL_QUEUED,
            CL_PROFILING_COMMAND_SUBMIT => CL_SUBMITTED,
            CL_PROFILING_COMMAND_START => CL_RUNNING,
            CL_PROFILING_COMMAND_END => CL_COMPLETE,
            _ => return Err(CL_INVALID_VALUE),
        };
        let state = self.state.lock();
        let is_profiled = self.queue.as_ref().is_some_and(|it| it.is_profiled());
        ensure(
            is_profiled && state.status == CL_COMPLETE,
            CL_PROFILING_INFO_NOT_AVAILABLE,
        )?;
        Ok(state.times[status as usize].into())
    }
}

impl Object<Event> {
    /// Runs `work` as this event's command: now, or when the last of `blockers` ends.
    pub fn schedule(
        self: &Ref<Event>,
        work: Work,
        blockers: impl Iterator<Item = (Ref<Event>, Dependence)>,
    ) {
        let command = Arc::new(Command {
            event: self.clone(),
            work: Mutex::new(Some(work)),
            // This one is lifted below, so that no other thread starts the command meanwhile.
            blockers: AtomicUsize::new(1),
            is_cancelled: AtomicBool::new(false),
        });
        for (blocker, dependence) in blockers {
            command.blockers.fetch_add(1, SeqCst);
            let mut state = blocker.state.lock();
            if state.status > CL_COMPLETE {
                state.dependents.push((command.clone(), dependence));
            } else {
                command.unblock(dependence, state.status);
            }
        }
        unblock_all(vec![(command, Dependence::QueueOrder)], CL_COMPLETE);
    }

    pub fn set_user_status(self: &Ref<Event>, status: cl_int) -> Result {
        ensure(self.queue.is_none(), CL_INVALID_EVENT)?;
        ensure(status <= CL_COMPLETE, CL_INVALID_VALUE)?;
        unblock_all(self.advance(status).ok_or(CL_INVALID_OPERATION)?, status);
        Ok(())
    }

    pub fn add_callback(self: &Ref<Event>, awaited: cl_int, callback: Callback) -> Result {
        ensure(
            matches!(awaited, CL_SUBMITTED | CL_RUNNING | CL_COMPLETE),
            CL_INVALID_VALUE,
        )?;
        let mut state = self.state.lock();
        let status = state.status;
        if status > awaited {
            state.callbacks.push((awaited, callback));
        } else {
            drop(state);
            self.call_back(awaited, callback, status);
        }
        Ok(())
    }

    /// Moves on to `status`, and returns the commands that waited for that. `None` if it had ended.
    fn advance(self: &Ref<Event>, status: cl_int) -> Option<Vec<(Arc<Command>, Dependence)>> {
        let mut state = self.state.lock();
        if state.status <= CL_COMPLETE {
            return None;
        }
        state.status = status;
        state.times[status.max(CL_COMPLETE) as usize] = now();
        let due: Vec<_> = (state.callbacks.extract_if(.., |it| status <= it.0)).collect();
        let mut dependents = Vec::new();
        if status <= CL_COMPLETE {
            dependents = mem::take(&mut state.dependents);
            self.ended.notify_all();
        }
        drop(state);
        for (awaited, callback) in due {
            self.call_back(awaited, callback, status);
        }
        Some(dependents)
    }

    /// A callback that becomes due within another runs after it. Otherwise one that enqueues a
    /// command and registers itself again would overflow the stack.
    fn call_back(self: &Ref<Event>, awaited: cl_int, callback: Callback, status: cl_int) {
        type Call = (Ref<Event>, Callback, cl_int);
        thread_local!(static DEFERRED: RefCell<Option<VecDeque<Call>>> = const { RefCell::new(None) });

        let mut next = Some((
            self.clone(),
            callback,
            if status < 0 { status } else { awaited },
        ));
        // A thread that is exiting has lost its variables, and then nothing is deferred.
        let _ = DEFERRED.try_with(|deferred| match &mut *deferred.borrow_mut() {
            Some(calls) => calls.extend(next.take()),
            idle => *idle = Some(VecDeque::new()),
        });
        while let Some((event, callback, status)) = next.take() {
            callback(&event, status);
            let _ = DEFERRED.try_with(|deferred| {
                let mut deferred = deferred.borrow_mut();
                next = deferred.as_mut().and_then(VecDeque::pop_front);
                if next.is_none() {
                    *deferred = None;
                }
            });
        }
    }

    pub fn info(&self, name: cl_event_info) -> Result<Info> {
        Ok(match name {
            CL_EVENT_COMMAND_QUEUE => self.queue.as_ref().into(),
            CL_EVENT_CONTEXT => (&self.context).into(),
            CL_EVENT_COMMAND_TYPE => self.command_type.into(),
            CL_EVENT_COMMAND_EXECUTION_STATUS => self.state.lock().status.into(),
            CL_EVENT_REFERENCE_COUNT => self.reference_count().into(),
            _ => return Err(CL_INVALID_VALUE),
        })
    }
}

impl Drop for Event {
    /// Nothing can complete a user event that has been released, so what waits for it fails.
    fn drop(&mut self) {
        unblock_all(
            mem::take(&mut self.state.get_mut().dependents),
            CL_INVALID_EVENT,
        );
    }
}

impl Command {
    /// Notes that a blocker has ended with `status`, and returns whether it was the last.
    fn unblock(&self, dependence: Dependence, status: cl_int) -> bool {
        if status < 0 && dependence == Dependence::WaitList {
            self.is_cancelled.store(true, SeqCst);
        }
        self.blockers.fetch_sub(1, SeqCst) == 1
    }

    /// Returns the event's final status.
    fn run(&self) -> cl_int {
        let work = self.work.lock().take();
        let Some(work) = work.filter(|_| !self.is_cancelled.load(SeqCst)) else {
            return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        };
        self.event.advance(CL_SUBMITTED);
        self.event.advance(CL_RUNNING);
        catch_panic(work).err().unwrap_or(CL_COMPLETE)
    }
}

/// Runs what is free to run now that an event has ended with `status`, and all that this frees in
/// turn. It uses a work list, since a chain of commands may be deeper than the stack.
fn unblock_all(dependents: Vec<(Arc<Command>, Dependence)>, status: cl_int) {
    let mut ended = VecDeque::from([(dependents, status)]);
    while let Some((dependents, status)) = ended.pop_front() {
        for (command, dependence) in dependents {
            if command.unblock(dependence, status) {
                let status = command.run();
                ended.extend(command.event.advance(status).map(|it| (it, status)));
            }
        }
    }
}

fn now() -> u64 {
    static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
    // Some applications take 0 for no time at all.
    EPOCH.elapsed().as_nanos() as u64 + 1
}
