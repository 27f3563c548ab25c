//! The intrinsics that stand for one instruction give what they give with LLVM's back end.

use std::fmt::Write;

use radeon_target::codegen::{Backend, Options};

use super::{ITEMS, results};
use crate::{GCN, ir_for};

/// The result's type, and a call. `%i`, `%f` and `%d` differ between work-items, and `%n` does not.
#[rustfmt::skip]
const CALLS: &[(&str, &str)] = &[
    ("float", "rcp(float %f)"), ("double", "rcp(double %d)"),
    ("float", "rsq(float %f)"), ("double", "rsq(double %d)"),
    ("float", "rsq.clamp(float %f)"), ("double", "rsq.clamp(double %d)"),
    ("float", "sqrt(float %f)"), ("double", "sqrt(double %d)"),
    ("float", "fract(float %f)"), ("double", "fract(double %d)"),
    ("float", "frexp.mant(float %f)"), ("double", "frexp.mant(double %d)"),
    ("i32", "frexp.exp(float %f)"), ("i32", "frexp.exp(double %d)"),
    ("i1", "class(float %f, i32 %i)"), ("i1", "class(double %d, i32 %i)"),
    ("float", "div.fixup(float %f, float %g, float 3.0)"),
    ("double", "div.fixup(double %d, double %d, double 3.0)"),
    ("float", "div.fmas(float %f, float %g, float 3.0, i1 %c)"),
    ("double", "div.fmas(double %d, double %d, double 3.0, i1 %c)"),
    ("double", "trig.preop(double %d, i32 1)"),
    ("float", "rcp.legacy(float %f)"), ("float", "rsq.legacy(float %f)"),
    ("float", "exp2(float %f)"), ("float", "log(float %f)"), ("float", "log.clamp(float %f)"),
    ("float", "sin(float %f)"), ("float", "cos(float %f)"),
    ("float", "fmed3(float %f, float %g, float 3.0)"),
    ("float", "fmul.legacy(float %f, float %g)"),
    ("float", "fmad.ftz(float %f, float %g, float 3.0)"),
    ("float", "cubeid(float %f, float %g, float 3.0)"), ("float", "cubema(float %f, float %g, float 3.0)"),
    ("float", "cubesc(float %f, float %g, float 3.0)"), ("float", "cubetc(float %f, float %g, float 3.0)"),
    ("i32", "cvt.pk.u8.f32(float %f, i32 1, i32 %i)"),
    ("i32", "sad.u8(i32 %i, i32 %n, i32 %id)"), ("i32", "sad.hi.u8(i32 %i, i32 %n, i32 %id)"),
    ("i32", "sad.u16(i32 %i, i32 %n, i32 %id)"), ("i32", "msad.u8(i32 %i, i32 %n, i32 %id)"),
    ("i32", "lerp(i32 %i, i32 %n, i32 %id)"), ("i32", "alignbyte(i32 %i, i32 %n, i32 %id)"),
    ("i32", "ubfe(i32 %i, i32 %id, i32 %n)"), ("i32", "sbfe(i32 %i, i32 %n, i32 %id)"),
    ("i32", "sffbh(i32 %i)"), ("i32", "sffbh(i32 %n)"),
    ("i32", "mbcnt.lo(i32 %i, i32 %n)"), ("i32", "mbcnt.hi(i32 -1, i32 %id)"),
    ("i32", "readfirstlane(i32 %i)"), ("i64", "ballot(i1 %c)"), ("i64", "ballot(i1 true)"),
    ("i32", "wavefrontsize()"),
];

#[test]
fn each_agrees_with_llvms_back_end() {
    let mut text = String::from(
        "define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
          %id = call i32 @llvm.r600.read.tidig.x()
          %i = mul i32 %id, -1640531535
          %c = icmp slt i32 %i, 0
          %g = uitofp i32 %id to float
          %f = call float @llvm.fma.f32(float %g, float 0.375, float -3.0)
          %d = fpext float %f to double\n",
    );
    for (row, (ty, call)) in CALLS.iter().enumerate() {
        writeln!(
            text,
            "%r{row} = call {ty} @llvm.amdgcn.{call}
            %to{row} = getelementptr [{ITEMS} x i64], ptr addrspace(1) %out, i32 {row}, i32 %id
            store {ty} %r{row}, ptr addrspace(1) %to{row}"
        )
        .unwrap();
    }
    text += "ret void }";
    let words = 2 * ITEMS as usize;
    for device in GCN {
        let [ours, theirs] = [Backend::Direct, Backend::Llvm].map(|backend| {
            let (source, options) = (ir_for(device, &text), Options::new().backend(backend));
            results(&source, device, options, &vec![0; words * CALLS.len()])
        });
        for (call, (ours, theirs)) in CALLS
            .iter()
            .zip(ours.chunks(words).zip(theirs.chunks(words)))
        {
            assert_eq!(ours, theirs, "{call:?} on {device}");
        }
    }
}
