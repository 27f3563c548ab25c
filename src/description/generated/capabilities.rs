// Written by scripts/regenerate from td/. Do not edit.

use crate::description::device::capability::CapabilityData;

/// Something a device does in hardware, in software or not at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Capability {
    /// Arithmetic on 16-bit floats.
    HalfOps,
    /// Arithmetic on 64-bit floats.
    DoubleOps,
    /// Arithmetic on 8-bit integers.
    ByteOps,
    /// Arithmetic on 16-bit integers.
    ShortOps,
    /// Arithmetic on 64-bit integers.
    LongOps,
    /// Reading and writing OpenCL images.
    Images,
    /// Writing a single byte to global memory.
    ByteStores,
    /// The constant address space; hardware means real constant buffers.
    ConstantMem,
    /// Memory shared by a work-group; hardware means the LDS.
    LocalMem,
    /// Per-work-item stack memory; hardware means the scratch buffer.
    PrivateMem,
    /// Memory shared by the whole device; hardware means the GDS.
    RegionMem,
    /// Fused multiply-add.
    Fma,
    /// Giving each pointer its own arena segment (UAV ids 12 to 1023).
    ArenaSegment,
    /// Giving each pointer its own UAV (ids 0 to 7).
    MultiUav,
    /// Placeholder; never set.
    Reserved0,
    /// Kernel pointer arguments are taken not to overlap, so loads may be cached.
    NoAlias,
    /// Signed 24-bit multiply and multiply-add.
    Signed24BitOps,
    /// Exists only as an override; no device ever reports it.
    Debug,
    /// Cached reads of global memory.
    CachedMem,
    /// Finding and dropping redundant barriers.
    BarrierDetect,
    /// Placeholder; never set.
    Reserved1,
    /// Byte-sized LDS accesses.
    ByteLdsOps,
    /// Vector-sized accesses to the arena UAV.
    ArenaVectors,
    /// The timer register.
    TmrReg,
    /// Function inlining is turned off.
    NoInline,
    /// The compiler expands library macros itself instead of leaving them to the driver.
    MacroDb,
    /// 64-bit integer division and remainder.
    Hw64BitDivMod,
    /// The byte-addressed arena UAV.
    ArenaUav,
    /// Private memory kept in a UAV; never set.
    PrivateUav,
}

impl Capability {
    /// Every value.
    pub const ALL: &'static [Self] = &[
        Self::HalfOps,
        Self::DoubleOps,
        Self::ByteOps,
        Self::ShortOps,
        Self::LongOps,
        Self::Images,
        Self::ByteStores,
        Self::ConstantMem,
        Self::LocalMem,
        Self::PrivateMem,
        Self::RegionMem,
        Self::Fma,
        Self::ArenaSegment,
        Self::MultiUav,
        Self::Reserved0,
        Self::NoAlias,
        Self::Signed24BitOps,
        Self::Debug,
        Self::CachedMem,
        Self::BarrierDetect,
        Self::Reserved1,
        Self::ByteLdsOps,
        Self::ArenaVectors,
        Self::TmrReg,
        Self::NoInline,
        Self::MacroDb,
        Self::Hw64BitDivMod,
        Self::ArenaUav,
        Self::PrivateUav,
    ];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::HalfOps => "half_ops",
            Self::DoubleOps => "double_ops",
            Self::ByteOps => "byte_ops",
            Self::ShortOps => "short_ops",
            Self::LongOps => "long_ops",
            Self::Images => "images",
            Self::ByteStores => "byte_stores",
            Self::ConstantMem => "constant_mem",
            Self::LocalMem => "local_mem",
            Self::PrivateMem => "private_mem",
            Self::RegionMem => "region_mem",
            Self::Fma => "fma",
            Self::ArenaSegment => "arena_segment",
            Self::MultiUav => "multi_uav",
            Self::Reserved0 => "reserved0",
            Self::NoAlias => "no_alias",
            Self::Signed24BitOps => "signed_24bit_ops",
            Self::Debug => "debug",
            Self::CachedMem => "cached_mem",
            Self::BarrierDetect => "barrier_detect",
            Self::Reserved1 => "reserved1",
            Self::ByteLdsOps => "byte_lds_ops",
            Self::ArenaVectors => "arena_vectors",
            Self::TmrReg => "tmr_reg",
            Self::NoInline => "no_inline",
            Self::MacroDb => "macro_db",
            Self::Hw64BitDivMod => "hw_64bit_div_mod",
            Self::ArenaUav => "arena_uav",
            Self::PrivateUav => "private_uav",
        }
    }

    /// What it is, in a sentence.
    pub const fn description(self) -> &'static str {
        match self {
            Self::HalfOps => "Arithmetic on 16-bit floats.",
            Self::DoubleOps => "Arithmetic on 64-bit floats.",
            Self::ByteOps => "Arithmetic on 8-bit integers.",
            Self::ShortOps => "Arithmetic on 16-bit integers.",
            Self::LongOps => "Arithmetic on 64-bit integers.",
            Self::Images => "Reading and writing OpenCL images.",
            Self::ByteStores => "Writing a single byte to global memory.",
            Self::ConstantMem => {
                "The constant address space; hardware means real constant buffers."
            }
            Self::LocalMem => "Memory shared by a work-group; hardware means the LDS.",
            Self::PrivateMem => "Per-work-item stack memory; hardware means the scratch buffer.",
            Self::RegionMem => "Memory shared by the whole device; hardware means the GDS.",
            Self::Fma => "Fused multiply-add.",
            Self::ArenaSegment => "Giving each pointer its own arena segment (UAV ids 12 to 1023).",
            Self::MultiUav => "Giving each pointer its own UAV (ids 0 to 7).",
            Self::Reserved0 => "Placeholder; never set.",
            Self::NoAlias => {
                "Kernel pointer arguments are taken not to overlap, so loads may be cached."
            }
            Self::Signed24BitOps => "Signed 24-bit multiply and multiply-add.",
            Self::Debug => "Exists only as an override; no device ever reports it.",
            Self::CachedMem => "Cached reads of global memory.",
            Self::BarrierDetect => "Finding and dropping redundant barriers.",
            Self::Reserved1 => "Placeholder; never set.",
            Self::ByteLdsOps => "Byte-sized LDS accesses.",
            Self::ArenaVectors => "Vector-sized accesses to the arena UAV.",
            Self::TmrReg => "The timer register.",
            Self::NoInline => "Function inlining is turned off.",
            Self::MacroDb => {
                "The compiler expands library macros itself instead of leaving them to the driver."
            }
            Self::Hw64BitDivMod => "64-bit integer division and remainder.",
            Self::ArenaUav => "The byte-addressed arena UAV.",
            Self::PrivateUav => "Private memory kept in a UAV; never set.",
        }
    }
}

bitflags::bitflags! {
    /// A set of [`Capability`] values.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Capabilities: u32 {
        /// Arithmetic on 16-bit floats.
        const HALF_OPS = 1 << 0;
        /// Arithmetic on 64-bit floats.
        const DOUBLE_OPS = 1 << 1;
        /// Arithmetic on 8-bit integers.
        const BYTE_OPS = 1 << 2;
        /// Arithmetic on 16-bit integers.
        const SHORT_OPS = 1 << 3;
        /// Arithmetic on 64-bit integers.
        const LONG_OPS = 1 << 4;
        /// Reading and writing OpenCL images.
        const IMAGES = 1 << 5;
        /// Writing a single byte to global memory.
        const BYTE_STORES = 1 << 6;
        /// The constant address space; hardware means real constant buffers.
        const CONSTANT_MEM = 1 << 7;
        /// Memory shared by a work-group; hardware means the LDS.
        const LOCAL_MEM = 1 << 8;
        /// Per-work-item stack memory; hardware means the scratch buffer.
        const PRIVATE_MEM = 1 << 9;
        /// Memory shared by the whole device; hardware means the GDS.
        const REGION_MEM = 1 << 10;
        /// Fused multiply-add.
        const FMA = 1 << 11;
        /// Giving each pointer its own arena segment (UAV ids 12 to 1023).
        const ARENA_SEGMENT = 1 << 12;
        /// Giving each pointer its own UAV (ids 0 to 7).
        const MULTI_UAV = 1 << 13;
        /// Placeholder; never set.
        const RESERVED0 = 1 << 14;
        /// Kernel pointer arguments are taken not to overlap, so loads may be cached.
        const NO_ALIAS = 1 << 15;
        /// Signed 24-bit multiply and multiply-add.
        const SIGNED_24BIT_OPS = 1 << 16;
        /// Exists only as an override; no device ever reports it.
        const DEBUG = 1 << 17;
        /// Cached reads of global memory.
        const CACHED_MEM = 1 << 18;
        /// Finding and dropping redundant barriers.
        const BARRIER_DETECT = 1 << 19;
        /// Placeholder; never set.
        const RESERVED1 = 1 << 20;
        /// Byte-sized LDS accesses.
        const BYTE_LDS_OPS = 1 << 21;
        /// Vector-sized accesses to the arena UAV.
        const ARENA_VECTORS = 1 << 22;
        /// The timer register.
        const TMR_REG = 1 << 23;
        /// Function inlining is turned off.
        const NO_INLINE = 1 << 24;
        /// The compiler expands library macros itself instead of leaving them to the driver.
        const MACRO_DB = 1 << 25;
        /// 64-bit integer division and remainder.
        const HW_64BIT_DIV_MOD = 1 << 26;
        /// The byte-addressed arena UAV.
        const ARENA_UAV = 1 << 27;
        /// Private memory kept in a UAV; never set.
        const PRIVATE_UAV = 1 << 28;
    }
}

pub(crate) static CAPABILITIES: [CapabilityData; 29] = [
    CapabilityData { id: 1, flag_bit: 0 },
    CapabilityData { id: 2, flag_bit: 1 },
    CapabilityData { id: 3, flag_bit: 2 },
    CapabilityData { id: 4, flag_bit: 3 },
    CapabilityData { id: 5, flag_bit: 4 },
    CapabilityData { id: 6, flag_bit: 5 },
    CapabilityData { id: 7, flag_bit: 6 },
    CapabilityData { id: 8, flag_bit: 7 },
    CapabilityData { id: 9, flag_bit: 8 },
    CapabilityData {
        id: 10,
        flag_bit: 9,
    },
    CapabilityData {
        id: 11,
        flag_bit: 10,
    },
    CapabilityData {
        id: 12,
        flag_bit: 11,
    },
    CapabilityData {
        id: 13,
        flag_bit: 12,
    },
    CapabilityData {
        id: 14,
        flag_bit: 13,
    },
    CapabilityData {
        id: 15,
        flag_bit: 14,
    },
    CapabilityData {
        id: 16,
        flag_bit: 15,
    },
    CapabilityData {
        id: 17,
        flag_bit: 16,
    },
    CapabilityData {
        id: 18,
        flag_bit: 17,
    },
    CapabilityData {
        id: 19,
        flag_bit: 18,
    },
    CapabilityData {
        id: 20,
        flag_bit: 19,
    },
    CapabilityData {
        id: 21,
        flag_bit: 20,
    },
    CapabilityData {
        id: 22,
        flag_bit: 21,
    },
    CapabilityData {
        id: 23,
        flag_bit: 22,
    },
    CapabilityData {
        id: 24,
        flag_bit: 23,
    },
    CapabilityData {
        id: 25,
        flag_bit: 24,
    },
    CapabilityData {
        id: 26,
        flag_bit: 25,
    },
    CapabilityData {
        id: 27,
        flag_bit: 26,
    },
    CapabilityData {
        id: 28,
        flag_bit: 27,
    },
    CapabilityData {
        id: 29,
        flag_bit: 28,
    },
];
