//! A sample of piglit's programs as machine code. A case that passes as IR must pass here too.

#[path = "../support/piglit.rs"]
#[allow(dead_code)]
mod corpus;

use radeon_target::emulate::piglit::{Status, TestFile, Tester};
use radeon_target::simulate::Simulator;

use crate::support::{compiler, subtarget};

const CHIPS: [&str; 5] = ["cedar", "cypress", "cayman", "tahiti", "bonaire"];

/// Takes one program in `stride`, on the chips in turn unless `each_chip`.
fn sweep(stride: usize, each_chip: bool) {
    let (compiler, mut passed) = (compiler(), 0);
    let simulator = Simulator::with_compiler(&compiler);
    for (number, program) in corpus::programs().iter().step_by(stride).enumerate() {
        let file = TestFile::read(&program.test).unwrap();
        let chips = match each_chip {
            true => &CHIPS[..],
            false => &CHIPS[number % CHIPS.len()..][..1],
        };
        for chip in chips {
            let run = |tester: Tester| tester.run(&file, &subtarget(chip)).unwrap();
            let mut as_ir = None;
            for (place, case) in run(Tester::with_engine(&simulator)).iter().enumerate() {
                passed += usize::from(case.outcome().status() == Status::Passed);
                if case.outcome().status() == Status::Failed {
                    let as_ir = as_ir.get_or_insert_with(|| run(Tester::new(&compiler)));
                    let status = as_ir[place].outcome().status();
                    let name = program.test.display();
                    assert_ne!(status, Status::Passed, "{name} on {chip}: {case:?}");
                }
            }
        }
    }
    assert!(passed > 50, "only {passed} cases passed");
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
