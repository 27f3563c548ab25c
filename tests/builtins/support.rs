use radeon_target::codegen::{BuildOptions, Compiler, Options, Source};
use radeon_target::emulate::{Engine, Launch, Outputs};
use radeon_target::simulate::Simulator;
use radeon_target::{Environment, Subtarget};

pub const HALVES_ON: &str = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";

/// A device with its features, and the form in which a program runs on it.
#[derive(Clone, Copy, Debug)]
pub enum Way {
    Ir(&'static str),
    Machine(&'static str),
}

impl Way {
    pub fn run(self, source: &Source, launches: Vec<Launch>) -> Vec<Outputs> {
        self.run_with(options(), source, launches)
    }

    pub fn run_with(
        self,
        options: Options,
        source: &Source,
        launches: Vec<Launch>,
    ) -> Vec<Outputs> {
        let (Way::Ir(target) | Way::Machine(target)) = self;
        let (compiler, subtarget) = (compiler_with(options), subtarget(target));
        let runs = match self {
            Way::Ir(_) => compiler.run(source, &subtarget, launches),
            Way::Machine(_) => {
                Simulator::with_compiler(&compiler).run(source, &subtarget, launches)
            }
        };
        let runs = runs.unwrap_or_else(|error| panic!("{self:?}: {error}"));
        let results = runs.into_results().into_iter();
        results
            .map(|it| it.unwrap_or_else(|error| panic!("{self:?}: {error}")))
            .collect()
    }
}

/// `DEVICE` or `DEVICE FEATURES`.
pub fn subtarget(target: &str) -> Subtarget {
    let (device, features) = target.split_once(' ').unwrap_or((target, ""));
    Subtarget::new(device, features).unwrap()
}

pub fn options() -> Options {
    Options::new().environment(&Environment::from_env().unwrap())
}

pub fn compiler() -> Compiler {
    compiler_with(options())
}

pub fn compiler_with(options: Options) -> Compiler {
    Compiler::new(options).worker(env!("CARGO_BIN_EXE_radeon-target-worker"), &[])
}

pub fn opencl(text: &str, build: &str) -> Source {
    built_with(Source::memory("kernel.cl", text), build)
}

pub fn built_with(source: Source, build: &str) -> Source {
    source.build_options(BuildOptions::parse(build).unwrap())
}
