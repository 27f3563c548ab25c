//! piglit's format: what is read, and how each case is checked.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use radeon_target::Subtarget;
use radeon_target::emulate::piglit::Outcome::{self, *};
use radeon_target::emulate::piglit::{TestFile, Tester};

use crate::support::compiler;

const COPY: &str = "kernel void copy(global uint *out, global uint *in) { out[get_global_id(0)] = in[get_global_id(0)]; }";

fn results(device: &str, name: &str, bytes: &[u8]) -> Vec<(Outcome, String)> {
    let file = TestFile::parse(name, bytes).unwrap();
    let results = Tester::with_engine(&compiler())
        .run(&file, &Subtarget::new(device, "").unwrap())
        .unwrap();
    results
        .iter()
        .map(|case| (case.outcome(), case.reason().into()))
        .collect()
}

#[test]
fn values_are_compared_within_their_tolerances() {
    let cases = [
        ("int[1] 010", "uint[1] 8", Passed, ""),
        ("uchar[4] 0x101 2 3 4", "uint[1] 0x04030201", Passed, ""),
        ("int[1] -5", "int[1] -3 tolerance 2", Passed, ""),
        (
            "int[1] -6",
            "int[1] -3 tolerance 2",
            WrongResult,
            "argument 0[0]: expected -3 within 2, got -6",
        ),
        (
            "short2[1] repeat 7",
            "short2[1] 7 8",
            WrongResult,
            "argument 0[0].s1: expected 8, got 7",
        ),
        ("char[4] 1 2 3 99", "char3[1] 1 2 3", Passed, ""),
        (
            "uchar[4] 0 0 1 1",
            "uchar[4] repeat 0",
            WrongResult,
            "argument 0[2]: expected 0, got 1 (2 of 4 values differ)",
        ),
        (
            "float[1] 0x1.000004p0",
            "float[1] 1 tolerance 2 ulp",
            Passed,
            "",
        ),
        (
            "float[1] 0x1.000006p0",
            "float[1] 1 tolerance 2 ulp",
            WrongResult,
            "argument 0[0]: expected 1 within 2 ulp, got 1.0000004",
        ),
        ("float[1] 1.2", "float[1] 1 tolerance 0.25", Passed, ""),
        (
            "float[1] 1.3",
            "float[1] 1 tolerance 0.25",
            WrongResult,
            "argument 0[0]: expected 1 within 0.25, got 1.3",
        ),
        (
            "float[1] 5e9",
            "float[1] 1 tolerance 16777216 ulp",
            Passed,
            "",
        ),
        (
            "half[2] 1.001 nan",
            "half[2] 1 -nan tolerance 1 ulp",
            Passed,
            "",
        ),
        (
            "float[1] nan",
            "float[1] 1 tolerance 9",
            WrongResult,
            "argument 0[0]: expected 1 within 9, got nan",
        ),
        (
            "float[1] 1",
            "float[1] nan",
            WrongResult,
            "argument 0[0]: expected nan, got 1",
        ),
        (
            "float[1] -inf",
            "float[1] inf",
            WrongResult,
            "argument 0[0]: expected inf, got -inf",
        ),
        (
            "float[1] inf",
            "float[1] nan",
            Tolerated,
            "argument 0[0]: expected nan, got inf, which piglit accepts",
        ),
        ("int[1] 1", "int[1] 2\nexpect_test_fail: true", Passed, ""),
        (
            "int[1] random",
            "int[1] 0\nexpect_test_fail: true",
            Passed,
            "",
        ),
        (
            "int[1] 1",
            "int[1] 1\nexpect_test_fail: true",
            WrongResult,
            "argument 0 is as given, and is expected not to be",
        ),
    ];
    let sections = cases.map(|(input, output, ..)| {
        format!("[test]\narg_in: 1 buffer {input}\narg_out: 0 buffer {output}\n")
    });
    let text = format!(
        "[config]\nkernel_name: copy\n{}[program source]\n{COPY}",
        sections.concat()
    );
    assert_eq!(
        results("cypress", "t.program_test", text.as_bytes()),
        cases.map(|(.., outcome, reason)| (outcome, reason.into()))
    );
}

#[test]
fn requirements_and_builds_decide_the_outcome() {
    const CASE: &str = "[test]\narg_out: 0 buffer int[1] 1";
    let one = "kernel void k(global int *v) { *v = 1; }";
    for (config, rest, program, outcome, reason) in [
        (
            "require_device_extensions: cl_khr_fp16 cl_khr_fp64",
            CASE,
            one,
            Unmet,
            "needs cl_khr_fp64",
        ),
        (
            "clc_version_min: 20",
            CASE,
            one,
            Unmet,
            "needs OpenCL C 2.0",
        ),
        (
            "device_regex: gfx.*",
            CASE,
            one,
            Unmet,
            "devices that match",
        ),
        ("local_size: 512 0 0", CASE, one, Unmet, "512 work-items"),
        ("device_regex: .*CEDAR", CASE, one, Passed, ""),
        (
            "clc_version_max: 11\nbuild_options: -D N=109",
            CASE,
            "kernel void k(global int *v) { *v = __OPENCL_C_VERSION__ - N; }",
            Passed,
            "",
        ),
        (
            "global_offset: 1 0 0",
            CASE,
            "kernel void k(global int *v) { *v = get_global_id(0); }",
            Passed,
            "",
        ),
        (
            "",
            CASE,
            "int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); } kernel void k(global int *v) { *v = f(*v); }",
            Refused,
            "does not compile",
        ),
        (
            "",
            CASE,
            "kernel void k(global int *v) { *v = x; }",
            BuildFailed,
            "t.cl:7:37: use of undeclared",
        ),
        (
            "",
            CASE,
            "kernel void k(global int *v) { v[1] = 1; }",
            RunFailed,
            "out of bounds",
        ),
        (
            "",
            "[test]\narg_in: 1 int 0",
            one,
            RunFailed,
            "argument 0 has no",
        ),
        ("", "", one, Passed, ""),
        ("expect_build_fail: true", "", "nonsense", Passed, ""),
        (
            "expect_build_fail: true",
            "",
            one,
            BuildFailed,
            "expected not to",
        ),
    ] {
        let text = format!("/*!\n[config]\n{config}\n{rest}\n!*/\n{program}");
        let results = results("cedar", "t.cl", text.as_bytes());
        assert!(
            matches!(&results[..], [(actual, why)] if *actual == outcome && why.contains(reason)),
            "{text}\n{results:?}"
        );
    }
}

fn sample() -> String {
    format!(
        "/*! Doxygen's, by Zoë */\n/*!\n[config] # café\nglobal_size: 2 0 0\n\n[test]\narg_in:\t1 buffer int[2] 4 \\ # goes on\n  5\narg_out: 0 buffer int[2] 4 6\n!*/\n{COPY}\n"
    )
}

#[test]
fn files_are_read_as_people_save_them() {
    let text = sample();
    let variants: [Vec<u8>; 6] = [
        text.clone().into(),
        text.replace('\n', " \r\n").into(),
        format!("\u{feff}{text}").into(),
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        text.chars().map(|c| c as u8).collect(),
        text.replace("[test]", " [ Test ]")
            .replace("arg_out:", "ARG_OUT :")
            .into(),
    ];
    for bytes in variants {
        assert_eq!(
            results("cypress", "A FILE.CL", &bytes),
            [(WrongResult, "argument 0[1]: expected 6, got 5".into())]
        );
    }
}

#[test]
fn a_malformed_file_is_refused_with_its_line() {
    for (lines, expected) in [
        ("[tset]", "line 3: unknown section [tset]"),
        ("[config]", "line 3: [config] must come once"),
        (
            "arg_in: 0 int 1",
            "line 3: `arg_in` is not a key of [config]",
        ),
        ("kernel_name: # none", "line 3: `kernel_name` has no value"),
        ("just words", "line 3: expected `key: value`"),
        ("dimensions: 4", "line 3: there are 1, 2 or 3"),
        ("global_size: 1 -1 0", "line 3: expected a whole number"),
        (
            "device_regex: (",
            "line 3: `device_regex` is not a regular expression",
        ),
        ("program_source_file: other.cl", "more than one program"),
        (
            "[test]\narg_in: 0 buffer int[3] 1 2",
            "line 4: expected 3 values, not 2",
        ),
        ("[test]\narg_in: 0 flaot 1", "line 4: `flaot` is not a type"),
        (
            "[test]\narg_in: 0 float 1,5",
            "line 4: `1,5` is not a valid float",
        ),
        (
            "[test]\narg_out: 0 int 1",
            "line 4: `arg_out` must be a buffer",
        ),
        (
            "[test]\narg_out: 0 buffer int[1] 1 tolerance 1 ulp",
            "line 4: `tolerance 1 ulp` is no tolerance for int",
        ),
        (
            "[test]\narg_in: 0 int 1\narg_in: 0 int 1",
            "line 5: argument 0 has two",
        ),
        (
            "[test]\narg_in: 0 buffer int[1] 1\narg_out: 0 buffer int[2] 1 1",
            "line 3: `arg_in` and `arg_out` of argument 0",
        ),
        ("[test]\narg_in: 9999 int 1", "limit of 1024 arguments"),
        (
            "[test]\narg_in: 0 buffer long16[4000000000] repeat 1",
            "limit of 256 MiB",
        ),
        (&"[test]\n".repeat(10_001), "at most 10000 cases"),
        (&" ".repeat(TestFile::MAX_BYTES), "limit of 16 MiB"),
    ] {
        let message = TestFile::parse("t.cl", format!("/*!\n[config]\n{lines}\n!*/").as_bytes())
            .unwrap_err()
            .to_string();
        assert!(message.contains(expected), "`{message}` lacks `{expected}`");
    }
    // Taken for files without cases, these would pass.
    assert!(TestFile::parse("t.cl", b"\n").is_err());
    assert_eq!(
        TestFile::parse("t.cl", b"/*\n[config]\n[test]\n*/")
            .unwrap_err()
            .line(),
        Some(2)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::with_cases(2000) })]

    #[test]
    fn a_damaged_file_parses_or_names_one_of_its_lines(edits in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&b"[]\\#:!*/ \n09-xp\xc3"[..])), 1..5)) {
        let mut bytes = sample().into_bytes();
        for (at, byte) in edits {
            *at.get_mut(&mut bytes) = byte;
        }
        if let Some(line) = TestFile::parse("t.cl", &bytes).err().and_then(|error| error.line()) {
            prop_assert!((1..=bytes.split(|&byte| byte == b'\n').count()).contains(&line));
        }
    }
}

#[test]
fn every_comment_of_sections_is_read() {
    let case = |value| format!("/*!\n[test]\narg_out: 0 buffer int[1] {value}\n!*/\n");
    let kernel = "/*! Doxygen: not a test. */\nkernel void k(global int *o) { *o = 1; }\n";
    let file = format!("{}{kernel}{}", case(1), case(99));
    let outcomes = results("cypress", "k.cl", file.as_bytes());
    assert_eq!([outcomes[0].0, outcomes[1].0], [Passed, WrongResult]);
    for (second, line) in [
        ("/*!\n[test]\n*/", 8),
        ("/*!\n[config]\n!*/", 8),
        ("/*!\n[tset]\nname: two\n!*/", 8),
    ] {
        let error = TestFile::parse("k.cl", format!("{}{kernel}{second}", case(1)).as_bytes());
        assert_eq!(error.unwrap_err().line(), Some(line), "{second}");
    }
}

#[test]
fn an_inline_program_keeps_its_bytes() {
    let file =
        b"[test]\r\nname: caf\xe9\r\narg_out: 0 buffer uchar[2] 0xe9 2\r\n[program source]\r\n\
        kernel void k(global uchar *o) { o[0] = \"\xe9\"[0]; o[1] = sizeof \"\xe9\"; }";
    assert_eq!(
        results("cypress", "k.program_test", file),
        [(Passed, String::new())]
    );
}
