//! Sources that are compiled and then run as machine code, with `--engine machine`.

use test_support::schema::checked_report;

use crate::support::{CHIPS, assert_has, command, directory};

/// What `run` prints for `source` on each chip, which must all exit with `code`.
fn on_each(source: &str, arguments: &str, code: i32) -> [String; 4] {
    let directory = directory(&[("k.cl", source)]);
    let run = |chip| format!("run k.cl -d {chip} --engine machine {arguments}");
    CHIPS.map(|chip| command(directory.path(), &run(chip), code))
}

#[test]
fn a_source_its_object_and_its_clover_binary_give_what_the_ir_gives() {
    let directory = directory(&[("k.cl", include_str!("../../examples/saxpy.cl"))]);
    let here = directory.path();
    let launch = "-g 64 -a float[64]=1 -a float[64]=0.25 -a float=3 -a uint=60";
    for chip in CHIPS {
        command(here, &format!("compile k.cl -d {chip} -o k.o"), 0);
        command(
            here,
            &format!("compile k.cl -d {chip} --emit clover -o k.clover"),
            0,
        );
        let as_ir = command(here, &format!("run k.cl -d {chip} --engine ir {launch}"), 0);
        assert_has(&as_ir, &["1.75"]);
        for input in ["k.cl --engine machine", "k.o", "k.clover"] {
            let printed = command(here, &format!("run {input} -d {chip} {launch}"), 0);
            assert_eq!(printed, as_ir, "{input} on {chip}");
        }
    }
}

#[test]
fn the_items_of_a_wave_run_in_lockstep() {
    let source = "kernel void total(global int *v) {
        volatile local int s[128];
        int i = get_local_id(0);
        s[i] = v[i];
        s[i + 64] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int d = 32; d; d /= 2) s[i] += s[i + d];
        if (i == 0) v[0] = s[0];
    }";
    for printed in on_each(source, "-g 64 --group-size 64 -a int[64]=1 --json", 0) {
        let report = checked_report("run", printed).to_string();
        assert_has(&report, &["[64,1,1,1"]);
    }
}

#[test]
fn a_race_between_waves_is_reported() {
    let source = "kernel void k(global int *o) {
        local int s[128];
        int i = get_local_id(0);
        s[i] = o[i];
        WAIT;
        o[i] = s[127 - i];
    }";
    let launch = "-g 128 --group-size 128 -a int[128]=1";
    for printed in on_each(source, &format!("{launch} -DWAIT="), 1) {
        assert_has(&printed, &["kernel `k`", "races with another wave"]);
    }
    on_each(source, &format!("{launch} -DWAIT=barrier(1)"), 0);
}

#[test]
fn a_barrier_that_one_wave_misses_is_a_fault() {
    let source = "kernel void k(global int *o) {
        if (get_local_id(0) < 64) barrier(CLK_LOCAL_MEM_FENCE);
        o[get_local_id(0)] = 1;
    }";
    for printed in on_each(source, "-g 128 --group-size 128 -a int[128]=0", 1) {
        assert_has(
            &printed,
            &["work-item (64, 0, 0)", "does not reach a barrier"],
        );
    }
}

#[test]
fn a_fault_has_its_line_where_the_object_has_lines() {
    let source = "kernel void k(global int *o, int i) {\n o[0] = 1;\n o[i] = 2;\n}";
    let directory = directory(&[("k.cl", source)]);
    command(
        directory.path(),
        "compile k.cl -d tahiti -F +debug -o k.o",
        0,
    );
    let printed = command(directory.path(), "run k.o -a int[4]=0 -a int=4", 1);
    assert_has(&printed, &["k.cl:3", "buffer_store_dword"]);
}

#[test]
fn test_runs_its_cases_as_machine_code_and_sums_their_profiles() {
    let case = "/*!
        [config]
        kernel_name: k
        dimensions: 1
        global_size: 2 0 0
        [test]
        arg_out: 0 buffer int[2] 5 6
        arg_in: 1 int 5
        [test]
        arg_out: 0 buffer int[2] 7 8
        arg_in: 1 int 7
        !*/
        kernel void k(global int *o, int n) { o[get_global_id(0)] = n + get_global_id(0); }";
    let wrong = case.replace("7 8", "7 9");
    let directory = directory(&[("right.cl", case), ("wrong.cl", &wrong)]);
    let arguments = format!("-d {} --engine machine", CHIPS.join(":"));
    let profiled = format!("test right.cl {arguments} --profile --json");
    let report = checked_report("test", command(directory.path(), &profiled, 0));
    assert_eq!(report["profiles"]["k"]["global"]["written"], 4 * 2 * 8);
    let printed = command(directory.path(), &format!("test wrong.cl {arguments}"), 1);
    assert_has(&printed, &["4 passed", "4 failed"]);
}
