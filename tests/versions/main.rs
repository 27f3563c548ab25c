//! The description's answers for each version of LLVM, given to that version's own clang.
//!
//! - `layouts`: data layouts, address spaces, calling conventions and triples.
//! - `kernels`: kernels written from the answers alone, run in the simulator.

mod kernels;
mod layouts;

use std::io::Write;
use std::process::{Command, Stdio};

use radeon_target::Dialect;
use radeon_target::llvm_target::LlvmTarget;

fn versions() -> impl Iterator<Item = u32> {
    Dialect::ALL.iter().filter_map(|it| it.llvm_major())
}

/// What clang writes for `source`. It must say nothing, as it would of a feature that it does not know.
fn clang(version: u32, arguments: &[&str], source: &str) -> Vec<u8> {
    let mut clang = Command::new(format!("clang-{version}"))
        .args(["-nogpulib", "-Qunused-arguments"])
        .args(arguments)
        .args(["-", "-o", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("`scripts/test versions` installs each clang");
    let mut input = clang.stdin.take().unwrap();
    input.write_all(source.as_bytes()).unwrap();
    drop(input);
    let output = clang.wait_with_output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success() && said.is_empty(),
        "clang-{version} {arguments:?}: {said}"
    );
    output.stdout
}

/// As [`clang`], with the settings of a `TargetMachine`.
fn compile(version: u32, target: &LlvmTarget, arguments: &[&str], source: &str) -> Vec<u8> {
    let (cpu, features) = (format!("-mcpu={}", target.processor()), target.features());
    let mut all = vec!["-target", target.triple(), &cpu, "-Wno-override-module"];
    for feature in features.split_terminator(',') {
        all.extend(["-Xclang", "-target-feature", "-Xclang", feature]);
    }
    all.extend(target.options().flat_map(|option| ["-mllvm", option]));
    all.extend(arguments);
    clang(version, &all, source)
}
