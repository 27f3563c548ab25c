//! A worker that is borrowed from a [`Compiler`], and returned to its idle list on drop.

use std::io::Write;
use std::path::Path;
use std::sync::PoisonError;

use super::Compiler;
use super::worker::{Job, Task, Worker};
use crate::common::diagnostic::{Cause, Diagnostic, Error, ErrorKind, Remedy, Severity};
use crate::common::program::{Emit, Source, is_bitcode};
use crate::description::subtarget::Subtarget;
use crate::front::{FrontEnd, FrontEndOutput};
use crate::pipeline::{Output, codegen};

pub(super) struct WorkerGuard<'a> {
    compiler: &'a Compiler,
    worker: Option<Worker>,
    /// Whether the worker is new, and so can prefetch while clang runs.
    is_fresh: bool,
}

impl<'a> WorkerGuard<'a> {
    pub(super) fn new(compiler: &'a Compiler) -> WorkerGuard<'a> {
        let worker = compiler
            .idle
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .pop();
        let mut guard = WorkerGuard {
            compiler,
            is_fresh: worker.is_none(),
            worker,
        };
        // Start it now, so that it loads LLVM while clang runs. A failure recurs at the first
        // request.
        let _ = guard.worker();
        guard
    }

    pub(super) fn front_end(&self) -> FrontEnd<'a> {
        let Compiler {
            options, limits, ..
        } = self.compiler;
        FrontEnd { options, limits }
    }

    fn worker(&mut self) -> Result<&mut Worker, Diagnostic> {
        let (program, arguments) = &self.compiler.worker;
        let alive = self
            .worker
            .take()
            .and_then(|mut worker| worker.is_alive().then_some(worker));
        Ok(self.worker.insert(alive.map_or_else(
            || Worker::start(program, arguments, &self.compiler.limits),
            Ok,
        )?))
    }

    pub(super) fn run_front_end(
        &mut self,
        source: &Source,
        subtarget: &Subtarget,
    ) -> Result<FrontEndOutput, Error> {
        self.prepare(source, subtarget)?;
        self.front_end().compile(source, subtarget)
    }

    pub(super) fn prepare(&mut self, source: &Source, subtarget: &Subtarget) -> Result<(), Error> {
        if self.compiler.limits.is_cancelled() {
            return Err(Diagnostic::cancelled().into());
        }
        codegen::validate(subtarget)?;
        if std::mem::take(&mut self.is_fresh)
            && source.is_opencl()
            && let Some(worker) = &self.worker
        {
            worker.prefetch(Job::new(
                subtarget,
                self.compiler.options.settings.clone(),
                Default::default(),
            ));
        }
        Ok(())
    }

    /// Sends a request about a source's IR, to a new worker if the last one has died.
    pub(super) fn request<T: Task>(
        &mut self,
        source: &Source,
        front_end: &FrontEndOutput,
        subtarget: &Subtarget,
        task: T,
    ) -> Result<T::Answer, Error> {
        let Compiler {
            options, limits, ..
        } = self.compiler;
        let unit = &front_end.ir;
        let job = Job::new(subtarget, options.settings.for_source(source), unit.clone());
        let response = self.worker()?.request(job, task, limits);
        response.map_err(|error| {
            let error = error.after(&front_end.warnings);
            match error.kind() {
                ErrorKind::Fault => {
                    error.noting(self.keep_reproducer(source, &unit.bytes, subtarget))
                }
                _ => error,
            }
        })
    }

    pub(super) fn compile(
        &mut self,
        source: &Source,
        front_end: FrontEndOutput,
        subtarget: &Subtarget,
        emit: Emit,
    ) -> Result<Output, Error> {
        Ok(self
            .request(source, &front_end, subtarget, emit)?
            .of(front_end))
    }

    fn keep_reproducer(&self, source: &Source, ir: &[u8], subtarget: &Subtarget) -> Diagnostic {
        let note = |text: String| Diagnostic::new(Severity::Note, Cause::Crash, text);
        let Some(directory) = &self.compiler.reproducers else {
            return note("the IR that led to this was not kept".into())
                .with_help("name a directory for reproducers")
                .remedied_by(Remedy::KeepReproducers);
        };
        let stem = source.path().file_stem().unwrap_or_default().display();
        match write_new(
            directory,
            &format!("{stem}.{}.", subtarget.device_name()),
            if is_bitcode(ir) { ".bc" } else { ".ll" },
            ir,
        ) {
            Ok(path) => note(format!(
                "the IR that led to this is kept as {}; compile it with the same options",
                path.display()
            )),
            Err(error) => note(format!(
                "cannot keep a reproducer in {}: {error}",
                directory.display()
            )),
        }
    }
}

impl Drop for WorkerGuard<'_> {
    fn drop(&mut self) {
        self.compiler
            .idle
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(self.worker.take());
    }
}

/// Writes a file under a name that no other has.
fn write_new(
    directory: &Path,
    prefix: &str,
    suffix: &str,
    bytes: &[u8],
) -> std::io::Result<std::path::PathBuf> {
    std::fs::create_dir_all(directory)?;
    let mut file = tempfile::Builder::new()
        .prefix(prefix)
        .suffix(suffix)
        .tempfile_in(directory)?;
    file.write_all(bytes)?;
    Ok(file.keep()?.1)
}
