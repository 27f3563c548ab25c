//! Between C's conventions and Rust's: results, lists, strings, and answers to queries.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{self, NonNull};
use std::slice;

use opencl_sys::*;

use crate::error::{Result, catch_panic, ensure};
use crate::event::{Event, Work};
use crate::handle::{Handle, Kind, Object, Ref};
use crate::host::Span;
use crate::info::Info;
use crate::memory::{Layout, Region};
use crate::queue::{Queue, Submission};

/// The body of an entry point that returns a code.
pub fn status(body: impl FnOnce() -> Result) -> cl_int {
    catch_panic(body).err().unwrap_or(CL_SUCCESS)
}

/// The body of an entry point that returns a pointer, and its code through `code`.
pub unsafe fn pointer(
    code: *mut cl_int,
    body: impl FnOnce() -> Result<*mut c_void>,
) -> *mut c_void {
    let result = catch_panic(body);
    store(code, result.err().unwrap_or(CL_SUCCESS));
    result.unwrap_or(ptr::null_mut())
}

/// The body of an entry point that returns a new object.
pub unsafe fn create<T: Kind>(code: *mut cl_int, body: impl FnOnce() -> Result<Ref<T>>) -> Handle {
    pointer(code, || Ok(body()?.retain()))
}

pub fn find<T: Kind>(handle: Handle) -> Result<Ref<T>> {
    Object::find(handle)
}

pub extern "C" fn retain<T: Kind>(handle: Handle) -> cl_int {
    status(|| find::<T>(handle).map(|it| _ = it.retain()))
}

pub extern "C" fn release<T: Kind>(handle: Handle) -> cl_int {
    status(|| find::<T>(handle)?.release())
}

/// Writes an optional result.
pub unsafe fn store<T>(to: *mut T, value: T) {
    if !to.is_null() {
        to.write_unaligned(value);
    }
}

/// A list that must not be empty.
pub unsafe fn list<'a, T>(items: *const T, count: cl_uint) -> Result<&'a [T]> {
    ensure(!items.is_null() && count > 0, CL_INVALID_VALUE)?;
    Ok(slice::from_raw_parts(items, count as usize))
}

/// A list that is empty if both its pointer and its count are 0.
pub unsafe fn optional_list<'a, T>(items: *const T, count: cl_uint) -> Result<&'a [T]> {
    if items.is_null() && count == 0 {
        Ok(&[])
    } else {
        list(items, count)
    }
}

pub fn find_all<T: Kind>(handles: &[Handle]) -> Result<Vec<Ref<T>>> {
    handles.iter().map(|&it| find(it)).collect()
}

pub unsafe fn string<'a>(text: *const c_char) -> Result<&'a [u8]> {
    ensure(!text.is_null(), CL_INVALID_VALUE)?;
    Ok(CStr::from_ptr(text).to_bytes())
}

/// An origin or a region.
pub unsafe fn triple(numbers: *const usize) -> Result<[usize; 3]> {
    numbers
        .cast::<[usize; 3]>()
        .as_ref()
        .copied()
        .ok_or(CL_INVALID_VALUE)
}

/// `None` for a null pointer.
pub unsafe fn span(start: *const c_void, size: usize) -> Option<Span> {
    Some(Span::from_raw(NonNull::new(start.cast_mut().cast())?, size))
}

/// The box at `origin` in the application's memory.
pub unsafe fn host_region(
    start: *const c_void,
    layout: Layout,
    origin: [usize; 3],
) -> Result<Region> {
    let size = layout.offset(origin)?.checked_add(layout.extent());
    let memory = size.and_then(|size| span(start, size));
    Region::new(&memory.ok_or(CL_INVALID_VALUE)?, layout, origin)
}

/// Returns as many of `items` as there is room for, and their whole number.
pub unsafe fn store_list<T>(
    items: impl IntoIterator<Item = T>,
    room: cl_uint,
    to: *mut T,
    count: *mut cl_uint,
) -> Result {
    ensure(to.is_null() || room > 0, CL_INVALID_VALUE)?;
    let mut total = 0;
    for item in items {
        if !to.is_null() && total < room {
            to.add(total as usize).write(item);
        }
        total += 1;
    }
    store(count, total);
    Ok(())
}

/// Where the answer to a query goes: the room for it, its place, and the place for its size.
pub struct Answer(pub usize, pub *mut c_void, pub *mut usize);

impl Answer {
    pub unsafe fn with(self, query: impl FnOnce() -> Result<Info>) -> cl_int {
        let Answer(room, to, size) = self;
        status(|| {
            let Info(bytes) = query()?;
            if !to.is_null() {
                ensure(bytes.len() <= room, CL_INVALID_VALUE)?;
                ptr::copy_nonoverlapping(bytes.as_ptr(), to.cast(), bytes.len());
            }
            store(size, bytes.len());
            Ok(())
        })
    }
}

/// The last three parameters of a command: its wait list's count and events, and the place for its own.
pub struct Events(pub cl_uint, pub *const cl_event, pub *mut cl_event);

impl Events {
    /// The body of an entry point that enqueues the work that `prepare` returns.
    pub unsafe fn enqueue(
        self,
        queue: cl_command_queue,
        command_type: cl_command_type,
        blocking: cl_bool,
        prepare: impl FnOnce(&Queue) -> Result<Work>,
    ) -> cl_int {
        let Events(count, wait_list, event) = self;
        status(|| {
            let queue = find::<Queue>(queue)?;
            let wait_list = (optional_list(wait_list, count).and_then(find_all::<Event>))
                .map_err(|_| CL_INVALID_EVENT_WAIT_LIST)?;
            let submission = Submission {
                command_type,
                wait_list,
                is_blocking: blocking != CL_FALSE,
                returns_event: !event.is_null(),
            };
            submission.check(&queue)?;
            let own = queue.enqueue(submission, prepare(&queue)?)?;
            if !event.is_null() {
                event.write(own.retain());
            }
            Ok(())
        })
    }
}

/// The pointer that an application gets back in its callback, on any thread.
#[derive(Clone, Copy)]
pub struct UserData(usize);

impl UserData {
    pub fn new(data: *mut c_void) -> UserData {
        UserData(data.expose_provenance())
    }

    pub fn get(self) -> *mut c_void {
        ptr::with_exposed_provenance_mut(self.0)
    }
}
