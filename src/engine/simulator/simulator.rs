//! The engine that runs objects.

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroUsize;
use std::panic::RefUnwindSafe;
use std::sync::{Mutex, PoisonError};

use super::clover::{self, Submission};
use super::observe::{Profile, TraceSink, TraceStep};
use super::{arguments, lines};
use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::common::program::Source;
use crate::description::abi::NdRange;
use crate::description::subtarget::Subtarget;
use crate::object::{CompiledObject, InspectError, Kernel};
use crate::runtime::engine::sealed::Execute;
use crate::runtime::grid::LaunchLimits;
use crate::runtime::{Engine, Launch, Launches, Outputs, RunError, Runs};

/// What turns a source into an object for the simulator.
pub(crate) trait ObjectMaker: Engine {
    /// The object's bytes, and runs that hold no result yet.
    fn make_object(&self, source: &Source, subtarget: &Subtarget)
    -> Result<(Vec<u8>, Runs), Error>;
}

/// Launches an object's kernels as Mesa's Clover would, and runs their machine code.
///
/// As an [`Engine`] it takes a [`Source`] whose bytes are an object or a Clover binary. It takes
/// other sources too if it was made by `Simulator::with_compiler`.
#[derive(Default)]
#[must_use]
pub struct Simulator<'a> {
    pub(crate) maker: Option<&'a dyn ObjectMaker>,
    trace: Option<([u32; 3], Box<TraceSink<'a>>)>,
    /// By kernel, if they are wanted.
    profiles: Option<Mutex<BTreeMap<String, Profile>>>,
    skew: i8,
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
        self.trace = Some((item, Box::new(sink)));
        self
    }

    /// Counts what each kernel executes, for [`profiles`](Self::profiles). That takes longer.
    pub fn profile(mut self) -> Self {
        self.profiles = Some(Mutex::default());
        self
    }

    /// On TeraScale, makes each reciprocal, root, logarithm, exponential and sine err in one direction,
    /// to show whether a result depends on how good the chip's estimates are.
    ///
    /// With 1 each is the least float that is not below the true value, with 2 the float above that, and
    /// so on. Negative `steps` go down. `FLT_TO_UINT` and `FLT32_TO_FLT16` then round up, or towards zero.
    pub fn skew_estimates(mut self, steps: i8) -> Self {
        self.skew = steps;
        self
    }

    /// For each kernel's name, the sum of its launches that have run to their end.
    pub fn profiles(&self) -> BTreeMap<String, Profile> {
        let profiles = self
            .profiles
            .as_ref()
            .map(|all| all.lock().unwrap_or_else(PoisonError::into_inner));
        profiles.map(|all| all.clone()).unwrap_or_default()
    }

    /// Runs one kernel of `object` to its end on the chip of `subtarget`.
    ///
    /// An object of another compiler does not state its kernels' parameters. The launch's arguments
    /// are then laid out by the ABI as they are, each value aligned as its size suggests.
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
        let kernel = find_kernel(object, launch.kernel.as_deref())?;
        let invalid = |reason| RunError::InvalidLaunch {
            kernel: kernel.name().into(),
            reason,
        };
        let Submission {
            memory,
            mut dispatch,
            buffers,
        } = submit(object, kernel, subtarget, launch).map_err(invalid)?;
        let printer = kernel.layout().filter(|layout| layout.prints);
        dispatch.threads = printer.map_or(launch.threads, |layout| launch.threads_for(layout));
        dispatch.time_limit = launch.time_limit;
        dispatch.skew = self.skew;
        dispatch.trace = self.trace.as_ref().map(|(item, sink)| (*item, &**sink));
        let ended = match dispatch.execute(&memory, self.profiles.is_some()) {
            Ok(profile) => {
                if let Some(all) = &self.profiles {
                    let mut all = all.lock().unwrap_or_else(PoisonError::into_inner);
                    all.entry(kernel.name().into()).or_default().add(&profile);
                }
                Ok(())
            }
            Err(mut error) => {
                if let RunError::Fault {
                    place: Some(place), ..
                } = &mut error
                {
                    place.location = lines::locate(
                        object,
                        kernel.entry_offset().wrapping_add_signed(place.offset),
                    );
                }
                Err(error)
            }
        };
        let contents = |buffer: Option<(u64, usize)>| {
            buffer.map(|(address, size)| memory.read(address, size).unwrap_or_default().into())
        };
        Outputs::new(
            kernel.name().into(),
            dispatch.range.group_size,
            kernel.layout(),
            buffers.into_iter().map(contents).collect(),
            printer.map(|_| kernel.printf_formats()),
        )
        .unless_failed(ended)
    }

    fn object_of(
        &self,
        source: &Source,
        subtarget: &Subtarget,
    ) -> Result<(CompiledObject, Runs), Error> {
        let (bytes, runs) = match self.maker {
            Some(maker) if source.has_language() => maker.make_object(source, subtarget)?,
            maker => {
                let bytes = source.bytes()?.into_owned();
                match (maker, CompiledObject::parse(&bytes)) {
                    // The compiler says what to do about a source of no known language.
                    (Some(maker), Err(InspectError::NotElf)) => {
                        maker.make_object(source, subtarget)?
                    }
                    _ => (bytes, Runs::empty(Vec::new(), Vec::new())),
                }
            }
        };
        let object = CompiledObject::parse(&bytes).map_err(|error| {
            Diagnostic::error(Cause::Input, format!("{}: {error}", source.name()))
        })?;
        Ok((object, runs))
    }
}

fn find_kernel<'o>(
    object: &'o CompiledObject,
    wanted: Option<&str>,
) -> Result<&'o Kernel, RunError> {
    let kernels = object.kernels().iter().filter(|kernel| !kernel.is_shader());
    RunError::choose_kernel(
        kernels
            .map(|kernel| (kernel.name().into(), kernel))
            .collect(),
        wanted,
    )
}

fn submit<'o>(
    object: &CompiledObject,
    kernel: &'o Kernel,
    subtarget: &Subtarget,
    launch: &Launch,
) -> Result<Submission<'o>, String> {
    let chip = subtarget.nearest_chip();
    if !object.runs_on(chip) {
        return Err(format!(
            "it was compiled for {}, not for {chip}",
            object.processor()
        ));
    }
    if kernel.header().is_none() && chip.processor().abi().data().header_bytes > 0 {
        return Err(
            "it lacks the header that Mesa launches by; compile it for amdgcn-mesa-mesa3d".into(),
        );
    }
    let signature = arguments::signature(kernel, chip, &launch.arguments)?;
    signature.check(&launch.arguments)?;
    let grid = NdRange::of_launch(launch, &signature, &LaunchLimits::of(subtarget))?;
    clover::submit(
        object,
        kernel,
        chip,
        &signature.layout,
        grid,
        &launch.arguments,
    )
}

impl Engine for Simulator<'_> {}

impl Execute for Simulator<'_> {
    fn execute(
        &self,
        source: &Source,
        subtarget: &Subtarget,
        launches: Launches,
    ) -> Result<Runs, Error> {
        let (object, mut runs) = self.object_of(source, subtarget)?;
        for launch in launches.launches {
            if self.is_cancelled() {
                return Err(Diagnostic::cancelled().into());
            }
            runs.results
                .push(self.run_object(&object, subtarget, &launch));
        }
        Ok(runs)
    }

    fn concurrency(&self) -> NonZeroUsize {
        self.maker
            .map_or(NonZeroUsize::MIN, |maker| maker.concurrency())
    }

    fn is_cancelled(&self) -> bool {
        self.maker.is_some_and(|maker| maker.is_cancelled())
    }
}

impl fmt::Debug for Simulator<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulator")
            .field("compiler", &self.maker)
            .finish_non_exhaustive()
    }
}
