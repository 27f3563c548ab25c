//! Shaders, in the cases that tests/mesa cannot get from Mesa's compiler. Results follow the manuals.

use std::sync::Mutex;
use std::time::Duration;

use radeon_target::abi::{Addressing, ChannelOrder, ChannelType, Filter, Image, ImageType};
use radeon_target::emulate::RunError;
use radeon_target::isa::terascale::{Instruction, Section};
use radeon_target::simulate::{
    Draw, Export, Exports, SamplerState, Shader, ShaderStage, Simulator, Texture,
};

use super::bench::short;
use super::builder;
use super::garbage::plausible;
use crate::support::{assert_has, subtarget};

const CHIPS: [&str; 4] = ["r600", "rv770", "cypress", "cayman"];

/// Exports R1 as the colour.
pub const COLOUR: &str = "EXPORT_DONE RW_GPR=1 SRC_SEL=1672";

/// Exports R1 as the position and R2 as parameter 0.
pub const VERTEX: &str = "EXPORT_DONE TYPE=1 ARRAY_BASE=60 RW_GPR=1 SRC_SEL=1672
                      EXPORT_DONE TYPE=2 RW_GPR=2 SRC_SEL=1672";

/// `body` is in the form of [`short`]. `TEX` stands for the generation's texture clause.
pub fn code(chip: &str, body: &str) -> Vec<u8> {
    let set = subtarget(chip).instruction_set();
    let end = ["NOP END_OF_PROGRAM", "END"][usize::from(set.has("END"))];
    let text = short(&format!("{body}\n{end}"));
    let lines = text.lines().map(str::trim).filter(|it| !it.is_empty());
    let lines = lines.map(|line| {
        let (name, rest) = line.split_at(line.find([' ', ':']).unwrap_or(line.len()));
        let name = if name == "TEX" && set.has("TC") {
            "TC"
        } else {
            name
        };
        format!("{name} BARRIER{rest}\n")
    });
    builder::program(set, &lines.collect::<String>())
}

#[allow(clippy::result_large_err)]
fn run(chip: &str, stage: ShaderStage, body: &str, draw: &Draw) -> Result<Exports, RunError> {
    let code = code(chip, body);
    Simulator::new().run_shader(&Shader::new("s", stage, &code), &subtarget(chip), draw)
}

/// R1 of each pixel.
#[track_caller]
fn colours(chip: &str, body: &str, draw: &Draw) -> Vec<[f32; 4]> {
    let exports = run(chip, ShaderStage::Pixel, &format!("{body}\n{COLOUR}"), draw);
    let exports = exports.unwrap_or_else(|error| panic!("{chip} {body}: {error}"));
    let words = exports.get::<f32>(Export::Pixel(0)).unwrap();
    words.as_chunks().0.to_vec()
}

/// R1.x of each pixel.
#[track_caller]
fn reds(chip: &str, body: &str, draw: &Draw) -> Vec<f32> {
    colours(chip, body, draw).iter().map(|it| it[0]).collect()
}

#[track_caller]
fn error(chip: &str, stage: ShaderStage, body: &str, draw: &Draw) -> String {
    run(chip, stage, body, draw).expect_err(body).to_string()
}

/// A row of pixels that have these values in every channel of R2, and 0 in R1.
fn row(values: &[f32]) -> Draw {
    let vectors = Vec::from_iter(values.iter().flat_map(|&it| [it; 4]));
    let draw = Draw::pixels(values.len() as u32, 1).register(1, &[0f32; 4]);
    draw.register(2, &vectors)
}

/// Two levels, whose texels are 1 and 2.
fn with_texture(draw: Draw) -> Draw {
    let level = |side: u32, value: f32| {
        let image = Image::new(
            ImageType::Image2d,
            &[side; 2],
            ChannelOrder::R,
            ChannelType::Float,
        );
        let texels = value.to_le_bytes().repeat((side * side) as usize);
        image.unwrap().with_pixels(&texels).unwrap()
    };
    let texture = Texture::with_levels(vec![level(2, 1.0), level(1, 2.0)]).unwrap();
    let sampler = SamplerState::new(Addressing::Repeat, Filter::Nearest);
    draw.texture(0, texture).sampler(0, sampler)
}

/// The fields of a texture instruction from R2 to R1.
const FROM_R2: &str = "SRC_GPR=2 SRC_SEL=1672 DST_GPR=1 DST_SEL=1672 NORMALIZED=15";

#[test]
fn pixels_come_back_row_by_row_from_waves_of_every_width() {
    for chip in CHIPS.into_iter().chain(["rv610", "rv730"]) {
        let draw = Draw::pixels(37, 5).position(1).constants(0, &[0f32, 9.0]);
        let got = colours(chip, "ALU KCACHE_MODE0=1: ADD 1.z 1.x 128.y", &draw);
        let centres = (0..37 * 5).map(|it| [it % 37, it / 37].map(|it| it as f32 + 0.5));
        let wanted = Vec::from_iter(centres.map(|[x, y]| [x, y, x + 9.0, 1.0]));
        assert_eq!(got, wanted, "{chip}");
    }
}

#[test]
fn attributes_arrive_with_the_call_of_the_fetch_shader() {
    for chip in CHIPS {
        let draw = Draw::vertices(70).register(1, &[1f32, 2.0, 3.0, 4.0]);
        let body = format!("ALU: MOV 2.x 0.x, MOV 2.y 1.y\nCALL_FS\n{VERTEX}");
        let exports = run(chip, ShaderStage::Vertex, &body, &draw).unwrap();
        let positions = exports.get::<f32>(Export::Position).unwrap();
        assert_eq!(positions, [1.0, 2.0, 3.0, 4.0].repeat(70));
        let early = exports.get::<u32>(Export::Parameter(0)).unwrap();
        assert_eq!(early[4 * 69], 69);
        assert!(f32::from_bits(early[1]).is_nan());
    }
}

#[test]
fn helper_pixels_and_discarded_ones_keep_their_quads_gradients() {
    for chip in CHIPS {
        // The last column's neighbour is a helper pixel, and the first pixel is discarded.
        let body = format!(
            "ALU: MUL 2.x 3.x 3.x; KILLGT _.x 249 3.x
             ALU: ADD 2.x 2.x 2.x
             TEX VALID_PIXEL_MODE: GET_GRADIENTS_H {FROM_R2}
             {COLOUR}"
        );
        let exports = run(
            chip,
            ShaderStage::Pixel,
            &body,
            &Draw::pixels(3, 1).position(3),
        )
        .unwrap();
        let words = exports.get::<f32>(Export::Pixel(0)).unwrap();
        assert_eq!(
            [0, 1, 2].map(|it| exports.is_discarded(it)),
            [true, false, false]
        );
        assert_eq!(
            [words[4], words[8]],
            [2.0 * (2.25 - 0.25), 2.0 * (12.25 - 6.25)]
        );
        assert!(words[0].is_nan());
        assert_eq!(exports.image(0).unwrap().pixels()[..16], [0; 16]);
    }
}

#[test]
fn whole_quad_mode_computes_for_inactive_neighbours() {
    for chip in CHIPS {
        // Only the second pixel takes the branch, which doubles R2.
        let gradient = |mode: &str| {
            let body = format!(
                "ALU_PUSH_BEFORE: PRED_SETGT _.x 2.x 249 UPDATE_EXEC_MASK
                 ALU {mode}: ADD 2.x 2.x 2.x
                 TEX: GET_GRADIENTS_H {FROM_R2}
                 POP POP_COUNT=1 ADDR=4"
            );
            reds(chip, &body, &row(&[1.0, 5.0]))
        };
        assert_eq!(gradient("WHOLE_QUAD_MODE"), [0.0, 10.0 - 2.0]);
        assert_eq!(gradient(""), [0.0, 10.0 - 1.0]);
    }
}

#[test]
fn valid_pixel_mode_leaves_discarded_pixels_out() {
    for chip in CHIPS {
        // The first pixel is discarded, and the second shows whether it has executed `middle`.
        let has_run = |middle: &str| {
            let body = format!(
                "ALU: KILLGT _.x 249 2.x
                 {middle}
                 TEX: GET_GRADIENTS_H {FROM_R2}"
            );
            reds(chip, &body, &row(&[0.0, 1.0]))[1] == 0.0
        };
        for wrapped in [
            "PUSH ADDR=2 MODE \n ALU_POP_AFTER: MOV 2.x 249",
            "PUSH ADDR=2 \n PUSH ADDR=3 \n POP ADDR=4 POP_COUNT=1 MODE \n ALU_POP_AFTER: MOV 2.x 249",
            "LOOP_START_DX10 ADDR=5 MODE \n ALU: MOV 2.x 249 \n LOOP_BREAK ADDR=4 \n LOOP_END ADDR=2",
            "TEX MODE: GET_GRADIENTS_H DST_GPR=2 DST_SEL=4093",
        ] {
            assert!(has_run(&wrapped.replace("MODE", "")), "{chip} {wrapped}");
            assert!(
                !has_run(&wrapped.replace("MODE", "VALID_PIXEL_MODE")),
                "{chip} {wrapped}"
            );
        }
    }
}

#[test]
fn only_a_valid_pixel_faults_on_a_stray_read() {
    let draw = Draw::pixels(2, 1).register(2, &[0u32, 0, 0, 0, 9, 0, 0, 0]);
    let draw = draw.constants(0, &[7f32; 4]);
    let fetch = "TC: FETCH SRC_GPR=2 DST_GPR=1 DST_SEL=1672 CONST_FIELDS";
    let discarding = format!("ALU: KILLNE_INT _.x 2.x 248\n{fetch}");
    assert_eq!(reds("cypress", &discarding, &draw)[0], 7.0);
    assert_has(
        &error("cypress", ShaderStage::Pixel, fetch, &draw),
        &[
            "shader `s`, pixel (1, 0)",
            "offset 144 in constant buffer 0",
        ],
    );
}

#[test]
fn the_constant_file_is_indexed_by_each_channel_of_ar_and_by_the_loop() {
    let constants = Vec::from_iter((0..1024).map(|it| it as f32));
    for chip in ["r600", "rv770"] {
        let draw = row(&[2.6, -1.5, 250.0]).constants(0, &constants);
        let body = "ALU: MOVA _.y 2.x, MOVA_FLOOR _.z 2.x; \
                    MOV 1.x 266.y[] INDEX_MODE=1; MOV 1.y 266.y[] INDEX_MODE=2; MOV 1.z 511.w";
        let got = colours(chip, body, &draw);
        assert_eq!(got[0][..3], [53.0, 49.0, 1023.0]);
        assert_eq!(got[1][..2], [37.0, 33.0]);
        assert!(got[2][0].is_nan());

        // Three rounds, from 4 in steps of 2.
        let body = "LOOP_START ADDR=3 CF_CONST=5
                    ALU: ADD 1.x 1.x 256.x[] INDEX_MODE=4
                    LOOP_END ADDR=1 CF_CONST=5";
        let draw = draw.loop_constant(5, 3 | 4 << 12 | 2 << 24);
        assert_eq!(reds(chip, body, &draw), [16.0 + 24.0 + 32.0; 3]);
    }
}

#[test]
fn r600_and_r700_have_their_own_angles_shifts_and_branches() {
    let sine = |chip| reds(chip, "ALU: SIN 1.x 2.x", &row(&[0.25, 4.0]));
    assert_eq!([sine("r600")[0], sine("rv770")[0]], [0.25f32.sin(), 1.0]);
    for chip in ["r600", "rv770"] {
        assert!(sine(chip)[1].is_nan());
        let counts = row(&[31, 32].map(f32::from_bits));
        let shifted = reds(chip, "ALU: LSHL_INT 1.x 250 2.x", &counts);
        assert!(shifted[0].to_bits() == 1 << 31 && shifted[1].is_nan());

        let body = "ALU_ELSE_AFTER: PRED_SETGT _.x 2.x 249 UPDATE_EXEC_MASK
                    ALU_POP_AFTER: MULADD_IEEE_M4 1.x 2.x 2.x 249";
        assert_eq!(reds(chip, body, &row(&[0.5, 2.0])), [5.0, 0.0]);
        let body = "JUMP ADDR=2 COND=2 CF_CONST=3 \n ALU: MOV 1.x 249";
        let taken = |bits| reds(chip, body, &row(&[0.0]).boolean_constants(bits))[0];
        assert_eq!([taken(8), taken(7)], [1.0, 0.0]);
    }
}

#[test]
fn a_fetch_shader_finds_its_registers_by_their_semantics() {
    for (chip, clause, buffer) in [("rv770", "VTX", 161), ("cayman", "TC", 1)] {
        // As on the Wii U, the floats are big-endian.
        let fetch = format!("SEMANTIC BUFFER={buffer} FORMAT=30 ENDIAN=2 DST_SEL=2824");
        let text = format!(
            "{clause}: {fetch} SEMANTIC_ID=7; {fetch} SEMANTIC_ID=3 OFFSET=8; {fetch} SEMANTIC_ID=99\nRETURN"
        );
        let floats = Vec::from_iter((0..8).map(|it| (it as f32).to_bits().swap_bytes()));
        let draw = Draw::vertices(2)
            .fetch_shader(&code(chip, &text))
            .semantics(&[3, 7]);
        let body = format!("CALL_FS\n{VERTEX}");
        assert_has(
            &error(chip, ShaderStage::Vertex, &body, &draw),
            &[
                "vertex 0: uses vertex buffer 1, which is not bound",
                "SEMANTIC",
            ],
        );
        let exports = run(
            chip,
            ShaderStage::Vertex,
            &body,
            &draw.vertex_buffer(1, &floats, 16),
        );
        let got = |export| exports.as_ref().unwrap().get::<f32>(export).unwrap();
        assert_eq!(
            got(Export::Position),
            [2.0, 3.0, 0.0, 1.0, 6.0, 7.0, 0.0, 1.0]
        );
        assert_eq!(got(Export::Parameter(0))[4..], [4.0, 5.0, 0.0, 1.0]);
    }
}

#[test]
fn exports_go_in_bursts_with_swizzles_and_constants() {
    for chip in CHIPS {
        let body = "EXPORT RW_GPR=1 ARRAY_BASE=6 BURST_COUNT=1 SRC_SEL=3883
                    EXPORT_DONE RW_GPR=2 ARRAY_BASE=61 SRC_SEL=4088";
        let exports = run(chip, ShaderStage::Pixel, body, &row(&[0.5])).unwrap();
        let all = [Export::Pixel(6), Export::Pixel(7), Export::Depth];
        assert_eq!(Vec::from_iter(exports.list()), all);
        let [_, second, depth] = all.map(|it| exports.get::<f32>(it).unwrap());
        assert_eq!(second[..3], [0.5, 1.0, 0.0]);
        assert!(second[3].is_nan() && depth[0] == 0.5);
        assert_eq!(all.map(|it| it.to_string().parse()), all.map(Ok));
    }
}

#[test]
fn stored_gradients_and_a_bias_choose_the_level() {
    for chip in ["rv770", "cypress"] {
        let level = |clause: &str, right| reds(chip, clause, &with_texture(row(&[0.0, right])))[0];
        let kept = format!("TEX: KEEP_GRADIENTS SRC_GPR=2 DST_SEL=4095; SAMPLE_G {FROM_R2}");
        assert_eq!([level(&kept, 0.25), level(&kept, 1.0)], [1.0, 2.0]);
        assert_eq!(level(&format!("TEX: SAMPLE_LZ {FROM_R2}"), 1.0), 1.0);
        assert_eq!(
            level(&format!("TEX: SAMPLE_LZ {FROM_R2} LOD_BIAS=16"), 1.0),
            2.0
        );
        assert_eq!(
            level(&format!("TEX: SAMPLE {FROM_R2} LOD_BIAS=96"), 1.0),
            1.0
        );
    }
}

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

#[test]
fn one_pixel_is_traced_and_all_are_profiled() {
    let code = code("rv770", &format!("ALU: ADD 1.x 1.x 1.y\n{COLOUR}"));
    let steps = Mutex::new(String::new());
    let simulator = Simulator::new().profile();
    let simulator = simulator.trace([9, 8, 0], |step| {
        *steps.lock().unwrap() += &format!("{step}\n")
    });
    let (shader, draw) = (
        Shader::new("s", ShaderStage::Pixel, &code),
        Draw::pixels(10, 10),
    );
    simulator
        .run_shader(&shader, &subtarget("rv770"), &draw.position(1))
        .unwrap();
    assert_has(
        &steps.lock().unwrap(),
        &["R1.x = 0x41900000", "PIXEL[0].y = 0x41080000"],
    );
    assert_eq!(serde_json::json!(simulator.profiles()["s"])["waves"], 2);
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
