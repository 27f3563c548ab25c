//! Standard output and standard error. Colour is used only on a terminal.
//!
//! After a broken pipe, output is discarded and the work continues, so that the exit code is still
//! right.

use std::fmt;
use std::io::{self, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use crate::{Context, Failure};

#[cfg(feature = "_llvm")]
pub const HEADING: Style = Style::new().bold();
pub const ERROR: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();

/// The first error in writing to stdout.
static STDOUT_ERROR: OnceLock<io::Error> = OnceLock::new();

static HAS_REPORT: AtomicBool = AtomicBool::new(false);

/// `println!` that never panics.
macro_rules! outln {
    () => { outln!("") };
    ($($arguments:tt)*) => { $crate::output::print(format_args!("{}\n", format_args!($($arguments)*))) };
}

/// `eprintln!` that never panics.
macro_rules! errln {
    ($($arguments:tt)*) => { $crate::output::eprint(format_args!("{}\n", format_args!($($arguments)*))) };
}

/// Writes text to stdout; colours are removed unless it is a terminal.
pub fn print(text: impl fmt::Display) {
    write(anstream::stdout(), text.to_string().as_bytes());
}

/// Writes to stdout byte for byte.
pub fn print_bytes(bytes: &[u8]) {
    write(io::stdout(), bytes);
}

/// Standard output as a `Write`, for streaming. Writes fail after the first error, so that the
/// producer stops; [`finish`] reports the cause.
pub struct Stream;

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        print_bytes(bytes);
        if is_closed() {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write(mut stdout: impl Write, bytes: &[u8]) {
    if !is_closed()
        && let Err(error) = stdout.write_all(bytes).and_then(|()| stdout.flush())
    {
        STDOUT_ERROR.get_or_init(|| error);
    }
}

pub fn eprint(text: impl fmt::Display) {
    // There is nowhere left to report a failure.
    let _ = anstream::stderr().write_all(text.to_string().as_bytes());
}

pub fn warn(message: impl fmt::Display) {
    errln!("{WARNING}warning{WARNING:#}: {message}");
}

/// Prints a report as JSON.
pub fn json(report: &impl Serialize) -> Result<(), Failure> {
    let buffered = |out| io::BufWriter::with_capacity(64 << 10, out);
    json_with(|out| radeon_target::report::write_json(report, buffered(out)))
}

/// Prints the report that `write` writes as JSON.
pub fn json_with(write: impl FnOnce(Stream) -> io::Result<()>) -> Result<(), Failure> {
    HAS_REPORT.store(true, Ordering::Relaxed);
    match write(Stream) {
        // `finish` reports an error in writing.
        Err(error) if !is_closed() => Err(Failure::fault(error)),
        _ => Ok(()),
    }
}

/// Whether a JSON report has been printed. The command prints at most one.
pub fn has_report() -> bool {
    HAS_REPORT.load(Ordering::Relaxed)
}

/// Prints a report as JSON with `--json`, and as text otherwise.
pub fn report(report: &(impl Serialize + fmt::Display), context: &Context) -> Result<(), Failure> {
    if context.json {
        return json(report);
    }
    print(format_args!("{report:#}"));
    Ok(())
}

/// Whether a write to stdout has failed.
fn is_closed() -> bool {
    STDOUT_ERROR.get().is_some()
}

/// Fails if a write to stdout failed for any reason but a broken pipe.
pub fn finish() -> Result<(), Failure> {
    match STDOUT_ERROR.get() {
        Some(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::refused(
            format_args!("cannot write to standard output: {error}"),
        )),
        _ => Ok(()),
    }
}
