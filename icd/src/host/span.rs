//! A range of bytes that the application may also be using, so that no Rust reference can cover it.

use std::ops::Range;
use std::ptr::{self, NonNull};

use radeon_target::simulate::HostMemory;

#[derive(Clone)]
pub struct Span {
    start: NonNull<u8>,
    size: usize,
    /// Keeps the driver's own memory alive. The application answers for its memory.
    owner: Option<HostMemory>,
}

// SAFETY: OpenCL leaves it to the application to keep conflicting accesses apart.
unsafe impl Send for Span {}
// SAFETY: as above.
unsafe impl Sync for Span {}

impl Span {
    /// # Safety
    ///
    /// The bytes must stay valid for whatever is done with this span and its parts.
    pub unsafe fn from_raw(start: NonNull<u8>, size: usize) -> Span {
        let owner = None;
        Span { start, size, owner }
    }

    pub fn of(memory: &HostMemory) -> Span {
        Span {
            start: NonNull::new(memory.as_ptr()).expect("an allocation is not null"),
            size: memory.size(),
            owner: Some(memory.clone()),
        }
    }

    /// The same bytes as memory for a device, if the simulator can use them where they are.
    pub fn share(&self) -> Option<HostMemory> {
        // SAFETY: this is the application's memory, which outlives its memory object. That object
        // takes it off every device when it is dropped.
        (self.owner.is_none()).then(|| unsafe { HostMemory::from_raw(self.start, self.size) })?
    }

    pub fn as_ptr(&self) -> *mut u8 {
        self.start.as_ptr()
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn addresses(&self) -> Range<usize> {
        self.start.addr().get()..self.start.addr().get() + self.size
    }

    /// `None` if that passes the end.
    pub fn part(&self, offset: usize, size: usize) -> Option<Span> {
        self.has(offset, size).then(|| Span {
            // SAFETY: the offset is within the span.
            start: unsafe { self.start.add(offset) },
            size,
            owner: self.owner.clone(),
        })
    }

    fn has(&self, offset: usize, size: usize) -> bool {
        offset.checked_add(size).is_some_and(|end| end <= self.size)
    }

    /// Copies `size` bytes from `from` in `source` to `to` in this span. They may overlap.
    pub fn copy(&self, to: usize, source: &Span, from: usize, size: usize) {
        assert!(self.has(to, size) && source.has(from, size));
        // SAFETY: both ranges are within their spans.
        unsafe { ptr::copy(source.as_ptr().add(from), self.as_ptr().add(to), size) }
    }

    /// Repeats `pattern` over `size` bytes from `to` on.
    pub fn fill(&self, to: usize, pattern: &[u8], size: usize) {
        assert!(self.has(to, size) && !pattern.is_empty());
        let mut filled = pattern.len().min(size);
        // SAFETY: the range is within the span, and `pattern` is a copy of the driver's own.
        unsafe { ptr::copy_nonoverlapping(pattern.as_ptr(), self.as_ptr().add(to), filled) };
        while filled < size {
            let more = filled.min(size - filled);
            self.copy(to + filled, self, to, more);
            filled += more;
        }
    }
}
