//! The simulator as a [`Device`]: where it puts buffers, and how a dispatch reaches a chip's model.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::sync::PoisonError;

use super::launch::SimulatorOptions;
use super::memory::Memory;
use super::profile::Profile;
use super::{gcn, terascale};
use crate::description::device::Encoding;
use crate::description::subtarget::Subtarget;
use crate::runtime::{Buffer, BufferKind, Device, DeviceError, Dispatch, RunError};

// The address map. All of it lies above 4 GiB, so that an address that loses its upper half faults.
const PROGRAMS: Range<u64> = 1 << 36..1 << 37;
const SCRATCH: u64 = 1 << 38;
const RETURNS: Range<u64> = 1 << 39..(1 << 39) + (1 << 30);
const POOL: u64 = 1 << 40;

/// The size of the global pool where pointers have 64 bits.
const MAX_POOL_BYTES: u64 = 1 << 36;

/// Buffers are aligned to this and at least this far apart, so that a stray access hits nothing.
const GUARD: u64 = 64 << 10;

/// A simulated chip with its memory. [`Simulator::device`](super::Simulator::device) makes one.
///
/// Its global buffers share 4 GiB of addresses on TeraScale and 64 GiB on GCN, if the host has the
/// memory. Each takes at least 64 KiB of those addresses more than its size.
pub struct SimulatedDevice<'a> {
    subtarget: Subtarget,
    options: SimulatorOptions<'a>,
    memory: Memory,
    addresses: HashMap<Buffer, u64>,
    /// Where global buffers may lie.
    pool: Range<u64>,
}

impl<'a> SimulatedDevice<'a> {
    pub(super) fn new(subtarget: &Subtarget, options: SimulatorOptions<'a>) -> Self {
        let abi = subtarget.nearest_chip().processor().abi();
        let addressable = 1u64.checked_shl(8 * abi.size_type().size());
        SimulatedDevice {
            subtarget: subtarget.clone(),
            options,
            memory: Memory::new(),
            addresses: HashMap::new(),
            // On TeraScale the start of the pool is the null pointer.
            pool: POOL + GUARD..POOL + addressable.unwrap_or(MAX_POOL_BYTES),
        }
    }

    /// Puts the first global buffer at the very start of the pool, as Clover does.
    pub(super) fn allow_buffer_at_null(&mut self) {
        self.pool.start = POOL;
    }

    /// The lowest address in `region` that has room for `size` bytes.
    fn first_fit(&self, region: Range<u64>, size: u64) -> Option<u64> {
        let mut address = region.start;
        for taken in self.memory.buffers_in(region.clone()) {
            if size.saturating_add(GUARD) <= taken.address - address {
                break;
            }
            address = past_guard(taken.address + taken.size);
        }
        (size.max(1) <= region.end.checked_sub(address)?).then_some(address)
    }

    /// The address of `length` bytes at `offset` in `buffer`.
    fn locate(&self, buffer: Buffer, offset: u64, length: usize) -> Result<u64, DeviceError> {
        let (address, length, size) = (self.address(buffer)?, length as u64, buffer.size());
        if offset.saturating_add(length) > size {
            return Err(DeviceError::OutOfRange {
                offset,
                length,
                size,
            });
        }
        Ok(address + offset)
    }
}

/// The first address for a buffer after one that ends at `end`.
fn past_guard(end: u64) -> u64 {
    (end + GUARD).next_multiple_of(GUARD)
}

impl Device for SimulatedDevice<'_> {
    fn subtarget(&self) -> &Subtarget {
        &self.subtarget
    }

    fn allocate(&mut self, name: &str, kind: BufferKind, size: u64) -> Result<Buffer, DeviceError> {
        let region = match kind {
            BufferKind::Global => self.pool.clone(),
            BufferKind::ReadOnly | BufferKind::Data => PROGRAMS,
            BufferKind::Return => RETURNS,
        };
        let no_room = || DeviceError::OutOfMemory {
            name: name.into(),
            size,
        };
        let address = self.first_fit(region, size).ok_or_else(no_room)?;
        (self.memory)
            .map_zeros(name, address, size, kind != BufferKind::ReadOnly)
            .map_err(|_| no_room())?;
        let buffer = Buffer::new(size);
        self.addresses.insert(buffer, address);
        Ok(buffer)
    }

    fn free(&mut self, buffer: Buffer) -> Result<(), DeviceError> {
        let address = self.addresses.remove(&buffer);
        self.memory
            .unmap(address.ok_or(DeviceError::UnknownBuffer)?);
        Ok(())
    }

    fn read(&self, buffer: Buffer, offset: u64, bytes: &mut [u8]) -> Result<(), DeviceError> {
        let address = self.locate(buffer, offset, bytes.len())?;
        (self.memory.read_into(address, bytes)).ok_or(DeviceError::UnknownBuffer)
    }

    fn write(&mut self, buffer: Buffer, offset: u64, bytes: &[u8]) -> Result<(), DeviceError> {
        let address = self.locate(buffer, offset, bytes.len())?;
        (self.memory.write(address, bytes)).ok_or(DeviceError::UnknownBuffer)
    }

    fn address(&self, buffer: Buffer) -> Result<u64, DeviceError> {
        (self.addresses.get(&buffer).copied()).ok_or(DeviceError::UnknownBuffer)
    }

    fn global_pool(&self) -> Range<u64> {
        let last = self.memory.buffers_in(self.pool.clone()).last();
        POOL..last.map_or(self.pool.start, |it| past_guard(it.address + it.size))
    }

    fn scratch_address(&self) -> u64 {
        SCRATCH
    }

    fn submit(&mut self, dispatch: &Dispatch<'_>) -> Result<(), RunError> {
        let chip = self.subtarget.nearest_chip();
        if dispatch.chip != chip {
            let reason = format!("it is for {}, and the device is {chip}", dispatch.chip);
            return Err(dispatch.invalid(reason));
        }
        let SimulatorOptions {
            trace,
            profiles,
            skew,
        } = &self.options;
        let mut dispatch = dispatch.clone();
        if let Some((item, sink)) = trace {
            dispatch.trace = Some((*item, &**sink));
        }
        let profile = execute(&dispatch, &self.memory, profiles.is_some(), *skew)?;
        if let Some(all) = profiles {
            let mut all = all.lock().unwrap_or_else(PoisonError::into_inner);
            all.entry(dispatch.name.into()).or_default().add(&profile);
        }
        Ok(())
    }
}

impl fmt::Debug for SimulatedDevice<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SimulatedDevice")
            .field("subtarget", &self.subtarget)
            .field("memory", &self.memory)
            .finish_non_exhaustive()
    }
}

impl Dispatch<'_> {
    /// Simulates every work-group to its end, on memory that the caller has laid out.
    ///
    /// # Errors
    ///
    /// If the chip could not start this, or with the first fault of the lowest group that has one.
    pub fn run(&self, memory: &Memory) -> Result<(), RunError> {
        execute(self, memory, false, 0).map(drop)
    }

    /// As [`run`](Self::run), and counts what is executed, which takes longer.
    pub fn profile(&self, memory: &Memory) -> Result<Profile, RunError> {
        execute(self, memory, true, 0)
    }
}

fn execute(
    dispatch: &Dispatch<'_>,
    memory: &Memory,
    profile: bool,
    skew: i8,
) -> Result<Profile, RunError> {
    match dispatch.chip.processor().encoding() {
        Encoding::Evergreen | Encoding::Cayman => terascale::run(dispatch, memory, profile, skew),
        Encoding::SouthernIslands | Encoding::SeaIslands => gcn::run(dispatch, memory, profile),
        other => Err(dispatch.invalid(format!(
            "the instructions of {other} are not simulated, since no driver launches kernels there"
        ))),
    }
}

#[cfg(test)]
mod tests;
