//! Global memory: buffers at addresses, with unmapped space between them.

use std::ops::Range;
use std::sync::atomic::AtomicU32;

use crate::runtime::{Access, Fault, HostMemory};

/// A stray address within this distance of a buffer is reported against that buffer.
const NEAR: u64 = 32 << 10;

/// A longer run of buffers is split in two.
const MAX_RUN: usize = 128;

/// The simulator's memory. An access outside every buffer is a fault.
#[derive(Default)]
pub struct Memory {
    /// The buffers in order of address, in runs that are never empty. Every load searches them, which
    /// is faster than in a `BTreeMap`, and a change moves only one run.
    runs: Vec<Vec<MappedBuffer>>,
    /// The addresses of return buffers that have no storage here, since each group keeps its own words.
    pub(super) returns: Range<u64>,
}

pub(super) struct MappedBuffer {
    pub(super) name: String,
    pub(super) address: u64,
    pub(super) size: u64,
    pub(super) is_writable: bool,
    pub(super) storage: HostMemory,
}

impl MappedBuffer {
    #[inline(always)]
    pub(super) fn words(&self) -> &[AtomicU32] {
        self.storage.words()
    }
}

/// A buffer cannot be mapped at the address given.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name} cannot lie at {address:#x}: {reason}")]
pub struct MapError {
    name: String,
    address: u64,
    reason: &'static str,
}

impl Memory {
    /// Memory without a buffer.
    pub fn new() -> Memory {
        Memory::default()
    }

    /// Adds a buffer that starts as a copy of `bytes`. Faults call it `name`.
    ///
    /// # Errors
    ///
    /// If `address` is no multiple of 4, or the buffer would overlap another.
    pub fn map(&mut self, name: &str, address: u64, bytes: &[u8]) -> Result<(), MapError> {
        self.insert(name, address, bytes, true)
    }

    /// As [`map`](Self::map), for a buffer that kernels may only read.
    pub fn map_read_only(
        &mut self,
        name: &str,
        address: u64,
        bytes: &[u8],
    ) -> Result<(), MapError> {
        self.insert(name, address, bytes, false)
    }

    fn insert(
        &mut self,
        name: &str,
        address: u64,
        bytes: &[u8],
        is_writable: bool,
    ) -> Result<(), MapError> {
        let refuse = |reason| MapError {
            name: name.into(),
            address,
            reason,
        };
        let floor = self
            .buffer_at(address)
            .map_or(0, |before| before.address + before.size.max(1));
        let ceiling = self
            .buffer_after(address)
            .map_or(u64::MAX, |after| after.address);
        if !address.is_multiple_of(4) {
            return Err(refuse("that is no multiple of 4"));
        }
        if address < floor || bytes.len().max(1) as u64 > ceiling - address {
            return Err(refuse("another buffer or the end of memory is in the way"));
        }
        let storage =
            HostMemory::zeroed(bytes.len()).and_then(|it| it.write(0, bytes).map(|()| it));
        let storage = storage.map_err(|_| refuse("the host has no memory for it"))?;
        self.attach(name, address, storage, is_writable);
        Ok(())
    }

    /// Adds a buffer at addresses that are free.
    pub(super) fn attach(
        &mut self,
        name: &str,
        address: u64,
        storage: HostMemory,
        is_writable: bool,
    ) {
        let buffer = MappedBuffer {
            name: name.into(),
            address,
            size: storage.size() as u64,
            is_writable,
            storage,
        };
        let number = self.run_of(address);
        let Some(run) = self.runs.get_mut(number) else {
            return self.runs.push(vec![buffer]);
        };
        run.insert(run.partition_point(|it| it.address < address), buffer);
        if run.len() > MAX_RUN {
            let upper = run.split_off(MAX_RUN / 2);
            self.runs.insert(number + 1, upper);
        }
    }

    /// Removes the buffer that starts at `address`.
    pub(super) fn unmap(&mut self, address: u64) {
        let number = self.run_of(address);
        if let Some(run) = self.runs.get_mut(number)
            && let Ok(index) = run.binary_search_by_key(&address, |it| it.address)
        {
            run.remove(index);
            if run.is_empty() {
                self.runs.remove(number);
            }
        }
    }

    /// The `length` bytes at `address`, if one buffer has them all.
    pub fn read(&self, address: u64, length: usize) -> Option<Vec<u8>> {
        // Checked first, so that a wild length allocates nothing.
        let (buffer, offset) = self.holding(address, length as u64)?;
        let mut bytes = vec![0; length];
        buffer.storage.read(offset, &mut bytes).ok()?;
        Some(bytes)
    }

    /// Every buffer, in order.
    pub(super) fn buffers(&self) -> impl Iterator<Item = &MappedBuffer> {
        self.runs.iter().flatten()
    }

    /// The number of the last run that starts at or before `address`, or else 0.
    #[inline]
    fn run_of(&self, address: u64) -> usize {
        match &self.runs[..] {
            [] | [_] => 0,
            [_, later @ ..] => later.partition_point(|run| run[0].address <= address),
        }
    }

    /// The last buffer that starts at or before `address`.
    #[inline]
    pub(super) fn buffer_at(&self, address: u64) -> Option<&MappedBuffer> {
        let run = self.runs.get(self.run_of(address))?;
        run[..run.partition_point(|buffer| buffer.address <= address)].last()
    }

    /// The first buffer that starts after `address`.
    fn buffer_after(&self, address: u64) -> Option<&MappedBuffer> {
        let mut runs = self.runs[self.run_of(address)..].iter();
        runs.find_map(|run| run.get(run.partition_point(|buffer| buffer.address <= address)))
    }

    /// The buffer that has these bytes, and their offset in it.
    #[inline]
    pub(super) fn holding(&self, address: u64, bytes: u64) -> Option<(&MappedBuffer, usize)> {
        let buffer = self.buffer_at(address)?;
        let offset = address - buffer.address;
        (offset.saturating_add(bytes) <= buffer.size).then_some((buffer, offset as usize))
    }

    /// As [`holding`](Self::holding), for a buffer that must also allow the access.
    pub(super) fn find(
        &self,
        access: Access,
        address: u64,
        bytes: u64,
    ) -> Result<(&MappedBuffer, usize), Fault> {
        match self.holding(address, bytes) {
            Some((buffer, _)) if access == Access::Write && !buffer.is_writable => {
                Err(Fault::ReadOnly(buffer.name.clone()))
            }
            found => found.ok_or_else(|| self.stray(access, address, bytes)),
        }
    }

    #[cold]
    fn stray(&self, access: Access, address: u64, bytes: u64) -> Fault {
        let distance = |buffer: &&MappedBuffer| {
            let end = buffer.address + buffer.size;
            buffer
                .address
                .saturating_sub(address)
                .max(address.saturating_sub(end))
        };
        match [self.buffer_at(address), self.buffer_after(address)]
            .into_iter()
            .flatten()
            .min_by_key(distance)
            .filter(|buffer| distance(buffer) < NEAR)
        {
            Some(buffer) => Fault::OutOfBounds {
                access,
                bytes,
                offset: address.wrapping_sub(buffer.address) as i64,
                object: buffer.name.clone(),
                size: buffer.size,
            },
            None => Fault::WildPointer { access, address },
        }
    }
}

impl std::fmt::Debug for Memory {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let extents = self
            .buffers()
            .map(|it| (&it.name, it.address..it.address + it.size));
        f.debug_map().entries(extents).finish()
    }
}
