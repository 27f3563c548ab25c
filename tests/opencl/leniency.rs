//! Constructs that older compilers accepted and clang now rejects.

use radeon_target::codegen::{Cause, Severity};

use crate::cl;
use crate::support::{compiler, subtarget};

#[test]
fn old_habits_are_warnings_unless_warnings_are_errors() {
    let (compiler, cypress) = (compiler(), subtarget("cypress"));
    for (before, body, language) in [
        ("", "const two = 2; *o = two;", ""),
        ("twice(int n) { return 2 * n; }", "*o = twice(*o);", ""),
        ("", "*o = o;", ""),
        ("", "global int *p = *o; o[1] = p == o;", ""),
        ("void set(global float *p) { *p = 1; }", "set(o);", ""),
        (
            "int get(int n) { if (n) return; return 1; }",
            "*o = get(0);",
            "",
        ),
        ("void set(global int *p) { return *p = 1; }", "set(o);", ""),
        (
            "",
            "short pair[2] = {o[0], o[1]}; *o = pair[1];",
            "-x clc++",
        ),
        ("", "register int n = *o; *o = n + 1;", "-x clc++"),
    ] {
        let pragma = "#pragma OPENCL EXTENSION cl_clang_storage_class_specifiers : enable";
        let text = format!("{pragma}\n{before} kernel void k(global int *o) {{ {body} }}");
        let said = compiler.check(&cl(&text, language), &cypress);
        let said = said.unwrap_or_else(|error| panic!("{text}: {error}"));
        let is_warning = |it: &radeon_target::codegen::Diagnostic| {
            (it.severity(), it.cause()) == (Severity::Warning, Cause::Source)
        };
        assert!(said.iter().any(is_warning), "{text}");
        let strict = cl(&text, &format!("{language} -Werror"));
        assert!(compiler.check(&strict, &cypress).is_err(), "{text}");
    }
}

#[test]
fn amds_options_for_its_binaries_are_taken() {
    let source = cl(
        "kernel void k() {}",
        "-fno-bin-source -fno-bin-llvmir -fbin-exe",
    );
    assert_eq!(compiler().check(&source, &subtarget("tahiti")).unwrap(), []);
}
