//! Names output files, and writes them atomically.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{self, Write};
use std::os::fd::{BorrowedFd, RawFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use crate::output;

/// A unique file stem for each input. Clashes are resolved by prefixing the directories that differ
/// (`a/k.cl` becomes `a-k`), then by appending the extension, then a number.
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

/// Writes files, and refuses to overwrite an input or an earlier output.
pub struct Writer {
    /// Files are identified by device and inode, which sees through links and other spellings.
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
        let (name, descriptor) = (path.display(), descriptor(path));
        // A stream may receive several outputs in turn.
        let outputs = descriptor
            .is_none()
            .then_some((&self.outputs, "another output"));
        let file = identity(path).filter(|_| path != "-");
        for (files, what) in [(&self.inputs, "an input")].into_iter().chain(outputs) {
            if file.is_some_and(|file| files.contains(&file)) {
                return Err(format!(
                    "{name} is {what}, and is not overwritten; choose another name"
                ));
            }
        }
        match descriptor {
            Some(STDOUT) => {
                output::print_bytes(bytes);
                Ok(())
            }
            Some(descriptor) => write_to_descriptor(descriptor, bytes),
            None => write_atomically(path, bytes),
        }
        .map_err(|error| format!("cannot write {name}: {error}"))?;
        self.outputs.extend(identity(path));
        Ok(())
    }
}

const STDOUT: RawFd = 1;
const STDERR: RawFd = 2;

/// Whether writing to `path` is writing to standard output.
pub fn is_stdout(path: &Path) -> bool {
    descriptor(path) == Some(STDOUT)
}

/// `path`, followed by each step in its chain of symbolic links.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    /// Linux's own limit.
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS)
}

/// The open file descriptor of this process that `path` refers to, if any.
fn descriptor(path: &Path) -> Option<RawFd> {
    if path == "-" {
        return Some(STDOUT);
    }
    let directory = Path::new("/dev/fd").canonicalize().ok()?;
    let is_entry = |link: &PathBuf| {
        link.exists()
            && link.parent().and_then(|it| it.canonicalize().ok()).as_ref() == Some(&directory)
    };
    match links(path).find(is_entry) {
        Some(entry) => entry.file_name()?.to_str()?.parse().ok(),
        // `path` may also be the file to which a stream is redirected.
        None => identity(path).and_then(|file| {
            let is_behind =
                |number: &RawFd| identity(&directory.join(number.to_string())) == Some(file);
            [STDOUT, STDERR].into_iter().find(is_behind)
        }),
    }
}

/// Writes through a duplicate of the descriptor. Reopening the file would not share its position,
/// and would overwrite other output.
fn write_to_descriptor(descriptor: RawFd, bytes: &[u8]) -> io::Result<()> {
    #[expect(unsafe_code)]
    // SAFETY: the descriptor was just seen to be open, and is borrowed only to be duplicated.
    let duplicate = unsafe { BorrowedFd::borrow_raw(descriptor) }.try_clone_to_owned()?;
    fs::File::from(duplicate).write_all(bytes)
}

fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Write a device or a pipe in place. Replace the target of a link, not the link.
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return fs::write(path, bytes);
    }
    let path = links(path).last().unwrap_or_default();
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
