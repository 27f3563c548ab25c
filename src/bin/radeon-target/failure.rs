//! The command's errors and exit codes.

use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use radeon_target::ParseError;
use radeon_target::codegen::Diagnostic;
use radeon_target::isa::AssemblyError;
use schemars::JsonSchema;
use serde::Serialize;

use crate::output::{self, ERROR};

/// The longest text in which a mistake is underlined.
const LONGEST_SHOWN: usize = 1000;

/// The exit codes for failure. If several apply, the highest is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Exit {
    /// An input was refused, or a test failed: exit code 1.
    Refused = 1,
    /// The arguments are invalid: exit code 2.
    Usage = 2,
    /// An internal error in LLVM or in this program: exit code 3.
    Fault = 3,
    /// The program of `exec` cannot be run: exit code 126.
    NotExecutable = 126,
    /// The program of `exec` does not exist: exit code 127.
    NotFound = 127,
}

/// Printed in place of a report when the command fails.
#[derive(Serialize, JsonSchema)]
pub struct FailureReport {
    error: Failure,
}

/// Why the command failed.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Failure {
    status: Exit,
    message: String,
    /// Set if a device, a feature string, a data layout or a line of assembly does not parse.
    mistake: Option<Box<Mistake>>,
    /// The compiler's diagnostics, if compilation had begun.
    diagnostics: Vec<Diagnostic>,
    /// What a kernel wrote with `printf` before it faulted.
    #[serde(skip_serializing_if = "Option::is_none")]
    printed: Option<Box<str>>,
    /// The text for standard error, unless it has been printed already.
    #[serde(skip)]
    text: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct Mistake {
    text: String,
    /// The byte range of the error in `text`: start and exclusive end.
    span: [usize; 2],
    /// A suggested replacement for that range.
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

    /// A failure that the report has already explained.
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

    /// Prints clap's error about the arguments.
    pub fn of_arguments(error: &clap::Error) -> Self {
        // There is nowhere left to report a failure.
        let _ = error.print();
        let text = error.to_string();
        let reason = text.split("\n\n").next().unwrap_or_default();
        Self::usage(reason.trim_start_matches("error: ").trim_end()).silent()
    }

    /// Attaches the kernel's `printf` output.
    pub fn after_printing(self, text: Box<str>) -> Self {
        let printed = (!text.is_empty()).then_some(text);
        Self { printed, ..self }
    }

    fn silent(self) -> Self {
        Self { text: None, ..self }
    }

    /// A parse error, underlined in `source`. `variable` is the environment variable that it came
    /// from, if any.
    pub fn parse(error: &ParseError, source: &str, variable: Option<&str>) -> Self {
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

    /// A mistake in the assembler's input, shown in its line.
    pub fn assembly(error: &AssemblyError, path: &Path, source: &str) -> Self {
        let mut failure = Self::refused(format_args!("{}:{error}", path.display()));
        let (before, after) = source.split_at(error.offset());
        let start = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let rest = after.split(['\n', '\r']).next().unwrap_or_default();
        if start.len() + rest.len() > LONGEST_SHOWN {
            return failure;
        }
        let token = rest.find([' ', '\t', ',']).unwrap_or(rest.len());
        let (text, span) = (format!("{start}{rest}"), start.len()..start.len() + token);
        let snippet = Snippet::source(&text).line_start(error.line());
        let snippet = snippet
            .path(path.to_string_lossy())
            .annotation(AnnotationKind::Primary.span(span.clone()));
        let rule = error
            .rule()
            .map(|it| format!(" [{it}]"))
            .unwrap_or_default();
        let help = error
            .rule()
            .map(|_| Level::HELP.message("--no-verify writes the code as it is"));
        let report = Level::ERROR.primary_title(format!("{}{rule}", error.message()));
        failure.text = Some(Renderer::styled().render(&[report.element(snippet).elements(help)]));
        failure.mistake = Some(Box::new(Mistake {
            text,
            span: [span.start, span.end],
            suggestion: None,
        }));
        failure
    }

    /// Prints the failure and returns its exit code. With `json`, it is also printed as the report,
    /// unless there has been one.
    pub fn report(self, json: bool) -> ExitCode {
        if let Some(printed) = self.printed.as_ref().filter(|_| !json) {
            outln!("{}", printed.strip_suffix('\n').unwrap_or(printed));
        }
        if let Some(text) = &self.text {
            errln!("{text}");
        }
        let code = ExitCode::from(self.status as u8);
        if json && !output::has_report() {
            // If this write fails too, the exit code still reports the failure.
            let _ = output::json(&FailureReport { error: self });
        }
        code
    }
}
