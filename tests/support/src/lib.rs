//! What the test suites and the benchmarks share.
//!
//! This crate does not depend on `radeon-target`. If it did, its features would leak into the builds
//! that check each feature alone, and the unit tests would wait for a second build of the library.
//!
//! - [`piglit`] and [`apps`]: OpenCL programs from Debian's packages.
//! - [`driver`]: runs programs on the OpenCL driver.
//! - [`stock`] and [`llvm_mc`]: unmodified clang, and LLVM's assembler.
//! - [`host_float`]: the host's floating point as a reference.
//! - [`schema`]: checks JSON reports against their schemas.
//! - [`snapshot`]: compares results with those recorded in `tests/data/snapshots/`.
//! - [`temp`]: temporary directories.

pub mod apps;
pub mod driver;
pub mod host_float;
pub mod llvm_mc;
pub mod piglit;
pub mod schema;
pub mod snapshot;
pub mod stock;
pub mod temp;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Serialize;

/// A path below the root of the repository.
pub fn path(relative: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
    root.unwrap().join(relative)
}

/// The files of a folder in `tests/data/`, sorted. There must be some.
pub fn data_files(folder: &str) -> Vec<PathBuf> {
    let entries = path("tests/data").join(folder).read_dir().unwrap();
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty(), "tests/data/{folder} is empty");
    files.sort();
    files
}

/// Asserts that `text` contains each of `parts`.
#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

/// The library's `Source` for a [`piglit::Program`] or an [`apps::App`], with its build options.
#[macro_export]
macro_rules! source {
    ($program:expr) => {{
        use ::radeon_target::codegen::{BuildOptions, Language, Source};
        let program = &$program;
        Source::file(&program.source)
            .language(Language::OpenCl)
            .build_options(BuildOptions::parse(&program.options.join(" ")).unwrap())
    }};
}

/// `ok` for a compilation with no error, and else the error's causes as JSON names them.
pub fn outcome(causes: Option<impl Iterator<Item = impl Serialize>>) -> String {
    let Some(causes) = causes else {
        return "ok".into();
    };
    let name = |cause| {
        serde_json::to_value(cause)
            .unwrap()
            .as_str()
            .unwrap()
            .to_owned()
    };
    Vec::from_iter(BTreeSet::from_iter(causes.map(name))).join(",")
}
