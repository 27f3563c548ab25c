//! The verifier's rules for waits and hazards, on code from LLVM's assembler.

use radeon_target::isa::{Finding, StatedResources};
use test_support::llvm_mc;

use super::{CHIPS, set_of};

fn verify(chip: &str, code: &[u8]) -> Vec<Finding> {
    set_of(chip).verify(code, &StatedResources::default())
}

fn findings(chip: &str, text: &str) -> Vec<Finding> {
    verify(chip, &llvm_mc::assemble(chip, &text.replace('/', "\n")))
}

/// Each program has a `?` where something is missing. There must be one finding, whose advice mends it.
#[test]
fn each_finding_says_what_mends_it() {
    let (load, lane) = (
        "buffer_load_dword v1, off, s[0:3], 0",
        "v_readfirstlane_b32 s3, v0",
    );
    let mode = "s_setreg_b32 hwreg(HW_REG_MODE), s0";
    let waits = [
        (
            "",
            format!("{load} / buffer_store_dword v2, off, s[0:3], 0 / ? v_mov_b32 v0, v1"),
            "vmcnt(1)",
        ),
        (
            "",
            format!("{load} / s_cbranch_scc0 a / s_waitcnt 0 / a: ? v_mov_b32 v1, 0"),
            "vmcnt(0)",
        ),
        (
            "",
            format!("a: ? v_mov_b32 v0, v1 / {load} / s_cbranch_scc0 a"),
            "vmcnt(0)",
        ),
        (
            "",
            "ds_read_b32 v1, v0 / ds_read_b32 v2, v0 / ? v_mov_b32 v0, v1".into(),
            "lgkmcnt(1)",
        ),
        (
            "",
            "s_memtime s[0:1] / s_memtime s[2:3] / s_waitcnt lgkmcnt(1) / ? s_mov_b32 s4, s0"
                .into(),
            "lgkmcnt(0)",
        ),
        (
            "",
            "image_load v[1:2], v0, s[0:7] dmask:3 / ? v_mov_b32 v0, v2".into(),
            "vmcnt(0)",
        ),
        (
            "",
            "exp mrt0 v0, off, off, off / ? v_mov_b32 v0, 0".into(),
            "expcnt(0)",
        ),
        (
            "tahiti",
            "buffer_store_dword v0, off, s[0:3], 0 / ? v_mov_b32 v0, 0".into(),
            "expcnt(0)",
        ),
    ];
    let hazards = [
        (
            "",
            format!("{lane} / s_cbranch_scc0 a / v_nop / a: ? v_readlane_b32 s0, v0, s3"),
            "s_nop 2",
        ),
        (
            "",
            "v_cmp_eq_u32 vcc, 0, v0 / ? v_div_fmas_f32 v0, v0, v0, v0".into(),
            "s_nop 3",
        ),
        (
            "",
            "v_cmpx_eq_u32 vcc, 0, v0 / ? v_mov_b32 v0, src_execz".into(),
            "s_nop 4",
        ),
        (
            "",
            format!("{mode} / ? s_getreg_b32 s0, hwreg(HW_REG_MODE)"),
            "s_nop 1",
        ),
        ("", format!("{mode} / ? {mode}"), "s_nop 0"),
        (
            "",
            "s_mov_b64 vcc, 0 / s_memtime s[0:1] / ? s_cbranch_vccz 0".into(),
            "vcc, vcc",
        ),
        (
            "",
            "s_mov_b32 vcc_hi, 0 / ? s_cbranch_vccnz 0".into(),
            "vcc, vcc",
        ),
        (
            "tahiti",
            format!("{lane} / s_nop 1 / ? s_load_dword s0, s[2:3], 0"),
            "s_nop 1",
        ),
        (
            "tahiti",
            "s_mov_b32 s3, 0 / ? s_buffer_load_dword s4, s[0:3], 0".into(),
            "s_nop 3",
        ),
        (
            "bonaire",
            "buffer_store_dwordx4 v[0:3], off, s[0:3], 0 / ? v_mov_b32 v3, 0".into(),
            "s_nop 0",
        ),
    ];
    for (rule, cases) in [("missing-wait", &waits[..]), ("hazard", &hazards)] {
        for ((only, text, advice), chip) in cases.iter().flat_map(|it| CHIPS.map(|chip| (it, chip)))
        {
            let found = findings(chip, &text.replace('?', ""));
            if !["", chip].contains(only) {
                assert!(found.iter().all(|it| it.rule() != rule), "{text}");
                continue;
            }
            let [finding] = &found[..] else {
                panic!("{chip}: {text}: {found:?}")
            };
            let (_, remedy) = finding.message().split_once("; put ").unwrap();
            assert!(
                finding.rule() == rule && remedy.contains(advice),
                "{text}: {finding}"
            );
            let mend: String = remedy
                .split('`')
                .skip(1)
                .step_by(2)
                .flat_map(|it| [it, "/"])
                .collect();
            assert_eq!(findings(chip, &text.replace('?', &mend)), [], "{text}");
        }
    }
}

#[test]
fn what_may_be_right_is_no_finding() {
    let load = "buffer_load_dword v1, off, s[0:3], 0";
    for text in [
        format!("{load} / {load} / s_endpgm"),
        format!("{load} / s_swappc_b64 s[30:31], s[4:5] / v_mov_b32 v0, v1"),
        format!("{load} / s_branch a / v_mov_b32 v0, v1 / a: s_endpgm"),
        format!("{load} / v_movrels_b32 v0, v1"),
        // The counter is full, so the wave has stalled.
        format!("{load} / .rept 15 / buffer_load_dword v2, off, s[0:3], 0 / .endr / v_mov_b32 v0, v1"),
        "buffer_store_dword v0, off, s[0:3], 0 / s_waitcnt vmcnt(0) / v_mov_b32 v0, 0".into(),
        "ds_read_b32 v1, v0 / s_memtime s[0:1] / ds_read_b32 v2, v0 / s_waitcnt lgkmcnt(1) / v_mov_b32 v0, v1".into(),
        // LLVM 22 emits this.
        "s_memtime s[0:1] / v_cmp_eq_u32 vcc, 0, v0 / s_waitcnt 0 / s_cbranch_vccz 0".into(),
        // ACO emits these two.
        "s_mov_b32 s3, 0 / s_load_dwordx4 s[0:3], s[2:3], 0 / s_waitcnt 0 / s_buffer_load_dword s0, s[0:3], 0".into(),
        format!("{load} / s_andn2_b64 exec, s[4:5], exec / v_mov_b32 v1, 0"),
        // ACO guards this, and LLVM does not.
        format!("v_readfirstlane_b32 s3, v0 / {load}"),
    ] {
        CHIPS.iter().for_each(|chip| assert_eq!(findings(chip, &text), [], "{text}"));
    }
}

/// Each block loads into a register of its own and may go back by one, so a plain search for the fixed
/// point would sweep the code once for each block.
#[test]
fn a_long_chain_of_loops_is_checked_to_its_end() {
    let block = |n: u32| [0xd8d8_0000, (1 + n % 255) << 24, 0xbf84_fffa];
    // s_nop 0, three times; the blocks; v_mov_b32 v0, v1
    let words = [0xbf80_0000; 3]
        .into_iter()
        .chain((0..255 * 20 + 1).flat_map(block));
    let code: Vec<_> = words
        .chain([0x7e00_0301])
        .flat_map(u32::to_le_bytes)
        .collect();
    let found = verify("tahiti", &code);
    let found: Vec<_> = found.iter().map(|it| (it.offset(), it.rule())).collect();
    assert_eq!(found, [(code.len() - 4, "missing-wait")]);
}
