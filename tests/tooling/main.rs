//! The subcommands that do not compile, and finding the toolchain.
//!
//! - `queries`, `detect`, `exec`, `flags`, `inspect`: the subcommands.
//! - `conventions`, `failures`: exit codes, the environment, help and error messages.
//! - `tables`: files of numbers.
//! - `toolchain`, `llvm_facts`: finding clang and libclc, and `td/` compared with both LLVMs.
#![cfg(unix)]

mod conventions;
mod detect;
mod exec;
mod failures;
mod flags;
mod inspect;
mod llvm_facts;
mod queries;
mod tables;
mod toolchain;

use std::ffi::OsStr;
use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use test_support::schema;

/// The command, with none of its variables set.
fn command(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_radeon-target"));
    for (name, _) in std::env::vars_os()
        .filter(|(name, _)| name.as_encoded_bytes().starts_with(b"RADEON_TARGET_"))
    {
        command.env_remove(name);
    }
    command.args(arguments).env_remove("CLICOLOR_FORCE");
    command
}

fn run(command: &mut Command, input: &[u8]) -> Output {
    let piped = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = piped
        .spawn()
        .unwrap_or_else(|error| panic!("{command:?}: {error}; scripts/test installs the tools"));
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

/// The stdout of a program that must succeed.
fn succeed(command: &mut Command, input: &[u8]) -> Vec<u8> {
    let output = run(command, input);
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

fn text(command: &mut Command) -> String {
    String::from_utf8(succeed(command, b"")).unwrap()
}

/// The stderr of a run that must exit with `code` and print no result.
fn fail(command: &mut Command, code: i32) -> String {
    let output = run(command, b"");
    assert_eq!(
        (output.status.code(), &output.stdout[..]),
        (Some(code), &b""[..]),
        "{command:?}"
    );
    String::from_utf8(output.stderr).unwrap()
}

/// What the command prints with `--json`, checked against its own schema.
fn json_with_input(ours: &mut Command, input: &[u8]) -> Value {
    let printed = succeed(ours.arg("--json"), input);
    schema::checked_report(ours.get_args().next().unwrap(), printed)
}

fn json(ours: &mut Command) -> Value {
    json_with_input(ours, b"")
}

/// Runs stock llc on IR; `None` if it fails.
fn llc(arguments: &[&str], ir: &str) -> Option<Vec<u8>> {
    let output = run(
        Command::new("llc-22")
            .args(arguments)
            .env("LLVM_DISABLE_SYMBOLIZATION", "1"),
        ir.as_bytes(),
    );
    output.status.success().then_some(output.stdout)
}
