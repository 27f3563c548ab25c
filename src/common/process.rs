//! Starts, signals and reaps a child process in a host that is not ours, such as a C program that
//! has loaded a driver. That host may ignore SIGCHLD or reap every child, leave SIGPIPE fatal, block
//! signals, close its standard streams, and fork.

#![expect(unsafe_code)]

use std::io::{self, PipeReader, PipeWriter};
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::thread::{self, JoinHandle};

use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};

/// A child's standard input, output and error.
pub(crate) type Pipes = (PipeWriter, PipeReader, PipeReader);

/// How long a child may live.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lifetime {
    /// On Linux, it is killed when the thread that started it ends for any reason.
    ThisThread,
    /// It exits at the end of its input. On Linux, it keeps none of the host's files open.
    ItsInput,
}

/// A child process.
pub(crate) struct Process {
    id: Pid,
    /// Unlike the id, this cannot come to mean another process once the host has reaped this one.
    /// Only Linux has it.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    pidfd: Option<OwnedFd>,
    has_ended: bool,
    status: Option<ExitStatus>,
}

impl Process {
    /// Starts `command` with pipes for its three streams, `memory` bytes at most, and no core file.
    pub(super) fn spawn(
        mut command: Command,
        memory: u64,
        lifetime: Lifetime,
    ) -> io::Result<(Process, Pipes)> {
        // Where SIGCHLD is ignored, `Command::spawn` panics if it cannot execute the program.
        which::which(command.get_program())
            .map_err(|_| io::Error::new(io::ErrorKind::NotFound, "there is no such executable"))?;
        // SAFETY: `confine` makes only system calls, which is allowed between fork and exec.
        unsafe { command.pre_exec(move || confine(memory, lifetime)) };
        let (stdin, stdout, stderr) = (pipe()?, pipe()?, pipe()?);
        command.stdin(stdin.0).stdout(stdout.1).stderr(stderr.1);
        let id = Pid::from_child(&command.spawn()?);
        #[cfg(target_os = "linux")]
        let pidfd = process::pidfd_open(id, process::PidfdFlags::empty());
        #[cfg(not(target_os = "linux"))]
        let pidfd = Err(rustix::io::Errno::NOSYS);
        let process = Process {
            id,
            has_ended: matches!(pidfd, Err(rustix::io::Errno::SRCH)),
            pidfd: pidfd.ok(),
            status: None,
        };
        Ok((process, (stdin.1, stdout.0, stderr.0)))
    }

    /// Sends a signal, unless it has ended.
    pub(crate) fn signal(&mut self, signal: Signal) {
        if self.has_ended() {
            return;
        }
        // These fail only if it has ended since.
        #[cfg(target_os = "linux")]
        if let Some(pidfd) = &self.pidfd {
            let _ = process::pidfd_send_signal(pidfd, signal);
            return;
        }
        let _ = process::kill_process(self.id, signal);
    }

    pub(crate) fn has_ended(&mut self) -> bool {
        self.reap(WaitIdOptions::NOHANG);
        self.has_ended
    }

    /// Waits for its end. There is no status if the host has taken or discarded it.
    pub(crate) fn wait(&mut self) -> Option<ExitStatus> {
        self.reap(WaitIdOptions::empty());
        self.status
    }

    fn reap(&mut self, options: WaitIdOptions) {
        if self.has_ended {
            return;
        }
        let id = WaitId::Pid(self.id);
        #[cfg(target_os = "linux")]
        let id = (self.pidfd.as_ref()).map_or(id, |it| WaitId::PidFd(std::os::fd::AsFd::as_fd(it)));
        let wait = || process::waitid(id.clone(), WaitIdOptions::EXITED | options);
        let result = rustix::io::retry_on_intr(wait);
        self.has_ended = !matches!(result, Ok(None));
        self.status = result.ok().flatten().and_then(|status| {
            let code = status.exit_status().map(|code| code << 8);
            code.or(status.terminating_signal())
                .map(ExitStatus::from_raw)
        });
    }
}

/// A pipe whose ends do not take the place of a standard stream that the host has closed.
fn pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (reader, writer) = io::pipe()?;
    // A copy gets a descriptor from 3 on.
    Ok((reader.try_clone()?, writer.try_clone()?))
}

/// Runs in the child, before its program does.
fn confine(memory: u64, lifetime: Lifetime) -> io::Result<()> {
    for (resource, limit) in [(Resource::Data, memory), (Resource::Core, 0)] {
        let (current, maximum) = (Some(limit), Some(limit));
        // This fails only if a lower limit is already set.
        let _ = process::setrlimit(resource, Rlimit { current, maximum });
    }
    // SAFETY: the default action runs no code of ours.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
    mask_signals(libc::sigemptyset);
    #[cfg(target_os = "linux")]
    match lifetime {
        Lifetime::ThisThread => process::set_parent_process_death_signal(Some(Signal::KILL))?,
        // SAFETY: this only marks the descriptors, which `exec` then closes.
        Lifetime::ItsInput => unsafe {
            let (first, last, flags) = (3, libc::c_uint::MAX, libc::CLOSE_RANGE_CLOEXEC);
            libc::syscall(libc::SYS_close_range, first, last, flags);
        },
    }
    Ok(())
}

/// Blocks exactly the signals of the set that `initialize` makes, in this thread.
fn mask_signals(initialize: unsafe extern "C" fn(*mut libc::sigset_t) -> libc::c_int) {
    let mut set = MaybeUninit::uninit();
    // SAFETY: the set is initialised before it is read.
    unsafe {
        initialize(set.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, set.as_ptr(), std::ptr::null_mut());
    }
}

/// Starts a thread that serves a child's pipe. It takes none of the host's signals, and a write to a
/// child that has died is only an error: the SIGPIPE stays pending, and ends with the thread.
pub(crate) fn pipe_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> JoinHandle<T> {
    thread::spawn(|| {
        mask_signals(libc::sigfillset);
        work()
    })
}
