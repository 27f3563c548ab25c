//! The answers for a front end's own `TargetMachine`. `tests/versions/` gives them to each LLVM.

use radeon_target::Subtarget;
use radeon_target::llvm_target::LlvmTarget;

use crate::chip;

fn target(device: &str, llvm: u32) -> LlvmTarget {
    Subtarget::from(chip(device)).llvm_target(llvm).unwrap()
}

#[test]
fn an_llvm_that_is_not_described_is_refused() {
    for llvm in [0, 18, 24] {
        let error = Subtarget::from(chip("tahiti"))
            .llvm_target(llvm)
            .unwrap_err();
        assert!(error.to_string().contains("19, 20, 21, 22, 23"), "{error}");
    }
}

#[test]
fn errata_follow_the_chip_and_the_version() {
    // `None` if it does not apply, and else whether it is confirmed.
    let status = |device, llvm, name| {
        let found = target(device, llvm).errata().find(|it| it.name() == name);
        found.map(|it| it.is_confirmed())
    };
    assert_eq!(status("tahiti", 22, "rounded_doubles"), Some(true));
    assert_eq!(status("hawaii", 22, "rounded_doubles"), None);
    assert_eq!(status("cypress", 22, "launch_sizes"), None);
    // Wrong code that one searched version gives is assumed up to the next, and past the last.
    let hoisted = [19, 20, 22, 23].map(|llvm| status("tahiti", llvm, "hoisted_phi_values"));
    assert_eq!(hoisted, [None, Some(false), Some(true), Some(false)]);
    let arrays = [19, 21, 22, 23].map(|llvm| status("tahiti", llvm, "variable_arrays"));
    assert_eq!(arrays, [Some(true), None, None, None]);
}
