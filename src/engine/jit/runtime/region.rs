//! Buffers and variables, each with a device address and host memory behind it.

use std::cell::UnsafeCell;
use std::mem::offset_of;
use std::sync::Arc;

use crate::runtime::{Access, Fault};

/// Unused addresses between regions, so that a stray pointer can still be attributed to one.
const GUARD: u64 = 8 << 10;

/// One buffer or variable. `prelude.ll` reads the first four fields.
#[derive(Clone)]
#[repr(C)]
pub(super) struct Region {
    pub address: u64,
    pub size: u64,
    writable_size: u64,
    host: *mut u8,
    pub storage: Storage,
    name: Option<Arc<str>>,
    /// In words, so that atomic operations are aligned.
    words: Arc<UnsafeCell<Vec<u64>>>,
}

// The offsets that `prelude.ll` spells out.
const _: () = assert!(
    offset_of!(Region, address) == 0
        && offset_of!(Region, size) == 8
        && offset_of!(Region, writable_size) == 16
        && offset_of!(Region, host) == 24
);

// SAFETY: the vector changes only while one thread owns it. Its contents are raced on only by
// kernels, as they would be on the device, and are read here only after those have ended.
unsafe impl Send for Region {}
// SAFETY: as for `Send`.
unsafe impl Sync for Region {}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::engine::jit) enum Storage {
    Constant,
    Writable,
    /// Writable, and a separate copy in each work-group.
    Local,
}

impl Region {
    /// The region of a pointer that is in no buffer or variable.
    pub fn nowhere() -> Region {
        Region::empty(None, Storage::Writable)
    }

    pub fn empty(name: Option<Arc<str>>, storage: Storage) -> Region {
        Region {
            address: 0,
            size: 0,
            writable_size: 0,
            host: std::ptr::null_mut(),
            storage,
            name,
            words: Arc::default(),
        }
    }

    pub fn new(name: &str, address: u64, storage: Storage, contents: &[u8]) -> Region {
        let mut region = Region::empty(Some(name.into()), storage);
        region.reset(address, contents.len() as u64);
        // SAFETY: the region has just been given that many bytes of its own.
        unsafe {
            region
                .host
                .copy_from_nonoverlapping(contents.as_ptr(), contents.len())
        };
        region
    }

    /// The region for another thread: the same memory, unless it is local.
    pub fn share(&self) -> Region {
        match self.storage {
            Storage::Local => Region {
                address: self.address,
                size: self.size,
                ..Region::empty(self.name.clone(), self.storage)
            },
            Storage::Constant | Storage::Writable => self.clone(),
        }
    }

    /// Makes an unshared region `size` zero bytes at `address`.
    pub fn reset(&mut self, address: u64, size: u64) {
        let words = Arc::get_mut(&mut self.words)
            .expect("a shared region keeps its size")
            .get_mut();
        words.clear();
        words.resize(size.div_ceil(8) as usize, 0);
        self.host = words.as_mut_ptr().cast();
        (self.address, self.size) = (address, size);
        self.writable_size = if self.storage == Storage::Constant {
            0
        } else {
            size
        };
    }

    /// # Safety
    ///
    /// No kernel may be running.
    pub unsafe fn contents(&self) -> Vec<u8> {
        // SAFETY: `host` leads to `size` bytes, and the caller sees to it that none is being written.
        unsafe { std::slice::from_raw_parts(self.host, self.size as usize) }.to_vec()
    }

    /// Why an access that the check refused is wrong.
    pub fn fault(&self, access: Access, address: u64, bytes: u64) -> Fault {
        let Some(object) = self.name.as_deref().map(String::from) else {
            return Fault::WildPointer { access, address };
        };
        if access == Access::Write && self.storage == Storage::Constant {
            return Fault::ReadOnly(object);
        }
        let offset = address.wrapping_sub(self.address) as i64;
        // A 32-bit address wraps, and a negative index should still read as one.
        let offset = if (self.address | address) >> 32 == 0 {
            (offset as i32).into()
        } else {
            offset
        };
        Fault::OutOfBounds {
            access,
            bytes,
            offset,
            object,
            size: self.size,
        }
    }
}

/// The region that `address` is in or next to. `regions` must be sorted by address.
pub(super) fn nearest<R: std::borrow::Borrow<Region>>(
    regions: &[R],
    address: u64,
) -> Option<&Region> {
    let after = regions.partition_point(|region| region.borrow().address - GUARD / 2 <= address);
    let region = regions[..after].last()?.borrow();
    (address < region.address + region.size + GUARD / 2).then_some(region)
}

/// Device addresses that are still free.
#[derive(Clone, Copy)]
pub(in crate::engine::jit) struct AddressRange {
    pub next: u64,
    pub end: u64,
}

impl AddressRange {
    pub fn take(&mut self, size: u64, alignment: u64) -> Option<u64> {
        let address = self.next.checked_next_multiple_of(alignment.max(256))?;
        self.next = address
            .checked_add(size)?
            .checked_add(GUARD)
            .filter(|&next| next <= self.end)?;
        Some(address)
    }
}
