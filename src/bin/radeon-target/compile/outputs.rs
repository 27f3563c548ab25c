//! Where each output goes, and how it gets there whole.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

/// A stem for each input, no two alike. Where plain stems clash, the directories that differ come
/// first (`a/k.cl` is `a-k`), then the extension, then a number.
pub fn distinct_stems(inputs: &[&Path]) -> Vec<OsString> {
    let mut stems: Vec<OsString> = inputs
        .iter()
        .map(|input| input.file_stem().unwrap_or_default().into())
        .collect();
    for group in clashes(&stems) {
        let parents: Vec<_> = group
            .iter()
            .map(|&index| directories(inputs[index]))
            .collect();
        let shared = (0..parents[0].len())
            .take_while(|&depth| {
                parents
                    .iter()
                    .all(|other| other.get(depth) == parents[0].get(depth))
            })
            .count();
        for (index, parent) in group.into_iter().zip(parents) {
            stems[index] = [&parent[shared..], &[stems[index].as_os_str()]]
                .concat()
                .join(OsStr::new("-"));
        }
    }
    for index in clashes(&stems).concat() {
        stems[index].extend([
            OsStr::new("."),
            inputs[index].extension().unwrap_or_default(),
        ]);
    }
    let mut taken = HashSet::new();
    for stem in &mut stems {
        while !taken.insert(stem.clone()) {
            stem.push(format!("-{}", taken.len()));
        }
    }
    stems
}

fn clashes(stems: &[OsString]) -> Vec<Vec<usize>> {
    let mut groups: HashMap<_, Vec<_>> = HashMap::new();
    stems
        .iter()
        .enumerate()
        .for_each(|(index, stem)| groups.entry(stem).or_default().push(index));
    groups
        .into_values()
        .filter(|group| group.len() > 1)
        .collect()
}

fn directories(path: &Path) -> Vec<&OsStr> {
    let components = path.parent().into_iter().flat_map(Path::components);
    components
        .filter(|component| matches!(component, Component::Normal(_)))
        .map(Component::as_os_str)
        .collect()
}

/// Writes files, but never over an input or over one that it wrote.
pub struct Writer {
    /// By device and inode, so that no link or other spelling hides one.
    inputs: HashSet<(u64, u64)>,
    outputs: HashSet<(u64, u64)>,
}

fn identity(path: &Path) -> Option<(u64, u64)> {
    fs::metadata(path)
        .ok()
        .filter(|metadata| metadata.is_file())
        .map(|metadata| (metadata.dev(), metadata.ino()))
}

impl Writer {
    pub fn new() -> Writer {
        Writer {
            inputs: HashSet::new(),
            outputs: HashSet::new(),
        }
    }

    pub fn protect(&mut self, inputs: impl IntoIterator<Item: AsRef<Path>>) {
        self.inputs.extend(
            inputs
                .into_iter()
                .filter_map(|input| identity(input.as_ref())),
        );
    }

    pub fn write(&mut self, path: &Path, bytes: &[u8]) -> Result<(), String> {
        let name = path.display();
        for (files, what) in [
            (&self.inputs, "an input"),
            (&self.outputs, "another output"),
        ] {
            if identity(path).is_some_and(|file| files.contains(&file)) {
                return Err(format!(
                    "{name} is {what}, and is not overwritten; choose another name"
                ));
            }
        }
        write_whole(path, bytes).map_err(|error| format!("cannot write {name}: {error}"))?;
        self.outputs.extend(identity(path));
        Ok(())
    }
}

fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A device or a pipe cannot be replaced, and a link should stay one.
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return fs::write(path, bytes);
    }
    let path: PathBuf = path.canonicalize().unwrap_or(path.into());
    let directory = path
        .parent()
        .filter(|parent| *parent != "")
        .unwrap_or(Path::new("."));
    fs::create_dir_all(directory)?;
    let create = |path: &Path| fs::File::options().write(true).create_new(true).open(path);
    let mut file = tempfile::Builder::new()
        .prefix(".radeon-target-")
        .make_in(directory, create)
        .map_err(|error| io::Error::from(error.kind()))?;
    file.as_file_mut().write_all(bytes)?;
    file.persist(&path).map(drop).map_err(|error| error.error)
}
