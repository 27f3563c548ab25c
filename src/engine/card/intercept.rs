//! A device whose dispatches go to a function.

use std::ops::Range;

use crate::description::subtarget::Subtarget;
use crate::runtime::{Buffer, BufferKind, Device, DeviceError, Dispatch, HostMemory, RunError};

/// The memory of `device`, with `submit` in place of its own.
pub(super) struct Intercept<'a, D: ?Sized> {
    pub(super) device: &'a mut D,
    pub(super) submit: &'a mut dyn FnMut(&mut D, &Dispatch<'_>) -> Result<(), RunError>,
}

impl<D: Device + ?Sized> Device for Intercept<'_, D> {
    fn subtarget(&self) -> &Subtarget {
        self.device.subtarget()
    }

    fn allocate(&mut self, name: &str, kind: BufferKind, size: u64) -> Result<Buffer, DeviceError> {
        self.device.allocate(name, kind, size)
    }

    fn attach(&mut self, name: &str, memory: &HostMemory) -> Result<Buffer, DeviceError> {
        self.device.attach(name, memory)
    }

    fn free(&mut self, buffer: Buffer) -> Result<(), DeviceError> {
        self.device.free(buffer)
    }

    fn read(&self, buffer: Buffer, offset: u64, bytes: &mut [u8]) -> Result<(), DeviceError> {
        self.device.read(buffer, offset, bytes)
    }

    fn write(&mut self, buffer: Buffer, offset: u64, bytes: &[u8]) -> Result<(), DeviceError> {
        self.device.write(buffer, offset, bytes)
    }

    fn address(&self, buffer: Buffer) -> Result<u64, DeviceError> {
        self.device.address(buffer)
    }

    fn global_pool(&self) -> Range<u64> {
        self.device.global_pool()
    }

    fn scratch_address(&self) -> u64 {
        self.device.scratch_address()
    }

    fn submit(&mut self, dispatch: &Dispatch<'_>) -> Result<(), RunError> {
        (self.submit)(self.device, dispatch)
    }
}
