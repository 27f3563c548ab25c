//! Each of piglit's programs that compiles is loaded, and each of its kernels enqueued, by Mesa.

use radeon_target::Subtarget;
use radeon_target::codegen::{Cause, Emit};
use radeon_target::inspect::CompiledObject;

use crate::launch::{Launch, check_on};
use crate::piglit::programs;
use crate::rig::{Mesa, chips};
use crate::{compiler, options};

/// Returns how many of every `step`th program compile, on each chip.
fn sweep(step: usize) -> [usize; 4] {
    let programs: Vec<_> = programs().into_iter().step_by(step).collect();
    let sources: Vec<_> = programs.iter().map(|it| it.to_source()).collect();
    let mut objects = chips().map(|_| Vec::new());
    let mut refusals = Vec::new();
    let targets = chips().map(Subtarget::from);
    compiler(options()).compile_all(&sources, &targets, Emit::Clover, |program, chip, result| {
        match result {
            Ok(output) => objects[chip].push(CompiledObject::parse(output.bytes()).unwrap()),
            Err(error) if error.causes().any(|cause| cause == Cause::Launch) => {
                refusals.push(format!(
                    "{} on {}: {error}",
                    programs[program].name,
                    chips()[chip]
                ));
            }
            Err(_) => {}
        }
    });
    for (chip, objects) in chips().into_iter().zip(&objects) {
        for mesa in Mesa::each(chip) {
            // The shim never gives memory back, so each host gets a share.
            let made = objects.chunks(40).map(|share| {
                let launches = share
                    .iter()
                    .flat_map(|object| object.kernels().iter().map(|it| Launch::plain(object, it)));
                check_on(mesa, &launches.collect::<Vec<_>>())
            });
            let (made, kernels) = (
                made.sum::<usize>(),
                objects.iter().map(|it| it.kernels().len()).sum::<usize>(),
            );
            println!(
                "{mesa}: {made} of {kernels} kernels in {} of {} programs",
                objects.len(),
                programs.len()
            );
        }
    }
    assert!(refusals.is_empty(), "{}", refusals.join("\n"));
    objects.map(|objects| objects.len())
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
