//! What a refusal says, and the limits that a user can tighten.

use radeon_target::codegen::{BuildOptions, ErrorKind};
use radeon_target::inspect::CompiledObject;

use super::*;

const RECURSIVE: &str = "int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); } kernel void k(global int *o) { *o = fib(*o); }";

fn object(source: &Source, target: &str, options: Options) -> CompiledObject {
    CompiledObject::parse(
        build(source, target, options, Emit::Object)
            .unwrap()
            .bytes(),
    )
    .unwrap()
}

#[test]
fn every_obstacle_is_reported_with_its_kernel_and_line() {
    let source = cl("#pragma OPENCL EXTENSION cl_khr_fp64 : enable
        int missing(int);
        kernel void fine(global int *o) { *o = 1; }
        kernel void first(global int *o, global double *d) {
            o[1] = atomic_add(o, 1);
            d[0] *= d[1];
        }
        kernel void second(global int *o, global long *l) {
            *o = missing(*o);
            atom_add(l, 1L);
        }");
    let error = compiler(on_llvm())
        .check(&source, &subtarget("barts"))
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Refused);
    let found: Vec<_> = error
        .diagnostics()
        .iter()
        .filter_map(|one| Some((one.kernel()?, one.location()?.line(), one.cause())))
        .collect();
    assert_eq!(
        found,
        [
            ("first", 5, Cause::AtomicResult),
            ("first", 6, Cause::Doubles),
            ("second", 9, Cause::Undefined),
            ("second", 10, Cause::WideAtomics)
        ]
    );
    let doubles = error
        .diagnostics()
        .iter()
        .find(|one| one.cause() == Cause::Doubles)
        .unwrap();
    assert!(
        doubles.devices().any(|name| name == "cypress")
            && doubles.devices().all(|name| name != "barts")
    );
    assert_has(doubles.help().unwrap(), &["+soft-fp64"]);
    assert_eq!(doubles.location().unwrap().file(), "k.cl");
}

#[test]
fn what_the_optimiser_removes_is_no_obstacle() {
    let source = cl("int missing(int); int unused(int n) { return missing(n); }
        int sum(int n, int s) { return n ? sum(n - 1, s * 3 + n) : s; }
        kernel void k(global int *o) { int ignored = atomic_add(o, 1); int big[4096]; big[7] = 1; o[1] = sum(o[2], big[7]); }");
    assert_eq!(object(&source, "cedar", options()).kernels().len(), 1);
}

#[test]
fn local_memory_is_counted_for_each_kernel_against_its_chip() {
    let kernel = |name, words| {
        format!(
            "kernel void {name}(global int *o) {{ local int t[{words}]; t[o[0]] = 1; barrier(1); o[1] = t[o[2]]; }}\n"
        )
    };
    let two = cl(&(kernel("a", 8192) + &kernel("b", 8000)));
    assert_eq!(
        object(&two, "cypress", options()).kernels()[0].local_memory(),
        32768
    );
    let on_cayman = refused(&two, "cayman", options(), Cause::LocalMemory);
    assert_has(&on_cayman, &["`a`", "32768", "32640", "cypress"]);
    assert!(!on_cayman.contains("`b`"));
    assert_has(
        &refused(
            &two,
            "bonaire",
            options().max_local_memory(32000),
            Cause::LocalMemory,
        ),
        &["`a`", "cap is 32000"],
    );
}

#[test]
fn private_arrays_leave_local_memory_alone_under_a_cap() {
    let source = cl(
        "kernel void k(global int *o) { int t[20]; for (int i = 0; i < o[0]; i++) t[o[i]] = i; o[1] = t[o[2]]; }",
    );
    assert_eq!(
        object(&source, "cypress", options().max_local_memory(0)).kernels()[0].local_memory(),
        0
    );
}

#[test]
fn registers_can_be_capped() {
    let source = cl(
        "kernel void k(global float16 *o) { int i = get_global_id(0); o[i] = o[i + 1] * o[i + 2]; }",
    );
    for device in ["cypress", "tahiti"] {
        let used = object(&source, device, options()).kernels()[0].registers();
        assert!(
            object(&source, device, options().max_registers(used)).kernels()[0].registers() <= used
        );
        assert_has(
            &refused(
                &source,
                device,
                on_llvm().max_registers(2),
                Cause::Registers,
            ),
            &["`k`", "cap is 2"],
        );
    }
}

#[test]
fn running_out_of_registers_is_a_refusal() {
    let source = cl("kernel void k(volatile global int *o) { int t[700];
        _Pragma(\"unroll\") for (int i = 0; i < 700; i++) t[i] = o[i];
        _Pragma(\"unroll\") for (int i = 0; i < 700; i++) o[i] = t[699 - i]; }");
    assert_has(
        &refused(&source, "cypress", on_llvm(), Cause::Registers),
        &["`k`", "tahiti"],
    );
}

#[test]
fn recursion_can_be_forbidden() {
    assert_eq!(
        object(&cl(RECURSIVE), "tahiti", options()).functions(),
        ["fib"]
    );
    assert_has(
        &refused(
            &cl(RECURSIVE),
            "tahiti",
            options().forbid_recursion(true),
            Cause::Recursion,
        ),
        &["`fib`"],
    );
}

#[test]
fn undefined_symbols_need_a_relocatable_object() {
    let source = cl(
        "int elsewhere(int); int offered(int n) { return n + 1; } kernel void k(global int *o) { *o = elsewhere(*o); }",
    );
    assert_has(
        &refused(&source, "tahiti", options(), Cause::Undefined),
        &["`elsewhere`"],
    );
    let relocatable = object(&source, "tahiti", options().relocatable(true));
    assert_eq!(
        (relocatable.undefined_symbols(), relocatable.functions()),
        (&["elsewhere".to_owned()][..], &["offered".to_owned()][..])
    );
    refused(
        &source,
        "cypress",
        options().relocatable(true),
        Cause::Undefined,
    );
}

#[test]
fn an_error_of_the_back_end_is_no_success() {
    let source = cl("kernel void k() { __asm volatile(\"no_such_instruction\"); }");
    assert_has(
        &refused(&source, "tahiti", options(), Cause::Backend),
        &["instruction"],
    );
}

#[test]
fn libraries_are_linked_in_any_order_and_must_match() {
    let library = |text| {
        Source::memory(
            "library.bc",
            build(
                &cl(text),
                "cypress",
                options().relocatable(true),
                Emit::Bitcode,
            )
            .unwrap()
            .into_bytes(),
        )
    };
    let base = library("int base(int n) { return n * 3; }");
    let top = ll(
        "declare i32 @base(i32)\ndefine i32 @top(i32 %n) {\n %m = call i32 @base(i32 %n)\n ret i32 %m\n}",
    );
    let linked = || options().library(&base).unwrap().library(&top).unwrap();
    let ir = text(build(
        &cl("int top(int); kernel void k(global int *o) { *o = top(14); }"),
        "cypress",
        linked(),
        Emit::Ir,
    ));
    assert_has(&ir, &["store i32 42"]);
    let mismatch = cl("float top(float); kernel void k(global float *o) { *o = top(1); }");
    assert_has(
        &refused(&mismatch, "cypress", linked(), Cause::Link),
        &["`top`", "float (float)", "i32 (i32)"],
    );
}

#[test]
fn requests_that_cannot_be_met_are_refused() {
    for target in ["barts +fp64", "cypress +64BitPtr", "tahiti +mwgs-2-64-64"] {
        refused(&cl(STORE), target, options(), Cause::Request);
    }
    let legacy = Subtarget::legacy("cypress", "").unwrap();
    assert_has(
        &compiler(options())
            .check(&cl(STORE), &legacy)
            .unwrap_err()
            .to_string(),
        &["Subtarget::new"],
    );
    for bad in [
        "-o /dev/null",
        "-target x86_64",
        "-D",
        "'open",
        "-cl-no-such",
        "-cl-std=CL1.3",
        "-cl-std=",
        "-cl-mad-enable=1",
    ] {
        assert_eq!(
            BuildOptions::parse(bad).unwrap_err().kind(),
            ErrorKind::Refused,
            "{bad}"
        );
    }
    let unknown = cl(STORE).build_options(BuildOptions::parse("-fno-such").unwrap());
    assert_has(
        &refused(&unknown, "cypress", options(), Cause::Source),
        &["-fno-such"],
    );
}

#[test]
fn inlining_that_would_explode_is_refused_at_once() {
    let levels: String = (1..40)
        .map(|n| {
            format!(
                "int f{n}(int x) {{ return f{0}(x) * f{0}(x + 1); }}\n",
                n - 1
            )
        })
        .collect();
    let source = cl(&format!(
        "int f0(int x) {{ return x; }}\n{levels}kernel void k(global int *o) {{ *o = f39(*o); }}"
    ));
    assert_has(
        &refused(&source, "cypress", options(), Cause::Input),
        &["limit", "loop"],
    );
}

#[test]
fn what_no_back_end_has_is_named() {
    let kernel = |body| {
        ll(&format!(
            "define amdgpu_kernel void @k(ptr addrspace(1) %o, float %x) {{\n{body}\nret void\n}}"
        ))
    };
    let bodies = [
        (
            "%y = fpext float %x to fp128\nstore fp128 %y, ptr addrspace(1) %o",
            "fp128",
        ),
        ("call void @llvm.trap()", "trap"),
    ];
    for (body, name) in bodies {
        assert_has(
            &refused(&kernel(body), "cypress", options(), Cause::Unsupported),
            &[name, "help"],
        );
    }
}

#[test]
fn a_source_that_asks_about_wide_atomics_gets_the_truth() {
    let source = cl("#ifdef cl_khr_int64_extended_atomics
        kernel void with() {}
        #else
        kernel void without() {}
        #endif");
    assert_has(&ir(&source, "cypress"), &["@without("]);
    assert_has(&ir(&source, "tahiti"), &["@with("]);
}
