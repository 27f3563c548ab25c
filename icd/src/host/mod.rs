//! The application's process: its memory, in `span`, and its C library.

#![allow(unsafe_code)]

mod span;

use std::ffi::{CStr, OsStr, c_int, c_void};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::ptr;

pub use span::Span;

/// Larger than any C library's `fenv_t`.
#[repr(C, align(16))]
struct FloatEnvironment([u8; 128]);

const FE_DFL_ENV: *const FloatEnvironment = ptr::without_provenance(usize::MAX);

#[link(name = "m")]
unsafe extern "C" {
    fn fegetenv(environment: *mut FloatEnvironment) -> c_int;
    fn fesetenv(environment: *const FloatEnvironment) -> c_int;
    static mut stdout: *mut libc::FILE;
}

/// Runs `work` with the default rounding, and with subnormals kept and no traps. An application may
/// have changed any of those, and the simulator computes with the host's floats.
pub fn with_default_floats<T>(work: impl FnOnce() -> T) -> T {
    struct Saved(FloatEnvironment);
    impl Drop for Saved {
        fn drop(&mut self) {
            // SAFETY: `fegetenv` has filled it.
            unsafe { fesetenv(&self.0) };
        }
    }
    let mut saved = Saved(FloatEnvironment([0; _]));
    // SAFETY: there is room for an environment, and the default is the one that Rust assumes.
    unsafe {
        fegetenv(&mut saved.0);
        fesetenv(FE_DFL_ENV);
    }
    work()
}

/// Writes through C's `stdout`, so that the text falls in order with the application's own.
pub fn print(text: &[u8]) {
    if !text.is_empty() {
        // SAFETY: the C library owns the stream, and `text` has that many bytes.
        unsafe {
            libc::fwrite(text.as_ptr().cast(), 1, text.len(), stdout);
            libc::fflush(stdout);
        }
    }
}

pub fn at_exit(handler: extern "C" fn()) {
    // SAFETY: the C library also runs the handler if the driver is unloaded first.
    unsafe { libc::atexit(handler) };
}

/// The file from which the driver was loaded, with links resolved.
pub fn driver_path() -> Option<PathBuf> {
    let mut found = MaybeUninit::uninit();
    // SAFETY: on success `dladdr` fills the record, whose name lasts as long as the driver is loaded.
    let name = unsafe {
        if libc::dladdr(driver_path as *const c_void, found.as_mut_ptr()) == 0 {
            return None;
        }
        CStr::from_ptr(found.assume_init().dli_fname)
    };
    Path::new(OsStr::from_bytes(name.to_bytes()))
        .canonicalize()
        .ok()
}
