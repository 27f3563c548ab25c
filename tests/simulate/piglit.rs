//! A sample of piglit's programs as machine code. A case that passes as IR must pass here too.
//! `known-failures.tsv` has those that fail if LLVM's back end is asked for on TeraScale.

#[path = "../support/piglit.rs"]
#[allow(dead_code)]
mod corpus;

use radeon_target::codegen::{Backend, Options};
use radeon_target::emulate::piglit::{Status, TestFile, Tester};
use radeon_target::simulate::Simulator;
use regex_lite::Regex;

use crate::support::{compiler, compiler_with, subtarget};

const CHIPS: [&str; 5] = ["cedar", "cypress", "cayman", "tahiti", "bonaire"];

/// Takes one program in `stride`, on the chips in turn unless `each_chip`. A program with a known
/// failure is always taken, and also given to LLVM's back end for cypress.
fn sweep(stride: usize, each_chip: bool) {
    let glob = |pattern: &str| Regex::new(&format!("^{}$", pattern.replace('*', ".*"))).unwrap();
    let rows = include_str!("known-failures.tsv").lines().skip(1);
    let known = rows.map(|row| [0, 1].map(|column| glob(row.split('\t').nth(column).unwrap())));
    let (known, compiler) = (Vec::from_iter(known), compiler());
    let of_llvm = compiler_with(Options::new().backend(Backend::Llvm));
    let (mut seen, mut passed) = (vec![false; known.len()], 0);
    for (number, program) in corpus::programs().iter().enumerate() {
        let name = program.test.file_name().unwrap().to_str().unwrap();
        let is_known = known.iter().any(|[file, _]| file.is_match(name));
        if number % stride != 0 && !is_known {
            continue;
        }
        let file = TestFile::read(&program.test).unwrap();
        let chips = match (each_chip, is_known) {
            (true, _) => &CHIPS[..],
            (false, true) => &CHIPS[1..2],
            (false, false) => &CHIPS[number / stride % CHIPS.len()..][..1],
        };
        let by_default = chips.iter().map(|chip| (chip, &compiler, false));
        for (chip, maker, may_fail) in
            by_default.chain(is_known.then_some((&CHIPS[1], &of_llvm, true)))
        {
            let simulator = Simulator::with_compiler(maker);
            let run = |tester: Tester| tester.run(&file, &subtarget(chip)).unwrap();
            let mut as_ir = None;
            for (place, case) in run(Tester::with_engine(&simulator)).iter().enumerate() {
                passed += usize::from(case.outcome().status() == Status::Passed);
                if case.outcome().status() != Status::Failed {
                    continue;
                }
                let as_ir = as_ir.get_or_insert_with(|| run(Tester::new(&compiler)));
                if as_ir[place].outcome().status() == Status::Passed {
                    let matches = |[file, test]: &[Regex; 2]| {
                        file.is_match(name) && test.is_match(case.name())
                    };
                    let row = known.iter().position(matches).filter(|_| may_fail);
                    seen[row.unwrap_or_else(|| panic!("{name} on {chip}: {case:?}"))] = true;
                }
            }
        }
    }
    assert!(passed > 50, "only {passed} cases passed");
    // The causes were found with LLVM 22.
    let gone = known
        .iter()
        .zip(seen)
        .find(|it| !it.1 && cfg!(feature = "llvm22-1"));
    assert!(gone.is_none(), "{gone:?} no longer fails");
}

#[test]
fn a_sample_of_piglit_passes_as_it_does_as_ir() {
    sweep(37, false);
}

#[test]
#[ignore = "takes many minutes, and needs a release build"]
fn all_of_piglit_passes_as_it_does_as_ir() {
    sweep(1, true);
}
