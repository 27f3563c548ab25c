//! Memory that the host and its devices address directly.

#![expect(unsafe_code)]

use std::alloc::{self, Layout};
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::{fmt, slice};

use super::DeviceError;

/// What [`HostMemory::zeroed`] aligns to: more than any OpenCL C type needs.
const ALIGNMENT: usize = 256;

/// Memory that the host and any number of [devices](super::Device::attach) use in place.
///
/// A clone is another handle to the same bytes, which last as long as any handle or buffer does.
/// Accesses to it from several threads are not ordered with each other. The host must be
/// little-endian for its pointer to show the bytes in the device's order.
///
/// ```
/// use radeon_target::simulate::{Device, HostMemory, Simulator};
///
/// let memory = HostMemory::zeroed(8)?;
/// let mut device = Simulator::new().device(&"cypress".parse()?);
/// let buffer = device.attach("the pair", &memory)?;
/// device.write(buffer, 4, &[7])?;
///
/// let mut bytes = [1; 2];
/// memory.read(3, &mut bytes)?;
/// assert_eq!(bytes, [0, 7]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct HostMemory {
    /// Valid for `size` bytes, rounded up to whole words.
    start: NonNull<AtomicU32>,
    size: usize,
    /// `None` if the memory is the caller's.
    _allocation: Option<Arc<Allocation>>,
}

// SAFETY: it is a shared slice of atomics, with the allocation that keeps that alive.
unsafe impl Send for HostMemory {}
// SAFETY: as above.
unsafe impl Sync for HostMemory {}

struct Allocation(NonNull<u8>, Layout);

// SAFETY: it only frees its block, which any thread may do.
unsafe impl Send for Allocation {}
// SAFETY: a shared reference allows nothing.
unsafe impl Sync for Allocation {}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: the block was allocated with this layout, and its last handle is gone.
        unsafe { alloc::dealloc(self.0.as_ptr(), self.1) }
    }
}

impl HostMemory {
    /// Allocates `size` bytes of zeros, aligned to 256. A large block takes none of the host's pages
    /// until they are used.
    ///
    /// # Errors
    ///
    /// If the host has no room for it.
    pub fn zeroed(size: usize) -> Result<HostMemory, DeviceError> {
        let no_room = || DeviceError::OutOfMemory {
            name: "a buffer".into(),
            size: size as u64,
        };
        // Aligned by hand: for a large alignment the allocator writes the zeros itself.
        let words = size.div_ceil(4) + ALIGNMENT / 4;
        let layout = Layout::array::<AtomicU32>(words).map_err(|_| no_room())?;
        // SAFETY: the layout is not empty.
        let block = NonNull::new(unsafe { alloc::alloc_zeroed(layout) }).ok_or_else(no_room)?;
        // SAFETY: the block has `ALIGNMENT` bytes to spare.
        let start = unsafe { block.add(block.addr().get().wrapping_neg() % ALIGNMENT) };
        Ok(HostMemory {
            start: start.cast(),
            size,
            _allocation: Some(Arc::new(Allocation(block, layout))),
        })
    }

    /// Uses the caller's memory in place. Returns `None` unless `start` and `size` are multiples of 4,
    /// since the simulator accesses whole words.
    ///
    /// # Safety
    ///
    /// The `size` bytes at `start` must be initialised, and valid for reads and writes from any thread,
    /// whenever a handle or a buffer over them is read, written or reached by a launch. The rule of
    /// [`as_ptr`](Self::as_ptr) holds for every other access to them.
    pub unsafe fn from_raw(start: NonNull<u8>, size: usize) -> Option<HostMemory> {
        let start = start.cast::<AtomicU32>();
        let is_usable = start.is_aligned() && size.is_multiple_of(4) && size <= isize::MAX as usize;
        is_usable.then_some(HostMemory {
            start,
            size,
            _allocation: None,
        })
    }

    /// Its first byte. An access through this pointer must not race with another access to the same
    /// aligned word, by a handle or by a launch, unless both only read.
    pub fn as_ptr(&self) -> *mut u8 {
        self.start.as_ptr().cast()
    }

    /// Its size in bytes.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Fills `bytes` from the memory, starting at `offset`.
    ///
    /// # Errors
    ///
    /// If that passes its end.
    pub fn read(&self, offset: usize, bytes: &mut [u8]) -> Result<(), DeviceError> {
        let (whole, edges) = self.split_at_words(offset, bytes.len())?;
        for index in edges {
            let word = self.words()[(offset + index) / 4].load(Relaxed);
            bytes[index] = word.to_le_bytes()[(offset + index) % 4];
        }
        let words = &self.words()[(offset + whole.start) / 4..];
        for (four, word) in bytes[whole].as_chunks_mut().0.iter_mut().zip(words) {
            *four = word.load(Relaxed).to_le_bytes();
        }
        Ok(())
    }

    /// Copies `bytes` into the memory, starting at `offset`.
    ///
    /// # Errors
    ///
    /// If that passes its end. Nothing is written then.
    pub fn write(&self, offset: usize, bytes: &[u8]) -> Result<(), DeviceError> {
        let (whole, edges) = self.split_at_words(offset, bytes.len())?;
        for index in edges {
            // Another thread may be writing the word's other bytes.
            self.words()[(offset + index) / 4].update(Relaxed, Relaxed, |word| {
                let mut four = word.to_le_bytes();
                four[(offset + index) % 4] = bytes[index];
                u32::from_le_bytes(four)
            });
        }
        let words = &self.words()[(offset + whole.start) / 4..];
        for (&four, word) in bytes[whole].as_chunks().0.iter().zip(words) {
            word.store(u32::from_le_bytes(four), Relaxed);
        }
        Ok(())
    }

    /// Atomic, because the threads that run work-groups share them as compute units do.
    #[inline(always)]
    pub(crate) fn words(&self) -> &[AtomicU32] {
        // SAFETY: both constructors ensure that these words are aligned, initialised and alive.
        unsafe { slice::from_raw_parts(self.start.as_ptr(), (self.size + 3) >> 2) }
    }

    /// Of `length` bytes that start at `offset`: the indices of those that fill whole words, and of
    /// the rest.
    fn split_at_words(
        &self,
        offset: usize,
        length: usize,
    ) -> Result<(Range<usize>, impl Iterator<Item = usize>), DeviceError> {
        if offset.saturating_add(length) > self.size {
            return Err(DeviceError::OutOfRange {
                offset: offset as u64,
                length: length as u64,
                size: self.size as u64,
            });
        }
        let start = (offset.wrapping_neg() % 4).min(length);
        let end = length - (length - start) % 4;
        Ok((start..end, (0..start).chain(end..length)))
    }
}

impl fmt::Debug for HostMemory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HostMemory")
            .field("start", &self.start)
            .field("size", &self.size)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_allocation_is_aligned_or_refused() {
        for size in [0, 1, 255, 1 << 20] {
            let memory = HostMemory::zeroed(size).unwrap();
            assert_eq!((memory.as_ptr().addr() % 256, memory.size()), (0, size));
            assert!(memory.words().iter().all(|word| word.load(Relaxed) == 0));
        }
        for size in [usize::MAX, isize::MAX as usize - 1024] {
            let refusal = HostMemory::zeroed(size);
            assert!(matches!(refusal, Err(DeviceError::OutOfMemory { .. })));
        }
    }

    #[test]
    fn the_callers_words_are_used_in_place() {
        let mut words = [0u32; 3];
        let start = NonNull::from(&mut words).cast::<u8>();
        // SAFETY: the words outlive each handle, and nothing else uses them meanwhile.
        unsafe {
            assert!(HostMemory::from_raw(start.add(2), 8).is_none());
            assert!(HostMemory::from_raw(start, 7).is_none());
            let memory = HostMemory::from_raw(start, 8).unwrap();
            memory.write(3, &[1, 2]).unwrap();
            memory.write(7, &[3, 4]).unwrap_err();
        }
        assert_eq!(words, [1 << 24, 2, 0]);
    }
}
