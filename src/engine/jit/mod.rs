//! The IR engine: compiles a prepared module's IR for the host, and runs it. It never sees machine
//! code for the device, which makes it a second opinion on the back ends and the simulator.
//!
//! - `emulator`: the public type, which compiles each kernel on its first launch.
//! - `signature`: a kernel's parameters, read from its IR.
//! - `translate`: turns the device's IR into the host's, with a check before each memory access.
//! - `runtime`: the memory, work-items and threads that the translated code runs on.

mod emulator;
mod runtime;
mod signature;
mod translate;

pub use emulator::Emulator;
pub(crate) use emulator::run_all;
