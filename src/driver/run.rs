//! The engine that runs IR in a worker.

use std::num::NonZeroUsize;

use super::Compiler;
use super::guard::WorkerGuard;
use crate::common::diagnostic::Error;
use crate::common::program::Source;
use crate::description::subtarget::Subtarget;
use crate::runtime::engine::sealed::Schedule;
use crate::runtime::{Engine, Launch, Runs};

impl Compiler {
    /// Compiles a program once and runs each launch in the emulator, all in a worker process.
    ///
    /// # Errors
    ///
    /// If the program does not compile, or the worker dies. A launch that fails is in the [`Runs`].
    pub fn run(
        &self,
        source: &Source,
        subtarget: &Subtarget,
        launches: Vec<Launch>,
    ) -> Result<Runs, Error> {
        Engine::run(self, source, subtarget, launches)
    }
}

impl Engine for Compiler {
    fn run(
        &self,
        source: &Source,
        subtarget: &Subtarget,
        launches: Vec<Launch>,
    ) -> Result<Runs, Error> {
        let mut guard = WorkerGuard::new(self);
        let front_end = guard.run_front_end(source, subtarget)?;
        let mut runs = guard.request(source, &front_end, subtarget, launches)?;
        runs.diagnostics.splice(..0, front_end.warnings);
        runs.headers = front_end.headers;
        Ok(runs)
    }
}

impl Schedule for Compiler {
    fn concurrency(&self) -> NonZeroUsize {
        self.jobs
    }

    fn is_cancelled(&self) -> bool {
        self.limits.is_cancelled()
    }
}
