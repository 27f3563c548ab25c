//! Debian's Mesa 22.3 and 25.0 load and launch the compiler's output, with no card.
//!
//! The fixture:
//! - `rig` runs an OpenCL host on Mesa, and `submission` decodes what Mesa sends to the card.
//! - `launch` checks a submission against the library's description of the kernel.
//! - `card` executes a submission in the simulator.
//!
//! The tests:
//! - `binaries`, `loading`: Clover binaries, sections, symbols and relocations.
//! - `signatures`, `resources`, `images`: argument layout, registers, stacks and images.
//! - `executed`, `faults`, `corpus`: results, the workarounds for launches, and piglit's programs.
//! - `real_programs`: the results of the direct back end's binaries for GCN.
//! - `streams`: the library's own command streams, compared with Mesa's.
//! - `forms`: the direct back end's instructions, compared with those of Mesa's shader compiler.
//! - `shaders`: the simulator on that compiler's vertex and pixel shaders.
#![cfg(target_os = "linux")]

mod binaries;
mod card;
mod corpus;
mod executed;
mod faults;
mod forms;
mod images;
mod launch;
mod loading;
mod real_programs;
mod registers;
mod resources;
mod rig;
mod shaders;
mod signatures;
mod streams;
mod submission;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use radeon_target::codegen::{
    Backend, BuildOptions, Compiler, Emit, Error, Options, Output, Source,
};
use radeon_target::inspect::CompiledObject;
use radeon_target::{Environment, Subtarget};
use test_support::schema;

fn options() -> Options {
    Options::new().environment(&Environment::from_env().unwrap())
}

/// With LLVM's back end on every device.
fn on_llvm() -> Options {
    options().backend(Backend::Llvm)
}

fn compiler(options: Options) -> Compiler {
    let compiler = Compiler::new(options).time_limit(Duration::from_secs(100));
    compiler.worker(env!("CARGO_BIN_EXE_radeon-target-worker"), &[])
}

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/mesa/kernels")
        .join(name)
}

fn file(name: &str) -> Source {
    Source::file(path(name))
}

fn cl(text: &str) -> Source {
    Source::memory("k.cl", text)
}

fn with_options(source: Source, options: &str) -> Source {
    source.build_options(BuildOptions::parse(options).unwrap())
}

/// `target` is `DEVICE` or `DEVICE FEATURES`.
fn build(source: &Source, target: &str, options: Options, emit: Emit) -> Result<Output, Error> {
    let (device, features) = target.split_once(' ').unwrap_or((target, ""));
    compiler(options).compile(source, &Subtarget::new(device, features).unwrap(), emit)
}

/// A Clover binary, read back.
#[track_caller]
fn binary(source: &Source, target: &str, options: Options) -> CompiledObject {
    let output =
        build(source, target, options, Emit::Clover).unwrap_or_else(|error| panic!("{error}"));
    let object = CompiledObject::parse(output.bytes()).unwrap();
    assert_eq!(object.to_clover().unwrap(), output.bytes());
    object
}

#[track_caller]
fn listing(source: &Source, target: &str, options: Options) -> String {
    let output =
        build(source, target, options, Emit::Assembly).unwrap_or_else(|error| panic!("{error}"));
    String::from_utf8(output.into_bytes()).unwrap()
}

/// The command's standard output and standard error. It must exit with `code`.
#[track_caller]
fn command(directory: &Path, arguments: &str, code: i32) -> (Vec<u8>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_radeon-target"));
    let output = command
        .current_dir(directory)
        .args(arguments.split(' '))
        .output()
        .unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(code), "{arguments}: {errors}");
    (output.stdout, errors)
}

/// What the command prints with `--json`, checked against its own schema.
#[track_caller]
fn json(directory: &Path, arguments: &str) -> serde_json::Value {
    let (printed, _) = command(directory, &format!("{arguments} --json"), 0);
    schema::checked_report(arguments.split(' ').next().unwrap(), printed)
}
