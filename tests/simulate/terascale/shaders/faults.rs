//! Wrong code, wrong draws and random bytes.

use std::time::Duration;

use radeon_target::isa::terascale::{Instruction, Section};

use super::*;
use crate::terascale::garbage::plausible;

#[test]
fn what_a_card_would_get_wrong_is_a_fault() {
    use ShaderStage::{Pixel, Vertex};
    let sample = format!("TEX: SAMPLE {FROM_R2}");
    let indexed = "ALU: MOVA_INT _.x 248; MOV 1.x[] 249; MOV 2.x 1.x[]";
    let set = "TEX: SET_GRADIENTS_H DST_SEL=4095; SET_GRADIENTS_V DST_SEL=4095";
    for (chip, stage, body, wanted) in [
        (
            "rv770",
            Pixel,
            "EXPORT",
            "ends without an EXPORT_DONE PIXEL",
        ),
        (
            "rv770",
            Pixel,
            "EXPORT_DONE \n EXPORT ARRAY_BASE=1",
            "already executed an EXPORT_DONE",
        ),
        (
            "rv770",
            Pixel,
            "EXPORT_DONE ARRAY_BASE=8",
            "there is no PIXEL[8]",
        ),
        (
            "rv770",
            Pixel,
            "EXPORT_DONE TYPE=1 ARRAY_BASE=60",
            "no export of this type",
        ),
        (
            "rv770",
            Vertex,
            "EXPORT_DONE TYPE=1 ARRAY_BASE=60",
            "without an EXPORT_DONE PARAM",
        ),
        (
            "rv770",
            Vertex,
            "ALU: KILLE _.x 248 248",
            "a vertex shader cannot have KILLE",
        ),
        (
            "rv770",
            Pixel,
            "CALL_FS",
            "a pixel shader cannot have CALL_FS",
        ),
        (
            "rv770",
            Vertex,
            &sample,
            "gradients, which only pixels have",
        ),
        (
            "rv770",
            Pixel,
            &format!("{sample} RESOURCE=4"),
            "uses texture 4, which is not bound",
        ),
        (
            "rv770",
            Pixel,
            &format!("{sample} SAMPLER=2"),
            "uses sampler 2, which is not bound",
        ),
        ("rv770", Pixel, "VTX: SAMPLE", "only a texture clause"),
        (
            "rv770",
            Pixel,
            "VTX: FETCH FORMAT=13",
            "uses fetch buffer 0, which is not bound",
        ),
        (
            "rv770",
            Pixel,
            &format!("{set}\nTEX: SAMPLE_G"),
            "no SET_GRADIENTS_H precedes it",
        ),
        (
            "rv770",
            Pixel,
            "ALU: MOV 1.x 257.x",
            "offset 16 in constant buffer 0",
        ),
        (
            "rv770",
            Pixel,
            "ALU: MOVA_INT _.y 248; MOV 2.x 1.x[]",
            "has not loaded",
        ),
        ("rv770", Pixel, indexed, "an idle group must follow"),
        ("r600", Pixel, indexed, "only MOVA_GPR_INT"),
        ("rv730", Pixel, indexed, "ends without"),
        (
            "rv770",
            Vertex,
            "MEM_STREAM0",
            "another stage of the pipeline, is not simulated",
        ),
        (
            "cypress",
            Pixel,
            "ALU: INTERP_LOAD_P0 1.x 450.x",
            "uses parameter 2, which is not bound",
        ),
        (
            "cypress",
            Pixel,
            "LOOP_START_DX10 ADDR=2 \n LOOP_END ADDR=1",
            "time limit",
        ),
    ] {
        let draw = if stage == Pixel {
            row(&[0.0])
        } else {
            Draw::vertices(1)
        };
        let limit = Duration::from_millis(if wanted == "time limit" { 10 } else { 60_000 });
        let draw = with_texture(draw).constants(0, &[0; 4]).time_limit(limit);
        assert_has(&error(chip, stage, body, &draw), &[wanted]);
    }
}

#[test]
fn a_shader_gets_only_the_resources_that_it_states() {
    let code = code(
        "rv770",
        &format!("CALL_FS \n MEM_SCRATCH COMP_MASK=1 \n {VERTEX}"),
    );
    let shader = Shader::new("s", ShaderStage::Vertex, &code);
    let run =
        |shader| Simulator::new().run_shader(&shader, &subtarget("rv770"), &Draw::vertices(1));
    run(shader.clone().registers(3).stack_entries(1).scratch(4)).unwrap();
    for (shader, wanted) in [
        (shader.clone().registers(2), "R2 is used"),
        (shader.clone().stack_entries(0), "stack overflow"),
        (shader.scratch(0), "scratch memory"),
    ] {
        assert_has(&run(shader).unwrap_err().to_string(), &[wanted]);
    }
}

#[test]
fn a_draw_that_does_not_suit_the_shader_is_refused() {
    let pixels = || Draw::pixels(2, 2);
    for (draw, wanted) in [
        (Draw::pixels(0, 4), "1 to 16777216 pixels, not 0"),
        (Draw::pixels(u32::MAX, u32::MAX), "1 to 16777216 pixels"),
        (Draw::vertices(1), "the draw is for a vertex shader"),
        (
            pixels().register(1, &[0f32; 8]),
            "register 1 is given 32 bytes",
        ),
        (pixels().register(128, &[0f32; 4]), "no register 128"),
        (pixels().constants(16, &[0f32]), "no constant buffer 16"),
        (pixels().buffer(256, &[0f32], 4), "no resource 256"),
        (
            pixels().fetch_shader(&[]),
            "only vertices have a fetch shader",
        ),
    ] {
        assert_has(
            &error("rv770", ShaderStage::Pixel, COLOUR, &draw),
            &[wanted],
        );
    }
    let shader = Shader::new("s", ShaderStage::Pixel, &[]);
    let error = Simulator::new().run_shader(&shader, &subtarget("tahiti"), &pixels());
    assert_has(
        &error.unwrap_err().to_string(),
        &["only the shaders of TeraScale"],
    );

    let image = |side| {
        Image::new(
            ImageType::Image2d,
            &[side, 4],
            ChannelOrder::R,
            ChannelType::Float,
        )
    };
    let levels = Vec::from_iter([8, 4].map(|it| image(it).unwrap()));
    assert_has(
        &Texture::with_levels(levels).unwrap_err().to_string(),
        &["level 1", "4x2"],
    );
    assert!(Texture::cube(vec![image(4).unwrap()]).is_err() && Texture::cube(Vec::new()).is_err());
}

/// `GARBAGE_ROUNDS` asks for a longer run.
#[test]
fn any_shader_ends_in_exports_or_a_fault() {
    let rounds = std::env::var("GARBAGE_ROUNDS").map_or(300, |it| it.parse().unwrap());
    let (mut random, mut finished) = (fastrand::Rng::with_seed(8), 0);
    for chip in CHIPS {
        let set = subtarget(chip).instruction_set();
        let all = Vec::from_iter(
            set.instructions()
                .flat_map(|it| Instruction::new(set.encoding(), it)),
        );
        let body = "NOP \n NOP \n ALU: MOVA_INT _.x 248; NOP -; NOP - \n NOP \n TEX: SAMPLE_LZ";
        let odd = [
            f32::NAN,
            f32::INFINITY,
            -1e30,
            1e30,
            -0.0,
            0.5,
            f32::from_bits(2),
        ];
        for round in 0..rounds {
            let (stage, exports, draw) = match round % 2 {
                0 => (
                    ShaderStage::Pixel,
                    COLOUR,
                    Draw::pixels(3, 1).parameter(0, [[1.0; 4]; 3]),
                ),
                _ => (ShaderStage::Vertex, VERTEX, Draw::vertices(3)),
            };
            let mut code = code(chip, &format!("{body}\n{exports}"));
            let end = code.len();
            let (control, alu) = (Section::Control, Section::Alu);
            for (at, section) in [(0, control), (8, control), (24, control), (40, control)]
                .into_iter()
                .chain([(end - 40, alu), (end - 32, alu), (end - 16, Section::Fetch)])
            {
                if random.u8(..4) == 0 {
                    let blanks =
                        Vec::from_iter(all.iter().copied().filter(|it| it.section() == section));
                    let bytes = plausible(&mut random, &blanks).encode();
                    code.splice(at..at + bytes.len(), bytes);
                }
            }
            let values = Vec::from_iter((0..12).map(|_| random.choice(odd).unwrap()));
            let mut draw = with_texture(draw)
                .register(0, &values)
                .constants(0, &values);
            if round % 4 == 1 {
                draw = draw.fetch_shader(&code[8 * random.usize(..4)..]);
            }
            let (shader, draw) = (
                Shader::new("s", stage, &code),
                draw.time_limit(Duration::from_millis(20)),
            );
            match Simulator::new().run_shader(&shader, &subtarget(chip), &draw) {
                Ok(_) => finished += 1,
                Err(RunError::ShaderFault { .. } | RunError::InvalidDraw { .. }) => {}
                Err(other) => panic!("{code:x?} on {chip}: {other}"),
            }
        }
    }
    assert!(finished > rounds / 2, "only {finished} ran to their end");
}
