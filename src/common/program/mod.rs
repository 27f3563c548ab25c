//! What is to be compiled, and how.
//!
//! `source` is a program in a file or in memory, and `build_options` is what `clBuildProgram` would
//! be given with it. `options` holds the settings that apply to every source and device.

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
