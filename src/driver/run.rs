//! Runs in a worker process: both ends of the request.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Compiler;
use super::session::Session;
use super::worker::{Request, Response};
use crate::diagnostic::{Diagnostic, Error};
use crate::jit::Emulator;
use crate::pipeline::{Codegen, Prepared};
use crate::program::Source;
use crate::run::{Launch, Outputs, RunError};
use crate::subtarget::Subtarget;

/// Launches of one program's kernels.
#[derive(Serialize, Deserialize)]
pub(crate) struct Batch {
    launches: Vec<Launch>,
    bounds_checks: bool,
}

/// What came of running a program that compiled.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Runs {
    diagnostics: Vec<Diagnostic>,
    results: Vec<Result<Outputs, RunError>>,
}

impl Runs {
    /// The compiler's warnings and notes.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The result of each launch, in order.
    pub fn into_results(self) -> Vec<Result<Outputs, RunError>> {
        self.results
    }
}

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
        Batch::new(launches, true).send(&mut Session::new(self), source, subtarget)
    }

    /// As [`run`](Self::run), without checking memory accesses. One that is out of bounds gives
    /// wrong results or ends the worker.
    pub fn run_unchecked(
        &self,
        source: &Source,
        subtarget: &Subtarget,
        launches: Vec<Launch>,
    ) -> Result<Runs, Error> {
        Batch::new(launches, false).send(&mut Session::new(self), source, subtarget)
    }
}

impl Batch {
    pub(crate) fn new(launches: Vec<Launch>, bounds_checks: bool) -> Batch {
        Batch {
            launches,
            bounds_checks,
        }
    }

    /// How long the kernels may run, on top of the time allowed for compiling.
    pub(crate) fn time_limit(&self) -> Duration {
        self.launches
            .iter()
            .map(|launch| launch.time_limit)
            .fold(Duration::ZERO, Duration::saturating_add)
    }

    pub(crate) fn send(
        self,
        session: &mut Session<'_>,
        source: &Source,
        subtarget: &Subtarget,
    ) -> Result<Runs, Error> {
        let translation = session.translate(source, subtarget)?;
        match session.request(source, &translation, subtarget, |job| {
            Request::Run(job, self)
        })? {
            Response::Ran(runs) => Ok(Runs {
                diagnostics: [translation.warnings, runs.diagnostics].concat(),
                ..runs
            }),
            Response::Compiled(_) => unreachable!("a worker answers the request that it was sent"),
        }
    }

    /// The worker's part.
    pub(crate) fn serve(self, target: &Codegen, prepared: &Prepared<'_>) -> Runs {
        let mut emulator = Emulator::new(target, prepared);
        let results = self.launches.iter().map(|launch| {
            emulator
                .as_mut()
                .map_err(|error| error.clone())?
                .launch(launch, self.bounds_checks)
        });
        Runs {
            diagnostics: prepared.diagnostics().to_vec(),
            results: results.collect(),
        }
    }
}
