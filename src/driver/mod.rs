//! Runs the pipeline and the JIT in worker processes, so that a crash or a hang of LLVM is an error
//! and not the end of the caller. This is the compiler driver; the loader is in `runtime/`.
//!
//! - `compiler`: the public type, which keeps the idle workers.
//! - `guard`: one worker, borrowed for one program.
//! - `batch`: compiles many programs for many devices, doing shared work once.
//! - `link`, `unit`: compiling and linking as separate steps.
//! - `run`: makes the compiler an engine that runs IR.
//! - `simulate`: makes it compile objects for the simulator.
//! - `worker`: both ends of the pipe to a worker.

mod batch;
mod compiler;
mod guard;
mod link;
mod run;
mod simulate;
mod unit;
mod worker;

pub use compiler::Compiler;
pub use unit::Unit;
pub use worker::serve;
