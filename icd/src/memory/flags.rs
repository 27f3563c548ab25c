//! The flags of a memory object.

use opencl_sys::*;

use crate::error::{Result, ensure};

const KERNEL_ACCESS: cl_mem_flags = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
const HOST_ACCESS: cl_mem_flags =
    CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
const HOST_POINTER: cl_mem_flags =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

/// A valid combination.
#[derive(Clone, Copy)]
pub struct Flags(cl_mem_flags);

impl Flags {
    pub fn new(bits: cl_mem_flags) -> Result<Flags> {
        let is_valid = bits & !(KERNEL_ACCESS | HOST_ACCESS | HOST_POINTER) == 0
            && (bits & KERNEL_ACCESS).count_ones() <= 1
            && (bits & HOST_ACCESS).count_ones() <= 1
            && (bits & CL_MEM_USE_HOST_PTR == 0 || bits & HOST_POINTER == CL_MEM_USE_HOST_PTR);
        ensure(is_valid, CL_INVALID_VALUE)?;
        Ok(Flags(bits))
    }

    /// With no flag at all, OpenCL reports its default.
    pub fn bits(self) -> cl_mem_flags {
        if self.0 == 0 {
            CL_MEM_READ_WRITE
        } else {
            self.0
        }
    }

    /// The flags of an object that lies in `parent`. It may narrow the parent's access, not widen it.
    pub fn inheriting(self, parent: Flags) -> Result<Flags> {
        ensure(self.0 & HOST_POINTER == 0, CL_INVALID_VALUE)?;
        let own_or_parents = |group| {
            if self.0 & group == 0 {
                parent.0 & group
            } else {
                self.0 & group
            }
        };
        let flags = Flags(
            own_or_parents(KERNEL_ACCESS) | own_or_parents(HOST_ACCESS) | parent.0 & HOST_POINTER,
        );
        let rights = [
            Flags::kernel_reads,
            Flags::kernel_writes,
            Flags::host_reads,
            Flags::host_writes,
        ];
        ensure(
            rights.iter().all(|has| has(parent) || !has(flags)),
            CL_INVALID_VALUE,
        )?;
        Ok(flags)
    }

    pub fn uses_host_pointer(self) -> bool {
        self.0 & CL_MEM_USE_HOST_PTR != 0
    }

    pub fn check_host_pointer(self, is_given: bool) -> Result {
        let is_wanted = self.0 & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) != 0;
        ensure(is_given == is_wanted, CL_INVALID_HOST_PTR)
    }

    pub fn kernel_reads(self) -> bool {
        self.0 & CL_MEM_WRITE_ONLY == 0
    }

    pub fn kernel_writes(self) -> bool {
        self.0 & CL_MEM_READ_ONLY == 0
    }

    pub fn host_reads(self) -> bool {
        self.0 & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS) == 0
    }

    pub fn host_writes(self) -> bool {
        self.0 & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS) == 0
    }

    pub fn check_mapping(self, map: cl_map_flags) -> Result {
        let discards = map == CL_MAP_WRITE_INVALIDATE_REGION;
        ensure(
            discards || map & !(CL_MAP_READ | CL_MAP_WRITE) == 0,
            CL_INVALID_VALUE,
        )?;
        let (reads, writes) = (map & CL_MAP_READ != 0, discards || map & CL_MAP_WRITE != 0);
        ensure(
            (!reads || self.host_reads()) && (!writes || self.host_writes()),
            CL_INVALID_OPERATION,
        )
    }
}
