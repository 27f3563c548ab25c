//! A sample of piglit's programs, from Debian's package, which `scripts/test` unpacks.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use radeon_target::codegen::{BuildOptions, Emit, Language, Source};
use radeon_target::emulate::piglit::{Outcome, Status, TestFile, Tester};
use radeon_target::{Subtarget, Toolchain};
use regex_lite::Regex;
use test_support::piglit::{Program, programs};
use test_support::snapshot;

use crate::support::{command, compiler, directory};

const DEVICES: [&str; 4] = ["cedar", "cypress", "cayman", "tahiti"];

/// Every program is parsed, and one in this many is run, as are those with a known failure.
const SAMPLE_STRIDE: usize = 13;

fn program(name: &str) -> Program {
    let found = programs()
        .into_iter()
        .find(|program| program.test.ends_with(name));
    found.unwrap_or_else(|| panic!("piglit has no {name}"))
}

/// The rows of `known-failures.tsv`: patterns for a file's name and for its cases' names.
fn known_failures() -> Vec<[Regex; 2]> {
    let glob = |pattern: &str| Regex::new(&format!("^{}$", pattern.replace('*', ".*"))).unwrap();
    let rows = include_str!("known-failures.tsv").lines().skip(1);
    rows.map(|row| [0, 1].map(|column| glob(row.split('\t').nth(column).unwrap())))
        .collect()
}

fn file_name(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

/// The snapshot counts the cases that do not pass. Each failure among them needs a known cause, and
/// each known cause a failure.
#[test]
fn each_case_of_a_sample_has_its_outcome() {
    let known = known_failures();
    let all = programs().into_iter().map(|Program { test: path, .. }| {
        TestFile::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    });
    let all: Vec<_> = all.collect();
    let first_with = |[name, _]: &[Regex; 2]| {
        all.iter()
            .position(|file| name.is_match(file_name(file.path())))
            .unwrap()
    };
    let chosen: BTreeSet<_> = (0..all.len())
        .step_by(SAMPLE_STRIDE)
        .chain(known.iter().map(first_with))
        .collect();
    let files: Vec<_> = chosen.into_iter().map(|index| all[index].clone()).collect();

    let (mut counts, mut causes_seen) = (BTreeMap::<_, usize>::new(), BTreeSet::new());
    let subtargets = DEVICES.map(|device| Subtarget::new(device, "").unwrap());
    Tester::with_engine(&compiler()).run_all(&files, &subtargets, |file, device, results| {
        let (name, device) = (file_name(files[file].path()), DEVICES[device]);
        for case in results.unwrap() {
            let outcome = case.outcome();
            let program = if outcome == Outcome::Passed {
                "*"
            } else {
                name
            };
            *counts
                .entry(format!("{device}\t{program}\t{outcome:?}"))
                .or_default() += 1;
            let old_libclc =
                cfg!(feature = "llvm19-1") && case.reason().contains("is not in libclc");
            if outcome.status() == Status::Failed && !old_libclc || outcome == Outcome::NotEmulated
            {
                let cause = known
                    .iter()
                    .position(|[file, test]| file.is_match(name) && test.is_match(case.name()));
                assert!(
                    cause.is_some(),
                    "{name} on {device}: {}: {}",
                    case.name(),
                    case.reason()
                );
                causes_seen.extend(cause);
            }
        }
    });
    let rows = counts
        .into_iter()
        .map(|(what, count)| format!("{what}\t{count}"));
    snapshot::assert_rows(
        "piglit-emulation",
        Toolchain::LINKED_LLVM.unwrap(),
        rows.collect(),
    );
    // The causes were found with LLVM 22, and some of these programs do not compile with 19.
    for (row, patterns) in known
        .iter()
        .enumerate()
        .filter(|_| cfg!(feature = "llvm22-1"))
    {
        assert!(causes_seen.contains(&row), "{patterns:?} no longer fails");
    }
}

#[test]
fn the_double_and_half_programs_compile_for_cypress_and_pass() {
    let (compiler, cypress) = (compiler(), Subtarget::new("cypress", "").unwrap());
    for name in [
        "amdgcn-f16-inline-immediates.cl",
        "amdgcn-f64-inline-immediates.cl",
        "amdgcn-i16-inline-immediates.cl",
        "builtin-shuffle-double-ulong.cl",
        "builtin-shuffle2-half-ushort.cl",
        "fdiv-modifiers-f64.cl",
        "mad-mix.cl",
        "scalar-arithmetic-double.cl",
        "store-double2-global.program_test",
    ] {
        let program = program(name);
        let (file, source) = (
            TestFile::read(&program.test).unwrap(),
            Source::file(program.source)
                .language(Language::OpenCl)
                .build_options(BuildOptions::parse(&program.options.join(" ")).unwrap()),
        );
        compiler
            .compile(&source, &cypress, Emit::Object)
            .unwrap_or_else(|error| panic!("{name}: {error}"));
        for case in Tester::with_engine(&compiler).run(&file, &cypress).unwrap() {
            assert_eq!(
                case.outcome().status(),
                Status::Passed,
                "{name}: {}: {}",
                case.name(),
                case.reason()
            );
        }
    }
}

/// On r600 the pipeline rewrites `atomic_dec` as a subtraction. This makes that an addition.
#[test]
fn a_wrong_rewrite_makes_test_fail() {
    let path = program("atomic_dec-global.cl").test;
    let text = std::fs::read_to_string(&path).unwrap();
    let sections = text
        .split_once("/*!")
        .unwrap()
        .1
        .split_once("!*/")
        .unwrap()
        .0;
    let output = compiler()
        .compile(
            &Source::file(&path),
            &Subtarget::new("cypress", "").unwrap(),
            Emit::Ir,
        )
        .unwrap();
    let right = String::from_utf8(output.bytes().to_vec()).unwrap();
    let wrong = right
        .replace("atomicrmw volatile sub", "atomicrmw volatile add")
        .replace("atomicrmw sub", "atomicrmw add");
    assert_ne!(right, wrong);

    let sections = sections.replace("[config]", "[config]\nprogram_source_file: rewritten.ll");
    for (ir, code, counts) in [
        (right, 0, "4 passed, 0 failed"),
        (wrong, 1, "0 passed, 4 failed"),
    ] {
        let directory = directory(&[("dec.program_test", &sections), ("rewritten.ll", &ir)]);
        let (actual, stdout, _) = command(directory.path(), "test dec.program_test -d cypress");
        assert!(actual == code && stdout.contains(counts), "{stdout}");
    }
}
