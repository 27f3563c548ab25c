//! Object files: reading ELF objects and Clover binaries, and writing the parts that LLVM does not.
//! None of this needs LLVM, so objects can be inspected and simulated without it.
//!
//! The public types:
//! - `compiled`, `kernel`, `qualifiers`, `section`: an object and its parts.
//! - `machine_code`: disassembly and verification of a whole object.
//! - `assembly`: the assembler's objects.
//! - `error`: parse errors.
//!
//! The formats:
//! - `elf`, `writer`: sections, symbols and relocations.
//! - `functions`: separates kernels from other functions.
//! - `config`, `header`: read and write the registers and memory that each kernel declares.
//! - `description`: this crate's own section, with kernel arguments and runtime requirements.
//! - `clover`: the binary container of Mesa's OpenCL.
//! - `gsh`, `raw`: the Wii U's shader files, and code without a container.
//! - `printf`, `wire`: the `printf` format table and the encoding, which those two formats share.
//! - `loader`: checks that Mesa can load and launch an object.

#[cfg(feature = "isa")]
mod assembly;
mod clover;
pub(crate) mod compiled;
pub(crate) mod config;
pub(crate) mod description;
mod elf;
mod error;
pub(crate) mod functions;
#[cfg(feature = "isa")]
mod gsh;
#[cfg(feature = "isa")]
pub(crate) mod header;
pub(crate) mod kernel;
pub(crate) mod loader;
#[cfg(feature = "isa")]
pub mod machine_code;
pub(crate) mod printf;
mod qualifiers;
pub(crate) mod raw;
mod section;
pub(crate) mod wire;
#[cfg(feature = "isa")]
pub(crate) mod writer;

pub use compiled::CompiledObject;
pub use error::InspectError;
pub use kernel::{Kernel, RegisterWord};
pub use loader::LoadError;
pub use qualifiers::{ImageAccess, Qualifiers};
pub use raw::check_raw;
pub use section::{Function, Relocation, Section};
