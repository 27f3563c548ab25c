//! Programs to compile.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::BuildOptions;
use super::options::IrFile;
use crate::common::diagnostic::{Cause, Diagnostic, Error, Remedy};
use crate::common::input;

/// Far larger than any real kernel. It bounds the memory used if a wrong file is named.
const MAX_INPUT_BYTES: usize = 64 << 20;

/// The language of a [`Source`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// OpenCL C, which clang compiles.
    OpenCl,
    /// LLVM IR, as text or bitcode.
    Ir,
}

impl Language {
    /// The language that the extension `.cl`, `.ll` or `.bc` stands for, in either case.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Language> {
        match path.as_ref().extension()?.to_ascii_lowercase().to_str()? {
            "cl" => Some(Language::OpenCl),
            "ll" | "bc" => Some(Language::Ir),
            _ => None,
        }
    }
}

/// A program, in a file or in memory.
#[derive(Clone, Debug)]
pub struct Source {
    path: PathBuf,
    contents: Option<Vec<u8>>,
    language: Option<Language>,
    options: BuildOptions,
    /// The names and contents of the headers in memory.
    pub(crate) headers: Vec<(PathBuf, Vec<u8>)>,
}

impl Source {
    /// A file, whose extension gives its language. It is read on each compilation, so use
    /// [`stream`](Self::stream) for a pipe.
    pub fn file(path: impl Into<PathBuf>) -> Source {
        let path = path.into();
        Source {
            language: Language::of_path(&path),
            path,
            contents: None,
            options: BuildOptions::new(),
            headers: Vec::new(),
        }
    }

    /// A program that is compiled as if it were the file `path`.
    pub fn memory(path: impl Into<PathBuf>, contents: impl Into<Vec<u8>>) -> Source {
        Source {
            contents: Some(contents.into()),
            ..Source::file(path)
        }
    }

    /// A program that is read now, to its end, and compiled as if it were the file `path`.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or exceeds the limit on a program's size.
    pub fn stream(path: impl Into<PathBuf>, from: impl Read) -> Result<Source, Error> {
        let path = path.into();
        match input::read(from, MAX_INPUT_BYTES) {
            Ok(contents) => Ok(Source::memory(path, contents)),
            Err(error) => Err(unreadable(&path, &error).into()),
        }
    }

    /// Sets the language, overriding the extension.
    pub fn language(self, language: Language) -> Source {
        Source {
            language: Some(language),
            ..self
        }
    }

    /// Sets the OpenCL build options.
    pub fn build_options(self, options: BuildOptions) -> Source {
        Source { options, ..self }
    }

    /// Adds a header from memory, which `#include "name"` finds before any in the source's directory
    /// or in a `-I` directory. `name` is a relative path. Of two with one name, the first is used.
    pub fn header(mut self, name: impl Into<PathBuf>, contents: impl Into<Vec<u8>>) -> Source {
        self.headers.push((name.into(), contents.into()));
        self
    }

    /// The path that it was made with.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn options(&self) -> &BuildOptions {
        &self.options
    }

    pub(crate) fn is_opencl(&self) -> bool {
        self.language == Some(Language::OpenCl)
    }

    pub(crate) fn name(&self) -> String {
        self.path.to_string_lossy().into_owned()
    }

    pub(crate) fn has_language(&self) -> bool {
        self.language.is_some() || self.contents.as_deref().is_some_and(is_bitcode)
    }

    pub(crate) fn bytes(&self) -> Result<Cow<'_, [u8]>, Error> {
        let bytes = match &self.contents {
            Some(contents) => {
                input::within(contents.len(), MAX_INPUT_BYTES).map(|()| contents.into())
            }
            None => File::open(&self.path)
                .and_then(|file| input::read(file, MAX_INPUT_BYTES))
                .map(Cow::Owned),
        };
        Ok(bytes.map_err(|error| unreadable(&self.path, &error))?)
    }

    /// The contents and their language.
    pub(crate) fn read(&self) -> Result<(Cow<'_, [u8]>, Language), Error> {
        let bytes = self.bytes()?;
        if input::is_spirv(&bytes) {
            let message = format!("{}: {}", self.name(), input::SPIRV);
            return Err(Diagnostic::error(Cause::Input, message).into());
        }
        let language = self
            .language
            .or(is_bitcode(&bytes).then_some(Language::Ir))
            .ok_or_else(|| {
                Diagnostic::error(
                    Cause::Input,
                    format!(
                        "{}: cannot tell its language from its extension",
                        self.name()
                    ),
                )
                .with_help("name it .cl, .ll or .bc, or state its language")
                .remedied_by(Remedy::Language)
            })?;
        Ok((bytes, language))
    }

    pub(crate) fn read_ir(&self) -> Result<IrFile, Error> {
        match self.read()? {
            (bytes, Language::Ir) => Ok(IrFile {
                name: self.name(),
                bytes: bytes.into_owned(),
                from_clang: false,
            }),
            _ => Err(Diagnostic::error(
                Cause::Input,
                format!("{}: a library must be LLVM IR", self.name()),
            )
            .with_help("#include it, or first compile it to relocatable bitcode")
            .remedied_by(Remedy::RelocatableBitcode)
            .into()),
        }
    }
}

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    let refuse =
        |why: String| Diagnostic::error(Cause::Input, format!("{}: {why}", path.display()));
    match error.kind() {
        io::ErrorKind::FileTooLarge => {
            refuse(error.to_string()).with_help("split it into several programs")
        }
        _ => refuse(format!("cannot read it: {error}")),
    }
}

/// Whether `bytes` start with the magic number of bitcode or of its wrapper.
pub(crate) fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BC\xc0\xde") || bytes.starts_with(b"\xde\xc0\x17\x0b")
}
