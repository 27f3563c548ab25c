//! Shaders for TeraScale, built in this process and read back by the disassembler.

#[path = "../../examples/shader.rs"]
#[allow(dead_code)]
mod example;

use radeon_target::codegen::{Codegen, Export, ShaderStage};
use radeon_target::inkwell::context::Context;
use radeon_target::{Chip, Isa};

use super::*;

#[test]
fn the_textured_pair_has_its_fetch_uniforms_and_exports_on_every_processor() {
    let mut chips: Vec<_> = Chip::all().filter(|it| it.isa() != Isa::Gcn).collect();
    chips.dedup_by_key(|chip| chip.processor());
    for chip in chips {
        let target = Codegen::new(&chip.into()).unwrap();
        let vertex = example::listing(&example::vertex(&target).unwrap()).unwrap();
        assert_has(
            &vertex,
            &[
                "(CB0:0-",
                "EXPORT_DONE POS[60], ",
                "EXPORT_DONE PARAM[0], R2.xyzw",
            ],
        );
        // Each element of the matrix meets the lane of the position that its column stands for.
        for (column, lane) in "xyzw".chars().enumerate() {
            for row in "xyzw".chars() {
                let operands = [format!("KC0[{column}].{row}"), format!("R1.{lane}")];
                let has_both = |line: &str| {
                    line.contains("MUL") && operands.iter().all(|it| line.contains(it))
                };
                assert!(
                    vertex.lines().any(has_both),
                    "{chip}: no {operands:?} in\n{vertex}"
                );
            }
        }
        assert_has(
            &example::listing(&example::pixel(&target).unwrap()).unwrap(),
            &[
                "SAMPLE R0.xyzw, R0.xyzw ",
                "NORMALIZED(xyzw)",
                "x: MUL_IEEE R1.x, KC0[0].x, R0.x",
                "w: MUL_IEEE R1.w, KC0[0].w, R0.w",
                "EXPORT_DONE PIXEL[0], R1.xyzw",
            ],
        );
    }
}

#[test]
fn the_last_of_each_number_is_encoded_and_the_next_is_refused() {
    let target = Codegen::new(&subtarget("rv770")).unwrap();
    let listing = |[texture, sampler, buffer, index, pixel]: [u32; 5]| {
        let context = Context::create();
        let module = target.module(&context, "ps");
        let register = context.f32_type().vec_type(4).into();
        let shader = target.add_shader(&module, "ps", ShaderStage::Pixel, &[register]);
        let builder = context.create_builder();
        builder.position_at_end(context.append_basic_block(shader, ""));
        let index = context.i32_type().const_int(index.into(), false);
        let at = target.build_uniform(&builder, buffer, index)?;
        let texel = target.build_texture_fetch(&builder, texture, sampler, at)?;
        target.build_export(&builder, Export::Pixel(pixel), texel)?;
        builder.build_return(None).unwrap();
        let directory = directory(&[]);
        std::fs::write(
            directory.path().join("ps.o"),
            target.compile(module)?.bytes(),
        )
        .unwrap();
        Ok::<_, Error>(run(directory.path(), &["disassemble", "ps.o"], 0))
    };
    let last = [255, 17, 15, 4095, 7];
    assert_has(
        &listing(last).unwrap(),
        &[
            "RESOURCE(255) SAMPLER(17)",
            "KC0(CB15:4064-4095)",
            "KC0[31].x",
            "PIXEL[7]",
        ],
    );
    for (place, what) in [
        "texture",
        "sampler",
        "constant buffer",
        "uniform",
        "render target",
    ]
    .into_iter()
    .enumerate()
    {
        let mut numbers = last;
        numbers[place] += 1;
        let error = listing(numbers).unwrap_err().to_string();
        assert_has(&error, &[what, &format!("0 to {}", last[place])]);
    }
}

#[test]
fn the_helpers_refuse_gcn_and_a_value_that_is_no_register() {
    let context = Context::create();
    let refusal = |device: &str, lanes: u32| {
        let target = Codegen::new(&subtarget(device)).unwrap();
        let module = target.module(&context, "vs");
        let shader = target.add_shader(&module, "vs", ShaderStage::Vertex, &[]);
        let builder = context.create_builder();
        builder.position_at_end(context.append_basic_block(shader, ""));
        let value = context.f32_type().vec_type(lanes).const_zero();
        target
            .build_export(&builder, Export::Position, value)
            .unwrap_err()
            .to_string()
    };
    assert_has(&refusal("tahiti", 4), &["descriptors", "possible on: r600"]);
    assert_has(&refusal("rv770", 2), &["not `<2 x float>`"]);
}

/// In this process, so that an abort of LLVM would end the tests.
#[test]
fn what_llvm_would_abort_on_or_get_wrong_is_an_error() {
    let sample = |name: &str, offset: &str, texture: &str| {
        format!(
            "%t = call <4 x float> @llvm.r600.{name}(<4 x float> %uv, i32 {offset}, i32 0, i32 0, \
             i32 {texture}, i32 0, i32 1, i32 1, i32 1, i32 1)"
        )
    };
    let also = |text: &str| format!("{text}\n%t = fneg <4 x float> %uv");
    let narrow = "%b = load i8, ptr addrspace(9) null\n%f = uitofp i8 %b to float
        %t = insertelement <4 x float> %uv, float %f, i32 0";
    let unaligned = "%p = getelementptr float, ptr addrspace(8) null, i32 %u
        %f = load float, ptr addrspace(8) %p
        %t = insertelement <4 x float> %uv, float %f, i32 0";
    for (body, reason, backend) in [
        (
            sample("tex", "0", "%u"),
            "the texture of `llvm.r600.tex` is no constant",
        ),
        (
            sample("texc", "%u", "0"),
            "the offset of `llvm.r600.texc` is no constant",
        ),
        (sample("tex", "16", "0"), "from -16 to 15"),
        (
            also("call void @llvm.r600.store.swizzle(<4 x float> %uv, i32 %u, i32 0)"),
            "the slot of",
        ),
        (
            also("call void @llvm.r600.store.stream.output(<4 x float> %uv, i32 0, i32 4, i32 15)"),
            "the stream of",
        ),
        (
            also("store <4 x float> %uv, ptr addrspace(9) null"),
            "constant buffer 1 is written",
        ),
    ]
    .map(|(body, reason)| (body, reason, Backend::Direct))
    .into_iter()
    .chain([
        (
            sample("txl", "0", "0"),
            "has no `llvm.r600.txl`",
            Backend::Llvm,
        ),
        (narrow.into(), "32-bit words", Backend::Llvm),
        (unaligned.into(), "aligned to 16 bytes", Backend::Llvm),
    ]) {
        let source = ll(&format!(
            "define amdgpu_ps void @ps(<4 x float> inreg %uv, <4 x i32> inreg %n) {{
                %u = extractelement <4 x i32> %n, i32 0
                {body}
                call void @llvm.r600.store.swizzle(<4 x float> %t, i32 0, i32 0)
                ret void
            }}"
        ));
        for device in ["rv770", "cypress"] {
            let target =
                Codegen::with_options(&subtarget(device), options().backend(backend)).unwrap();
            let error = target.compile_source(&source, Emit::Object).unwrap_err();
            assert_has(&error.to_string(), &[reason]);
        }
    }
}

/// LLVM puts both in one group, in vector slots, and reads them back from those.
#[test]
fn shifts_go_in_the_trans_slot_on_r600() {
    let source = ll("define amdgpu_ps void @ps(<4 x i32> inreg %in) {
        %a = extractelement <4 x i32> %in, i32 0
        %b = extractelement <4 x i32> %in, i32 1
        %left = shl i32 %a, 3
        %right = lshr i32 %b, 5
        %both = xor i32 %left, %right
        %float = bitcast i32 %both to float
        %out = insertelement <4 x float> zeroinitializer, float %float, i32 0
        call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
        ret void
    }");
    let directory = directory(&[]);
    let output = build(&source, "r600", on_llvm(), Emit::Object).unwrap();
    std::fs::write(directory.path().join("ps.o"), output.bytes()).unwrap();
    let listing = run(directory.path(), &["disassemble", "ps.o"], 0);
    let operands = |start: &str| {
        let (_, rest) = listing
            .split_once(start)
            .unwrap_or_else(|| panic!("{listing}"));
        Vec::from_iter(
            rest.split_whitespace()
                .take(3)
                .map(|it| it.trim_end_matches(',')),
        )
    };
    let (left, right, both) = (
        operands("t: LSHL_INT"),
        operands("t: LSHR_INT"),
        operands("XOR_INT"),
    );
    assert_eq!((left[1], right[1]), ("R0.x", "R0.y"), "{listing}");
    assert!(
        both[1..].contains(&left[0]) && both[1..].contains(&right[0]),
        "{listing}"
    );
}

/// `tests/builtins/intrinsics.rs` runs the same expansions as kernels.
#[test]
fn powers_are_not_left_to_llvms_back_end() {
    for call in [
        "@llvm.powi.f32.i32(float %x, i32 %n)",
        "@llvm.pow.f32(float %x, float %y)",
    ] {
        let shader = ll(&format!(
            "define amdgpu_ps void @p(<4 x float> inreg %v) {{
                %x = extractelement <4 x float> %v, i32 0
                %y = extractelement <4 x float> %v, i32 1
                %n = bitcast float %y to i32
                %r = call float {call}
                %o = insertelement <4 x float> %v, float %r, i32 0
                call void @llvm.r600.store.swizzle(<4 x float> %o, i32 0, i32 0)
                ret void
            }}"
        ));
        for device in ["r600", "rv770", "cypress", "cayman"] {
            assert!(!ir(&shader, device).contains("call float @llvm.pow"));
            let listing = text(build(&shader, device, options(), Emit::Assembly));
            assert_eq!(listing.contains("LOG"), !call.contains("powi"), "{listing}");
        }
    }
}
