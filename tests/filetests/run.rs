//! Runs test files as machine code in the simulator. Every case must pass; none may be skipped.

use std::path::Path;

use libtest_mimic::Trial;
use radeon_target::codegen::OptLevel;
use radeon_target::emulate::piglit::{Outcome, TestFile, Tester};
use radeon_target::simulate::Simulator;
use test_support::data_files;

use crate::{LEVELS, compiler, subtarget, trial};

/// A chip of each instruction set, and one with narrow wavefronts and no doubles.
const TARGETS: [&str; 5] = ["cedar +soft-fp64", "cypress", "cayman", "tahiti", "bonaire"];
const TERASCALE: &[&str] = TARGETS.split_at(3).0;

pub fn trials() -> Vec<Trial> {
    let folders: [(_, &[_], &[_]); 2] = [
        ("regressions", &TARGETS, &LEVELS),
        ("direct", TERASCALE, &[OptLevel::O2]),
    ];
    let mut trials = Vec::new();
    for (folder, targets, levels) in folders {
        for path in data_files(folder) {
            trials.push(trial(&path.clone(), move || {
                failures(&path, targets, levels)
            }));
        }
    }
    trials
}

fn failures(path: &Path, targets: &[&str], levels: &[OptLevel]) -> Vec<String> {
    let file = TestFile::read(path).unwrap();
    let mut failures = Vec::new();
    for &level in levels {
        let compiler = compiler(level);
        let simulator = Simulator::with_compiler(&compiler);
        for target in targets {
            let cases = Tester::with_engine(&simulator).run(&file, &subtarget(target));
            let cases = cases.unwrap();
            assert!(!cases.is_empty(), "the file has no case");
            let failed = cases.iter().filter(|it| it.outcome() != Outcome::Passed);
            failures.extend(failed.map(|case| format!("{target} at {level:?}: {case:?}")));
        }
    }
    failures
}
