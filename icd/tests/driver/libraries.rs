//! The test suites of PyOpenCL, CLBlast and clFFT.

use std::process::Command;

use test_support::assert_has;
use test_support::driver::{DEVICES, Finished, Home, PYTHON, run};

fn pytest(command: &mut Command, suite: &str, filter: &str) -> Finished {
    let folder = "target/debian/python-pyopencl-doc/usr/share/doc/python-pyopencl-doc/examples";
    command
        .env("PYOPENCL_TEST", "0")
        .env("PYTHONDONTWRITEBYTECODE", "1");
    command.args("-m pytest -q -rf -p no:cacheprovider -W ignore --tb=short -k".split(' '));
    run(command
        .arg(filter)
        .arg(test_support::path(&format!("{folder}/test_{suite}.py"))))
}

/// A test that fails must fail on PoCL too.
fn pyopencl(device: &str, suite: &str, filter: &str) {
    let home = Home::default();
    let ours = pytest(
        &mut home.exec(device, &["--profile"], PYTHON),
        suite,
        filter,
    )
    .assert_ran(&[""]);
    let summary = ours.stdout.lines().last().unwrap();
    println!("{device}: {suite}: {summary}");
    assert!(
        summary.contains(" passed") && !summary.contains("error"),
        "{}",
        ours.stdout
    );
    for failure in ours.stdout.lines().filter(|it| it.starts_with("FAILED")) {
        let name = failure
            .split("::")
            .nth(1)
            .unwrap()
            .split(['[', ' '])
            .next()
            .unwrap();
        let theirs = pytest(&mut home.on_pocl(PYTHON), suite, name);
        assert!(
            theirs.stdout.contains("FAILED"),
            "{name} passes on PoCL:\n{}",
            ours.stdout
        );
    }
}

#[test]
fn a_sample_of_pyopencl() {
    for device in DEVICES {
        pyopencl(device, "wrapper", "");
        pyopencl(device, "clmath", "test_exp or test_fmod");
        pyopencl(device, "array", "test_slice or test_take_put");
        pyopencl(
            device,
            "algorithm",
            "test_elwise_kernel or test_list_builder",
        );
    }
}

fn all_of_pyopencl(device: &str) {
    for suite in ["clmath", "array", "algorithm"] {
        pyopencl(device, suite, "");
    }
}

#[test]
#[ignore = "takes many minutes"]
fn all_of_pyopencl_on_cypress() {
    all_of_pyopencl("cypress");
}

#[test]
#[ignore = "takes many minutes"]
fn all_of_pyopencl_on_tahiti() {
    all_of_pyopencl("tahiti");
}

/// Each routine's test compares with the host's BLAS, in every precision.
fn clblast(device: &str, routines: &[&str]) {
    for routine in routines {
        let home = Home::default();
        let mut command = home.exec(device, &["--profile"], format!("clblast_test_x{routine}"));
        let output = run(&mut command).assert_success().assert_ran(&["X"]).stdout;
        let total = |outcome: &str| -> u32 {
            let counts = output.lines().filter_map(|it| it.split_once(outcome));
            counts
                .map(|it| {
                    it.0.rsplit([' ', 'm'])
                        .next()
                        .unwrap()
                        .parse::<u32>()
                        .unwrap()
                })
                .sum()
        };
        let (passed, failed) = (total(" test(s) passed"), total(" test(s) failed"));
        println!("{device}: {routine}: {passed} passed, {failed} failed");
        assert!(passed > 0 && failed == 0, "{output}");
    }
}

/// Not `amax`: on halves, its test's reference loses the index in a conversion from floats.
const ROUTINES: [&str; 10] = [
    "axpy", "dot", "nrm2", "asum", "swap", "scal", "gemv", "ger", "syrk", "gemm",
];

#[test]
fn a_sample_of_clblast() {
    DEVICES
        .into_iter()
        .for_each(|device| clblast(device, &ROUTINES[..2]));
}

#[test]
#[ignore = "takes many minutes"]
fn ten_routines_of_clblast_on_cypress() {
    clblast("cypress", &ROUTINES);
}

#[test]
#[ignore = "takes many minutes"]
fn ten_routines_of_clblast_on_tahiti() {
    clblast("tahiti", &ROUTINES);
}

#[test]
fn clfft() {
    for device in DEVICES {
        for shape in [
            "-x 1024",
            "-x 60 -y 16",
            "-x 8 -y 8 -z 8 -o",
            "-x 256 --double --inv",
        ] {
            let home = Home::default();
            let mut command = home.exec(device, &["--profile"], "clFFT-client");
            let finished = run(command.args(shape.split(' ')).args(["-p", "1"]));
            assert_has(
                &finished.assert_success().assert_ran(&["fft_"]).stdout,
                &["*PASS*"],
            );
        }
    }
}
