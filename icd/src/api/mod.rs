//! The entry points. Each checks its pointers and handles, and calls the safe modules.
//!
//! - `table`: the dispatch table, with `unsupported` for the slots that OpenCL 1.2 leaves out.
//! - `platform`, `queue`, `memory`, `program`, `kernel`: the calls on each kind of object.
//! - `buffer_commands`, `image_commands`: reads, writes, copies, fills and mappings.
//! - `ffi`: the conversions that they share.
//!
//! # Safety
//!
//! Every `unsafe` function here has one contract: a pointer is null, or valid for what the OpenCL
//! specification says of it, for as long as it says. Handles need not be valid.

#![allow(unsafe_code, unsafe_op_in_unsafe_fn)]

mod buffer_commands;
mod ffi;
mod image_commands;
mod kernel;
mod memory;
mod platform;
mod program;
mod queue;
mod table;
mod unsupported;

use std::ffi::{c_char, c_void};

use opencl_sys::{cl_int, cl_platform_id, cl_platform_info, cl_uint};

use crate::handle::{DISPATCH, Ref};
use crate::platform::{PLATFORM, Platform};

/// Every other object descends from this one, so the table is in place before any is made.
fn platform() -> &'static Ref<Platform> {
    DISPATCH.get_or_init(|| &table::TABLE);
    &PLATFORM
}

// Only these three are exported. The table must not point at them, since the dynamic linker would
// resolve their names to the loader's own functions.

#[unsafe(no_mangle)]
unsafe extern "C" fn clIcdGetPlatformIDsKHR(
    room: cl_uint,
    platforms: *mut cl_platform_id,
    count: *mut cl_uint,
) -> cl_int {
    platform::get_platform_ids(room, platforms, count)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clGetPlatformInfo(
    platform: cl_platform_id,
    name: cl_platform_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    platform::get_platform_info(platform, name, size, value, size_ret)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clGetExtensionFunctionAddress(name: *const c_char) -> *mut c_void {
    platform::get_extension_function_address(name)
}
