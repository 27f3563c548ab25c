//! OpenCL's build options.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::OptLevel;
use crate::common::diagnostic::{Cause, Diagnostic, Error};

/// Options whose value may be the next word.
const WITH_VALUE: [&str; 6] = ["-D", "-U", "-I", "-include", "-isystem", "-iquote"];

/// Options that let clang break IEEE 754.
const RELAXING: [&str; 12] = [
    "-cl-fast-relaxed-math",
    "-cl-finite-math-only",
    "-cl-mad-enable",
    "-cl-no-signed-zeros",
    "-cl-unsafe-math-optimizations",
    "-fapprox-func",
    "-fassociative-math",
    "-ffast-math",
    "-ffinite-math-only",
    "-fno-signed-zeros",
    "-freciprocal-math",
    "-funsafe-math-optimizations",
];

/// The other `-cl-…` options that go to clang as they are.
const PASSED_ON: [&str; 6] = [
    "-cl-denorms-are-zero",
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-cl-kernel-arg-info",
    "-cl-no-stdinc",
    "-cl-single-precision-constant",
    "-cl-uniform-work-group-size",
];

/// The values of `-cl-std`. clang also takes each in lower case.
const STANDARDS: [&str; 9] = [
    "CL",
    "CL1.0",
    "CL1.1",
    "CL1.2",
    "CL2.0",
    "CL3.0",
    "CLC++",
    "CLC++1.0",
    "CLC++2021",
];

/// OpenCL build options, as `clBuildProgram` takes them.
///
/// ```
/// use radeon_target::codegen::BuildOptions;
///
/// let options = BuildOptions::parse("-cl-std=CL1.1 -I 'my headers'")?.define("TYPE=float4");
/// # Ok::<(), radeon_target::codegen::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BuildOptions {
    /// One option per element, with its value attached.
    arguments: Vec<OsString>,
    /// The `-include` headers. clang would read them before the prelude, so the prelude includes
    /// them instead.
    pub(crate) headers: Vec<PathBuf>,
    pub(crate) opt_level: Option<OptLevel>,
    pub(crate) debug_info: bool,
}

impl BuildOptions {
    /// No options: OpenCL C 1.2.
    pub fn new() -> BuildOptions {
        BuildOptions::default()
    }

    /// Splits `text` into words as a shell does, without expanding anything. Unlike there, `#` starts
    /// no comment, and a backslash before a letter or a digit is kept.
    ///
    /// # Errors
    ///
    /// On an unclosed quote, and on any option but `-D`, `-U`, `-I`, `-include`, `-isystem`,
    /// `-iquote`, OpenCL's `-cl-…` options, `-f…`, `-W…`, `-w`, `-g`, `-O…` and `-x clc++`. Build
    /// options may not change the target or the output.
    pub fn parse(text: &str) -> Result<BuildOptions, Error> {
        let refuse =
            |why: String| Diagnostic::error(Cause::Request, format!("build options: {why}"));
        let mut words = split(text)
            .ok_or_else(|| refuse("a quote is not closed".into()))?
            .into_iter();
        let mut options = BuildOptions::new();
        while let Some(word) = words.next() {
            if WITH_VALUE.contains(&word.as_str()) {
                let value = words.next().filter(|value| !value.is_empty());
                let value = value.ok_or_else(|| refuse(format!("`{word}` needs a value")))?;
                options.add(word + &value);
            } else if let Some(level) = word.strip_prefix("-O").and_then(OptLevel::from_flag) {
                options.opt_level = Some(level);
            } else if word == "-cl-opt-disable" {
                options.opt_level = Some(OptLevel::O0);
            } else if word == "-x" && words.as_slice().first().is_some_and(|it| it == "clc++") {
                // AMD's spelling.
                words.next();
                options.arguments.push("-cl-std=CLC++".into());
            } else if word.starts_with("-fbin-") || word.starts_with("-fno-bin-") {
                // Ignored: these selected the sections of a binary from AMD's compiler.
            } else if word == "-cl-strict-aliasing" {
                // Ignored: it has been the rule since OpenCL 1.1, and clang warns of the option.
            } else if let Some(standard) = word.strip_prefix("-cl-std=") {
                if !STANDARDS
                    .iter()
                    .any(|it| *it == standard || it.to_lowercase() == standard)
                {
                    return Err(refuse(format!("`{word}` names no version of OpenCL C"))
                        .with_help(format!("use one of {}", STANDARDS.join(", ")))
                        .into());
                }
                options.add(word);
            } else if word == "-g" {
                options.debug_info = true;
            } else if word == "-w"
                || RELAXING.iter().chain(&PASSED_ON).any(|it| *it == word)
                || WITH_VALUE
                    .iter()
                    .chain(&["-cl-ext=", "-f", "-W"])
                    .any(|start| word.starts_with(start))
            {
                options.add(word);
            } else {
                let known = "use -D, -U, -I, -include, -isystem, -iquote, OpenCL's -cl-… options, -f…, -W…, -w, -g, -O… or -x clc++";
                return Err(refuse(format!("`{word}` is not an OpenCL build option"))
                    .with_help(known)
                    .into());
            }
        }
        Ok(options)
    }

    fn add(&mut self, option: String) {
        match option.strip_prefix("-include") {
            Some(header) => self.headers.push(header.into()),
            None => self.arguments.push(option.into()),
        }
    }

    /// Adds `-D`, for `NAME` or `NAME=VALUE`.
    pub fn define(self, definition: &str) -> BuildOptions {
        self.joined("-D", definition.as_ref())
    }

    /// Adds `-I`.
    pub fn include_dir(self, directory: impl AsRef<Path>) -> BuildOptions {
        self.joined("-I", directory.as_ref().as_os_str())
    }

    /// Appends the options of `later`, which take precedence.
    pub(crate) fn followed_by(mut self, later: &BuildOptions) -> BuildOptions {
        self.arguments.extend_from_slice(&later.arguments);
        self.headers.extend_from_slice(&later.headers);
        self.opt_level = later.opt_level.or(self.opt_level);
        self.debug_info |= later.debug_info;
        self
    }

    fn joined(mut self, flag: &str, value: &std::ffi::OsStr) -> BuildOptions {
        // A bare flag would take the next argument as its value.
        if !value.is_empty() {
            self.arguments
                .push([flag.as_ref(), value].into_iter().collect());
        }
        self
    }

    /// Whether a `-D` defines the macro `name`.
    pub(crate) fn defines(&self, name: &str) -> bool {
        self.arguments
            .iter()
            .filter_map(|argument| argument.to_str()?.strip_prefix("-D"))
            .any(|definition| definition.split('=').next() == Some(name))
    }

    /// Whether `/` and `sqrt` on floats must be correctly rounded.
    pub(crate) fn wants_exact_division(&self) -> bool {
        (self.arguments.iter()).any(|it| it == "-cl-fp32-correctly-rounded-divide-sqrt")
    }

    pub(crate) fn is_opencl_1(&self) -> bool {
        self.arguments
            .iter()
            .filter_map(|argument| argument.to_str()?.strip_prefix("-cl-std="))
            .all(|standard| standard.to_ascii_uppercase().starts_with("CL1."))
    }

    /// The arguments for clang, and a warning for each one that `relaxed_math` forbids.
    pub(crate) fn arguments(&self, relaxed_math: Option<bool>) -> (Vec<OsString>, Vec<Diagnostic>) {
        let forbidden = |argument: &OsString| {
            relaxed_math == Some(false) && RELAXING.iter().any(|name| argument == name)
        };
        let (dropped, mut kept): (Vec<_>, Vec<_>) =
            self.arguments.iter().cloned().partition(forbidden);
        if relaxed_math == Some(true) {
            kept.push(RELAXING[0].into());
        }
        let warn = |name: &OsString| {
            Diagnostic::warning(
                Cause::Request,
                format!(
                    "`{}` is ignored: relaxed floating point is forbidden",
                    name.display()
                ),
            )
        };
        (kept, dropped.iter().map(warn).collect())
    }
}

/// The words of `text`, without their quotes; `None` if a quote is not closed.
fn split(text: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut characters = text.chars().peekable();
    while let Some(mut character) = characters.next() {
        let is_escaped = |next: &char| match quote {
            None => !next.is_alphanumeric(),
            Some('"') => "\"\\$`\n".contains(*next),
            Some(_) => false,
        };
        match character {
            '\\' => match characters.next_if(is_escaped) {
                Some('\n') => continue,
                escaped => character = escaped.unwrap_or('\\'),
            },
            '"' | '\'' if quote.is_none_or(|open| open == character) => {
                quote = quote.xor(Some(character));
                word.get_or_insert_default();
                continue;
            }
            _ if character.is_ascii_whitespace() && quote.is_none() => {
                words.extend(word.take());
                continue;
            }
            _ => {}
        }
        word.get_or_insert_default().push(character);
    }
    words.extend(word);
    quote.is_none().then_some(words)
}
