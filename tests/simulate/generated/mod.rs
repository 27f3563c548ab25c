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
use std::path::Path;
use std::time::Duration;

use radeon_target::codegen::{Backend, Options};
use radeon_target::emulate::Engine;
use radeon_target::emulate::piglit::{Outcome, TestFile, Tester};
use radeon_target::simulate::Simulator;

use crate::support::{compiler, compiler_with, subtarget};
use syntax::Real;

/// Doubles and halves are slow to compile where they are done in software, so most kernels lack them.
fn reals(seed: u64) -> &'static [Real] {
    match seed % 4 {
        0 => &[Real::Float, Real::Double],
        1 => &[Real::Float, Real::Half],
        _ => &[Real::Float],
    }
}

fn test_file(seed: u64, level: &str) -> String {
    let kernel = random::kernel(seed, reals(seed));
    print::test_file(&kernel, &host::run(&kernel), &format!("-O{level}"))
}

/// A line for each kernel that does not pass, by outcome. Its file is kept under `target/tmp/hunt/`.
fn hunt(
    engine: &dyn Engine,
    seeds: Range<u64>,
    devices: &[&str],
    levels: &[&str],
) -> BTreeMap<String, Vec<String>> {
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join("hunt");
    let subtargets: Vec<_> = devices
        .iter()
        .map(|device| subtarget(&format!("{device} +soft-fp64")))
        .collect();
    let mut found = BTreeMap::<_, Vec<_>>::new();
    let cases: Vec<_> = seeds
        .flat_map(|seed| levels.iter().map(move |level| (seed, level)))
        .collect();
    for cases in cases.chunks(64) {
        let texts: Vec<_> = cases
            .iter()
            .map(|(seed, level)| test_file(*seed, level))
            .collect();
        let parse = |((seed, level), text): (&(u64, _), &String)| {
            TestFile::parse(kept.join(format!("{seed}-O{level}.cl")), text.as_bytes()).unwrap()
        };
        let files: Vec<_> = cases.iter().zip(&texts).map(parse).collect();
        let tester = Tester::with_engine(engine).time_limit(Duration::from_secs(60));
        tester.run_all(&files, &subtargets, |file, device, results| {
            let (case, path) = (results.unwrap().remove(0), files[file].path());
            if case.outcome() != Outcome::Passed {
                std::fs::create_dir_all(&kept).unwrap();
                std::fs::write(path, &texts[file]).unwrap();
            }
            let line = format!(
                "{} on {}: {}",
                path.display(),
                devices[device],
                case.reason()
            );
            found
                .entry(format!("{:?}", case.outcome()))
                .or_default()
                .push(line);
        });
    }
    found
}

#[track_caller]
fn assert_all_pass(mut found: BTreeMap<String, Vec<String>>) {
    assert!(
        found.remove("Passed").is_some() && found.is_empty(),
        "{found:#?}"
    );
}

/// This holds the generator itself to LLVM's x86 back end.
#[test]
fn a_sample_is_right_as_ir() {
    assert_all_pass(hunt(&compiler(), 0..8, &["tahiti"], &["2"]));
}

#[test]
fn a_sample_is_right_on_gcn() {
    let compiler = compiler();
    let simulator = Simulator::with_compiler(&compiler);
    assert_all_pass(hunt(&simulator, 0..12, &["tahiti", "bonaire"], &["2"]));
    assert_all_pass(hunt(&simulator, 12..16, &["tahiti"], &["0"]));
}

#[test]
fn a_sample_is_right_from_our_own_back_end() {
    let compiler = compiler();
    let simulator = Simulator::with_compiler(&compiler);
    assert_all_pass(hunt(&simulator, 1..4, &["cedar", "cayman"], &["2"]));
    assert_all_pass(hunt(&simulator, 5..8, &["cypress"], &["0"]));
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
    let backend = match &*setting("HUNT_ENGINE") {
        "direct" => Backend::Direct,
        _ => Backend::Llvm,
    };
    let compiler =
        compiler_with(Options::new().backend(backend)).time_limit(Duration::from_secs(20));
    let simulator = Simulator::with_compiler(&compiler);
    let engine: &dyn Engine = if setting("HUNT_ENGINE") == "ir" {
        &compiler
    } else {
        &simulator
    };
    let found = hunt(engine, first..first + count, &devices, &levels);
    for (outcome, lines) in found.iter().filter(|(outcome, _)| *outcome != "Passed") {
        lines.iter().for_each(|line| println!("{outcome}: {line}"));
    }
    found
        .iter()
        .for_each(|(outcome, lines)| println!("{outcome}: {}", lines.len()));
    assert!(
        found
            .keys()
            .all(|outcome| outcome == "Passed" || outcome == "Refused")
    );
}
