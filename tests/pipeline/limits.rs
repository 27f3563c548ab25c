//! Programs that are too large for LLVM, and outputs that would replace another file.

use std::time::Duration;

use super::*;

#[test]
fn what_would_exhaust_llvm_is_refused_before_it_is_optimised() {
    let squaring = |ty: &str| {
        ll(&format!(
            "define amdgpu_kernel void @k(ptr addrspace(1) %p) {{
                %a = load {ty}, ptr addrspace(1) %p
                %b = mul {ty} %a, %a
                store {ty} %b, ptr addrspace(1) %p
                ret void
            }}"
        ))
    };
    let argument = "typedef struct { int a[1000000]; } S;
        kernel void k(global int *o, S s) { *o = s.a[5]; }";
    let table = "constant uint t[1000000000] = {1}; kernel void k(global uint *o) { *o = t[*o]; }";
    let compiler = compiler(options()).time_limit(Duration::from_secs(60));
    for (source, limit) in [
        (squaring("<16384 x i32>"), "512 lanes"),
        (squaring("i8000000"), "2048 bits"),
        (cl(argument), "64 KiB"),
        (cl(table), "128 MiB"),
    ] {
        for device in ["cypress", "tahiti"] {
            let error = compiler.check(&source, &subtarget(device)).unwrap_err();
            assert!(error.causes().eq([Cause::Unsupported]), "{error}");
            assert_has(&error.to_string(), &[limit]);
        }
    }
    let usual = squaring("<64 x i32>");
    assert!(compiler.check(&usual, &subtarget("tahiti")).is_ok());
}

#[test]
fn no_output_replaces_a_header_or_another_output() {
    let source =
        "#include \"n.h\"\nkernel void k(global int *a, global int *b) { *a = N; *b = 2; }";
    let directory = directory(&[("k.cl", source), ("n.h", "#define N 1\n")]);
    let here = directory.path();
    let refused = |arguments: &str| run(here, &arguments.split(' ').collect::<Vec<_>>(), 1);
    let holds = |name: &str| std::fs::read(here.join(name)).unwrap();

    let twice = ["compile", "k.cl", "-dcypress", "-ok.o", "--depfile=./k.o"];
    assert_has(&run(here, &twice, 2), &["name one file"]);
    let printed = refused("compile k.cl -d cypress --depfile ./k.cypress.o");
    assert_has(&printed, &["another output"]);
    assert!(holds("k.cypress.o").starts_with(b"\x7fELF"));
    for engine in ["ir", "machine"] {
        let launch = format!("run k.cl -d cypress --engine {engine} -a int[1] -a int[1]");
        assert_has(
            &refused(&format!("{launch} --save-text 0=n.h")),
            &["an input"],
        );
        assert_eq!(holds("n.h"), b"#define N 1\n");
        let twice = format!("{launch} --save-text 0=out --save-text 1=out");
        assert_has(&refused(&twice), &["another output"]);
        assert_eq!(holds("out"), b"1\n");
    }
}

#[test]
fn a_path_that_make_or_ninja_cannot_take_is_refused() {
    for folder in ["a%b", "it's", "a&b", "a*b", "a\nb"] {
        let header = format!("{folder}/h.h");
        let directory = directory(&[
            ("k.cl", "#include <h.h>\nkernel void k() {}"),
            (&header, ""),
        ]);
        let arguments = ["compile", "k.cl", "-d", "cedar", "-I", folder, "--deps"];
        let printed = run(directory.path(), &arguments, 1);
        assert_has(&printed, &["a dependency file cannot name"]);
    }
}
