//! The whole loop: a host on Mesa, the simulator as its card, and values that the test works out.

use std::process::Command;

use radeon_target::abi::NdRange;
use radeon_target::codegen::Backend;
use radeon_target::{Chip, Isa};

use crate::rig::{HostArgument, Mesa, Script, chips, compile_c, hex};
use crate::{binary, card, cl, options};

#[test]
fn the_manuals_host_reads_back_saxpy() {
    let host = compile_c("examples/host.c", &["-lOpenCL"]);
    let directory = tempfile::tempdir().unwrap();
    let saved = directory.path().join("saxpy.clover");
    for chip in chips() {
        let source = cl(include_str!("../../examples/saxpy.cl"));
        let object = binary(&source, chip.name(), options());
        std::fs::write(&saved, object.to_clover().unwrap()).unwrap();
        for mesa in Mesa::each(chip) {
            let printed = mesa.run(Command::new(&host).arg(&saved), |dispatch, memory| {
                card::execute(chip, dispatch, memory)
            });
            assert_eq!(printed, "y = 1 3 5 ... 127\n", "{mesa}");
        }
    }
}

const GLOBAL: [u32; 2] = [32, 16];
const GROUP: [u32; 2] = [16, 8];
const ITEMS: u32 = GLOBAL[0] * GLOBAL[1];

/// Takes something from each part of the launch: small and wide values, a table, both kinds of local
/// memory across two waves, an atomic, and the sizes.
const EVERYTHING: &str = "
    constant uint odd[4] = {3, 5, 7, 11};
    kernel void k(global uint *out, char small, global const uint *in, ulong wide,
                  local uint *shared, global uint *total) {
        local uint own[128];
        uint l = get_local_id(1) * get_local_size(0) + get_local_id(0);
        uint i = get_global_id(1) * get_global_size(0) + get_global_id(0);
        shared[l] = in[i];
        own[l] = get_group_id(0) + get_num_groups(1);
        barrier(CLK_LOCAL_MEM_FENCE);
        uint sum = shared[127 - l] * odd[i & 3] + own[l ^ 64] + small + (uint)(wide >> 32);
        for (uint turn = 0; turn < (in[i] & 7); turn++) sum = sum * 3 + turn;
        out[i] = sum;
        atomic_add(total, i);
    }";

fn input(item: u32) -> u32 {
    item.wrapping_mul(0x9e37_79b9) >> 7
}

fn everything(item: u32) -> u32 {
    let (x, y) = (item % GLOBAL[0], item / GLOBAL[0]);
    let mirrored = (y ^ (GROUP[1] - 1)) * GLOBAL[0] + (x ^ (GROUP[0] - 1));
    let own = x / GROUP[0] + GLOBAL[1] / GROUP[1];
    let sum = input(mirrored) * [3, 5, 7, 11][item as usize & 3] + own + 1000 - 5;
    (0..input(item) & 7).fold(sum, |sum, turn| sum.wrapping_mul(3).wrapping_add(turn))
}

fn words(count: u32, word: impl Fn(u32) -> u32) -> Vec<u8> {
    (0..count).map(word).flat_map(u32::to_le_bytes).collect()
}

/// Launches `k` of the program that `build` loads, and gives its buffers afterwards, in hex.
fn read_back(mesa: Mesa, build: (&str, &[u8]), arguments: &[HostArgument]) -> Vec<String> {
    let mut script = Script::new();
    script.build(build.0, build.1);
    script.launch("k", arguments, &NdRange::new(&GLOBAL, &GROUP).unwrap());
    script.say("read");
    let printed = script.run(mesa, |dispatch, memory| {
        card::execute(mesa.chip, dispatch, memory)
    });
    printed.lines().map(String::from).collect()
}

fn ours(source: &str, chip: Chip) -> Vec<u8> {
    let object = binary(&cl(source), chip.name(), options());
    object.to_clover().unwrap()
}

#[test]
fn a_host_reads_back_the_right_values_from_our_binary() {
    let arguments = [
        HostArgument::Buffer(words(ITEMS, |_| 0)),
        HostArgument::Value(vec![-5i8 as u8]),
        HostArgument::Buffer(words(ITEMS, input)),
        HostArgument::Value((1000u64 << 32 | 77).to_le_bytes().into()),
        HostArgument::Local(512),
        HostArgument::Buffer(words(1, |_| 9)),
    ];
    let expected = [
        words(ITEMS, everything),
        words(ITEMS, input),
        words(1, |_| 9 + (0..ITEMS).sum::<u32>()),
    ];
    for chip in chips() {
        for backend in [Backend::Llvm, Backend::Direct] {
            let object = binary(&cl(EVERYTHING), chip.name(), options().backend(backend));
            let program = object.to_clover().unwrap();
            for mesa in Mesa::each(chip) {
                let found = read_back(mesa, ("binary", &program), &arguments);
                let expected = expected.each_ref().map(|it| hex(it));
                assert_eq!(found, expected, "{mesa}, {backend:?}");
            }
        }
    }
}

/// Code that we did not make: Mesa compiles this itself, with its own LLVM and libclc.
#[test]
fn a_host_reads_back_the_right_values_from_mesas_own_code() {
    let source = "kernel void k(global uint *data, uint divisor) {
        local uint shared[128];
        uint l = get_local_id(1) * 16 + get_local_id(0);
        uint i = get_global_id(1) * get_global_size(0) + get_global_id(0), n = data[i], steps = 0;
        shared[l] = n % divisor;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (n &= 255; n > 1; steps++) n = n & 1 ? 3 * n + 1 : n / 2;
        data[i] = steps << 16 | shared[l ^ 1];
    }";
    let expected = words(ITEMS, |item| {
        let next = |&n: &u32| Some(if n & 1 == 1 { 3 * n + 1 } else { n / 2 });
        let steps = std::iter::successors(Some(input(item) & 255), next).take_while(|&n| n > 1);
        ((steps.count() as u32) << 16) | (input(item ^ 1) % 1009)
    });
    let arguments = [
        HostArgument::Buffer(words(ITEMS, input)),
        HostArgument::Value(1009u32.to_le_bytes().into()),
    ];
    for mesa in chips().into_iter().flat_map(Mesa::each) {
        let found = read_back(mesa, ("source", source.as_bytes()), &arguments);
        assert_eq!(found, [hex(&expected)], "{mesa}");
    }
}

#[test]
fn scratch_memory_and_calls_work_as_mesa_sets_them_up() {
    let source = "
        __attribute__((noinline)) uint pick(const uint *all, uint at) { return all[at % 300]; }
        kernel void k(global uint *data) {
            uint i = get_global_id(1) * get_global_size(0) + get_global_id(0), all[300];
            for (uint j = 0; j < 300; j++) all[j] = j * j + i;
            data[i] = pick(all, data[i]);
        }";
    let expected = words(ITEMS, |item| (input(item) % 300).pow(2) + item);
    for chip in chips().into_iter().filter(|chip| chip.isa() == Isa::Gcn) {
        let arguments = [HostArgument::Buffer(words(ITEMS, input))];
        for backend in [Backend::Llvm, Backend::Direct] {
            let object = binary(&cl(source), chip.name(), options().backend(backend));
            let program = object.to_clover().unwrap();
            let found = read_back(Mesa::newest(chip), ("binary", &program), &arguments);
            assert_eq!(found, [hex(&expected)], "{chip}, {backend:?}");
        }
    }
}

/// The files of `kernels/` hold one fault of stock LLVM each. `faults` checks what Mesa submits.
#[test]
fn kernels_with_workarounds_compute_the_right_values() {
    let pair = "-g 2 --group-size 2";
    let (both, gcn) = (
        &["cypress", "tahiti", "bonaire"][..],
        &["tahiti", "bonaire"][..],
    );
    for (devices, file, launch, expected) in [
        (
            both,
            "local-argument-and-array",
            format!("{pair} -a int[2] -a local:256"),
            "12 12",
        ),
        (
            both,
            "local-pointers",
            format!("-k two {pair} -a local:8 -a local:8 -a int[2]"),
            "3 3",
        ),
        (
            both,
            "local-pointers",
            format!("-k after_int {pair} -a int[2] -a int=9 -a local:8"),
            "9 9",
        ),
        (both, "table-of-pointers", "-a int[]=0,1,1".into(), "6 1 1"),
        (gcn, "recursion", "-a int[]=0,10".into(), "55 10"),
    ] {
        let of_llvm = gcn.iter().map(|it| format!("{it} --backend llvm"));
        for device in devices.iter().map(|it| it.to_string()).chain(of_llvm) {
            let arguments = format!("run {file}.cl -d {device} --engine machine {launch}");
            let (printed, _) = crate::command(&crate::path(""), &arguments, 0);
            let printed = String::from_utf8(printed).unwrap();
            assert!(
                printed.ends_with(&format!("= {expected}\n")),
                "{arguments}: {printed}"
            );
        }
    }
}

/// Clover supplies the buffer and prints it. It takes each `%` of the binary's formats as C does.
#[test]
fn clover_prints_what_a_kernel_passes_to_printf() {
    let source = r#"kernel void k(global int *data, char small) {
        int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
        if (i == 3) {
            printf("100%%\n");
            printf("%5s %c %v2hhd %v3lx %.2v2hlf %g\n", data[0] ? "on" : "off", 'c', (char2)(small, 2),
                   (ulong3)(1, 2, 3) << 40, (float2)(0.5f, data[1]), 1e100);
        }
        data[i] = i;
    }"#;
    let arguments = [
        HostArgument::Buffer(words(ITEMS, |_| 9)),
        HostArgument::Value(vec![-5i8 as u8]),
    ];
    let expected = [
        "100%",
        "   on c -5,2 10000000000,20000000000,30000000000 0.50,9.00 1e+100",
        &hex(&words(ITEMS, |item| item)),
    ];
    for chip in chips().into_iter().filter(|chip| chip.isa() == Isa::Gcn) {
        let program = ours(source, chip);
        for mesa in Mesa::each(chip) {
            let found = read_back(mesa, ("binary", &program), &arguments);
            assert_eq!(found, expected, "{mesa}");
        }
    }
}

#[test]
fn clover_prints_a_full_buffer_to_its_last_whole_record() {
    let source = r#"kernel void k(global int *kept) {
        for (int turn = 0; turn < 20; turn++)
            if (printf("%v16ld\n", (long16)7) == 0) atomic_inc(kept);
    }"#;
    let chip = chips()[2];
    let program = ours(source, chip);
    // A header of two words, and records of a word and 16 longs.
    let kept = ((1 << 20) - 8) / (4 + 16 * 8);
    let mut expected = vec![["7"; 16].join(","); kept as usize];
    expected.push(hex(&words(1, |_| kept)));
    for mesa in Mesa::each(chip) {
        let arguments = [HostArgument::Buffer(words(1, |_| 0))];
        assert!(
            read_back(mesa, ("binary", &program), &arguments) == expected,
            "{mesa}"
        );
    }
}
