//! Expands the paths on the command line into sources.

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use radeon_target::codegen::{Language, Source};

use crate::Failure;

/// The sources, without duplicates, in the order given. A directory is searched recursively and
/// sorted by path. Files for which `is_output` is true are skipped, so that a second run does not
/// compile the outputs of the first.
pub fn sources(
    paths: &[PathBuf],
    is_output: impl Fn(&Path) -> bool,
) -> Result<Vec<Source>, Failure> {
    let mut sources = Vec::new();
    for path in paths {
        if path == "-" {
            sources.push(Source::stream("stdin", io::stdin())?);
        } else if path.is_dir() {
            let before = sources.len();
            for entry in walkdir::WalkDir::new(path).sort_by_file_name() {
                let file = entry.map_err(Failure::refused)?.into_path();
                if Language::of_path(&file).is_some() && file.is_file() && !is_output(&file) {
                    sources.push(Source::file(file));
                }
            }
            if sources.len() == before {
                return Err(Failure::refused(format_args!(
                    "{} contains no .cl, .ll or .bc file",
                    path.display()
                )));
            }
        } else if path.exists() && !path.is_file() {
            // A file is read again for each device, but a pipe can be read only once.
            let pipe = File::open(path).map_err(|error| {
                Failure::refused(format_args!("cannot read {}: {error}", path.display()))
            })?;
            sources.push(Source::stream(path, pipe)?);
        } else {
            sources.push(Source::file(path));
        }
    }
    let mut seen = HashSet::new();
    sources
        .retain(|source| seen.insert(source.path().canonicalize().unwrap_or(source.path().into())));
    Ok(sources)
}
