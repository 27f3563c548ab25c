//! What a child process may use, and how it is stopped.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::diagnostic::{Cause, Diagnostic};

/// How deeply brackets and named types may nest. Parsers recurse, and stacks end.
pub(crate) const MAX_NESTING: usize = 256;

pub(crate) const SHORTEN_CHAINS: &str =
    "split any expression, `else if` or metadata that chains thousands of parts";

/// The limits on clang and on a worker, for one program on one device.
#[derive(Clone, Debug)]
pub(crate) struct Limits {
    pub(crate) time: Duration,
    pub(crate) memory: u64,
    pub(crate) cancel: Arc<AtomicBool>,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            time: crate::driver::Compiler::DEFAULT_TIME_LIMIT,
            memory: crate::driver::Compiler::DEFAULT_MEMORY_LIMIT,
            cancel: Arc::default(),
        }
    }
}

impl Limits {
    /// Limits the child's memory, and has it leave no core file.
    pub(crate) fn confine(&self, command: &mut Command) {
        let memory = self.memory as libc::rlim_t;
        let set = move || {
            for (resource, limit) in [(libc::RLIMIT_DATA, memory), (libc::RLIMIT_CORE, 0)] {
                // This fails only where a lower limit holds already.
                // SAFETY: the pointer is to a live value.
                unsafe {
                    libc::setrlimit(
                        resource,
                        &libc::rlimit {
                            rlim_cur: limit,
                            rlim_max: limit,
                        },
                    )
                };
            }
            Ok(())
        };
        // SAFETY: `setrlimit` may be called between fork and exec.
        unsafe { command.pre_exec(set) };
        // Symbolizing a crash takes seconds, and tells a user nothing.
        command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    /// Fails once `who`, at work since `start`, should be stopped.
    pub(crate) fn check(&self, who: &str, start: Instant) -> Result<(), Diagnostic> {
        if self.is_cancelled() {
            return Err(cancelled());
        }
        if start.elapsed() > self.time {
            let message = format!(
                "{who} ran past the time limit of {} s",
                self.time.as_secs_f64()
            );
            return Err(Diagnostic::error(Cause::TimeLimit, message).with_help(
                "raise it with `--time-limit`, or for `run` and `test` with `--build-time-limit`",
            ));
        }
        Ok(())
    }

    /// Why `who` ended with `status`, having written `stderr`.
    pub(crate) fn explain_death(
        &self,
        who: &str,
        status: Option<ExitStatus>,
        stderr: &str,
    ) -> Diagnostic {
        if self.is_cancelled() {
            return cancelled();
        }
        let out_of_memory = [
            "out of memory",
            "bad_alloc",
            // `bad_alloc` again, the only exception that LLVM throws.
            "foreign exceptions",
            "memory allocation",
            "failed to map segment",
            "cannot map zero-fill",
            "failed to spawn thread",
        ];
        if out_of_memory.iter().any(|sign| stderr.contains(sign)) {
            let message = format!(
                "{who} ran past the memory limit of {} MiB",
                self.memory >> 20
            );
            return Diagnostic::error(Cause::MemoryLimit, message)
                .with_help("raise it with `--memory-limit`");
        }
        if let Some(line) = stderr
            .lines()
            .find(|line| line.contains("error while loading shared libraries"))
        {
            let version = crate::toolchain::linked::LLVM_VERSION;
            return Diagnostic::error(Cause::Toolchain, line).with_help(format!(
                "install LLVM {version} (on Debian, `apt-get install llvm-{version}`)"
            ));
        }
        if stderr.contains("fatal runtime error: stack overflow") {
            let message = format!("the program nests too deeply: {who} ran out of stack");
            return Diagnostic::error(Cause::Input, message).with_help(SHORTEN_CHAINS);
        }
        let how = match status {
            Some(status) if status.signal() == Some(libc::SIGKILL) => "was killed".into(),
            Some(status) => format!("died ({status})"),
            None => "died".into(),
        };
        let is_reason = |line: &&str| {
            ["LLVM ERROR", "error: ", "*** ", "panicked"]
                .iter()
                .any(|sign| line.contains(sign))
        };
        let reason = stderr
            .lines()
            .find(is_reason)
            .map(|line| format!(": {}", line.chars().take(300).collect::<String>()));
        Diagnostic::error(
            Cause::Crash,
            format!("{who} {how}{}", reason.unwrap_or_default()),
        )
    }
}

pub(crate) fn cancelled() -> Diagnostic {
    Diagnostic::error(Cause::Cancelled, "the work was cancelled")
}
