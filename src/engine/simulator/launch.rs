//! The simulator's public entry: its options, and one-off launches of an object or a source.

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroUsize;
use std::panic::RefUnwindSafe;
use std::sync::{Arc, Mutex, PoisonError};

use super::context::FaultSink;
use super::device::SimulatedDevice;
use super::profile::Profile;
use super::terascale;
use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::common::program::Source;
use crate::description::abi::Need;
use crate::description::subtarget::Subtarget;
use crate::object::{CompiledObject, InspectError};
use crate::runtime::engine::sealed::Schedule;
use crate::runtime::loader::find_kernel;
use crate::runtime::trace::{TraceSink, TraceStep};
use crate::runtime::{
    Draw, Engine, Exports, Launch, LoadedProgram, Outputs, RunError, Runs, Shader,
};

/// Compiles a source for the simulator. `driver/` implements it, since it lies above this module.
pub(crate) trait ObjectCompiler: Engine {
    /// The object's bytes, and runs that hold no result yet.
    fn compile_object(
        &self,
        source: &Source,
        subtarget: &Subtarget,
    ) -> Result<(Vec<u8>, Runs), Error>;
}

/// Launches an object's kernels as Mesa's Clover would, and runs their machine code.
///
/// As an [`Engine`] it takes a [`Source`] whose bytes are an object or a Clover binary. It takes
/// other sources too if it was made by `Simulator::with_compiler`.
#[derive(Default)]
#[must_use]
pub struct Simulator<'a> {
    pub(crate) compiler: Option<&'a dyn ObjectCompiler>,
    options: SimulatorOptions<'a>,
}

/// What a simulator shares with its devices.
#[derive(Clone, Default)]
pub(super) struct SimulatorOptions<'a> {
    pub(super) trace: Option<([u32; 3], Arc<TraceSink<'a>>)>,
    /// By kernel name, if profiling is on.
    pub(super) profiles: Option<Arc<Mutex<BTreeMap<String, Profile>>>>,
    pub(super) skew: i8,
    pub(super) fault_sink: Option<Arc<FaultSink<'a>>>,
    pub(super) detects_global_races: bool,
}

impl SimulatorOptions<'_> {
    /// Adds a run to the profile of its kernel or shader, if profiling is on.
    pub(super) fn record(&self, name: &str, profile: &Profile) {
        if let Some(all) = &self.profiles {
            let mut all = all.lock().unwrap_or_else(PoisonError::into_inner);
            all.entry(name.into()).or_default().add(profile);
        }
    }
}

impl<'a> Simulator<'a> {
    /// A simulator of objects, which needs no LLVM.
    pub fn new() -> Self {
        Simulator::default()
    }

    /// Hands `sink` each instruction that the work-item with this global id executes.
    pub fn trace(
        mut self,
        item: [u32; 3],
        sink: impl Fn(&TraceStep) + Send + Sync + RefUnwindSafe + 'a,
    ) -> Self {
        self.options.trace = Some((item, Arc::new(sink)));
        self
    }

    /// Counts what each kernel executes, for [`profiles`](Self::profiles). That takes longer.
    pub fn profile(mut self) -> Self {
        self.options.profiles = Some(Arc::default());
        self
    }

    /// On TeraScale, makes each reciprocal, root, logarithm, exponential and sine err in one direction,
    /// to show whether a result depends on how good the chip's estimates are.
    ///
    /// With 1 each is the least float that is not below the true value, with 2 the float above that, and
    /// so on. Negative `steps` go down. `FLT_TO_UINT` and `FLT32_TO_FLT16` then round up, or towards zero.
    pub fn skew_estimates(mut self, steps: i8) -> Self {
        self.options.skew = steps;
        self
    }

    /// Hands `sink` each memory fault that a card would survive, and lets the launch go on.
    ///
    /// A read that is out of bounds gives 0, and such a write or a write to constants is dropped. An
    /// access that races or may be stale takes place. Each instruction is reported at most once in a
    /// launch, at once and from whichever thread meets it. A shader may also read more constants in a
    /// group than it has ports for. Other faults remain errors.
    pub fn tolerate_faults(
        mut self,
        sink: impl Fn(&RunError) + Send + Sync + RefUnwindSafe + 'a,
    ) -> Self {
        self.options.fault_sink = Some(Arc::new(sink));
        self
    }

    /// Makes a race on global memory a [`Fault::GlobalRace`](crate::emulate::Fault::GlobalRace).
    ///
    /// Two accesses to a byte race if one is a plain store that changes it, and they come from different
    /// work-groups, or from different waves with no barrier between. Fences and atomics order nothing
    /// here, and on TeraScale an exchange whose result is unused is a plain store. A launch then runs on
    /// one thread, and takes three more bytes for each that it accesses.
    pub fn detect_global_races(mut self) -> Self {
        self.options.detects_global_races = true;
        self
    }

    /// For each kernel's name, the sum of its launches that have run to their end.
    pub fn profiles(&self) -> BTreeMap<String, Profile> {
        let profiles = self
            .options
            .profiles
            .as_ref()
            .map(|all| all.lock().unwrap_or_else(PoisonError::into_inner));
        profiles.map(|all| all.clone()).unwrap_or_default()
    }

    /// A device with empty memory, for programs and buffers that outlive a launch.
    ///
    /// It has this simulator's options, and its launches count in [`profiles`](Self::profiles).
    pub fn device(&self, subtarget: &Subtarget) -> SimulatedDevice<'a> {
        SimulatedDevice::new(subtarget, self.options.clone(), false)
    }

    /// Loads `object` onto a new [device](Self::device), and runs [one launch](LoadedProgram::launch).
    ///
    /// As under Clover, the first buffer on TeraScale has the null address, unless the kernel states
    /// that it must not.
    ///
    /// # Errors
    ///
    /// If the launch does not suit the kernel or the chip, or with the first fault.
    pub fn run_object(
        &self,
        object: &CompiledObject,
        subtarget: &Subtarget,
        launch: &Launch,
    ) -> Result<Outputs, RunError> {
        let kernel = find_kernel(object, launch)?;
        let uses_null = !kernel.needs().contains(&Need::NonzeroAddresses);
        let mut device = SimulatedDevice::new(subtarget, self.options.clone(), uses_null);
        LoadedProgram::load(&mut device, object)
            .map_err(|error| RunError::invalid_launch(kernel.name(), error))?
            .launch(&mut device, launch)
    }

    /// Runs a vertex or a pixel shader of TeraScale, from the inputs of `draw` to its exports.
    ///
    /// The id of a [trace](Self::trace) is a vertex's index, or a pixel's column and row.
    ///
    /// # Errors
    ///
    /// If the draw does not suit the shader or the chip, or with the first fault.
    pub fn run_shader(
        &self,
        shader: &Shader<'_>,
        subtarget: &Subtarget,
        draw: &Draw,
    ) -> Result<Exports, RunError> {
        terascale::run_shader(shader, subtarget.nearest_chip(), draw, &self.options)
    }
}

/// The object that `source` is, or that `compiler` makes of it, and runs that hold no result yet.
pub(crate) fn object_of(
    compiler: Option<&dyn ObjectCompiler>,
    source: &Source,
    subtarget: &Subtarget,
) -> Result<(CompiledObject, Runs), Error> {
    let (bytes, runs) = match compiler {
        Some(compiler) if source.has_language() => compiler.compile_object(source, subtarget)?,
        compiler => {
            let bytes = source.bytes()?.into_owned();
            match (compiler, CompiledObject::parse(&bytes)) {
                // The compiler says what to do about a source of no known language.
                (Some(compiler), Err(InspectError::NotElf)) => {
                    compiler.compile_object(source, subtarget)?
                }
                _ => (bytes, Runs::empty(Vec::new(), Vec::new())),
            }
        }
    };
    let object = CompiledObject::parse(&bytes)
        .map_err(|error| Diagnostic::error(Cause::Input, format!("{}: {error}", source.name())))?;
    Ok((object, runs))
}

impl Engine for Simulator<'_> {
    fn run(
        &self,
        source: &Source,
        subtarget: &Subtarget,
        launches: Vec<Launch>,
    ) -> Result<Runs, Error> {
        let (object, mut runs) = object_of(self.compiler, source, subtarget)?;
        for launch in launches {
            if self.is_cancelled() {
                return Err(Diagnostic::cancelled().into());
            }
            runs.results
                .push(self.run_object(&object, subtarget, &launch));
        }
        Ok(runs)
    }
}

impl Schedule for Simulator<'_> {
    fn concurrency(&self) -> NonZeroUsize {
        self.compiler
            .map_or(NonZeroUsize::MIN, |compiler| compiler.concurrency())
    }

    fn is_cancelled(&self) -> bool {
        self.compiler
            .is_some_and(|compiler| compiler.is_cancelled())
    }
}

impl fmt::Debug for Simulator<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulator")
            .field("compiler", &self.compiler)
            .finish_non_exhaustive()
    }
}
