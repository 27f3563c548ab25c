//! A sample of piglit's programs as machine code. A case that passes as IR must pass here too.

#[path = "../support/piglit.rs"]
#[allow(dead_code)]
mod corpus;

use radeon_target::codegen::{Backend, Compiler, Options};
use radeon_target::emulate::piglit::{Status, TestFile, Tester};
use radeon_target::simulate::Simulator;

use crate::support::{compiler, compiler_with, subtarget};
use corpus::Program;

const CHIPS: [&str; 5] = ["cedar", "cypress", "cayman", "tahiti", "bonaire"];

/// Counts the cases that pass.
fn run(compiler: &Compiler, program: &Program, chip: &str) -> usize {
    let file = TestFile::read(&program.test).unwrap();
    let run = |tester: Tester| tester.run(&file, &subtarget(chip)).unwrap();
    let (mut as_ir, mut passed) = (None, 0);
    let results = run(Tester::with_engine(&Simulator::with_compiler(compiler)));
    for (place, case) in results.iter().enumerate() {
        passed += usize::from(case.outcome().status() == Status::Passed);
        if case.outcome().status() == Status::Failed {
            let as_ir = as_ir.get_or_insert_with(|| run(Tester::with_engine(compiler)));
            let (status, name) = (as_ir[place].outcome().status(), program.test.display());
            assert_ne!(status, Status::Passed, "{name} on {chip}: {case:?}");
        }
    }
    passed
}

#[test]
fn a_sample_of_piglit_passes_as_it_does_as_ir() {
    let (compiler, programs) = (compiler(), corpus::programs());
    let sample = programs.iter().step_by(37).zip(CHIPS.iter().cycle());
    let passed: usize = sample.map(|it| run(&compiler, it.0, it.1)).sum();
    assert!(passed > 50, "only {passed} cases passed");
}

/// Stock LLVM reads back stores through the cache in the first, and loses bytes in the others.
#[test]
fn llvms_back_end_passes_what_it_gets_wrong_without_the_rewrites() {
    let (compiler, programs) = (
        compiler_with(Options::new().backend(Backend::Llvm)),
        corpus::programs(),
    );
    for name in [
        "global-memory.cl",
        "vstore-char-private.cl",
        "vstore-uchar-private.cl",
    ] {
        let program = programs.iter().find(|it| it.test.ends_with(name));
        assert!(run(&compiler, program.unwrap(), "cypress") > 0, "{name}");
    }
}

#[test]
#[ignore = "takes many minutes, and needs a release build"]
fn all_of_piglit_passes_as_it_does_as_ir() {
    let compiler = compiler();
    for chip in CHIPS {
        let programs = corpus::programs();
        let passed: usize = programs.iter().map(|it| run(&compiler, it, chip)).sum();
        println!("{chip}: {passed} cases pass");
    }
}
