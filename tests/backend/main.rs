//! The direct back end: its code runs in the simulator, and the host's arithmetic gives the answers.
//!
//! - `integers`, `doubles`, `memory`: each operation and each kind of access.
//! - `flow`: random control-flow graphs.
//! - `pressure`, `scratch`: register allocation, spilling and scratch memory.
//! - `aliasing`, `raw_hazards`, `null`: aliased buffers, reads after writes, and null pointers.
//! - `estimates`: results stay in bounds when the chip's reciprocals and roots err.
//! - `hardware`: instruction forms on which manuals and other compilers disagree.
//! - `gcn`: calls, the stack, atomics, inline assembly and intrinsics on GCN.
//! - `shaders`: vertex and pixel shaders, and their fuzzer.
//! - `large`: many loops, and long chains of calls.
//! - `objects`: what an object states, and what is refused.
//!
//! Single passes have unit tests beside them. `tests/filetests` and `tests/simulate` run whole kernels.

mod aliasing;
mod doubles;
mod estimates;
mod flow;
mod gcn;
mod hardware;
mod integers;
mod large;
mod memory;
mod null;
mod objects;
mod pressure;
mod raw_hazards;
mod scratch;
mod shaders;

use radeon_target::codegen::{
    Backend, Compiler, DIALECT, Emit, Error, OptLevel, Options, Output, Source,
};
use radeon_target::emulate::{Launch, Outputs};
use radeon_target::simulate::Simulator;
use radeon_target::{Environment, Subtarget};

/// Narrow waves, five slots with doubles, and four slots.
const DEVICES: [&str; 3] = ["cedar", "cypress", "cayman"];
const GCN: [&str; 2] = ["tahiti", "bonaire"];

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
    ir_for("cedar", functions)
}

/// On GCN, its own intrinsics replace TeraScale's for the work-item's id and for a barrier.
fn ir_for(device: &str, functions: &str) -> Source {
    let target = subtarget(device);
    let (layout, triple) = (target.data_layout(DIALECT), target.triple());
    let text =
        format!("target datalayout = \"{layout}\"\ntarget triple = \"{triple}\"\n{functions}");
    let text = match GCN.contains(&device) {
        true => (text.replace("r600.read.tidig", "amdgcn.workitem.id"))
            .replace("r600.group.barrier", "amdgcn.s.barrier"),
        false => text,
    };
    Source::memory("test.ll", text)
}
