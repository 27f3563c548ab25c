//! Handles and reference counts.
//!
//! A handle is the address of an [`Object`]. It is only ever looked up, never dereferenced, so a
//! stale or foreign one is an error code.

use std::any::Any;
use std::collections::{BTreeMap, VecDeque};
use std::ffi::c_void;
use std::ops::Deref;
use std::ptr;
use std::sync::{Arc, OnceLock, Weak};

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::cl_int;
use parking_lot::Mutex;

use crate::error::Result;

pub type Handle = *mut c_void;

/// Keeps an object alive, whether or not the application still holds it.
pub type Ref<T> = Arc<Object<T>>;

/// The table of entry points. It is set before the first object is made.
pub static DISPATCH: OnceLock<&'static cl_icd_dispatch> = OnceLock::new();

/// How many dead objects keep their address, so that a late use of one finds no other object there.
const QUARANTINE: usize = 4096;

static REGISTRY: Mutex<Registry> = Mutex::new(Registry {
    live: BTreeMap::new(),
    dead: VecDeque::new(),
});

type Erased = dyn Any + Send + Sync;

/// No object may be dropped while this is locked, since that locks it too.
struct Registry {
    live: BTreeMap<usize, Entry>,
    dead: VecDeque<Weak<Erased>>,
}

struct Entry {
    object: Weak<Erased>,
    /// The application's references, if it has any.
    retained: Option<(Arc<Erased>, u32)>,
}

/// A type of OpenCL object.
pub trait Kind: Send + Sync + 'static {
    /// The code for a handle that is not one of these.
    const INVALID: cl_int;
}

/// The loader finds the driver through the first word of each object.
#[repr(C)]
pub struct Object<T> {
    dispatch: Option<&'static cl_icd_dispatch>,
    value: T,
}

impl<T: Kind> Object<T> {
    /// An object to which the application has no reference yet.
    pub fn new(value: T) -> Ref<T> {
        let dispatch = DISPATCH.get().copied();
        let new = Arc::new(Object { dispatch, value });
        let entry = Entry {
            object: Arc::downgrade(&new) as Weak<Erased>,
            retained: None,
        };
        REGISTRY.lock().live.insert(new.handle().addr(), entry);
        new
    }

    pub fn find(handle: Handle) -> Result<Ref<T>> {
        let object = (REGISTRY.lock().live.get(&handle.addr())).and_then(|it| it.object.upgrade());
        object.and_then(|it| it.downcast().ok()).ok_or(T::INVALID)
    }

    /// Gives the application one more reference.
    pub fn retain(self: &Ref<T>) -> Handle {
        if let Some(entry) = REGISTRY.lock().live.get_mut(&self.handle().addr()) {
            let (_, count) = (entry.retained).get_or_insert_with(|| (self.clone(), 0));
            *count = count.saturating_add(1);
        }
        self.handle()
    }

    pub fn release(self: &Ref<T>) -> Result {
        let mut registry = REGISTRY.lock();
        let entry = registry.live.get_mut(&self.handle().addr());
        let retained = &mut entry.ok_or(T::INVALID)?.retained;
        match retained.as_mut().ok_or(T::INVALID)? {
            // `self` outlives the lock, so this is not the last reference.
            (_, 1) => *retained = None,
            (_, count) => *count -= 1,
        }
        Ok(())
    }

    /// The application's references.
    pub fn reference_count(&self) -> u32 {
        let registry = REGISTRY.lock();
        let entry = registry.live.get(&self.handle().addr());
        entry
            .and_then(|it| it.retained.as_ref())
            .map_or(0, |it| it.1)
    }
}

impl<T> Object<T> {
    pub fn handle(&self) -> Handle {
        ptr::from_ref(self).cast_mut().cast()
    }
}

impl<T> Deref for Object<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// Objects are equal only to themselves.
impl<T> PartialEq for Object<T> {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl<T> Drop for Object<T> {
    fn drop(&mut self) {
        let Registry { live, dead } = &mut *REGISTRY.lock();
        dead.extend(live.remove(&self.handle().addr()).map(|it| it.object));
        if dead.len() > QUARANTINE {
            dead.pop_front();
        }
    }
}
