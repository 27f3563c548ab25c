//! A device: memory that outlives a launch, and a way to execute a dispatch.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use super::{Dispatch, HostMemory, RunError};
use crate::description::subtarget::Subtarget;

/// Something that holds buffers and executes machine code on them.
///
/// A [`LoadedProgram`](super::LoadedProgram) launches kernels through this trait alone. The
/// simulator and a [`Card`](crate::card::Card) implement it, and only this crate can add another.
pub trait Device {
    /// The chip, and the features that decide a launch's default group size.
    fn subtarget(&self) -> &Subtarget;

    /// Allocates `size` bytes of zeros. Faults and errors call the buffer `name`.
    ///
    /// # Errors
    ///
    /// If the device or the host has no room for it.
    fn allocate(&mut self, name: &str, kind: BufferKind, size: u64) -> Result<Buffer, DeviceError>;

    /// Makes a [global](BufferKind::Global) buffer that uses `memory` in place, and keeps a handle to
    /// that until it is [freed](Self::free). Faults and errors call the buffer `name`.
    ///
    /// Attach a memory once to each device, and pass its parts with
    /// [`Argument::at`](super::Argument::at): a launch takes two buffers to be disjoint. A card copies
    /// it there and back for each launch that has it as an argument.
    ///
    /// # Errors
    ///
    /// If the device has no addresses left for it.
    fn attach(&mut self, name: &str, memory: &HostMemory) -> Result<Buffer, DeviceError>;

    /// Frees a buffer. Any later use of its handle is an error.
    ///
    /// # Errors
    ///
    /// If it is not allocated on this device.
    fn free(&mut self, buffer: Buffer) -> Result<(), DeviceError>;

    /// Fills `bytes` from the buffer, starting at `offset`.
    ///
    /// # Errors
    ///
    /// If it is not allocated on this device, is too short, or is a return buffer.
    fn read(&self, buffer: Buffer, offset: u64, bytes: &mut [u8]) -> Result<(), DeviceError>;

    /// Copies `bytes` into the buffer, starting at `offset`. It may be read-only to kernels.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    fn write(&mut self, buffer: Buffer, offset: u64, bytes: &[u8]) -> Result<(), DeviceError>;

    /// The buffer's address on the device, which stays the same until it is freed.
    ///
    /// # Errors
    ///
    /// If it is not allocated on this device.
    fn address(&self, buffer: Buffer) -> Result<u64, DeviceError>;

    /// The addresses that hold every [global](BufferKind::Global) buffer. TeraScale binds them as one
    /// resource, and a kernel's pointer is an offset in it.
    fn global_pool(&self) -> Range<u64>;

    /// The address of scratch memory, which the device provides to any dispatch that states some.
    fn scratch_address(&self) -> u64;

    /// Executes a dispatch, and returns when every work-group has ended.
    ///
    /// # Errors
    ///
    /// If the chip could not start it, or with the first fault. Stores made before a fault remain.
    fn submit(&mut self, dispatch: &Dispatch<'_>) -> Result<(), RunError>;
}

/// What a buffer is for, which decides where a device puts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BufferKind {
    /// A buffer or an image that can be a kernel's argument. It never gets the null address.
    Global,
    /// Code, constant data or a launch's argument buffer. Kernels cannot write to it.
    ReadOnly,
    /// The writable data of a program.
    Data,
    /// TeraScale's return buffer, to which global atomics write the old value. The host cannot read
    /// or write it.
    Return,
}

/// A handle to memory on a [`Device`]. `Argument::from` passes it to a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Buffer {
    /// Unique in the process, so that a freed handle, or another device's, names no buffer.
    id: u64,
    size: u64,
}

impl Buffer {
    pub(crate) fn new(size: u64) -> Buffer {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Relaxed);
        Buffer { id, size }
    }

    /// Its size in bytes.
    pub fn size(self) -> u64 {
        self.size
    }
}

/// Why a device refused a request about its memory, or a program could not be loaded onto it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DeviceError {
    /// The device or the host has no room for an allocation.
    #[error("the device has no room for {name}, which takes {size} bytes")]
    #[non_exhaustive]
    OutOfMemory {
        /// The buffer's name.
        name: String,
        /// Its size in bytes.
        size: u64,
    },
    /// The handle names no buffer of this device.
    #[error("the buffer has been freed, or belongs to another device")]
    UnknownBuffer,
    /// A read or a write passes the end of its buffer.
    #[error("{length} bytes at offset {offset} pass the end of a buffer of {size} bytes")]
    #[non_exhaustive]
    OutOfRange {
        /// Where the access starts.
        offset: u64,
        /// The bytes accessed.
        length: u64,
        /// The buffer's size.
        size: u64,
    },
    /// The buffer is a [return buffer](BufferKind::Return).
    #[error("the host cannot read or write a return buffer")]
    NotHostVisible,
    /// The object cannot be loaded, for this reason.
    #[error("{0}")]
    InvalidObject(String),
    /// A card or its driver has failed, for this reason.
    #[error("{0}")]
    Card(String),
}

impl DeviceError {
    pub(crate) fn no_room(name: &str, size: u64) -> DeviceError {
        let name = name.into();
        DeviceError::OutOfMemory { name, size }
    }
}
