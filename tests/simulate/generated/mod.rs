//! Seeded kernels, run as machine code beside the same arithmetic on the host.
//!
//! `random` makes a tree of `syntax`, `host` works out its results, and `print` makes a test file of
//! both. `scripts/hunt` runs any number of them.

mod host;
mod print;
mod random;
mod syntax;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use radeon_target::codegen::{
    Backend, BuildOptions, Emit, Error, ErrorKind, Options, Output, Source,
};
use radeon_target::emulate::piglit::{Outcome, TestFile, Tester};
use radeon_target::emulate::{Argument, Launch};
use radeon_target::inspect::CompiledObject;
use radeon_target::simulate::Simulator;
use radeon_target::{Capabilities, Subtarget};

use crate::support::{compiler, compiler_with, subtarget};
use host::Expected;
use syntax::{COUNTER_START, GROUP, GROUPS, Kernel, Real};

/// The kernels that are in memory at once, and those of one program. Starting clang costs more than
/// compiling a kernel.
const AT_ONCE: usize = 512;
const IN_A_PROGRAM: usize = 16;

/// Doubles and halves are slow to compile where they are done in software, so most kernels lack them.
fn reals(seed: u64) -> &'static [Real] {
    match seed % 4 {
        0 => &[Real::Float, Real::Double],
        1 => &[Real::Float, Real::Half],
        _ => &[Real::Float],
    }
}

/// The kind of a failure, and its reason.
type Verdict = Result<(), (&'static str, String)>;

struct GeneratedCase {
    seed: u64,
    kernel: Kernel,
    expected: Expected,
}

impl GeneratedCase {
    fn new(seed: u64) -> GeneratedCase {
        let kernel = random::kernel(seed, reals(seed));
        let expected = host::run(&kernel);
        GeneratedCase {
            seed,
            kernel,
            expected,
        }
    }

    fn path(&self, level: &str) -> PathBuf {
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("hunt/{}-O{level}.cl", self.seed))
    }

    fn test_file(&self, level: &str) -> String {
        print::test_file(&self.kernel, &self.expected, &format!("-O{level}"))
    }

    /// Runs it as a part of `program`. The compiler has verified any object that it gives.
    fn judge(&self, program: &CompiledObject, device: &Subtarget) -> Verdict {
        let Expected { sums, counters } = &self.expected;
        let input = Vec::from_iter(self.kernel.input.iter().map(|&it| it as u32));
        let launch = Launch::new(&[(GROUP * GROUPS) as u32])
            .kernel(format!("k_{}", self.seed))
            .group_size(&[GROUP as u32])
            .time_limit(Duration::from_secs(60))
            .argument(Argument::buffer(&vec![0u64; sums.len()]))
            .argument(Argument::buffer(&vec![COUNTER_START; counters.len()]))
            .argument(Argument::buffer(&input))
            .argument(Argument::local((GROUP * size_of::<[u64; 16]>()) as u64));
        let outputs = Simulator::new().run_object(program, device, &launch);
        let outputs = outputs.map_err(|error| ("Faulted", error.to_string()))?;
        match (
            outputs.buffer::<u64>(0).unwrap() == *sums,
            outputs.buffer::<u32>(1).unwrap() == *counters,
        ) {
            (true, true) => Ok(()),
            (false, _) => Err(("Wrong", "the sums differ".into())),
            (_, false) => Err(("Wrong", "the counters differ".into())),
        }
    }
}

fn program(cases: &[&GeneratedCase], level: &str) -> Source {
    let text = print::program(cases.iter().map(|it| (&it.kernel, it.seed)));
    Source::memory("generated.cl", text)
        .build_options(BuildOptions::parse(&format!("-w -O{level}")).unwrap())
}

fn read(output: Result<Output, Error>) -> Result<CompiledObject, (&'static str, String)> {
    match output {
        Ok(output) => Ok(output.describe().unwrap()),
        Err(error) if error.kind() == ErrorKind::Refused => Err(("Refused", error.to_string())),
        Err(error) => Err(("Crashed", error.to_string())),
    }
}

/// Counts the runs by outcome. Each that fails is printed, and its file kept under `target/tmp/hunt/`.
fn hunt(
    options: Options,
    seeds: Range<u64>,
    devices: &[&str],
    levels: &[&str],
) -> BTreeMap<&'static str, usize> {
    let with_doubles = |device: &&str| match subtarget(device)
        .missing(Capabilities::DOUBLE_OPS)
        .is_empty()
    {
        true => subtarget(device),
        false => subtarget(&format!("{device} +soft-fp64")),
    };
    let subtargets = Vec::from_iter(devices.iter().map(with_doubles));
    let compiler = compiler_with(options).time_limit(Duration::from_secs(60));
    let mut counts = BTreeMap::new();
    for seeds in Vec::from_iter(seeds).chunks(AT_ONCE) {
        let cases = Vec::from_iter(seeds.iter().copied().map(GeneratedCase::new));
        // Software floating point has its whole program simplified, so like kernels go together.
        let mut cases = Vec::from_iter(&cases);
        cases.sort_by_key(|it| it.seed % 4);
        let alike = cases.chunk_by(|a, b| a.seed % 4 == b.seed % 4);
        let programs = alike.flat_map(|it| it.chunks(IN_A_PROGRAM));
        let runs =
            Vec::from_iter(programs.flat_map(|it| levels.iter().map(move |&level| (it, level))));
        let sources = Vec::from_iter(runs.iter().map(|&(cases, level)| program(cases, level)));
        compiler.compile_all(
            &sources,
            &subtargets,
            Emit::Object,
            |run, device, output| {
                let ((cases, level), name, device) =
                    (runs[run], devices[device], &subtargets[device]);
                let together = read(output);
                let alone = |case: &GeneratedCase| {
                    read(compiler.compile(&program(&[case], level), device, Emit::Object))
                };
                let judge = |&case: &&GeneratedCase| match &together {
                    Ok(program) => case.judge(program, device),
                    Err(_) => case.judge(&alone(case)?, device),
                };
                let mut verdicts = Vec::from_iter(cases.iter().map(judge));
                // What fails only in company is put down to the first.
                if verdicts.iter().all(Result::is_ok) {
                    verdicts[0] = together.map(drop);
                }
                for (case, verdict) in cases.iter().zip(verdicts) {
                    if let Err((outcome, reason)) = &verdict {
                        let path = case.path(level);
                        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
                        std::fs::write(&path, case.test_file(level)).unwrap();
                        println!("{outcome}: {} on {name}: {reason}", path.display());
                    }
                    *counts
                        .entry(verdict.map_or_else(|it| it.0, |()| "Passed"))
                        .or_default() += 1;
                }
            },
        );
    }
    counts
}

#[track_caller]
fn assert_all_pass(counts: BTreeMap<&str, usize>) {
    assert!(counts.keys().eq(&["Passed"]), "{counts:?}");
}

/// This holds the generator and its files to LLVM's x86 back end.
#[test]
fn a_sample_is_right_as_ir() {
    let compiler = compiler();
    for case in (0..8).map(GeneratedCase::new) {
        let file = TestFile::parse(case.path("2"), case.test_file("2").as_bytes()).unwrap();
        let results = Tester::new(&compiler)
            .run(&file, &subtarget("tahiti"))
            .unwrap();
        assert_eq!(results[0].outcome(), Outcome::Passed, "{results:?}");
    }
}

#[test]
fn a_sample_is_right_on_gcn() {
    assert_all_pass(hunt(Options::new(), 0..12, &["tahiti", "bonaire"], &["2"]));
    assert_all_pass(hunt(Options::new(), 12..16, &["tahiti"], &["0"]));
}

#[test]
fn a_sample_is_right_on_terascale() {
    assert_all_pass(hunt(Options::new(), 0..4, &["cedar", "cayman"], &["2"]));
    assert_all_pass(hunt(Options::new(), 4..8, &["cypress"], &["0"]));
}

#[test]
#[ignore = "scripts/hunt runs it"]
fn any_number() {
    let setting =
        |name: &str| std::env::var(name).unwrap_or_else(|_| panic!("scripts/hunt sets {name}"));
    let [first, count] =
        ["HUNT_FIRST", "HUNT_COUNT"].map(|name| setting(name).parse::<u64>().unwrap());
    let [devices, levels] = ["HUNT_DEVICES", "HUNT_LEVELS"].map(setting);
    let [devices, levels] = [&devices, &levels].map(|list| list.split(':').collect::<Vec<_>>());
    let options = match &*setting("HUNT_BACKEND") {
        "default" => Options::new(),
        "direct" => Options::new().backend(Backend::Direct),
        "llvm" => Options::new().backend(Backend::Llvm),
        other => panic!("there is no back end `{other}`"),
    };
    let counts = hunt(options, first..first + count, &devices, &levels);
    println!("{counts:?}");
    assert_all_pass(counts);
}
