//! Runs a prepared module's IR on the host.
//!
//! `translate/` turns the device's IR into the host's, with a check before each memory access.
//! `runtime/` is what that code runs on: memory, work-items and their threads. `emulator` ties the
//! two together for one module, whose kernels `signature` describes.

mod emulator;
mod runtime;
mod signature;
mod translate;

pub use emulator::Emulator;
pub(crate) use emulator::run_all;
