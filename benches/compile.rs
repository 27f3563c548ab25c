//! Times the command beside stock LLVM, in one run, and prints the table of docs/performance.md.
//!
//! Arguments choose rows: `describe`, `one`, `twelve`, `sample`, `scaling`.

#[path = "corpus/stock.rs"]
#[allow(dead_code)]
mod stock;

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use radeon_target::codegen::{Compiler, Emit, Options};
use radeon_target::{Chip, Environment, Subtarget, Toolchain};
use stock::Stock;
use test_support::{large, piglit, source};

/// Twelve processors, in the proportion of those that take kernels: seven TeraScale and five GCN.
const TWELVE: [&str; 12] = [
    "cedar", "redwood", "juniper", "cypress", "barts", "turks", "cayman", "tahiti", "pitcairn",
    "oland", "bonaire", "hawaii",
];

fn main() {
    // cargo sets this, and every program would first look for each of its libraries there.
    #[expect(unsafe_code)]
    // SAFETY: there is no other thread yet.
    unsafe {
        std::env::remove_var("LD_LIBRARY_PATH")
    };
    let chosen: Vec<_> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with("--"))
        .collect();
    let wanted = |row: &str| chosen.is_empty() || chosen.iter().any(|word| word == row);
    let environment = Environment::from_env().unwrap();
    let toolchain = Toolchain::discover(&environment);
    let scratch = tempfile::tempdir().unwrap();
    let timing = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/cases/timing.cl");
    let stock = |device: &str, source: &Path, options: &[String], name: &str| {
        Stock::new(&toolchain, device.parse::<Chip>().unwrap().processor()).command(
            source,
            options,
            &scratch.path().join(name),
        )
    };

    println!("| work | ours | peer | times faster |\n|---|--:|--:|--:|");
    if wanted("describe") {
        let llc = || {
            run(Command::new(format!("llc-{}", toolchain.llvm_major()))
                .args(["-mtriple=r600", "-mcpu=help"]))
        };
        compare(
            "`describe --json`",
            100,
            || run(ours().args(["describe", "cypress", "--json"])),
            llc,
        );
    }
    for (row, title, devices) in [
        ("one", "one kernel, one device", &["cypress"][..]),
        ("twelve", "one kernel, 12 devices", &TWELVE),
    ] {
        if wanted(row) {
            let compile = || {
                run(ours()
                    .arg("compile")
                    .arg(&timing)
                    .args(["-d", &devices.join(":"), "-o"])
                    .arg(scratch.path()))
            };
            compare(title, 20, compile, || {
                on_all_cores(
                    devices
                        .iter()
                        .map(|device| stock(device, &timing, &[], device))
                        .collect(),
                )
            });
        }
    }
    if wanted("sample") {
        let programs: Vec<_> = piglit::programs()
            .into_iter()
            .filter(|program| program.in_sample)
            .collect();
        let sources: Vec<_> = programs.iter().map(|it| source!(it)).collect();
        // Through the library, since each program has options of its own.
        let compile = || {
            let compiler = Compiler::new(Options::new().environment(&environment))
                .worker(env!("CARGO_BIN_EXE_radeon-target-worker"), &[]);
            compiler.compile_all(
                &sources,
                &[Subtarget::new("cypress", "").unwrap()],
                Emit::Object,
                |index, _, result| {
                    result.iter().for_each(|output| {
                        std::fs::write(scratch.path().join(&programs[index].name), output.bytes())
                            .unwrap()
                    });
                },
            );
        };
        let clang = || {
            on_all_cores(
                programs
                    .iter()
                    .map(|program| {
                        stock("cypress", &program.source, &program.options, &program.name)
                    })
                    .collect(),
            )
        };
        compare("the piglit sample, cypress", 3, compile, clang);
    }
    if wanted("scaling") {
        scaling(scratch.path());
    }
}

fn ours() -> Command {
    Command::new(env!("CARGO_BIN_EXE_radeon-target"))
}

fn run(command: &mut Command) {
    let status = command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .unwrap();
    assert!(status.success(), "{command:?}");
}

/// Some of the sample's programs fail under stock clang, and that takes time too.
fn on_all_cores(commands: Vec<Command>) {
    let queue = Mutex::new(commands.into_iter());
    let next = || queue.lock().unwrap().next();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                std::iter::from_fn(next).for_each(|mut command| _ = command.status().unwrap())
            });
        }
    });
}

fn time(work: &impl Fn()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// Takes turns, so that a change in the machine's load falls on both, and compares the medians.
fn compare(title: &str, rounds: usize, ours: impl Fn(), peer: impl Fn()) {
    let times: (Vec<_>, Vec<_>) = (0..rounds).map(|_| (time(&ours), time(&peer))).unzip();
    let [ours, peer] = [times.0, times.1].map(|mut times| {
        times.sort();
        times[rounds / 2].as_secs_f64() * 1e3
    });
    println!(
        "| {title} | {ours:.1} ms | {peer:.1} ms | {:.2} |",
        peer / ours
    );
}

/// Time and the largest process's memory, for 100 and for 1,000 of each thing.
fn scaling(scratch: &Path) {
    let kernel = |n: usize| {
        format!(
            "kernel void k{n}(global float *o) {{ o[get_global_id(0)] = sqrt(o[{n}]) * {n}; }}\n"
        )
    };
    let function =
        |n: usize| format!("void f{n}(global float *o) {{ o[{n}] = o[{n} + 1] * o[0]; }}\n");
    let kernels = |count| vec![(0..count).map(kernel).collect()];
    let functions = |count| {
        let calls: String = (0..count).map(|n| format!("f{n}(o);")).collect();
        vec![
            (0..count).map(function).collect::<String>()
                + &format!("kernel void k(global float *o) {{ {calls} }}"),
        ]
    };
    let shapes: [(_, &dyn Fn(usize) -> Vec<String>); 6] = [
        ("files", &|count| (0..count).map(kernel).collect()),
        ("kernels in a module", &kernels),
        ("functions that one kernel calls", &functions),
        ("loops in a row", &|count| vec![large::loops(count)]),
        ("live values", &|count| vec![large::live_values(count)]),
        ("calls in a chain", &|count| vec![large::calls(count)]),
    ];
    println!(
        "\n| cypress and tahiti | 100 | 1,000 | time grows | memory grows |\n|---|--:|--:|--:|--:|"
    );
    for (title, files) in shapes {
        let [few, many] = [100, 1000].map(|count| {
            let directory = tempfile::tempdir_in(scratch).unwrap();
            for (index, text) in files(count).iter().enumerate() {
                std::fs::write(directory.path().join(format!("{index}.cl")), text).unwrap();
            }
            let mut timed = Command::new("/usr/bin/time");
            timed.args(["-f", "%e %M"]).arg(ours().get_program()).args([
                "compile",
                ".",
                "-d",
                "cypress:tahiti",
            ]);
            let output = timed
                .current_dir(&directory)
                .output()
                .expect("GNU time is missing: it is Debian's package `time`");
            let text = String::from_utf8(output.stderr).unwrap();
            assert!(output.status.success(), "{text}");
            let (seconds, kibibytes) = text.lines().last().unwrap().split_once(' ').unwrap();
            (
                seconds.parse::<f64>().unwrap(),
                kibibytes.parse::<f64>().unwrap() / 1024.0,
            )
        });
        let cell = |(seconds, memory): (f64, f64)| format!("{seconds:.2} s, {memory:.0} MiB");
        println!(
            "| {title} | {} | {} | {:.1} | {:.1} |",
            cell(few),
            cell(many),
            many.0 / few.0,
            many.1 / few.1
        );
    }
}
