//! Global memory: buffers at addresses, with unmapped space between them.

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::runtime::{Access, Fault};

/// A stray address within this distance of a buffer is reported against that buffer.
const NEAR: u64 = 32 << 10;

/// The simulator's memory. An access outside every buffer is a fault.
#[derive(Default)]
pub struct Memory {
    /// In order of address.
    buffers: Vec<MappedBuffer>,
}

pub(super) struct MappedBuffer {
    pub(super) name: String,
    pub(super) address: u64,
    pub(super) size: u64,
    pub(super) is_writable: bool,
    /// Atomic, because the threads that run work-groups share them as compute units do.
    pub(super) words: Box<[AtomicU32]>,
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
        self.map_zeros(name, address, bytes.len() as u64, is_writable)?;
        self.write(address, bytes);
        Ok(())
    }

    pub(super) fn map_zeros(
        &mut self,
        name: &str,
        address: u64,
        size: u64,
        is_writable: bool,
    ) -> Result<(), MapError> {
        let refuse = |reason| {
            Err(MapError {
                name: name.into(),
                address,
                reason,
            })
        };
        let place = self
            .buffers
            .partition_point(|other| other.address < address);
        let floor = self.buffers[..place]
            .last()
            .map_or(0, |before| before.address + before.size);
        let ceiling = self
            .buffers
            .get(place)
            .map_or(u64::MAX, |after| after.address);
        if !address.is_multiple_of(4) {
            return refuse("that is no multiple of 4");
        }
        if address < floor || size.max(1) > ceiling - address {
            return refuse("another buffer or the end of memory is in the way");
        }
        let mut words = Vec::new();
        let count = usize::try_from(size.div_ceil(4)).unwrap_or(usize::MAX);
        if words.try_reserve_exact(count).is_err() {
            return refuse("the host has no memory for it");
        }
        words.resize_with(count, AtomicU32::default);
        let buffer = MappedBuffer {
            name: name.into(),
            address,
            size,
            is_writable,
            words: words.into(),
        };
        self.buffers.insert(place, buffer);
        Ok(())
    }

    /// Removes the buffer that starts at `address`.
    pub(super) fn unmap(&mut self, address: u64) {
        if let Ok(index) = self.buffers.binary_search_by_key(&address, |it| it.address) {
            self.buffers.remove(index);
        }
    }

    /// The `length` bytes at `address`, if one buffer has them all.
    pub fn read(&self, address: u64, length: usize) -> Option<Vec<u8>> {
        // Checked first, so that a wild length allocates nothing.
        self.holding(address, length as u64)?;
        let mut bytes = vec![0; length];
        self.read_into(address, &mut bytes).map(|()| bytes)
    }

    /// As [`read`](Self::read), into `bytes`.
    pub(super) fn read_into(&self, address: u64, bytes: &mut [u8]) -> Option<()> {
        let (buffer, offset) = self.holding(address, bytes.len() as u64)?;
        let word = |offset: usize| buffer.words[offset / 4].load(Relaxed).to_le_bytes();
        let (whole, edges) = split_at_words(offset, bytes.len());
        for index in edges {
            bytes[index] = word(offset + index)[(offset + index) % 4];
        }
        let words = &buffer.words[(offset + whole.start) / 4..];
        for (four, word) in bytes[whole].as_chunks_mut().0.iter_mut().zip(words) {
            *four = word.load(Relaxed).to_le_bytes();
        }
        Some(())
    }

    /// Copies `bytes` to `address`, if one buffer has room for them all. It may be read-only.
    pub(super) fn write(&mut self, address: u64, bytes: &[u8]) -> Option<()> {
        let (buffer, offset) = self.holding(address, bytes.len() as u64)?;
        let (whole, edges) = split_at_words(offset, bytes.len());
        for index in edges {
            let word = &buffer.words[(offset + index) / 4];
            let mut four = word.load(Relaxed).to_le_bytes();
            four[(offset + index) % 4] = bytes[index];
            word.store(u32::from_le_bytes(four), Relaxed);
        }
        let words = &buffer.words[(offset + whole.start) / 4..];
        for (&four, word) in bytes[whole].as_chunks().0.iter().zip(words) {
            word.store(u32::from_le_bytes(four), Relaxed);
        }
        Some(())
    }

    /// The buffers that start in `addresses`, in order.
    pub(super) fn buffers_in(&self, addresses: Range<u64>) -> &[MappedBuffer] {
        let index = |address| self.buffers.partition_point(|it| it.address < address);
        &self.buffers[index(addresses.start)..index(addresses.end)]
    }

    /// The last buffer that starts at or before `address`.
    #[inline]
    pub(super) fn buffer_at(&self, address: u64) -> Option<&MappedBuffer> {
        self.buffers[..self
            .buffers
            .partition_point(|buffer| buffer.address <= address)]
            .last()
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
        match self
            .buffers
            .iter()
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

/// Of `length` bytes that start at `offset`: the indices of those that fill whole words, and of the rest.
fn split_at_words(offset: usize, length: usize) -> (Range<usize>, impl Iterator<Item = usize>) {
    let start = (offset.wrapping_neg() % 4).min(length);
    let end = length - (length - start) % 4;
    (start..end, (0..start).chain(end..length))
}

impl std::fmt::Debug for Memory {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let extents = self
            .buffers
            .iter()
            .map(|it| (&it.name, it.address..it.address + it.size));
        f.debug_map().entries(extents).finish()
    }
}
