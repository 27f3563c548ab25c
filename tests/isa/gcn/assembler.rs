//! Listings, reassembled by llvm-mc and by our assembler.

use std::collections::BTreeSet;

use test_support::llvm_mc;

use super::samples::{bytes, decoded, encoded_again};
use super::{CHIPS, listing, set_of};
use crate::assembler::unverified;

/// What AMD's manual or CLRX has, and LLVM's assembler lacks.
const NOT_IN_LLVM: [&str; 8] = [
    "buffer_atomic_rsub",
    "buffer_atomic_rsub_x2",
    "ds_condxchg32_rtn_b128",
    "s_getreg_regrd_b32",
    "s_mov_fed_b32",
    "s_mov_regrd_b32",
    "v_mov_fed_b32",
    "v_qsad_u8",
];

#[test]
fn every_instruction_assembles_from_our_text_to_our_bytes() {
    for chip in CHIPS {
        let encoding = set_of(chip).encoding();
        let samples = decoded(encoding, 14);
        let samples: Vec<_> = samples
            .iter()
            .map(|it| encoded_again(encoding, it))
            .collect();
        let texts: Vec<_> = samples.iter().map(ToString::to_string).collect();
        let mut assembled = BTreeSet::new();
        for (instruction, theirs) in samples.iter().zip(llvm_mc::encodings(chip, &texts)) {
            let (ours, name) = (bytes(instruction), instruction.info().name());
            assert!(theirs.is_err() || !NOT_IN_LLVM.contains(&name), "{name}");
            // More code follows, as it does for most instructions.
            let lines = listing(chip, &[&ours[..], &[0xff; 4]].concat());
            let line = lines.iter().find(|it| !it.starts_with(".L")).unwrap();
            assert!(
                line.ends_with(&instruction.to_string()) || line.contains(".L"),
                "{line}"
            );
            if !line.starts_with(".int") {
                assert_eq!(
                    unverified(chip, &instruction.to_string()),
                    ours,
                    "{instruction}"
                );
                assert_eq!(theirs, Ok(ours), "{chip}: {instruction}");
                assembled.insert(name);
            }
        }
        for name in set_of(chip).instructions().map(|it| it.name()) {
            assert_ne!(
                assembled.contains(name),
                NOT_IN_LLVM.contains(&name),
                "{name}"
            );
        }
    }
}

#[test]
fn any_bytes_reassemble() {
    let mut random = fastrand::Rng::with_seed(5);
    for chip in CHIPS {
        let mut code = Vec::new();
        for instruction in decoded(set_of(chip).encoding(), 3) {
            code.extend(bytes(&instruction));
            code.extend(random.u32(..).to_le_bytes());
        }
        code.extend([1, 2, 3]);
        let lines = listing(chip, &code);
        for start in [".long", ".int", ".byte", ".L", "v_"] {
            assert!(lines.iter().any(|line| line.starts_with(start)), "{start}");
        }
        assert!(llvm_mc::assemble(chip, &lines.join("\n")) == code);
        assert!(unverified(chip, &lines.join("\n")) == code);
    }
}

/// Many spellings assemble alike; these are the ones that LLVM prints.
#[test]
fn the_text_is_llvms() {
    let text = "\
.L0:
s_load_dwordx4 s[4:7], s[0:1], 0x9
s_buffer_load_dword s1, s[4:7], 0x12345
s_waitcnt vmcnt(0) lgkmcnt(3)
s_mov_b64 flat_scratch, exec
s_add_u32 s4, s4, lit(0x4)
s_getreg_b32 s0, hwreg(HW_REG_MODE, 4, 2)
s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 1)
s_cbranch_execz .L0
s_branch -100
v_addc_u32_e32 v1, vcc, -16, v2, vcc
v_cmp_nlt_f64_e64 s[2:3], -|v[1:2]|, neg(0.5)
v_madak_f32 v0, v1, v2, 0x3f800000
v_mul_f32_e64 v0, v1, ttmp3 clamp div:2
v_interp_p2_f32 v0, v1, attr3.z
ds_read2_b32 v[0:1], v2 offset0:1 offset1:2
buffer_load_dword v[1:2], v[2:3], s[4:7], 0 addr64 offset:4 glc tfe
tbuffer_store_format_x v1, off, s[4:7], s1 format:[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_FLOAT]
flat_atomic_add v[0:1], v2
flat_atomic_cmpswap v0, v[0:1], v[2:3] glc
image_sample_c v[0:2], v[4:5], s[8:15], s[0:3] dmask:0xb da
exp mrt0 v0, v0, v1, v1 done compr vm
exp pos0 off, v1, off, off
s_endpgm";
    let code = llvm_mc::assemble("bonaire", text);
    assert_eq!(listing("bonaire", &code).join("\n"), text);
}

#[test]
fn an_instruction_with_unused_bits_set_keeps_its_words_and_its_name() {
    let words = [0xd2d2_0001_u32, 0x0202_0602, 0xffff_ffff, 0xbf81_0000];
    let code = words.map(u32::to_le_bytes).concat();
    let expected = [
        ".int 0xd2d20001, 0x02020602 ; v_mul_lo_u32 v1, s2, v3",
        ".long 0xffffffff",
        "s_endpgm",
    ];
    assert_eq!(listing("tahiti", &code), expected);
}
