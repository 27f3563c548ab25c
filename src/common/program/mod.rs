//! The compiler's inputs. They need no LLVM, so that the command can build them and send them to a
//! worker.
//!
//! - `source`: a program in a file or in memory.
//! - `build_options`: one source's options, as `clBuildProgram` takes them.
//! - `options`: the settings that apply to every source and device.

mod build_options;
mod options;
mod source;

pub use build_options::BuildOptions;
pub use options::{Backend, Emit, Era, OptLevel, Options};
#[cfg(feature = "_llvm")]
pub(crate) use options::{IrFile, Settings};
#[cfg(feature = "_llvm")]
pub(crate) use source::is_bitcode;
pub use source::{Language, Source};
