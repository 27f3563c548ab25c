//! The commands that move bytes: reads, writes, copies and fills.

use opencl_sys::*;

use crate::error::{Result, ensure};
use crate::event::Work;
use crate::handle::Ref;
use crate::host;
use crate::memory::{Memory, Region};

/// Part of a memory object. It keeps the object alive while a command waits.
pub struct Part {
    pub memory: Ref<Memory>,
    pub region: Region,
}

impl Part {
    pub fn new(
        memory: Ref<Memory>,
        select: impl FnOnce(&Memory) -> Result<Region>,
    ) -> Result<Part> {
        let region = select(&memory)?;
        Ok(Part { memory, region })
    }

    pub fn read_into(self, host: Region) -> Result<Work> {
        ensure(self.memory.flags.host_reads(), CL_INVALID_OPERATION)?;
        Ok(self.work(move |own| host.copy_from(own)))
    }

    pub fn write_from(self, host: Region) -> Result<Work> {
        ensure(self.memory.flags.host_writes(), CL_INVALID_OPERATION)?;
        Ok(self.work(move |own| own.copy_from(&host)))
    }

    pub fn copy_from(self, source: Part) -> Result<Work> {
        ensure(!self.region.overlaps(&source.region), CL_MEM_COPY_OVERLAP)?;
        Ok(self.work(move |own| source.apply(|source| own.copy_from(source))))
    }

    pub fn fill(self, pattern: Vec<u8>) -> Work {
        self.work(move |own| own.fill(&pattern))
    }

    /// Fills an image with the bits of red, green, blue and alpha.
    pub fn fill_with_colour(self, colour: [u32; 4]) -> Result<Work> {
        let format = self.memory.as_image()?.format;
        Ok(self.fill(host::with_default_floats(|| format.encode(colour))))
    }

    fn work(self, action: impl FnOnce(&Region) + Send + 'static) -> Work {
        Box::new(move || {
            self.apply(action);
            Ok(())
        })
    }

    /// Takes `self` whole, where a closure would capture the region without its object.
    fn apply(self, action: impl FnOnce(&Region)) {
        action(&self.region);
    }
}
