//! Compiles piglit's programs and real ones beside stock clang, and prints the manual's tables.
//!
//! Arguments are devices, `--sample` for piglit's 261 alone, `--real` for the real programs alone,
//! `--only=PART` for those with PART in their names, and `--check` to run `check` on piglit's as well.
//! It fails if a program is lost or ends in a fault. Stock clang's results are kept under
//! `target/corpus/`, where `DEVICE.tsv` and `DEVICE.real.tsv` get a line for each program.

mod real;
mod stock;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use radeon_target::codegen::{Compiler, Emit, Error, ErrorKind, Options, Output, Severity};
use radeon_target::inspect::CompiledObject;
use radeon_target::{Environment, Subtarget, Toolchain};
use stock::{Outcome, Stock};
use test_support::{piglit, source};

const DEVICES: [&str; 7] = [
    "cedar", "cypress", "barts", "cayman", "tahiti", "bonaire", "rv770",
];

#[derive(Default)]
struct Tally {
    /// Programs that compile: ours, then stock's; of the sample, then of all.
    compiled: [[usize; 2]; 2],
    stock_crashes: usize,
    lost: usize,
    faults: usize,
    disagreements: usize,
    causes: BTreeMap<String, usize>,
}

impl Tally {
    /// Counts one program, and returns whether stock clang's object is whole.
    fn count(&mut self, ours: bool, stock: Outcome, in_sample: bool) -> bool {
        self.stock_crashes += usize::from(matches!(stock, Outcome::Crash));
        let theirs = stock
            .output()
            .map(|bytes| CompiledObject::parse(&bytes).unwrap());
        let theirs = theirs.is_some_and(|object| object.undefined_symbols().is_empty());
        for (side, compiled) in [ours, theirs].into_iter().enumerate() {
            self.compiled[side][0] += usize::from(compiled && in_sample);
            self.compiled[side][1] += usize::from(compiled);
        }
        theirs
    }

    fn causes(&self) -> String {
        let counts = self.causes.iter();
        let causes: Vec<_> = counts
            .map(|(cause, count)| format!("{cause} {count}"))
            .collect();
        causes.join(", ")
    }
}

/// Both compilers, set up for one device.
struct Rivals {
    subtarget: Subtarget,
    ours: Compiler,
    stock: Stock,
    /// Where the results go, and where stock clang's outputs are kept.
    directory: PathBuf,
    kept: PathBuf,
}

impl Rivals {
    fn new(device: &str) -> Rivals {
        let environment = Environment::from_env().unwrap();
        let toolchain = Toolchain::discover(&environment);
        let subtarget = Subtarget::new(device, "").unwrap();
        let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/corpus");
        Rivals {
            ours: Compiler::new(Options::new().environment(&environment))
                .worker(env!("CARGO_BIN_EXE_radeon-target-worker"), &[]),
            stock: Stock::new(&toolchain, subtarget.chip().unwrap().processor()),
            kept: directory.join(format!("stock-{}/{device}", toolchain.llvm_major())),
            directory,
            subtarget,
        }
    }
}

fn main() -> ExitCode {
    let (flags, devices): (Vec<_>, Vec<_>) = std::env::args()
        .skip(1)
        .partition(|word| word.starts_with("--"));
    let has = |flag: &str| flags.iter().any(|given| given == flag);
    let part = flags.iter().find_map(|flag| flag.strip_prefix("--only="));
    let part = part.unwrap_or_default();
    let mut failed = false;
    if !has("--real") {
        let mut programs = piglit::programs();
        programs.retain(|it| it.name.contains(part) && (it.in_sample || !has("--sample")));
        failed |= compare_on_piglit(devices.clone(), &programs, has("--check"));
    }
    if !has("--sample") {
        failed |= real::compare(&devices, part);
    }
    ExitCode::from(u8::from(failed))
}

/// Returns whether a program was lost or ended in a fault.
fn compare_on_piglit(
    mut devices: Vec<String>,
    programs: &[piglit::Program],
    also_check: bool,
) -> bool {
    if devices.is_empty() {
        devices = DEVICES.map(String::from).into();
    }
    println!(
        "| device | sample: ours | stock | all {}: ours | stock | stock crashes | lost | faults | refusals by cause |",
        programs.len()
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|---|");
    let mut failed = false;
    for device in &devices {
        let tally = measure(device, programs, also_check);
        let Tally {
            compiled: [[sample, all], [stock_sample, stock_all]],
            stock_crashes,
            lost,
            faults,
            ..
        } = tally;
        println!(
            "| {device} | {sample} | {stock_sample} | {all} | {stock_all} | {stock_crashes} | {lost} | {faults} | {} |",
            tally.causes()
        );
        if also_check {
            eprintln!(
                "{device}: check and compile disagree on {} programs",
                tally.disagreements
            );
        }
        failed |= lost + faults + tally.disagreements > 0;
    }
    failed
}

fn measure(device: &str, programs: &[piglit::Program], also_check: bool) -> Tally {
    let Rivals {
        subtarget,
        ours: compiler,
        stock,
        directory,
        kept,
    } = Rivals::new(device);
    let sources: Vec<_> = programs.iter().map(|it| source!(it)).collect();
    let (mut tally, mut lines) = (Tally::default(), String::new());
    compiler.compile_all(
        &sources,
        std::slice::from_ref(&subtarget),
        Emit::Object,
        |index, _, ours| {
            let program = &programs[index];
            let output = kept.join(format!("{}.o", program.name));
            let theirs = stock.compile_once(&program.source, &program.options, &output);
            let stock_compiles = tally.count(ours.is_ok(), theirs, program.in_sample);
            if also_check {
                let checked = compiler.check(&sources[index], &subtarget);
                tally.disagreements +=
                    usize::from(checked.as_deref() != ours.as_ref().map(Output::diagnostics));
            }
            let note = match &ours {
                Ok(_) => "ok".into(),
                Err(error) => refusal(&mut tally, error, stock_compiles),
            };
            writeln!(lines, "{}\t{note}", program.name).unwrap();
        },
    );
    std::fs::write(directory.join(format!("{device}.tsv")), lines).unwrap();
    tally
}

/// Counts a refusal under its first cause, and describes it in a line.
fn refusal(tally: &mut Tally, error: &Error, stock_compiles: bool) -> String {
    assert_ne!(error.kind(), ErrorKind::Setup, "{error}");
    let first = error
        .diagnostics()
        .iter()
        .find(|diagnostic| diagnostic.severity() == Severity::Error)
        .unwrap();
    let cause = serde_json::to_value(first.cause())
        .unwrap()
        .as_str()
        .unwrap()
        .to_owned();
    tally.faults += usize::from(error.kind() == ErrorKind::Fault);
    tally.lost += usize::from(stock_compiles);
    *tally.causes.entry(cause.clone()).or_default() += 1;
    let message: Vec<_> = first.message().lines().take(3).collect();
    format!(
        "{}\t{cause}\t{}\t{}",
        if stock_compiles { "lost" } else { "refused" },
        first.kernel().unwrap_or_default(),
        message.join(" ")
    )
}
