//! The worker's side: reads requests, and runs the pipeline on each.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::sync::mpsc;

use inkwell::context::Context;

use super::protocol::{self, Message, Request};
use super::{Job, Task};
use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::common::program::{Emit, IrFile, Options, Settings};
use crate::description::subtarget::Subtarget;
use crate::engine::jit;
use crate::llvm::{self, ModuleExt};
use crate::pipeline::{Codegen, Prepared, stages};
use crate::runtime::Launch;
use crate::transforms::builtins::libclc;
use crate::transforms::optimizer::OptimizerKey;

/// Serves a [`Compiler`](crate::codegen::Compiler) over standard input and output, and ends the
/// process when it leaves.
///
/// This is all of `radeon-target-worker`. A program that does not want to ship that binary can call
/// this itself, and name its own executable in [`Compiler::worker`](crate::codegen::Compiler::worker).
pub fn serve() -> ! {
    let (requests, inbox) = mpsc::channel();
    // Read on another thread, so that the worker notices even during a job that its parent is gone.
    std::thread::spawn(move || {
        // The parent reads the cause from standard error, such as a request too large for the
        // memory limit.
        let receive = || protocol::receive(&mut io::stdin().lock());
        let report =
            |error: &io::Error| _ = writeln!(io::stderr(), "cannot read a request: {error}");
        let next = || protocol::decode::<Request>(&receive().inspect_err(report).ok()?);
        while next().is_some_and(|request| requests.send(request).is_ok()) {}
        exit(0);
    });
    llvm::trace_crashes();
    let result = take_stdout().and_then(|mut out| {
        out.write_all(protocol::greeting().as_bytes())?;
        let mut server = Server { out, last: None };
        inbox.iter().try_for_each(|request| server.handle(request))
    });
    exit(result.is_err().into())
}

/// Ends at once: LLVM's destructors take time, and may run beside a job.
fn exit(code: i32) -> ! {
    #[expect(unsafe_code)]
    // SAFETY: nothing is left to flush.
    unsafe {
        libc::_exit(code)
    }
}

/// Keeps standard output for the protocol, and sends whatever LLVM prints there to standard error.
fn take_stdout() -> io::Result<File> {
    let out = io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok(out.into())
}

/// The last program, linked and optimised, for the next device of its class.
struct Optimized {
    key: OptimizerKey,
    settings: Settings,
    units: Vec<IrFile>,
    name: String,
    kernels: Vec<String>,
    bitcode: Vec<u8>,
    diagnostics: Vec<Diagnostic>,
}

struct Server {
    out: File,
    last: Option<Optimized>,
}

impl Server {
    fn handle(&mut self, request: Request) -> io::Result<()> {
        match request {
            Request::Prefetch(job) => {
                if let Ok(codegen) = target_of(&job) {
                    libclc::prefetch(&codegen.target.optimizer);
                }
                Ok(())
            }
            Request::Compile(job, emit) => {
                self.answer::<Emit>(job, |codegen, prepared| codegen.emit(prepared, emit))
            }
            Request::Run(job, launches) => self.answer::<Vec<Launch>>(job, |codegen, prepared| {
                Ok(jit::run_all(codegen, &prepared, &launches))
            }),
            Request::TryLink(job) => {
                let link = |it: Codegen| it.link_units(&Context::create(), &job.units).map(drop);
                protocol::send(
                    &mut self.out,
                    &Message::Done(target_of(&job).and_then(link)),
                )
            }
        }
    }

    fn answer<T: Task>(
        &mut self,
        job: Job,
        work: impl FnOnce(&Codegen, Prepared<'_>) -> Result<T::Answer, Error>,
    ) -> io::Result<()> {
        // Dropped after the answer has gone, since that takes a while.
        let context = Context::create();
        let answer = self
            .prepare(job, &context)
            .and_then(|(codegen, prepared)| work(&codegen, prepared));
        protocol::send(&mut self.out, &Message::Done(answer))
    }

    /// The first device of a class goes through bitcode like the others, so that its code does not
    /// depend on its position in a batch.
    fn prepare<'ctx>(
        &mut self,
        job: Job,
        context: &'ctx Context,
    ) -> Result<(Codegen, Prepared<'ctx>), Error> {
        let codegen = target_of(&job)?;
        let known = self.last.take().filter(|last| {
            (last.key, &last.settings, &last.units)
                == (codegen.target.optimizer.key, &job.settings, &job.units)
        });
        let optimized = known.map_or_else(|| self.optimize(&codegen, job), Ok)?;
        self.announce(Message::Loaded(optimized.kernels.clone()));
        let optimized = self.last.insert(optimized);
        let module = llvm::parse(context, &optimized.name, &optimized.bitcode)
            .map_err(|message| Diagnostic::error(Cause::Crash, message))?;
        let prepared = codegen.finish(module, optimized.diagnostics.clone())?;
        if !prepared.diagnostics().is_empty() {
            self.announce(Message::Prepared(prepared.diagnostics().to_vec()));
        }
        Ok((codegen, prepared))
    }

    fn optimize(&mut self, codegen: &Codegen, job: Job) -> Result<Optimized, Error> {
        let context = Context::create();
        let module = codegen.link_units(&context, &job.units)?;
        let entries = module
            .definitions()
            .into_iter()
            .filter(|function| function.is_entry());
        let kernels: Vec<_> = entries.map(|kernel| kernel.name()).collect();
        self.announce(Message::Loaded(kernels.clone()));
        let diagnostics = stages::run_shared(&codegen.target.optimizer, &module)?;
        Ok(Optimized {
            key: codegen.target.optimizer.key,
            settings: job.settings,
            units: job.units,
            name: module.label(),
            kernels,
            bitcode: module.bitcode(),
            diagnostics,
        })
    }

    fn announce(&mut self, message: Message<()>) {
        // A parent that has gone is noticed when the result is sent.
        let _ = protocol::send(&mut self.out, &message);
    }
}

fn target_of(job: &Job) -> Result<Codegen, Error> {
    let subtarget = Subtarget::new(&job.device, &job.features)
        .map_err(|error| Diagnostic::error(Cause::Request, error.to_string()))?;
    Codegen::with_options(
        &subtarget,
        Options {
            settings: job.settings.clone(),
            ..Options::new()
        },
    )
}
