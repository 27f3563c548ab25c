//! Why the command stops, and with which exit code.

use std::fmt::Display;
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use radeon_target::ParseError;
use radeon_target::codegen::Diagnostic;
use schemars::JsonSchema;
use serde::Serialize;

use crate::output::{self, ERROR};

/// The exit codes besides 0. A later one outranks an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Exit {
    /// An input was refused, or a test failed: exit code 1.
    Refused = 1,
    /// The arguments make no sense: exit code 2.
    Usage = 2,
    /// LLVM or this program is at fault: exit code 3.
    Fault = 3,
}

/// What is printed in place of a report that could not be made.
#[derive(Serialize, JsonSchema)]
pub struct FailureReport {
    error: Failure,
}

/// Why there is no report.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Failure {
    status: Exit,
    message: String,
    /// Set if a device, a feature string or a data layout does not parse.
    mistake: Option<Box<Mistake>>,
    /// What the pipeline found, if it had begun.
    diagnostics: Vec<Diagnostic>,
    /// What a kernel wrote with `printf` before it faulted.
    #[serde(skip_serializing_if = "Option::is_none")]
    printed: Option<Box<str>>,
    /// What has yet to go to standard error.
    #[serde(skip)]
    text: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct Mistake {
    text: String,
    /// The first byte of `text` that is at fault, and the byte after the last.
    span: [usize; 2],
    /// What could stand in their place.
    suggestion: Option<String>,
}

impl Failure {
    pub fn new(exit: Exit, message: impl Display) -> Self {
        Self {
            status: exit,
            message: message.to_string(),
            mistake: None,
            diagnostics: Vec::new(),
            printed: None,
            text: Some(format!("{ERROR}error{ERROR:#}: {message}")),
        }
    }

    pub fn refused(message: impl Display) -> Self {
        Self::new(Exit::Refused, message)
    }

    pub fn usage(message: impl Display) -> Self {
        Self::new(Exit::Usage, message)
    }

    pub fn fault(message: impl Display) -> Self {
        Self::new(Exit::Fault, message)
    }

    /// A failure whose reasons are in the report, or have been printed with it.
    #[cfg(feature = "_llvm")]
    pub fn reported(exit: Exit) -> Self {
        Self::new(exit, "").silent()
    }

    /// A failure whose diagnostics have been printed already.
    #[cfg(feature = "_llvm")]
    pub fn diagnosed(exit: Exit, error: &radeon_target::codegen::Error) -> Self {
        Self {
            diagnostics: error.diagnostics().to_vec(),
            ..Self::new(exit, error).silent()
        }
    }

    /// Prints what clap has to say of the arguments.
    pub fn of_arguments(error: &clap::Error) -> Self {
        // There is nowhere left to report a failure.
        let _ = error.print();
        let text = error.to_string();
        let reason = text.split("\n\n").next().unwrap_or_default();
        Self::usage(reason.trim_start_matches("error: ").trim_end()).silent()
    }

    /// Adds what a kernel had printed.
    pub fn after_printing(self, text: Box<str>) -> Self {
        let printed = (!text.is_empty()).then_some(text);
        Self { printed, ..self }
    }

    fn silent(self) -> Self {
        Self { text: None, ..self }
    }

    /// A refusal that underlines the error in `source`, which came from `variable` if one is named.
    pub fn parse(error: &ParseError, source: &str, variable: Option<&str>) -> Self {
        const LONGEST_SHOWN: usize = 1000;
        let origin = variable
            .map(|name| format!("in {name}: "))
            .unwrap_or_default();
        let mut failure = Self::refused(format_args!("{origin}{error}"));
        failure.mistake = Some(Box::new(Mistake {
            text: source.into(),
            span: [error.span().start, error.span().end],
            suggestion: error.suggestion().map(String::from),
        }));
        if source.trim().is_empty() || source.len() > LONGEST_SHOWN {
            return failure;
        }
        let label = error
            .suggestion()
            .map(|text| format!("did you mean `{text}`?"));
        let underline = AnnotationKind::Primary.span(error.span()).label(label);
        let report = Level::ERROR
            .primary_title(format!("{origin}{}", error.message()))
            .element(Snippet::source(source).annotation(underline));
        failure.text = Some(Renderer::styled().render(&[report]));
        failure
    }

    /// With `json`, the failure is also the report, unless one has been printed.
    pub fn report(self, json: bool) -> ExitCode {
        if let Some(printed) = self.printed.as_ref().filter(|_| !json) {
            outln!("{}", printed.strip_suffix('\n').unwrap_or(printed));
        }
        if let Some(text) = &self.text {
            errln!("{text}");
        }
        let code = ExitCode::from(self.status as u8);
        if json && !output::has_report() {
            // The exit code says enough if even this cannot be written.
            let _ = output::json(&FailureReport { error: self });
        }
        code
    }
}
