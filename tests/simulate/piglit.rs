//! piglit's programs as machine code. A case that passes as IR must pass here too.

use std::collections::{BTreeMap, BTreeSet};

use radeon_target::Toolchain;
use radeon_target::codegen::{Backend, Compiler, Options};
use radeon_target::emulate::piglit::{Outcome, Status, TestFile, Tester};
use radeon_target::simulate::Simulator;
use test_support::piglit::{Program, programs};
use test_support::snapshot;

use crate::support::{compiler, compiler_with, subtarget};

/// Each chip, and how many of piglit's cases the manual says pass on it with LLVM 22.
const CHIPS: [(&str, usize); 5] = [
    ("cedar", 3681),
    ("cypress", 3887),
    ("cayman", 3887),
    ("tahiti", 4014),
    ("bonaire", 4022),
];

/// The outcome of each case. One that fails must not pass as IR, unless its program is for a later chip.
fn run(compiler: &Compiler, program: &Program, chip: &str) -> Vec<Outcome> {
    let file = TestFile::read(&program.test).unwrap();
    let run = |tester: Tester| tester.run(&file, &subtarget(chip)).unwrap();
    let mut as_ir = None;
    let results = run(Tester::with_engine(&Simulator::with_compiler(compiler)));
    for (place, case) in results.iter().enumerate() {
        // Such assembly stops the whole build, but as IR only the cases that reach it.
        let is_for_later_chip = case.reason().contains("is no instruction of any chip");
        if case.outcome().status() == Status::Failed && !is_for_later_chip {
            let as_ir = as_ir.get_or_insert_with(|| run(Tester::with_engine(compiler)));
            let (status, name) = (as_ir[place].outcome().status(), program.test.display());
            assert_ne!(status, Status::Passed, "{name} on {chip}: {case:?}");
        }
    }
    results.iter().map(|case| case.outcome()).collect()
}

fn has_passed(outcome: &Outcome) -> bool {
    outcome.status() == Status::Passed
}

/// The snapshot counts each program's cases by outcome, so a new refusal fails too.
#[test]
fn each_case_of_a_sample_has_its_outcome() {
    let (compiler, programs) = (compiler(), programs());
    let mut counts = BTreeMap::<_, usize>::new();
    for (program, (chip, _)) in programs.iter().step_by(37).zip(CHIPS.iter().cycle()) {
        let name = program.test.file_name().unwrap().display();
        for outcome in run(&compiler, program, chip) {
            let row = format!("{chip}\t{name}\t{outcome:?}");
            *counts.entry(row).or_default() += 1;
        }
    }
    let rows = counts.iter().map(|(row, count)| format!("{row}\t{count}"));
    let llvm = Toolchain::LINKED_LLVM.unwrap();
    snapshot::assert_rows("piglit-simulation", llvm, BTreeSet::from_iter(rows));
}

/// Stock LLVM reads back stores through the cache in the first, and loses bytes in the others.
#[test]
fn llvms_back_end_passes_what_it_gets_wrong_without_the_rewrites() {
    let compiler = compiler_with(Options::new().backend(Backend::Llvm));
    let programs = programs();
    for name in [
        "global-memory.cl",
        "vstore-char-private.cl",
        "vstore-uchar-private.cl",
    ] {
        let program = programs.iter().find(|it| it.test.ends_with(name));
        let outcomes = run(&compiler, program.unwrap(), "cypress");
        let all_pass = !outcomes.is_empty() && outcomes.iter().all(has_passed);
        assert!(all_pass, "{name}: {outcomes:?}");
    }
}

#[cfg(feature = "llvm22-1")]
#[test]
#[ignore = "takes many minutes, and needs a release build"]
fn all_of_piglit_passes_as_it_does_as_ir() {
    let (compiler, programs) = (compiler(), programs());
    for (chip, documented) in CHIPS {
        let outcomes = programs.iter().flat_map(|it| run(&compiler, it, chip));
        let passed = outcomes.filter(has_passed).count();
        println!("{chip}: {passed} cases pass");
        assert!(passed >= documented, "{chip}: fewer than {documented}");
    }
}
