//! What shaders compute.

use std::sync::Mutex;

use super::*;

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
