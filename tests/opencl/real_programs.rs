//! Kernels of OpenCV, CLBlast and hashcat as machine code, launched as their hosts launch them.

use std::process::Command;
use std::time::Duration;

use radeon_target::codegen::{Emit, ErrorKind, Options};
use radeon_target::emulate::{Argument, Launch, Outputs};
use test_support::{apps, source};

use crate::support::{compiler_with, directory, subtarget};
use crate::{RunAs, run};

/// Runs one kernel of a program on a chip of each family.
fn on_both_families(
    (program, kernel): (&str, &str),
    launch: Launch,
    arguments: impl IntoIterator<Item = Argument>,
    check: impl Fn(&str, &Outputs),
) {
    let launch = launch.kernel(kernel).time_limit(Duration::from_secs(100));
    let launch = arguments.into_iter().fold(launch, Launch::argument);
    let source = source!(apps::app(program));
    let compiler = compiler_with(Options::new().kernel(kernel));
    for device in ["cypress", "tahiti"] {
        let target = (device, RunAs::MachineCode);
        check(
            device,
            &run(&compiler, &source, target, vec![launch.clone()])[0],
        );
    }
}

#[test]
fn opencvs_median_filter_gives_the_middle_of_a_sorted_window() {
    const WIDTH: i32 = 27;
    const HEIGHT: i32 = 19;
    let mut random = fastrand::Rng::with_seed(1);
    let image: Vec<_> = (0..3 * WIDTH * HEIGHT).map(|_| random.u8(..)).collect();
    let median = |index: i32| {
        let (channel, x, y) = (index % 3, index / 3 % WIDTH, index / 3 / WIDTH);
        let at = |n: i32| {
            let x = (x + n % 5 - 2).clamp(0, WIDTH - 1);
            let y = (y + n / 5 - 2).clamp(0, HEIGHT - 1);
            image[(3 * (y * WIDTH + x) + channel) as usize]
        };
        let mut window: Vec<_> = (0..25).map(at).collect();
        window.sort();
        window[12]
    };
    let expected: Vec<_> = (0..3 * WIDTH * HEIGHT).map(median).collect();

    let matrix = |bytes| {
        [
            Argument::bytes(bytes),
            Argument::scalar(3 * WIDTH),
            Argument::scalar(0),
        ]
    };
    let matrices = [image.clone(), vec![0; image.len()]]
        .into_iter()
        .flat_map(matrix);
    on_both_families(
        ("opencv/median", "medianFilter5"),
        Launch::new(&[32, 32]).group_size(&[16, 16]),
        matrices.chain([HEIGHT, WIDTH].map(Argument::scalar)),
        |device, outputs| assert!(outputs.bytes(3) == Some(&expected), "{device}"),
    );
}

#[test]
fn clblasts_dgemm_gives_the_hosts_product() {
    const SIDE: usize = 64;
    const DEPTH: usize = 32;
    let (alpha, beta) = (1.25f64, -0.3f64);
    let mut random = fastrand::Rng::with_seed(2);
    let [a, b, c] = [DEPTH, DEPTH, SIDE]
        .map(|rows| Vec::from_iter((0..rows * SIDE).map(|_| random.f64() - 0.5)));
    let expected = |index: usize| {
        let products = (0..DEPTH).map(|k| a[k * SIDE + index % SIDE] * b[k * SIDE + index / SIDE]);
        alpha * products.sum::<f64>() + beta * c[index]
    };

    let sizes = [SIDE, SIDE, DEPTH].map(|it| Argument::scalar(it as i32));
    let arguments = (sizes.into_iter().chain([alpha, beta].map(Argument::scalar)))
        .chain([&a, &b, &c].map(|it| Argument::buffer(it)))
        .chain([0, 0].map(Argument::scalar));
    let launch = Launch::new(&[16, 16]);
    on_both_families(
        ("clblast/dgemm", "Xgemm"),
        launch,
        arguments,
        |device, outputs| {
            for (index, found) in outputs.buffer::<f64>(7).unwrap().into_iter().enumerate() {
                // The sums may be rounded in another order. Floats would be off by 1e-8.
                assert!(
                    (found - expected(index)).abs() < 1e-14,
                    "{device}: element {index}"
                );
            }
        },
    );
}

/// The words of MD5's state after `text`, less those that it starts with, as hashcat's host passes them.
fn digest_for_hashcat(text: &str) -> Vec<u32> {
    let directory = directory(&[("text", text)]);
    let output = Command::new("md5sum")
        .arg(directory.path().join("text"))
        .output();
    let hex = String::from_utf8(output.unwrap().stdout).unwrap();
    let word = |n: usize| {
        u32::from_str_radix(&hex[8 * n..][..8], 16)
            .unwrap()
            .swap_bytes()
    };
    let start = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];
    (0..4).map(|n| word(n).wrapping_sub(start[n])).collect()
}

#[test]
fn hashcat_finds_the_text_of_an_md5_sum() {
    // A candidate's first four bytes come from the kernel's loop, and its others from its work-item.
    let word = |bytes: &[u8]| u32::from_le_bytes(bytes.try_into().unwrap());
    let starts: Vec<_> = (b'a'..=b'z')
        .map(|it| word(&[it, b'a', b'd', b'e']))
        .collect();
    let ends = (0..128).flat_map(|n| {
        let mut block = [0; 65];
        (block[1], block[14], block[64]) = (word(&[b'o', b'n', n, 0x80]), 8 * 7, 7);
        block
    });
    let ends: Vec<_> = ends.collect();
    // The counts of the loop, of the digests and of the work-items.
    let mut parameters = [0; 16];
    (parameters[6], parameters[7], parameters[14]) = (starts.len() as u32, 1, 128);

    let mut arguments = vec![Argument::buffer(&[0u32; 8]); 25];
    arguments[0] = Argument::buffer(&ends);
    arguments[3] = Argument::buffer(&starts);
    arguments[15] = Argument::buffer(&digest_for_hashcat("radeon7"));
    arguments[24] = Argument::buffer(&parameters);
    let kernel = ("hashcat/m00000_a3-optimized", "m00000_s04");
    on_both_families(kernel, Launch::new(&[128]), arguments, |device, outputs| {
        let [found, count] = [14, 19].map(|index| outputs.buffer::<u32>(index).unwrap());
        let wanted = [b'7', 0, b'r' - b'a'].map(u32::from);
        assert_eq!((count[0], &found[..3]), (1, &wanted[..]), "{device}");
    });
}

#[test]
#[ignore = "compiles all of the real programs"]
fn the_readme_counts_those_with_a_clover_binary() {
    let (compiler, cypress) = (compiler_with(Options::new()), subtarget("cypress"));
    let has_binary = |name: &&str| {
        let result = compiler.compile(&source!(apps::app(name)), &cypress, Emit::Clover);
        let refusal = result.inspect_err(|error| {
            assert_eq!(error.kind(), ErrorKind::Refused, "{name}: {error}");
            println!("{name}: {error}");
        });
        refusal.is_ok()
    };
    let count = apps::names().filter(has_binary).count();
    let claim = format!("{count} of the {} real programs", apps::names().count());
    assert!(include_str!("../../README.md").contains(&claim), "{claim}");
}
