//! Exports on any path, missing ones, and what a stage may not do.

use radeon_target::codegen::{Backend, Cause, Options};
use radeon_target::simulate::{Draw, Export};
use test_support::assert_has;

use super::{CHIPS, compile, compile_with, draw, listing, pixel_shader, row};

fn export(value: &str, slot: u32, kind: u32) -> String {
    format!("call void @llvm.r600.store.swizzle(<4 x float> {value}, i32 {slot}, i32 {kind})\n")
}

fn shader(stage: &str, body: &str) -> String {
    format!(
        "define amdgpu_{stage} void @s(<4 x float> inreg %in, <4 x float> inreg %other) {{\n{body}\nret void\n}}"
    )
}

#[test]
fn exports_in_branches_end_once_with_both_back_ends() {
    let body = format!(
        "%x = extractelement <4 x float> %in, i32 0
        %bright = fcmp ogt float %x, 0.5
        br i1 %bright, label %plain, label %doubled
        plain:
        {}ret void
        doubled:
        %twice = fadd <4 x float> %in, %in
        {}{}",
        export("%in", 0, 0),
        export("%twice", 0, 0),
        export("%in", 1, 0)
    );
    let pixels =
        row(&[[1f32, 2.0, 3.0, 4.0], [0.25, 5.0, 6.0, 7.0]].map(|it| it.map(f32::to_bits)));
    for device in CHIPS {
        for backend in [Backend::Direct, Backend::Llvm] {
            let object = compile_with(
                Options::new().backend(backend),
                &shader("ps", &body),
                device,
            )
            .unwrap();
            assert_eq!(listing(&object).matches("EXPORT_DONE").count(), 1);
            let exports = draw(&object, device, &pixels);
            let colours = |target| exports.get::<f32>(Export::Pixel(target)).unwrap();
            assert_eq!(colours(0), [1.0, 2.0, 3.0, 4.0, 0.5, 10.0, 12.0, 14.0]);
            assert_eq!(colours(1)[4..], [0.25, 5.0, 6.0, 7.0]);
        }
    }
}

#[test]
fn a_missing_type_of_export_gets_one_that_writes_nothing() {
    for device in CHIPS {
        for (text, added, run) in [
            (shader("ps", ""), "PIXEL[0]", Draw::pixels(2, 2)),
            (
                shader("vs", &export("%in", 60, 1)),
                "PARAM[0]",
                Draw::vertices(3),
            ),
            (
                shader("vs", &export("%in", 5, 2)),
                "POS[60]",
                Draw::vertices(3),
            ),
        ] {
            let object = compile(&text, device);
            assert_has(
                &listing(&object),
                &[&format!("EXPORT_DONE {added}, R0.____")],
            );
            // The simulator faults unless each type is ended.
            draw(&object, device, &run);
        }
    }
}

#[test]
fn what_a_stage_cannot_do_is_refused_by_name() {
    let derivative = format!(
        "%d = call <4 x float> @llvm.r600.ddx(<4 x float> %in{})\n{}",
        ", i32 0".repeat(9),
        export("%d", 60, 1)
    );
    let id = |call: &str| {
        pixel_shader(
            "declare i32 @_Z14get_local_sizej(i32)",
            &format!("%r = call i32 {call}"),
        )
    };
    for (text, words) in [
        (
            shader("ps", &export("%in", 60, 1)),
            "a pixel shader exports a position to slot 60",
        ),
        (shader("ps", &export("%in", 8, 0)), "slots 0 to 7"),
        (
            shader("vs", &export("%in", 0, 0)),
            "a vertex shader exports a pixel",
        ),
        (
            shader("vs", &export("%in", 32, 2)),
            "exports a parameter to slot 32",
        ),
        (
            shader("vs", "call void @llvm.r600.kill(float -1.0)"),
            "a vertex shader calls `llvm.r600.kill`",
        ),
        (
            shader("vs", &derivative),
            "a vertex shader calls `llvm.r600.ddx`",
        ),
        (
            id("@llvm.r600.read.tgid.x()"),
            "a work-group's id, which only kernels have",
        ),
        (
            id("@_Z14get_local_sizej(i32 0)"),
            "the size of a work-group, which only kernels have",
        ),
        (
            shader("ps", "call void @llvm.r600.group.barrier()"),
            "a barrier, which only kernels have",
        ),
    ] {
        for device in ["rv770", "cypress"] {
            let error = compile_with(Options::new(), &text, device).unwrap_err();
            assert!(error.causes().eq([Cause::Unsupported]), "{error}");
            assert_has(&error.to_string(), &[words]);
        }
    }
}

/// A driver loads these as it did those of LLVM's back end.
#[test]
fn objects_state_the_registers_and_streams_that_llvms_do() {
    let stream =
        "call void @llvm.r600.store.stream.output(<4 x float> %other, i32 4, i32 2, i32 7)\n";
    let kill = "%x = extractelement <4 x float> %in, i32 0\ncall void @llvm.r600.kill(float %x)\n";
    for text in [
        shader(
            "vs",
            &(export("%other", 60, 1) + stream + &export("%other", 0, 2)),
        ),
        shader("ps", &(export("%other", 0, 0) + &export("%in", 61, 0))),
        shader("ps", &(kill.to_owned() + &export("%other", 0, 0))),
    ] {
        for device in CHIPS {
            let [ours, llvms] = [Backend::Direct, Backend::Llvm].map(|backend| {
                let object = compile_with(Options::new().backend(backend), &text, device).unwrap();
                let words = object.kernels()[0]
                    .register_words()
                    .iter()
                    .map(|it| (it.address(), it.value()));
                let listing = listing(&object);
                let mut shared = Vec::from_iter(
                    listing
                        .lines()
                        .filter(|it| it.contains("MEM_STREAM") || it.contains("CALL_FS")),
                );
                shared
                    .iter_mut()
                    .for_each(|it| *it = it.split(" BARRIER").next().unwrap());
                (
                    Vec::from_iter(words),
                    shared.join("\n").replace("R0.", "R1."),
                )
            });
            assert_eq!(ours, llvms, "{device}: {text}");
        }
    }
}
