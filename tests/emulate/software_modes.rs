//! When the pipeline does floating point in software, and what it says.

use radeon_target::Subtarget;
use radeon_target::codegen::{Cause, Emit, Error, Source};
use radeon_target::emulate::{Argument, Launch};

use crate::support::{FAMILIES, compiler, run_ir, with_emulator};

/// The notes on emulation, from compiling to an object.
fn notes(device: &str, features: &str, name: &str, program: &str) -> Result<Vec<String>, Error> {
    let output = compiler().compile(
        &Source::memory(name, program),
        &Subtarget::new(device, features).unwrap(),
        Emit::Object,
    )?;
    let notes = output
        .diagnostics()
        .iter()
        .filter(|note| note.cause() == Cause::Emulated);
    Ok(notes
        .map(|note| note.message().split(" is ").next().unwrap().into())
        .collect())
}

fn kernel(ty: &str, expression: &str) -> String {
    let pragma = if ty.starts_with("half") {
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable"
    } else {
        ""
    };
    format!("{pragma}\nkernel void k(global {ty} *v, {ty} x, {ty} y) {{ *v = {expression}; }}")
}

#[test]
fn doubles_are_emulated_where_the_silicon_has_them_or_on_request() {
    let source = kernel(
        "double",
        "sqrt(x / y) * x + fma(x, y, *v) - floor(fmin(x, y)) + (float)(y) + (long)x",
    );
    for (device, features) in [
        ("cypress", ""),
        ("cayman", ""),
        ("cedar", "+soft-fp64"),
        ("barts", "+soft-fp64"),
    ] {
        assert_eq!(
            notes(device, features, "k.cl", &source).unwrap(),
            ["double arithmetic"],
            "{device}"
        );
    }
    assert!(notes("tahiti", "", "k.cl", &source).unwrap().is_empty());
    for (device, features) in [("cedar", ""), ("cypress", "-fp64")] {
        let error = notes(device, features, "k.cl", &source).unwrap_err();
        assert!(
            error.causes().all(|cause| cause == Cause::Doubles),
            "{error}"
        );
    }
}

#[test]
fn halves_and_fma_are_emulated_only_where_the_back_end_lacks_them() {
    let (half, fma) = (
        kernel("half3", "sqrt(x / y) * x - rint(y)"),
        kernel("float2", "fma(x, y, *v)"),
    );
    assert_eq!(
        notes("cedar", "", "k.cl", &half).unwrap(),
        ["half arithmetic"]
    );
    assert_eq!(
        notes("cedar", "", "k.cl", &fma).unwrap(),
        ["`fma` on floats"]
    );
    assert!(notes("tahiti", "", "k.cl", &half).unwrap().is_empty());
    assert!(notes("cypress", "", "k.cl", &fma).unwrap().is_empty());
    assert!(
        notes("cedar", "", "k.cl", &kernel("float", "x * y + *v"))
            .unwrap()
            .is_empty()
    );
}

#[test]
fn what_has_no_routine_is_refused_by_name() {
    let ir = |operation| {
        format!(
            "define amdgpu_kernel void @k(ptr addrspace(1) %v, double %x) {{\n%r = {operation}\nstore double %r, ptr addrspace(1) %v\nret void\n}}"
        )
    };
    for (name, program, refused) in [
        (
            "k.ll",
            ir("atomicrmw fadd ptr addrspace(1) %v, double %x monotonic"),
            "`atomicrmw`",
        ),
        (
            "k.ll",
            ir("uitofp i128 ptrtoint (ptr @k to i128) to double"),
            "converting i128",
        ),
    ] {
        let message = notes("cypress", "", name, &program)
            .unwrap_err()
            .to_string();
        assert!(message.contains(refused), "{message}");
    }
}

#[test]
fn ir_gets_the_same_routines() {
    let ir = "define amdgpu_kernel void @k(ptr addrspace(1) %v, ptr addrspace(1) %f, <2 x double> %x, float %a) {
          %q = fdiv <2 x double> <double 1.0, double -2.0>, %x
          %m = call <2 x double> @llvm.maximum.v2f64(<2 x double> %q, <2 x double> <double 0.25, double 0.25>)
          store <2 x double> %m, ptr addrspace(1) %v
          %r = call float @llvm.fma.f32(float %a, float %a, float -1.0)
          store float %r, ptr addrspace(1) %f
          ret void
        }";
    let a = 1.0 + 2f32.powi(-13);
    let launch = Launch::new(&[1])
        .argument(Argument::buffer(&[0f64; 2]))
        .argument(Argument::buffer(&[0f32]))
        .argument(Argument::value(&[3f64, f64::NAN]))
        .argument(Argument::scalar(a));
    let outputs = run_ir("cypress", ir, &launch).unwrap();
    assert!(
        matches!(outputs.buffer::<f64>(0).unwrap()[..], [third, nan] if third == 1.0 / 3.0 && nan.is_nan())
    );
    assert_eq!(outputs.buffer::<f32>(1).unwrap(), [a.mul_add(a, -1.0)]);
    assert_eq!(
        notes("cedar", "+soft-fp64", "k.ll", ir).unwrap(),
        ["double arithmetic", "`fma` on floats"]
    );
}

#[test]
fn whole_kernels_compile_and_agree_with_native_doubles() {
    let source = include_str!("software.cl");
    for device in ["cypress", "cayman"] {
        assert_eq!(
            notes(device, "", "k.cl", source).unwrap(),
            ["double arithmetic", "half arithmetic"]
        );
    }
    let input: Vec<_> = (1..=16).map(|i| f64::from(i) / 7.0).collect();
    let [software, native] = FAMILIES.map(|device| {
        with_emulator(device, "", "k.cl", source, |emulator, _| {
            ["escape", "attract", "indexed", "wide", "halves", "chain"].map(|kernel| {
                let launch = Launch::new(&[8])
                    .kernel(kernel)
                    .argument(Argument::buffer(&input));
                emulator.run(&launch).unwrap().buffer::<f64>(0).unwrap()
            })
        })
    });
    assert_eq!(software, native);
    assert!(!software.contains(&input));
}
