//! Commands on images.

use std::ffi::c_void;

use opencl_sys::*;

use super::buffer_commands::{map, memory_of};
use super::ffi::*;
use crate::error::{Result, ensure};
use crate::memory::Region;
use crate::queue::Queue;
use crate::transfer::Part;

unsafe fn pixels(
    queue: &Queue,
    image: cl_mem,
    origin: *const usize,
    size: *const usize,
) -> Result<Part> {
    Part::new(memory_of(queue, image)?, |it| {
        it.as_image().and(it.pixels(triple(origin)?, triple(size)?))
    })
}

/// The application's side of a transfer of `size` pixels of `image`.
unsafe fn host_pixels(
    image: &Part,
    size: *const usize,
    [row_pitch, slice_pitch]: [usize; 2],
    host: *const c_void,
) -> Result<Region> {
    let layout = image
        .memory
        .as_image()?
        .host_layout(triple(size)?, row_pitch, slice_pitch)?;
    host_region(host, layout, [0; 3])
}

/// The part of `buffer` that holds the same pixels as `image`, with no gaps.
fn packed(queue: &Queue, buffer: cl_mem, offset: usize, image: &Part) -> Result<Part> {
    Part::new(memory_of(queue, buffer)?, |it| {
        Region::new(
            it.as_buffer()?,
            image.region.layout.packed(),
            [offset, 0, 0],
        )
    })
}

pub unsafe extern "C" fn enqueue_read_image(
    queue: cl_command_queue,
    image: cl_mem,
    blocking: cl_bool,
    origin: *const usize,
    size: *const usize,
    row_pitch: usize,
    slice_pitch: usize,
    host: *mut c_void,
    waits: cl_uint,
    wait_list: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    Events(waits, wait_list, event).enqueue(queue, CL_COMMAND_READ_IMAGE, blocking, |queue| {
        let image = pixels(queue, image, origin, size)?;
        let host = host_pixels(&image, size, [row_pitch, slice_pitch], host)?;
        image.read_into(host)
    })
}

pub unsafe extern "C" fn enqueue_write_image(
    queue: cl_command_queue,
    image: cl_mem,
    blocking: cl_bool,
    origin: *const usize,
    size: *const usize,
    row_pitch: usize,
    slice_pitch: usize,
    host: *const c_void,
    waits: cl_uint,
    wait_list: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    Events(waits, wait_list, event).enqueue(queue, CL_COMMAND_WRITE_IMAGE, blocking, |queue| {
        let image = pixels(queue, image, origin, size)?;
        let host = host_pixels(&image, size, [row_pitch, slice_pitch], host)?;
        image.write_from(host)
    })
}

pub unsafe extern "C" fn enqueue_copy_image(
    queue: cl_command_queue,
    source: cl_mem,
    target: cl_mem,
    from: *const usize,
    to: *const usize,
    size: *const usize,
    waits: cl_uint,
    wait_list: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    Events(waits, wait_list, event).enqueue(queue, CL_COMMAND_COPY_IMAGE, CL_FALSE, |queue| {
        let (source, target) = (
            pixels(queue, source, from, size)?,
            pixels(queue, target, to, size)?,
        );
        let is_same_format = source.memory.as_image()?.format == target.memory.as_image()?.format;
        ensure(is_same_format, CL_IMAGE_FORMAT_MISMATCH)?;
        target.copy_from(source)
    })
}

pub unsafe extern "C" fn enqueue_copy_image_to_buffer(
    queue: cl_command_queue,
    image: cl_mem,
    buffer: cl_mem,
    origin: *const usize,
    size: *const usize,
    offset: usize,
    waits: cl_uint,
    wait_list: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    Events(waits, wait_list, event).enqueue(
        queue,
        CL_COMMAND_COPY_IMAGE_TO_BUFFER,
        CL_FALSE,
        |queue| {
            let image = pixels(queue, image, origin, size)?;
            packed(queue, buffer, offset, &image)?.copy_from(image)
        },
    )
}

pub unsafe extern "C" fn enqueue_copy_buffer_to_image(
    queue: cl_command_queue,
    buffer: cl_mem,
    image: cl_mem,
    offset: usize,
    origin: *const usize,
    size: *const usize,
    waits: cl_uint,
    wait_list: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    Events(waits, wait_list, event).enqueue(
        queue,
        CL_COMMAND_COPY_BUFFER_TO_IMAGE,
        CL_FALSE,
        |queue| {
            let image = pixels(queue, image, origin, size)?;
            let buffer = packed(queue, buffer, offset, &image)?;
            image.copy_from(buffer)
        },
    )
}

pub unsafe extern "C" fn enqueue_fill_image(
    queue: cl_command_queue,
    image: cl_mem,
    colour: *const c_void,
    origin: *const usize,
    size: *const usize,
    waits: cl_uint,
    wait_list: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    Events(waits, wait_list, event).enqueue(queue, CL_COMMAND_FILL_IMAGE, CL_FALSE, |queue| {
        let image = pixels(queue, image, origin, size)?;
        ensure(!colour.is_null(), CL_INVALID_VALUE)?;
        image.fill_with_colour(colour.cast::<[u32; 4]>().read_unaligned())
    })
}

pub unsafe extern "C" fn enqueue_map_image(
    queue: cl_command_queue,
    image: cl_mem,
    blocking: cl_bool,
    flags: cl_map_flags,
    origin: *const usize,
    size: *const usize,
    row_pitch: *mut usize,
    slice_pitch: *mut usize,
    waits: cl_uint,
    wait_list: *const cl_event,
    event: *mut cl_event,
    code: *mut cl_int,
) -> *mut c_void {
    pointer(code, || {
        map(
            Events(waits, wait_list, event),
            queue,
            CL_COMMAND_MAP_IMAGE,
            blocking,
            flags,
            |queue| {
                let image = pixels(queue, image, origin, size)?;
                let [row, slice] = image.memory.as_image()?.pitches();
                ensure(
                    !row_pitch.is_null() && (slice == 0 || !slice_pitch.is_null()),
                    CL_INVALID_VALUE,
                )?;
                store(row_pitch, row);
                store(slice_pitch, slice);
                Ok(image)
            },
        )
    })
}
