//! Buffers that are freed together, on every path out of a launch or a load.

use crate::runtime::{Buffer, BufferKind, Device, DeviceError};

/// A device, with the buffers that were allocated through this. Dropping it frees them.
pub(super) struct Allocations<'d> {
    pub(super) device: &'d mut dyn Device,
    buffers: Vec<Buffer>,
}

impl<'d> Allocations<'d> {
    pub(super) fn new(device: &'d mut dyn Device) -> Self {
        let buffers = Vec::new();
        Allocations { device, buffers }
    }

    /// Returns the new buffer and its address.
    pub(super) fn allocate(
        &mut self,
        name: &str,
        kind: BufferKind,
        size: u64,
    ) -> Result<(Buffer, u64), DeviceError> {
        let buffer = self.device.allocate(name, kind, size)?;
        self.buffers.push(buffer);
        Ok((buffer, self.device.address(buffer)?))
    }

    /// As [`allocate`](Self::allocate), for a copy of `bytes`.
    pub(super) fn upload(
        &mut self,
        name: &str,
        kind: BufferKind,
        bytes: &[u8],
    ) -> Result<(Buffer, u64), DeviceError> {
        let (buffer, address) = self.allocate(name, kind, bytes.len() as u64)?;
        self.device.write(buffer, 0, bytes)?;
        Ok((buffer, address))
    }

    /// Hands the buffers to the caller, in the order of their allocation.
    pub(super) fn keep(mut self) -> Vec<Buffer> {
        std::mem::take(&mut self.buffers)
    }
}

impl Drop for Allocations<'_> {
    fn drop(&mut self) {
        for buffer in self.buffers.drain(..) {
            // This cannot fail: nothing else has had the handle.
            let _ = self.device.free(buffer);
        }
    }
}
