//! The error of a failed compilation.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Cause, Diagnostic};

/// The category of an [`Error`], which says what the caller can do about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The program or the options must change.
    Refused,
    /// A tool or a library must be installed.
    Setup,
    /// LLVM or this crate failed, or a limit on time or memory was reached.
    Fault,
    /// The caller stopped the work.
    Cancelled,
}

/// A failed compilation: all of its errors, and any warnings and notes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    /// Returns `Err` if any diagnostic is an error, and otherwise returns them unchanged.
    pub(crate) fn unless_clean(diagnostics: Vec<Diagnostic>) -> Result<Vec<Diagnostic>, Error> {
        if diagnostics.iter().any(Diagnostic::is_error) {
            Err(Error { diagnostics })
        } else {
            Ok(diagnostics)
        }
    }

    /// Prepends the diagnostics of earlier stages.
    pub(crate) fn after(mut self, earlier: &[Diagnostic]) -> Error {
        self.diagnostics.splice(..0, earlier.iter().cloned());
        self
    }

    pub(crate) fn noting(mut self, note: Diagnostic) -> Error {
        self.diagnostics.push(note);
        self
    }

    /// The error's category.
    pub fn kind(&self) -> ErrorKind {
        let kind = |cause| match cause {
            Cause::Toolchain | Cause::Card => Some(ErrorKind::Setup),
            Cause::Crash | Cause::TimeLimit | Cause::MemoryLimit => Some(ErrorKind::Fault),
            Cause::Cancelled => Some(ErrorKind::Cancelled),
            _ => None,
        };
        self.causes().find_map(kind).unwrap_or(ErrorKind::Refused)
    }

    /// The cause of each diagnostic that is an error.
    pub fn causes(&self) -> impl Iterator<Item = Cause> {
        self.diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.is_error())
            .map(Diagnostic::cause)
    }

    /// The diagnostics, of which at least one is an error.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Error {
        Error {
            diagnostics: vec![diagnostic],
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.diagnostics.iter().map(ToString::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Error {}

impl Diagnostic {
    pub(crate) fn cancelled() -> Diagnostic {
        Diagnostic::error(Cause::Cancelled, "the work was cancelled")
    }
}
