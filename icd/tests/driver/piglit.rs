//! piglit's tests of the host API, and its programs through its own `cl-program-tester`.

use std::fs;
use std::path::Path;

use test_support::driver::{DEVICES, Home, PRODUCTS, run};
use test_support::piglit;

/// Each test that fails, and the line of its output that shows why.
const KNOWN_FAILURES: [(&str, &str); 3] = [
    // It passes a null platform, which the loader replaces with the default before we see it.
    (
        "cl-api-get-extension-function-address-for-platform",
        "return NULL if platform is not a valid platform",
    ),
    // It wants no argument info without `-cl-kernel-arg-info`. We always have it.
    (
        "cl-api-get-kernel-arg-info",
        "Expected CL error: CL_KERNEL_ARG_INFO_NOT_AVAILABLE",
    ),
    // Its sub-buffer is not aligned as the device states, which OpenCL makes an error.
    (
        "cl-custom-use-sub-buffer-in-kernel",
        "clCreateSubBuffer() failed",
    ),
];

/// The verdict of one of piglit's executables, and all that it printed.
fn verdict(device: &str, executable: &str, file: Option<&Path>) -> (String, String) {
    let (home, root) = (Home::default(), piglit::root());
    let mut command = home.exec(device, &[], root.join("bin").join(executable));
    command
        .env("LD_LIBRARY_PATH", root.join("lib"))
        .env("PIGLIT_SOURCE_DIR", &root);
    let finished = run(command.args(file));
    let last = finished.stdout.rsplit_once("PIGLIT: {\"result\": \"");
    let verdict = last
        .and_then(|it| it.1.split('"').next())
        .unwrap_or("crash");
    (
        verdict.into(),
        format!("{}{}", finished.stdout, finished.stderr),
    )
}

#[test]
fn the_api_tests_pass_or_fail_for_a_known_cause() {
    let names = fs::read_dir(piglit::root().join("bin")).unwrap();
    let names: Vec<_> = (names.map(|it| it.unwrap().file_name().into_string().unwrap()))
        .filter(|name| {
            ["cl-api-", "cl-custom-", "cl-program-"]
                .iter()
                .any(|it| name.starts_with(it))
        })
        .filter(|name| name != "cl-program-tester")
        .collect();
    assert_eq!(names.len(), 51);
    for device in DEVICES {
        for name in &names {
            let (verdict, output) = verdict(device, name, None);
            let as_expected = match KNOWN_FAILURES.iter().find(|it| it.0 == name) {
                Some((_, cause)) => verdict == "fail" && output.contains(cause),
                None => verdict == "pass",
            };
            assert!(as_expected, "{name} on {device}: {verdict}\n{output}");
        }
    }
}

/// Runs every `step`th program. One that does not pass must not pass under `radeon-target test`
/// either, unless the tester skips it for wanting a later OpenCL.
fn programs_pass(device: &str, step: usize) {
    let programs: Vec<_> = piglit::programs().into_iter().step_by(step).collect();
    let (mut passed, mut wrong) = (0, Vec::new());
    for program in &programs {
        let (verdict, output) = verdict(device, "cl-program-tester", Some(&program.test));
        if verdict == "pass" {
            passed += 1;
            continue;
        }
        println!("{device}: {verdict}: {}", program.name);
        let home = Home::default();
        let mut test = home.command(PRODUCTS.join("radeon-target"));
        let is_too_new = verdict == "skip" && program.options[0] == "-cl-std=CL2.0";
        if !is_too_new && run(test.args(["test", "-d", device]).arg(&program.test)).is_success {
            wrong.push(format!("{}: {verdict}\n{output}", program.name));
        }
    }
    println!("{device}: {passed} of {} pass", programs.len());
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(passed > programs.len() * 3 / 4);
}

#[test]
fn a_sample_of_the_programs_passes() {
    DEVICES
        .into_iter()
        .for_each(|device| programs_pass(device, 25));
}

#[test]
#[ignore = "takes minutes"]
fn all_programs_pass_on_cypress() {
    programs_pass("cypress", 1);
}

#[test]
#[ignore = "takes minutes"]
fn all_programs_pass_on_tahiti() {
    programs_pass("tahiti", 1);
}
