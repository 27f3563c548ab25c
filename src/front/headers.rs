//! Puts a source's headers from memory where clang can read them.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use tempfile::TempDir;

use super::prelude;
use crate::common::diagnostic::{Cause, Diagnostic};
use crate::common::input;
use crate::common::program::Source;

/// Empty levels above the headers, so that `#include "../x.h"` finds no stranger's temporary file.
const SPARE_LEVELS: usize = 8;

/// A temporary directory of headers, which is removed on drop.
pub(super) struct HeaderDirectory {
    root: TempDir,
    /// What the names are relative to. It lies so deep that no name's `..` leads out of the root.
    base: PathBuf,
}

impl HeaderDirectory {
    /// `None` if the source has no headers in memory.
    pub(super) fn of(source: &Source) -> Result<Option<HeaderDirectory>, Diagnostic> {
        let ups = |name: &Path| {
            name.components()
                .filter(|&it| it == Component::ParentDir)
                .count()
        };
        let Some(most_ups) = source.headers.iter().map(|(name, _)| ups(name)).max() else {
            return Ok(None);
        };
        let root = TempDir::with_prefix("radeon-target-").map_err(|error| {
            let message = format!("cannot make a directory for the headers: {error}");
            Diagnostic::error(Cause::Toolchain, message)
                .with_help("set TMPDIR to a writable directory")
        })?;
        let mut base = root.path().to_owned();
        base.extend(std::iter::repeat_n("_", most_ups + SPARE_LEVELS));
        let directory = HeaderDirectory { root, base };
        for (name, contents) in &source.headers {
            directory.add(name, contents).map_err(|error| {
                Diagnostic::error(Cause::Input, format!("the header {name:?}: {error}"))
            })?;
        }
        Ok(Some(directory))
    }

    fn add(&self, name: &Path, contents: &[u8]) -> io::Result<()> {
        let folders = name
            .parent()
            .filter(|_| name.is_relative() && name.file_name().is_some());
        let folders = folders
            .ok_or_else(|| io::Error::other("its name must be a relative path to a file"))?;
        let contents = input::program(contents).map_err(|it| io::Error::other(it.to_string()))?;
        fs::create_dir_all(self.base.join(folders))?;
        let path = self.base.join(name);
        if path.is_file() {
            return Ok(());
        }
        // Diagnostics and line tables then have its name, and not the temporary path.
        let line = prelude::first_line_of(&name.to_string_lossy());
        fs::write(path, [line.as_bytes(), &contents].concat())
    }

    /// The arguments that make clang search it, for both forms of `#include`.
    pub(super) fn arguments(&self) -> [OsString; 4] {
        let base = self.base.as_os_str();
        ["-iquote".as_ref(), base, "-I".as_ref(), base].map(OsString::from)
    }

    pub(super) fn holds(&self, path: &Path) -> bool {
        path.starts_with(self.root.path())
    }
}
