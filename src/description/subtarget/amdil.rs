//! AMDIL's answers: capabilities, limits and resource ids.

use super::{NEWEST_CAL, Subtarget};
use crate::description::device::amdil_class::LegacyName;
use crate::description::device::{
    AmdilGeneration, Capabilities, Capability, ExecutionMode, Feature,
};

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

/// # AMDIL
///
/// What AMD's back end of 2012 answered. These serve a port of it, and say little about what compiles today.
impl Subtarget {
    /// How AMDIL provided a capability; for a set, the weakest mode of its members. For what compiles
    /// today, use [`support`](Self::support).
    pub fn mode(&self, capability: impl Into<Capabilities>) -> ExecutionMode {
        let wanted = capability.into();
        if self.hardware.contains(wanted) {
            ExecutionMode::Hardware
        } else if self.supported().contains(wanted) {
            ExecutionMode::Software
        } else {
            ExecutionMode::Unsupported
        }
    }

    /// The capabilities for which AMDIL used the hardware. For this library's compiler, use
    /// [`support`](Self::support).
    pub fn hardware(&self) -> Capabilities {
        self.hardware
    }

    /// The capabilities that AMDIL emulated. For this library's compiler, use [`support`](Self::support).
    pub fn software(&self) -> Capabilities {
        self.software
    }

    /// The capabilities that AMDIL had in either mode. For this library's compiler use
    /// [`support`](Self::support), and for stock LLVM [`abilities`](Self::abilities).
    pub fn supported(&self) -> Capabilities {
        self.hardware | self.software
    }

    /// Those of `required` that are not [`supported`](Self::supported).
    pub fn missing(&self, required: impl Into<Capabilities>) -> Capabilities {
        required.into() - self.supported()
    }

    /// Whether a feature that overrides the capability is on, whether or not it took effect.
    pub fn is_override(&self, capability: Capability) -> bool {
        self.features()
            .any(|feature| feature.data().overrides == Some(capability))
    }

    /// The name of the AMDIL device class whose rules it follows.
    pub fn device_class(&self) -> &'static str {
        self.class().name
    }

    /// The generation as AMDIL names it. For the silicon's, use [`Chip::generation`](crate::Chip::generation).
    pub fn generation(&self) -> AmdilGeneration {
        self.class().generation
    }

    /// AMDIL's `OCL_DEVICE_*` bit, or 0 for a chip that has none.
    pub fn device_flag(&self) -> u32 {
        match self.silicon() {
            Some(chip) => chip.data().device_flag,
            None => LegacyName::matching(&self.name).device_flag,
        }
    }

    /// One dimension of the default size, 1 past the third. Use
    /// [`default_work_group_size`](Self::default_work_group_size) unless this is a legacy subtarget, where
    /// it can exceed `u32`.
    pub fn default_size(&self, dimension: usize) -> u64 {
        self.request.size.get(dimension).copied().unwrap_or(1)
    }

    /// The CAL driver version from `+cal`. Without one, every version check passes.
    pub fn cal_version(&self) -> Option<u32> {
        Some(self.request.cal).filter(|&version| version != NEWEST_CAL)
    }

    /// Whether `+DumpCode` is on, as [`has_feature`](Self::has_feature) also tells.
    pub fn dump_code(&self) -> bool {
        self.has_feature(Feature::DumpCode)
    }

    /// Whether it came from [`legacy`](Self::legacy).
    pub fn is_legacy(&self) -> bool {
        self.legacy
    }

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

    /// The number of unordered-access views. For the slots that Mesa binds, use [`abi`](Self::abi).
    pub fn max_num_uavs(&self) -> u32 {
        self.class().uavs
    }

    /// AMDIL's alignment of the stack in bytes. LLVM's is in its [`data_layout`](Self::data_layout).
    pub fn stack_alignment(&self) -> u32 {
        self.class().stack_alignment
    }

    /// AMDIL's id of a resource. There is no GDS before Evergreen. For the slots that Mesa binds, use
    /// [`abi`](Self::abi).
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
