//! The loader: puts an object in a device's memory, and turns each launch into a dispatch.
//!
//! It does what a driver does on the host, and reaches the chip only through [`Device`].
//!
//! - `sections`: uploads and relocates the object, once.
//! - `signature`: a kernel's parameters, for checking a launch's arguments.
//! - `arguments`: puts a launch's buffers on the device, and fills the argument buffer.
//! - `clover`: the bindings and registers of the dispatch, as Mesa's Clover sets them.
//! - `needs`: what a kernel's runtime requirements add to those.
//! - `allocations`: frees what a launch or a failed load has allocated.
//! - `lines`: the source line of a fault.

mod allocations;
mod arguments;
mod clover;
pub(super) mod lines;
mod needs;
mod sections;
mod signature;

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::OnceLock;

use super::grid::LaunchLimits;
use super::signature::Signature;
use super::{Argument, Buffer, Device, DeviceError, Dispatch, Launch, Outputs, RunError};
use crate::description::abi::NdRange;
use crate::description::device::Chip;
use crate::object::{CompiledObject, Kernel};
use allocations::Allocations;
use arguments::PlacedArguments;

/// An object in a device's memory, whose kernels can be launched any number of times.
///
/// Its variables keep their values from one launch to the next, and the simulator decodes each kernel
/// only once. It stays in memory until it is [unloaded](Self::unload) or the device is dropped.
///
/// ```no_run
/// use radeon_target::emulate::Launch;
/// use radeon_target::inspect::CompiledObject;
/// use radeon_target::simulate::{BufferKind, Device, LoadedProgram, Simulator};
///
/// let object = CompiledObject::parse(&std::fs::read("double.o")?)?;
/// let mut device = Simulator::new().device(&object.chip().into());
/// let program = LoadedProgram::load(&mut device, &object)?;
///
/// let buffer = device.allocate("the number", BufferKind::Global, 4)?;
/// device.write(buffer, 0, &3u32.to_le_bytes())?;
/// let launch = Launch::new(&[1]).argument(buffer.into());
/// program.launch(&mut device, &launch)?;
/// program.launch(&mut device, &launch)?;
///
/// let mut result = [0; 4];
/// device.read(buffer, 0, &mut result)?;
/// assert_eq!(u32::from_le_bytes(result), 12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct LoadedProgram {
    object: CompiledObject,
    /// One for each of the object's sections.
    sections: Vec<Buffer>,
    /// The index of each kernel in the object, by name.
    kernels: HashMap<String, usize>,
    /// By that index, from a kernel's first launch on, if the object states its parameters.
    signatures: Vec<OnceLock<Signature>>,
}

impl LoadedProgram {
    /// Uploads the object's sections and applies its relocations.
    ///
    /// # Errors
    ///
    /// If the object is for another chip, leaves a symbol undefined, or does not fit.
    pub fn load(device: &mut dyn Device, object: &CompiledObject) -> Result<Self, DeviceError> {
        let chip = device.subtarget().nearest_chip();
        if !object.runs_on(chip) {
            return Err(DeviceError::InvalidObject(format!(
                "it was compiled for {}, not for {chip}",
                object.processor()
            )));
        }
        let mut allocations = Allocations::new(device);
        sections::upload(object, &mut allocations)?;
        // In reverse, so that the first of two with one name stays.
        let kernels = object.kernels().iter().enumerate().rev();
        let kernels = kernels.filter(|(_, kernel)| !kernel.is_shader());
        Ok(LoadedProgram {
            kernels: kernels
                .map(|(index, kernel)| (kernel.name().into(), index))
                .collect(),
            signatures: vec![OnceLock::new(); object.kernels().len()],
            object: object.clone(),
            sections: allocations.keep(),
        })
    }

    /// Frees the program's memory on the device that it was loaded onto.
    ///
    /// # Errors
    ///
    /// If that is not `device`.
    pub fn unload(self, device: &mut dyn Device) -> Result<(), DeviceError> {
        self.sections.into_iter().try_for_each(|it| device.free(it))
    }

    /// Runs one kernel to its end, on the device that the program was loaded onto.
    ///
    /// An argument that is a [`Buffer`] is used in place, and is not among the [`Outputs`]. Any other
    /// buffer is copied to the device for this launch, and copied back.
    ///
    /// An object from another compiler does not state its kernels' parameters. The arguments are then
    /// laid out by the ABI as they are given, each value aligned as its size suggests.
    ///
    /// # Errors
    ///
    /// If the launch does not suit the kernel or the chip, or with the first fault.
    pub fn launch(&self, device: &mut dyn Device, launch: &Launch) -> Result<Outputs, RunError> {
        let index = match launch
            .kernel
            .as_ref()
            .and_then(|name| self.kernels.get(name))
        {
            Some(&index) => index,
            None => self.kernels[find_kernel(&self.object, launch)?.name()],
        };
        let kernel = &self.object.kernels()[index];
        let invalid = |reason: Refusal| RunError::invalid_launch(kernel.name(), reason);
        let mut allocations = Allocations::new(device);
        let (dispatch, arguments) =
            (self.prepare(index, launch, &mut allocations)).map_err(invalid)?;
        let ended = allocations.device.submit(&dispatch);
        let buffers = (arguments.read_back(allocations.device))
            // A card that has failed gives nothing back.
            .map_err(|error| ended.clone().err().unwrap_or_else(|| invalid(error.into())))?;
        let prints = kernel.layout().is_some_and(|layout| layout.prints);
        Outputs::new(
            kernel.name().into(),
            dispatch.range.group_size,
            kernel.layout(),
            buffers,
            prints.then(|| kernel.printf_formats()),
        )
        .unless_failed(ended)
    }

    /// Checks the launch, and sets up everything that the kernel expects when it starts.
    fn prepare<'a>(
        &'a self,
        index: usize,
        launch: &Launch,
        allocations: &mut Allocations<'_>,
    ) -> Result<(Dispatch<'a>, PlacedArguments), Refusal> {
        let (kernel, device) = (&self.object.kernels()[index], &*allocations.device);
        let code = (device.address(self.sections[kernel.section()]))
            .map_err(|_| "its program was loaded onto another device")?;
        let code_size = self.object.sections()[kernel.section()].size();
        let chip = device.subtarget().nearest_chip();
        if kernel.header().is_none() && chip.processor().abi().data().header_bytes > 0 {
            return Err(
                "it lacks the header that Mesa needs to launch it; compile it for amdgcn-mesa-mesa3d"
                    .into(),
            );
        }
        let signature = self.signature(index, chip, &launch.arguments)?;
        signature.check(&launch.arguments)?;
        arguments::check_device_buffers(device, &signature, &launch.arguments)?;
        let range = NdRange::of_launch(launch, &signature, &LaunchLimits::of(device.subtarget()))?;

        let arguments =
            arguments::place(allocations, &signature.layout, &range, &launch.arguments)?;
        let code = code..code + code_size.next_multiple_of(4);
        let dispatch = clover::dispatch(allocations, kernel, code, range, &arguments.filled)?;
        let mut dispatch = needs::meet(dispatch, kernel, &launch.arguments, allocations)?;
        dispatch.origin = Some((&self.object, kernel.entry_offset()));
        dispatch.threads = launch.threads_for(&signature.layout);
        dispatch.time_limit = launch.time_limit;
        Ok((dispatch, arguments))
    }

    fn signature(
        &self,
        index: usize,
        chip: Chip,
        arguments: &[Argument],
    ) -> Result<Cow<'_, Signature>, String> {
        let (kernel, kept) = (&self.object.kernels()[index], &self.signatures[index]);
        if let Some(signature) = kept.get() {
            return Ok(Cow::Borrowed(signature));
        }
        let signature = signature::of(kernel, chip, arguments)?;
        Ok(match kernel.layout() {
            Some(_) => Cow::Borrowed(kept.get_or_init(|| signature)),
            None => Cow::Owned(signature),
        })
    }
}

/// Why a launch cannot start: the reason of a [`RunError::InvalidLaunch`].
type Refusal = Box<dyn std::error::Error>;

/// The kernel that `launch` names, or the object's only one.
pub(crate) fn find_kernel<'o>(
    object: &'o CompiledObject,
    launch: &Launch,
) -> Result<&'o Kernel, RunError> {
    let kernels = object.kernels().iter().filter(|kernel| !kernel.is_shader());
    let named = kernels.map(|kernel| (kernel.name().into(), kernel));
    RunError::choose_kernel(named.collect(), launch.kernel.as_deref())
}
