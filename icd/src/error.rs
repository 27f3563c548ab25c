//! OpenCL's error codes, and messages for the user.

use std::fmt::Display;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use opencl_sys::{CL_OUT_OF_RESOURCES, cl_int};

/// The error is one of OpenCL's negative codes.
pub type Result<T = ()> = std::result::Result<T, cl_int>;

pub fn ensure(condition: bool, code: cl_int) -> Result {
    if condition { Ok(()) } else { Err(code) }
}

/// Turns a panic into an error. The panic hook has printed its message by then.
pub fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(CL_OUT_OF_RESOURCES))
}

/// Prints what an error code cannot say.
pub fn report(message: impl Display) {
    // One write keeps the lines of two threads apart. The application may have closed the stream.
    let _ = io::stderr().write_all(format!("radeon-target: {message}\n").as_bytes());
}
