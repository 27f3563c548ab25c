//! The runtime of translated code. That code holds raw pointers into it, which is why this folder
//! may use `unsafe`.
//!
//! - `memory`: lays out a launch's buffers and variables.
//! - `region`: one of those, with a device address and host memory behind it.
//! - `item`: a work-item's state, and the functions that its code calls.
//! - `schedule`: spreads groups over threads, and runs their work-items as coroutines.

#![allow(unsafe_code)]

mod item;
mod memory;
mod region;
mod schedule;

pub(super) use item::{ItemField, callbacks};
pub(super) use memory::{ARGUMENTS, DISPATCH_PACKET, IMPLICIT_ARGUMENTS, Memory, VARIABLES};
pub(super) use region::{AddressRange, Storage};
pub(super) use schedule::run;

/// Runs one work-item.
pub(super) type Entry = unsafe extern "C" fn(*mut item::Item);

/// A kernel compiled for the host.
pub(super) struct Code {
    pub entry: Entry,
    pub requirements: CodeRequirements,
}

/// What a kernel's translated code needs of this runtime.
pub(super) struct CodeRequirements {
    pub variables: Vec<Variable>,
    /// The addresses that the variables leave free.
    pub free_addresses: AddressRange,
    /// An upper bound on the host frames of all its functions together.
    pub frame_bytes: usize,
    pub has_calls: bool,
    pub barriers: u32,
}

impl CodeRequirements {
    /// The bytes of a work-item's stack, and how many of them must be left when a function starts.
    fn stack(&self) -> (usize, usize) {
        /// For the callbacks and the C library's mathematics.
        const RUNTIME: usize = 64 << 10;
        const RECURSION: usize = 1 << 20;
        let once = RUNTIME + self.frame_bytes;
        if self.has_calls {
            (2 * once + RECURSION, once)
        } else {
            (once, 0)
        }
    }
}

/// A variable at program scope, or a `local` one.
pub(super) struct Variable {
    pub name: String,
    pub address: u64,
    pub storage: Storage,
    pub initial: Vec<u8>,
}
