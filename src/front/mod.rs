//! The OpenCL C front end: compiles a source to unoptimised bitcode by running clang as a child
//! process. Nothing here loads LLVM. Whatever must be known about a source is learnt from clang,
//! never by searching the text.
//!
//! - `front_end`: the entry point, and sharing one compilation among similar devices.
//! - `clang`: runs one clang process.
//! - `prelude`: the text inserted before the source.
//! - `headers`: the headers that a source has in memory.
//! - `extensions`: which OpenCL extensions are enabled.
//! - `probe`: finds the extensions that a source needs, by retrying.
//! - `messages`: parses clang's diagnostics.
//! - `builtins`: compiles this crate's own OpenCL C.

mod builtins;
mod clang;
mod extensions;
mod front_end;
mod headers;
mod messages;
pub(crate) mod prelude;
mod probe;

pub(crate) use builtins::compile_builtins;
pub(crate) use front_end::{FrontEnd, FrontEndKey, FrontEndOutput};
