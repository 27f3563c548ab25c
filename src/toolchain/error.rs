//! Toolchain errors, which say what to install.

use std::fmt;
use std::path::PathBuf;

use super::Environment;
use crate::description::device::Processor;

/// A part of the toolchain is missing or of the wrong version. The message says what to install.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolchainError {
    pub(super) llvm: u32,
    pub(super) part: Part,
    pub(super) problem: Problem,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Clang,
    Libclc,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Problem {
    NotFound,
    /// The environment variable names a path that is missing or unusable.
    NotAt(PathBuf),
    Version(PathBuf, Option<u32>),
    NoneFor(Processor),
}

impl fmt::Display for ToolchainError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let llvm = self.llvm;
        let (part, variable, what) = match self.part {
            Part::Clang => ("clang", Environment::CLANG, "its path"),
            Part::Libclc => (
                "libclc",
                Environment::LIBCLC,
                "the directory of its .bc files",
            ),
        };
        match &self.problem {
            Problem::NoneFor(processor) => {
                return write!(
                    f,
                    "libclc has no library for {processor}: it supports only Evergreen and later"
                );
            }
            Problem::NotFound => write!(f, "{part} {llvm} was not found")?,
            Problem::NotAt(path) => write!(
                f,
                "{variable} points to {}, which is not a usable {part}",
                path.display()
            )?,
            Problem::Version(path, Some(found)) => {
                write!(
                    f,
                    "{} is {part} {found}, but LLVM is {llvm}",
                    path.display()
                )?;
            }
            Problem::Version(path, None) => {
                write!(f, "{} is not a {part} of any known version", path.display())?
            }
        }
        write!(
            f,
            ": install it (on Debian, `apt-get install {part}-{llvm}`) or set {variable} to {what}"
        )?;
        if matches!(self.problem, Problem::Version(..)) {
            write!(f, "; {}=1 skips this check", Environment::NO_VERSION_CHECK)?;
        }
        Ok(())
    }
}

impl std::error::Error for ToolchainError {}
