//! Runs test files as machine code in the simulator. Every case must pass; none may be skipped.

use std::path::Path;

use libtest_mimic::Trial;
use radeon_target::codegen::{Backend, OptLevel, Options};
use radeon_target::emulate::piglit::{Outcome, TestFile, Tester};
use radeon_target::simulate::Simulator;
use test_support::data_files;

use crate::{LEVELS, compiler, subtarget, trial};

/// A chip of each instruction set, and one with narrow wavefronts and no doubles.
const TARGETS: [&str; 5] = ["cedar +soft-fp64", "cypress", "cayman", "tahiti", "bonaire"];
const TERASCALE: &[&str] = TARGETS.split_at(3).0;
const GCN: &[&str] = TARGETS.split_at(3).1;

pub fn trials() -> Vec<Trial> {
    let folders: [(_, &[_], &[_], &[_]); 2] = [
        ("regressions", &TARGETS, GCN, &LEVELS),
        ("direct", TERASCALE, &[], &[OptLevel::O2]),
    ];
    let mut trials = Vec::new();
    for (folder, targets, with_llvm, levels) in folders {
        for path in data_files(folder) {
            trials.push(trial(&path.clone(), move || {
                let llvm = Options::new().backend(Backend::Llvm);
                let by_default = failures(&path, Options::new(), targets, levels);
                [by_default, failures(&path, llvm, with_llvm, levels)].concat()
            }));
        }
    }
    trials
}

fn failures(path: &Path, options: Options, targets: &[&str], levels: &[OptLevel]) -> Vec<String> {
    let file = TestFile::read(path).unwrap();
    let mut failures = Vec::new();
    for &level in levels {
        let compiler = compiler(options.clone().opt_level(level));
        let simulator = Simulator::with_compiler(&compiler);
        for target in targets {
            let cases = Tester::with_engine(&simulator).run(&file, &subtarget(target));
            let cases = cases.unwrap();
            assert!(!cases.is_empty(), "the file has no case");
            let failed = cases.iter().filter(|it| it.outcome() != Outcome::Passed);
            failures.extend(
                failed.map(|case| format!("{target} with {options:?} at {level:?}: {case:?}")),
            );
        }
    }
    failures
}
