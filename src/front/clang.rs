//! One run of clang, from a pipe to a pipe.

use std::ffi::{OsStr, OsString};
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Instant;

use rustix::process::Signal;

use crate::common::child::{ChildLimits, Lifetime, POLL, SHORTEN_CHAINS};
use crate::common::diagnostic::{Cause, Diagnostic};
use crate::common::program::is_bitcode;

/// Standard input. clang seeks a quoted header beside its input first, and for `-` that is the
/// current directory, which may hold a namesake. This directory holds none, and lies five deep.
const INPUT: &str = if cfg!(target_os = "linux") {
    "/proc/thread-self/fd/0"
} else {
    "/dev/fd/0"
};

/// What clang made of a source.
pub(super) struct Reply {
    pub(super) succeeded: bool,
    pub(super) output: Vec<u8>,
    pub(super) messages: String,
}

impl Reply {
    /// The headers, a line each, and the bitcode after them, if any.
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

pub(super) fn run(
    clang: &Path,
    arguments: &[OsString],
    source: Vec<u8>,
    limits: &ChildLimits,
) -> Result<Reply, Diagnostic> {
    let start = Instant::now();
    let mut command = Command::new(clang);
    command.args(arguments).args(["-x", "cl", INPUT]);
    let (mut child, (mut stdin, stdout, stderr)) = limits
        .spawn(&mut command, Lifetime::ThisThread)
        .map_err(|error| {
            Diagnostic::error(
                Cause::Toolchain,
                format!("cannot run {}: {error}", clang.display()),
            )
        })?;
    // If clang ends before it has read all, its status says why.
    thread::spawn(move || stdin.write_all(&source));
    let (stdout, stderr) = (collect(stdout), collect(stderr));
    let wait = |pipe: Receiver<Vec<u8>>| loop {
        match pipe.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) => limits.check("clang", start)?,
            ended => return Ok::<_, Diagnostic>(ended.unwrap_or_default()),
        }
    };
    let written = wait(stdout).and_then(|stdout| Ok((stdout, wait(stderr)?)));
    if written.is_err() {
        let _ = child.kill();
    }
    let status = child.wait().ok();
    let (stdout, stderr) = written?;
    let messages = String::from_utf8_lossy(&stderr).into_owned();
    match status.and_then(|status| status.code()) {
        Some(code @ (0 | 1)) => Ok(Reply {
            succeeded: code == 0,
            output: stdout,
            messages,
        }),
        _ => {
            let death = limits.explain_death("clang", status, &messages);
            let signal = status.and_then(|status| status.signal());
            // clang does not say when it has run out of stack.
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

/// Reads on a thread of its own, so that no pipe can block past a limit.
fn collect(mut pipe: impl Read + Send + 'static) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        // What could be read is all that there is to report.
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
