//! Runs the pipeline and the JIT in worker processes, so that a crash or a hang of LLVM is an error
//! and not the end of the caller. This is the compiler driver; the loader is in `runtime/`.
//!
//! - `compiler`: the public type, which keeps the idle workers.
//! - `guard`: one worker, borrowed for one program.
//! - `batch`: compiles many programs for many devices, doing shared work once.
//! - `run`: makes the compiler an engine that runs IR.
//! - `simulate`: makes it compile objects for the simulator.
//! - `worker`: both ends of the pipe to a worker.

mod batch;
mod compiler;
mod guard;
mod run;
mod simulate;
mod worker;

pub use compiler::Compiler;
pub use worker::serve;
