//! Each of piglit's programs that compiles is loaded, and each of its kernels enqueued, by Mesa.

use radeon_target::Subtarget;
use radeon_target::codegen::{Cause, Diagnostic, Emit, Error, Output};
use radeon_target::inspect::CompiledObject;
use test_support::piglit::programs;
use test_support::source;

use crate::launch::{Launch, check_on};
use crate::rig::{Mesa, chips};
use crate::{compiler, options};

/// What has been done on one chip.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    programs: usize,
    kernels: usize,
    /// By version of Mesa.
    enqueued: [usize; 2],
}

/// Returns how many of every `step`th program compile, on each chip.
fn sweep(step: usize) -> [usize; 4] {
    let programs: Vec<_> = programs().into_iter().step_by(step).collect();
    let (mut tallies, mut refusals, mut done) = ([Tally::default(); 4], Vec::new(), 0);
    // A kernel may rightly need what Clover lacks.
    let is_wrong = |it: &Diagnostic| match it.cause() {
        Cause::Launch => !it.message().contains("Clover does not supply"),
        cause => cause == Cause::Crash,
    };
    // The shim never gives memory back, so each host gets a share.
    for share in programs.chunks(40) {
        let sources: Vec<_> = share.iter().map(|it| source!(it)).collect();
        let mut objects = chips().map(|_| Vec::new());
        let keep = |program: usize, chip: usize, result: Result<Output, Error>| match result {
            Ok(output) => objects[chip].push(CompiledObject::parse(output.bytes()).unwrap()),
            Err(error) if error.diagnostics().iter().any(is_wrong) => {
                refusals.push(format!(
                    "{} on {}: {error}",
                    share[program].name,
                    chips()[chip]
                ));
            }
            Err(_) => {}
        };
        compiler(options()).compile_all(
            &sources,
            &chips().map(Subtarget::from),
            Emit::Clover,
            keep,
        );
        for ((chip, objects), tally) in chips().into_iter().zip(&objects).zip(&mut tallies) {
            let launches = Launch::of_each_kernel(objects);
            tally.programs += objects.len();
            tally.kernels += launches.len();
            for (mesa, count) in Mesa::each(chip).into_iter().zip(&mut tally.enqueued) {
                *count += check_on(mesa, &launches);
            }
        }
        done += share.len();
        println!(
            "{done} programs, {} refused wrongly: {tallies:?}",
            refusals.len()
        );
    }
    assert!(refusals.is_empty(), "{}", refusals.join("\n"));
    tallies.map(|tally| tally.programs)
}

#[test]
fn a_sample_of_piglit_is_enqueued() {
    let compiled = sweep(47);
    assert!(compiled.iter().all(|&count| count >= 11), "{compiled:?}");
}

#[test]
#[ignore = "takes minutes"]
fn all_of_piglit_is_enqueued() {
    let compiled = sweep(1);
    assert!(compiled.iter().all(|&count| count >= 500), "{compiled:?}");
}
