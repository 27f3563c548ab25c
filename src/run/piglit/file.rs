//! Test files.

use std::path::{Path, PathBuf};

use super::argument::TestArgument;
use super::sections::Reader;
use crate::input;

/// A program and its test cases.
#[derive(Clone, Debug)]
pub struct TestFile {
    pub(super) path: PathBuf,
    pub(super) program: TestProgram,
    pub(super) config: Config,
    pub(super) cases: Vec<Case>,
}

#[derive(Clone, Debug)]
pub(super) enum TestProgram {
    Text(Vec<u8>),
    File(PathBuf),
    /// Machine code, which the emulator cannot run.
    Binary,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Config {
    pub name: Option<String>,
    pub build_options: String,
    pub expect_build_fail: bool,
    /// Of OpenCL C, times ten.
    pub min_version: Option<u32>,
    pub max_version: Option<u32>,
    pub device_pattern: Option<regex_lite::Regex>,
    pub platform_pattern: Option<regex_lite::Regex>,
    pub extensions: Vec<String>,
    pub needs_images: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Case {
    pub name: Option<String>,
    pub line: usize,
    pub kernel: Option<String>,
    pub expect_failure: bool,
    pub dimensions: usize,
    pub global_size: [u32; 3],
    pub group_size: Option<[u32; 3]>,
    pub global_offset: Option<[u32; 3]>,
    pub inputs: Vec<(usize, TestArgument)>,
    pub outputs: Vec<(usize, TestArgument)>,
}

/// Why a test file cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", .line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct TestFileError {
    line: Option<usize>,
    message: String,
}

impl TestFileError {
    pub(super) fn at(line: usize, message: impl ToString) -> Self {
        TestFileError {
            line: Some(line),
            message: message.to_string(),
        }
    }

    pub(super) fn whole(message: impl ToString) -> Self {
        TestFileError {
            line: None,
            message: message.to_string(),
        }
    }

    /// The line at fault, counted from 1, if there is one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl TestFile {
    /// The size of the largest file that is read.
    pub const MAX_BYTES: usize = 16 << 20;
    /// The most bytes that the buffers of one case may have together.
    pub const MAX_BUFFER_BYTES: usize = 256 << 20;

    /// Reads and parses a file.
    pub fn read(path: impl AsRef<Path>) -> Result<TestFile, TestFileError> {
        let bytes = std::fs::File::open(&path)
            .and_then(|file| input::read(file, Self::MAX_BYTES))
            .map_err(unreadable)?;
        Self::parse(path, &bytes)
    }

    /// Parses the contents of the file at `path`, which is not opened.
    ///
    /// A name that ends in `.program_test` means a file of sections. Any other is OpenCL C with the
    /// sections between `/*!` and `!*/`; without those, the test is that it compiles.
    pub fn parse(path: impl AsRef<Path>, bytes: &[u8]) -> Result<TestFile, TestFileError> {
        let path = path.as_ref();
        input::within(bytes.len(), Self::MAX_BYTES).map_err(unreadable)?;
        if input::is_spirv(bytes) {
            return Err(TestFileError::whole(input::SPIRV));
        }
        let text = input::text(bytes).map_err(TestFileError::whole)?;
        if text.trim().is_empty() {
            return Err(TestFileError::whole("the file is empty"));
        }
        let mut reader = Reader::new(path);
        if path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("program_test"))
        {
            reader.read(&text, 1)?;
        } else {
            if let Some((sections, line)) = find_comment(&text)? {
                reader.read(sections, line)?;
            }
            reader.programs.push(TestProgram::Text(bytes.into()));
        }
        reader.finish()
    }

    /// Where the file came from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file that its `program_source_file` names.
    pub fn program_file(&self) -> Option<&Path> {
        match &self.program {
            TestProgram::File(path) => Some(path),
            TestProgram::Text(_) | TestProgram::Binary => None,
        }
    }

    /// The number of its `[test]` sections.
    pub fn case_count(&self) -> usize {
        self.cases.len()
    }
}

fn unreadable(error: std::io::Error) -> TestFileError {
    TestFileError::whole(format_args!("cannot read the file: {error}"))
}

/// The inside of the `/*! … !*/` comment, and the line on which it starts.
fn find_comment(text: &str) -> Result<Option<(&str, usize)>, TestFileError> {
    let line_at = |offset: usize| 1 + text[..offset].matches('\n').count();
    let first_section = text.match_indices('[').map(|(at, _)| at).find(|&at| {
        let name = text[at + 1..].trim_start();
        ["config", "test"].iter().any(|section| {
            name.get(..section.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(section))
                && name[section.len()..].trim_start().starts_with(']')
        }) && text[..at]
            .trim_end_matches([' ', '\t'])
            .ends_with(['\n', '!', '*'])
    });
    // Doxygen's comments open alike, so the sections decide which one is meant.
    let Some(at) =
        first_section.or_else(|| text.find("!*/").filter(|&end| text[..end].contains("/*!")))
    else {
        return Ok(None);
    };
    let comment = text[..at]
        .rfind("/*!")
        .map(|open| open + 3)
        .zip(text[at..].find("!*/"));
    match comment {
        Some((start, length)) => Ok(Some((&text[start..at + length], line_at(start)))),
        None => Err(TestFileError::at(
            line_at(at),
            "the sections must stand between `/*!` and `!*/`",
        )),
    }
}
