//! Compiles each file of `tests/data/cases/`, and compares the outcomes with its row of `outcomes.tsv`.
//!
//! A row has the file, its build options, and for each device `ok` or the causes of the refusal.

use std::path::Path;

use libtest_mimic::Trial;
use radeon_target::codegen::{BuildOptions, Emit, Options, Source};
use test_support::{data_files, outcome};

use crate::{LEVELS, compiler, subtarget, trial};

const OUTCOMES: &str = include_str!("../data/cases/outcomes.tsv");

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

    let mut failures = Vec::new();
    for level in LEVELS {
        compiler(Options::new().opt_level(level)).compile_all(
            &sources,
            &subtargets,
            Emit::Object,
            |_, device, result| {
                let expected = row[device + 2];
                if outcome(result.as_ref().err().map(|error| error.causes())) != expected {
                    let found = result.err().map_or("ok".into(), |error| error.to_string());
                    let device = devices[device];
                    failures.push(format!(
                        "{device} at {level:?}: expected {expected}, got {found}"
                    ));
                }
            },
        );
    }
    failures
}
