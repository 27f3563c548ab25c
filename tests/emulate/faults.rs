//! Kernels and launches that are wrong.

use std::time::Duration;

use radeon_target::emulate::{Argument, Fault, Launch, RunError};

use crate::support::{FAMILIES, run, run_ir, with_emulator};

fn one_buffer(items: u32, length: usize) -> Launch {
    Launch::new(&[items]).argument(Argument::buffer(&vec![0i32; length]))
}

#[track_caller]
fn assert_error(source: &str, launch: &Launch, parts: &[&str]) {
    for device in FAMILIES {
        let message = run(device, source, launch).unwrap_err().to_string();
        assert!(
            parts.iter().all(|part| message.contains(part)),
            "{device}: {message}"
        );
    }
}

#[test]
fn the_first_work_item_out_of_bounds_is_named() {
    let source = "kernel void fill(global int *out) { out[get_global_id(0)] = 1; }";
    let expected = "kernel `fill`, work-item (100, 0, 0), local id (36, 0, 0) in group (1, 0, 0): \
        write of 4 bytes is out of bounds: offset 400 in argument 0, which has 400 bytes";
    for items in [128, 64 * 1000] {
        assert_error(source, &one_buffer(items, 100), &[expected]);
    }
}

#[test]
fn every_kind_of_object_and_access_is_checked() {
    let cases: [(&str, &[&str]); 9] = [
        (
            "*v = v[i - 5];",
            &["read of 4 bytes", "offset -4 in argument 0"],
        ),
        (
            "vstore4((int4)i, 0, v + 1);",
            &["write", "argument 0, which has 16 bytes"],
        ),
        ("atomic_add(v + i, 1);", &["write of 4 bytes", "offset 16"]),
        (
            "volatile local int l[4]; l[i] = 1;",
            &["offset 16 in the variable `k.l`"],
        ),
        (
            "volatile int a[4], b[4]; a[i] = 1; *v = b[*v];",
            &["offset 16 in a private variable"],
        ),
        ("*v = table[i];", &["read", "the variable `table`"]),
        (
            "for (global int *p = v; *p != i; p++);",
            &["read", "offset 16 in argument 0"],
        ),
        ("*none = 1;", &["write", "null"]),
        (
            "atomic_add((global int *)((global char *)v + i / 4), 1);",
            &["not aligned"],
        ),
    ];
    let launch = one_buffer(1, 4)
        .argument(Argument::scalar(4))
        .argument(Argument::null());
    for (body, parts) in cases {
        let source = format!(
            "constant int table[] = {{ 1, 5, 2, 9 }}; kernel void k(global int *v, int i, global int *none) {{ {body} }}"
        );
        assert_error(&source, &launch, parts);
    }
}

#[test]
fn an_index_that_lands_in_another_buffer_is_still_out_of_bounds() {
    let source =
        "kernel void k(global int *a, global int *b) { volatile long gap = b - a; a[gap] = 1; }";
    assert_error(
        source,
        &one_buffer(1, 4).argument(Argument::buffer(&[0; 4])),
        &["out of bounds", "in argument 0"],
    );
}

#[test]
fn a_barrier_that_some_items_miss_is_an_error() {
    for (condition, item) in [
        ("get_local_id(0) != 5", "work-item (5, 0, 0)"),
        ("get_local_id(0) > 0", "work-item (0, 0, 0)"),
    ] {
        let source = format!(
            "kernel void k(global int *v) {{ if ({condition}) barrier(CLK_LOCAL_MEM_FENCE); *v = 1; }}"
        );
        assert_error(
            &source,
            &one_buffer(64, 1),
            &["kernel `k`", item, "barrier"],
        );
    }
    let uneven = "kernel void k(global int *v) { for (int i = 0; i < (get_local_id(0) == 2 ? *v + 1 : 3); i++) barrier(CLK_LOCAL_MEM_FENCE); }";
    assert_error(
        uneven,
        &one_buffer(4, 1),
        &["work-item (2, 0, 0)", "barrier"],
    );
}

#[test]
fn the_time_limit_names_the_item_and_leaves_the_emulator_usable() {
    let source = "kernel void spin(volatile global int *v) { while (get_global_id(0) == 3 && *v == 0); v[1] = 8; }";
    with_emulator("cypress", "", "spin.cl", source, |emulator, _| {
        let limit = Duration::from_millis(500);
        let error = emulator
            .run(&one_buffer(8, 2).time_limit(limit))
            .unwrap_err();
        let RunError::Fault {
            kernel,
            item,
            fault,
            ..
        } = error
        else {
            panic!("{error}")
        };
        assert_eq!(
            (&*kernel, item.global_id(), fault),
            ("spin", [3, 0, 0], Fault::TimeLimit(limit))
        );
        assert_eq!(
            emulator
                .run(&one_buffer(2, 2))
                .unwrap()
                .buffer::<i32>(0)
                .unwrap(),
            [0, 8]
        );
    });
}

#[test]
fn endless_recursion_is_a_stack_overflow() {
    let source = "void down(volatile global int *v) { if (*v == 0) down(v); *v = 1; } kernel void k(global int *v) { down(v); }";
    let error = run("tahiti", source, &one_buffer(1, 1)).unwrap_err();
    assert!(
        matches!(
            error,
            RunError::Fault {
                fault: Fault::StackOverflow,
                ..
            }
        ),
        "{error}"
    );
}

#[test]
fn machine_code_is_refused_by_name() {
    let source =
        r#"kernel void k(global int *v) { int x; __asm("v_mov_b32 %0, 1" : "=v"(x)); *v = x; }"#;
    let error = run("tahiti", source, &one_buffer(1, 1)).unwrap_err();
    assert_eq!(
        error.to_string(),
        "kernel `k` uses inline assembly, which the emulator cannot run"
    );
}

#[test]
fn a_launch_that_does_not_fit_says_why() {
    let source = "kernel void k(global int *v, float x, local int *l) { *l = x; *v = *l; }
        kernel __attribute__((reqd_work_group_size(4, 1, 1))) void fixed(global int *v) { *v = 1; }";
    let with = |launch: Launch, x, l| {
        launch
            .kernel("k")
            .argument(Argument::buffer(&[0]))
            .argument(x)
            .argument(l)
    };
    let sized = |launch| with(launch, Argument::scalar(1f32), Argument::local(4));
    let given = |x, l| with(Launch::new(&[1]), x, l);
    let cases = [
        (one_buffer(1, 1), "several kernels; name one of k, fixed"),
        (one_buffer(1, 1).kernel("K"), "no kernel `K`"),
        (one_buffer(1, 1).kernel("k"), "3 parameters, but 1"),
        (
            one_buffer(8, 1).kernel("fixed").group_size(&[8]),
            "requires groups of 4x1x1",
        ),
        (
            given(Argument::scalar(1), Argument::local(4)),
            "argument 1 is an integer, but the parameter is floating point",
        ),
        (
            given(Argument::scalar(1f64), Argument::local(4)),
            "argument 1 has 8 bytes, but the parameter has 4",
        ),
        (
            given(Argument::scalar(1f32), Argument::buffer(&[0])),
            "argument 2 is a buffer",
        ),
        (
            given(Argument::scalar(1f32), Argument::local(u64::MAX)),
            "the device has 32768",
        ),
        (sized(Launch::new(&[])), "0 dimensions"),
        (sized(Launch::new(&[0])), "a size is 0"),
        (
            sized(Launch::new(&[10]).group_size(&[4])),
            "does not divide",
        ),
        (
            sized(Launch::new(&[4]).group_size(&[2, 2])),
            "more dimensions",
        ),
        (
            sized(Launch::new(&[4096]).group_size(&[4096])),
            "exceeds the device's",
        ),
        (
            sized(Launch::new(&[2]).global_offset(&[u32::MAX])),
            "too large",
        ),
    ];
    with_emulator("cypress", "", "launch.cl", source, |emulator, _| {
        for (launch, expected) in cases {
            let message = emulator.run(&launch).unwrap_err().to_string();
            assert!(message.contains(expected), "`{message}` lacks `{expected}`");
        }
    });
}

#[test]
fn an_intrinsic_that_is_not_on_the_list_never_reaches_the_host() {
    let calls = [("get.rounding", ""), ("amdgcn.s.getreg", "i32 1")];
    for (name, arguments) in calls {
        let ir = format!(
            "define amdgpu_kernel void @k(ptr addrspace(1) %o, i32 %x) {{
                %v = call i32 @llvm.{name}({arguments})
                store i32 %v, ptr addrspace(1) %o
                ret void
            }}"
        );
        let launch = Launch::new(&[1])
            .argument(Argument::buffer(&[0]))
            .argument(Argument::scalar(1));
        let error = run_ir("tahiti", &ir, &launch).unwrap_err();
        assert!(
            matches!(&error, RunError::Unsupported { what, .. } if what.contains(name)),
            "{error}"
        );
    }
}
