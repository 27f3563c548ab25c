//! Finding test files.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use super::{TestFile, TestFileError};

type Found = (PathBuf, Result<TestFile, TestFileError>);

impl TestFile {
    /// Reads each file once, in the order given. A directory gives its `.cl` and `.program_test` files
    /// at any depth, sorted by path, less the programs that others among them name.
    ///
    /// # Errors
    ///
    /// If a directory cannot be searched, or holds no test. A file's own error comes with its path.
    pub fn read_all(paths: &[PathBuf]) -> io::Result<Vec<Found>> {
        let mut files = Vec::new();
        for path in paths {
            if path.is_dir() {
                files.extend(read_directory(path)?);
            } else {
                files.push((path.clone(), TestFile::read(path)));
            }
        }
        let mut seen = HashSet::new();
        files.retain(|(path, _)| seen.insert(identity(path)));
        Ok(files)
    }
}

fn read_directory(directory: &Path) -> io::Result<Vec<Found>> {
    let mut found = Vec::new();
    for entry in walkdir::WalkDir::new(directory).sort_by_file_name() {
        let path = entry?.into_path();
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if (extension == "cl" || extension == "program_test") && path.is_file() {
            found.push((path.clone(), TestFile::read(path)));
        }
    }
    if found.is_empty() {
        let message = format!("{} holds no .cl or .program_test file", directory.display());
        return Err(io::Error::new(io::ErrorKind::NotFound, message));
    }
    let named = found
        .iter()
        .filter_map(|(_, file)| file.as_ref().ok()?.program_file());
    let named: HashSet<_> = named.map(identity).collect();
    found.retain(|(path, file)| {
        !(file.as_ref().is_ok_and(|file| file.case_count() == 0) && named.contains(&identity(path)))
    });
    Ok(found)
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or(path.into())
}
