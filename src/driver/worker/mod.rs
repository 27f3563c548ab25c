//! LLVM in a process of its own, so that its crash or hang is an error in ours.
//!
//! `process` is the parent's side and `serve` the worker's, with `protocol` between them.
//! `post_mortem` works out what a worker's death says about the program.

mod post_mortem;
mod process;
mod protocol;
mod serve;

pub(super) use process::Worker;
pub(super) use protocol::{Job, Task};
pub use serve::serve;
