//! One named test for each file in three folders of `tests/data/`. To add a test, add a file.
//!
//! - `cases/`: programs that stock LLVM fails on, with the outcome for each device. See `compile`.
//! - `regressions/`: test files for kernels that were once miscompiled. See `run`.
//! - `direct/`: test files for kernels that need the direct back end. See `run`.
//!
//! `errata/` and `stages/` are run by the library's unit tests, because they name private passes.

mod compile;
mod run;

use std::path::Path;

use libtest_mimic::{Arguments, Failed, Trial};
use radeon_target::codegen::{Compiler, OptLevel, Options};
use radeon_target::{Environment, Subtarget};

const LEVELS: [OptLevel; 2] = [OptLevel::O0, OptLevel::O2];

fn main() {
    let trials = compile::trials().into_iter().chain(run::trials());
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

/// A test named `FOLDER::FILE`. `test` returns a line for each failure.
fn trial(path: &Path, test: impl FnOnce() -> Vec<String> + Send + 'static) -> Trial {
    let [folder, file] = [path.parent().unwrap(), path].map(|it| it.file_name().unwrap().display());
    Trial::test(format!("{folder}::{file}"), || match test() {
        failures if failures.is_empty() => Ok(()),
        failures => Err(Failed::from(failures.join("\n"))),
    })
}

fn compiler(options: Options) -> Compiler {
    let options = options.environment(&Environment::from_env().unwrap());
    Compiler::new(options).worker(env!("CARGO_BIN_EXE_radeon-target-worker"), &[])
}

/// `DEVICE` or `DEVICE FEATURES`.
fn subtarget(target: &str) -> Subtarget {
    let (device, features) = target.split_once(' ').unwrap_or((target, ""));
    Subtarget::new(device, features).unwrap()
}
