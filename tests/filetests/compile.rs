//! Compiles each file of `tests/data/cases/`, and compares the outcomes with its row of `outcomes.tsv`.
//!
//! A row has the file, its build options, and for each device `ok` or the causes of the refusal.

use std::path::Path;

use libtest_mimic::Trial;
use radeon_target::codegen::{BuildOptions, Emit, Source};
use radeon_target::{Isa, Toolchain};
use test_support::{data_files, outcome};

use crate::{LEVELS, compiler, subtarget, trial};

const OUTCOMES: &str = include_str!("../data/cases/outcomes.tsv");

/// What LLVM can emit for GCN only from some version on, and the outcome before that.
const GCN_SINCE: [(&str, u32, &str); 2] = [
    ("atomic-subword-local.ll", 21, "unsupported"),
    ("dynamic-alloca.ll", 20, "dynamic_array"),
];

pub fn trials() -> Vec<Trial> {
    let mut files = data_files("cases");
    files.retain(|path| !path.ends_with("outcomes.tsv"));
    assert!(rows().count() <= files.len() + 1, "a row has no file");
    let files = files.into_iter();
    files
        .map(|path| trial(&path.clone(), move || failures(&path)))
        .collect()
}

fn rows() -> impl Iterator<Item = Vec<&'static str>> {
    OUTCOMES.lines().map(|line| line.split('\t').collect())
}

fn failures(path: &Path) -> Vec<String> {
    let devices = &rows().next().unwrap()[2..];
    let subtargets = Vec::from_iter(devices.iter().copied().map(subtarget));
    let row = rows().find(|row| path.ends_with(row[0]));
    let row = row.expect("the file has no row in outcomes.tsv");
    let sources = [Source::file(path).build_options(BuildOptions::parse(row[1]).unwrap())];
    let gcn_outcome =
        (GCN_SINCE.iter()).find(|it| it.0 == row[0] && Toolchain::LINKED_LLVM < Some(it.1));

    let mut failures = Vec::new();
    for level in LEVELS {
        compiler(level).compile_all(&sources, &subtargets, Emit::Object, |_, device, result| {
            let expected = match (subtargets[device].chip().unwrap().isa(), gcn_outcome) {
                (Isa::Gcn, Some((.., outcome))) => outcome,
                _ => row[device + 2],
            };
            if outcome(result.as_ref().err().map(|error| error.causes())) != expected {
                let found = result.err().map_or("ok".into(), |error| error.to_string());
                let device = devices[device];
                failures.push(format!(
                    "{device} at {level:?}: expected {expected}, got {found}"
                ));
            }
        });
    }
    failures
}
