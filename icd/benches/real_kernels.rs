//! Times the simulator beside PoCL, through the driver and on one core, on a kernel from each project
//! of the real programs. Both must give the same results. An argument selects programs by name.

use std::fs;
use std::iter::{repeat_n, repeat_with};
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use test_support::apps::{self, App};
use test_support::driver::{DEVICES, Home, run};

/// The side of the pictures, in pixels.
const SIDE: u32 = 1024;

/// What hashcat passes to PoCL, in place of AMD's vendor and a GPU.
const HASHCAT_ON_POCL: &str = "-DVENDOR_ID=64 -DDEVICE_TYPE=2 -DLOCAL_MEM_TYPE=2";

struct Workload {
    program: &'static str,
    kernel: &'static str,
    global_size: [u32; 2],
    group_size: [u32; 2],
    arguments: Vec<Argument>,
    /// The index of the argument that the kernel writes.
    result: usize,
}

#[derive(Clone)]
enum Argument {
    Value(u32),
    Words(Vec<u32>),
    Floats(Vec<f32>),
    /// Pixels in a buffer, which may be rounded differently.
    Bytes(Vec<u8>),
    Image(Vec<u8>),
}

use Argument::{Bytes, Floats, Image, Value, Words};

fn main() {
    let filter = std::env::args().skip(1).find(|it| !it.starts_with("--"));
    let home = Home::default();
    let host = home.host("time_kernel");
    println!("| kernel | device | ours, ms | PoCL, ms | speed over PoCL's |");
    println!("|---|---|--:|--:|--:|");
    let mut random = Rng::with_seed(1);
    let workloads = [gemm, bandwidth, convolution, md5crypt, pyramid].map(|it| it(&mut random));
    let is_chosen = |it: &&Workload| it.program.contains(filter.as_deref().unwrap_or(""));
    let mut logarithms = DEVICES.map(|_| Vec::new());
    for workload in workloads.iter().filter(is_chosen) {
        let app = apps::app(workload.program);
        for (device, logarithms) in DEVICES.into_iter().zip(&mut logarithms) {
            let mut on_pocl = home.on_pocl("taskset");
            on_pocl.env("POCL_MAX_PTHREAD_COUNT", "1");
            on_pocl.env("POCL_EXTRA_BUILD_FLAGS", HASHCAT_ON_POCL);
            let (theirs, expected) = workload.time(&app, &home, &host, on_pocl);
            let (ours, result) =
                workload.time(&app, &home, &host, home.exec(device, &[], "taskset"));
            workload.check(&result, &expected);
            logarithms.push((theirs / ours).ln());
            println!(
                "| {} `{}` | {device} | {:.1} | {:.1} | {:.2} |",
                workload.program,
                workload.kernel,
                1e3 * ours,
                1e3 * theirs,
                theirs / ours
            );
        }
    }
    for (device, logarithms) in DEVICES.into_iter().zip(logarithms) {
        let mean = logarithms.iter().sum::<f64>() / logarithms.len() as f64;
        println!("| geometric mean | {device} | | | {:.2} |", mean.exp());
    }
}

impl Workload {
    /// The seconds of one launch, and its result.
    fn time(&self, app: &App, home: &Home, host: &Path, mut taskset: Command) -> (f64, Vec<u8>) {
        // hashcat's programs include the files beside them.
        let directory = app.source.parent().unwrap().display();
        let options = format!("-I {directory} {}", app.options.join(" "));
        taskset.args(["-c", "0"]).arg(host).arg("time");
        taskset.arg(&app.source).args([&options, self.kernel]);
        let sizes = self.global_size.iter().chain(&self.group_size);
        taskset.args(sizes.map(u32::to_string));
        let file = |index: usize| home.path(index.to_string());
        for (index, argument) in self.arguments.iter().enumerate() {
            let (kind, bytes) = argument.for_host();
            fs::write(file(index), bytes).unwrap();
            taskset.arg(kind).arg(file(index));
        }
        let seconds = run(&mut taskset).assert_success().stdout;
        let result = fs::read(file(self.result)).unwrap();
        (seconds.trim().parse().unwrap(), result)
    }

    fn check(&self, result: &[u8], expected: &[u8]) {
        let argument = &self.arguments[self.result];
        assert!(expected != argument.for_host().1, "{}", self.kernel);
        let floats = |bytes: &[u8]| {
            let words = bytes.as_chunks().0.iter();
            Vec::from_iter(words.copied().map(f32::from_le_bytes))
        };
        let is_close = match argument {
            Floats(_) => {
                (floats(result).iter().zip(floats(expected))).all(|(a, b)| (a - b).abs() < 1e-3)
            }
            Bytes(_) | Image(_) => (result.iter().zip(expected)).all(|(a, b)| a.abs_diff(*b) <= 1),
            Value(_) | Words(_) => result == expected,
        };
        assert!(is_close, "{} differs from PoCL's", self.kernel);
    }
}

impl Argument {
    /// Its kind and its bytes, as `time_kernel.c` takes them.
    fn for_host(&self) -> (String, Vec<u8>) {
        let buffer = |bytes| ("buffer".into(), bytes);
        match self {
            Value(word) => ("value".into(), word.to_le_bytes().into()),
            Words(words) => buffer(words.iter().flat_map(|it| it.to_le_bytes()).collect()),
            Floats(floats) => buffer(floats.iter().flat_map(|it| it.to_le_bytes()).collect()),
            Bytes(bytes) => buffer(bytes.clone()),
            Image(pixels) => (SIDE.to_string(), pixels.clone()),
        }
    }
}

fn floats(random: &mut Rng, count: u32) -> Argument {
    Floats((0..count).map(|_| random.f32() - 0.5).collect())
}

fn pixels(random: &mut Rng, count: u32) -> Vec<u8> {
    (0..count).map(|_| random.u8(..)).collect()
}

/// Floats, local memory and barriers.
fn gemm(random: &mut Rng) -> Workload {
    const N: u32 = 512;
    let scalars = [N, N, N, 1.25f32.to_bits(), 0.5f32.to_bits()].map(Value);
    let matrices = repeat_with(|| floats(random, N * N)).take(3);
    let offsets = repeat_n(Value(0), 2);
    Workload {
        program: "clblast/sgemm",
        kernel: "Xgemm",
        global_size: [N / 4, N / 4],
        group_size: [16, 16],
        arguments: scalars.into_iter().chain(matrices).chain(offsets).collect(),
        result: 7,
    }
}

/// Loads, with little else.
fn bandwidth(random: &mut Rng) -> Workload {
    const ITEMS: u32 = 1 << 19;
    Workload {
        program: "clpeak/all",
        kernel: "global_bandwidth_v1_local_offset",
        global_size: [ITEMS, 1],
        group_size: [256, 1],
        arguments: vec![floats(random, 16 * ITEMS), floats(random, ITEMS)],
        result: 1,
    }
}

/// Images.
fn convolution(random: &mut Rng) -> Workload {
    let mut arguments = vec![Image(pixels(random, SIDE * SIDE)); 2];
    arguments.extend([Value(3), floats(random, 9)]);
    arguments.extend([0.8f32, 0.5].map(|it| Value(it.to_bits())));
    Workload {
        program: "ffmpeg/convolution",
        kernel: "convolution_global",
        global_size: [SIDE, SIDE],
        group_size: [16, 16],
        arguments,
        result: 0,
    }
}

/// Integers.
fn md5crypt(random: &mut Rng) -> Workload {
    const PASSWORDS: u32 = 1024;
    const ROUNDS: u32 = 250;
    // Eight random bytes, padding, and the length.
    let mut text = |padding| {
        let bytes = [random.u32(..), random.u32(..)];
        Vec::from_iter(bytes.into_iter().chain(repeat_n(0, padding)).chain([8]))
    };
    let mut arguments = vec![Words(vec![0; 256]); 25];
    arguments[0] = Words((0..PASSWORDS).flat_map(|_| text(62)).collect());
    arguments[4] = Words(vec![1; 4 * PASSWORDS as usize]);
    arguments[17] = Words([text(126), vec![0; 127]].concat());
    let mut parameters = vec![0; 16];
    (parameters[5], parameters[14]) = (ROUNDS, PASSWORDS);
    arguments[24] = Words(parameters);
    Workload {
        program: "hashcat/m00500-optimized",
        kernel: "m00500_loop",
        global_size: [PASSWORDS, 1],
        group_size: [64, 1],
        arguments,
        result: 4,
    }
}

/// Bytes, local memory and barriers.
fn pyramid(random: &mut Rng) -> Workload {
    let mut picture = |side: u32| {
        let layout = [side, 0, side, side].map(Value);
        [&[Bytes(pixels(random, side * side))][..], &layout].concat()
    };
    Workload {
        program: "opencv/pyrdown",
        kernel: "pyrDown",
        global_size: [SIDE / 2, SIDE / 2],
        group_size: [64, 1],
        arguments: [picture(2 * SIDE), picture(SIDE)].concat(),
        result: 5,
    }
}
