//! A worker that is borrowed from a [`Compiler`], and returned to its idle list on drop.

use std::io::Write;
use std::path::Path;

use super::Compiler;
use super::worker::{Job, Task, Worker};
use crate::common::diagnostic::{Cause, Diagnostic, Error, ErrorKind, Remedy, Severity};
use crate::common::program::{Emit, IrFile, Source, is_bitcode};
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
        let worker = compiler.idle_workers().pop();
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
        self.compiler.front_end()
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
        let settings = self.compiler.options.settings.for_source(source);
        let job = Job::new(subtarget, settings, vec![front_end.ir.clone()]);
        self.send(job, task, &front_end.warnings)
    }

    /// Sends a job. An error starts with the `earlier` diagnostics.
    pub(super) fn send<T: Task>(
        &mut self,
        job: Job,
        task: T,
        earlier: &[Diagnostic],
    ) -> Result<T::Answer, Error> {
        let compiler = self.compiler;
        let kept = (compiler.reproducers.as_ref()).map(|it| (it, job.clone()));
        let response = self.worker()?.request(job, task, &compiler.limits);
        response.map_err(|error| match (error.after(earlier), kept) {
            (error, _) if error.kind() != ErrorKind::Fault => error,
            (error, Some((directory, job))) => (job.units.iter())
                .map(|unit| keep_reproducer(directory, unit, &job.device))
                .fold(error, Error::noting),
            (error, None) => error.noting(
                note("the IR that led to this was not kept".into())
                    .with_help("name a directory for reproducers")
                    .remedied_by(Remedy::KeepReproducers),
            ),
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
}

impl Drop for WorkerGuard<'_> {
    fn drop(&mut self) {
        self.compiler.idle_workers().extend(self.worker.take());
    }
}

fn note(text: String) -> Diagnostic {
    Diagnostic::new(Severity::Note, Cause::Crash, text)
}

fn keep_reproducer(directory: &Path, ir: &IrFile, device: &str) -> Diagnostic {
    let stem = Path::new(&ir.name)
        .file_stem()
        .unwrap_or_default()
        .display();
    let extension = if is_bitcode(&ir.bytes) { ".bc" } else { ".ll" };
    note(
        match write_new(
            directory,
            &format!("{stem}.{device}."),
            extension,
            &ir.bytes,
        ) {
            Ok(path) => format!(
                "the IR that led to this is kept as {}; compile it with the same options",
                path.display()
            ),
            Err(error) => format!(
                "cannot keep a reproducer in {}: {error}",
                directory.display()
            ),
        },
    )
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
