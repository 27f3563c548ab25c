//! Runs clang once, with the source and the output on pipes.

use std::ffi::{OsStr, OsString};
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Instant;

use rustix::process::Signal;

use super::messages::diagnostics;
use crate::common::child::{ChildLimits, POLL, SHORTEN_CHAINS};
use crate::common::diagnostic::{Cause, Diagnostic};
use crate::common::process::{Lifetime, pipe_thread};
use crate::common::program::is_bitcode;
use crate::toolchain::linked::{LLVM_VERSION, WORKER_NAME};
use crate::toolchain::{Environment, Toolchain, ToolchainError};

/// A path for standard input. clang looks for a quoted header in its input's directory first. For
/// `-` that is the current directory, which may hold a header of the same name. This directory
/// holds no headers, and is five levels deep, so `../` finds none either.
const INPUT: &str = if cfg!(target_os = "linux") {
    "/proc/thread-self/fd/0"
} else {
    "/dev/fd/0"
};

/// The result of running clang.
pub(super) struct ClangOutput {
    pub(super) succeeded: bool,
    pub(super) output: Vec<u8>,
    pub(super) messages: String,
}

impl ClangOutput {
    /// Splits the output into the included headers, one per line, and the bitcode after them, if
    /// any.
    pub(super) fn headers_and_bitcode(&self) -> (Vec<PathBuf>, &[u8]) {
        let (mut headers, mut rest) = (Vec::new(), &self.output[..]);
        while !is_bitcode(rest) {
            let Some(end) = rest.iter().position(|&byte| byte == b'\n') else {
                return (headers, &[]);
            };
            headers.push(unescape(&rest[..end]));
            rest = &rest[end + 1..];
        }
        (headers, rest)
    }
}

/// An installed clang, and how to start it.
pub(super) struct Clang {
    path: PathBuf,
    /// A worker that has clang's front end linked in, and so starts sooner.
    worker: Option<PathBuf>,
}

impl Clang {
    /// A clang that the user has named is always run itself.
    pub(super) fn find(
        environment: &Environment,
        worker: Option<&Path>,
    ) -> Result<Clang, ToolchainError> {
        let has_clang = |worker: &&Path| {
            cfg!(feature = "static-worker") && worker.ends_with(WORKER_NAME) && worker.is_file()
        };
        let worker = worker.filter(|it| environment.clang().is_none() && has_clang(it));
        Ok(Clang {
            path: Toolchain::new(LLVM_VERSION, environment).clang()?,
            worker: worker.map(Into::into),
        })
    }

    pub(super) fn run(
        &self,
        arguments: &[OsString],
        source: Vec<u8>,
        limits: &ChildLimits,
    ) -> Result<ClangOutput, Diagnostic> {
        let mut command = Command::new(self.worker.as_ref().unwrap_or(&self.path));
        if self.worker.is_some() {
            command.arg("--clang").arg(&self.path);
        }
        command.args(arguments).args(["-x", "cl", INPUT]);
        run(command, source, limits)
    }
}

fn run(command: Command, source: Vec<u8>, limits: &ChildLimits) -> Result<ClangOutput, Diagnostic> {
    let (start, clang) = (Instant::now(), command.get_program().to_owned());
    let (mut child, (mut stdin, stdout, stderr)) = limits
        .spawn(command, Lifetime::ThisThread)
        .map_err(|error| {
            Diagnostic::error(
                Cause::Toolchain,
                format!("cannot run {}: {error}", clang.display()),
            )
        })?;
    // Ignore a write error: if clang exits early, its status says why.
    pipe_thread(move || stdin.write_all(&source));
    let (stdout, stderr) = (collect(stdout), collect(stderr));
    let wait = |pipe: Receiver<Vec<u8>>| loop {
        match pipe.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) => limits.check("clang", start)?,
            ended => return Ok::<_, Diagnostic>(ended.unwrap_or_default()),
        }
    };
    let written = wait(stdout).and_then(|stdout| Ok((stdout, wait(stderr)?)));
    if written.is_err() {
        child.signal(Signal::KILL);
    }
    let status = child.wait();
    let (stdout, stderr) = written?;
    let messages = String::from_utf8_lossy(&stderr).into_owned();
    let code = status.map_or_else(|| implied_code(&stdout, &messages), |it| it.code());
    match code {
        Some(code @ (0 | 1)) => Ok(ClangOutput {
            succeeded: code == 0,
            output: stdout,
            messages,
        }),
        _ => {
            let death = limits.explain_death("clang", status, &messages);
            let signal = status.and_then(|status| status.signal());
            // clang does not report a stack overflow.
            Err(
                if death.cause() == Cause::Crash && signal == Some(Signal::SEGV.as_raw()) {
                    death.with_help(format!("it may have run out of stack: {SHORTEN_CHAINS}"))
                } else {
                    death
                },
            )
        }
    }
}

/// The exit code that clang's output implies, for when the host has taken its status. `None` if it
/// died.
fn implied_code(output: &[u8], messages: &str) -> Option<i32> {
    let has_crashed = ["PLEASE submit a bug report", "LLVM ERROR: "]
        .iter()
        .any(|sign| messages.lines().any(|line| line.starts_with(sign)));
    if has_crashed {
        None
    } else if diagnostics(messages).iter().any(Diagnostic::is_error) {
        Some(1)
    } else {
        (!output.is_empty()).then_some(0)
    }
}

/// Reads a pipe on its own thread, so that a blocked read cannot outlast the time limit.
fn collect(mut pipe: impl Read + Send + 'static) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    pipe_thread(move || {
        let mut bytes = Vec::new();
        // After a read error, use what was read.
        let _ = pipe.read_to_end(&mut bytes);
        sender.send(bytes)
    });
    receiver
}

/// clang writes a header's path with `\` before each `\` and `"`, and with `\n` for a line break.
fn unescape(line: &[u8]) -> PathBuf {
    let mut bytes = line.iter().copied();
    let next = || {
        bytes.next().and_then(|byte| {
            if byte == b'\\' {
                bytes.next().map(|it| if it == b'n' { b'\n' } else { it })
            } else {
                Some(byte)
            }
        })
    };
    OsStr::from_bytes(&std::iter::from_fn(next).collect::<Vec<_>>()).into()
}
