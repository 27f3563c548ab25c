//! Times the simulator beside Debian's Oclgrind, on the kernels of benches/kernels/.
//!
//! A kernel's work is its work-items times the rounds of its loop. Oclgrind gets less work, and the time
//! that it takes for none is taken off. Arguments name the chips; the default is one of each encoding.

use std::fmt::Write;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use radeon_target::codegen::{Compiler, Emit, Options, Source};
use radeon_target::emulate::{Argument, Launch};
use radeon_target::inspect::CompiledObject;
use radeon_target::simulate::Simulator;
use radeon_target::{Environment, Subtarget};

const CHIPS: [&str; 4] = ["cypress", "cayman", "tahiti", "bonaire"];
const ROUNDS: u32 = 1024;
const GROUP: u32 = 64;
const PEER_ITEMS: u32 = 512;
const OWN_ITEMS: u32 = 65536;
const TURNS: usize = 7;

/// A kernel that takes an input, an output and its rounds.
struct Workload {
    name: &'static str,
    input: Vec<u32>,
    /// The words that each work-item writes.
    words: u32,
    is_float: bool,
}

/// Seconds on the clock, and on the processor for this process and its children.
struct Seconds {
    wall: f64,
    processor: f64,
}

/// Oclgrind and then the simulator, close together, so that a change in the machine's speed falls on both.
struct Turn {
    own_rate: f64,
    peer_rate: f64,
    /// Two threads over one.
    gain: f64,
}

fn main() {
    let mut random = fastrand::Rng::with_seed(1);
    let bodies = (0..4 * OWN_ITEMS).map(|_| random.f32().to_bits()).collect();
    let table = (0..1024).map(|_| random.u32(..)).collect();
    let workloads = [
        Workload {
            name: "nbody",
            input: bodies,
            words: 4,
            is_float: true,
        },
        Workload {
            name: "branches",
            input: table,
            words: 1,
            is_float: false,
        },
    ];
    let mut chips: Vec<_> = std::env::args()
        .skip(1)
        .filter(|it| !it.starts_with("--"))
        .collect();
    if chips.is_empty() {
        chips = CHIPS.map(String::from).into();
    }
    let options = Options::new().environment(&Environment::from_env().unwrap());
    let compiler = Compiler::new(options).worker(env!("CARGO_BIN_EXE_radeon-target-worker"), &[]);

    println!(
        "| kernel | chip | million rounds a processor second | Oclgrind's | times as fast | two threads' gain | buffers, KiB | peak's growth, KiB |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    for workload in &workloads {
        for chip in &chips {
            let subtarget = Subtarget::new(chip, "").unwrap();
            let output = compiler.compile(&Source::file(workload.path()), &subtarget, Emit::Object);
            let object = CompiledObject::parse(output.unwrap().bytes()).unwrap();
            let before = reset_peak_memory();
            let turns = [(); TURNS].map(|()| workload.take_turn(&object, &subtarget));
            let growth = peak_memory().saturating_sub(before);
            let median = |figure: fn(&Turn) -> f64| {
                let mut figures = turns.each_ref().map(figure);
                figures.sort_by(f64::total_cmp);
                figures[TURNS / 2]
            };
            println!(
                "| {} | {chip} | {:.0} | {:.2} | {:.0} | {:.2} | {} | {growth} |",
                workload.name,
                median(|it| it.own_rate),
                median(|it| it.peer_rate),
                median(|it| it.own_rate / it.peer_rate),
                median(|it| it.gain),
                (workload.input.len() as u32 + workload.words * OWN_ITEMS) / 256,
            );
        }
    }
}

impl Workload {
    fn take_turn(&self, object: &CompiledObject, subtarget: &Subtarget) -> Turn {
        let (idle, _) = timed(|| self.on_oclgrind(0));
        let (busy, expected) = timed(|| self.on_oclgrind(ROUNDS));
        let [one, two] = [1, 2].map(|threads| {
            let (seconds, results) = timed(|| self.on_simulator(object, subtarget, threads));
            self.check(&results, &expected);
            seconds
        });
        let rate = |items: u32, seconds: f64| f64::from(items * ROUNDS) / seconds / 1e6;
        Turn {
            own_rate: rate(OWN_ITEMS, one.processor),
            peer_rate: rate(PEER_ITEMS, busy.processor - idle.processor),
            gain: one.wall / two.wall,
        }
    }

    fn path(&self) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("benches/kernels/{}.cl", self.name))
    }

    fn on_simulator(
        &self,
        object: &CompiledObject,
        subtarget: &Subtarget,
        threads: usize,
    ) -> Vec<u32> {
        let launch = Launch::new(&[OWN_ITEMS])
            .group_size(&[GROUP])
            .time_limit(Duration::from_secs(600))
            .threads(NonZeroUsize::new(threads).unwrap())
            .argument(Argument::buffer(&self.input))
            .argument(Argument::bytes(vec![
                0;
                (4 * self.words * OWN_ITEMS) as usize
            ]))
            .argument(Argument::scalar(ROUNDS));
        let outputs = Simulator::new().run_object(object, subtarget, &launch);
        outputs.unwrap().buffer(1).unwrap()
    }

    fn on_oclgrind(&self, rounds: u32) -> Vec<u32> {
        let input = &self.input[..self.input.len().min(4 * ROUNDS as usize)];
        let mut launch = format!(
            "{}\n{}\n{PEER_ITEMS} 1 1\n{GROUP} 1 1\n",
            self.path().display(),
            self.name
        );
        writeln!(launch, "<size={} uint>", 4 * input.len()).unwrap();
        input
            .iter()
            .for_each(|word| writeln!(launch, "{word}").unwrap());
        writeln!(
            launch,
            "<size={} uint fill=0 dump>\n<size=4 uint> {rounds}",
            4 * self.words * PEER_ITEMS
        )
        .unwrap();
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, launch).unwrap();
        let output = Command::new("oclgrind-kernel")
            .args(["--num-threads", "1"])
            .arg(file.path())
            .output();
        let output = output.expect("oclgrind-kernel is missing: install Debian's oclgrind");
        assert!(
            output.stderr.is_empty(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        let text = String::from_utf8(output.stdout).unwrap();
        text.lines()
            .filter_map(|line| line.split_once("] = ")?.1.parse().ok())
            .collect()
    }

    /// The two round differently, so floats need only be close.
    fn check(&self, results: &[u32], expected: &[u32]) {
        assert_eq!(expected.len() as u32, self.words * PEER_ITEMS);
        for (&own, &peer) in results.iter().zip(expected) {
            let is_close =
                self.is_float && (f32::from_bits(own) - f32::from_bits(peer)).abs() < 0.05;
            assert!(
                own == peer || is_close,
                "{}: {own:#x}, and Oclgrind has {peer:#x}",
                self.name
            );
        }
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (Seconds, T) {
    let (clock, processor) = (Instant::now(), processor_seconds());
    let result = work();
    let seconds = Seconds {
        wall: clock.elapsed().as_secs_f64(),
        processor: processor_seconds() - processor,
    };
    (seconds, result)
}

/// Linux counts them in hundredths.
fn processor_seconds() -> f64 {
    let status = fs::read_to_string("/proc/self/stat").unwrap();
    let times = status
        .rsplit_once(") ")
        .unwrap()
        .1
        .split(' ')
        .skip(11)
        .take(4);
    times
        .map(|ticks| ticks.parse::<f64>().unwrap())
        .sum::<f64>()
        / 100.0
}

fn peak_memory() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let mut words = status
        .split_whitespace()
        .skip_while(|word| *word != "VmHWM:");
    words.nth(1).unwrap().parse().unwrap()
}

fn reset_peak_memory() -> u64 {
    fs::write("/proc/self/clear_refs", "5").unwrap();
    peak_memory()
}
