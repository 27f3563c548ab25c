//! What the test suites and the benchmarks share.
//!
//! This crate does not depend on `radeon-target`. If it did, its features would leak into the builds
//! that check each feature alone, and the unit tests would wait for a second build of the library.
//!
//! - [`piglit`] and [`apps`]: OpenCL programs from Debian's packages.
//! - [`launches`]: sizes and arguments for the kernels of [`apps`].
//! - [`large`]: generated kernels that are slow to optimise.
//! - [`driver`]: runs programs on the OpenCL driver.
//! - [`stock`] and [`llvm_mc`]: unmodified clang, and LLVM's assembler.
//! - [`host_float`]: the host's floating point as a reference.
//! - [`pm4`]: the packets of a command stream.
//! - [`schema`]: checks JSON reports against their schemas.
//! - [`snapshot`]: compares results with those recorded in `tests/data/snapshots/`.
//! - [`temp`]: temporary directories.
//! - [`work`]: long runs over many programs.

pub mod apps;
pub mod driver;
pub mod host_float;
pub mod large;
pub mod launches;
pub mod llvm_mc;
pub mod piglit;
pub mod pm4;
pub mod schema;
pub mod snapshot;
pub mod stock;
pub mod temp;
pub mod work;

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

/// All that a runtime takes from a `CompiledObject`, as lines that can be compared.
#[macro_export]
macro_rules! contents {
    ($object:expr) => {{
        let (object, mut lines) = (&$object, Vec::new());
        // On TeraScale a relocation against `.text` changes nothing.
        let links = object.processor().triple().starts_with("amdgcn");
        for it in object.sections().iter().filter(|it| it.size() > 0) {
            let flags = (it.size(), it.align(), it.is_code(), it.is_writable());
            lines.push(format!("{} {flags:?} {:x?}", it.name(), it.bytes()));
            let relocations = it
                .relocations()
                .iter()
                .filter(|it| links || it.symbol() != ".text");
            let mut relocations: Vec<_> = relocations
                .map(|it| (it.offset(), it.kind(), it.symbol()))
                .collect();
            relocations.sort();
            lines.push(format!("{relocations:?}"));
        }
        for it in object.kernels() {
            let mut words: Vec<_> = it
                .register_words()
                .iter()
                .map(|it| (it.address(), it.value()))
                .collect();
            words.sort();
            let place = (it.name(), it.entry_offset(), it.code_size(), it.is_shader());
            let counts = (
                it.usage(),
                it.scratch(),
                it.stack_size(),
                it.stack_entries(),
            );
            let sizes = (it.required_group_size(), it.group_sizes(object.chip()));
            let signature = (it.layout(), it.qualifiers(), it.attributes(), it.needs());
            lines.push(format!(
                "{place:?} {words:x?} {counts:?} {sizes:?} {signature:?}"
            ));
        }
        let functions = object.function_code().iter();
        lines.extend(
            functions.map(|it| format!("{} {} {}", it.name(), it.entry_offset(), it.code().len())),
        );
        let errors = object.load_errors().into_iter().map(|it| it.to_string());
        lines.extend(errors.collect::<std::collections::BTreeSet<_>>());
        // The end of a Clover binary has the `printf` formats.
        let clover = object.to_clover().unwrap_or_default();
        let start = clover.windows(4).position(|it| it == b"\x7fELF");
        lines.extend(start.map(|it| format!("{:x?}", &clover[it + object.elf().len()..])));
        lines
    }};
}
