//! From the paths that were given to the programs in them.

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use radeon_target::codegen::{Language, Source};

use crate::Failure;

/// Each program once, in the order given. A directory gives its programs, at any depth, sorted by
/// path; those for which `is_output` holds are left out, so that a second run sees what the first did.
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
                    "{} holds no .cl, .ll or .bc file",
                    path.display()
                )));
            }
        } else if path.exists() && !path.is_file() {
            // A file is read again for each device, but a pipe would then be empty.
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
