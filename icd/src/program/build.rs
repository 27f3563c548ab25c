//! `clBuildProgram`, `clCompileProgram` and `clLinkProgram`, over the library's [`Compiler`].

use std::path::PathBuf;
use std::sync::Arc;

use opencl_sys::*;
use radeon_target::codegen::{
    BuildOptions, Cause, Compiler, Diagnostic, Emit, Error, Output, Severity, Source, Unit,
};

use super::{Binary, Build, Program};
use crate::context::Context;
use crate::device::Device;
use crate::error::{Result, catch_panic, ensure};
use crate::handle::Ref;

/// What logs and faults call a program's text. Its includes are sought from the working directory.
const SOURCE_NAME: &str = "source.cl";

/// Link options that only permit an optimisation, and so may be ignored.
const RELAXATIONS: [&str; 6] = [
    "-cl-denorms-are-zero",
    "-cl-no-signed-zeros",
    "-cl-no-signed-zeroes",
    "-cl-unsafe-math-optimizations",
    "-cl-finite-math-only",
    "-cl-fast-relaxed-math",
];

/// The binary for one device, and the warnings that came with it.
type Built = (Binary, String);

enum Failure {
    Compiler(Error),
    /// With this code, and this for a log.
    Driver(cl_int, String),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Compiler(error)
    }
}

type Step = std::result::Result<Built, Failure>;

impl Program {
    pub fn build(&self, compiler: &Compiler, devices: &[Ref<Device>], options: &str) -> Result {
        self.run(
            devices,
            options,
            CL_BUILD_PROGRAM_FAILURE,
            |device, binary| {
                let options = parse(options, CL_INVALID_BUILD_OPTIONS)?;
                let subtarget = &device.subtarget;
                match (self.source(options), binary) {
                    (Some(source), _) => {
                        executable(compiler.compile(&source, subtarget, Emit::Object)?, device)
                    }
                    (None, Some(Binary::Unit(unit))) => {
                        executable(compiler.link(&[unit], subtarget, Emit::Object)?, device)
                    }
                    (None, Some(executable)) => Ok((executable, String::new())),
                    (None, None) => Err(Failure::Driver(
                        CL_INVALID_BINARY,
                        "the program has no binary for this device".into(),
                    )),
                }
            },
        )
    }

    /// Each of `headers` is a program with a source, and the name by which it is included.
    pub fn compile(
        &self,
        compiler: &Compiler,
        devices: &[Ref<Device>],
        options: &str,
        headers: &[(PathBuf, Ref<Program>)],
    ) -> Result {
        let mut source = self
            .source(BuildOptions::new())
            .ok_or(CL_INVALID_OPERATION)?;
        for (name, header) in headers {
            source = source.header(name, header.source.as_deref().ok_or(CL_INVALID_OPERATION)?);
        }
        self.run(devices, options, CL_COMPILE_PROGRAM_FAILURE, |device, _| {
            let source = source
                .clone()
                .build_options(parse(options, CL_INVALID_COMPILER_OPTIONS)?);
            Ok(unit(compiler.compile_unit(&source, &device.subtarget)?))
        })
    }

    /// The program is returned even if linking fails, since it holds the log.
    pub fn link(
        compiler: &Compiler,
        context: Ref<Context>,
        devices: &[Ref<Device>],
        options: &str,
        inputs: &[Ref<Program>],
    ) -> Result<(Ref<Program>, Result)> {
        let makes_library = makes_library(options)?;
        let units_for = |device: &Ref<Device>| -> Vec<Unit> {
            inputs.iter().filter_map(|it| it.unit_for(device)).collect()
        };
        // A device is linked for if all inputs have a unit for it, and passed over if none has.
        let mut linked = Vec::new();
        for device in devices {
            ensure(context.devices.contains(device), CL_INVALID_DEVICE)?;
            match units_for(device).len() {
                0 => {}
                count if count == inputs.len() => linked.push(device.clone()),
                _ => return Err(CL_INVALID_OPERATION),
            }
        }
        ensure(!linked.is_empty(), CL_INVALID_OPERATION)?;

        let program = Program::from_binaries(
            context,
            devices.iter().map(|it| (it.clone(), None)).collect(),
        );
        let outcome = program.run(&linked, options, CL_LINK_PROGRAM_FAILURE, |device, _| {
            let (units, subtarget) = (units_for(device), &device.subtarget);
            match makes_library {
                true => Ok(unit(compiler.link_library(&units, subtarget)?)),
                false => executable(compiler.link(&units, subtarget, Emit::Object)?, device),
            }
        });
        Ok((program, outcome))
    }

    fn source(&self, options: BuildOptions) -> Option<Source> {
        Some(Source::memory(SOURCE_NAME, self.source.clone()?).build_options(options))
    }

    fn unit_for(&self, device: &Ref<Device>) -> Option<Unit> {
        match &self.builds.lock()[self.index_of(device).ok()?].binary {
            Some(Binary::Unit(unit)) => Some(unit.clone()),
            _ => None,
        }
    }

    /// Takes one step for each device, given the binary so far, and records the results. The error
    /// is `failure` unless a more exact code applies.
    fn run(
        &self,
        devices: &[Ref<Device>],
        options: &str,
        failure: cl_int,
        step: impl Fn(&Ref<Device>, Option<Binary>) -> Step,
    ) -> Result {
        let mut outcome = Ok(());
        for (index, binary) in self.begin(devices)? {
            let result = catch_panic(|| Ok(step(&self.devices[index], binary.clone())))
                .unwrap_or_else(|code| Err(Failure::Driver(code, "the driver panicked".into())));
            let (status, binary, log) = match result {
                Ok((binary, log)) => (CL_BUILD_SUCCESS, Some(binary), log),
                Err(cause) => {
                    let (code, log) = self.explain(cause, failure);
                    outcome = outcome.and(Err(code));
                    // Without a source, the binary is all there is to build from.
                    (
                        CL_BUILD_ERROR,
                        binary.filter(|_| self.source.is_none()),
                        log,
                    )
                }
            };
            let options = options.into();
            self.builds.lock()[index] = Build {
                status,
                options,
                log,
                binary,
            };
        }
        outcome
    }

    /// Marks the builds for `devices` as in progress, and returns the index and binary of each.
    fn begin(&self, devices: &[Ref<Device>]) -> Result<Vec<(usize, Option<Binary>)>> {
        let mut indices: Vec<_> = devices
            .iter()
            .map(|it| self.index_of(it))
            .collect::<Result<_>>()?;
        indices.sort_unstable();
        indices.dedup();
        let mut builds = self.builds.lock();
        let has_kernels =
            (builds.iter().filter_map(Build::executable)).any(|it| Arc::strong_count(it) > 1);
        let is_building = indices
            .iter()
            .any(|&it| builds[it].status == CL_BUILD_IN_PROGRESS);
        ensure(!has_kernels && !is_building, CL_INVALID_OPERATION)?;
        let start = |index: usize| {
            builds[index].status = CL_BUILD_IN_PROGRESS;
            (index, builds[index].binary.clone())
        };
        Ok(indices.into_iter().map(start).collect())
    }

    /// The code and the log of a failure.
    fn explain(&self, cause: Failure, failure: cl_int) -> (cl_int, String) {
        let error = match cause {
            Failure::Driver(code, log) => return (code, log),
            Failure::Compiler(error) => error,
        };
        let log = log(error.diagnostics());
        // Few applications show the log, and these are no fault of their source.
        if error.causes().any(|it| {
            matches!(
                it,
                Cause::Toolchain | Cause::Crash | Cause::TimeLimit | Cause::MemoryLimit
            )
        }) {
            self.context.report(format_args!(
                "a program could not be built:\n{}",
                log.trim_end()
            ));
        }
        (failure, log)
    }
}

fn parse(options: &str, invalid: cl_int) -> std::result::Result<BuildOptions, Failure> {
    // Real programs, PyOpenCL's scans among them, store through one type and load through another.
    // Type-based alias analysis would send such a load through GCN's scalar cache.
    BuildOptions::parse(&format!("-fno-strict-aliasing {options}"))
        .map_err(|error| Failure::Driver(invalid, log(error.diagnostics())))
}

/// Checks the options of a link.
fn makes_library(options: &str) -> Result<bool> {
    let words: Vec<_> = options.split_whitespace().collect();
    let makes_library = words.contains(&"-create-library");
    let is_valid = |word: &&str| match *word {
        "-create-library" | "-enable-link-options" => makes_library,
        other => RELAXATIONS.contains(&other),
    };
    ensure(words.iter().all(is_valid), CL_INVALID_LINKER_OPTIONS)?;
    Ok(makes_library)
}

fn unit(unit: Unit) -> Built {
    let log = log(unit.diagnostics());
    (Binary::Unit(unit), log)
}

fn executable(output: Output, device: &Ref<Device>) -> Step {
    let binary = Binary::parse(output.bytes(), device)
        .map_err(|code| Failure::Driver(code, "the compiler's object cannot be loaded".into()))?;
    Ok((binary, log(output.diagnostics())))
}

/// Errors, and warnings about the source. The rest is advice for other runtimes, or about speed, and
/// some applications warn their users of any log that is not empty.
fn log(diagnostics: &[Diagnostic]) -> String {
    let matters = |it: &&Diagnostic| {
        it.severity() == Severity::Error || matches!(it.cause(), Cause::Source | Cause::Request)
    };
    diagnostics
        .iter()
        .filter(matters)
        .map(|it| format!("{it}\n"))
        .collect()
}
