//! The child processes of one thread of a [`Compiler`].

use std::io::Write;
use std::path::Path;
use std::sync::PoisonError;

use super::Compiler;
use super::worker::{Job, Request, Response, Worker};
use crate::diagnostic::{Cause, Diagnostic, Error, ErrorKind, Severity};
use crate::opencl::{FrontEnd, Translation};
use crate::pipeline::{Output, target};
use crate::program::{Emit, Source, is_bitcode};
use crate::subtarget::Subtarget;

pub(crate) struct Session<'a> {
    compiler: &'a Compiler,
    pub(super) front_end: FrontEnd<'a>,
    worker: Option<Worker>,
    /// Whether the worker has nothing to do until clang has started.
    is_fresh: bool,
}

impl<'a> Session<'a> {
    pub(crate) fn new(compiler: &'a Compiler) -> Session<'a> {
        let worker = compiler
            .idle
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .pop();
        let mut session = Session {
            compiler,
            is_fresh: worker.is_none(),
            front_end: FrontEnd::new(&compiler.options, &compiler.limits),
            worker,
        };
        // So that it loads LLVM while clang runs. A failure comes again with the first request.
        let _ = session.worker();
        session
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

    pub(crate) fn translate(
        &mut self,
        source: &Source,
        subtarget: &Subtarget,
    ) -> Result<Translation, Error> {
        self.get_ready(source, subtarget)?;
        self.front_end.translate(source, subtarget)
    }

    pub(super) fn get_ready(
        &mut self,
        source: &Source,
        subtarget: &Subtarget,
    ) -> Result<(), Error> {
        if self.compiler.limits.is_cancelled() {
            return Err(crate::process::limits::cancelled().into());
        }
        target::validate(subtarget)?;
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

    /// Sends a request about a translated source, to a new worker if the last one has died.
    pub(crate) fn request(
        &mut self,
        source: &Source,
        translation: &Translation,
        subtarget: &Subtarget,
        request: impl FnOnce(Job) -> Request,
    ) -> Result<Response, Error> {
        let Compiler {
            options, limits, ..
        } = self.compiler;
        let unit = &translation.unit;
        let job = Job::new(subtarget, options.settings.for_source(source), unit.clone());
        let response = self.worker()?.request(request(job), limits);
        response.map_err(|error| {
            let error = error.after(&translation.warnings);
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
        translation: Translation,
        subtarget: &Subtarget,
        emit: Emit,
    ) -> Result<Output, Error> {
        match self.request(source, &translation, subtarget, |job| {
            Request::Compile(job, emit)
        })? {
            Response::Compiled(output) => Ok(output.of(translation)),
            Response::Ran(_) => unreachable!("a worker answers the request that it was sent"),
        }
    }

    fn keep_reproducer(&self, source: &Source, ir: &[u8], subtarget: &Subtarget) -> Diagnostic {
        let note = |text: String| Diagnostic::new(Severity::Note, Cause::Crash, text);
        let Some(directory) = &self.compiler.reproducers else {
            return note("`--keep-reproducers DIR` keeps the IR that led to this".into());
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

impl Drop for Session<'_> {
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
