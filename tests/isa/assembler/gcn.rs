use test_support::llvm_mc;

use super::{assembler, unverified};

/// Returns how many lines both assemblers take. Ours may refuse only what `is_excused` allows.
fn compare(chip: &str, lines: &[String], is_excused: impl Fn(&str) -> bool) -> usize {
    let (mut agreed, mut wrong) = (0, Vec::new());
    for (line, theirs) in lines.iter().zip(llvm_mc::encodings(chip, lines)) {
        match (assembler(chip).verify(false).code(line), theirs) {
            (Ok(ours), Ok(theirs)) if ours == theirs => agreed += 1,
            (Err(error), Ok(_)) if is_excused(error.message()) => {}
            (ours, Ok(theirs)) => wrong.push(format!("{line}: {ours:x?}, not {theirs:x?}")),
            (_, Err(_)) => {}
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    agreed
}

#[test]
fn each_constant_is_encoded_as_llvm_does_in_each_type_of_operand() {
    let places = [
        "v_mov_b32 v0, #",
        "v_add_f32 v0, #, v1",
        "v_add_f32 v0, v1, #",
        "v_cvt_f32_f16 v0, #",
        "v_fract_f64 v[0:1], #",
        "v_cmp_eq_u64 vcc, #, v[0:1]",
        "v_madak_f32 v0, v1, v2, #",
        "s_mov_b32 s0, #",
        "s_mov_b64 s[0:1], #",
        "s_movk_i32 s0, #",
        "s_load_dword s0, s[0:1], #",
        "s_branch #",
    ];
    let constants = "0 1 64 65 -1 -16 -17 255 256 010 0b11 0x3c00 0xfff0 0xffff 0x8000 -32768 0x3f800000 \
        0x3ff00000 0xc0100000 0xfffffff0 0xffffffff -2147483648 0x3ff0000000000000 0xfffffffffffffff0 \
        0.0 -0.0 0.5 -0.5 1.0 -4.0 1.5 3.0 0.1 1e3 2.5e-1 65504.0 6.103515625e-5 1.00048828125 0.15915494 \
        lit(1) lit(1.0) lit(-1) neg(1.0) neg(1) |-2.0| -|3.0| abs(-1.5) 1+2*3 1|2+4 ~5 (1<<20)-1 7/2%2";
    let lines = places.map(|place| constants.split(' ').map(move |it| place.replace('#', it)));
    let lines: Vec<_> = lines.into_iter().flatten().collect();
    // LLVM cuts these short, leaves out the literal that `lit` asks for, or takes 0.0 for an integer.
    let is_lossy = |message: &str| {
        message.contains("double's literal")
            || message.contains("as that of a float")
            || message.contains("or an inline constant")
            || message.contains("expected an integer")
    };
    for chip in ["tahiti", "bonaire"] {
        assert!(compare(chip, &lines, is_lossy) > 350);
    }
}

#[test]
fn spellings_that_no_listing_has_assemble_as_in_llvm() {
    let text = "\
v_add_f32 v0, v1, s2
V_ADD_F32 v0, s1, v2
v_add_f32 v0, abs(v1), -abs(v2) mul:1
v_add_f32 v0, neg(v1), v2 clamp mul:4
v_mad_f32_e64 v0, v1, v2, v3
v_cmp_lt_f32 v2, v4
v_cndmask_b32 v0, v1, v2
v_cndmask_b32 v0, v1, v2, s[2:3]
v_add_i32 v0, s[0:1], v1, v2
v_mov_b32 v[1], s[1+1:2]
v_mov_b32 v0, scc // a comment
v_mov_b32 /* another */ v0, lds_direct
s_mov_b64 ttmp[4:5], tba
s_endpgm 3
s_waitcnt vmcnt(1) & lgkmcnt(2)
s_waitcnt expcnt(1), vmcnt(0)
s_waitcnt 0
s_getreg_b32 s0, hwreg(5, 1, 31)
s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)
s_sendmsg sendmsg(2, 1, 3)
ds_swizzle_b32 v0, v1 offset:swizzle(QUAD_PERM, 0, 3, 2, 1)
ds_swizzle_b32 v0, v1 offset:swizzle(BITMASK_PERM, \"01pip\")
ds_swizzle_b32 v0, v1 offset:swizzle(BROADCAST, 8, 5)
ds_swizzle_b32 v0, v1 offset:swizzle(SWAP, 16)
ds_swizzle_b32 v0, v1 offset:swizzle(REVERSE, 4)
ds_gws_init v1 gds
buffer_load_dword off, s[4:7], s1 offset:2*8 lds
tbuffer_load_format_x v1, off, s[4:7], dfmt:15, nfmt:2, s1
tbuffer_load_format_x v1, off, s[4:7], s1 format:[BUF_NUM_FORMAT_UINT]
tbuffer_load_format_x v1, off, s[4:7], s1 format:22
tbuffer_load_format_x v1, off, s[4:7], s1
image_sample v[0:3], v[4:7], s[8:15], s[0:3] dmask:15
image_load v0, v[4:5], s[8:15] dmask:1 unorm r128";
    let lines: Vec<_> = text.lines().map(String::from).collect();
    assert_eq!(compare("bonaire", &lines, |_| false), lines.len());
}

#[test]
fn labels_symbols_and_data_are_llvms() {
    let text = r#"
        .text
        # a comment
        size = 4 * 3
        .set twice, size << 1
    top: s_movk_i32 s0, twice
        s_cbranch_scc0 "odd label"
        s_add_u32 s0, s0, (end - top) & 0xffff
        s_branch top
        .byte 1, -1
        .short size
        .p2align 5
    "odd label":
        s_branch .
        .quad -2, end - .
        .float 1.5, -2e3
        .ascii "a\n\x41\101"
        .asciz "b"
        .fill 3, 2, 0x1234
        .zero 3
        .balign 4, 7
        .org 0x80
    end: s_endpgm"#;
    assert_eq!(
        unverified("tahiti", text),
        llvm_mc::assemble("tahiti", text)
    );
}
