//! Which back end gets a program when none is asked for.

use radeon_target::codegen::{Codegen, Era};
use radeon_target::inkwell::context::Context;

use super::*;

/// A module whose kernel has `body`, and stores its `%r` of the type `ty`.
fn module(others: &str, body: &str, ty: &str) -> Source {
    ll(&format!(
        "{others}
        define amdgpu_kernel void @k(ptr addrspace(1) %o, i32 %n, <4 x float> %v) {{
            {body}
            store {ty} %r, ptr addrspace(1) %o
            ret void
        }}"
    ))
}

const SQUARE: &str = "%r = mul i32 %n, %n";

fn with_table(contents: &str) -> Source {
    let body = "%p = getelementptr i8, ptr addrspace(4) @t, i32 %n
        %r = load i8, ptr addrspace(4) %p";
    module(
        &format!("@t = addrspace(4) constant {contents}"),
        body,
        "i8",
    )
}

#[track_caller]
fn assert_goes_to(backend: Backend, source: &Source, options: Options) {
    let object = |options: Options| {
        let output = build(source, "cypress", options.era(Era::Modern), Emit::Object);
        output.unwrap_or_else(|error| panic!("{source:?}: {error}"))
    };
    let (chosen, asked) = (object(options.clone()), object(options.backend(backend)));
    assert!(chosen.bytes() == asked.bytes(), "{source:?}");
}

#[test]
fn kernels_go_to_the_direct_back_end() {
    let empty_assembly = format!("call void asm sideeffect \"\", \"~{{memory}}\"()\n{SQUARE}");
    let annotated = "%r = call i32 @llvm.annotation.i32.p0(i32 %n, ptr null, ptr null, i32 1)";
    let wide = "%w = load i2048, ptr addrspace(1) %o\n%r = uitofp i2048 %w to float";
    for source in [
        cl(STORE),
        module("define void @unused() { ret void }", SQUARE, "i32"),
        module("define amdgpu_ps void @p() { ret void }", SQUARE, "i32"),
        module("", &empty_assembly, "i32"),
        module("", annotated, "i32"),
        module("", wide, "float"),
        with_table("[2 x <2 x i4>] [<2 x i4> <i4 1, i4 2>, <2 x i4> <i4 3, i4 4>]"),
        with_table("[4 x i8] c\"many\"\n@other = alias [4 x i8], ptr addrspace(4) @t"),
        with_table("ptr addrspace(1) inttoptr (i32 64 to ptr addrspace(1))"),
    ] {
        assert_goes_to(Backend::Direct, &source, options());
    }
}

#[test]
fn other_kinds_of_module_go_to_llvms() {
    let comment = format!("call void asm sideeffect \"; here\", \"\"()\n{SQUARE}");
    let product = "%r = call float @llvm.r600.dot4(<4 x float> %v, <4 x float> %v)";
    let fixed = "%r = call i32 @llvm.smul.fix.i32(i32 %n, i32 %n, i32 3)";
    let buffer = "%r = load i32, ptr addrspace(9) inttoptr (i32 16 to ptr addrspace(9))";
    for source in [
        module("define amdgpu_gs void @p() { ret void }", SQUARE, "i32"),
        module("", &comment, "i32"),
        module("", product, "float"),
        module("", fixed, "i32"),
        module("", buffer, "i32"),
    ] {
        assert_goes_to(Backend::Llvm, &source, options());
    }
    for source in [
        module("define void @offered() { ret void }", SQUARE, "i32"),
        with_table("[4 x i8] c\"many\""),
    ] {
        assert_goes_to(Backend::Llvm, &source, options().relocatable(true));
    }
}

#[test]
fn the_optimiser_does_not_choose() {
    let search = cl(include_str!("../data/regressions/search-loop.cl"));
    let removed = "%r = call i32 @llvm.smul.fix.i32(i32 %n, i32 0, i32 3)";
    for source in [
        ll(&ir(&search, "cypress")),
        search,
        module("", removed, "i32"),
    ] {
        assert_goes_to(Backend::Direct, &source, options());
    }
    let kept = module("", &removed.replace("i32 0", "i32 %n"), "i32");
    assert_goes_to(Backend::Llvm, &ll(&ir(&kept, "cypress")), options());
}

#[test]
fn a_refusal_says_why_it_is_llvms() {
    let counted = "%r = atomicrmw add ptr addrspace(1) %o, i32 %n monotonic";
    let source = module("define amdgpu_gs void @p() { ret void }", counted, "i32");
    let refusal = refused(&source, "cedar", options(), Cause::AtomicResult);
    assert_has(&refusal, &["LLVM's back end", "`p`, which is no kernel"]);
}

/// Each of these ends the process in LLVM's back end.
#[test]
fn no_kernel_ends_the_caller() {
    let target = Codegen::with_options(&subtarget("cypress"), options().era(Era::Modern)).unwrap();
    let check = |source| target.check(&target.load(&Context::create(), &source)?);
    check(cl(include_str!("../data/direct/loop-continue-segv.cl"))).unwrap();
    for (body, ty) in [
        ("%r = call ptr @llvm.returnaddress(i32 0)", "ptr"),
        ("%r = load volatile i32, ptr addrspace(24) null", "i32"),
    ] {
        let error = check(module("", body, ty)).unwrap_err();
        assert!(error.causes().eq([Cause::Unsupported]), "{error}");
    }
}
