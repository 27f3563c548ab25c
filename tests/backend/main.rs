//! Our own code generator, judged by the host's arithmetic.
//!
//! `cases/` has test files for kernels that LLVM's back end gets wrong. `flow` runs random flow graphs,
//! `integers` each operation at many widths, and `memory` each kind of access. `pressure` runs random
//! programs that outgrow their registers, and `ring` looks at the scratch ring that they then use.
//! `doubles` has the instructions on those, and `read_back` kernels that update a buffer in place.
//! `aliasing` passes one buffer twice, and `null` compares pointers. `estimates` skews the chip's
//! reciprocals and their kin, and `hardware` has the forms on which the sources differ.
//! `objects` looks at what is stated and what is refused.
//! tests/simulate has a sample of generated OpenCL C.
#![cfg(feature = "_llvm")]

mod aliasing;
mod doubles;
mod estimates;
mod flow;
mod hardware;
mod integers;
mod memory;
mod null;
mod objects;
mod pressure;
mod read_back;
mod ring;

use std::path::Path;

use radeon_target::codegen::{Backend, Compiler, Emit, Error, OptLevel, Options, Output, Source};
use radeon_target::emulate::piglit::{Outcome, TestFile, Tester};
use radeon_target::emulate::{Launch, Outputs};
use radeon_target::simulate::Simulator;
use radeon_target::{Environment, Extension, Subtarget};

/// Narrow waves, five slots with doubles, and four slots.
const DEVICES: [&str; 3] = ["cedar", "cypress", "cayman"];

fn compiler(level: OptLevel) -> Compiler {
    compiler_with(Options::new().backend(Backend::Direct).opt_level(level))
}

fn compiler_with(options: Options) -> Compiler {
    let options = options.environment(&Environment::from_env().unwrap());
    Compiler::new(options).worker(env!("CARGO_BIN_EXE_radeon-target-worker"), &[])
}

fn subtarget(device: &str) -> Subtarget {
    Subtarget::new(device, "").unwrap()
}

fn compile(source: &Source, device: &str, emit: Emit) -> Result<Output, Error> {
    compiler(OptLevel::O2).compile(source, &subtarget(device), emit)
}

/// Compiles without optimising, so that the generator gets the program much as it is written.
#[track_caller]
fn run(source: &Source, device: &str, launches: Vec<Launch>) -> Vec<Outputs> {
    use radeon_target::emulate::Engine;
    let compiler = compiler(OptLevel::O0);
    let runs = Simulator::with_compiler(&compiler).run(source, &subtarget(device), launches);
    let results = runs.unwrap().into_results().into_iter();
    results.map(Result::unwrap).collect()
}

fn ir(functions: &str) -> Source {
    let layout = subtarget("cedar")
        .data_layout(radeon_target::codegen::DIALECT)
        .to_string();
    let head = format!("target datalayout = \"{layout}\"\ntarget triple = \"r600--\"\n");
    Source::memory("test.ll", head + functions)
}

#[test]
fn each_case_gives_the_right_result() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/backend/cases");
    let paths = std::fs::read_dir(folder)
        .unwrap()
        .map(|it| it.unwrap().path());
    let parse = |path| TestFile::parse(&path, &std::fs::read(&path).unwrap()).unwrap();
    let files: Vec<_> = paths.map(parse).collect();
    let subtargets = DEVICES.map(|it| match subtarget(it).has_extension(Extension::Fp64) {
        true => subtarget(it),
        false => Subtarget::new(it, "+soft-fp64").unwrap(),
    });
    let compiler = compiler_with(Options::new());
    let simulator = Simulator::with_compiler(&compiler);
    let (mut passed, mut failed) = (0, Vec::new());
    Tester::with_engine(&simulator).run_all(&files, &subtargets, |file, device, results| {
        for case in results.unwrap() {
            match case.outcome() {
                Outcome::Passed => passed += 1,
                _ => failed.push((
                    files[file].path(),
                    DEVICES[device],
                    case.reason().to_owned(),
                )),
            }
        }
    });
    assert!(failed.is_empty(), "{failed:#?}");
    assert!(passed >= 17 * DEVICES.len());
}
