use radeon_target::isa::LineKind;

use super::{assembler, unverified};
use crate::terascale::{lines, set_of};

/// The listing of what a text assembles to, which is verified.
fn listed(chip: &str, text: &str) -> Vec<String> {
    let code = assembler(chip).code(text).unwrap();
    let lines = lines(set_of(chip), &code).into_iter();
    let shown = lines.filter(|it| it.kind != LineKind::Clause);
    shown
        .map(|it| {
            format!(
                "{}{}",
                it.slot.map_or(String::new(), |it| format!("{it}: ")),
                it.text
            )
        })
        .collect()
}

#[test]
fn clauses_labels_and_literals_are_laid_out() {
    let text = "
        LOOP_START_DX10 done
    again:
        ALU_PUSH_BEFORE
            0 y: MOV R1.y, 2.5
              x: ADD_INT R1.x, R1.x, -1
              t: MULLO_INT R1.z, R1.x, 0x40200000
            1 x: PRED_SETE_INT ____, PV.x, -7 UPDATE_EXEC_MASK
        POP POP_COUNT(1)
        TC BARRIER
            FETCH R2.x___, R1.x BUFFER(1)
        LOOP_END again
    done:
        END_OF_PROGRAM
        .program
        NOP BARRIER END_OF_PROGRAM";
    let expected = [
        "LOOP_START_DX10 .L0028",
        ".L0008:",
        "ALU_PUSH_BEFORE .L0030 COUNT(6)",
        "POP .L0018 POP_COUNT(1)",
        ".L0018:",
        "TC .L0060 COUNT(1) BARRIER",
        "LOOP_END .L0008",
        ".L0028:",
        "NOP BARRIER END_OF_PROGRAM",
        "x: ADD_INT R1.x, R1.x, M_1_INT",
        "y: MOV R1.y, 0x40200000",
        "t: MULLO_INT R1.z, R1.x, 0x40200000",
        ".literal 0x40200000, 0x00000000",
        "x: PRED_SETE_INT ____, PV.x, 0xfffffff9 UPDATE_EXEC_MASK",
        ".literal 0xfffffff9, 0x00000000",
        "FETCH R2.x___, R1.x BUFFER(1)",
        ".zero 144",
        ".program",
        "NOP BARRIER END_OF_PROGRAM",
    ];
    assert_eq!(listed("cypress", text), expected);
}

#[test]
fn a_label_at_the_end_gets_an_instruction_of_its_own() {
    let text = "ALU_PUSH_BEFORE\nx: NOP\nJUMP out POP_COUNT(1)\nPOP POP_COUNT(1)\nEXPORT_DONE PIXEL[0], R0\nout: END_OF_PROGRAM";
    assert!(
        listed("rv770", text)
            .ends_with(&[".L0020:", "NOP BARRIER END_OF_PROGRAM", "x: NOP"].map(String::from))
    );
}

#[test]
fn a_bank_swizzle_that_is_left_out_avoids_conflicts() {
    let text = |swizzle| {
        format!("ALU\nx: ADD R0.x, R1.x, R2.y\ny: ADD R0.y, R3.x, R2.y {swizzle}\nEND_OF_PROGRAM")
    };
    assert_eq!(
        listed("rv770", &text(""))[3],
        "y: ADD R0.y, R3.x, R2.y VEC_120"
    );
    assert_eq!(
        listed("rv770", &text("VEC_012"))[2],
        "x: ADD R0.x, R1.x, R2.y VEC_120"
    );
    let neither = text("VEC_012").replace("R2.y\n", "R2.y VEC_012\n");
    assert_eq!(
        assembler("rv770").code(&neither).unwrap_err().rule(),
        Some("read-port")
    );
}

#[test]
fn constants_get_windows_beside_those_that_are_stated() {
    let text = |windows| {
        format!(
            "ALU {windows}\n0 x: ADD R0.x, CB2[40].y, CB2[63].x\n1 x: MOV R0.x, CB0[3].w\nEND_OF_PROGRAM"
        )
    };
    let chosen = listed("cayman", &text(""));
    assert_eq!(
        chosen[0],
        "ALU .L0010 COUNT(2) KC0(CB0:0-15) KC1(CB2:32-63)"
    );
    assert_eq!(
        chosen[2..],
        ["x: ADD R0.x, KC1[8].y, KC1[31].x", "x: MOV R0.x, KC0[3].w"]
    );
    let stated = listed("cayman", &text("KC0(CB2:16-47)").replace("63", "17"));
    assert_eq!(
        stated[2..],
        ["x: ADD R0.x, KC0[24].y, KC0[1].x", "x: MOV R0.x, KC1[3].w"]
    );
}

#[test]
fn a_literal_may_be_the_address_of_a_table() {
    let text =
        "ALU\nx: MOV R0.x, LITERAL.y\n.literal 7, table + 4\nEND_OF_PROGRAM\ntable: .long 1, 2";
    assert_eq!(
        listed("cypress", text)[3],
        ".literal 0x00000007, 0x00000024"
    );
}

#[test]
fn amds_syntax_has_amds_defaults_and_layout() {
    let amd = "
00 TEX: ADDR(48) CNT(1) VALID_PIX
      0  SAMPLE_LB R1.xy__, R0.xy0x, t3, s2 DENORM(XY) XOFFSET(-1.5) LOD(0.25)
01 ALU_PUSH_BEFORE: ADDR(32) CNT(7) KCACHE0(CB1:0-15)
      1  x: MUL_e*2  ____, -|R1|.y, 1.0f
         y: MULADD   R127, KC0[2], 1.0f, 0.0f CLAMP
         t: RCP_e    R1.w, (0x40490FDB, 3.141592741f).w
      2  x: PREDGT   ____, PV1.x, PS1 UPDATE_EXEC_MASK UPDATE_PRED
      3  x: MOV      R2.z, C4[AL].x PRED_SEL_ONE
02 JUMP POP_CNT(1) ADDR(4) VALID_PIX
03 POP POP_CNT(1) ADDR(4)
04 EXP_DONE: POS0, R2.xy NO_BARRIER
END_OF_PROGRAM";
    let ours = "
    TEX fetches VALID_PIXEL_MODE BARRIER
    ALU_PUSH_BEFORE sums KC0(CB1:0-15) BARRIER
    JUMP last POP_COUNT(1) VALID_PIXEL_MODE BARRIER
    POP last POP_COUNT(1) BARRIER
last:
    EXPORT_DONE POS[60], R2.xy01 END_OF_PROGRAM
    .zero 216
sums: ALU clause
    0 x: MUL_IEEE ____, -|R1.y|, LITERAL.x OMOD(M2)
    0 y: MULADD R127.y, KC0[2].y, LITERAL.y, 0 SRC2_CHAN(1) CLAMP
    0 t: RECIP_IEEE R1.w, LITERAL.w
    .literal 0x3f800000, 0x3f800000, 0, 0x40490fdb
    1 x: PRED_SETGT ____, PV.x, PS UPDATE_EXEC_MASK UPDATE_PRED
    2 z: MOV R2.z, C[4][AL].x PRED_SEL(ONE)
    .zero 72
fetches: fetch clause
    SAMPLE_LB R1.xy__, R0.xy0x RESOURCE(3) SAMPLER(2) NORMALIZED(zw) OFFSET_X(29) LOD_BIAS(4)";
    let code = assembler("rv770").code(amd).unwrap();
    assert_eq!(code, unverified("rv770", ours));
    let bare = amd
        .replace("ADDR(48) CNT(1)", "")
        .replace("ADDR(32) CNT(7)", "")
        .replace("END_OF_PROGRAM", "");
    assert_eq!(code, unverified("rv770", &bare));
}
