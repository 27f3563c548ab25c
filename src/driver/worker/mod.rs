//! A worker process, which holds LLVM apart from the caller, and the protocol that drives it.
//!
//! - `process`: the parent's side.
//! - `serve`: the worker's side.
//! - `protocol`: the messages between them.
//! - `post_mortem`: turns a worker's death into a diagnostic about the program.

mod post_mortem;
mod process;
mod protocol;
mod serve;

pub(super) use process::Worker;
pub(super) use protocol::{Job, Task, TryLink};
pub use serve::serve;
