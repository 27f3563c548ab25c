//! What the pipeline makes of a program with images, and says about it.

use radeon_target::Subtarget;
use radeon_target::abi::ArgumentKind;
use radeon_target::codegen::{BuildOptions, Cause, Emit, Error, Output, Severity, Source};

use crate::{assert_refused, compiler, options};

fn compile(source: &str, device: &str, features: &str, emit: Emit) -> Result<Output, Error> {
    let subtarget = Subtarget::new(device, features).unwrap();
    compiler(options()).compile(&Source::memory("k.cl", source), &subtarget, emit)
}

/// A kernel with `count` reads, none of which always follows another.
fn reads(count: usize, sampler: &str) -> String {
    let cases = (0..count)
        .map(|it| format!("case {it}: out[{it}] = get(image, {sampler}, at[{it}]); break;"));
    format!(
        "constant sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
         constant sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
         __attribute__((noinline)) float4 get(read_only image2d_t image, sampler_t sampler, float2 at) {{
             return read_imagef(image, sampler, at);
         }}
         kernel void k(global float4 *out, read_only image2d_t image, sampler_t given, constant float2 *at) {{
             switch (get_global_id(0)) {{ {} }}
         }}",
        cases.collect::<String>()
    )
}

#[test]
fn a_constant_sampler_folds_and_a_format_is_worked_out_once() {
    for device in ["cypress", "tahiti"] {
        let ir = |count, sampler| {
            let output = compile(&reads(count, sampler), device, "", Emit::Ir).unwrap();
            String::from_utf8(output.into_bytes()).unwrap()
        };
        let [one, six, linear, given] =
            [(1, "nearest"), (6, "nearest"), (1, "linear"), (1, "given")].map(|(n, it)| ir(n, it));
        // Only a mirrored coordinate is rounded to nearest.
        assert!(
            given.contains("llvm.rint") && !linear.contains("llvm.rint"),
            "{device}"
        );
        // The header's fetch, and one for a pixel however many are blended.
        let fetches = [&one, &linear, &given].map(|it| it.matches("= load <4 x i32>").count());
        assert_eq!(fetches, [2; 3], "{device}");
        // 0x3012 is the place of each component in `argb`.
        assert_eq!(
            [&one, &six].map(|it| it.matches("12306").count()),
            [1; 2],
            "{device}"
        );
    }
}

#[test]
fn a_note_and_the_description_name_the_images() {
    let source =
        "kernel void k(int n, read_only image3d_t in, sampler_t how, write_only image1d_t out) {
            write_imagef(out, n, read_imagef(in, how, (float4)n));
        }
        kernel void plain(global int *n) { *n = 0; }";
    for device in ["cypress", "tahiti"] {
        let output = compile(source, device, "", Emit::Clover).unwrap();
        let [note] = output.diagnostics() else {
            panic!("{:?}", output.diagnostics())
        };
        assert_eq!(
            (note.severity(), note.cause(), note.kernel()),
            (Severity::Note, Cause::Images, Some("k"))
        );
        assert!(
            note.message().contains("images `in`, `out` in a buffer")
                && note.message().contains("sampler `how`")
        );
        let object = output.describe().unwrap();
        let arguments = object.kernels()[0].layout().unwrap().arguments();
        use ArgumentKind::*;
        assert!(
            arguments
                .iter()
                .map(|it| it.kind())
                .eq([Value, Image, Sampler, Image])
        );
    }
}

#[test]
fn only_the_feature_announces_images() {
    let source = "kernel void k(global int *out
        #ifdef __IMAGE_SUPPORT__
            , read_only image2d_t image
        #endif
        ) { const sampler_t left_over = CLK_FILTER_NEAREST; *out = 1; }";
    for device in ["cedar", "tahiti"] {
        for (features, parameters) in [("", 1), ("+soft-images", 2)] {
            let object = compile(source, device, features, Emit::Object)
                .unwrap()
                .describe()
                .unwrap();
            assert_eq!(
                object.kernels()[0].layout().unwrap().arguments().len(),
                parameters
            );
        }
    }
    assert_refused(
        Subtarget::new("rv770", "+soft-images").unwrap().validate(),
        "asks for images",
    );
}

/// Clover binds global memory cached, so a binary is refused if it may read what it has written.
#[test]
fn writing_an_image_is_not_taken_for_writing_what_is_read() {
    let source = "kernel void k(write_only image2d_t out, read_only image2d_t in, global int *rows) {
        for (int y = 0; rows[y]; y++) write_imagei(out, (int2)(0, y), read_imagei(in, (int2)(0, rows[y])));
    }";
    let object = compile(source, "cypress", "", Emit::Clover)
        .unwrap()
        .describe()
        .unwrap();
    assert_eq!(object.kernels()[0].needs(), []);
}

#[test]
fn the_images_of_later_versions_are_refused_by_name() {
    let text =
        "kernel void k(read_write image2d_t image) { write_imagef(image, (int2)0, (float4)1); }";
    let source =
        Source::memory("k.cl", text).build_options(BuildOptions::parse("-cl-std=CL2.0").unwrap());
    let result = compiler(options()).compile(
        &source,
        &Subtarget::new("bonaire", "").unwrap(),
        Emit::Object,
    );
    assert_refused(result.map(drop), "is not an image function of OpenCL 1.2");
}
