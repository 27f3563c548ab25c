//! Compiling in worker processes, one program or many.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::batch::Batch;
use super::guard::WorkerGuard;
use super::worker::Worker;
use crate::common::child::ChildLimits;
use crate::common::diagnostic::{Diagnostic, Error};
use crate::common::parallel;
use crate::common::program::{Emit, Options, Source};
use crate::description::subtarget::Subtarget;
use crate::front::FrontEnd;
use crate::pipeline::Output;
use crate::toolchain::linked::WORKER_NAME;

/// Compiles with LLVM in worker processes, so that a crash, a hang or a runaway allocation comes back
/// as an [`Error`]. A program that uses only this never loads LLVM itself.
///
/// Workers are kept for the next call, and end when the compiler is dropped. The calling process may
/// ignore SIGCHLD or reap its children itself, and need not ignore SIGPIPE. A child that it forks starts
/// workers of its own.
///
/// ```no_run
/// use radeon_target::Subtarget;
/// use radeon_target::codegen::{Compiler, Emit, Options, Source};
///
/// let compiler = Compiler::new(Options::new());
/// let output = compiler.compile(&Source::file("saxpy.cl"), &Subtarget::new("cypress", "")?, Emit::Object)?;
/// std::fs::write("saxpy.o", output.bytes())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Compiler {
    pub(crate) options: Options,
    pub(crate) limits: ChildLimits,
    pub(super) worker: (PathBuf, Vec<OsString>),
    pub(super) reproducers: Option<PathBuf>,
    idle: Mutex<Vec<Worker>>,
    pub(super) jobs: NonZeroUsize,
}

impl Compiler {
    /// How long clang, and then LLVM, may take over one program for one device.
    pub const DEFAULT_TIME_LIMIT: Duration = ChildLimits::DEFAULT_TIME;

    /// How many bytes each process may allocate.
    pub const DEFAULT_MEMORY_LIMIT: u64 = ChildLimits::DEFAULT_MEMORY;

    /// A compiler that uses every core. Its worker is the one that the options' environment names,
    /// or else the `radeon-target-worker` beside this executable, or else the one on `PATH`.
    pub fn new(options: Options) -> Compiler {
        let beside = || {
            Some(std::env::current_exe().ok()?.with_file_name(WORKER_NAME))
                .filter(|path| path.is_file())
        };
        let program = options
            .environment
            .worker()
            .map(Into::into)
            .or_else(beside)
            .unwrap_or(WORKER_NAME.into());
        let jobs = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        Compiler {
            options,
            limits: ChildLimits::default(),
            worker: (program, Vec::new()),
            reproducers: None,
            idle: Mutex::default(),
            jobs,
        }
    }

    /// Sets the command that starts a worker: any program that then calls [`serve`](super::serve).
    pub fn worker(mut self, program: impl Into<PathBuf>, arguments: &[&str]) -> Compiler {
        self.worker = (program.into(), arguments.iter().map(Into::into).collect());
        self
    }

    /// Sets how many programs are compiled at once. The outputs do not depend on it.
    pub fn jobs(mut self, jobs: NonZeroUsize) -> Compiler {
        self.jobs = jobs;
        self
    }

    /// Replaces [`DEFAULT_TIME_LIMIT`](Self::DEFAULT_TIME_LIMIT).
    pub fn time_limit(mut self, limit: Duration) -> Compiler {
        self.limits.time = limit;
        self
    }

    /// Replaces [`DEFAULT_MEMORY_LIMIT`](Self::DEFAULT_MEMORY_LIMIT).
    pub fn memory_limit(mut self, bytes: u64) -> Compiler {
        self.limits.memory = bytes;
        self
    }

    /// After LLVM crashes or hangs, keeps the IR that led to it in `directory`.
    pub fn keep_reproducers(mut self, directory: impl Into<PathBuf>) -> Compiler {
        self.reproducers = Some(directory.into());
        self
    }

    /// Stops all work soon after `flag` is set, for example by a signal handler.
    pub fn cancel_on(mut self, flag: Arc<AtomicBool>) -> Compiler {
        self.limits.cancel = flag;
        self
    }

    /// Compiles one program for one device.
    ///
    /// # Errors
    ///
    /// With all that stands in the way.
    pub fn compile(
        &self,
        source: &Source,
        subtarget: &Subtarget,
        emit: Emit,
    ) -> Result<Output, Error> {
        let mut guard = WorkerGuard::new(self);
        let front_end = guard.run_front_end(source, subtarget)?;
        guard.compile(source, front_end, subtarget, emit)
    }

    /// Reports what [`compile`](Self::compile) would.
    ///
    /// # Errors
    ///
    /// With all that stands in the way.
    pub fn check(&self, source: &Source, subtarget: &Subtarget) -> Result<Vec<Diagnostic>, Error> {
        Ok(self
            .compile(source, subtarget, Emit::Object)?
            .into_diagnostics())
    }

    /// Compiles each source for each subtarget, sharing what work is the same.
    ///
    /// `done` gets the two indices and the result, in that order, as soon as all before it are known.
    /// One failure stops no other; after a cancellation it is not called again.
    pub fn compile_all(
        &self,
        sources: &[Source],
        subtargets: &[Subtarget],
        emit: Emit,
        mut done: impl FnMut(usize, usize, Result<Output, Error>),
    ) {
        let batch = Batch::new(sources, subtargets);
        let mut results = Vec::new();
        parallel::in_order(
            batch.tasks(),
            self.jobs,
            || self.limits.is_cancelled(),
            |task| batch.compile(&mut WorkerGuard::new(self), task, emit),
            |_, of_class| {
                results.extend(of_class);
                if results.len() == subtargets.len() {
                    results.sort_by_key(|&(_, device, _)| device);
                    results
                        .drain(..)
                        .for_each(|(source, device, result)| done(source, device, result));
                }
            },
        );
    }
}

impl Compiler {
    pub(super) fn front_end(&self) -> FrontEnd<'_> {
        FrontEnd {
            options: &self.options,
            limits: &self.limits,
            worker: Some(&self.worker.0),
        }
    }

    pub(super) fn idle_workers(&self) -> MutexGuard<'_, Vec<Worker>> {
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        Worker::disown_inherited(&mut idle);
        idle
    }
}

impl Drop for Compiler {
    fn drop(&mut self) {
        // Kill all before waiting for any, so that they exit in parallel.
        self.idle_workers().iter_mut().for_each(Worker::kill);
    }
}

impl std::fmt::Debug for Compiler {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Compiler")
            .field("worker", &self.worker.0)
            .field("jobs", &self.jobs)
            .finish_non_exhaustive()
    }
}
