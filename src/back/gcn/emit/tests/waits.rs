use super::super::insert_waits;
use super::BOTH;

#[track_caller]
fn check(chips: &[&str], diff: &str) {
    super::check(insert_waits::run, chips, diff);
}

#[test]
fn a_wait_is_as_late_and_as_loose_as_it_can_be() {
    let diff = "
        buffer_load_dwordx2 v[1:2], off, s[0:3], 0
        buffer_load_dword v3, off, s[0:3], 0
        ds_read_b32 v4, v0 / ds_write_b32 v0, v0
        buffer_load_dword v5, off, s[0:3], 0
        v_mov_b32 v6, v0
        + s_waitcnt vmcnt(2) / v_mov_b32 v6, v2
        v_mov_b32 v6, v1
        + s_waitcnt vmcnt(1) lgkmcnt(1) / v_mov_b32 v3, v4
        s_endpgm";
    check(BOTH, diff);
}

#[test]
fn a_count_stays_below_the_value_that_waits_for_nothing() {
    let later = "buffer_load_dword v2, off, s[0:3], 0 /".repeat(20);
    let first = "buffer_load_dword v1, off, s[0:3], 0";
    check(
        BOTH,
        &format!("{first} / {later} + s_waitcnt vmcnt(14) / v_mov_b32 v0, v1"),
    );
}

#[test]
fn scalar_loads_end_in_any_order() {
    let diff = "
        s_load_dword s4, s[0:1], 0 / s_load_dword s5, s[0:1], 1
        + s_waitcnt lgkmcnt(0) / s_load_dword s4, s[0:1], 2
        ds_read_b32 v1, v0 / s_load_dword s5, s[0:1], 1
        + s_waitcnt lgkmcnt(0) / v_mov_b32 v2, v1";
    check(BOTH, diff);
}

#[test]
fn only_a_load_of_the_same_kind_may_overwrite_a_result() {
    let diff = "
        buffer_load_dword v1, off, s[0:3], 0 / buffer_load_dword v1, off, s[0:3], 0
        + s_waitcnt vmcnt(0) / ds_read_b32 v1, v0 / ds_read_b32 v1, v0
        + s_waitcnt lgkmcnt(0) / ds_read_b32 v1, v1";
    check(BOTH, diff);
}

#[test]
fn a_flat_access_is_in_no_order_on_either_counter() {
    let diff = "
        buffer_load_dword v4, off, s[0:3], 0
        flat_load_dword v2, v[0:1] / flat_store_dword v[0:1], v3
        + s_waitcnt vmcnt(0) / v_mov_b32 v3, v4
        flat_load_dword v5, v[0:1] / buffer_load_dword v4, off, s[0:3], 0
        + s_waitcnt vmcnt(0) lgkmcnt(0) / v_mov_b32 v3, v5";
    check(&["bonaire"], diff);
}

#[test]
fn southern_islands_reads_the_data_of_a_store_late() {
    let stores =
        "buffer_store_dword v1, v0, s[0:3], 0 offen / buffer_store_dword v2, off, s[0:3], 0
        v_mov_b32 v0, v1";
    check(
        &["tahiti"],
        &format!("{stores} / + s_waitcnt expcnt(1) / v_mov_b32 v1, 0"),
    );
    check(&["bonaire"], &format!("{stores} / v_mov_b32 v1, 0"));
}

#[test]
fn an_atomic_returns_in_its_data() {
    let diff = "
        buffer_atomic_add v0, off, s[0:3], 0 / v_mov_b32 v3, v0
        buffer_atomic_cmpswap v[1:2], off, s[0:3], 0 glc / v_mov_b32 v3, v2
        + s_waitcnt vmcnt(0) / v_mov_b32 v2, v1";
    check(&["bonaire"], diff);
    check(&["tahiti"], &diff.replace("vmcnt(0)", "vmcnt(0) expcnt(0)"));
}

#[test]
fn an_index_and_a_load_into_local_memory_may_reach_anything() {
    let diff = "
        ds_read_b32 v9, v0 / + s_waitcnt lgkmcnt(0) / v_movrels_b32 v1, v2
        s_load_dword s9, s[0:1], 0 / + s_waitcnt lgkmcnt(0) / s_movreld_b32 s2, 0
        buffer_load_dword off, s[0:3], 0 lds / + s_waitcnt vmcnt(0) / ds_read_b32 v1, v0";
    check(BOTH, diff);
}

#[test]
fn a_join_takes_the_worst_path() {
    let diff = "
        buffer_load_dword v1, off, s[0:3], 0 / buffer_load_dword v2, off, s[0:3], 0
        s_cbranch_scc0 join
        buffer_load_dword v3, off, s[0:3], 0
        join:
        + s_waitcnt vmcnt(1) / v_mov_b32 v0, v1
        + s_waitcnt vmcnt(0) / v_mov_b32 v0, v3";
    check(BOTH, diff);
}

#[test]
fn a_loop_waits_for_its_own_loads_and_those_before_it_are_waited_for_once() {
    let diff = "
        s_load_dword s4, s[0:1], 0 / s_load_dword s5, s[0:1], 0
        + s_waitcnt lgkmcnt(0)
        loop:
        v_mov_b32 v2, s4
        + s_waitcnt vmcnt(0) / v_mov_b32 v0, v1
        buffer_load_dword v1, off, s[0:3], 0
        s_cbranch_scc0 loop";
    check(BOTH, diff);
}

#[test]
fn a_soft_wait_loses_its_idle_counters_and_merges_with_the_next() {
    let diff = "
        - s_waitcnt 0 / ! s_waitcnt 0
        ds_write_b32 v0, v0 / buffer_load_dword v1, off, s[0:3], 0
        - s_waitcnt expcnt(0) lgkmcnt(0) / + s_waitcnt vmcnt(0) lgkmcnt(0) / v_mov_b32 v0, v1
        ds_read_b32 v1, v0 / ! s_waitcnt lgkmcnt(0) / v_mov_b32 v0, v1";
    check(BOTH, diff);
    let bypassed = "
        ds_read_b32 v1, v0 / s_cbranch_scc0 join
        buffer_load_dword v2, off, s[0:3], 0 / s_waitcnt vmcnt(0)
        join:
        + s_waitcnt lgkmcnt(0) / v_mov_b32 v0, v1";
    check(BOTH, bypassed);
}

#[test]
fn nothing_is_in_flight_at_a_barrier_a_call_or_a_return() {
    let diff = "
        ds_write_b32 v0, v0 / + s_waitcnt lgkmcnt(0) / s_barrier
        buffer_load_dword v1, off, s[0:3], 0 / + s_waitcnt vmcnt(0) / s_swappc_b64 s[4:5], s[4:5]
        ds_read_b32 v1, v0 / + s_waitcnt lgkmcnt(0) / s_setpc_b64 s[30:31]";
    check(BOTH, diff);
}

#[test]
fn vccz_is_repaired_after_a_scalar_load_or_a_write_of_half() {
    let diff = "
        v_cmp_eq_u32 vcc, 0, v0 / s_cbranch_vccz end
        s_load_dword s4, s[0:1], 0 / v_cmp_eq_u32 vcc, 0, v0
        + s_waitcnt lgkmcnt(0) / + s_mov_b64 vcc, vcc / s_cbranch_vccnz end
        s_mov_b32 vcc_lo, 0 / + s_mov_b64 vcc, vcc / s_cbranch_vccz end
        end:
        s_endpgm";
    check(BOTH, diff);
}
