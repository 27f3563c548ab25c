//! The front end that the feature `static-worker` links into the worker, judged by clang itself.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use radeon_target::{Environment, Toolchain};
use test_support::assert_has;
use test_support::driver::{DEVICES, Home, PRODUCTS, run};

fn clang() -> PathBuf {
    let toolchain = Toolchain::new(22, &Environment::default());
    toolchain.clang().unwrap().canonicalize().unwrap()
}

#[test]
fn its_code_and_its_messages_are_those_of_clang() {
    let home = Home::default();
    fs::write(home.path("one.h"), "#define ONE 1\n").unwrap();
    let kernel = |body| format!("kernel void k(global float *o) {{\n{body}\n}}\n");
    for (body, options, succeeds) in [
        (
            "#include \"one.h\"\n*o = sin(o[ONE]) + cbrt(o[2]);",
            "-g",
            true,
        ),
        (
            "int unused; *o = o[1] / 3;",
            "-Wall -cl-fast-relaxed-math",
            true,
        ),
        (
            "#if 1\n*o = 0.1;\n#elif defined cl_khr_fp64\n#endif",
            "",
            true,
        ),
        ("auto x = o[1]; *o = x;", "-cl-std=CLC++", true),
        ("*o = 1;", "-Wno-such-warning", true),
        ("*o = missing;", "", false),
        ("int unused;", "-Wall -Werror", false),
        ("*o = 1;", "-fno-such-option", false),
        ("*o = 1;", "-fsyntax-only", false),
    ] {
        fs::write(home.path("k.cl"), kernel(body)).unwrap();
        for device in DEVICES {
            let [linked, installed] = [PathBuf::new(), clang()].map(|clang| {
                let mut command = home.command(PRODUCTS.join("radeon-target"));
                command.env(Environment::CLANG, clang);
                command.args(["compile", "k.cl", "--emit=llvm-ir", "-o", "-", "-d", device]);
                let finished = run(command.arg(format!("--build-options={options}")));
                (finished.is_success, finished.stdout, finished.stderr)
            });
            assert_eq!(linked.0, succeeds, "{body} {options}: {}", linked.2);
            assert_eq!(linked, installed, "{body} {options}");
        }
    }
}

#[test]
fn it_starts_clang_only_for_what_it_lacks() {
    // An installation whose program cannot be run.
    let home = Home::default();
    fs::create_dir(home.path("bin")).unwrap();
    fs::write(home.path("bin/clang"), "").unwrap();
    symlink(
        clang().ancestors().nth(2).unwrap().join("lib"),
        home.path("lib"),
    )
    .unwrap();
    fs::write(
        home.path("k.cl"),
        "kernel void k(global uint *o) { *o = 1; }",
    )
    .unwrap();
    let worker = |arguments: &str| {
        let mut command = home.command(PRODUCTS.join("radeon-target-worker"));
        command.args(["--clang", "bin/clang", "--target=r600--", "k.cl"]);
        run(command.args(arguments.split(' ')))
    };
    worker("-c -emit-llvm -o k.bc").assert_success();
    assert!(fs::read(home.path("k.bc")).unwrap().starts_with(b"BC"));
    assert_has(&worker("-fsyntax-only").stderr, &["cannot run bin/clang"]);
}
