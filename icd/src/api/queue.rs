//! Queues, events, markers and barriers.

use std::ffi::c_void;
use std::ptr;

use opencl_sys::*;

use super::ffi::*;
use crate::error::{Result, ensure};
use crate::event::{Event, Work};
use crate::handle::Ref;
use crate::queue::Queue;

/// The work of a command that only takes its place in the order.
pub fn nothing() -> Result<Work> {
    Ok(Box::new(|| Ok(())))
}

pub unsafe extern "C" fn create_command_queue(
    context: cl_context,
    device: cl_device_id,
    properties: cl_command_queue_properties,
    code: *mut cl_int,
) -> cl_command_queue {
    create(code, || {
        Queue::new(find(context)?, find(device)?, properties)
    })
}

pub unsafe extern "C" fn get_command_queue_info(
    queue: cl_command_queue,
    name: cl_command_queue_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    Answer(size, value, size_ret).with(|| find::<Queue>(queue)?.info(name))
}

/// A command starts as soon as it can, so there is nothing to flush.
pub extern "C" fn flush(queue: cl_command_queue) -> cl_int {
    status(|| find::<Queue>(queue).map(drop))
}

pub extern "C" fn finish(queue: cl_command_queue) -> cl_int {
    status(|| find::<Queue>(queue)?.finish())
}

pub unsafe extern "C" fn enqueue_marker_with_wait_list(
    queue: cl_command_queue,
    waits: cl_uint,
    wait_list: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    Events(waits, wait_list, event).enqueue(queue, CL_COMMAND_MARKER, CL_FALSE, |_| nothing())
}

pub unsafe extern "C" fn enqueue_barrier_with_wait_list(
    queue: cl_command_queue,
    waits: cl_uint,
    wait_list: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    Events(waits, wait_list, event).enqueue(queue, CL_COMMAND_BARRIER, CL_FALSE, |_| nothing())
}

pub unsafe extern "C" fn enqueue_marker(queue: cl_command_queue, event: *mut cl_event) -> cl_int {
    Events(0, ptr::null(), event).enqueue(queue, CL_COMMAND_MARKER, CL_FALSE, |_| {
        ensure(!event.is_null(), CL_INVALID_VALUE).and(nothing())
    })
}

pub unsafe extern "C" fn enqueue_barrier(queue: cl_command_queue) -> cl_int {
    enqueue_barrier_with_wait_list(queue, 0, ptr::null(), ptr::null_mut())
}

pub unsafe extern "C" fn enqueue_wait_for_events(
    queue: cl_command_queue,
    count: cl_uint,
    events: *const cl_event,
) -> cl_int {
    // Its codes for a bad list differ from those of the other commands.
    match status(|| {
        find::<Queue>(queue)
            .and(find_all::<Event>(list(events, count)?))
            .map(drop)
    }) {
        CL_SUCCESS => enqueue_barrier_with_wait_list(queue, count, events, ptr::null_mut()),
        code => code,
    }
}

pub unsafe extern "C" fn wait_for_events(count: cl_uint, events: *const cl_event) -> cl_int {
    status(|| {
        let events = find_all::<Event>(list(events, count)?)?;
        events
            .iter()
            .try_for_each(|it| it.context.ensure_is(&events[0].context))?;
        // It waits for all, even after one has failed.
        let outcomes: Vec<_> = events.iter().map(|it| it.wait()).collect();
        outcomes.into_iter().collect()
    })
}

pub unsafe extern "C" fn create_user_event(context: cl_context, code: *mut cl_int) -> cl_event {
    create(code, || Ok(Event::of_user(find(context)?)))
}

pub extern "C" fn set_user_event_status(event: cl_event, new: cl_int) -> cl_int {
    status(|| find::<Event>(event)?.set_user_status(new))
}

pub unsafe extern "C" fn set_event_callback(
    event: cl_event,
    awaited: cl_int,
    callback: Option<unsafe extern "C" fn(cl_event, cl_int, *mut c_void)>,
    data: *mut c_void,
) -> cl_int {
    status(|| {
        let (event, data) = (find::<Event>(event)?, UserData::new(data));
        let callback = callback.ok_or(CL_INVALID_VALUE)?;
        let call = move |event: &Ref<Event>, status| callback(event.handle(), status, data.get());
        event.add_callback(awaited, Box::new(call))
    })
}

pub unsafe extern "C" fn get_event_info(
    event: cl_event,
    name: cl_event_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    Answer(size, value, size_ret).with(|| find::<Event>(event)?.info(name))
}

pub unsafe extern "C" fn get_event_profiling_info(
    event: cl_event,
    name: cl_profiling_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    Answer(size, value, size_ret).with(|| find::<Event>(event)?.profiling_info(name))
}

/// This is of OpenCL 2.0, but many applications call it on any platform.
pub unsafe extern "C" fn create_command_queue_with_properties(
    context: cl_context,
    device: cl_device_id,
    properties: *const cl_ulong,
    code: *mut cl_int,
) -> cl_command_queue {
    create(code, || {
        let bits = match properties.as_ref() {
            None | Some(0) => 0,
            Some(&name)
                if name == u64::from(CL_QUEUE_PROPERTIES) && properties.add(2).read() == 0 =>
            {
                properties.add(1).read()
            }
            Some(_) => return Err(CL_INVALID_VALUE),
        };
        Queue::new(find(context)?, find(device)?, bits)
    })
}
