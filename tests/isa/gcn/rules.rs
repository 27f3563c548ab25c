//! The verifier's rules, on code from LLVM's assembler.

use radeon_target::isa::StatedResources;
use test_support::llvm_mc;

use super::set_of;

/// The offset and rule of each finding on tahiti, for a kernel of 8 VGPRs and 16 SGPRs.
fn findings(text: &str) -> Vec<(usize, &'static str)> {
    findings_on("tahiti", text)
}

fn findings_on(chip: &str, text: &str) -> Vec<(usize, &'static str)> {
    let code = llvm_mc::assemble("bonaire", &text.replace('/', "\n"));
    let stated = StatedResources::default().with_registers(8);
    let found = set_of(chip).verify(&code, &stated.with_scalar_registers(16));
    found.iter().map(|it| (it.offset(), it.rule())).collect()
}

#[test]
fn registers_are_counted_to_the_end_of_each_range() {
    assert_eq!(findings("ds_read2_b64 v[4:7], v0 / s_endpgm"), []);
    let too_many = "s_nop 0 / ds_read2_b64 v[5:8], v0 / s_endpgm";
    assert_eq!(findings(too_many), [(4, "registers")]);
    let short_descriptor = "image_load v0, v0, s[12:19] dmask:1 r128 / s_endpgm";
    assert_eq!(findings(short_descriptor), []);
}

#[test]
fn special_registers_take_scalar_registers() {
    let found = [(0, "scalar-registers")];
    for (code, expected) in [
        ("s_mov_b32 s15, 0", &[][..]),
        ("s_mov_b32 s16, 0", &found),
        ("s_mov_b32 s13, 0 / v_cmp_eq_u32 vcc, 0, v0", &[]),
        ("s_mov_b32 s14, 0 / v_cmp_eq_u32 vcc, 0, v0", &found),
        ("s_mov_b32 flat_scratch_lo, s11", &[]),
        ("s_mov_b32 flat_scratch_lo, s12", &found),
    ] {
        let text = format!("{code} / s_endpgm");
        assert_eq!(findings_on("bonaire", &text), expected, "{code}");
    }
}

#[test]
fn what_only_another_generation_has_is_missing() {
    for code in [
        "flat_load_dword v0, v[0:1]",
        "v_floor_f64 v[0:1], v[0:1]",
        "s_load_dword s0, s[0:1], 0x1000",
        "s_mov_b32 flat_scratch_hi, 0",
    ] {
        let text = format!("{code} / s_endpgm");
        assert_eq!(findings(&text), [(0, "missing-instruction")], "{code}");
        assert_eq!(findings_on("bonaire", &text), []);
    }
}

#[test]
fn a_jump_must_reach_the_start_of_an_instruction() {
    let literal = "s_mov_b32 s0, 0x12345";
    for (code, offset) in [
        ("s_branch 2".to_owned(), 0),
        ("s_cbranch_scc0 -2".to_owned(), 0),
        (format!("s_cbranch_vccz 1 / {literal}"), 0),
        (format!("{literal} / s_cbranch_vccz -2"), 8),
    ] {
        let text = format!("{code} / s_endpgm");
        assert_eq!(findings(&text), [(offset, "jump-target")], "{code}");
    }
    assert_eq!(findings("s_cbranch_scc0 1 / s_endpgm"), []);
}

#[test]
fn only_data_that_can_be_run_is_reported() {
    assert_eq!(findings("s_branch 1 / .long -1 / s_endpgm / .long -1"), []);
    let unknown = [(4, "unknown-instruction")];
    assert_eq!(findings("s_cbranch_scc0 1 / .long -1 / s_endpgm"), unknown);
    assert_eq!(findings("s_setpc_b64 s[0:1] / .long -1"), unknown);
    assert_eq!(findings("s_nop 0 / .byte 0"), unknown);
    assert_eq!(findings(".fill 500, 4, -1").len(), 100);
}

#[test]
fn a_kernel_needs_an_exit_unless_it_loops() {
    assert_eq!(findings("s_nop 0 / s_nop 0"), [(4, "program-end")]);
    assert_eq!(findings("s_nop 0 / s_branch -2"), []);
    let part = llvm_mc::assemble("tahiti", "s_nop 0");
    let shader = StatedResources::default()
        .with_registers(8)
        .with_shader(true);
    assert_eq!(set_of("tahiti").verify(&part, &shader), []);
}

#[test]
fn a_vector_instruction_reads_one_scalar_value() {
    // The assembler refuses `v_add_f32_e64 v0, s0, s1`.
    let two = ".long 0xd2060000, 0x00000200 / s_endpgm";
    assert_eq!(findings(two), [(0, "scalar-sources")]);
    assert_eq!(findings("v_fma_f32 v0, s1, s1, 1.0 / s_endpgm"), []);
}
