//! Test files.

use std::path::{Path, PathBuf};

use super::argument::TestArgument;
use super::sections::Reader;
use crate::common::input;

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
    /// sections between `/*!` and `!*/`, in one comment or several; without those, the test is that it compiles.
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
            reader.read(&input::program(bytes).map_err(TestFileError::whole)?, 1)?;
        } else {
            for (sections, line) in find_comments(&text)? {
                reader.read(sections.as_bytes(), line)?;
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

/// The inside of each `/*! … !*/` comment, and the line on which it starts.
fn find_comments(text: &str) -> Result<Vec<(&str, usize)>, TestFileError> {
    let misplaced = |at: usize| {
        let line = 1 + text[..at].matches('\n').count();
        TestFileError::at(line, "the sections must stand between `/*!` and `!*/`")
    };
    let (mut comments, mut done, mut line) = (Vec::new(), 0, 1);
    while let Some(open) = text[done..].find("/*!") {
        let start = done + open + "/*!".len();
        let rest = &text[start..];
        let inside = rest.split_once("*/").map_or(rest, |(inside, _)| inside);
        // A string or a `//` comment may hold an opening too.
        let head = &inside[..find_section(inside).unwrap_or(inside.len())];
        let (before, inside) = inside.split_at(head.rfind("/*!").map_or(0, |at| at + "/*!".len()));
        let start = start + before.len();
        line += text[done..start].matches('\n').count();
        // Doxygen's comments also open with `/*!`, so the contents decide which are meant.
        match (inside.strip_suffix('!'), find_section(inside)) {
            (Some(inside), Some(_)) => comments.push((inside, line)),
            (Some(inside), None) if inside.lines().any(has_key) => comments.push((inside, line)),
            (None, Some(at)) => return Err(misplaced(start + at)),
            _ => {}
        }
        line += inside.matches('\n').count();
        done = start + inside.len();
    }
    match find_section(text) {
        Some(at) if comments.is_empty() => Err(misplaced(at)),
        _ => Ok(comments),
    }
}

/// Where the first `[config]` or `[test]` stands at the start of a line or a comment.
fn find_section(text: &str) -> Option<usize> {
    text.match_indices('[').map(|(at, _)| at).find(|&at| {
        let name = text[at + 1..].trim_start();
        let is_section = ["config", "test"].iter().any(|section| {
            name.get(..section.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(section))
                && name[section.len()..].trim_start().starts_with(']')
        });
        let before = text[..at].trim_end_matches([' ', '\t']);
        is_section && (before.is_empty() || before.ends_with(['\n', '!', '*']))
    })
}

fn has_key(line: &str) -> bool {
    let is_key = |key: &str| {
        key.trim()
            .chars()
            .all(|c| c.is_ascii_alphabetic() || c == '_')
    };
    line.split_once(':').is_some_and(|(key, _)| is_key(key))
}
