//! `exec`, with an empty file for the driver and a shell for the program.

use std::fs;
use std::path::Path;
use std::process::Command;

use test_support::assert_has;
use test_support::temp::directory;

const DRIVER: &str = "libradeon_target_icd.so";

/// A prefix with the command in `bin`, and the driver in `folder`.
fn prefix(folder: &str) -> tempfile::TempDir {
    let prefix = directory(&[(&format!("{folder}/{DRIVER}"), ""), ("bin/text", "")]);
    // A copy that this process wrote could still be open in another test's child.
    let copy = Command::new("cp")
        .arg(env!("CARGO_BIN_EXE_radeon-target"))
        .arg(prefix.path().join("bin"))
        .status();
    assert!(copy.unwrap().success());
    prefix
}

/// What it prints on both streams.
#[track_caller]
fn exec(prefix: &Path, arguments: &str, program: &[&str], code: i32) -> String {
    let mut command = Command::new(prefix.join("bin/radeon-target"));
    command
        .env_clear()
        .env("OCL_ICD_FILENAMES", "other.so")
        .current_dir(prefix);
    let output = command
        .arg("exec")
        .args(arguments.split(' '))
        .args(program)
        .output()
        .unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{text}");
    text
}

#[test]
fn the_program_gets_the_driver_and_the_settings() {
    for folder in ["bin", "lib"] {
        let prefix = prefix(folder);
        let driver = fs::canonicalize(prefix.path().join(folder).join(DRIVER)).unwrap();
        let variables = |arguments| {
            let printed = exec(prefix.path(), arguments, &["/usr/bin/env"], 0);
            let printed = printed.replace(driver.to_str().unwrap(), "DRIVER");
            let mut lines = Vec::from_iter(printed.lines());
            lines.sort();
            lines.join(" ").replace("RADEON_TARGET_", "")
        };
        let loader = "OCL_ICD_FILENAMES=DRIVER OCL_ICD_VENDORS=DRIVER";
        assert_eq!(
            variables("-d hd5870:tahiti --"),
            format!("{loader} SIMULATE=cypress:tahiti")
        );
        assert_eq!(
            variables("-d cayman -F -fp64 --profile --keep-going --races"),
            format!("{loader} FAULTS=continue FEATURES=-fp64 PROFILE=1 RACES=1 SIMULATE=cayman")
        );
    }
}

#[test]
fn it_exits_as_the_program_does_or_says_why_it_did_not_start() {
    let prefix = prefix("lib");
    let exec = |arguments, program: &[&str], code| exec(prefix.path(), arguments, program, code);
    let echo = ["/bin/sh", "-c", "echo \"$0,$1\"; exit 42", "--json", "a b"];
    assert_eq!(exec("-d cypress --", &echo, 42), "--json,a b\n");
    assert_eq!(exec("-d cypress", &echo, 42), "--json,a b\n");
    assert_has(
        &exec("-d cypress --", &["./absent"], 127),
        &["cannot run `./absent`"],
    );
    assert_has(
        &exec("-d cypress --", &["bin/text"], 126),
        &["cannot run `bin/text`"],
    );
    assert_has(&exec("-d cypress --", &[], 2), &["PROGRAM"]);
    assert_has(&exec("-d cypres --", &echo, 1), &["did you mean"]);
    assert_has(
        &exec("-d cypress:rv770 --", &echo, 1),
        &["rv770 runs no kernels"],
    );
    assert_has(&exec("-d barts -F +fp64 --", &echo, 1), &["barts"]);
    fs::remove_file(prefix.path().join("lib").join(DRIVER)).unwrap();
    assert_has(
        &exec("-d cypress --", &echo, 1),
        &[DRIVER, "scripts/install"],
    );
}
