use std::path::Path;
use std::process::Command;

use radeon_target::Subtarget;
use radeon_target::codegen::{Compiler, Options};

pub use test_support::assert_has;
pub use test_support::temp::directory;

pub fn compiler() -> Compiler {
    compiler_with(Options::new())
}

pub fn compiler_with(options: Options) -> Compiler {
    let options = options.environment(&radeon_target::Environment::from_env().unwrap());
    Compiler::new(options).worker(env!("CARGO_BIN_EXE_radeon-target-worker"), &[])
}

/// `DEVICE` or `DEVICE FEATURES`.
pub fn subtarget(target: &str) -> Subtarget {
    let (device, features) = target.split_once(' ').unwrap_or((target, ""));
    Subtarget::new(device, features).unwrap()
}

/// Runs the command in `directory`, and returns its standard output and then its standard error.
#[track_caller]
pub fn command(directory: &Path, arguments: &str, code: i32) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_radeon-target"));
    let output = command
        .args(arguments.split_whitespace())
        .current_dir(directory)
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(output.status.code(), Some(code), "{arguments}: {text}");
    text
}
