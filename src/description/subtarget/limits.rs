//! AMDIL's limits and resource ids.

use super::Subtarget;
use crate::description::device::Capabilities;

/// Something that AMDIL addresses by an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Resource {
    /// The raw UAV.
    RawUav,
    /// The arena UAV.
    ArenaUav,
    /// Local memory.
    Lds,
    /// Region memory.
    Gds,
    /// Private memory.
    Scratch,
    /// Constant memory.
    Constant,
    /// Global memory.
    Global,
}

impl Resource {
    /// Every value, in AMDIL's order.
    pub const ALL: &'static [Self] = &[
        Self::RawUav,
        Self::ArenaUav,
        Self::Lds,
        Self::Gds,
        Self::Scratch,
        Self::Constant,
        Self::Global,
    ];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::RawUav => "raw_uav",
            Self::ArenaUav => "arena_uav",
            Self::Lds => "lds",
            Self::Gds => "gds",
            Self::Scratch => "scratch",
            Self::Constant => "constant",
            Self::Global => "global",
        }
    }
}

impl Subtarget {
    fn if_hardware(&self, memory: Capabilities, value: u32) -> u32 {
        if self.hardware.contains(memory) {
            value
        } else {
            0
        }
    }

    /// Bytes of LDS; 0 unless local memory is in hardware. What a kernel can use through Mesa is
    /// [`Chip::local_memory_per_group`](crate::Chip::local_memory_per_group).
    pub fn max_lds_size(&self) -> u32 {
        self.if_hardware(Capabilities::LOCAL_MEM, self.class().lds_bytes)
    }

    /// Bytes of GDS; 0 unless region memory is in hardware.
    pub fn max_gds_size(&self) -> u32 {
        self.if_hardware(Capabilities::REGION_MEM, self.class().gds_bytes)
    }

    /// Bytes in a constant buffer; 0 unless constant memory is in hardware.
    pub fn max_cb_size(&self) -> u32 {
        self.if_hardware(
            Capabilities::CONSTANT_MEM,
            self.class().constant_buffer_bytes,
        )
    }

    /// The number of constant buffers; 0 unless constant memory is in hardware.
    pub fn max_num_cbs(&self) -> u32 {
        self.if_hardware(Capabilities::CONSTANT_MEM, self.class().constant_buffers)
    }

    /// AMDIL's scratch memory size in bytes. The limit for kernels compiled by this library is
    /// [`Limit::PrivateMemory`](crate::Limit::PrivateMemory).
    pub fn max_scratch_size(&self) -> u32 {
        self.class().scratch_bytes
    }

    /// The number of unordered-access views.
    pub fn max_num_uavs(&self) -> u32 {
        self.class().uavs
    }

    /// The alignment of the stack in bytes.
    pub fn stack_alignment(&self) -> u32 {
        self.class().stack_alignment
    }

    /// The id of a resource. There is no GDS before Evergreen.
    pub fn resource_id(&self, resource: Resource) -> Option<u32> {
        let class = self.class();
        let memory = |kind| {
            if self.hardware.contains(kind) {
                class.dedicated_id
            } else {
                class.arena_uav_id
            }
        };
        Some(match resource {
            Resource::RawUav | Resource::Constant if self.request.cal >= class.raw_uav_moved_in => {
                class.raw_uav_id
            }
            Resource::RawUav | Resource::Constant => class.old_raw_uav_id,
            Resource::ArenaUav | Resource::Global => class.arena_uav_id,
            Resource::Lds => memory(Capabilities::LOCAL_MEM),
            Resource::Gds if class.gds_bytes == 0 => return None,
            Resource::Gds => memory(Capabilities::REGION_MEM),
            Resource::Scratch => memory(Capabilities::PRIVATE_MEM),
        })
    }
}
