//! The direct back end: its code runs in the simulator, and the host's arithmetic gives the answers.
//!
//! - `integers`, `doubles`, `memory`: each operation and each kind of access.
//! - `flow`: random control-flow graphs.
//! - `pressure`, `scratch`: register allocation, spilling and scratch memory.
//! - `aliasing`, `raw_hazards`, `null`: aliased buffers, reads after writes, and null pointers.
//! - `estimates`: results stay in bounds when the chip's reciprocals and roots err.
//! - `hardware`: instruction forms on which manuals and other compilers disagree.
//! - `shaders`: vertex and pixel shaders, and their fuzzer.
//! - `objects`: what an object states, and what is refused.
//!
//! Single passes have unit tests beside them. `tests/filetests` and `tests/simulate` run whole kernels.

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
mod raw_hazards;
mod scratch;
mod shaders;

use radeon_target::codegen::{Backend, Compiler, Emit, Error, OptLevel, Options, Output, Source};
use radeon_target::emulate::{Launch, Outputs};
use radeon_target::simulate::Simulator;
use radeon_target::{Environment, Subtarget};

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
