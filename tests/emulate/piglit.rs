//! A sample of piglit's programs, from Debian's package, which `scripts/test` unpacks.

use std::path::Path;

use radeon_target::Subtarget;
use radeon_target::codegen::{BuildOptions, Emit, Language, Source};
use radeon_target::emulate::piglit::{Outcome, Status, TestFile, Tester};

use crate::corpus::{Program, programs};
use crate::support::{command, compiler, directory};

const DEVICES: [&str; 4] = ["cedar", "cypress", "cayman", "tahiti"];

/// Every program is parsed, and one in this many is run.
const SAMPLE_STRIDE: usize = 13;

fn program(name: &str) -> Program {
    let found = programs()
        .into_iter()
        .find(|program| program.test.ends_with(name));
    found.unwrap_or_else(|| panic!("piglit has no {name}"))
}

/// Whether `known-failures.tsv` explains this case. There `*` stands for any text.
fn is_known(path: &Path, case: &str) -> bool {
    let matches = |pattern: &str, text: &str| {
        regex_lite::Regex::new(&format!("^{}$", pattern.replace('*', ".*")))
            .unwrap()
            .is_match(text)
    };
    let mut rows = include_str!("known-failures.tsv")
        .lines()
        .skip(1)
        .map(|row| row.split('\t').collect::<Vec<_>>());
    rows.any(|row| {
        matches(row[0], &path.file_name().unwrap().to_string_lossy()) && matches(row[1], case)
    })
}

#[test]
fn a_sample_passes_on_four_devices() {
    let files = programs().into_iter().map(|Program { test: path, .. }| {
        TestFile::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    });
    let files: Vec<_> = files
        .collect::<Vec<_>>()
        .into_iter()
        .step_by(SAMPLE_STRIDE)
        .collect();
    let (mut passed, mut unexplained) = ([0; 4], Vec::new());
    Tester::new(&compiler()).run_all(
        &files,
        &DEVICES.map(|device| Subtarget::new(device, "").unwrap()),
        |file, device, results| {
            let path = files[file].path();
            for case in results.unwrap() {
                match case.outcome() {
                    Outcome::Passed | Outcome::Tolerated => passed[device] += 1,
                    Outcome::Unmet | Outcome::Refused => {}
                    Outcome::BuildFailed if case.reason().contains("is not in libclc") => {}
                    _ if is_known(path, case.name()) => {}
                    _ => unexplained.push(format!(
                        "{} on {}: {}: {}",
                        path.display(),
                        DEVICES[device],
                        case.name(),
                        case.reason()
                    )),
                }
            }
        },
    );
    assert!(unexplained.is_empty(), "{}", unexplained.join("\n"));
    let cases: usize = files.iter().map(TestFile::case_count).sum();
    assert!(
        passed.iter().all(|&passed| passed > cases * 3 / 4),
        "of {cases} cases, only {passed:?} ran"
    );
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
        for case in Tester::new(&compiler).run(&file, &cypress).unwrap() {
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
