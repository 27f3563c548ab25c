//! Compiler diagnostics. They are values, so that a worker can send them to its parent and a
//! program can match on their [`Cause`].
//!
//! This file has [`Diagnostic`], a single error, warning or note.
//! - `error`: the diagnostics of a failed compilation.
//! - `remedy`: the options that a diagnostic's help may refer to.

mod error;
mod remedy;

use std::fmt;
use std::num::NonZeroU32;

pub use error::{Error, ErrorKind};
pub use remedy::Remedy;

use serde::{Deserialize, Serialize};

/// What a [`Diagnostic`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "report", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// The input cannot be read, or exceeds a size limit.
    Input,
    /// An error in the source, reported by clang or found in a call of `printf`.
    Source,
    /// The IR does not parse or verify.
    InvalidIr,
    /// The module's address-space numbering cannot be detected.
    AmbiguousEra,
    /// The module's triple or data layout belongs to another target.
    ForeignTarget,
    /// The device, its features or the options request something that is not available.
    Request,
    /// A library does not link, or a call does not match its function.
    Link,
    /// 64-bit floating point.
    Doubles,
    /// OpenCL images and samplers.
    Images,
    /// `printf`.
    Printf,
    /// Atomics on 64-bit values.
    WideAtomics,
    /// Atomics on global memory whose result is needed.
    AtomicResult,
    /// Functions that call themselves.
    Recursion,
    /// Calls through a pointer.
    IndirectCall,
    /// Private arrays whose size is not a constant.
    DynamicArray,
    /// More private memory than a work-item has.
    PrivateMemory,
    /// Generic pointers that cannot be resolved to one address space.
    FlatPointer,
    /// Global, constant or local memory where LLVM has no instructions for it.
    MemoryOps,
    /// Stores of less than 32 bits to global memory.
    ByteStores,
    /// More local memory than a work-group has.
    LocalMemory,
    /// A work-group size that the device cannot launch.
    WorkGroupSize,
    /// More registers than a work-item may have.
    Registers,
    /// A function or variable that nothing defines.
    Undefined,
    /// Any other operation that the back end cannot emit.
    Unsupported,
    /// Arithmetic that is emulated in software.
    Emulated,
    /// A message from LLVM.
    Backend,
    /// A tool or a library that is missing or of the wrong version.
    Toolchain,
    /// A process crashed or was killed.
    Crash,
    /// A process exceeded its time limit.
    TimeLimit,
    /// A process exceeded its memory limit.
    MemoryLimit,
    /// The caller cancelled the work.
    Cancelled,
    /// The IR after a stage, as requested with `print_after`.
    Stage,
    /// Something that Mesa's Clover would not load, or would launch incorrectly.
    Launch,
    /// The card that was to run the program has failed, or is of another chip.
    Card,
}

/// Whether a [`Diagnostic`] stops the compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "report", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// For information only.
    Note,
    /// A possible problem. Compilation continues.
    Warning,
    /// Compilation fails.
    Error,
}

/// A line of a source file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "report", derive(schemars::JsonSchema))]
pub struct Location {
    file: String,
    line: u32,
    column: Option<NonZeroU32>,
}

impl Location {
    pub(crate) fn new(file: String, line: u32) -> Location {
        Location {
            file,
            line,
            column: None,
        }
    }

    pub(crate) fn in_column(self, column: u32) -> Location {
        let column = NonZeroU32::new(column);
        Location { column, ..self }
    }

    /// The file, as the source or its debug information names it.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, counted from 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The column in bytes, counted from 1, if clang reported one.
    pub fn column(&self) -> Option<u32> {
        self.column.map(u32::from)
    }
}

/// `FILE:LINE` or `FILE:LINE:COLUMN`.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)?;
        self.column.map_or(Ok(()), |column| write!(f, ":{column}"))
    }
}

/// An error, warning or note, with its location and help.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "report", derive(schemars::JsonSchema))]
pub struct Diagnostic {
    severity: Severity,
    cause: Cause,
    message: Box<str>,
    kernel: Option<Box<str>>,
    location: Option<Location>,
    devices: Vec<String>,
    help: Option<Box<str>>,
    remedy: Option<Remedy>,
}

impl Diagnostic {
    pub(crate) fn new(severity: Severity, cause: Cause, message: impl Into<String>) -> Diagnostic {
        let message = message.into().into();
        Diagnostic {
            severity,
            cause,
            message,
            kernel: None,
            location: None,
            devices: Vec::new(),
            help: None,
            remedy: None,
        }
    }

    pub(crate) fn error(cause: Cause, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, cause, message)
    }

    pub(crate) fn warning(cause: Cause, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Warning, cause, message)
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Diagnostic {
        Diagnostic {
            help: Some(help.into().into()),
            ..self
        }
    }

    pub(crate) fn remedied_by(self, remedy: Remedy) -> Diagnostic {
        Diagnostic {
            remedy: Some(remedy),
            ..self
        }
    }

    pub(crate) fn in_kernel(self, kernel: impl Into<String>) -> Diagnostic {
        Diagnostic {
            kernel: Some(kernel.into().into()),
            ..self
        }
    }

    pub(crate) fn at(self, location: Option<Location>) -> Diagnostic {
        Diagnostic {
            location: location.or(self.location),
            ..self
        }
    }

    /// Lists the chips for which `can` is true.
    pub(crate) fn possible_on(
        self,
        can: impl Fn(crate::description::device::Chip) -> bool,
    ) -> Diagnostic {
        let devices = crate::description::device::Chip::all()
            .filter(|&chip| can(chip))
            .map(|chip| chip.name().into())
            .collect();
        Diagnostic { devices, ..self }
    }

    pub(crate) fn possible_with(
        self,
        abilities: crate::description::device::Abilities,
    ) -> Diagnostic {
        self.possible_on(|chip| chip.processor().abilities().contains(abilities))
    }

    #[cfg(feature = "_llvm")]
    pub(crate) fn possible_without(self, errata: crate::description::device::Errata) -> Diagnostic {
        let llvm = crate::toolchain::linked::LLVM_VERSION;
        self.possible_on(|chip| !chip.processor().errata(llvm).intersects(errata))
    }

    /// The same diagnostic, as an error.
    pub(crate) fn into_error(mut self) -> Diagnostic {
        self.severity = Severity::Error;
        self
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether this stops the compilation.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What this is about, for programs to match on.
    pub fn cause(&self) -> Cause {
        self.cause
    }

    /// What is wrong, for people to read.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The kernel or shader concerned.
    pub fn kernel(&self) -> Option<&str> {
        self.kernel.as_deref()
    }

    /// The source line, where it is known.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// The chips on which the problem does not arise.
    pub fn devices(&self) -> impl Iterator<Item = &str> {
        self.devices.iter().map(String::as_str)
    }

    /// How to fix the problem.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The option that the help refers to, if any.
    pub fn remedy(&self) -> Option<Remedy> {
        self.remedy
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        f.write_str(match self.severity {
            Severity::Note => "note: ",
            Severity::Warning => "warning: ",
            Severity::Error => "error: ",
        })?;
        if let Some(kernel) = &self.kernel {
            write!(f, "kernel `{kernel}`: ")?;
        }
        f.write_str(&self.message)?;
        if !self.devices.is_empty() {
            write!(f, "\n  possible on: {}", self.devices.join(", "))?;
        }
        self.help
            .iter()
            .try_for_each(|help| write!(f, "\n  help: {help}"))
    }
}

impl From<super::input::NotText> for Diagnostic {
    fn from(error: super::input::NotText) -> Diagnostic {
        Diagnostic::error(Cause::Input, error.to_string()).with_help("save it as UTF-8")
    }
}
