//! LLVM in worker processes.

mod batch;
mod compiler;
pub(crate) mod run;
pub(crate) mod session;
mod worker;

pub use compiler::Compiler;
pub use run::Runs;
pub use worker::serve;
