//! The bytes under a memory object, and the buffers that the devices have over them.

use opencl_sys::*;
use parking_lot::Mutex;
use radeon_target::simulate::{Buffer, DeviceError, HostMemory};

use crate::context::Context;
use crate::device::{Device, Executor, Reservation};
use crate::error::Result;
use crate::handle::Ref;
use crate::host::Span;

pub struct Storage {
    pub bytes: Span,
    /// The same bytes, if a device can use them in place.
    shared: Option<HostMemory>,
    /// A device gets a buffer at its first launch with this storage, and keeps it, so that a pointer
    /// that one kernel stores is valid in the next.
    buffers: Mutex<Vec<(Ref<Device>, Buffer)>>,
    _reservations: Vec<Reservation>,
}

impl Storage {
    /// Zeros. Their pages cost nothing until they are used.
    pub fn allocate(context: &Context, size: usize) -> Result<Storage> {
        let reservations = reserve(context, size)?;
        let memory = HostMemory::zeroed(size).map_err(|_| CL_OUT_OF_HOST_MEMORY)?;
        Ok(Storage::new(Span::of(&memory), Some(memory), reservations))
    }

    /// The application's memory.
    pub fn over(context: &Context, bytes: &Span, shared: Option<HostMemory>) -> Result<Storage> {
        Ok(Storage::new(
            bytes.clone(),
            shared,
            reserve(context, bytes.size())?,
        ))
    }

    fn new(bytes: Span, shared: Option<HostMemory>, reservations: Vec<Reservation>) -> Storage {
        Storage {
            bytes,
            shared,
            buffers: Mutex::default(),
            _reservations: reservations,
        }
    }

    pub fn is_shared(&self) -> bool {
        self.shared.is_some()
    }

    /// Its buffer on `device`, whose executor the caller has locked. It must be shared.
    /// Faults call it by the first `name` that it is given.
    pub fn buffer_on(
        &self,
        device: &Ref<Device>,
        executor: &mut Executor,
        name: impl FnOnce() -> String,
    ) -> std::result::Result<Buffer, DeviceError> {
        let mut buffers = self.buffers.lock();
        if let Some(&(_, buffer)) = buffers.iter().find(|it| it.0 == *device) {
            return Ok(buffer);
        }
        let memory = self.shared.as_ref().ok_or(DeviceError::UnknownBuffer)?;
        let buffer = executor.attach(&name(), memory)?;
        buffers.push((device.clone(), buffer));
        Ok(buffer)
    }
}

fn reserve(context: &Context, size: usize) -> Result<Vec<Reservation>> {
    let devices = context.devices.iter();
    devices
        .map(|it| Reservation::new(it, size as u64))
        .collect()
}

impl Drop for Storage {
    fn drop(&mut self) {
        for (device, buffer) in self.buffers.get_mut().drain(..) {
            // This cannot fail: nothing else frees it.
            let _ = device.executor.lock().free(buffer);
        }
    }
}
