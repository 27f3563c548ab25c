//! A `TargetMachine` of the user's own, made from the description's answers.

#[expect(dead_code, reason = "its `main`")]
#[path = "../../examples/own_target_machine.rs"]
mod example;

use radeon_target::emulate::{Argument, Launch};
use radeon_target::inkwell::OptimizationLevel;
use radeon_target::inspect::CompiledObject;
use radeon_target::simulate::Simulator;

use super::*;

/// In a process of its own, since `Codegen` in another test's thread sets LLVM's global options.
#[test]
fn the_examples_object_runs_on_both_families_optimised_or_not() {
    if std::env::var_os("IS_ALONE").is_none() {
        let mut alone = Command::new(std::env::current_exe().unwrap());
        alone.arg("own_machine::").env("IS_ALONE", "1");
        return assert_has(&finish(&mut alone, 0), &["1 passed"]);
    }
    for device in ["cypress", "cayman", "tahiti", "hawaii"] {
        for level in [OptimizationLevel::None, OptimizationLevel::Default] {
            let gpu = subtarget(device);
            let object = CompiledObject::parse(&example::compile(&gpu, level).unwrap()).unwrap();
            let launch = Launch::new(&[6])
                .group_size(&[3])
                .global_offset(&[2])
                .argument(Argument::buffer(&[-1; 8]))
                .argument(Argument::scalar(5));
            let outputs = Simulator::new().run_object(&object, &gpu, &launch);
            let outputs = outputs.unwrap_or_else(|error| panic!("{device} {level:?}: {error}"));
            let expected = vec![-1, -1, 10, 15, 20, 25, 30, 35];
            assert_eq!(outputs.buffer(0), Some(expected), "{device} {level:?}");
        }
    }
}
