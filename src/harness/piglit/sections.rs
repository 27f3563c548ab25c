//! The reader of `[config]`, `[test]` and `[program source]`.

use std::path::Path;

use super::argument::parse_argument;
use super::file::{Case, Config, TestProgram};
use super::{TestFile, TestFileError};
use crate::common::input;
use crate::runtime::data::excerpt;
use crate::runtime::number::{Syntax, parse_integer};

const MAX_ARGUMENTS: usize = 1024;
const MAX_CASES: usize = 10_000;
const MAX_NAME_BYTES: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
enum Section {
    None,
    Config,
    Test,
}

pub(super) struct Reader<'a> {
    path: &'a Path,
    section: Section,
    has_config: bool,
    config: Config,
    /// What `[config]` says for all cases.
    defaults: Case,
    cases: Vec<Case>,
    pub programs: Vec<TestProgram>,
}

fn section_name(line: &str) -> Option<String> {
    let name = line.trim().strip_prefix('[')?.strip_suffix(']')?;
    Some(
        name.split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .to_ascii_lowercase(),
    )
}

/// Only a program's own lines keep bytes that are not UTF-8.
fn without_comment(line: &[u8]) -> String {
    let line = String::from_utf8_lossy(line);
    line.split('#').next().unwrap_or_default().trim().into()
}

impl<'a> Reader<'a> {
    pub fn new(path: &'a Path) -> Self {
        let defaults = Case {
            name: None,
            line: 0,
            kernel: None,
            expect_failure: false,
            dimensions: 1,
            global_size: [1; 3],
            group_size: None,
            global_offset: None,
            inputs: Vec::new(),
            outputs: Vec::new(),
        };
        Reader {
            path,
            section: Section::None,
            has_config: false,
            config: Config::default(),
            defaults,
            cases: Vec::new(),
            programs: Vec::new(),
        }
    }

    pub fn read(&mut self, text: &[u8], first_line: usize) -> Result<(), TestFileError> {
        const SECTIONS: [&str; 4] = ["config", "test", "program source", "program binary"];
        let mut lines = (first_line..).zip(input::lines(text)).peekable();
        while let Some((number, line)) = lines.next() {
            let mut line = without_comment(line);
            let outcome = match section_name(&line).as_deref() {
                Some(name @ ("program source" | "program binary")) => {
                    // Blank lines in front keep the compiler's line numbers those of this file.
                    let mut source =
                        b"\n".repeat(if self.programs.is_empty() { number } else { 0 });
                    let is_source = |(_, line): &(usize, &[u8])| {
                        section_name(&without_comment(line))
                            .is_none_or(|name| !SECTIONS.contains(&&*name))
                    };
                    while let Some((_, line)) = lines.next_if(is_source) {
                        source.extend(line.iter().chain(b"\n"));
                    }
                    self.section = Section::None;
                    self.programs.push(if name == "program source" {
                        TestProgram::Text(source)
                    } else {
                        TestProgram::Binary
                    });
                    Ok(())
                }
                Some(name) => self.open(name, number),
                None if line.is_empty() => Ok(()),
                None => {
                    while line.ends_with('\\') {
                        line.pop();
                        line.push(' ');
                        line.extend(lines.next().map(|(_, next)| without_comment(next)));
                    }
                    match line.split_once(':') {
                        Some((key, value)) => {
                            self.set(&key.trim().to_ascii_lowercase(), value.trim())
                        }
                        None => Err(format!(
                            "expected `key: value` or a [section], not `{}`",
                            excerpt(&line)
                        )),
                    }
                }
            };
            outcome.map_err(|message| TestFileError::at(number, message))?;
        }
        Ok(())
    }

    fn open(&mut self, name: &str, line: usize) -> Result<(), String> {
        self.section = match name {
            "config" if self.has_config || !self.cases.is_empty() => {
                return Err("[config] must come once, before every [test]".into());
            }
            "config" => Section::Config,
            "test" if self.config.expect_build_fail => {
                return Err("a program that is expected not to build can have no [test]".into());
            }
            "test" if self.cases.len() == MAX_CASES => {
                return Err(format!("a file may have at most {MAX_CASES} cases"));
            }
            "test" => Section::Test,
            _ => {
                return Err(format!(
                    "unknown section [{}]; there are [config], [test] and [program source]",
                    excerpt(name)
                ));
            }
        };
        match self.section {
            Section::Test => self.cases.push(Case {
                line,
                ..self.defaults.clone()
            }),
            _ => self.has_config = true,
        }
        Ok(())
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        if value.is_empty() && key != "build_options" {
            return Err(format!("`{}` has no value", excerpt(key)));
        }
        let (known, section) = match (self.section, self.cases.last_mut()) {
            (Section::Test, Some(case)) => (
                case.set_own(key, value)? || case.set_shared(key, value)?,
                "[test]",
            ),
            (Section::Config, _) => (
                self.set_config(key, value)? || self.defaults.set_shared(key, value)?,
                "[config]",
            ),
            _ => {
                return Err(format!(
                    "`{}` stands outside [config] and [test]",
                    excerpt(key)
                ));
            }
        };
        if known {
            Ok(())
        } else {
            Err(format!("`{}` is not a key of {section}", excerpt(key)))
        }
    }

    /// Whether the key is known.
    fn set_config(&mut self, key: &str, value: &str) -> Result<bool, String> {
        let config = &mut self.config;
        let pattern = || {
            regex_lite::RegexBuilder::new(value)
                .case_insensitive(true)
                .size_limit(1 << 20)
                .build()
                .map_err(|error| format!("`{key}` is not a regular expression: {error}"))
        };
        match key {
            "name" => config.name = Some(value.into()),
            "build_options" => config.build_options = value.into(),
            "expect_build_fail" => config.expect_build_fail = boolean(value)?,
            "clc_version_min" => config.min_version = Some(unsigned(value)?),
            "clc_version_max" => {
                config.max_version = Some(unsigned(value)?).filter(|&version| version != 0)
            }
            "device_regex" => config.device_pattern = Some(pattern()?),
            "platform_regex" => config.platform_pattern = Some(pattern()?),
            "require_device_extensions" | "require_platform_extensions" => config
                .extensions
                .extend(value.split_whitespace().map(String::from)),
            "need_image_support" => config.needs_images = boolean(value)?,
            "program_source_file" => self
                .programs
                .push(TestProgram::File(self.path.with_file_name("").join(value))),
            "program_binary_file" => self.programs.push(TestProgram::Binary),
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn finish(mut self) -> Result<TestFile, TestFileError> {
        let program = match (self.programs.pop(), self.programs.is_empty()) {
            (Some(program), true) => program,
            (Some(_), false) => {
                return Err(TestFileError::whole("the file gives more than one program"));
            }
            (None, _) => {
                return Err(TestFileError::whole(
                    "the file needs a `program_source_file` or a [program source] section",
                ));
            }
        };
        for case in &self.cases {
            case.check()
                .map_err(|message| TestFileError::at(case.line, message))?;
        }
        Ok(TestFile {
            path: self.path.into(),
            program,
            config: self.config,
            cases: self.cases,
        })
    }
}

impl Case {
    /// The keys that only `[test]` has. Returns whether this is one.
    fn set_own(&mut self, key: &str, value: &str) -> Result<bool, String> {
        let arguments = match key {
            "name" => {
                self.name = Some(value.into());
                return Ok(true);
            }
            "arg_in" => &mut self.inputs,
            "arg_out" => &mut self.outputs,
            _ => return Ok(false),
        };
        let (index, argument) = parse_argument(value, key == "arg_out")?;
        if index >= MAX_ARGUMENTS {
            return Err(format!(
                "argument {index} is past the limit of {MAX_ARGUMENTS} arguments"
            ));
        }
        if arguments.iter().any(|&(known, _)| known == index) {
            return Err(format!("argument {index} has two `{key}` lines"));
        }
        arguments.push((index, argument));
        Ok(true)
    }

    /// The keys for which `[config]` gives defaults. Returns whether this is one.
    fn set_shared(&mut self, key: &str, value: &str) -> Result<bool, String> {
        let given = Some(value).filter(|value| !value.eq_ignore_ascii_case("null"));
        match key {
            "kernel_name" if value.len() > MAX_NAME_BYTES => {
                return Err(format!(
                    "a kernel's name may have at most {MAX_NAME_BYTES} bytes"
                ));
            }
            "kernel_name" => self.kernel = given.map(String::from),
            "expect_test_fail" => self.expect_failure = boolean(value)?,
            "dimensions" => match unsigned(value)? {
                dimensions @ 1..=3 => self.dimensions = dimensions as usize,
                other => return Err(format!("there are 1, 2 or 3 dimensions, not {other}")),
            },
            "global_size" => self.global_size = triple(value, 1)?,
            "local_size" => self.group_size = given.map(|value| triple(value, 1)).transpose()?,
            "global_offset" => {
                self.global_offset = given.map(|value| triple(value, 0)).transpose()?
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn buffer_bytes(&self) -> usize {
        let arguments = self.inputs.iter().chain(&self.outputs);
        arguments
            .filter_map(|(_, argument)| argument.buffer_bytes())
            .fold(0, usize::saturating_add)
    }

    fn check(&self) -> Result<(), String> {
        for (index, output) in &self.outputs {
            let input = self.inputs.iter().find(|(known, _)| known == index);
            if input.is_some_and(|(_, input)| input.extent() != output.extent()) {
                return Err(format!(
                    "`arg_in` and `arg_out` of argument {index} must be buffers of the same size, or like images"
                ));
            }
        }
        if self.buffer_bytes() > TestFile::MAX_BUFFER_BYTES {
            return Err(format!(
                "the case's buffers are over the limit of {} MiB",
                TestFile::MAX_BUFFER_BYTES >> 20
            ));
        }
        Ok(())
    }
}

pub(super) fn boolean(text: &str) -> Result<bool, String> {
    match text.to_ascii_lowercase().as_str() {
        "1" | "true" => Ok(true),
        "0" | "false" => Ok(false),
        _ => Err(format!(
            "expected `true` or `false`, not `{}`",
            excerpt(text)
        )),
    }
}

pub(super) fn unsigned(text: &str) -> Result<u32, String> {
    let number = parse_integer(text, Syntax::Piglit).and_then(|number| number.try_into().ok());
    number.ok_or_else(|| {
        format!(
            "expected a whole number from 0 to {}, not `{}`",
            u32::MAX,
            excerpt(text)
        )
    })
}

/// Up to three numbers; `filler` stands for those left out.
fn triple(text: &str, filler: u32) -> Result<[u32; 3], String> {
    let numbers = text
        .split_whitespace()
        .map(unsigned)
        .collect::<Result<Vec<_>, _>>()?;
    if !(1..=3).contains(&numbers.len()) {
        return Err(format!(
            "expected one to three numbers, not {}",
            numbers.len()
        ));
    }
    Ok(std::array::from_fn(|i| {
        numbers.get(i).copied().unwrap_or(filler)
    }))
}
