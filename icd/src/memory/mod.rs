//! Memory objects. Their bytes lie in the host's memory once, where every device of the context and
//! every mapping reaches them.
//!
//! - `flags`: who may read and write an object.
//! - `storage`: the bytes, and the buffers that the devices have over them.
//! - `image`: an image's format and shape. `pixel` converts a colour to that format.
//! - `region`: a box of bytes, which is what a copy or a fill works on.

mod flags;
mod image;
mod pixel;
mod region;
mod storage;

use std::sync::Arc;

use opencl_sys::*;
use parking_lot::Mutex;

use crate::context::Context;
use crate::device::ALIGNMENT;
use crate::error::{Result, ensure};
use crate::handle::{Kind, Object, Ref};
use crate::host::Span;
use crate::info::Info;
pub use flags::Flags;
pub use image::{Format, ImageShape};
pub use region::{Layout, Region};
pub use storage::Storage;

pub type Destructor = Box<dyn FnOnce() + Send>;

pub struct Memory {
    pub context: Ref<Context>,
    pub flags: Flags,
    /// A buffer's bytes, or an image's pixels.
    pub bytes: Span,
    pub image: Option<ImageShape>,
    /// Shared with the parent.
    pub storage: Arc<Storage>,
    /// Where a sub-buffer starts in the storage.
    pub offset: usize,
    /// The buffer under a sub-buffer or an image.
    parent: Option<Ref<Memory>>,
    /// The address of each mapping that has not been unmapped.
    mappings: Mutex<Vec<usize>>,
    /// After `storage`, since they may free the memory that the devices use until then.
    destructors: Destructors,
}

impl Kind for Memory {
    const INVALID: cl_int = CL_INVALID_MEM_OBJECT;
}

#[derive(Default)]
struct Destructors(Mutex<Vec<Destructor>>);

impl Drop for Destructors {
    fn drop(&mut self) {
        self.0.get_mut().drain(..).rev().for_each(|call| call());
    }
}

impl Memory {
    /// `host` has `size` bytes.
    pub fn buffer(
        context: Ref<Context>,
        flags: Flags,
        size: usize,
        host: Option<Span>,
    ) -> Result<Ref<Memory>> {
        let fits = (context.devices.iter()).any(|it| size as u64 <= it.max_allocation());
        ensure(size > 0 && fits, CL_INVALID_BUFFER_SIZE)?;
        flags.check_host_pointer(host.is_some())?;
        let storage = match &host {
            Some(host) if flags.uses_host_pointer() => Storage::over(&context, host, host.share())?,
            _ => Storage::allocate(&context, size)?,
        };
        if let Some(host) = host.filter(|_| !flags.uses_host_pointer()) {
            storage.bytes.copy(0, &host, 0, size);
        }
        let bytes = storage.bytes.clone();
        Ok(Object::new(Memory::new(
            context,
            flags,
            bytes,
            Arc::new(storage),
        )))
    }

    /// `host` has the size that the shape states.
    pub fn image(
        context: Ref<Context>,
        flags: Flags,
        mut shape: ImageShape,
        host: Option<Span>,
    ) -> Result<Ref<Memory>> {
        flags.check_host_pointer(host.is_some())?;
        let (storage, pixels) = match host {
            // A kernel needs a header before the pixels, so no device can use these in place.
            Some(host) if flags.uses_host_pointer() => {
                (Storage::over(&context, &host, None)?, host)
            }
            host => {
                let initial = host.map(|host| shape.whole(&host));
                shape = shape.packed();
                let storage = Storage::allocate(&context, shape.buffer_size())?;
                let pixels = shape.write_header(&storage.bytes);
                if let Some(initial) = initial {
                    shape.whole(&pixels).copy_from(&initial);
                }
                (storage, pixels)
            }
        };
        let mut image = Memory::new(context, flags, pixels, Arc::new(storage));
        image.image = Some(shape);
        Ok(Object::new(image))
    }

    fn new(context: Ref<Context>, flags: Flags, bytes: Span, storage: Arc<Storage>) -> Memory {
        Memory {
            context,
            flags,
            bytes,
            image: None,
            storage,
            offset: 0,
            parent: None,
            mappings: Mutex::default(),
            destructors: Destructors::default(),
        }
    }

    pub fn as_buffer(&self) -> Result<&Span> {
        ensure(self.image.is_none(), CL_INVALID_MEM_OBJECT)?;
        Ok(&self.bytes)
    }

    pub fn as_image(&self) -> Result<&ImageShape> {
        self.image.as_ref().ok_or(CL_INVALID_MEM_OBJECT)
    }

    /// `size` bytes of a buffer.
    pub fn range(&self, offset: usize, size: usize) -> Result<Region> {
        Region::new(self.as_buffer()?, Layout::line(size)?, [offset, 0, 0])
    }

    /// Pixels of an image.
    pub fn pixels(&self, origin: [usize; 3], size: [usize; 3]) -> Result<Region> {
        self.as_image()?.region(&self.bytes, origin, size)
    }

    /// Whether a kernel can use it where it lies. Otherwise each launch works on a copy.
    pub fn is_on_devices(&self) -> bool {
        self.storage.is_shared() && !(self.image.is_some() && self.parent.is_some())
    }

    pub fn add_destructor(&self, destructor: Destructor) {
        self.destructors.0.lock().push(destructor);
    }

    pub fn note_mapping(&self, address: usize) {
        self.mappings.lock().push(address);
    }

    pub fn remove_mapping(&self, address: usize) -> Result {
        let mut mappings = self.mappings.lock();
        let index = mappings.iter().rposition(|&it| it == address);
        mappings.remove(index.ok_or(CL_INVALID_VALUE)?);
        Ok(())
    }
}

impl Object<Memory> {
    pub fn sub_buffer(
        self: &Ref<Memory>,
        flags: Flags,
        origin: usize,
        size: usize,
    ) -> Result<Ref<Memory>> {
        ensure(
            self.image.is_none() && self.parent.is_none(),
            CL_INVALID_MEM_OBJECT,
        )?;
        ensure(size > 0, CL_INVALID_BUFFER_SIZE)?;
        let buffer = self.view(flags, origin, size, CL_INVALID_VALUE)?;
        ensure(
            origin.is_multiple_of(ALIGNMENT),
            CL_MISALIGNED_SUB_BUFFER_OFFSET,
        )?;
        Ok(Object::new(buffer))
    }

    /// A 1D image whose pixels are this buffer's bytes.
    pub fn image_over(self: &Ref<Memory>, flags: Flags, shape: ImageShape) -> Result<Ref<Memory>> {
        ensure(self.image.is_none(), CL_INVALID_IMAGE_DESCRIPTOR)?;
        let mut image = self.view(
            flags,
            0,
            shape.layout().extent(),
            CL_INVALID_IMAGE_DESCRIPTOR,
        )?;
        image.image = Some(shape);
        Ok(Object::new(image))
    }

    fn view(
        self: &Ref<Memory>,
        flags: Flags,
        origin: usize,
        size: usize,
        too_large: cl_int,
    ) -> Result<Memory> {
        let flags = flags.inheriting(self.flags)?;
        let bytes = self.bytes.part(origin, size).ok_or(too_large)?;
        let mut view = Memory::new(self.context.clone(), flags, bytes, self.storage.clone());
        view.offset = self.offset + origin;
        view.parent = Some(self.clone());
        Ok(view)
    }

    pub fn info(&self, name: cl_mem_info) -> Result<Info> {
        Ok(match name {
            CL_MEM_TYPE => (self.image.as_ref())
                .map_or(CL_MEM_OBJECT_BUFFER, |it| it.ty.code())
                .into(),
            CL_MEM_FLAGS => self.flags.bits().into(),
            CL_MEM_SIZE => self
                .image
                .as_ref()
                .map_or(self.bytes.size(), ImageShape::pitched_size)
                .into(),
            CL_MEM_HOST_PTR if self.flags.uses_host_pointer() => {
                self.bytes.addresses().start.into()
            }
            CL_MEM_HOST_PTR => 0usize.into(),
            CL_MEM_MAP_COUNT => (self.mappings.lock().len() as u32).into(),
            CL_MEM_REFERENCE_COUNT => self.reference_count().into(),
            CL_MEM_CONTEXT => (&self.context).into(),
            CL_MEM_ASSOCIATED_MEMOBJECT => self.parent.as_ref().into(),
            CL_MEM_OFFSET => if self.image.is_some() { 0 } else { self.offset }.into(),
            _ => return Err(CL_INVALID_VALUE),
        })
    }

    pub fn image_info(&self, name: cl_image_info) -> Result<Info> {
        let shape = self.as_image()?;
        match name {
            CL_IMAGE_BUFFER => Ok(self.parent.as_ref().into()),
            _ => shape.info(name),
        }
    }
}
