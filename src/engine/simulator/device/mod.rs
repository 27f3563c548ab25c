//! The simulator as a [`Device`]: where it puts buffers, and how a dispatch reaches a chip's model.
//!
//! `code_cache` keeps decoded kernels between launches.

mod code_cache;

use std::fmt;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::context::{RunContext, Spares};
use super::launch::SimulatorOptions;
use super::memory::Memory;
use super::profile::Profile;
use super::{gcn, terascale};
use crate::description::device::Encoding;
use crate::description::subtarget::Subtarget;
use crate::engine::addresses::{AddressAllocator, GUARD};
use crate::runtime::{Buffer, BufferKind, Device, DeviceError, Dispatch, HostMemory, RunError};
use code_cache::{CachedKernel, CodeCache};

// The address map. All of it lies above 4 GiB, so that an address that loses its upper half faults.
const PROGRAMS: Range<u64> = 1 << 36..1 << 37;
const SCRATCH: u64 = 1 << 38;
const RETURNS: Range<u64> = 1 << 39..(1 << 39) + (1 << 32) + GUARD;
const POOL: u64 = 1 << 40;

/// The size of the global pool where pointers have 64 bits.
const MAX_POOL_BYTES: u64 = 1 << 36;

/// A simulated chip with its memory. [`Simulator::device`](super::Simulator::device) makes one.
///
/// Its global buffers share 4 GiB of addresses on TeraScale and 64 GiB on GCN, if the host has the
/// memory. They lie 64 KiB apart, or 2 KiB once there are 2,048 of them.
pub struct SimulatedDevice<'a> {
    subtarget: Subtarget,
    options: SimulatorOptions<'a>,
    memory: Memory,
    /// Each buffer's kind, and its addresses with the guard after them.
    buffers: FxHashMap<Buffer, (BufferKind, Range<u64>)>,
    pool: AddressAllocator,
    programs: AddressAllocator,
    returns: AddressAllocator,
    code: CodeCache,
    spares: Spares,
}

impl<'a> SimulatedDevice<'a> {
    /// On TeraScale the start of the pool is the null pointer. With `uses_null` the first global
    /// buffer lies there, as under Clover.
    pub(super) fn new(
        subtarget: &Subtarget,
        options: SimulatorOptions<'a>,
        uses_null: bool,
    ) -> Self {
        let abi = subtarget.nearest_chip().processor().abi();
        let addressable = 1u64.checked_shl(8 * abi.size_type().size());
        let start = if uses_null { POOL } else { POOL + GUARD };
        let mut memory = Memory::new();
        memory.returns = RETURNS;
        SimulatedDevice {
            subtarget: subtarget.clone(),
            options,
            memory,
            buffers: FxHashMap::default(),
            pool: AddressAllocator::new(start..POOL + addressable.unwrap_or(MAX_POOL_BYTES)),
            programs: AddressAllocator::new(PROGRAMS),
            returns: AddressAllocator::new(RETURNS),
            code: CodeCache::default(),
            spares: Spares::default(),
        }
    }

    /// The name, the address and the storage of each buffer that starts within `addresses`.
    pub(crate) fn buffers_in(
        &self,
        addresses: Range<u64>,
    ) -> impl Iterator<Item = (&str, u64, &HostMemory)> {
        let all = self.memory.buffers();
        all.filter(move |it| addresses.contains(&it.address))
            .map(|it| (&*it.name, it.address, &it.storage))
    }

    fn region(&mut self, kind: BufferKind) -> &mut AddressAllocator {
        match kind {
            BufferKind::Global => &mut self.pool,
            BufferKind::ReadOnly | BufferKind::Data => &mut self.programs,
            BufferKind::Return => &mut self.returns,
        }
    }

    /// Gives a new buffer its addresses, and maps its storage there if it has any.
    fn place(
        &mut self,
        name: &str,
        kind: BufferKind,
        size: u64,
        storage: Option<HostMemory>,
    ) -> Result<Buffer, DeviceError> {
        let addresses = self
            .region(kind)
            .take(size)
            .ok_or_else(|| DeviceError::no_room(name, size))?;
        if let Some(storage) = storage {
            self.memory
                .attach(name, addresses.start, storage, kind != BufferKind::ReadOnly);
        }
        let buffer = Buffer::new(size);
        self.buffers.insert(buffer, (kind, addresses));
        Ok(buffer)
    }

    /// The storage of `buffer`, and `offset` as an index into that.
    fn storage(&self, buffer: Buffer, offset: u64) -> Result<(&HostMemory, usize), DeviceError> {
        let mapped = self.memory.holding(self.address(buffer)?, 0);
        let (mapped, _) = mapped.ok_or(DeviceError::NotHostVisible)?;
        Ok((&mapped.storage, offset.try_into().unwrap_or(usize::MAX)))
    }
}

impl Device for SimulatedDevice<'_> {
    fn subtarget(&self) -> &Subtarget {
        &self.subtarget
    }

    fn allocate(&mut self, name: &str, kind: BufferKind, size: u64) -> Result<Buffer, DeviceError> {
        let zeros = || HostMemory::zeroed(size.try_into().unwrap_or(usize::MAX));
        let storage = (kind != BufferKind::Return).then(zeros).transpose();
        self.place(
            name,
            kind,
            size,
            storage.map_err(|_| DeviceError::no_room(name, size))?,
        )
    }

    fn attach(&mut self, name: &str, memory: &HostMemory) -> Result<Buffer, DeviceError> {
        self.place(
            name,
            BufferKind::Global,
            memory.size() as u64,
            Some(memory.clone()),
        )
    }

    fn free(&mut self, buffer: Buffer) -> Result<(), DeviceError> {
        let (kind, addresses) = self
            .buffers
            .remove(&buffer)
            .ok_or(DeviceError::UnknownBuffer)?;
        self.memory.unmap(addresses.start);
        self.code.invalidate(addresses.clone());
        self.region(kind).release(addresses);
        Ok(())
    }

    fn read(&self, buffer: Buffer, offset: u64, bytes: &mut [u8]) -> Result<(), DeviceError> {
        let (storage, offset) = self.storage(buffer, offset)?;
        storage.read(offset, bytes)
    }

    fn write(&mut self, buffer: Buffer, offset: u64, bytes: &[u8]) -> Result<(), DeviceError> {
        let address = self.address(buffer)?;
        self.code.invalidate(address..address + buffer.size());
        let (storage, offset) = self.storage(buffer, offset)?;
        storage.write(offset, bytes)
    }

    fn address(&self, buffer: Buffer) -> Result<u64, DeviceError> {
        let (_, addresses) = self
            .buffers
            .get(&buffer)
            .ok_or(DeviceError::UnknownBuffer)?;
        Ok(addresses.start)
    }

    fn global_pool(&self) -> Range<u64> {
        POOL..self.pool.used_end()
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
        let options = &self.options;
        let mut dispatch = dispatch.clone();
        if let Some((item, sink)) = &options.trace {
            dispatch.trace = Some((*item, &**sink));
        }
        let context = RunContext {
            profiles: options.profiles.is_some(),
            skew: options.skew,
            fault_sink: options.fault_sink.as_deref().map(|sink| sink as _),
            detects_global_races: options.detects_global_races,
            ..RunContext::new(&self.memory, &self.spares)
        };
        let mut kernel = self.code.take(dispatch.entry);
        let ended = execute(&dispatch, &context, &mut kernel);
        // Any other buffer can change without a call of `write`.
        let code = self.memory.holding(dispatch.entry, 1);
        if code.is_some_and(|(buffer, _)| !buffer.is_writable) {
            self.code.keep(dispatch.entry, kernel);
        }
        options.record(dispatch.name, &ended?);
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
        self.run_once(memory, false).map(drop)
    }

    /// As [`run`](Self::run), and counts what is executed, which takes longer.
    pub fn profile(&self, memory: &Memory) -> Result<Profile, RunError> {
        self.run_once(memory, true)
    }

    fn run_once(&self, memory: &Memory, profiles: bool) -> Result<Profile, RunError> {
        let spares = Spares::default();
        let context = RunContext {
            profiles,
            ..RunContext::new(memory, &spares)
        };
        execute(self, &context, &mut CachedKernel::default())
    }
}

fn execute(
    dispatch: &Dispatch<'_>,
    context: &RunContext<'_>,
    kernel: &mut CachedKernel,
) -> Result<Profile, RunError> {
    match dispatch.chip.processor().encoding() {
        Encoding::Evergreen | Encoding::Cayman => {
            terascale::run(dispatch, context, &mut kernel.terascale)
        }
        Encoding::SouthernIslands | Encoding::SeaIslands => {
            gcn::run(dispatch, context, &mut kernel.gcn)
        }
        other => Err(dispatch.invalid(format!(
            "only shaders are simulated on {other}, since no driver launches kernels there"
        ))),
    }
}

#[cfg(test)]
mod tests;
