//! From OpenCL C to unoptimised bitcode, by way of clang. Nothing here loads LLVM.
//!
//! `front_end` turns a source into IR, with one `clang` process for each try. `extensions` says which
//! OpenCL extensions a device has, and `negotiate` finds those that a source needs. `prelude` is the
//! text in front of the source, by which clang reports what the source asks about. Nothing about a
//! source is decided by searching its text. `builtins` compiles the package's own OpenCL C, and
//! `messages` reads what clang prints.

#[cfg(feature = "_llvm")]
mod builtins;
#[cfg(feature = "_llvm")]
mod clang;
mod extensions;
#[cfg(feature = "_llvm")]
mod front_end;
#[cfg(feature = "_llvm")]
mod messages;
#[cfg(feature = "_llvm")]
mod negotiate;
#[cfg(feature = "_llvm")]
pub(crate) mod prelude;

#[cfg(feature = "_llvm")]
pub(crate) use builtins::compile_builtins;
pub(crate) use extensions::has_extension;
#[cfg(feature = "_llvm")]
pub(crate) use front_end::{FrontEnd, FrontEndKey, FrontEndOutput};
