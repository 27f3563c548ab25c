use std::path::Path;
use std::process::Command;

use radeon_target::codegen::{Codegen, Compiler, Options, Source};
use radeon_target::emulate::{Emulator, Launch, Outputs, RunError};
use radeon_target::inkwell::context::Context;
use radeon_target::{Environment, Subtarget};

pub use test_support::temp::directory;

/// A device of each back end.
pub const FAMILIES: [&str; 2] = ["cypress", "tahiti"];

pub fn options() -> Options {
    Options::new().environment(&Environment::from_env().unwrap())
}

/// Prepares a program in this process; `action` also gets its IR.
pub fn with_emulator<T>(
    device: &str,
    features: &str,
    name: &str,
    program: &str,
    action: impl FnOnce(&mut Emulator<'_, '_>, &str) -> T,
) -> T {
    let target =
        Codegen::with_options(&Subtarget::new(device, features).unwrap(), options()).unwrap();
    let context = Context::create();
    let prepared = target
        .load(&context, &Source::memory(name, program))
        .and_then(|module| target.prepare(module));
    let prepared = prepared.unwrap_or_else(|error| panic!("{device}: {error}"));
    action(
        &mut Emulator::new(&target, &prepared).unwrap(),
        &prepared.module().to_string(),
    )
}

pub fn run(device: &str, source: &str, launch: &Launch) -> Result<Outputs, RunError> {
    with_emulator(device, "", "kernel.cl", source, |emulator, _| {
        emulator.run(launch)
    })
}

pub fn run_ir(device: &str, ir: &str, launch: &Launch) -> Result<Outputs, RunError> {
    with_emulator(device, "", "kernel.ll", ir, |emulator, _| {
        emulator.run(launch)
    })
}

pub fn compiler() -> Compiler {
    Compiler::new(options()).worker(env!("CARGO_BIN_EXE_radeon-target-worker"), &[])
}

/// The exit code, standard output and standard error of the command, run in `directory`.
pub fn command(directory: &Path, arguments: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_radeon-target"));
    let output = command
        .args(arguments.split_whitespace())
        .current_dir(directory)
        .env_remove(Environment::FEATURES)
        .output()
        .unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), stdout, stderr)
}

/// The exit code and the `--json` report of a subcommand, which must fit its schema.
pub fn report(directory: &Path, subcommand: &str, arguments: &str) -> (i32, serde_json::Value) {
    let (code, stdout, _) = command(directory, &format!("{subcommand} --json {arguments}"));
    (
        code,
        test_support::schema::checked_report(subcommand, stdout),
    )
}
