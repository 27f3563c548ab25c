//! Commands on buffers.

use std::ffi::c_void;
use std::slice;

use opencl_sys::*;

use super::ffi::*;
use super::queue::nothing;
use crate::device::ALIGNMENT;
use crate::error::{Result, ensure};
use crate::handle::Ref;
use crate::memory::{Layout, Memory, Region};
use crate::queue::Queue;
use crate::transfer::Part;

/// A memory object of the queue's context.
pub fn memory_of(queue: &Queue, handle: cl_mem) -> Result<Ref<Memory>> {
    let memory = find::<Memory>(handle)?;
    queue.context.ensure_is(&memory.context)?;
    Ok(memory)
}

fn range(queue: &Queue, buffer: cl_mem, offset: usize, size: usize) -> Result<Part> {
    Part::new(memory_of(queue, buffer)?, |it| it.range(offset, size))
}

unsafe fn rectangle(
    queue: &Queue,
    buffer: cl_mem,
    origin: *const usize,
    size: *const usize,
    pitches: [usize; 2],
) -> Result<Part> {
    Part::new(memory_of(queue, buffer)?, |it| {
        Region::new(
            it.as_buffer()?,
            rectangle_layout(size, pitches)?,
            triple(origin)?,
        )
    })
}

unsafe fn rectangle_layout(
    size: *const usize,
    [row_pitch, slice_pitch]: [usize; 2],
) -> Result<Layout> {
    Layout::new(triple(size)?, row_pitch, slice_pitch)
}

pub unsafe extern "C" fn enqueue_read_buffer(
    queue: cl_command_queue,
    buffer: cl_mem,
    blocking: cl_bool,
    offset: usize,
    size: usize,
    host: *mut c_void,
    waits: cl_uint,
    wait_list: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    Events(waits, wait_list, event).enqueue(queue, CL_COMMAND_READ_BUFFER, blocking, |queue| {
        range(queue, buffer, offset, size)?.read_into(host_region(
            host,
            Layout::line(size)?,
            [0; 3],
        )?)
    })
}

pub unsafe extern "C" fn enqueue_write_buffer(
    queue: cl_command_queue,
    buffer: cl_mem,
    blocking: cl_bool,
    offset: usize,
    size: usize,
    host: *const c_void,
    waits: cl_uint,
    wait_list: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    Events(waits, wait_list, event).enqueue(queue, CL_COMMAND_WRITE_BUFFER, blocking, |queue| {
        range(queue, buffer, offset, size)?.write_from(host_region(
            host,
            Layout::line(size)?,
            [0; 3],
        )?)
    })
}

pub unsafe extern "C" fn enqueue_copy_buffer(
    queue: cl_command_queue,
    source: cl_mem,
    target: cl_mem,
    from: usize,
    to: usize,
    size: usize,
    waits: cl_uint,
    wait_list: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    Events(waits, wait_list, event).enqueue(queue, CL_COMMAND_COPY_BUFFER, CL_FALSE, |queue| {
        let source = range(queue, source, from, size)?;
        range(queue, target, to, size)?.copy_from(source)
    })
}

pub unsafe extern "C" fn enqueue_read_buffer_rect(
    queue: cl_command_queue,
    buffer: cl_mem,
    blocking: cl_bool,
    origin: *const usize,
    host_origin: *const usize,
    size: *const usize,
    row_pitch: usize,
    slice_pitch: usize,
    host_row_pitch: usize,
    host_slice_pitch: usize,
    host: *mut c_void,
    waits: cl_uint,
    wait_list: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    Events(waits, wait_list, event).enqueue(queue, CL_COMMAND_READ_BUFFER_RECT, blocking, |queue| {
        let part = rectangle(queue, buffer, origin, size, [row_pitch, slice_pitch])?;
        let layout = rectangle_layout(size, [host_row_pitch, host_slice_pitch])?;
        part.read_into(host_region(host, layout, triple(host_origin)?)?)
    })
}

pub unsafe extern "C" fn enqueue_write_buffer_rect(
    queue: cl_command_queue,
    buffer: cl_mem,
    blocking: cl_bool,
    origin: *const usize,
    host_origin: *const usize,
    size: *const usize,
    row_pitch: usize,
    slice_pitch: usize,
    host_row_pitch: usize,
    host_slice_pitch: usize,
    host: *const c_void,
    waits: cl_uint,
    wait_list: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    Events(waits, wait_list, event).enqueue(
        queue,
        CL_COMMAND_WRITE_BUFFER_RECT,
        blocking,
        |queue| {
            let part = rectangle(queue, buffer, origin, size, [row_pitch, slice_pitch])?;
            let layout = rectangle_layout(size, [host_row_pitch, host_slice_pitch])?;
            part.write_from(host_region(host, layout, triple(host_origin)?)?)
        },
    )
}

pub unsafe extern "C" fn enqueue_copy_buffer_rect(
    queue: cl_command_queue,
    source: cl_mem,
    target: cl_mem,
    from: *const usize,
    to: *const usize,
    size: *const usize,
    source_row_pitch: usize,
    source_slice_pitch: usize,
    target_row_pitch: usize,
    target_slice_pitch: usize,
    waits: cl_uint,
    wait_list: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    Events(waits, wait_list, event).enqueue(queue, CL_COMMAND_COPY_BUFFER_RECT, CL_FALSE, |queue| {
        let source = rectangle(
            queue,
            source,
            from,
            size,
            [source_row_pitch, source_slice_pitch],
        )?;
        let target = rectangle(
            queue,
            target,
            to,
            size,
            [target_row_pitch, target_slice_pitch],
        )?;
        // Within one buffer, OpenCL wants at least one of the pitches to be the same.
        let ([a, b], [c, d]) = (
            source.region.layout.pitches(),
            target.region.layout.pitches(),
        );
        ensure(
            source.memory != target.memory || a == c || b == d,
            CL_INVALID_VALUE,
        )?;
        target.copy_from(source)
    })
}

pub unsafe extern "C" fn enqueue_fill_buffer(
    queue: cl_command_queue,
    buffer: cl_mem,
    pattern: *const c_void,
    pattern_size: usize,
    offset: usize,
    size: usize,
    waits: cl_uint,
    wait_list: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    Events(waits, wait_list, event).enqueue(queue, CL_COMMAND_FILL_BUFFER, CL_FALSE, |queue| {
        let memory = memory_of(queue, buffer)?;
        let is_inside = memory.as_buffer()?.part(offset, size).is_some();
        let is_a_type =
            !pattern.is_null() && pattern_size.is_power_of_two() && pattern_size <= ALIGNMENT;
        ensure(
            is_inside && is_a_type && (offset | size).is_multiple_of(pattern_size),
            CL_INVALID_VALUE,
        )?;
        if size == 0 {
            return nothing();
        }
        let pattern = slice::from_raw_parts(pattern.cast::<u8>(), pattern_size);
        Ok(range(queue, buffer, offset, size)?.fill(pattern.into()))
    })
}

pub unsafe extern "C" fn enqueue_map_buffer(
    queue: cl_command_queue,
    buffer: cl_mem,
    blocking: cl_bool,
    flags: cl_map_flags,
    offset: usize,
    size: usize,
    waits: cl_uint,
    wait_list: *const cl_event,
    event: *mut cl_event,
    code: *mut cl_int,
) -> *mut c_void {
    pointer(code, || {
        map(
            Events(waits, wait_list, event),
            queue,
            CL_COMMAND_MAP_BUFFER,
            blocking,
            flags,
            |queue| range(queue, buffer, offset, size),
        )
    })
}

/// A mapping is the object's own bytes, so the command has only to wait for those before it.
pub unsafe fn map(
    events: Events,
    queue: cl_command_queue,
    command_type: cl_command_type,
    blocking: cl_bool,
    flags: cl_map_flags,
    select: impl FnOnce(&Queue) -> Result<Part>,
) -> Result<*mut c_void> {
    let mut mapped = None;
    let code = events.enqueue(queue, command_type, blocking, |queue| {
        mapped
            .insert(select(queue)?)
            .memory
            .flags
            .check_mapping(flags)
            .and(nothing())
    });
    let Part { memory, region } = mapped.filter(|_| code == CL_SUCCESS).ok_or(code)?;
    memory.note_mapping(region.bytes.addresses().start);
    Ok(region.bytes.as_ptr().cast())
}

pub unsafe extern "C" fn enqueue_unmap_mem_object(
    queue: cl_command_queue,
    memory: cl_mem,
    mapping: *mut c_void,
    waits: cl_uint,
    wait_list: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    Events(waits, wait_list, event).enqueue(queue, CL_COMMAND_UNMAP_MEM_OBJECT, CL_FALSE, |queue| {
        memory_of(queue, memory)?
            .remove_mapping(mapping.addr())
            .and(nothing())
    })
}

/// Every device already reaches every object of its context.
pub unsafe extern "C" fn enqueue_migrate_mem_objects(
    queue: cl_command_queue,
    count: cl_uint,
    objects: *const cl_mem,
    flags: cl_mem_migration_flags,
    waits: cl_uint,
    wait_list: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    Events(waits, wait_list, event).enqueue(
        queue,
        CL_COMMAND_MIGRATE_MEM_OBJECTS,
        CL_FALSE,
        |queue| {
            for &object in list(objects, count)? {
                memory_of(queue, object)?;
            }
            let known = CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
            ensure(flags & !known == 0, CL_INVALID_VALUE).and(nothing())
        },
    )
}
