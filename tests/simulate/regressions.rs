//! The files of `tests/data/regressions/`, as machine code on a chip of each kind, optimised and not.

use std::path::Path;

use radeon_target::codegen::{OptLevel, Options};
use radeon_target::emulate::piglit::{Outcome, TestFile, Tester};
use radeon_target::simulate::Simulator;

use crate::support::{CHIPS, compiler_with, subtarget};

fn assert_all_pass(level: OptLevel) {
    let compiler = compiler_with(Options::new().opt_level(level));
    let simulator = Simulator::with_compiler(&compiler);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/regressions");
    let (mut passed, mut failures) = (0, Vec::new());
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let file = TestFile::read(&path).unwrap();
        for chip in CHIPS.into_iter().chain(["cedar +soft-fp64"]) {
            let cases = Tester::with_engine(&simulator).run(&file, &subtarget(chip));
            for case in cases.unwrap() {
                match case.outcome() {
                    Outcome::Passed => passed += 1,
                    _ => failures.push(format!("{} on {chip}: {case:?}", path.display())),
                }
            }
        }
    }
    assert!(passed > 0 && failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn each_passes_optimised() {
    assert_all_pass(OptLevel::O2);
}

#[test]
fn each_passes_unoptimised() {
    assert_all_pass(OptLevel::O0);
}
