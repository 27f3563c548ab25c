//! Our own programs, in `tests/hosts/`. They are in C, which sets up no signals or threads for them.

use test_support::assert_has;
use test_support::driver::{DEVICES, Finished, Home, PRODUCTS, run};

fn run_case(host: &str, case: &str, devices: &str, options: &[&str]) -> Finished {
    let home = Home::default();
    run(home.exec(devices, options, home.host(host)).arg(case)).assert_success()
}

/// Cases that check themselves, and about which the driver must have nothing to say.
macro_rules! cases {
    ($($host:ident: $($case:ident)*;)*) => {$($(
        #[test]
        fn $case() {
            for device in DEVICES {
                assert_eq!(run_case(stringify!($host), stringify!($case), device, &[]).stderr, "");
            }
        }
    )*)*};
}

cases! {
    memory:
        overlapping_arguments
        a_store_shows_through_another_type
        only_null_is_null
        host_pointers_at_any_alignment
        images_over_pitched_memory_and_buffers
        a_fill_equals_a_write_in_every_format
        memory_past_the_stated_size_is_refused
        buffers_are_held_once
        a_waiting_command_keeps_its_buffer
        bad_handles_and_sizes;
    events:
        a_long_chain_waits_for_a_user_event
        a_failed_or_released_user_event_cancels_its_dependents
        out_of_order_commands_pass_all_but_barriers
        callbacks_chain_without_recursion
        many_threads;
    process:
        nothing_starts_unasked_and_llvm_stays_out
        a_worker_dies
        sigchld_is_ignored
        a_fork_keeps_its_objects
        the_hosts_rounding_is_kept_apart
        every_stage_of_a_link_can_be_stored;
}

#[test]
fn two_devices_share_a_buffer() {
    run_case(
        "memory",
        "two_devices_share_a_buffer",
        "cypress:tahiti",
        &[],
    );
}

#[test]
fn a_fault_is_printed_with_its_place_and_fails_the_event_unless_tolerated() {
    let place = [
        "kernel `k`, work-item (4, 0, 0)",
        "out of bounds",
        "as `out`",
        "source.cl:3",
    ];
    for device in DEVICES {
        let stopped = run_case("events", "a_fault_fails_its_event", device, &[]);
        assert_has(&stopped.stderr, &place);
        assert_eq!(stopped.stdout, "host\nbefore 1\nbefore 1\nbefore 1\n");
        let tolerated = run_case("events", "a_fault_is_tolerated", device, &["--keep-going"]);
        assert_has(&tolerated.stderr, &place);
    }
}

#[test]
fn a_global_race_is_found_on_request() {
    for device in DEVICES {
        assert_eq!(run_case("events", "a_race", device, &[]).stdout, "0\n");
        let found = run_case("events", "a_race", device, &["--races"]);
        assert_eq!(found.stdout, "-5\n");
        assert_has(&found.stderr, &["races with", "source.cl:1"]);
    }
}

/// What clinfo prints, with the driver selected by hand and these variables.
fn clinfo(arguments: &str, variables: &[(&str, &str)]) -> Finished {
    let home = Home::default();
    let mut command = home.command("clinfo");
    command.env("OCL_ICD_VENDORS", PRODUCTS.join("libradeon_target_icd.so"));
    command
        .env_remove("RADEON_TARGET_SIMULATE")
        .envs(variables.iter().copied());
    run(command.arg(arguments)).assert_success()
}

#[test]
fn only_the_named_devices_are_listed() {
    let unnamed = clinfo("--list", &[]);
    assert_eq!(
        (&*unnamed.stdout, &*unnamed.stderr),
        ("Platform #0: radeon-target\n", "")
    );
    let named = clinfo(
        "--list",
        &[("RADEON_TARGET_SIMULATE", "Radeon HD 5870:bonaire")],
    );
    assert_has(
        &named.stdout,
        &["#0: cypress (simulated)", "#1: bonaire (gfx704, simulated)"],
    );
}

#[test]
fn a_bad_setting_is_named_and_lists_no_device() {
    for (name, value, cause) in [
        ("RADEON_TARGET_SIMULATE", "cypres", "cypress"),
        ("RADEON_TARGET_SIMULATE", "rv770", "runs no kernels"),
        ("RADEON_TARGET_MEMORY", "1G", "a number of MiB"),
        ("RADEON_TARGET_FAULTS", "yes", "`continue`"),
    ] {
        let refused = clinfo(
            "--list",
            &[("RADEON_TARGET_SIMULATE", "cedar"), (name, value)],
        );
        assert_has(&refused.stderr, &[name, cause]);
        assert!(!refused.stdout.contains("Device"));
    }
}

#[test]
fn answers_follow_the_description() {
    let answers = |device| {
        let raw = clinfo("--raw", &[("RADEON_TARGET_SIMULATE", device)]).stdout;
        assert!(!raw.contains("error"), "{raw}");
        raw.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let (cedar, tahiti) = (answers("cedar"), answers("tahiti"));
    assert_has(
        &cedar,
        &[
            "COMPUTE_UNITS 2 ",
            "ADDRESS_BITS 32 ",
            "SIZE_MULTIPLE 32 ",
            "WIDTH_FLOAT 4 ",
        ],
    );
    assert_has(
        &tahiti,
        &[
            "COMPUTE_UNITS 32 ",
            "ADDRESS_BITS 64 ",
            "SIZE_MULTIPLE 64 ",
            "WIDTH_FLOAT 1 ",
        ],
    );
    assert!(tahiti.contains("cl_khr_fp64") && !cedar.contains("cl_khr_fp64"));
}
