//! One clang process that compiles many sources, each when it is wanted.
//!
//! Starting clang takes several times as long as parsing a kernel. But clang takes a list of inputs
//! and opens each only when it is done with the one before, so the inputs here are named pipes.

use std::ffi::{CString, OsStr, OsString};
use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::diagnostic::{Cause, Diagnostic};
use crate::process::Limits;
use crate::process::limits::SHORTEN_CHAINS;

/// clang frees little, so a process is replaced after this many sources.
const SOURCES: usize = 64;

/// clang looks for a quoted header beside the pipe first. This many directories deep, no `../`
/// reaches the files of others.
const DEPTH: usize = 16;

/// With fewer bytes free than this, a failure that clang does not explain is put down to the disk.
const ROOM_NEEDED: usize = 1 << 20;

/// Opening a pipe cannot wait for a reader and for clang's death at once.
const POLL: Duration = Duration::from_micros(400);

/// What clang made of one source.
pub(super) struct Reply {
    /// `None` after an error.
    pub(super) bitcode: Option<Vec<u8>>,
    pub(super) messages: String,
    pub(super) headers: Vec<PathBuf>,
}

pub(super) struct Server {
    child: Child,
    directory: TempDir,
    pipes: PathBuf,
    messages: File,
    headers: File,
    served: usize,
    /// The pipe on which clang waits.
    waiting: Option<File>,
}

fn temporary(error: io::Error) -> Diagnostic {
    Diagnostic::error(
        Cause::Toolchain,
        format!(
            "cannot use the temporary directory {}: {}",
            std::env::temp_dir().display(),
            error.kind()
        ),
    )
    .with_help("make room in it, or set TMPDIR to another")
}

impl Server {
    pub(super) fn start(
        clang: &Path,
        arguments: &[OsString],
        limits: &Limits,
    ) -> Result<Server, Diagnostic> {
        let directory = tempfile::Builder::new()
            .prefix("radeon-target-")
            .tempdir()
            .map_err(temporary)?;
        let path = |name: &str| directory.path().join(name);
        let create = |name| Ok((File::create(path(name))?, File::open(path(name))?));
        let (stderr, messages) = create("messages").map_err(temporary)?;
        let (_, headers) = create("headers").map_err(temporary)?;

        let pipes = path(&["_"; DEPTH].join("/"));
        fs::create_dir_all(&pipes).map_err(temporary)?;

        let mut command = Command::new(clang);
        command
            .args(arguments)
            .args(["-Xclang", "-header-include-file", "-Xclang"])
            .arg(path("headers"));
        command.arg(
            [
                OsStr::new("-fdebug-prefix-map="),
                pipes.as_os_str(),
                OsStr::new("=."),
            ]
            .into_iter()
            .collect::<OsString>(),
        );
        // The driver would start a process for each input that it knew of. Its own input comes last.
        for index in 0..SOURCES {
            command.arg("-Xclang").arg(pipe_path(&pipes, index));
        }
        command
            .arg("-o")
            .arg(path("output"))
            .args(["-x", "cl", "/dev/null"]);
        limits.confine(&mut command);
        #[cfg(target_os = "linux")]
        // SAFETY: `prctl` may be called between fork and exec. Without it, clang would wait on its
        // pipe for ever if this process were killed.
        unsafe {
            command.pre_exec(|| {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                Ok(())
            })
        };
        make_pipe(&pipe_path(&pipes, 0)).map_err(temporary)?;
        let child = command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(stderr)
            .spawn();
        let child = child.map_err(|error| {
            Diagnostic::error(
                Cause::Toolchain,
                format!("cannot run {}: {error}", clang.display()),
            )
        })?;
        Ok(Server {
            child,
            directory,
            pipes,
            messages,
            headers,
            served: 0,
            waiting: None,
        })
    }

    /// Whether it can take another source. After an error clang emits nothing more.
    pub(super) fn is_ready(&self) -> bool {
        self.waiting.is_some() && self.served + 1 < SOURCES
    }

    /// Starts to end it. Dropping it waits for the end, which takes some milliseconds.
    pub(super) fn kill(&mut self) {
        // It may have ended already.
        let _ = self.child.kill();
    }

    pub(super) fn compile(&mut self, text: &str, limits: &Limits) -> Result<Reply, Diagnostic> {
        let start = Instant::now();
        let mut pipe = match self.waiting.take() {
            Some(pipe) => Ok(pipe),
            None => self.await_reader(limits, start)?,
        };
        if let Ok(mut current) = pipe {
            self.served += 1;
            make_pipe(&self.input()).map_err(temporary)?;
            // If clang dies before it has read all, the wait below says so.
            let _ = current.write_all(text.as_bytes());
            drop(current);
            pipe = self.await_reader(limits, start)?;
        }
        let messages = String::from_utf8_lossy(&rest_of(&mut self.messages)).into_owned();
        let output = self.directory.path().join("output");
        let bitcode = fs::read(&output)
            .ok()
            .filter(|_| pipe.is_ok() && fs::remove_file(&output).is_ok());
        // On a full disk clang cannot even write that it is full.
        if bitcode.is_none() && (!messages.contains("error") || messages.contains("IO failure")) {
            fs::write(&output, vec![0; ROOM_NEEDED]).map_err(temporary)?;
        }
        match pipe {
            Ok(next) => {
                self.waiting = bitcode.is_some().then_some(next);
                let headers = rest_of(&mut self.headers);
                Ok(Reply {
                    bitcode,
                    messages,
                    headers: headers
                        .split(|&byte| byte == b'\n')
                        .filter(|line| !line.is_empty())
                        .map(unescape)
                        .collect(),
                })
            }
            // The driver has refused an option.
            Err(status) if status.code() == Some(1) && self.served == 0 => Ok(Reply {
                bitcode: None,
                messages,
                headers: Vec::new(),
            }),
            Err(status) => {
                let death = limits.explain_death("clang", Some(status), &messages);
                // clang does not say when it has run out of stack.
                Err(match (death.cause(), status.signal()) {
                    (Cause::Crash, Some(libc::SIGSEGV)) => {
                        death.with_help(format!("it may have run out of stack: {SHORTEN_CHAINS}"))
                    }
                    _ => death,
                })
            }
        }
    }

    fn input(&self) -> PathBuf {
        pipe_path(&self.pipes, self.served)
    }

    /// Waits until clang opens its next input, or ends.
    fn await_reader(
        &mut self,
        limits: &Limits,
        start: Instant,
    ) -> Result<Result<File, ExitStatus>, Diagnostic> {
        let input = self.input();
        loop {
            match OpenOptions::new()
                .write(true)
                .custom_flags(libc::O_NONBLOCK)
                .open(&input)
            {
                Ok(pipe) => {
                    // SAFETY: the descriptor is open. This makes writes block again.
                    unsafe {
                        libc::fcntl(std::os::fd::AsRawFd::as_raw_fd(&pipe), libc::F_SETFL, 0)
                    };
                    return Ok(Ok(pipe));
                }
                Err(error)
                    if error.raw_os_error() == Some(libc::ENXIO)
                        || error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(temporary(error)),
            }
            if let Ok(Some(status)) = self.child.try_wait() {
                return Ok(Err(status));
            }
            limits.check("clang", start)?;
            std::thread::sleep(POLL);
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
        let _ = self.child.wait();
    }
}

/// Under a name that no source would include.
fn pipe_path(pipes: &Path, index: usize) -> PathBuf {
    pipes.join(format!("radeon-target-input-{index}.cl"))
}

fn make_pipe(path: &Path) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    // SAFETY: the path ends in NUL.
    if unsafe { libc::mkfifo(path.as_ptr(), 0o600) } == 0 {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}

/// What has been appended since the last call.
fn rest_of(file: &mut File) -> Vec<u8> {
    let mut bytes = Vec::new();
    // What could be read is all that there is to report.
    let _ = file.read_to_end(&mut bytes);
    bytes
}

/// clang writes a header's path with `\` before each `\` and `"`.
fn unescape(line: &[u8]) -> PathBuf {
    let mut bytes = line.iter().copied();
    let plain: Vec<_> = std::iter::from_fn(|| {
        bytes.next().and_then(|byte| {
            if byte == b'\\' {
                bytes.next()
            } else {
                Some(byte)
            }
        })
    })
    .collect();
    OsStr::from_bytes(&plain).into()
}
