//! Runs child processes under limits on time and memory, and diagnoses how they died.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::process::Signal;

use super::diagnostic::{Cause, Diagnostic, Remedy};
use super::process::{Lifetime, Pipes, Process};

/// The polling interval for cancellation and the time limit.
pub(crate) const POLL: Duration = Duration::from_millis(20);

const TUNABLES: &str = "GLIBC_TUNABLES";

pub(crate) const SHORTEN_CHAINS: &str =
    "split any expression, `else if` chain or metadata chain that has thousands of parts";

/// The limits on clang and on a worker, for one program on one device.
#[derive(Clone, Debug)]
pub(crate) struct ChildLimits {
    pub(crate) time: Duration,
    pub(crate) memory: u64,
    pub(crate) cancel: Arc<AtomicBool>,
}

impl Default for ChildLimits {
    fn default() -> ChildLimits {
        ChildLimits {
            time: ChildLimits::DEFAULT_TIME,
            memory: ChildLimits::DEFAULT_MEMORY,
            cancel: Arc::default(),
        }
    }
}

impl ChildLimits {
    pub(crate) const DEFAULT_TIME: Duration = Duration::from_secs(300);
    pub(crate) const DEFAULT_MEMORY: u64 = 8 << 30;

    /// Starts `command` with pipes for its three streams, a limit on its memory, and no core file.
    pub(crate) fn spawn(
        &self,
        mut command: Command,
        lifetime: Lifetime,
    ) -> io::Result<(Process, Pipes)> {
        // Symbolizing a crash takes seconds, and tells a user nothing.
        command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
        // Page faults are a third of a small compilation, so have glibc's malloc ask for huge pages.
        if std::env::var_os(TUNABLES).is_none() {
            command.env(TUNABLES, "glibc.malloc.hugetlb=1");
        }
        Process::spawn(command, self.memory, lifetime)
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    /// Fails if the work is cancelled, or if the process `who`, running since `start`, is past the
    /// time limit.
    pub(crate) fn check(&self, who: &str, start: Instant) -> Result<(), Diagnostic> {
        if self.is_cancelled() {
            return Err(Diagnostic::cancelled());
        }
        if start.elapsed() > self.time {
            let message = format!(
                "{who} ran past the time limit of {} s",
                self.time.as_secs_f64()
            );
            return Err(Diagnostic::error(Cause::TimeLimit, message)
                .with_help("raise the limit")
                .remedied_by(Remedy::TimeLimit));
        }
        Ok(())
    }

    /// Diagnoses the death of the process `who` from its exit status and its stderr.
    pub(crate) fn explain_death(
        &self,
        who: &str,
        status: Option<ExitStatus>,
        stderr: &str,
    ) -> Diagnostic {
        if self.is_cancelled() {
            return Diagnostic::cancelled();
        }
        let out_of_memory = [
            "out of memory",
            "bad_alloc",
            // This also means `bad_alloc`, the only exception that LLVM throws.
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
                .with_help("raise the limit")
                .remedied_by(Remedy::MemoryLimit);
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
            Some(status) if status.signal() == Some(Signal::KILL.as_raw()) => "was killed".into(),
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
