//! Stock clang's objects, through the library and through `run`.

use std::num::NonZeroUsize;
use std::time::Duration;

use radeon_target::emulate::{Argument, Fault, Launch, RunError};
use radeon_target::inspect::CompiledObject;
use radeon_target::isa::Assembler;
use radeon_target::simulate::Simulator;
use test_support::schema::checked_report;
use test_support::stock::{self, PROGRAM};

use crate::support::{CHIPS, assert_has, command, directory, subtarget};

fn run(bytes: &[u8], chip: &str, launch: &Launch) -> Result<Vec<i32>, RunError> {
    let object = CompiledObject::parse(bytes).unwrap();
    let outputs = Simulator::new().run_object(&object, &subtarget(chip), launch)?;
    Ok(outputs.buffer(0).unwrap())
}

fn once(values: &[i32]) -> Launch {
    let size = [values.len() as u32];
    let launch = Launch::new(&size).group_size(&size).kernel("once");
    launch.argument(Argument::buffer(values))
}

fn with_object(chip: &str) -> tempfile::TempDir {
    let directory = directory(&[]);
    let object = stock::object(chip, "cl", PROGRAM);
    std::fs::write(directory.path().join("k.o"), object).unwrap();
    directory
}

#[test]
fn a_literal_patched_in_an_object_changes_the_result() {
    for chip in CHIPS {
        let mut object = stock::object(chip, "cl", PROGRAM);
        let launch = once(&[1, 2, 3]);
        assert_eq!(run(&object, chip, &launch).unwrap(), [0x12346, 1, 0x369d0]);
        for word in object.as_chunks_mut::<4>().0 {
            if *word == 0x12345u32.to_le_bytes() {
                *word = 0x10000u32.to_le_bytes();
            }
        }
        assert_eq!(run(&object, chip, &launch).unwrap(), [0x10001, 1, 0x30001]);
    }
}

#[test]
fn a_fault_names_the_kernel_the_item_and_the_instruction() {
    for chip in CHIPS {
        let directory = with_object(chip);
        let arguments = "run k.o -k once -g 4 --group-size 4 -a int[3]=2";
        let store = ["kernel `once`", "work-item (3, 0, 0)", "out of bounds"];
        let printed = command(directory.path(), arguments, 1);
        assert_has(&printed, &store);
        assert_has(&printed, &["argument 0", "at offset 0x"]);
    }
}

#[test]
fn a_run_ends_at_its_time_limit() {
    let source = "kernel void k(volatile global int *a) { while (a[0]) a[1] = 1; }";
    for chip in CHIPS {
        let launch = Launch::new(&[1]).argument(Argument::buffer(&[1; 64]));
        let launch = launch.time_limit(Duration::from_millis(20));
        let error = run(&stock::object(chip, "cl", source), chip, &launch).unwrap_err();
        let ended = |fault: &Fault| matches!(fault, Fault::TimeLimit(_) | Fault::StaleRead(_));
        assert!(
            matches!(&error, RunError::Fault { fault, .. } if ended(fault)),
            "{chip}: {error}"
        );
    }
}

#[test]
fn the_trace_has_the_values_that_one_item_wrote() {
    for chip in CHIPS {
        let directory = with_object(chip);
        let arguments = "run k.o -k once -g 2 --group-size 2 -a int[2]=8,3 --trace";
        let [first, second] =
            ["0", "1"].map(|item| command(directory.path(), &format!("{arguments} {item}"), 0));
        assert_has(&first, &["= 0x00000008", "= 0x00000004"]);
        assert_has(&second, &["= 0x00000003", "= 0x000369d0"]);
        assert!(!first.contains("= 0x000369d0"), "{first}");
    }
}

#[test]
fn the_profile_counts_waves_lanes_and_bytes() {
    for chip in CHIPS {
        let directory = with_object(chip);
        let arguments = "run k.o -k once -g 16 --group-size 16 -a int[16]=3 --profile";
        let printed = command(directory.path(), &format!("{arguments} --json"), 0);
        let profile = &checked_report("run", printed)["profile"];
        let count = |key: &str| profile[key].as_u64().unwrap();
        assert_eq!(count("waves"), 1);
        assert_eq!(profile["global"]["written"], 64);
        assert!(count("lanes_used") > 0 && count("lanes_used") * 4 <= count("lanes"));
        assert_eq!(count("groups") > 0, ["cypress", "cayman"].contains(&chip));
        let for_people = command(directory.path(), arguments, 0);
        assert_has(&for_people, &["instructions", "lane use", "64 B written"]);
    }
}

#[test]
fn a_launch_that_does_not_suit_the_object_is_refused() {
    let directory = with_object("cypress");
    for (arguments, code, reason) in [
        ("-a int[1]=1", 1, "name one of"),
        ("-k once -a int[1]=1 -d tahiti", 1, "compiled for cypress"),
        ("-k once -a int[1]=1 --engine ir", 2, "holds no IR"),
        ("-k once -a int[1]=1 -g 512 --group-size 512", 1, "256"),
    ] {
        let printed = command(directory.path(), &format!("run k.o {arguments}"), code);
        assert_has(&printed, &[reason]);
    }
}

#[test]
fn damaged_code_ends_in_a_result_or_a_fault() {
    let mut random = fastrand::Rng::with_seed(13);
    let launch = once(&[1; 70]).threads(NonZeroUsize::MIN);
    let launch = launch.time_limit(Duration::from_millis(5));
    for chip in CHIPS {
        let sound = stock::object(chip, "cl", PROGRAM);
        let code = CompiledObject::parse(&sound).unwrap();
        let code = code.kernel("once").unwrap().code();
        let start = sound.windows(code.len()).position(|it| it == code).unwrap();
        let mut faults = 0;
        for _ in 0..500 {
            let mut damaged = sound.clone();
            for _ in 0..random.usize(1..4) {
                damaged[start + random.usize(..code.len())] = random.u8(..);
            }
            match run(&damaged, chip, &launch) {
                Ok(_) => {}
                Err(RunError::Fault { .. }) => faults += 1,
                Err(other) => panic!("{chip}: {other}"),
            }
        }
        assert!((100..500).contains(&faults), "{chip}: {faults}");
    }
}

#[test]
fn a_kernel_runs_as_bare_code() {
    for chip in ["cypress", "cayman"] {
        let directory = directory(&[]);
        let object = CompiledObject::parse(&stock::object(chip, "cl", PROGRAM)).unwrap();
        let code = object.kernel("once").unwrap().code();
        std::fs::write(directory.path().join("code"), code).unwrap();
        let arguments = format!("run --raw code -d {chip} -g 2 -a int[]=1,2");
        assert_eq!(
            command(directory.path(), &arguments, 0),
            "0: int[2] = 74566 1\n"
        );
    }
    let text = "s_load_dwordx2 s[4:5], s[6:7], 0
        s_mov_b32 s6, -1
        s_mov_b32 s7, 0xf000
        s_waitcnt lgkmcnt(0)
        v_lshlrev_b32 v1, 2, v0
        buffer_store_dword v0, v1, s[4:7], 0 offen
        s_endpgm";
    let code = Assembler::new("tahiti".parse().unwrap())
        .code(text)
        .unwrap();
    let directory = directory(&[]);
    std::fs::write(directory.path().join("code"), code).unwrap();
    let arguments = "run --raw code -d tahiti -g 3 --group-size 3 -a int[3]";
    assert_eq!(
        command(directory.path(), arguments, 0),
        "0: int[3] = 0 1 2\n"
    );
}

#[cfg(feature = "_llvm")]
#[test]
fn compiled_bare_code_runs_whichever_ids_it_reads() {
    let cases = [
        ("out[get_global_id(0)] = get_global_id(1) + 1;", "2 2"),
        ("out[get_local_id(0)] = get_group_id(2) + 5;", "5 5"),
        (
            "local int l[2]; int i = get_local_id(0); l[i] = i + 7; barrier(CLK_LOCAL_MEM_FENCE); out[i] = l[1 - i];",
            "8 7",
        ),
    ];
    for ((body, result), grid) in cases.into_iter().zip(["2,1 --global-offset 0,1", "2", "2"]) {
        let source = format!("kernel void k(global int *out) {{ {body} }}");
        let directory = directory(&[("k.cl", &source)]);
        for chip in ["cypress", "tahiti"] {
            let compile = format!("compile k.cl -d {chip} --emit raw -o code");
            command(directory.path(), &compile, 0);
            let run = format!("run --raw code -d {chip} -g {grid} -a int[2]");
            assert_eq!(
                command(directory.path(), &run, 0),
                format!("0: int[2] = {result}\n")
            );
        }
    }
}

#[test]
fn a_wii_u_file_runs_on_every_chip_of_its_generation() {
    let directory = directory(&[("a.psh", "00 EXP_DONE: PIX0, R0.0101")]);
    command(directory.path(), "assemble a.psh -o a.gsh", 0);
    for chip in ["latte", "rv710", "rv770"] {
        let output = command(directory.path(), &format!("run a.gsh -d {chip} -g 1,1"), 0);
        assert_eq!(output, "pixel0: float4[1] = 0 1 0 1\n");
    }
    command(directory.path(), "run a.gsh -d r600 -g 1,1", 1);
}
