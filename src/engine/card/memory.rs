//! A card's buffers. The global ones share one object, the pool, and each other one has its own.
//! A return buffer has only addresses, since each launch makes its own.
//!
//! Linux moves objects as it likes, so a buffer's address is only a name. That of a global buffer is its
//! offset in the pool, and so the pointer that a kernel gets.

use std::collections::HashMap;
use std::ops::Range;

use super::CardError;
use super::queue::{Queue, STAGING_BYTES};
use crate::engine::addresses::{AddressAllocator, GUARD};
use crate::runtime::{Buffer, BufferKind, DeviceError, HostMemory};

/// No buffer gets the null pointer, and every offset fits a word.
const POOL: Range<u64> = GUARD..(1 << 32) - GUARD;
const OTHERS: Range<u64> = 1 << 36..1 << 37;

struct Allocation {
    kind: BufferKind,
    /// With the guard after it.
    addresses: Range<u64>,
    /// `None` in the pool, and for a return buffer.
    object: Option<u32>,
    /// The bytes of an attached buffer, or a copy of a read-only one for the verifier.
    host: Option<HostMemory>,
}

pub(super) struct CardMemory {
    pub(super) queue: Queue,
    allocations: HashMap<Buffer, Allocation>,
    /// Each buffer outside the pool, by its address.
    by_address: HashMap<u64, Buffer>,
    /// The pool's object and its size, from its first use on.
    pool: Option<(u32, u64)>,
    pool_addresses: AddressAllocator,
    other_addresses: AddressAllocator,
}

/// An attached buffer, and the bytes that it had when a launch began.
pub(super) struct Snapshot(Buffer, Vec<u8>);

impl CardMemory {
    pub(super) fn new(queue: Queue) -> Self {
        CardMemory {
            queue,
            allocations: HashMap::new(),
            by_address: HashMap::new(),
            pool: None,
            pool_addresses: AddressAllocator::new(POOL),
            other_addresses: AddressAllocator::new(OTHERS),
        }
    }

    pub(super) fn global_pool(&self) -> Range<u64> {
        0..self.pool_addresses.used_end()
    }

    /// The pool's object, grown if need be to hold every global buffer.
    fn pool_object(&mut self) -> Result<u32, CardError> {
        let needed = self.global_pool().end;
        let doubled = match self.pool {
            Some((handle, size)) if size >= needed => return Ok(handle),
            // Room to spare must not push the desktop out of the card's memory.
            Some((_, size)) => (2 * size)
                .min(self.queue.identity.memory / 2)
                .clamp(needed, POOL.end),
            None => needed,
        };
        let new = match self.queue.create(doubled) {
            Err(CardError::OutOfMemory) if doubled > needed => (self.queue.create(needed)?, needed),
            handle => (handle?, doubled),
        };
        if let Some((old, size)) = self.pool {
            let copied = self.queue.copy((old, 0), (new.0, 0), size);
            self.queue.close(if copied.is_ok() { old } else { new.0 });
            copied?;
        }
        self.pool = Some(new);
        Ok(new.0)
    }

    /// A buffer of zeros, or one over `attached`.
    pub(super) fn allocate(
        &mut self,
        name: &str,
        kind: BufferKind,
        size: u64,
        attached: Option<HostMemory>,
    ) -> Result<Buffer, DeviceError> {
        let no_room = || DeviceError::no_room(name, size);
        if size > POOL.end && kind != BufferKind::Return {
            return Err(no_room());
        }
        let host = match kind {
            BufferKind::ReadOnly => Some(HostMemory::zeroed(size as usize).map_err(|_| no_room())?),
            _ => attached,
        };
        let allocation = Allocation {
            kind,
            addresses: self.region(kind).take(size).ok_or_else(no_room)?,
            object: None,
            host,
        };
        let buffer = Buffer::new(size);
        self.allocations.insert(buffer, allocation);
        self.provide(buffer).map_err(|error| {
            let _ = self.free(buffer);
            refusal(error, name, size)
        })?;
        Ok(buffer)
    }

    /// Gives a new buffer its memory on the card, and clears that.
    fn provide(&mut self, buffer: Buffer) -> Result<(), CardError> {
        let allocation = self
            .allocations
            .get_mut(&buffer)
            .expect("it was just inserted");
        let (address, is_attached) = (allocation.addresses.start, allocation.is_attached());
        let (handle, start) = match allocation.kind {
            BufferKind::Return => return Ok(()),
            BufferKind::Global => (self.pool_object()?, address),
            BufferKind::ReadOnly | BufferKind::Data => {
                let handle = *allocation.object.insert(self.queue.create(buffer.size())?);
                self.by_address.insert(address, buffer);
                (handle, 0)
            }
        };
        let size = if is_attached { 0 } else { buffer.size() };
        let zeros = vec![0; size.min(STAGING_BYTES as u64) as usize];
        (0..size).step_by(STAGING_BYTES).try_for_each(|done| {
            let part = &zeros[..zeros.len().min((size - done) as usize)];
            self.queue.write((handle, start + done), part)
        })
    }

    /// An object for one launch, which the caller closes.
    pub(super) fn create(&mut self, name: &str, size: u64) -> Result<u32, DeviceError> {
        (self.queue.create(size)).map_err(|error| refusal(error, name, size))
    }

    pub(super) fn free(&mut self, buffer: Buffer) -> Result<(), DeviceError> {
        let allocation = self.allocations.remove(&buffer);
        let Allocation {
            kind,
            addresses,
            object,
            ..
        } = allocation.ok_or(DeviceError::UnknownBuffer)?;
        if let Some(handle) = object {
            self.queue.close(handle);
            self.by_address.remove(&addresses.start);
        }
        self.region(kind).release(addresses);
        Ok(())
    }

    pub(super) fn address(&self, buffer: Buffer) -> Result<u64, DeviceError> {
        Ok(self.find(buffer)?.addresses.start)
    }

    /// The bytes of the read-only buffer that starts with all of `addresses`.
    pub(super) fn read_only_at(&self, addresses: &Range<u64>) -> Option<&HostMemory> {
        let host = self.allocations[self.by_address.get(&addresses.start)?]
            .host
            .as_ref();
        host.filter(|it| addresses.end <= addresses.start + it.size() as u64)
    }

    /// The object of the buffer that starts at these addresses, or else that of the pool.
    pub(super) fn object_at(&mut self, addresses: &Range<u64>) -> Result<u32, CardError> {
        let own = self.by_address.get(&addresses.start);
        let own = own.and_then(|it| self.allocations[it].object);
        own.map_or_else(|| self.pool_object(), Ok)
    }

    pub(super) fn read(
        &mut self,
        buffer: Buffer,
        offset: u64,
        bytes: &mut [u8],
    ) -> Result<(), DeviceError> {
        let place = self.place(buffer, offset, bytes.len())?;
        match &self.allocations[&buffer].host {
            Some(host) => host.read(offset as usize, bytes),
            None => Ok(self.queue.read(place, bytes)?),
        }
    }

    pub(super) fn write(
        &mut self,
        buffer: Buffer,
        offset: u64,
        bytes: &[u8],
    ) -> Result<(), DeviceError> {
        let place = self.place(buffer, offset, bytes.len())?;
        let allocation = &self.allocations[&buffer];
        if !allocation.is_attached() {
            self.queue.write(place, bytes)?;
        }
        (allocation.host.as_ref()).map_or(Ok(()), |host| host.write(offset as usize, bytes))
    }

    /// Copies the attached buffers among `passed`, or all of them, to the card.
    pub(super) fn upload(
        &mut self,
        passed: Option<&[Buffer]>,
    ) -> Result<Vec<Snapshot>, DeviceError> {
        let mut buffers = match passed {
            Some(passed) => passed.to_vec(),
            None => self.allocations.keys().copied().collect(),
        };
        buffers.retain(|it| {
            self.allocations
                .get(it)
                .is_some_and(Allocation::is_attached)
        });
        buffers.sort_by_key(|it| self.allocations[it].addresses.start);
        buffers.dedup();
        let upload = |buffer: Buffer| {
            let mut bytes = vec![0; buffer.size() as usize];
            self.read(buffer, 0, &mut bytes)?;
            let place = self.place(buffer, 0, 0)?;
            self.queue.write(place, &bytes)?;
            Ok(Snapshot(buffer, bytes))
        };
        buffers.into_iter().map(upload).collect()
    }

    /// Copies back only the words that the launch has changed. The host may be writing others, or have
    /// lent memory that cannot be written.
    pub(super) fn download(
        &mut self,
        Snapshot(buffer, before): Snapshot,
    ) -> Result<(), DeviceError> {
        let (mut after, place) = (vec![0; before.len()], self.place(buffer, 0, 0)?);
        self.queue.read(place, &mut after)?;
        let host = self.allocations[&buffer].host.as_ref();
        let host = host.expect("only an attached buffer has a snapshot");
        let mut words = before.chunks(4).zip(after.chunks(4)).map(|it| it.0 != it.1);
        let mut start = 0;
        while let Some(unchanged) = words.position(|is_changed| is_changed) {
            // This also takes the unchanged word after the run.
            let changed = 1 + words.by_ref().take_while(|&is_changed| is_changed).count();
            start += 4 * unchanged;
            host.write(start, &after[start..after.len().min(start + 4 * changed)])?;
            start += 4 * (changed + 1);
        }
        Ok(())
    }

    fn find(&self, buffer: Buffer) -> Result<&Allocation, DeviceError> {
        self.allocations
            .get(&buffer)
            .ok_or(DeviceError::UnknownBuffer)
    }

    /// The object that has `length` bytes of `buffer` from `offset` on, and their offset in that.
    fn place(&self, buffer: Buffer, offset: u64, length: usize) -> Result<(u32, u64), DeviceError> {
        let (found, length, size) = (self.find(buffer)?, length as u64, buffer.size());
        if found.kind == BufferKind::Return {
            return Err(DeviceError::NotHostVisible);
        } else if offset.saturating_add(length) > size {
            return Err(DeviceError::OutOfRange {
                offset,
                length,
                size,
            });
        }
        let in_pool = || Some((self.pool?.0, found.addresses.start + offset));
        let place = found.object.map(|handle| (handle, offset)).or_else(in_pool);
        Ok(place.expect("the first global buffer makes the pool"))
    }

    fn region(&mut self, kind: BufferKind) -> &mut AddressAllocator {
        match kind {
            BufferKind::Global => &mut self.pool_addresses,
            _ => &mut self.other_addresses,
        }
    }
}

fn refusal(error: CardError, name: &str, size: u64) -> DeviceError {
    match error {
        CardError::OutOfMemory => DeviceError::no_room(name, size),
        other => other.into(),
    }
}

impl Allocation {
    fn is_attached(&self) -> bool {
        self.kind == BufferKind::Global && self.host.is_some()
    }
}
