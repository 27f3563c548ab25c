//! piglit's OpenCL programs, as `scripts/test` unpacks them from Debian's package.

use std::fs;
use std::path::{Path, PathBuf};

/// One program and the options that its `[config]` section asks for.
pub struct Program {
    /// The path below piglit's root, with `/` replaced so that it can name a file.
    pub name: String,
    /// The file with the test's sections.
    pub test: PathBuf,
    pub source: PathBuf,
    pub options: Vec<String>,
    /// Whether it is one of the 261 that the headline figures count.
    pub in_sample: bool,
}

/// The generated programs of the sample; all the written ones belong to it too.
const GENERATED_SAMPLE: &str = include_str!("piglit-sample.txt");

/// The folder that has piglit's `bin`, `lib` and `tests`.
pub fn root() -> PathBuf {
    let lib = crate::path("target/debian/piglit/usr/lib");
    fs::read_dir(&lib)
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path().join("piglit"))
        .find(|root| root.join("generated_tests").is_dir())
        .expect("piglit is missing: scripts/test unpacks it")
}

/// All 639 programs, sorted by name.
pub fn programs() -> Vec<Program> {
    let root = root();
    let mut files = Vec::new();
    collect(&root.join("tests/cl/program/execute"), &mut files);
    collect(&root.join("generated_tests/cl"), &mut files);
    files.sort();
    files.iter().map(|file| program(&root, file)).collect()
}

fn collect(directory: &Path, files: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(directory).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            collect(&path, files);
        } else if path
            .extension()
            .is_some_and(|e| e == "cl" || e == "program_test")
        {
            files.push(path);
        }
    }
}

fn program(root: &Path, file: &Path) -> Program {
    let text = fs::read_to_string(file).unwrap();
    let setting = |key: &str| {
        text.lines().find_map(|line| {
            let value = line.trim().strip_prefix(key)?.strip_prefix(':')?;
            value.split('#').next().map(str::trim)
        })
    };
    let standard = if setting("clc_version_min") == Some("20") {
        "-cl-std=CL2.0"
    } else {
        "-cl-std=CL1.2"
    };
    let options = setting("build_options").unwrap_or("").split_whitespace();
    let relative = file.strip_prefix(root).unwrap().to_str().unwrap();
    let file_name = file.file_name().unwrap().to_str().unwrap();
    Program {
        name: relative.replace('/', "."),
        test: file.into(),
        source: setting("program_source_file")
            .map_or(file.into(), |name| file.with_file_name(name)),
        options: [standard]
            .into_iter()
            .chain(options)
            .map(String::from)
            .collect(),
        in_sample: relative.starts_with("tests/")
            || GENERATED_SAMPLE.lines().any(|l| l == file_name),
    }
}
