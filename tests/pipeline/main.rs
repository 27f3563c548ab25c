//! The compiler, through the library and the command.
//!
//! - `front_end`, `upgrade`, `foreign`, `files`: inputs and outputs.
//! - `units`, `arguments`: separate compilation, and what an object tells a driver.
//! - `choice`, `features`, `legalize`, `shaders`: what is generated, and by which back end.
//! - `cases`, `random`, `support`: piglit's programs, random vector code, and every chip.
//! - `check`, `messages`, `limits`: refusals and diagnostics.
//! - `batch`, `faults`, `host`: many jobs at once, workers that die or hang, and hosts with habits of their own.
//! - `building`, `inkwell`, `own_machine`, `recipes`: the library in another program, and the examples.

mod arguments;
mod batch;
mod building;
mod cases;
mod check;
mod choice;
mod faults;
mod features;
mod files;
mod foreign;
mod front_end;
mod host;
mod inkwell;
mod legalize;
mod limits;
mod messages;
mod own_machine;
mod random;
mod recipes;
mod shaders;
mod support;
mod units;
mod upgrade;

use std::path::Path;
use std::process::Command;

use radeon_target::codegen::{Backend, Cause, Compiler, Emit, Error, Options, Output, Source};
use radeon_target::{Environment, Subtarget, Toolchain};
use test_support::assert_has;
use test_support::temp::directory;

const STORE: &str = "kernel void k(global int *o) { o[get_global_id(0)] = 7; }\n";

fn options() -> Options {
    Options::new().environment(&Environment::from_env().unwrap())
}

/// With LLVM's back end on every device.
fn on_llvm() -> Options {
    options().backend(Backend::Llvm)
}

fn compiler(options: Options) -> Compiler {
    Compiler::new(options).worker(env!("CARGO_BIN_EXE_radeon-target-worker"), &[])
}

/// `DEVICE` or `DEVICE FEATURES`.
fn subtarget(target: &str) -> Subtarget {
    let (device, features) = target.split_once(' ').unwrap_or((target, ""));
    Subtarget::new(device, features).unwrap()
}

fn cl(text: &str) -> Source {
    Source::memory("k.cl", text)
}

fn ll(text: &str) -> Source {
    Source::memory("k.ll", text)
}

fn build(source: &Source, target: &str, options: Options, emit: Emit) -> Result<Output, Error> {
    compiler(options).compile(source, &subtarget(target), emit)
}

#[track_caller]
fn text(result: Result<Output, Error>) -> String {
    String::from_utf8(
        result
            .unwrap_or_else(|error| panic!("{error}"))
            .into_bytes(),
    )
    .unwrap()
}

#[track_caller]
fn ir(source: &Source, target: &str) -> String {
    text(build(source, target, options(), Emit::Ir))
}

/// The error of a program that must be refused for `cause` alone.
#[track_caller]
fn refused(source: &Source, target: &str, options: Options, cause: Cause) -> String {
    let error = build(source, target, options, Emit::Object).unwrap_err();
    assert!(error.causes().all(|found| found == cause), "{error}");
    error.to_string()
}

/// The command, to be run in `directory`.
fn command(directory: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_radeon-target"));
    command.current_dir(directory).args(arguments);
    command
}

/// Runs the command, and returns its standard output and then its standard error.
#[track_caller]
fn run(directory: &Path, arguments: &[&str], code: i32) -> String {
    finish(&mut command(directory, arguments), code)
}

#[track_caller]
fn finish(command: &mut Command, code: i32) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(output.status.code(), Some(code), "{command:?}: {text}");
    text
}

fn listing(directory: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(directory).into_iter().flatten();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

/// One of the linked LLVM's programs.
fn llvm_tool(name: &str) -> Command {
    Command::new(format!("{name}-{}", Toolchain::LINKED_LLVM.unwrap()))
}
