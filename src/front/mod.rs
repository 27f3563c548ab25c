//! From OpenCL C to unoptimised bitcode, by way of clang. Nothing here loads LLVM.
//!
//! `front_end` turns a source into IR, with one `clang` process for each try. `extensions` says which
//! extensions clang is told of, and `negotiate` finds those that a source needs. `prelude` is the
//! text in front of the source, by which clang reports what the source asks about. Nothing about a
//! source is decided by searching its text. `builtins` compiles the package's own OpenCL C, and
//! `messages` reads what clang prints.

mod builtins;
mod clang;
mod extensions;
mod front_end;
mod messages;
mod negotiate;
pub(crate) mod prelude;

pub(crate) use builtins::compile_builtins;
pub(crate) use front_end::{FrontEnd, FrontEndKey, FrontEndOutput};
