//! The assembler's errors.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use core::fmt::{self, Display};

use crate::description::device::names::nearest;
use crate::description::device::parse_error::Quoted;

/// Why text does not assemble. `Display` prints `LINE:COLUMN: MESSAGE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssemblyError {
    offset: usize,
    line: usize,
    column: usize,
    message: String,
    rule: Option<&'static str>,
}

impl AssemblyError {
    /// Where the mistake is, in bytes from the start of the text.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Its line, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Its column in characters, from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// What is wrong, for people.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The verifier's rule, if the text assembles to code that breaks one.
    pub fn rule(&self) -> Option<&'static str> {
        self.rule
    }
}

impl Display for AssemblyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.line, self.column, self.message)?;
        self.rule.map_or(Ok(()), |rule| write!(f, " [{rule}]"))
    }
}

impl core::error::Error for AssemblyError {}

/// An error whose line is not yet known. It is boxed to keep the parsers' results small.
#[derive(Debug)]
pub(crate) struct Error(Box<AssemblyError>);

pub(crate) type Result<T> = core::result::Result<T, Error>;

impl Error {
    #[cold]
    pub fn new(offset: usize, message: impl Display) -> Self {
        Self(Box::new(AssemblyError {
            offset,
            line: 0,
            column: 0,
            message: message.to_string(),
            rule: None,
        }))
    }

    /// For a name that is none of `known`.
    #[cold]
    pub fn unknown(
        offset: usize,
        noun: &str,
        name: &str,
        known: impl IntoIterator<Item = &'static str>,
    ) -> Self {
        if name.is_empty() {
            return Self::new(offset, format_args!("expected the {noun}"));
        }
        let hint = nearest(name, known).map(|it| format!("; did you mean `{it}`?"));
        let (name, hint) = (Quoted(name), hint.unwrap_or_default());
        Self::new(offset, format_args!("unknown {noun} {name}{hint}"))
    }

    pub fn with_rule(mut self, rule: &'static str) -> Self {
        self.0.rule = Some(rule);
        self
    }

    pub fn located(self, source: &str) -> AssemblyError {
        let before = &source[..source.floor_char_boundary(self.0.offset)];
        let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        AssemblyError {
            offset: before.len(),
            line: breaks + 1,
            column: line.chars().count() + 1,
            ..*self.0
        }
    }
}

/// Returns an error at an offset in the text.
macro_rules! fail {
    ($at:expr, $($message:tt)*) => {
        return Err($crate::isa::assembler::error::Error::new($at, format_args!($($message)*)))
    };
}
pub(crate) use fail;
