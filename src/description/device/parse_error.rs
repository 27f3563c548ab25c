//! The error of every parser in the description.

use alloc::boxed::Box;
use alloc::string::String;
use core::fmt;
use core::ops::Range;

use super::names;
use crate::description::identify::{self, triple};

/// Why a name, a feature string or a data layout was refused, and where.
///
/// ```
/// let error = radeon_target::Subtarget::new("cypress", "+debug,+fp46").unwrap_err();
/// assert_eq!(error.span(), 8..12);
/// assert_eq!(error.suggestion(), Some("fp64"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ParseErrorKind,
    span: Range<usize>,
    message: String,
    suggestion: Option<String>,
}

/// The kinds of [`ParseError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParseErrorKind {
    /// The device name is empty, unknown or ambiguous. The span is in the name.
    UnknownDevice,
    /// The name of a generation, capability, dialect or the like is not known.
    UnknownName,
    /// An entry of a feature string names no feature.
    UnknownFeature,
    /// An entry of a feature string has no `+` or `-`.
    MissingSign,
    /// A work-group size, or `+mwgs`, is malformed.
    BadWorkGroupSize,
    /// `+cal` is malformed.
    BadCalVersion,
    /// A decimal number was expected.
    BadNumber,
    /// A number is too large.
    Overflow,
    /// The input is longer than 64 KiB.
    TooLong,
    /// The AMDIL back end would crash or exit on this input.
    Undefined,
    /// A specification in a data layout is malformed.
    BadLayout,
}

/// The longest feature string or data layout that is read.
const MAX_INPUT: usize = 64 * 1024;

impl ParseError {
    #[cold]
    pub(crate) fn new(kind: ParseErrorKind, span: Range<usize>, message: fmt::Arguments) -> Self {
        let message = alloc::fmt::format(message);
        Self(Box::new(Details {
            kind,
            span,
            message,
            suggestion: None,
        }))
    }

    pub(crate) fn suggest(mut self, replacement: Option<impl Into<String>>) -> Self {
        self.0.suggestion = replacement.map(Into::into);
        self
    }

    /// Moves the span right by `offset` bytes, for an input that is part of a longer one.
    pub(crate) fn shifted(mut self, offset: usize) -> Self {
        self.0.span = self.0.span.start + offset..self.0.span.end + offset;
        self
    }

    #[cold]
    pub(crate) fn unknown_name(
        noun: &str,
        text: &str,
        known: impl IntoIterator<Item = &'static str>,
    ) -> Self {
        let message = format_args!("unknown {noun} {}", Quoted(text.trim()));
        Self::new(ParseErrorKind::UnknownName, trimmed_span(text), message)
            .suggest(names::nearest(text, known))
    }

    /// Like [`unknown_name`](Self::unknown_name), but reports an older or newer GPU as unsupported,
    /// not as a typo.
    #[cold]
    pub(crate) fn unknown_gpu(
        kind: ParseErrorKind,
        noun: &str,
        text: &str,
        known: impl IntoIterator<Item = &'static str>,
    ) -> Self {
        let mut error = Self::unknown_name(noun, text, known);
        error.0.kind = kind;
        if let Some(why) = identify::why_no_chip(text) {
            error.0.message = alloc::format!("{} is {why}", Quoted(text.trim()));
            error.0.suggestion = None;
        } else if let Some(feature) = triple::newer_feature(text) {
            return Self::newer_feature(kind, feature, trimmed_span(text));
        }
        error
    }

    #[cold]
    pub(crate) fn newer_feature(kind: ParseErrorKind, feature: &str, span: Range<usize>) -> Self {
        let message = format_args!(
            "`{feature}` is a feature of newer GPUs, which no chip up to Sea Islands has; leave it out"
        );
        Self::new(kind, span, message)
    }

    #[inline]
    pub(crate) fn check_length(noun: &str, text: &str) -> Result<(), Self> {
        if text.len() <= MAX_INPUT {
            return Ok(());
        }
        let message = format_args!("the {noun} is longer than {} KiB", MAX_INPUT / 1024);
        let span = text.floor_char_boundary(MAX_INPUT)..text.len();
        Err(Self::new(ParseErrorKind::TooLong, span, message))
    }

    /// The kind of error.
    pub fn kind(&self) -> ParseErrorKind {
        self.0.kind
    }

    /// The byte range of the error: in the device name for [`ParseErrorKind::UnknownDevice`], and
    /// otherwise in the feature string or other parsed text.
    pub fn span(&self) -> Range<usize> {
        self.0.span.clone()
    }

    /// The message without the suggestion, for callers that lay out their own diagnostics.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// A suggested replacement for the span.
    pub fn suggestion(&self) -> Option<&str> {
        self.0.suggestion.as_deref()
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())?;
        self.suggestion()
            .map_or(Ok(()), |text| write!(f, "; did you mean `{text}`?"))
    }
}

impl core::error::Error for ParseError {}

/// The span of `text` without its surrounding whitespace.
pub(crate) fn trimmed_span(text: &str) -> Range<usize> {
    let start = text.len() - text.trim_start().len();
    start..start + text.trim().len()
}

/// Quotes a user's text for a message, truncating it and escaping control characters.
pub(crate) struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = &self.0[..self.0.floor_char_boundary(60)];
        let more = if shown.len() < self.0.len() {
            "…"
        } else {
            ""
        };
        write!(f, "`{}{more}`", shown.escape_debug())
    }
}
