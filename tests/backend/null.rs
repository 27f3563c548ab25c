//! Clover puts the first buffer at address 0, and passes 0 for null too.

use radeon_target::abi::Need;
use radeon_target::codegen::{Backend, Emit, OptLevel, Options, Source};
use radeon_target::emulate::{Argument, Launch};
use radeon_target::simulate::Simulator;

use crate::{compiler_with, subtarget};

/// What a kernel leaves in `*o`, and whether it needs its buffers at other addresses than 0.
fn outcome(body: &str, options: Options, first: Argument) -> (i32, bool) {
    let text = format!(
        "constant int table[] = {{1, 2}}; constant int *constant rows[] = {{table, 0, table + 1}};
        kernel void k(global int *a, global int *o, int n) {{ {body} }}"
    );
    let (source, device) = (Source::memory("k.cl", text), subtarget("cypress"));
    let output = compiler_with(options).compile(&source, &device, Emit::Object);
    let object = output.unwrap().describe().unwrap();
    let launch = (Launch::new(&[1]).argument(first))
        .argument(Argument::buffer(&[0; 4]))
        .argument(Argument::scalar(4));
    let outputs = Simulator::new().run_object(&object, &device, &launch);
    let outputs = outputs.unwrap_or_else(|error| panic!("{body}: {error}"));
    let has_need = object.kernels()[0]
        .needs()
        .contains(&Need::NonzeroAddresses);
    (outputs.buffer::<i32>(1).unwrap()[0], has_need)
}

fn numbers() -> Argument {
    Argument::buffer(&[7, 3, 5, 1])
}

const GREATEST: &str = "global int *best = 0;
    for (int i = 0; i < n; i++) if (!best || a[i] > *best) best = a + i;
    *o = best ? *best : -1;";
const BACKWARDS: &str = "int s = 0; for (global int *p = a + n - 1; p >= a; p--) s += *p; *o = s;";

#[test]
fn no_pointer_into_a_buffer_is_null() {
    let cases = [
        (GREATEST, 7),
        (BACKWARDS, 16),
        ("global int *p = *a > n ? a : 0; *o = p ? *p : -1;", 7),
        (
            "global int *p[4] = {0}; p[a[3]] = a + n - 4; *o = (p[n - 3] != 0) + 2 * (p[n - 2] == 0);",
            3,
        ),
        (
            "global int *volatile p = a + n - 4; size_t bits = (size_t)p; *o = bits ? ((global int *)bits)[2] : -1;",
            5,
        ),
        ("global int *volatile p = 0; *o = 1 + (size_t)p;", 1),
        ("*o = rows[n - 3] ? -1 : *rows[n - 2];", 2),
        ("*o = a[1] + ((size_t)a & 3) + (&a[n] - a);", 7),
    ];
    for level in [OptLevel::O0, OptLevel::O2] {
        for (body, right) in cases {
            let found = outcome(body, Options::new().opt_level(level), numbers());
            assert_eq!(found, (right, false), "{body} at {level:?}");
        }
    }
}

#[test]
fn a_test_of_an_argument_is_a_need() {
    for body in [
        "*o = a ? *a : -1;",
        "global int *p = n > 2 ? a : o; *o = p ? *p : -1;",
        "global int *p[2] = {o, a}; *o = p[n - 3] ? *p[n - 3] : -1;",
        "*o = (size_t)a ? 7 : -1;",
    ] {
        for level in [OptLevel::O0, OptLevel::O2] {
            for (first, right) in [(numbers(), 7), (Argument::null(), -1)] {
                let found = outcome(body, Options::new().opt_level(level), first);
                assert_eq!(found, (right, true), "{body} at {level:?}");
            }
        }
    }
}

#[test]
fn a_comparison_of_two_buffers_is_a_need_if_one_may_be_null() {
    let maybe_unread = "if (a == o) *o = 0; else *o = n == 9 ? *a : 7;";
    assert_eq!(
        outcome(maybe_unread, Options::new(), Argument::null()),
        (7, true)
    );
    let both_used = "if (a == o) return; *o = *a;";
    assert_eq!(outcome(both_used, Options::new(), numbers()), (7, false));
}

#[test]
fn llvms_back_end_states_the_need_for_any_such_comparison() {
    for (body, right) in [(GREATEST, 7), (BACKWARDS, 16)] {
        let found = outcome(body, Options::new().backend(Backend::Llvm), numbers());
        assert_eq!(found, (right, true), "{body}");
    }
}

#[test]
fn clover_cannot_put_an_address_into_a_struct() {
    let kernel = |used: u32| {
        let text = format!(
            "define amdgpu_kernel void @k({{ ptr addrspace(1), i32 }} %slice, ptr addrspace(1) %own) {{
              %p0 = getelementptr i8, ptr addrspace(1) %own, i32 0
              %p1 = extractvalue {{ ptr addrspace(1), i32 }} %slice, 0
              %length = extractvalue {{ ptr addrspace(1), i32 }} %slice, 1
              store i32 %length, ptr addrspace(1) %p{used}
              ret void
            }}"
        );
        Source::memory("k.ll", text)
    };
    let compiler = compiler_with(Options::new());
    for device in ["cypress", "tahiti"].map(subtarget) {
        let error = compiler
            .compile(&kernel(1), &device, Emit::Clover)
            .unwrap_err();
        let help = error.diagnostics().iter().find_map(|it| it.help());
        assert_eq!(help, Some("pass each pointer as a parameter of its own"));
        compiler.compile(&kernel(0), &device, Emit::Clover).unwrap();
    }
}
