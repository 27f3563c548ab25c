use super::super::insert_nops;
use super::BOTH;

#[track_caller]
fn check(chips: &[&str], diff: &str) {
    super::check(insert_nops::run, chips, diff);
}

#[test]
fn each_hazard_gets_its_wait_states_on_its_chips() {
    let (lane, mode) = (
        "v_readfirstlane_b32 s3, v0",
        "s_setreg_b32 hwreg(HW_REG_MODE), s0",
    );
    let compare = "v_cmpx_eq_u32 vcc, 0, v0";
    // The first instruction, the second, and the wait states on Southern and Sea Islands.
    for (first, second, wait_states) in [
        (lane, "v_readlane_b32 s0, v0, s3", [4, 4]),
        (lane, "v_writelane_b32 v0, 0, s3", [4, 4]),
        (lane, "v_writelane_b32 v0, s3, 0", [0, 0]),
        (lane, "s_load_dword s0, s[2:3], 0", [4, 0]),
        (lane, "buffer_load_dword v0, off, s[0:3], 0", [5, 5]),
        (lane, "buffer_load_dword v0, off, s[4:7], s3", [5, 5]),
        (lane, "buffer_load_dword v0, off, s[4:7], s2", [0, 0]),
        (compare, "v_div_fmas_f32 v0, v0, v0, v0", [4, 4]),
        (compare, "v_mov_b32 v0, src_vccz", [5, 5]),
        (compare, "v_mov_b32 v0, src_execz", [5, 5]),
        (compare, "s_cbranch_vccz 0", [0, 0]),
        (
            "s_mov_b32 s3, 0",
            "s_buffer_load_dword s0, s[0:3], 0",
            [4, 0],
        ),
        (
            "s_mov_b32 s4, 0",
            "s_buffer_load_dword s0, s[0:3], s4",
            [4, 0],
        ),
        ("s_mov_b32 s3, 0", "s_load_dword s0, s[2:3], 0", [0, 0]),
        ("s_mov_b32 m0, 0", "s_sendmsg 1", [1, 1]),
        ("s_mov_b32 m0, 0", "ds_read_b32 v0, v0 gds", [1, 1]),
        ("s_mov_b32 m0, 0", "ds_read_b32 v0, v0", [0, 0]),
        (mode, "s_getreg_b32 s0, hwreg(HW_REG_MODE)", [2, 2]),
        (mode, mode, [2, 2]),
        (mode, "v_nop", [2, 2]),
        ("s_setreg_b32 hwreg(HW_REG_MODE, 4, 2), s0", "v_nop", [0, 0]),
        (
            "buffer_store_dwordx4 v[0:3], off, s[0:3], 0",
            "v_mov_b32 v3, 0",
            [1, 1],
        ),
        (
            "buffer_store_dwordx4 v[0:3], off, s[0:3], s4",
            "v_mov_b32 v3, 0",
            [0, 0],
        ),
        (
            "buffer_store_dwordx2 v[0:1], off, s[0:3], 0",
            "v_mov_b32 v1, 0",
            [0, 0],
        ),
        ("v_interp_p1_f32 v0, v1, attr0.x", lane, [1, 0]),
    ] {
        for (chip, count) in BOTH.iter().zip(wait_states) {
            let nop = (count > 0).then(|| format!("+ s_nop {}", count - 1));
            check(
                &[chip],
                &format!("{first} / {} / {second}", nop.unwrap_or_default()),
            );
        }
    }
    let flat = "flat_store_dwordx3 v[0:1], v[2:4] / + s_nop 0 / v_mov_b32 v4, 0";
    check(&["bonaire"], flat);
}

#[test]
fn instructions_between_count_on_the_shortest_path() {
    let diff = "
        v_cmp_eq_u32 vcc, 0, v0 / s_cbranch_scc0 join / v_nop / v_nop
        join:
        + s_nop 2 / v_div_fmas_f32 v0, v0, v0, v0
        v_cmp_eq_u32 vcc, 0, v0 / s_nop 1 / v_nop / + s_nop 0 / v_div_fmas_f32 v0, v0, v0, v0
        loop:
        + s_nop 2 / v_readlane_b32 s0, v0, s0 / s_cbranch_scc0 loop";
    check(BOTH, diff);
}

#[test]
fn hazards_are_kept_across_calls_and_returns() {
    let diff = "
        + s_nop 2 / s_buffer_load_dword s4, s[0:3], 0
        v_readfirstlane_b32 s0, v0 / + s_nop 3 / s_swappc_b64 s[4:5], s[4:5]
        buffer_load_dword v0, off, s[0:3], 0
        + s_nop 1 / s_buffer_load_dword s4, s[0:3], 0
        s_mov_b32 s0, 0 / s_setpc_b64 s[30:31]";
    check(&["tahiti"], diff);
}
