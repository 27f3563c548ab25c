//! Compiled objects: reading them, and adding what LLVM does not write.
//!
//! `compiled`, `kernel` and `section` are the public types. `elf` fills them from an ELF file, with
//! `functions` to find the kernels, `config` for the words that state their registers and memory,
//! and `description` for our own section, which holds what ELF lacks. `clover` reads and writes the
//! container of Mesa's OpenCL; both of those formats are made of `wire`'s words and lists, and
//! hold `printf`'s formats. `loader`
//! has the rules by which Mesa loads an object, and `error` says why bytes are none. `edit` corrects
//! what LLVM has stated in an object, and `repair` its TeraScale code.

mod clover;
pub(crate) mod compiled;
pub(crate) mod config;
pub(crate) mod description;
mod elf;
mod error;
pub(crate) mod functions;
pub(crate) mod kernel;
pub(crate) mod loader;
#[cfg(feature = "isa")]
pub mod machine_code;
pub(crate) mod printf;
mod section;
pub(crate) mod wire;

pub use compiled::CompiledObject;
pub use error::InspectError;
pub use kernel::{Kernel, RegisterWord};
pub use loader::LoadError;
pub use section::{Function, Relocation, Section};
