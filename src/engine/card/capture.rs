//! All that a card would be sent for a launch.

use super::code::CodeUse;
use super::intercept::Intercept;
use super::plan::Plan;
use crate::description::stream::{CommandStream, StreamBuffer};
use crate::description::subtarget::Subtarget;
use crate::engine::simulator::{SimulatedDevice, Simulator};
use crate::object::CompiledObject;
use crate::runtime::loader::find_kernel;
use crate::runtime::{Dispatch, Launch, LoadedProgram, RunError};

/// The command stream of a launch, and what its buffers must hold: for those who drive a card themselves.
#[derive(Clone, Debug)]
pub struct CapturedLaunch {
    kernel: String,
    stream: CommandStream,
    contents: Vec<BufferContents>,
    pub(super) used: CodeUse,
}

/// Bytes that the host puts in one of a stream's buffers.
#[derive(Clone, Debug)]
pub struct BufferContents {
    name: String,
    buffer: StreamBuffer,
    offset: u64,
    bytes: Vec<u8>,
}

impl CapturedLaunch {
    /// Lays the launch out and verifies its code as a [`Card`](super::Card) does, and runs nothing.
    ///
    /// # Errors
    ///
    /// If the chip has no command stream, or the launch does not suit it or the kernel.
    pub fn new(
        object: &CompiledObject,
        subtarget: &Subtarget,
        launch: &Launch,
    ) -> Result<Self, RunError> {
        let name = find_kernel(object, launch)?.name();
        let mut captured = None;
        let device = &mut Intercept {
            device: &mut Simulator::new().device(subtarget),
            submit: &mut |device, dispatch| {
                captured = Some(Self::of(device, dispatch).map_err(|it| dispatch.invalid(it))?);
                Ok(())
            },
        };
        LoadedProgram::load(device, object)
            .map_err(|error| RunError::invalid_launch(name, error))?
            .launch(device, launch)?;
        Ok(captured.expect("a launch that succeeds has been submitted"))
    }

    fn of(device: &SimulatedDevice<'_>, dispatch: &Dispatch<'_>) -> Result<Self, String> {
        let plan = Plan::new(dispatch, |code| Some(device.buffers_in(code).next()?.2))?;
        let mut contents = Vec::new();
        for &(buffer, _) in plan.stream.buffers() {
            let addresses = plan.addresses(buffer);
            for (name, address, storage) in device.buffers_in(addresses.clone()) {
                let mut bytes = vec![0; storage.size().min((addresses.end - address) as usize)];
                storage
                    .read(0, &mut bytes)
                    .map_err(|error| error.to_string())?;
                contents.push(BufferContents {
                    name: name.into(),
                    buffer,
                    offset: address - addresses.start,
                    bytes,
                });
            }
        }
        Ok(CapturedLaunch {
            kernel: dispatch.name.into(),
            stream: plan.stream,
            contents,
            used: plan.used,
        })
    }

    /// The kernel's name.
    pub fn kernel(&self) -> &str {
        &self.kernel
    }

    /// The stream.
    pub fn stream(&self) -> &CommandStream {
        &self.stream
    }

    /// The code, the argument buffer, and each buffer of the pool. The other bytes may have any value.
    pub fn contents(&self) -> &[BufferContents] {
        &self.contents
    }
}

impl BufferContents {
    /// What the bytes are, such as `argument 0`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The buffer that they lie in.
    pub fn buffer(&self) -> StreamBuffer {
        self.buffer
    }

    /// Where they start in it. An argument's results are read from there too.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// The bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}
