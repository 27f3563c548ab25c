//! OpenCL C as real programs use it.
//!
//! - `back_ends`: the direct back end's code for GCN, judged by LLVM's and by `llvm-mc`.
//! - `extensions`, `media`: the extensions' macros and functions.
//! - `leniency`: constructs that older compilers accepted and clang now rejects.
//! - `printf`: compared with the host's C library.
//! - `real_programs`: kernels of OpenCV, CLBlast and hashcat.

mod back_ends;
mod extensions;
mod leniency;
mod media;
mod printf;
mod real_programs;
mod support;

use radeon_target::codegen::{BuildOptions, Compiler, Source};
use radeon_target::emulate::{Engine, Launch, Outputs};
use radeon_target::simulate::Simulator;

fn cl(text: &str, options: &str) -> Source {
    Source::memory("k.cl", text).build_options(BuildOptions::parse(options).unwrap())
}

/// How a kernel is run.
#[derive(Clone, Copy, Debug)]
enum RunAs {
    Ir,
    MachineCode,
}

/// The outputs of launches that must all succeed.
#[track_caller]
fn run(
    compiler: &Compiler,
    source: &Source,
    (target, how): (&str, RunAs),
    launches: Vec<Launch>,
) -> Vec<Outputs> {
    let subtarget = support::subtarget(target);
    let runs = match how {
        RunAs::Ir => compiler.run(source, &subtarget, launches),
        RunAs::MachineCode => Simulator::with_compiler(compiler).run(source, &subtarget, launches),
    };
    let runs = runs.unwrap_or_else(|error| panic!("{target}, {how:?}: {error}"));
    let results = runs.into_results().into_iter();
    results
        .map(|result| result.unwrap_or_else(|error| panic!("{target}, {how:?}: {error}")))
        .collect()
}
