//! The parent's side of a worker: starts it, sends requests, and enforces the limits.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, PipeReader, Read};
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rustix::process::Signal;

use super::post_mortem::PostMortem;
use super::protocol::{self, Message, Request};
use super::{Job, Task};
use crate::common::child::{ChildLimits, POLL};
use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::common::process::{Lifetime, Process, pipe_thread};
use crate::toolchain::linked::LLVM_VERSION;

/// How long an aborted worker gets to print LLVM's stack trace, before it is killed.
const ABORT_GRACE_PERIOD: Duration = Duration::from_secs(1);

/// A running worker. Each pipe has a thread, so that none can block past a limit.
pub(crate) struct Worker {
    child: Process,
    /// The id of the process that started it.
    parent: u32,
    requests: Sender<Request>,
    /// An error is the greeting of a program that is not our worker.
    messages: Receiver<Result<Vec<u8>, String>>,
    stderr: Option<JoinHandle<String>>,
}

fn wrong_worker(message: String) -> Diagnostic {
    let help = format!(
        "install it with `cargo install --path . --features llvm{LLVM_VERSION}-1` in its source directory, or set RADEON_TARGET_WORKER to its path"
    );
    Diagnostic::error(Cause::Toolchain, message).with_help(help)
}

impl Worker {
    /// Returns at once; the worker loads LLVM meanwhile.
    pub(crate) fn start(
        program: &Path,
        arguments: &[OsString],
        limits: &ChildLimits,
    ) -> Result<Worker, Diagnostic> {
        let mut command = Command::new(program);
        command.args(arguments);
        let spawned = limits.spawn(command, Lifetime::ItsInput);
        let (child, (mut stdin, stdout, stderr)) = spawned.map_err(|error| {
            wrong_worker(format!(
                "cannot run the worker {}: {error}",
                program.display()
            ))
        })?;
        let (requests, outbox) = mpsc::channel();
        pipe_thread(move || {
            outbox
                .iter()
                .try_for_each(|request| protocol::send(&mut stdin, &request))
        });
        let (inbox, messages) = mpsc::channel();
        pipe_thread(move || forward(stdout, &inbox));
        Ok(Worker {
            child,
            parent: std::process::id(),
            requests,
            messages,
            stderr: Some(pipe_thread(move || last_lines(stderr))),
        })
    }

    /// Forgets those of `workers` that this process has only inherited by a fork. They still serve
    /// its parent, and their threads do not exist here, so they must not even be dropped.
    pub(crate) fn disown_inherited(workers: &mut Vec<Worker>) {
        let own = std::process::id();
        (workers.extract_if(.., |worker| worker.parent != own)).for_each(std::mem::forget);
    }

    /// Whether it can take another request.
    pub(crate) fn is_alive(&mut self) -> bool {
        self.stderr.is_some() && !self.child.has_ended()
    }

    /// Kills it without waiting. Dropping it waits for the exit, which takes some milliseconds.
    pub(crate) fn kill(&mut self) {
        self.child.signal(Signal::KILL);
    }

    /// Has it preload what a job like `job` needs.
    pub(crate) fn prefetch(&self, job: Job) {
        // A worker that has died shows at the next request.
        let _ = self.requests.send(Request::Prefetch(job));
    }

    pub(crate) fn request<T: Task>(
        &mut self,
        job: Job,
        task: T,
        limits: &ChildLimits,
    ) -> Result<T::Answer, Error> {
        let (start, time) = (
            Instant::now(),
            limits.time.saturating_add(task.extra_time()),
        );
        let limits = &ChildLimits {
            time,
            ..limits.clone()
        };
        let (mut post_mortem, mut said) = (PostMortem::of(&job), Vec::new());
        // A worker that has died shows below.
        let _ = self.requests.send(task.into_request(job));
        let stopped = loop {
            match self.messages.recv_timeout(POLL) {
                Ok(Ok(message)) => match protocol::decode(&message) {
                    Some(Message::Done(answer)) => return answer,
                    Some(Message::Loaded(names)) => post_mortem.kernels = Some(names),
                    Some(Message::Prepared(diagnostics)) => said = diagnostics,
                    None => break None,
                },
                Ok(Err(greeting)) => {
                    break Some(wrong_worker(format!(
                        "the worker says `{greeting}`, not `{}`",
                        protocol::greeting().trim_end()
                    )));
                }
                Err(RecvTimeoutError::Disconnected) => break None,
                Err(RecvTimeoutError::Timeout) => {
                    if let Err(stopped) = limits.check("LLVM", start) {
                        break Some(stopped);
                    }
                }
            }
        };
        let (status, stderr) = self.end(stopped.is_some());
        let failure =
            stopped.unwrap_or_else(|| limits.explain_death("the LLVM worker", status, &stderr));
        Err(Error::from(post_mortem.explain(failure, status, &stderr)).after(&said))
    }

    /// Reaps the worker. With `interrupt` it is aborted first, which makes LLVM say where it was.
    fn end(&mut self, interrupt: bool) -> (Option<std::process::ExitStatus>, String) {
        if interrupt {
            self.child.signal(Signal::ABORT);
        }
        let start = Instant::now();
        let stderr = self.stderr.take();
        let has_spoken = || stderr.as_ref().is_none_or(JoinHandle::is_finished);
        while !(has_spoken() && self.child.has_ended()) && start.elapsed() < ABORT_GRACE_PERIOD {
            thread::sleep(Duration::from_millis(1));
        }
        self.kill();
        let status = self.child.wait();
        (
            status,
            stderr
                .filter(JoinHandle::is_finished)
                .and_then(|thread| thread.join().ok())
                .unwrap_or_default(),
        )
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.kill();
        self.child.wait();
    }
}

fn forward(stdout: PipeReader, inbox: &Sender<Result<Vec<u8>, String>>) {
    let mut stdout = BufReader::new(stdout);
    let mut greeting = Vec::new();
    let _ = stdout.by_ref().take(100).read_until(b'\n', &mut greeting);
    if greeting == protocol::greeting().as_bytes() {
        while protocol::receive(&mut stdout).is_ok_and(|message| inbox.send(Ok(message)).is_ok()) {}
    } else if !greeting.is_empty() {
        let _ = inbox.send(Err(String::from_utf8_lossy(&greeting)
            .trim_end()
            .escape_debug()
            .to_string()));
    }
}

/// Reads to the end, and keeps as much of it as a crash report takes.
fn last_lines(stderr: impl Read) -> String {
    let mut lines = std::collections::VecDeque::new();
    for line in BufReader::new(stderr).split(b'\n').map_while(Result::ok) {
        if lines.len() == 1000 {
            lines.pop_front();
        }
        lines.push_back(String::from_utf8_lossy(&line).into_owned());
    }
    Vec::from(lines).join("\n")
}
