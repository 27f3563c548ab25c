//! The state of a work-item, and the functions that its code calls.
//!
//! Each work-item is a coroutine. It suspends at a barrier, and for good at a fault, so the
//! functions here must own nothing that needs dropping when they pause.

use std::mem::offset_of;
use std::sync::atomic::{AtomicU64, Ordering};

use corosensei::Yielder;

use super::Storage;
use super::memory::PRIVATE;
use super::region::{Region, nearest};
use crate::runtime::{Access, Fault};

/// More than any of these devices gives a work-item.
const MAX_PRIVATE_BYTES: u64 = 16 << 20;

/// The triples of numbers at the start of an [`Item`].
#[derive(Clone, Copy)]
pub(in crate::engine::jit) enum ItemField {
    LocalId,
    GroupId,
    GroupSize,
    GroupCount,
    GlobalSize,
}

/// `prelude.ll` reads the first three fields.
#[repr(C)]
pub(in crate::engine::jit) struct Item {
    pub(super) fields: [[u32; 3]; 5],
    pub(super) group: u64,
    /// Groups of this number and above are to stop.
    pub(super) stop_from: *const AtomicU64,
    pub(super) shared: *const [Region],
    pub(super) yielder: *const Yielder<(), Pause>,
    /// A call that finds the stack below this address might overflow it.
    pub(super) stack_floor: usize,
    /// The first `live` are in use. Each has a box because the code keeps pointers to them.
    #[expect(clippy::vec_box)]
    private: Vec<Box<Region>>,
    pub(super) live: usize,
    nowhere: Region,
}

// The offsets that `prelude.ll` and the reads of ids and sizes spell out.
const _: () = assert!(
    offset_of!(Item, fields) == 0
        && offset_of!(Item, group) == 64
        && offset_of!(Item, stop_from) == 72
);

/// Why a work-item yielded.
pub(super) enum Pause {
    /// With the number of the barrier in the code.
    Barrier(u32),
    Fault(Fault),
    Stopped,
}

impl Item {
    pub(super) fn new(stop_from: &AtomicU64) -> Item {
        Item {
            fields: [[0; 3]; 5],
            group: 0,
            stop_from,
            shared: &[],
            yielder: std::ptr::null(),
            stack_floor: 0,
            private: Vec::new(),
            live: 0,
            nowhere: Region::nowhere(),
        }
    }

    fn pause(&self, why: Pause) {
        // SAFETY: only the work-item's own coroutine calls this, and it set the pointer first.
        unsafe { &*self.yielder }.suspend(why);
    }

    fn end(&self, why: Pause) -> ! {
        self.pause(why);
        unreachable!("a work-item that has ended is not resumed")
    }
}

/// The functions that `prelude.ll` declares.
pub(in crate::engine::jit) fn callbacks() -> [(&'static str, *const ()); 9] {
    [
        ("enter", enter as _),
        ("release", release as _),
        ("allocate", allocate as _),
        ("locate", locate as _),
        ("barrier", barrier as _),
        ("refuse", refuse as _),
        ("misaligned", misaligned as _),
        ("trap", trap as _),
        ("stop", stop as _),
    ]
}

/// Starts a function, and returns the mark to [`release`] at its end.
extern "C" fn enter(item: &Item) -> u64 {
    let on_the_stack = 0u8;
    if (&raw const on_the_stack as usize) < item.stack_floor {
        item.end(Pause::Fault(Fault::StackOverflow));
    }
    // SAFETY: the dispatch owns the counter, and outlives its work-items.
    if item.group >= unsafe { &*item.stop_from }.load(Ordering::Relaxed) {
        item.end(Pause::Stopped);
    }
    item.live as u64
}

extern "C" fn release(item: &mut Item, mark: u64) {
    item.live = item.live.min(mark as usize);
}

extern "C" fn allocate(item: &mut Item, size: u64, alignment: u64) -> *const Region {
    let mut addresses = PRIVATE;
    if let Some(last) = item.private[..item.live].last() {
        addresses.next = last.address;
        addresses.take(last.size, 1);
    }
    let Some(address) = addresses
        .take(size, alignment)
        .filter(|_| size <= MAX_PRIVATE_BYTES)
    else {
        item.end(Pause::Fault(Fault::StackOverflow));
    };
    if item.live == item.private.len() {
        item.private.push(Box::new(Region::empty(
            Some("a private variable".into()),
            Storage::Writable,
        )));
    }
    let region = &mut *item.private[item.live];
    region.reset(address, size);
    item.live += 1;
    region
}

/// The region of a pointer whose provenance the code does not know.
extern "C" fn locate(item: &Item, address: u64) -> *const Region {
    let found = if address < PRIVATE.end {
        nearest(&item.private[..item.live], address)
    } else {
        // SAFETY: the group's regions outlive its work-items.
        nearest(unsafe { &*item.shared }, address)
    };
    found.unwrap_or(&item.nowhere)
}

extern "C" fn barrier(item: &Item, number: u32) {
    item.pause(Pause::Barrier(number));
}

extern "C" fn refuse(item: &Item, region: &Region, address: u64, bytes: u64, writes: u64) -> ! {
    let access = if writes == 0 {
        Access::Read
    } else {
        Access::Write
    };
    item.end(Pause::Fault(region.fault(access, address, bytes)))
}

extern "C" fn misaligned(item: &Item) -> ! {
    item.end(Pause::Fault(Fault::MisalignedAtomic))
}

extern "C" fn trap(item: &Item) -> ! {
    item.end(Pause::Fault(Fault::Trap))
}

extern "C" fn stop(item: &Item) -> ! {
    item.end(Pause::Stopped)
}
