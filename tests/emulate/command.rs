//! `radeon-target run` and `radeon-target test`.

use std::fs;
use std::io::Read;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::{FAMILIES, command, directory, report};

const ENGINES: [&str; 2] = ["ir", "machine"];
const SCALE: &str = "kernel void scale(global float2 *out, global const short *in, float2 by) { out[get_global_id(0)] = by * in[get_global_id(0)]; }";
const REDUCE: &str = include_str!("../../examples/reduce.cl");

#[test]
fn run_takes_values_and_files_and_prints_or_saves() {
    let directory = directory(&[
        ("scale.cl", SCALE),
        ("in.txt", "1,\r\n-2\r\n"),
        ("in.bin", "\x01\0\x03\0"),
    ]);
    let run = |rest: &str| {
        command(
            directory.path(),
            &format!("run scale.cl -d cypress -g 2 -a float2[2] {rest}"),
        )
    };
    let printed = "0: float2[2] = 0.5 inf, -1 -inf\n1: short[2] = 1 -2\n";
    assert_eq!(
        run("-a short[]=@in.txt -a float2=0.5,inf"),
        (0, printed.into(), "".into())
    );
    assert_eq!(
        run("-a short[2]=4 -a struct:float=1,2 --print 0 --no-bounds-checks").1,
        "0: float2[2] = 4 8, 4 8\n"
    );

    let (_, report) = report(
        directory.path(),
        "run",
        "scale.cl -d cypress -g 2 -a float2[2] -a short[]=0,1 -a float2=0.1,inf",
    );
    assert_eq!(
        report["buffers"][0],
        json!({ "index": 0, "type": "float2", "values": [0, "nan", 0.1, "inf"] })
    );

    assert_eq!(
        run("-a short[]=raw@in.bin -a float2=1,2 --save 0=out.bin --save-text 0=out.txt").1,
        ""
    );
    assert_eq!(
        fs::read(directory.path().join("out.bin")).unwrap(),
        [1f32, 2.0, 3.0, 6.0].map(f32::to_le_bytes).concat()
    );
    assert_eq!(
        fs::read_to_string(directory.path().join("out.txt")).unwrap(),
        "1 2\n3 6\n"
    );

    for (rest, code, message) in [
        (
            "-a short[1] -a float2=1,1",
            1,
            "kernel `scale`, work-item (1, 0, 0)",
        ),
        ("-a short[2] -a int2=1,1", 1, "argument 2 is an integer"),
        ("-a short[]=1,x", 1, "argument 1: `x` is not a valid short"),
        ("-a short[3]=1,2", 1, "2 elements do not fill short[3]"),
        ("-a short[4]=@in.txt", 1, "2 elements do not fill short[4]"),
        (
            "-a long[]=raw@in.bin",
            1,
            "4 bytes are not a whole number of long",
        ),
        ("-a short[]=@in.bin", 1, "`raw@` bytes"),
        ("-a short[99999999999]", 1, "the length must be"),
        (
            "-a short[]=@in.txt -a float2=1,1 --save 0=in.txt",
            1,
            "is an input",
        ),
        (
            "-a short[2] -a float2=1,1 --print 2",
            2,
            "argument 2 is not a buffer",
        ),
        ("-d cayman", 2, "one device"),
    ] {
        let (actual, stdout, stderr) = run(rest);
        assert!(
            actual == code && stdout.is_empty() && stderr.contains(message),
            "{rest}: {actual}, {stderr}"
        );
    }
}

/// With a string for each number, the buffer would take 100 MB.
#[test]
fn printing_a_buffer_streams() {
    let directory = directory(&[("k.cl", "kernel void k(global char *v) {}")]);
    assert_eq!(
        command(directory.path(), "compile k.cl -d cypress -o k.o").0,
        0
    );
    let script = r#"ulimit -d 60000; "$0" run k.o --threads 1 -a 'char[4194304]' | wc -w"#;
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_radeon-target")]);
    let output = shell.current_dir(directory.path()).output().unwrap();
    // The numbers, and the three words of `0: char[4194304] =`.
    assert_eq!(
        String::from_utf8_lossy(&output.stdout).trim(),
        "4194307",
        "{output:?}"
    );
}

#[test]
fn run_stops_at_its_time_limit() {
    let directory = directory(&[(
        "spin.cl",
        "kernel void spin(volatile global int *v) { while (!*v); }",
    )]);
    let (code, _, stderr) = command(
        directory.path(),
        "run spin.cl -d tahiti -a int[1] --time-limit 0.2",
    );
    assert!(
        code == 1
            && stderr.contains("kernel `spin`, work-item (0, 0, 0)")
            && stderr.contains("--time-limit"),
        "{stderr}"
    );
}

#[test]
fn test_walks_directories_filters_and_counts() {
    let directory = directory(&[
        ("good.cl", REDUCE),
        ("deep/bad.cl", &REDUCE.replace("10 100", "10 101")),
        ("deep/typed.cl", "kernel void k(global TYPE *v) { *v = 3; }"),
        (
            "deep/double.program_test",
            "[config]\nprogram_source_file: typed.cl\nbuild_options: -DTYPE=double\nrequire_device_extensions: cl_khr_fp64\n[test]\nname: three\narg_out: 0 buffer double[1] 3",
        ),
        ("notes.txt", "not a test"),
    ]);
    let (code, stdout, stderr) = command(directory.path(), "test . -d cedar:cypress");
    let expected = "\
FAIL ./deep/bad.cl on cedar: two groups: argument 0[1]: expected 101, got 100
FAIL ./deep/bad.cl on cypress: two groups: argument 0[1]: expected 101, got 100
SKIP ./deep/double.program_test on cedar: three: needs cl_khr_fp64
cedar: 3 passed, 1 failed, 1 skipped
cypress: 4 passed, 1 failed, 0 skipped
7 passed, 2 failed, 1 skipped
";
    assert_eq!((code, &*stdout), (1, expected));
    assert!(
        stderr.ends_with("[6/6] ./good.cl on cypress: 2 passed, 0 failed, 0 skipped\n"),
        "{stderr}"
    );

    let (code, report) = report(directory.path(), "test", ". -d cedar --filter INEXACT");
    assert_eq!(
        (
            code,
            json!([report["passed"], report["failed"], report["skipped"]])
        ),
        (0, json!([2, 0, 0]))
    );
    assert_eq!(
        command(directory.path(), "test . -d cedar --filter nothing").0,
        1
    );
    assert_eq!(
        command(directory.path(), "test good.cl missing.cl -d cedar").0,
        1
    );
}

#[test]
fn a_skip_fails_if_no_case_ran_or_with_strict() {
    let recursive = "int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); } kernel void k(global int *v) { *v = f(*v); }";
    let directory = directory(&[("k.cl", recursive), ("good.cl", REDUCE)]);
    let test = |rest: &str| command(directory.path(), &format!("test k.cl {rest}"));
    let (code, _, stderr) = test("-d cypress");
    assert!(code == 1 && stderr.contains("no case ran"), "{stderr}");
    let (code, tests) = report(directory.path(), "test", "k.cl -d cypress");
    assert_eq!((code, &tests["skipped"]), (1, &json!(1)));
    assert_eq!(test("good.cl -d cypress").0, 0);
    assert_eq!(test("good.cl -d cypress --strict").0, 1);
    assert_eq!(test("-d tahiti --strict").0, 0);
}

/// Only machine code can run inline assembly.
#[test]
fn machine_code_is_the_default() {
    let source = r#"/*!
[test]
arg_out: 0 buffer int[1] 7
!*/
kernel void k(global int *v) { int n; __asm("v_mov_b32 %0, 7" : "=v"(n)); *v = n; }"#;
    let directory = directory(&[("k.cl", source), ("k.txt", source)]);
    let say = |arguments: &str| command(directory.path(), &format!("{arguments} -d tahiti"));
    assert_eq!(say("run k.cl -a int[1]").1, "0: int[1] = 7\n");
    assert_eq!(say("test k.cl -q").1, "1 passed, 0 failed, 0 skipped\n");
    for (arguments, message) in [
        ("run k.cl -a int[1] --engine ir", "the emulator cannot run"),
        (
            "run k.cl -a int[1] --no-bounds-checks",
            "the emulator cannot run",
        ),
        ("test k.cl --engine ir", "try the other `--engine`"),
        ("run k.txt -a int[1]", "`-x cl`"),
    ] {
        let (code, _, stderr) = say(arguments);
        assert!(
            code == 1 && stderr.contains(message),
            "{arguments}: {stderr}"
        );
    }
}

#[test]
fn an_interrupt_stops_the_simulator() {
    let spin = "kernel void k(volatile global int *v) { while (!*v); }";
    let directory = directory(&[("k.cl", spin)]);
    let mut child = Command::new(env!("CARGO_BIN_EXE_radeon-target"))
        .args("run k.cl -d tahiti -a int[1] --trace --time-limit 100000".split(' '))
        .current_dir(&directory)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    // The trace shows that the kernel has started.
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let kill = Command::new("kill").arg(child.id().to_string()).status();
    assert!(kill.unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn a_buffer_of_another_type_draws_a_warning() {
    let source = "kernel void k(global const float4 *a, constant half *b, global char *c) {}";
    let directory = directory(&[("k.cl", source)]);
    for engine in ENGINES {
        let warnings = |arguments: &str| {
            let launch = format!("run k.cl -d tahiti --engine {engine} {arguments}");
            let (code, _, stderr) = command(directory.path(), &launch);
            assert_eq!(code, 0, "{stderr}");
            stderr
        };
        assert_eq!(warnings("-a float[4] -a ushort[1] -a int[1]"), "");
        let said = warnings("-a int[4] -a float[1] -a null");
        assert!(
            said.contains("argument 0 is a buffer of int, but the parameter is float4*")
                && said.contains("argument 1 is a buffer of float, but the parameter is half*"),
            "{said}"
        );
    }
}

#[test]
fn a_buffer_can_be_passed_twice() {
    let source = "kernel void k(global int *a, int n, global int *b, global int *c) { a[0] = 5; b[1] = n; c[2] = a == b; }";
    let directory = directory(&[("k.cl", source)]);
    let run = |rest: &str| command(directory.path(), &format!("run k.cl {rest}"));
    for device in FAMILIES {
        for engine in ENGINES {
            let rest =
                format!("-d {device} --engine {engine} -a int[3] -a int=7 -a same:0 -a same:0");
            let (code, stdout, stderr) = run(&format!("{rest} --print 0,2 --save-text 3=out.txt"));
            let both = "0: int[3] = 5 7 1\n2: int[3] = 5 7 1\n";
            assert_eq!((code, &*stdout), (0, both), "{rest}: {stderr}");
            let saved = fs::read_to_string(directory.path().join("out.txt"));
            assert_eq!(saved.unwrap(), "5\n7\n1\n");
        }
    }
    for (rest, message) in [
        ("int=7 -a same:1 -a null", "that is not a buffer"),
        ("int=7 -a same:2 -a null", "that is itself"),
        ("int=7 -a same:3 -a int[3]", "that comes later"),
        ("int=7 -a same:0 -a same:2", "that repeats argument 0"),
        ("int=7 -a same:4 -a null", "count from 0 to 3"),
        ("int=7 -a same:x -a null", "as in `same:0`"),
        ("same:0 -a null -a null", "but the parameter is a value"),
    ] {
        for engine in ENGINES {
            let (code, _, stderr) =
                run(&format!("-d tahiti --engine {engine} -a int[3] -a {rest}"));
            assert!(code == 1 && stderr.contains(message), "{rest}: {stderr}");
        }
    }
}

#[test]
fn a_launch_that_faults_keeps_what_it_printed() {
    let source = r#"/*!
[test]
arg_out: 0 buffer int[1] 0
arg_in: 1 int 9
!*/
kernel void k(global int *v, int n) { printf("at %d\n", n); v[n] = 1; }"#;
    let directory = directory(&[("k.cl", source)]);
    for device in FAMILIES {
        for engine in ENGINES {
            let target = format!("k.cl -d {device} --engine {engine}");
            let launch = format!("{target} -a int[1] -a int=9");
            let (code, stdout, stderr) = command(directory.path(), &format!("run {launch}"));
            assert_eq!((code, &*stdout), (1, "at 9\n"), "{target}: {stderr}");
            assert!(stderr.contains("out of bounds"), "{target}: {stderr}");
            let (_, failure) = report(directory.path(), "run", &launch);
            assert_eq!(failure["error"]["printed"], "at 9\n");
            let (_, tests) = report(directory.path(), "test", &target);
            assert_eq!(tests["cases"][0]["outcome"], "run_failed");
            assert_eq!(tests["cases"][0]["printed"], "at 9\n");
        }
    }
}
