//! The shader fuzzer: seeded shaders run as machine code, and the host computes the right results.
//! `scripts/fuzz-shaders` runs any number of them.
//!
//! - `operations`, `program`: the operations, the syntax tree and the generator.
//! - `print`, `host`: the tree as LLVM IR, and its interpreter.
//!
//! This file runs them, and counts their instruction groups beside those of LLVM's back end.

mod host;
mod operations;
mod print;
mod program;

use std::cmp::Ordering;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use radeon_target::codegen::{Backend, Emit, Era, Error, OptLevel, Options, Output, Source};
use radeon_target::simulate::{Export, Shader, Simulator};
use radeon_target::{Generation, Subtarget};

use super::{CHIPS, groups};
use crate::{compiler_with, subtarget};
use host::{Inputs, LANES, Lane};
use operations::real;
use program::Program;

/// Seeds that are compiled together.
const BATCH: usize = 100;
/// The error allowed in an approximate result, as a share of its size or of 1.
const TOLERANCE: f32 = 1e-5;

/// For LLVM's back end, and for each draw.
const TIME_LIMIT: Duration = Duration::from_secs(20);

struct Case {
    seed: u64,
    is_pixel: bool,
    text: String,
    inputs: Inputs,
    expected: Vec<Option<Lane>>,
}

/// The outcome on one device.
#[derive(Clone, Debug, Default)]
struct Tally {
    failed: usize,
    /// The objects from LLVM's back end that fault or give a wrong result.
    unrunnable_of_llvm: usize,
    /// Of the shaders that LLVM's back end gets right too: their groups from each back end.
    groups: usize,
    groups_of_llvm: usize,
    /// How many of those have fewer groups than LLVM's, as many, and more.
    orders: [usize; 3],
}

impl Case {
    fn of(seed: u64) -> Case {
        let (program, inputs) = (Program::of(seed), Inputs::of(seed));
        let (text, expected) = (print::shader(&program), host::run(&program, &inputs));
        Case {
            seed,
            is_pixel: program.is_pixel,
            text,
            inputs,
            expected,
        }
    }

    /// Saves the shader, and says what is wrong with it.
    fn keep(&self, device: &str, fault: String) {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("shader-{}.ll", self.seed));
        std::fs::write(&path, &self.text).unwrap();
        println!("{} on {device}: {fault}", path.display());
    }

    /// Returns how many groups its code has.
    fn check(
        &self,
        compiled: Result<Output, Error>,
        gpu: &Subtarget,
    ) -> Result<usize, Box<dyn std::error::Error>> {
        let object = compiled?.describe()?;
        let draw = self
            .inputs
            .draw(self.is_pixel)
            .threads(NonZeroUsize::MIN)
            .time_limit(TIME_LIMIT);
        let exports =
            Simulator::new().run_shader(&Shader::of_object(&object, None)?, gpu, &draw)?;
        let places = match self.is_pixel {
            true => [0, 1, 2].map(Export::Pixel),
            false => [Export::Position, Export::Parameter(0), Export::Parameter(1)],
        };
        let found = places.map(|it| exports.get::<u32>(it));
        for (number, lane) in self.expected.iter().enumerate() {
            let Some(lane) = lane else { continue };
            if lane.is_discarded != exports.is_discarded(number) {
                return Err(format!(
                    "whether lane {number} is discarded should be {}",
                    lane.is_discarded
                )
                .into());
            }
            for (export, expected) in lane
                .exports
                .iter()
                .enumerate()
                .filter(|_| !lane.is_discarded)
            {
                let Some(expected) = expected else { continue };
                let found =
                    &found[export].as_ref().ok_or("an export is missing")?[4 * number..][..4];
                let agrees = |(&found, &expected): (&u32, &u64)| match export {
                    2 => {
                        (real(found.into()) - real(expected)).abs()
                            <= TOLERANCE * real(expected).abs().max(1.0)
                    }
                    _ => u64::from(found) == expected,
                };
                if !found.iter().zip(expected).all(agrees) {
                    return Err(format!(
                        "{} of lane {number} is {found:x?}, not {expected:x?}",
                        places[export]
                    )
                    .into());
                }
            }
        }
        Ok(groups(&object))
    }
}

/// Runs the seeds on each of `devices`. Unless `level` is 0, it compares the code's size with LLVM's.
fn campaign(seeds: Range<u64>, devices: &[&str], level: OptLevel) {
    let gpus = Vec::from_iter(devices.iter().map(|it| subtarget(it)));
    let options = Options::new().era(Era::Modern).opt_level(level);
    let direct = compiler_with(options.clone());
    let llvm = compiler_with(options.backend(Backend::Llvm)).time_limit(TIME_LIMIT);
    let (mut tallies, mut judged) = (vec![Tally::default(); gpus.len()], 0);
    for seeds in Vec::from_iter(seeds.clone()).chunks(BATCH) {
        let cases = Vec::from_iter(seeds.iter().map(|&it| Case::of(it)));
        judged += cases.iter().flat_map(|it| &it.expected).flatten().count();
        let sources = Vec::from_iter(
            cases
                .iter()
                .map(|it| Source::memory(format!("{}.ll", it.seed), it.text.clone())),
        );
        let mut sizes = vec![vec![None; gpus.len()]; cases.len()];
        direct.compile_all(&sources, &gpus, Emit::Object, |source, device, compiled| {
            let case = &cases[source];
            match case.check(compiled, &gpus[device]) {
                Ok(groups) => sizes[source][device] = Some(groups),
                Err(error) => {
                    case.keep(devices[device], error.to_string());
                    tallies[device].failed += 1;
                }
            }
        });
        if level != OptLevel::O0 {
            llvm.compile_all(&sources, &gpus, Emit::Object, |source, device, compiled| {
                // There LLVM's code has our long workaround for its sines.
                let is_unfair = gpus[device].chip().unwrap().generation() == Generation::R600
                    && ["llvm.sin", "llvm.cos"]
                        .iter()
                        .any(|it| cases[source].text.contains(it));
                let Some(ours) = sizes[source][device].filter(|_| compiled.is_ok() && !is_unfair)
                else {
                    return;
                };
                let tally = &mut tallies[device];
                let Ok(theirs) = cases[source].check(compiled, &gpus[device]) else {
                    return tally.unrunnable_of_llvm += 1;
                };
                (tally.groups, tally.groups_of_llvm) =
                    (tally.groups + ours, tally.groups_of_llvm + theirs);
                tally.orders[(ours.cmp(&theirs) as i8 - Ordering::Less as i8) as usize] += 1;
                if ours > theirs {
                    cases[source].keep(
                        devices[device],
                        format!("{ours} groups, and {theirs} from LLVM"),
                    );
                }
            });
        }
    }
    let lanes = seeds.count() * LANES;
    println!("{judged} of {lanes} pixels and vertices judged");
    devices
        .iter()
        .zip(&tallies)
        .for_each(|(device, tally)| println!("{device}: {tally:?}"));
    assert!(tallies.iter().all(|it| it.failed == 0));
    assert!(10 * judged >= 9 * lanes);
    assert!(
        level == OptLevel::O0
            || tallies
                .iter()
                .all(|it| (1..=it.groups_of_llvm).contains(&it.groups))
    );
}

#[test]
fn a_sample_is_right_and_no_larger_than_llvms() {
    campaign(0..40, &CHIPS, OptLevel::O2);
}

/// These chips have narrow waves, or index their registers in another way.
#[test]
fn a_sample_is_right_unoptimised_on_the_other_chips() {
    campaign(40..60, &["rv610", "rv670", "rv710", "cedar"], OptLevel::O0);
}

#[test]
#[ignore = "scripts/fuzz-shaders runs it"]
fn any_number() {
    let setting = |name: &str| {
        std::env::var(format!("FUZZ_SHADERS_{name}")).expect("scripts/fuzz-shaders sets it")
    };
    let [first, count] = ["FIRST", "COUNT"].map(|name| setting(name).parse::<u64>().unwrap());
    let devices = setting("DEVICES");
    let levels = [OptLevel::O0, OptLevel::O1, OptLevel::O2, OptLevel::O3];
    let level = levels[setting("LEVEL").parse::<usize>().unwrap()];
    campaign(
        first..first + count,
        &Vec::from_iter(devices.split(':')),
        level,
    );
}
