//! What each rewrite for LLVM's back ends leaves in the IR and in the machine code.

use radeon_target::codegen::BuildOptions;

use super::*;

#[track_caller]
fn ir(source: &Source, target: &str) -> String {
    text(build(source, target, on_llvm(), Emit::Ir))
}

#[track_caller]
fn assembly(source: &Source, target: &str) -> String {
    text(build(source, target, on_llvm(), Emit::Assembly))
}

fn lines<'a>(text: &'a str, part: &str) -> Vec<&'a str> {
    text.lines()
        .filter(|line| line.contains(part))
        .map(str::trim)
        .collect()
}

fn opencl_2(text: &str) -> Source {
    cl(text).build_options(BuildOptions::parse("-cl-std=CL2.0").unwrap())
}

#[test]
fn a_global_atomic_gets_the_address_that_a_store_gets() {
    for body in [
        "*p = 3;",
        "atomic_add(p, 3);",
        "atomic_inc(p);",
        "atomic_xchg(p, 3);",
        "atomic_cmpxchg(p, 3, 4);",
    ] {
        let code = assembly(
            &cl(&format!("kernel void k(global int *p) {{ {body} }}")),
            "cypress",
        );
        assert_has(&code, &["MEM_RAT", "2(2.802597e-45)"]);
        let readers = lines(&code, "KC0[2].Y");
        assert!(
            !readers.is_empty() && readers.iter().all(|line| line.starts_with("LSHR")),
            "{code}"
        );
    }
}

#[test]
fn emitted_ir_keeps_byte_addresses_and_compiles_to_the_same_code() {
    let source = cl("kernel void k(global int *p) { atomic_add(p + 1, 3); }");
    assert_eq!(
        lines(&assembly(&ll(&ir(&source, "cypress")), "cypress"), "T0"),
        lines(&assembly(&source, "cypress"), "T0")
    );
}

#[test]
fn constant_tables_are_read_from_the_code_buffer_and_arguments_are_not() {
    let tables =
        "constant int A[8] = {1, 2, 3, 4, 5, 6, 7, 9}, B[8] = {11, 2, 13, 4, 15, 6, 17, 9};
                  typedef struct { int word[400]; } Big; constant Big big[2] = {{{1, 2, 3}}, {{4}}};";
    let bodies = [
        ("for (int i = 0; i < n; i++) s += A[i] * s + 1;", "#2"),
        (
            "for (constant int *p = A; p != A + n; p++) s += *p * s + 1;",
            "#2",
        ),
        ("s = (n > 3 ? A : B)[n];", "#2"),
        ("int a = A[n], b = B[n / 2]; s = n > 3 ? a : b;", "#2"),
        ("*(global Big *)(o + 1) = big[n];", "#2"),
        ("int a = q[n], b = q[n / 2]; s = n > 3 ? a : b;", "#1"),
    ];
    for (body, buffer) in bodies {
        let code = assembly(
            &cl(&format!(
                "{tables} kernel void k(global int *o, constant int *q, int n) {{ int s = 0; {body} *o = s; }}"
            )),
            "cypress",
        );
        let reads = lines(&code, "VTX_READ");
        assert!(
            !reads.is_empty() && reads.iter().all(|read| read.ends_with(buffer)),
            "{body}: {reads:?}"
        );
    }
    let either = cl(&format!(
        "{tables} kernel void k(global int *o, constant int *q, int n) {{ *o = (n ? A : q)[n]; }}"
    ));
    assert_has(
        &refused(&either, "cypress", on_llvm(), Cause::Unsupported),
        &["table", "tahiti"],
    );
}

#[test]
fn a_struct_argument_is_read_where_it_lies() {
    let code = assembly(
        &cl(
            "typedef struct { int a, b; } S; kernel void k(global int *o, S s, int z) { *o = s.b - z; }",
        ),
        "cypress",
    );
    // The arguments start at KC0[2].Y, a word each.
    assert_has(&code, &["KC0[2].W, KC0[3].X"]);
    assert!(!code.contains("VTX_READ"), "{code}");
}

#[test]
fn gcn_reads_launch_sizes_from_the_dispatch_packet() {
    let source = cl("kernel void k(global int *o) { *o = get_local_size(1) + get_num_groups(0); }");
    assert!(!ir(&source, "tahiti").contains("llvm.r600"));
    assert_has(
        &assembly(&source, "tahiti"),
        &["enable_sgpr_dispatch_ptr = 1"],
    );
}

#[test]
fn a_fence_keeps_the_order_of_accesses() {
    let source = cl(
        "kernel void k(local int *p) { p[1] = 1; mem_fence(CLK_LOCAL_MEM_FENCE); p[0] = 2; write_mem_fence(CLK_LOCAL_MEM_FENCE); p[1] = 3; }",
    );
    assert_eq!(lines(&ir(&source, "cypress"), "store volatile").len(), 3);
    assert_eq!(lines(&assembly(&source, "cypress"), "LDS_WRITE").len(), 3);
}

#[test]
fn generic_pointers_are_traced_through_calls_loops_and_comparisons() {
    let source = opencl_2(
        "__attribute__((noinline)) int sum(volatile int *p, volatile int *end) { int s = 0; while (p && p != end) s += *p++; return s; }
         kernel void k(global int *o, local int *l, int n) { int t[3] = {n, 2, 3}; *o = sum(o, o + n) + sum(l, l + n) + sum(t, t + n); }",
    );
    for device in ["cypress", "tahiti"] {
        let ir = ir(&source, device);
        assert!(!ir.contains("addrspacecast"), "{ir}");
        assert_has(
            &ir,
            &[
                "volatile i32, ptr addrspace(1)",
                "volatile i32, ptr addrspace(3)",
                "volatile i32, ptr addrspace(5)",
            ],
        );
    }
}

#[test]
fn chains_of_float_choices_compile_even_when_nothing_is_poison() {
    for ty in ["float", "float4"] {
        let source = cl(&format!(
            "kernel void k(global {ty} *o, {ty} a, {ty} b, {ty} c) {{ {ty} m = a > b ? b : a; *o = m > c ? c : m; }}"
        ));
        assert!(lines(&assembly(&source, "bonaire"), "v_cndmask_b32").len() >= 2);
    }
}

#[test]
fn only_the_local_reads_that_are_used_remain() {
    let bodies = [
        ("(void)*(volatile local int *)p;", 0),
        ("*o = ((volatile local int4 *)p)->y;", 1),
        ("long v = *p; if (n) { o[n] = 1; o[o[1]] = v; }", 1),
    ];
    for (body, reads) in bodies {
        let source = cl(&format!(
            "kernel void k(global int *o, local long *p, int n) {{ {body} }}"
        ));
        let code = assembly(&source, "cedar");
        assert_eq!(lines(&code, "LDS_READ_RET").len(), reads, "{code}");
    }
}

#[test]
fn vectors_of_bits_go_through_memory_as_integers() {
    let source = ll("define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(1) %p) {
        %bits = load <64 x i1>, ptr addrspace(1) %p, align 8
        %some = shufflevector <64 x i1> %bits, <64 x i1> <i1 0, BITS>, <8 x i32> <i32 40, i32 64, i32 64, i32 64, i32 64, i32 64, i32 64, i32 65>
        store <8 x i1> %some, ptr addrspace(1) %o
        ret void
    }".replace("BITS", &["i1 1"; 63].join(", ")).as_str());
    assert_has(
        &ir(&source, "cypress"),
        &["load i64", "lshr i64", ", 40", "-128", "store i8"],
    );
}

#[test]
fn a_kernel_may_call_another() {
    let source = cl(
        "kernel void inner(global int *o) { *o = 41; } kernel void outer(global int *o) { inner(o + 1); }",
    );
    for device in ["cypress", "tahiti"] {
        assert_eq!(lines(&ir(&source, device), "store i32 41").len(), 2);
    }
}

#[test]
fn odd_intrinsics_compile() {
    let source = ll("define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(3) %l, float %x, i32 %n) {
        call void @llvm.memmove.p1.p3.i32(ptr addrspace(1) %o, ptr addrspace(3) %l, i32 %n, i1 false)
        %y = call float @llvm.canonicalize.f32(float %x)
        store float %y, ptr addrspace(1) %o
        ret void
    }");
    assert_has(
        &ir(&source, "cedar"),
        &["llvm.memcpy.p1.p3.i32", "fmul float %x, 1.0"],
    );
    assert_has(
        &assembly(
            &cl("kernel void k(global float *o) { *o = native_exp2(*o); }"),
            "cedar",
        ),
        &["EXP_IEEE"],
    );
}

#[test]
fn an_empty_loop_on_one_path_gets_an_exit() {
    let source = cl("kernel void k(global int *o, int n) { while (n == 3); *o = 1; }");
    for device in ["cedar", "cayman"] {
        assert_has(
            &assembly(&source, device),
            &["LOOP_START", "LOOP_BREAK", "MEM_RAT"],
        );
    }
    let endless = cl("kernel void k() { for (;;); }");
    assert_has(
        &refused(&endless, "cedar", on_llvm(), Cause::Unsupported),
        &["no exit"],
    );
}
