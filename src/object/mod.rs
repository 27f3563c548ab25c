//! Compiled objects: reading them, and writing what LLVM does not.
//!
//! `compiled`, `kernel` and `section` are the public types. `elf` fills them from an ELF file, with
//! `functions` to find the kernels, `config` for the words that state their registers and memory,
//! and `description` for our own section, which holds what ELF lacks. `clover` reads and writes the
//! container of Mesa's OpenCL; both of those formats are made of `wire`'s words and lists. `loader`
//! has the rules by which Mesa loads an object.

mod clover;
mod compiled;
mod config;
pub(crate) mod description;
mod elf;
mod error;
pub(crate) mod functions;
mod kernel;
pub(crate) mod loader;
mod section;
mod wire;

pub use compiled::CompiledObject;
pub use error::InspectError;
pub use kernel::{Kernel, RegisterWord};
pub use loader::LoadError;
pub use section::{Function, Relocation, Section};
