//! LLVM in a process of its own, so that its crash or hang is an [`Error`](super::Error) in ours.

mod post_mortem;
mod process;
mod protocol;
mod serve;

pub(crate) use process::Worker;
pub(crate) use protocol::{Job, Request, Response};
pub use serve::serve;
