//! The pipeline and the JIT in worker processes, so that LLVM's crashes and hangs are errors.
//!
//! `compiler` is the public face, and keeps idle workers. A `lease` is one of them at work on one
//! program. `batch` splits many programs for many devices so that shared work is done once, and `run`
//! makes the compiler an engine, as `simulate` makes it the source of the simulator's objects.
//! `worker/` is both ends of the pipe.

mod batch;
mod compiler;
mod guard;
mod run;
mod simulate;
mod worker;

pub use compiler::Compiler;
pub use worker::serve;
