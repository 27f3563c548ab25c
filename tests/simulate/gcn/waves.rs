//! Several waves, groups and threads.

use std::num::NonZeroUsize;
use std::time::Duration;

use radeon_target::emulate::{Fault, RunError};
use test_support::llvm_mc;

use super::{CHIPS, rig};

fn run(chip: &str, code: &str, groups: u32, items: u32) -> Result<Vec<u32>, RunError> {
    let memory = rig::memory(&llvm_mc::assemble(
        chip,
        &format!("{}\ns_endpgm", code.replace("; ", "\n")),
    ));
    let dispatch = rig::dispatch(chip, 0, groups, items).threads(NonZeroUsize::new(2).unwrap());
    dispatch.run(&memory).map(|()| rig::data(&memory))
}

#[track_caller]
fn fault(result: Result<Vec<u32>, RunError>) -> Fault {
    match result {
        Err(RunError::Fault { fault, .. }) => fault,
        other => panic!("no fault: {other:?}"),
    }
}

#[test]
fn waves_meet_in_local_memory_only_at_a_barrier() {
    let exchange = |barrier| {
        format!(
            "s_mov_b32 m0, -1; v_lshlrev_b32 v1, 2, v0; ds_write_b32 v1, v0; s_waitcnt 0; {barrier}
            v_xor_b32 v2, 256, v1; ds_read_b32 v2, v2; s_waitcnt 0; buffer_store_dword v2, v1, s[0:3], 0 offen"
        )
    };
    let swapped: Vec<_> = (0..128).map(|item| item ^ 64).collect();
    assert_eq!(
        run("tahiti", &exchange("s_barrier"), 1, 128).unwrap()[..128],
        swapped
    );
    assert!(matches!(
        fault(run("tahiti", &exchange(""), 1, 128)),
        Fault::LocalRace { .. }
    ));
    let first_only = "s_bitcmp1_b32 s9, 31; s_cbranch_scc0 1f; s_barrier; 1:";
    assert_eq!(
        fault(run("tahiti", first_only, 1, 128)),
        Fault::MissedBarrier
    );
}

#[test]
fn a_last_wave_has_only_its_own_lanes_and_scratch_memory() {
    let code = |offset| {
        format!(
            "buffer_store_dword v0, off, s[4:7], {offset}; s_barrier; buffer_load_dword v2, off, s[4:7], {offset}
            v_lshlrev_b32 v1, 2, v0; s_waitcnt 0; buffer_store_dword v2, v1, s[0:3], 0 offen"
        )
    };
    let words = run("bonaire", &code("s10"), 1, 70).unwrap();
    assert!(words[..70].iter().copied().eq(0..70) && words[70] == 0x1b1a_1918);
    assert_eq!(
        fault(run("bonaire", &code("0"), 1, 70)),
        Fault::StackOverflow
    );
}

#[test]
fn atomics_and_bytes_of_two_threads_are_not_lost() {
    let code = "v_mov_b32 v1, -1; v_mov_b32 v2, 0; buffer_atomic_sub v1, off, s[0:3], 0
        buffer_atomic_add_x2 v[1:2], off, s[0:3], 0 offset:8; buffer_store_byte v2, off, s[0:3], s8 offset:16";
    let words = run("bonaire", code, 400, 64).unwrap();
    assert_eq!(words[0], 0x0302_0100 + 400 * 64);
    assert_eq!(
        u64::from(words[3]) << 32 | u64::from(words[2]),
        0x0f0e_0d0c_0b0a_0908 + 400 * 64 * 0xffff_ffff
    );
    assert_eq!(words[4..104], [0; 100]);
}

#[test]
fn another_wave_s_store_makes_a_scalar_load_stale_only_after_a_barrier() {
    let code = |barrier| {
        format!(
            "s_bitcmp1_b32 s9, 31; s_cbranch_scc0 1f; buffer_store_dword v0, off, s[0:3], 0; 1: {barrier}
            s_cbranch_scc1 2f; s_load_dword s12, s[0:1], 0; 2:"
        )
    };
    assert!(run("tahiti", &code(""), 1, 128).is_ok());
    assert!(matches!(
        fault(run("tahiti", &code("s_barrier"), 1, 128)),
        Fault::StaleRead(_)
    ));
}

#[test]
fn a_loop_without_end_stops_at_the_time_limit_and_names_its_place() {
    let memory = rig::memory(&llvm_mc::assemble("tahiti", "s_nop 0\n1: s_branch 1b"));
    let dispatch = rig::dispatch("tahiti", 0, 1, 1).time_limit(Duration::from_millis(200));
    let Err(RunError::Fault {
        fault: Fault::TimeLimit(_),
        place: Some(place),
        ..
    }) = dispatch.run(&memory)
    else {
        panic!("it does not stop at a place");
    };
    assert!(
        place.offset() == 4 && place.instruction().starts_with("s_branch"),
        "{place}"
    );
}

#[test]
fn the_profile_counts_instructions_lanes_and_bytes() {
    let code = "s_mov_b32 m0, -1\ns_load_dwordx2 s[12:13], s[0:1], 0\ns_mov_b64 exec, 0xffff\nv_mov_b32 v1, 0
        buffer_load_dwordx4 v[2:5], off, s[0:3], 0\nds_write_b16 v1, v1\nbuffer_store_dword v1, off, s[4:7], s10\ns_endpgm";
    for chip in CHIPS {
        let profile = rig::dispatch(chip, 0, 3, 64)
            .profile(&rig::memory(&llvm_mc::assemble(chip, code)))
            .unwrap();
        assert_eq!(
            (profile.instructions(), profile.lane_use()),
            (3 * 8, Some(0.25))
        );
        assert_eq!(profile.global_traffic(), (3 * (8 + 16 * 16), 0));
        assert_eq!(
            (profile.local_traffic(), profile.scratch_traffic()),
            ((0, 3 * 16 * 2), (0, 3 * 16 * 4))
        );
    }
}

#[test]
fn the_clock_counts_each_instruction_on_every_path() {
    // Some end a block, and the last branch leaves one early.
    for moves in [0, 1, 29, 30, 31, 70] {
        let code = format!(
            "s_memtime s[4:5]; {} s_cbranch_execnz 1f; v_mov_b32 v1, 0; 1:; v_mov_b32 v1, 0
            s_memtime s[6:7]; s_waitcnt 0; s_sub_u32 s4, s6, s4; v_mov_b32 v1, s4
            buffer_store_dword v1, off, s[0:3], 0",
            "v_mov_b32 v1, 0; ".repeat(moves)
        );
        assert_eq!(run("tahiti", &code, 1, 64).unwrap()[0], moves as u32 + 3);
    }
}
