//! Running many seeds on several devices and at several levels, on all cores.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use radeon_target::codegen::{
    BuildOptions, Compiler, Emit, Error, ErrorKind, Options, Output, Source,
};
use radeon_target::emulate::{Outputs, RunError};
use radeon_target::simulate::Simulator;
use radeon_target::{Capabilities, Subtarget};

use super::case::Case;
use super::tally::{Outcome, Tally};
use super::{print, random, reproducer};
use crate::support::{compiler_with, subtarget};

/// The kernels of one program. Starting clang and opening libclc cost more than a small kernel.
const IN_A_PROGRAM: usize = 32;

/// The seeds that are sorted into programs at once, and between two lines of progress.
const IN_A_ROUND: usize = 1024;

#[derive(Clone, Copy)]
pub enum Engine {
    Machine,
    Ir,
}

type Failure = (Outcome, String);

/// What came of each kernel of a program, if that compiled.
type Verdicts = Result<Vec<Option<Failure>>, Failure>;

pub struct Campaign<'a> {
    engine: Engine,
    compiler: Compiler,
    devices: &'a [&'a str],
    subtargets: Vec<Subtarget>,
    levels: &'a [&'a str],
    tally: Mutex<Tally>,
}

fn with_doubles(device: &str) -> Subtarget {
    match subtarget(device)
        .missing(Capabilities::DOUBLE_OPS)
        .is_empty()
    {
        true => subtarget(device),
        false => subtarget(&format!("{device} +soft-fp64")),
    }
}

fn program(cases: &[Case]) -> String {
    print::program(cases.iter().map(|it| &it.kernel))
}

fn build_failure(error: Error) -> Failure {
    match error.kind() {
        ErrorKind::Refused => (Outcome::Refused, error.to_string()),
        _ => (Outcome::Crashed, error.to_string()),
    }
}

fn check(case: &Case, run: Result<Outputs, RunError>) -> Option<Failure> {
    match run {
        Ok(outputs) => Some((Outcome::Wrong, case.difference(&outputs)?)),
        Err(error) => Some((Outcome::Faulted, error.to_string())),
    }
}

impl<'a> Campaign<'a> {
    pub fn new(
        engine: Engine,
        options: Options,
        devices: &'a [&'a str],
        levels: &'a [&'a str],
    ) -> Self {
        Campaign {
            engine,
            compiler: compiler_with(options)
                .jobs(NonZeroUsize::MIN)
                .time_limit(Duration::from_secs(600)),
            devices,
            subtargets: devices.iter().copied().map(with_doubles).collect(),
            levels,
            tally: Mutex::default(),
        }
    }

    /// Prints each failure as it comes, and keeps its file under `tmp/fuzz-kernels/` in the target directory.
    pub fn run(self, seeds: Range<u64>) -> Tally {
        let mut seeds = Vec::from_iter(seeds);
        // Software floating point has its whole program simplified, so like kernels go together.
        for round in seeds.chunks_mut(IN_A_ROUND) {
            round.sort_by_cached_key(|&seed| random::profile(seed).precision);
        }
        let (programs, start) = (Mutex::new(seeds.chunks(IN_A_PROGRAM)), Instant::now());
        let next = || programs.lock().unwrap().next();
        std::thread::scope(|scope| {
            for _ in 0..std::thread::available_parallelism().unwrap().get() {
                scope.spawn(|| {
                    std::iter::from_fn(next).for_each(|seeds| self.run_program(seeds, start))
                });
            }
        });
        self.tally.into_inner().unwrap()
    }

    fn run_program(&self, seeds: &[u64], start: Instant) {
        let cases = Vec::from_iter(seeds.iter().copied().map(Case::new));
        let mut failed = BTreeSet::new();
        for level in self.levels {
            for (device, verdicts) in self
                .attempt(&cases, &self.subtargets, level)
                .into_iter()
                .enumerate()
            {
                let configuration = format!("{} -O{level}", self.devices[device]);
                let failures = self.isolate(&cases, verdicts, device, level);
                for (case, failure) in cases.iter().zip(failures) {
                    failed.extend(failure.map(|_| case.seed));
                    self.tally
                        .lock()
                        .unwrap()
                        .add_run(configuration.clone(), failure.unwrap_or(Outcome::Passed));
                }
            }
        }
        let mut tally = self.tally.lock().unwrap();
        for seed in seeds {
            tally.add_seed(&random::profile(*seed).kinds, failed.contains(seed));
            if tally.seeds.all.is_multiple_of(IN_A_ROUND) {
                println!("After {} s, {}", start.elapsed().as_secs(), tally.seeds);
            }
        }
    }

    /// Builds the cases as one program and runs them, for each subtarget.
    fn attempt(&self, cases: &[Case], subtargets: &[Subtarget], level: &str) -> Vec<Verdicts> {
        let options = BuildOptions::parse(&format!("-w -O{level}")).unwrap();
        let source = Source::memory("generated.cl", program(cases)).build_options(options);
        let mut verdicts = Vec::new();
        let simulate = |device: usize, output: Output| {
            // The compiler has verified any object that it gives.
            let (object, subtarget) = (output.describe().unwrap(), &subtargets[device]);
            let simulator = Simulator::new();
            let run = |case| {
                check(
                    case,
                    simulator.run_object(&object, subtarget, &case.launch()),
                )
            };
            cases.iter().map(run).collect()
        };
        match self.engine {
            Engine::Machine => {
                let done = |_, device, output: Result<_, _>| {
                    verdicts.push(output.map_err(build_failure).map(|it| simulate(device, it)));
                };
                self.compiler
                    .compile_all(&[source], subtargets, Emit::Object, done);
            }
            Engine::Ir => verdicts.extend(subtargets.iter().map(|subtarget| {
                let runs =
                    self.compiler
                        .run(&source, subtarget, cases.iter().map(Case::launch).collect());
                let runs = runs.map_err(build_failure)?.into_results();
                Ok(cases
                    .iter()
                    .zip(runs)
                    .map(|(case, run)| check(case, run))
                    .collect())
            })),
        }
        verdicts
    }

    /// Reports each failure in the smallest program that shows it, and gives how each case failed.
    fn isolate(
        &self,
        cases: &[Case],
        verdicts: Verdicts,
        device: usize,
        level: &str,
    ) -> Vec<Option<Outcome>> {
        let again = |cases| {
            let verdicts = self
                .attempt(cases, &self.subtargets[device..=device], level)
                .remove(0);
            self.isolate(cases, verdicts, device, level)
        };
        let report = |index, failure| self.report(cases, index, failure, device, level);
        match verdicts {
            Ok(failures) => {
                Vec::from_iter(failures.into_iter().enumerate().map(|(index, failure)| {
                    let failure = failure?;
                    let alone = (cases.len() > 1).then(|| again(&cases[index..=index])[0]);
                    Some(alone.flatten().unwrap_or_else(|| report(index, failure)))
                }))
            }
            Err(failure) if cases.len() == 1 => vec![Some(report(0, failure))],
            Err(failure) => {
                let mut outcomes =
                    Vec::from_iter(cases.chunks(cases.len().div_ceil(4)).flat_map(again));
                // What fails only in company is put down to the first.
                if outcomes.iter().all(Option::is_none) {
                    outcomes[0] = Some(report(0, failure));
                }
                outcomes
            }
        }
    }

    fn report(
        &self,
        cases: &[Case],
        index: usize,
        (outcome, reason): Failure,
        device: usize,
        level: &str,
    ) -> Outcome {
        let (case, device) = (&cases[index], self.devices[device]);
        let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fuzz-kernels");
        let path = directory.join(format!("{}-{device}-O{level}.cl", case.seed));
        std::fs::create_dir_all(directory).unwrap();
        std::fs::write(&path, reproducer::header(case, level) + &program(cases)).unwrap();
        let (kinds, company) = (
            random::profile(case.seed).kinds,
            if cases.len() > 1 {
                ", only beside other kernels"
            } else {
                ""
            },
        );
        println!(
            "{outcome:?}: {} {kinds:?}{company}: {reason}",
            path.display()
        );
        outcome
    }
}
