//! Modules from the old toolchain, and from foreign ones.

use radeon_target::Dialect;
use radeon_target::codegen::Era;

use super::*;

/// As clang 3.1 wrote it, but for the `target` lines.
const OF_2012: &str = include_str!("of-2012.ll");

fn reads(space: u32, pointer: &str) -> String {
    let pointer = |space| {
        if pointer == "ptr" {
            format!("ptr addrspace({space})")
        } else {
            format!("i32 addrspace({space})*")
        }
    };
    let (out, table) = (pointer(1), pointer(space));
    format!(
        "define void @k({out} %o, {table} %c) {{\n %v = load i32, {table} %c\n store i32 %v, {out} %o\n ret void\n}}\n"
    )
}

fn with_layout(layout: impl std::fmt::Display, body: &str) -> Source {
    ll(&format!("target datalayout = \"{layout}\"\n{body}"))
}

#[test]
fn a_module_of_2012_compiles_for_both_families() {
    for (device, id, barrier) in [
        ("cypress", "r600.read.tidig.x", "r600.group.barrier"),
        ("SI", "amdgcn.workitem.id.x", "amdgcn.s.barrier"),
    ] {
        let layout = subtarget(device).data_layout(Dialect::Amdil);
        let ir = ir(
            &with_layout(
                layout,
                &format!("target triple = \"amdil-pc-amdopencl\"\n{OF_2012}"),
            ),
            device,
        );
        assert_has(
            &ir,
            &[
                "amdgpu_kernel void @k(",
                "ptr addrspace(4) %in",
                id,
                barrier,
                "\"32,32\"",
                "cmpxchg ptr addrspace(3)",
                ", 9",
            ],
        );
        assert!(
            !ir.contains("@first") && !ir.contains("addrspace(2)"),
            "{ir}"
        );
    }
}

#[test]
fn every_recorded_layout_is_taken_by_the_devices_of_its_width() {
    let golden: serde_json::Value =
        serde_json::from_str(include_str!("../data/golden/layouts.json")).unwrap();
    for layout in golden["layouts"].as_array().unwrap() {
        let is_wide = layout["id"]
            .as_str()
            .unwrap()
            .replace("fp64", "")
            .contains("64");
        let (own, other) = if is_wide {
            ("tahiti", "cypress")
        } else {
            ("cypress", "tahiti")
        };
        let source = with_layout(layout["string"].as_str().unwrap(), &reads(2, "typed"));
        assert_has(&ir(&source, own), &["load i32, ptr addrspace(4)"]);
        assert_has(
            &refused(&source, other, options(), Cause::ForeignTarget),
            &["sizes move"],
        );
    }
}

#[test]
fn bitcode_is_adapted_like_text() {
    let layout = subtarget("cypress").data_layout(Dialect::Amdil);
    let directory = directory(&[(
        "old.ll",
        &format!("target datalayout = \"{layout}\"\n{}", reads(2, "typed")),
    )]);
    finish(llvm_tool("llvm-as").arg(directory.path().join("old.ll")), 0);
    assert_has(
        &ir(&Source::file(directory.path().join("old.bc")), "cypress"),
        &["amdgpu_kernel", "load i32, ptr addrspace(4)"],
    );
}

#[test]
fn the_era_is_asked_for_where_the_module_does_not_show_it() {
    assert_has(
        &ir(&ll(&reads(4, "ptr")), "cypress"),
        &["load i32, ptr addrspace(4)"],
    );
    assert_has(
        &ir(&ll(&reads(2, "typed")), "cypress"),
        &["load i32, ptr addrspace(4)"],
    );
    for (source, right, wrong) in [
        (ll(&reads(2, "ptr")), Era::Amdil, Era::Modern),
        (ll(&reads(4, "typed")), Era::Modern, Era::Amdil),
    ] {
        assert_has(
            &refused(&source, "cypress", options(), Cause::AmbiguousEra),
            &["which era"],
        );
        assert_has(
            &text(build(&source, "cypress", options().era(right), Emit::Ir)),
            &["load i32, ptr addrspace(4)"],
        );
        assert_has(
            &refused(&source, "cypress", options().era(wrong), Cause::Unsupported),
            &["region"],
        );
    }
}

#[test]
fn a_forced_era_leaves_opencl_c_alone() {
    let source = cl("kernel void k(global int *o, constant int *c) { *o = *c; }");
    assert_has(
        &text(build(
            &source,
            "cypress",
            options().era(Era::Amdil),
            Emit::Ir,
        )),
        &["load i32, ptr addrspace(4)"],
    );
}

#[test]
fn offsets_follow_the_devices_layout_when_the_module_has_none() {
    let source = ll("define amdgpu_kernel void @k(ptr addrspace(1) %p) {
        %e = getelementptr ptr addrspace(1), ptr addrspace(1) %p, i32 100
        store i32 7, ptr addrspace(1) %e
        ret void
    }");
    assert_has(&ir(&source, "cypress"), &["i32 400"]);
    assert_has(&ir(&source, "tahiti"), &["i64 800"]);
}

#[test]
fn a_struct_of_pointers_that_have_shrunk_is_refused() {
    let body = "define void @k(ptr addrspace(1) %p) {
        %e = getelementptr { ptr addrspace(3), i32 }, ptr addrspace(1) %p, i32 0, i32 1
        store i32 7, ptr addrspace(1) %e
        ret void
    }";
    let source = with_layout(subtarget("SI").data_layout(Dialect::Amdil), body);
    assert_has(
        &refused(&source, "SI", options(), Cause::ForeignTarget),
        &["address space 3"],
    );
}

#[test]
fn old_built_in_names_find_libclc() {
    let source = ll(
        "define void @k(<4 x float> addrspace(1)* %o, float addrspace(2)* %c) {
        %id = call i32 @get_global_id(i32 0)
        %v = call <4 x float> @_Z6vload4jPKU3AS2f(i32 %id, float addrspace(2)* %c)
        store <4 x float> %v, <4 x float> addrspace(1)* %o
        ret void
    }
    declare i32 @get_global_id(i32)
    declare <4 x float> @_Z6vload4jPKU3AS2f(i32, float addrspace(2)*)",
    );
    assert_has(
        &ir(&source, "cypress"),
        &["r600.read.tgid.x", "float>, ptr addrspace(4)"],
    );
}

#[test]
fn broken_and_foreign_modules_are_refused() {
    let refusal = |text: &str, cause| refused(&ll(text), "cypress", options(), cause);
    assert_has(
        &refusal(
            "; a comment\ndefine void @k() {\n  frobnicate\n}",
            Cause::InvalidIr,
        ),
        &["k.ll:3", "frobnicate"],
    );
    assert_has(
        &refusal(
            "define void @k() {\n %a = add i32 %b, 1\n %b = add i32 %a, 1\n ret void\n}",
            Cause::InvalidIr,
        ),
        &["dominate"],
    );
    assert_has(
        &refusal("target datalayout = \"q\"", Cause::InvalidIr),
        &["data layout"],
    );
    assert_has(
        &refusal("target triple = \"x86_64-linux-gnu\"", Cause::ForeignTarget),
        &["x86_64", "r600--"],
    );
    assert_has(
        &refusal(
            &format!("@g = global {}", "[1 x ".repeat(100_000)),
            Cause::Input,
        ),
        &["256"],
    );
    let bitcode = build(&cl(STORE), "cypress", options(), Emit::Bitcode)
        .unwrap()
        .into_bytes();
    assert_has(
        &ir(&Source::memory("whole.bc", bitcode.clone()), "cypress"),
        &["store i32 7"],
    );
    for length in [4, 40, bitcode.len() / 2] {
        refused(
            &Source::memory("cut.bc", &bitcode[..length]),
            "cypress",
            options(),
            Cause::InvalidIr,
        );
    }
}

#[test]
fn the_triples_of_llvm_23_are_taken() {
    let body = "define amdgpu_kernel void @seven(ptr addrspace(1) %out) {
        store i32 7, ptr addrspace(1) %out
        ret void
    }";
    let module = |triple: &str| ll(&format!("target triple = \"{triple}\"\n{body}"));
    let expected = build(
        &module("amdgcn-amd-amdhsa"),
        "hawaii",
        options(),
        Emit::Object,
    )
    .unwrap();
    for triple in ["amdgpu7.01-amd-amdhsa", "amdgpu7-mesa-mesa3d", "amdgpu--"] {
        let output = build(&module(triple), "hawaii", options(), Emit::Object);
        assert_eq!(output.unwrap(), expected, "{triple}");
    }
    refused(
        &module("amdgpus--"),
        "hawaii",
        options(),
        Cause::ForeignTarget,
    );
}

#[test]
fn a_layout_may_differ_for_the_types_that_a_module_does_not_use() {
    for (specification, unused, used) in [
        ("i64:32", "i32", "i64"),
        ("i64:32", "double", "{ i8, [2 x i64] }"),
        ("i32:64", "i16", "i24"),
        ("f64:32", "i64", "double"),
        ("v96:32", "<4 x i32>", "<3 x float>"),
        ("p3:64:64", "ptr addrspace(1)", "{ ptr addrspace(3) }"),
        ("a:64", "[2 x i8]", "{ i8 }"),
    ] {
        for device in ["cypress", "tahiti"] {
            let layout = subtarget(device).data_layout(radeon_target::codegen::DIALECT);
            // An index is not in memory, so its type does not count.
            let copying = |ty| {
                let body = format!(
                    "define amdgpu_kernel void @k(ptr addrspace(1) %p) {{
                        %next = getelementptr {ty}, ptr addrspace(1) %p, i64 1
                        %value = load {ty}, ptr addrspace(1) %next
                        store {ty} %value, ptr addrspace(1) %p
                        ret void
                    }}"
                );
                with_layout(format!("{layout}-{specification}"), &body)
            };
            ir(&copying(unused), device);
            let error = refused(&copying(used), device, options(), Cause::ForeignTarget);
            assert_has(&error, &[specification]);
        }
    }
}
