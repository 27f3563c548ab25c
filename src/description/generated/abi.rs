// Written by scripts/regenerate from td/. Do not edit.

#![cfg_attr(not(feature = "_llvm"), allow(dead_code))]

use super::layouts::AddressSpace;
use super::llvm::Encoding;
use crate::description::abi::arguments::LaunchField;
use crate::description::abi::convention::{
    AllOnesNull, Binding, Convention, ProgramRegister, RelocationRule,
};
use crate::description::abi::entry::EntryRule;
use crate::description::abi::stated::StatedBits;
use crate::description::abi::types::{ScalarData, Stored};

/// A scalar type of OpenCL C.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ScalarType {
    /// A truth value, which OpenCL C passes only within a struct.
    Bool,
    /// A signed integer of 8 bits.
    Char,
    /// An unsigned integer of 8 bits.
    Uchar,
    /// A signed integer of 16 bits.
    Short,
    /// An unsigned integer of 16 bits.
    Ushort,
    /// A signed integer of 32 bits.
    Int,
    /// An unsigned integer of 32 bits.
    Uint,
    /// A signed integer of 64 bits.
    Long,
    /// An unsigned integer of 64 bits.
    Ulong,
    /// A float of 16 bits.
    Half,
    /// A float of 32 bits.
    Float,
    /// A float of 64 bits.
    Double,
}

impl ScalarType {
    /// Every value.
    pub const ALL: &'static [Self] = &[
        Self::Bool,
        Self::Char,
        Self::Uchar,
        Self::Short,
        Self::Ushort,
        Self::Int,
        Self::Uint,
        Self::Long,
        Self::Ulong,
        Self::Half,
        Self::Float,
        Self::Double,
    ];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Char => "char",
            Self::Uchar => "uchar",
            Self::Short => "short",
            Self::Ushort => "ushort",
            Self::Int => "int",
            Self::Uint => "uint",
            Self::Long => "long",
            Self::Ulong => "ulong",
            Self::Half => "half",
            Self::Float => "float",
            Self::Double => "double",
        }
    }

    /// What it is, in a sentence.
    pub const fn description(self) -> &'static str {
        match self {
            Self::Bool => "A truth value, which OpenCL C passes only within a struct.",
            Self::Char => "A signed integer of 8 bits.",
            Self::Uchar => "An unsigned integer of 8 bits.",
            Self::Short => "A signed integer of 16 bits.",
            Self::Ushort => "An unsigned integer of 16 bits.",
            Self::Int => "A signed integer of 32 bits.",
            Self::Uint => "An unsigned integer of 32 bits.",
            Self::Long => "A signed integer of 64 bits.",
            Self::Ulong => "An unsigned integer of 64 bits.",
            Self::Half => "A float of 16 bits.",
            Self::Float => "A float of 32 bits.",
            Self::Double => "A float of 64 bits.",
        }
    }
}

/// How an argument is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ArgumentKind {
    /// A scalar, vector or struct, copied into the buffer.
    Value,
    /// The address of a buffer in global memory.
    Global,
    /// The address of a buffer that is only read.
    Constant,
    /// An offset in the local memory that the launch adds.
    Local,
    /// The address of the buffer that holds an image.
    Image,
    /// A sampler, as a value of 32 bits.
    Sampler,
}

impl ArgumentKind {
    /// Every value.
    pub const ALL: &'static [Self] = &[
        Self::Value,
        Self::Global,
        Self::Constant,
        Self::Local,
        Self::Image,
        Self::Sampler,
    ];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Value => "value",
            Self::Global => "global",
            Self::Constant => "constant",
            Self::Local => "local",
            Self::Image => "image",
            Self::Sampler => "sampler",
        }
    }

    /// What it is, in a sentence.
    pub const fn description(self) -> &'static str {
        match self {
            Self::Value => "A scalar, vector or struct, copied into the buffer.",
            Self::Global => "The address of a buffer in global memory.",
            Self::Constant => "The address of a buffer that is only read.",
            Self::Local => "An offset in the local memory that the launch adds.",
            Self::Image => "The address of the buffer that holds an image.",
            Self::Sampler => "A sampler, as a value of 32 bits.",
        }
    }
}

/// Something that a kernel takes from its runtime, and Mesa's Clover does not give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Need {
    /// Variables of the program in global memory, which the runtime must allocate.
    WritableData,
    /// The addresses at which generic pointers reach local and private memory.
    Apertures,
    /// Implicit arguments that only an HSA runtime passes.
    HiddenArguments,
    /// The address of an HSA queue.
    Queue,
    /// The number of the launch in its HSA queue.
    DispatchId,
    /// Global memory that is bound so that reads go past the cache.
    UncachedReads,
    /// A word for each work-item on the chip, to which global atomics write the old value.
    ReturnBuffer,
    /// A ring of scratch memory, for private arrays and values that the registers cannot hold.
    ScratchRing,
    /// Buffers none of which lies at address 0, so that a null argument can be told from them.
    NonzeroAddresses,
    /// The addresses of buffers within an argument that is passed by value.
    EmbeddedPointers,
}

impl Need {
    /// Every value.
    pub const ALL: &'static [Self] = &[
        Self::WritableData,
        Self::Apertures,
        Self::HiddenArguments,
        Self::Queue,
        Self::DispatchId,
        Self::UncachedReads,
        Self::ReturnBuffer,
        Self::ScratchRing,
        Self::NonzeroAddresses,
        Self::EmbeddedPointers,
    ];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::WritableData => "writable_data",
            Self::Apertures => "apertures",
            Self::HiddenArguments => "hidden_arguments",
            Self::Queue => "queue",
            Self::DispatchId => "dispatch_id",
            Self::UncachedReads => "uncached_reads",
            Self::ReturnBuffer => "return_buffer",
            Self::ScratchRing => "scratch_ring",
            Self::NonzeroAddresses => "nonzero_addresses",
            Self::EmbeddedPointers => "embedded_pointers",
        }
    }

    /// What it is, in a sentence.
    pub const fn description(self) -> &'static str {
        match self {
            Self::WritableData => {
                "Variables of the program in global memory, which the runtime must allocate."
            }
            Self::Apertures => {
                "The addresses at which generic pointers reach local and private memory."
            }
            Self::HiddenArguments => "Implicit arguments that only an HSA runtime passes.",
            Self::Queue => "The address of an HSA queue.",
            Self::DispatchId => "The number of the launch in its HSA queue.",
            Self::UncachedReads => "Global memory that is bound so that reads go past the cache.",
            Self::ReturnBuffer => {
                "A word for each work-item on the chip, to which global atomics write the old value."
            }
            Self::ScratchRing => {
                "A ring of scratch memory, for private arrays and values that the registers cannot hold."
            }
            Self::NonzeroAddresses => {
                "Buffers none of which lies at address 0, so that a null argument can be told from them."
            }
            Self::EmbeddedPointers => {
                "The addresses of buffers within an argument that is passed by value."
            }
        }
    }
}

/// A figure of a launch that the driver passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LaunchValue {
    /// The work-groups along each dimension.
    GroupCount,
    /// The work-items along each dimension.
    GlobalSize,
    /// The work-items of a group along each dimension.
    LocalSize,
    /// The number of dimensions.
    Dimensions,
    /// The global id of the first work-item.
    GlobalOffset,
}

impl LaunchValue {
    /// Every value.
    pub const ALL: &'static [Self] = &[
        Self::GroupCount,
        Self::GlobalSize,
        Self::LocalSize,
        Self::Dimensions,
        Self::GlobalOffset,
    ];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::GroupCount => "group_count",
            Self::GlobalSize => "global_size",
            Self::LocalSize => "local_size",
            Self::Dimensions => "dimensions",
            Self::GlobalOffset => "global_offset",
        }
    }

    /// What it is, in a sentence.
    pub const fn description(self) -> &'static str {
        match self {
            Self::GroupCount => "The work-groups along each dimension.",
            Self::GlobalSize => "The work-items along each dimension.",
            Self::LocalSize => "The work-items of a group along each dimension.",
            Self::Dimensions => "The number of dimensions.",
            Self::GlobalOffset => "The global id of the first work-item.",
        }
    }
}

/// A buffer that the driver binds on TeraScale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BoundBuffer {
    /// The argument buffer.
    Arguments,
    /// One pool that holds every global and constant buffer; a pointer is an offset in it.
    GlobalPool,
    /// The section .text, for the tables that lie in it.
    Code,
    /// The return buffer of the pool's RAT, read past the cache. Clover binds none.
    Returns,
}

impl BoundBuffer {
    /// Every value.
    pub const ALL: &'static [Self] =
        &[Self::Arguments, Self::GlobalPool, Self::Code, Self::Returns];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Arguments => "arguments",
            Self::GlobalPool => "global_pool",
            Self::Code => "code",
            Self::Returns => "returns",
        }
    }

    /// What it is, in a sentence.
    pub const fn description(self) -> &'static str {
        match self {
            Self::Arguments => "The argument buffer.",
            Self::GlobalPool => {
                "One pool that holds every global and constant buffer; a pointer is an offset in it."
            }
            Self::Code => "The section .text, for the tables that lie in it.",
            Self::Returns => {
                "The return buffer of the pool's RAT, read past the cache. Clover binds none."
            }
        }
    }
}

/// A way in which TeraScale code reaches memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BufferSlot {
    /// Read through the constant cache.
    ConstantBuffer,
    /// Read by fetch instructions.
    FetchBuffer,
    /// A random access target, for writes and atomics.
    Rat,
}

impl BufferSlot {
    /// Every value.
    pub const ALL: &'static [Self] = &[Self::ConstantBuffer, Self::FetchBuffer, Self::Rat];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::ConstantBuffer => "constant_buffer",
            Self::FetchBuffer => "fetch_buffer",
            Self::Rat => "rat",
        }
    }

    /// What it is, in a sentence.
    pub const fn description(self) -> &'static str {
        match self {
            Self::ConstantBuffer => "Read through the constant cache.",
            Self::FetchBuffer => "Read by fetch instructions.",
            Self::Rat => "A random access target, for writes and atomics.",
        }
    }
}

/// What a register holds when a kernel starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EntryValue {
    /// The buffer descriptor of scratch memory; valid only if the kernel states some.
    ScratchDescriptor,
    /// The address of the dispatch packet.
    DispatchPacket,
    /// The address of an HSA queue.
    Queue,
    /// The address of the argument buffer.
    Arguments,
    /// The number of the launch in its HSA queue.
    DispatchId,
    /// Where generic pointers find scratch memory.
    FlatScratch,
    /// The bytes of a work-item's scratch memory.
    PrivateSize,
    /// The work-groups along dimension 0.
    GroupCountX,
    /// The work-groups along dimension 1.
    GroupCountY,
    /// The work-groups along dimension 2.
    GroupCountZ,
    /// The group's index along dimension 0.
    GroupIdX,
    /// The group's index along dimension 1.
    GroupIdY,
    /// The group's index along dimension 2.
    GroupIdZ,
    /// The wave's place in its group.
    GroupInfo,
    /// The wave's byte offset in scratch memory.
    ScratchOffset,
    /// The work-item's index along dimension 0.
    LocalIdX,
    /// The work-item's index along dimension 1.
    LocalIdY,
    /// The work-item's index along dimension 2.
    LocalIdZ,
}

impl EntryValue {
    /// Every value.
    pub const ALL: &'static [Self] = &[
        Self::ScratchDescriptor,
        Self::DispatchPacket,
        Self::Queue,
        Self::Arguments,
        Self::DispatchId,
        Self::FlatScratch,
        Self::PrivateSize,
        Self::GroupCountX,
        Self::GroupCountY,
        Self::GroupCountZ,
        Self::GroupIdX,
        Self::GroupIdY,
        Self::GroupIdZ,
        Self::GroupInfo,
        Self::ScratchOffset,
        Self::LocalIdX,
        Self::LocalIdY,
        Self::LocalIdZ,
    ];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::ScratchDescriptor => "scratch_descriptor",
            Self::DispatchPacket => "dispatch_packet",
            Self::Queue => "queue",
            Self::Arguments => "arguments",
            Self::DispatchId => "dispatch_id",
            Self::FlatScratch => "flat_scratch",
            Self::PrivateSize => "private_size",
            Self::GroupCountX => "group_count_x",
            Self::GroupCountY => "group_count_y",
            Self::GroupCountZ => "group_count_z",
            Self::GroupIdX => "group_id_x",
            Self::GroupIdY => "group_id_y",
            Self::GroupIdZ => "group_id_z",
            Self::GroupInfo => "group_info",
            Self::ScratchOffset => "scratch_offset",
            Self::LocalIdX => "local_id_x",
            Self::LocalIdY => "local_id_y",
            Self::LocalIdZ => "local_id_z",
        }
    }

    /// What it is, in a sentence.
    pub const fn description(self) -> &'static str {
        match self {
            Self::ScratchDescriptor => {
                "The buffer descriptor of scratch memory; valid only if the kernel states some."
            }
            Self::DispatchPacket => "The address of the dispatch packet.",
            Self::Queue => "The address of an HSA queue.",
            Self::Arguments => "The address of the argument buffer.",
            Self::DispatchId => "The number of the launch in its HSA queue.",
            Self::FlatScratch => "Where generic pointers find scratch memory.",
            Self::PrivateSize => "The bytes of a work-item's scratch memory.",
            Self::GroupCountX => "The work-groups along dimension 0.",
            Self::GroupCountY => "The work-groups along dimension 1.",
            Self::GroupCountZ => "The work-groups along dimension 2.",
            Self::GroupIdX => "The group's index along dimension 0.",
            Self::GroupIdY => "The group's index along dimension 1.",
            Self::GroupIdZ => "The group's index along dimension 2.",
            Self::GroupInfo => "The wave's place in its group.",
            Self::ScratchOffset => "The wave's byte offset in scratch memory.",
            Self::LocalIdX => "The work-item's index along dimension 0.",
            Self::LocalIdY => "The work-item's index along dimension 1.",
            Self::LocalIdZ => "The work-item's index along dimension 2.",
        }
    }
}

/// A kind of register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RegisterBank {
    /// TeraScale's registers of four channels.
    Gpr,
    /// GCN's scalar registers, which a wave shares.
    Sgpr,
    /// GCN's vector registers.
    Vgpr,
}

impl RegisterBank {
    /// Every value.
    pub const ALL: &'static [Self] = &[Self::Gpr, Self::Sgpr, Self::Vgpr];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Gpr => "gpr",
            Self::Sgpr => "sgpr",
            Self::Vgpr => "vgpr",
        }
    }

    /// What it is, in a sentence.
    pub const fn description(self) -> &'static str {
        match self {
            Self::Gpr => "TeraScale's registers of four channels.",
            Self::Sgpr => "GCN's scalar registers, which a wave shares.",
            Self::Vgpr => "GCN's vector registers.",
        }
    }
}

pub(crate) static SCALARS: [ScalarData; 12] = [
    ScalarData { bytes: 1 },
    ScalarData { bytes: 1 },
    ScalarData { bytes: 1 },
    ScalarData { bytes: 2 },
    ScalarData { bytes: 2 },
    ScalarData { bytes: 4 },
    ScalarData { bytes: 4 },
    ScalarData { bytes: 8 },
    ScalarData { bytes: 8 },
    ScalarData { bytes: 2 },
    ScalarData { bytes: 4 },
    ScalarData { bytes: 8 },
];

pub(crate) static KINDS: [Stored; 6] = [
    Stored { stored: 0 },
    Stored { stored: 1 },
    Stored { stored: 2 },
    Stored { stored: 3 },
    Stored { stored: 4 },
    Stored { stored: 5 },
];

pub(crate) static NEEDS: [Stored; 10] = [
    Stored { stored: 0 },
    Stored { stored: 1 },
    Stored { stored: 2 },
    Stored { stored: 3 },
    Stored { stored: 4 },
    Stored { stored: 5 },
    Stored { stored: 6 },
    Stored { stored: 7 },
    Stored { stored: 8 },
    Stored { stored: 9 },
];

pub(crate) static ALL_ONES_NULLS: [AllOnesNull; 3] = [
    AllOnesNull {
        space: AddressSpace::Local,
    },
    AllOnesNull {
        space: AddressSpace::Private,
    },
    AllOnesNull {
        space: AddressSpace::Region,
    },
];

pub(crate) static CONVENTIONS: [Convention; 2] = [
    Convention {
        encodings: &[
            Encoding::R600,
            Encoding::R700,
            Encoding::Evergreen,
            Encoding::Cayman,
        ],
        driverless: &[Encoding::R600, Encoding::R700],
        prefix: &[
            LaunchField {
                value: LaunchValue::GroupCount,
                offset: 0,
                width: 4,
                count: 3,
            },
            LaunchField {
                value: LaunchValue::GlobalSize,
                offset: 12,
                width: 4,
                count: 3,
            },
            LaunchField {
                value: LaunchValue::LocalSize,
                offset: 24,
                width: 4,
                count: 3,
            },
        ],
        suffix: &[
            LaunchField {
                value: LaunchValue::Dimensions,
                offset: 0,
                width: 4,
                count: 1,
            },
            LaunchField {
                value: LaunchValue::GlobalOffset,
                offset: 4,
                width: 4,
                count: 3,
            },
        ],
        suffix_alignment: 4,
        address_bytes: 4,
        local_offset_bytes: 4,
        sampler_bytes: 4,
        printf_buffer_bytes: 1048576,
        dispatch_packet: &[],
        dispatch_packet_bytes: 0,
        bindings: &[
            Binding {
                slot: BufferSlot::ConstantBuffer,
                index: 0,
                buffer: BoundBuffer::Arguments,
                stride: 16,
            },
            Binding {
                slot: BufferSlot::FetchBuffer,
                index: 0,
                buffer: BoundBuffer::Arguments,
                stride: 16,
            },
            Binding {
                slot: BufferSlot::FetchBuffer,
                index: 1,
                buffer: BoundBuffer::GlobalPool,
                stride: 1,
            },
            Binding {
                slot: BufferSlot::FetchBuffer,
                index: 2,
                buffer: BoundBuffer::Code,
                stride: 1,
            },
            Binding {
                slot: BufferSlot::FetchBuffer,
                index: 3,
                buffer: BoundBuffer::Arguments,
                stride: 1,
            },
            Binding {
                slot: BufferSlot::Rat,
                index: 0,
                buffer: BoundBuffer::GlobalPool,
                stride: 4,
            },
        ],
        needed_bindings: &[Binding {
            slot: BufferSlot::FetchBuffer,
            index: 4,
            buffer: BoundBuffer::Returns,
            stride: 1,
        }],
        entry: &[
            EntryRule {
                value: EntryValue::LocalIdX,
                bank: RegisterBank::Gpr,
                words: 1,
                fixed: Some(0),
                enable: None,
                enabled_from: 1,
                from_driver: false,
                supplied: true,
            },
            EntryRule {
                value: EntryValue::LocalIdY,
                bank: RegisterBank::Gpr,
                words: 1,
                fixed: Some(1),
                enable: None,
                enabled_from: 1,
                from_driver: false,
                supplied: true,
            },
            EntryRule {
                value: EntryValue::LocalIdZ,
                bank: RegisterBank::Gpr,
                words: 1,
                fixed: Some(2),
                enable: None,
                enabled_from: 1,
                from_driver: false,
                supplied: true,
            },
            EntryRule {
                value: EntryValue::GroupIdX,
                bank: RegisterBank::Gpr,
                words: 1,
                fixed: Some(4),
                enable: None,
                enabled_from: 1,
                from_driver: false,
                supplied: true,
            },
            EntryRule {
                value: EntryValue::GroupIdY,
                bank: RegisterBank::Gpr,
                words: 1,
                fixed: Some(5),
                enable: None,
                enabled_from: 1,
                from_driver: false,
                supplied: true,
            },
            EntryRule {
                value: EntryValue::GroupIdZ,
                bank: RegisterBank::Gpr,
                words: 1,
                fixed: Some(6),
                enable: None,
                enabled_from: 1,
                from_driver: false,
                supplied: true,
            },
        ],
        buffer_at_null: true,
        first_kernel_is_floor: true,
        max_private_bytes: 0,
        max_ring_bytes: 65536,
        default_stack_bytes: 0,
        registers: &[
            ProgramRegister {
                name: "SQ_PGM_RESOURCES_LS",
                address: 0x288d4,
                begins_record: true,
            },
            ProgramRegister {
                name: "SQ_LDS_ALLOC",
                address: 0x288e8,
                begins_record: false,
            },
            ProgramRegister {
                name: "SQ_LSTMP_RING_ITEMSIZE",
                address: 0x28830,
                begins_record: false,
            },
            ProgramRegister {
                name: "DB_SHADER_CONTROL",
                address: 0x2880c,
                begins_record: false,
            },
            ProgramRegister {
                name: "SQ_PGM_RESOURCES_GS",
                address: 0x28878,
                begins_record: true,
            },
            ProgramRegister {
                name: "SQ_PGM_RESOURCES_PS",
                address: 0x28844,
                begins_record: true,
            },
            ProgramRegister {
                name: "SQ_PGM_RESOURCES_VS",
                address: 0x28860,
                begins_record: true,
            },
            ProgramRegister {
                name: "SQ_PGM_RESOURCES_PS",
                address: 0x28850,
                begins_record: true,
            },
            ProgramRegister {
                name: "SQ_PGM_RESOURCES_VS",
                address: 0x28868,
                begins_record: true,
            },
            ProgramRegister {
                name: "SQ_PSTMP_RING_ITEMSIZE",
                address: 0x28914,
                begins_record: false,
            },
            ProgramRegister {
                name: "SQ_VSTMP_RING_ITEMSIZE",
                address: 0x28910,
                begins_record: false,
            },
            ProgramRegister {
                name: "SQ_PSTMP_RING_ITEMSIZE",
                address: 0x288bc,
                begins_record: false,
            },
            ProgramRegister {
                name: "SQ_VSTMP_RING_ITEMSIZE",
                address: 0x288b8,
                begins_record: false,
            },
        ],
        code_alignment: 256,
        header_bytes: 0,
        blank_header: &[],
        table_section: ".text",
        links: false,
        relocations: &[RelocationRule {
            kind: 6,
            bytes: 4,
            first: 0,
            relative: false,
        }],
        driver_symbols: &[],
        scratch_descriptor: &[],
    },
    Convention {
        encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
        driverless: &[],
        prefix: &[],
        suffix: &[
            LaunchField {
                value: LaunchValue::Dimensions,
                offset: 0,
                width: 4,
                count: 1,
            },
            LaunchField {
                value: LaunchValue::GlobalOffset,
                offset: 4,
                width: 4,
                count: 3,
            },
        ],
        suffix_alignment: 4,
        address_bytes: 8,
        local_offset_bytes: 4,
        sampler_bytes: 4,
        printf_buffer_bytes: 1048576,
        dispatch_packet: &[
            LaunchField {
                value: LaunchValue::LocalSize,
                offset: 4,
                width: 2,
                count: 3,
            },
            LaunchField {
                value: LaunchValue::GlobalSize,
                offset: 12,
                width: 4,
                count: 3,
            },
        ],
        dispatch_packet_bytes: 64,
        bindings: &[],
        needed_bindings: &[],
        entry: &[
            EntryRule {
                value: EntryValue::ScratchDescriptor,
                bank: RegisterBank::Sgpr,
                words: 4,
                fixed: None,
                enable: Some(StatedBits {
                    first: 0,
                    width: 1,
                    register: None,
                    header: Some(56),
                    descriptor: None,
                    key: None,
                }),
                enabled_from: 1,
                from_driver: true,
                supplied: true,
            },
            EntryRule {
                value: EntryValue::DispatchPacket,
                bank: RegisterBank::Sgpr,
                words: 2,
                fixed: None,
                enable: Some(StatedBits {
                    first: 1,
                    width: 1,
                    register: None,
                    header: Some(56),
                    descriptor: None,
                    key: None,
                }),
                enabled_from: 1,
                from_driver: true,
                supplied: true,
            },
            EntryRule {
                value: EntryValue::Queue,
                bank: RegisterBank::Sgpr,
                words: 2,
                fixed: None,
                enable: Some(StatedBits {
                    first: 2,
                    width: 1,
                    register: None,
                    header: Some(56),
                    descriptor: None,
                    key: None,
                }),
                enabled_from: 1,
                from_driver: true,
                supplied: false,
            },
            EntryRule {
                value: EntryValue::Arguments,
                bank: RegisterBank::Sgpr,
                words: 2,
                fixed: None,
                enable: Some(StatedBits {
                    first: 3,
                    width: 1,
                    register: None,
                    header: Some(56),
                    descriptor: None,
                    key: None,
                }),
                enabled_from: 1,
                from_driver: true,
                supplied: true,
            },
            EntryRule {
                value: EntryValue::DispatchId,
                bank: RegisterBank::Sgpr,
                words: 2,
                fixed: None,
                enable: Some(StatedBits {
                    first: 4,
                    width: 1,
                    register: None,
                    header: Some(56),
                    descriptor: None,
                    key: None,
                }),
                enabled_from: 1,
                from_driver: true,
                supplied: false,
            },
            EntryRule {
                value: EntryValue::FlatScratch,
                bank: RegisterBank::Sgpr,
                words: 2,
                fixed: None,
                enable: Some(StatedBits {
                    first: 5,
                    width: 1,
                    register: None,
                    header: Some(56),
                    descriptor: None,
                    key: None,
                }),
                enabled_from: 1,
                from_driver: true,
                supplied: false,
            },
            EntryRule {
                value: EntryValue::PrivateSize,
                bank: RegisterBank::Sgpr,
                words: 1,
                fixed: None,
                enable: Some(StatedBits {
                    first: 6,
                    width: 1,
                    register: None,
                    header: Some(56),
                    descriptor: None,
                    key: None,
                }),
                enabled_from: 1,
                from_driver: true,
                supplied: false,
            },
            EntryRule {
                value: EntryValue::GroupCountX,
                bank: RegisterBank::Sgpr,
                words: 1,
                fixed: None,
                enable: Some(StatedBits {
                    first: 7,
                    width: 1,
                    register: None,
                    header: Some(56),
                    descriptor: None,
                    key: None,
                }),
                enabled_from: 1,
                from_driver: true,
                supplied: true,
            },
            EntryRule {
                value: EntryValue::GroupCountY,
                bank: RegisterBank::Sgpr,
                words: 1,
                fixed: None,
                enable: Some(StatedBits {
                    first: 8,
                    width: 1,
                    register: None,
                    header: Some(56),
                    descriptor: None,
                    key: None,
                }),
                enabled_from: 1,
                from_driver: true,
                supplied: true,
            },
            EntryRule {
                value: EntryValue::GroupCountZ,
                bank: RegisterBank::Sgpr,
                words: 1,
                fixed: None,
                enable: Some(StatedBits {
                    first: 9,
                    width: 1,
                    register: None,
                    header: Some(56),
                    descriptor: None,
                    key: None,
                }),
                enabled_from: 1,
                from_driver: true,
                supplied: true,
            },
            EntryRule {
                value: EntryValue::GroupIdX,
                bank: RegisterBank::Sgpr,
                words: 1,
                fixed: None,
                enable: Some(StatedBits {
                    first: 7,
                    width: 1,
                    register: Some(0xb84c),
                    header: Some(52),
                    descriptor: Some(52),
                    key: None,
                }),
                enabled_from: 1,
                from_driver: false,
                supplied: true,
            },
            EntryRule {
                value: EntryValue::GroupIdY,
                bank: RegisterBank::Sgpr,
                words: 1,
                fixed: None,
                enable: Some(StatedBits {
                    first: 8,
                    width: 1,
                    register: Some(0xb84c),
                    header: Some(52),
                    descriptor: Some(52),
                    key: None,
                }),
                enabled_from: 1,
                from_driver: false,
                supplied: true,
            },
            EntryRule {
                value: EntryValue::GroupIdZ,
                bank: RegisterBank::Sgpr,
                words: 1,
                fixed: None,
                enable: Some(StatedBits {
                    first: 9,
                    width: 1,
                    register: Some(0xb84c),
                    header: Some(52),
                    descriptor: Some(52),
                    key: None,
                }),
                enabled_from: 1,
                from_driver: false,
                supplied: true,
            },
            EntryRule {
                value: EntryValue::GroupInfo,
                bank: RegisterBank::Sgpr,
                words: 1,
                fixed: None,
                enable: Some(StatedBits {
                    first: 10,
                    width: 1,
                    register: Some(0xb84c),
                    header: Some(52),
                    descriptor: Some(52),
                    key: None,
                }),
                enabled_from: 1,
                from_driver: false,
                supplied: true,
            },
            EntryRule {
                value: EntryValue::ScratchOffset,
                bank: RegisterBank::Sgpr,
                words: 1,
                fixed: None,
                enable: Some(StatedBits {
                    first: 0,
                    width: 1,
                    register: Some(0xb84c),
                    header: Some(52),
                    descriptor: Some(52),
                    key: None,
                }),
                enabled_from: 1,
                from_driver: false,
                supplied: true,
            },
            EntryRule {
                value: EntryValue::LocalIdX,
                bank: RegisterBank::Vgpr,
                words: 1,
                fixed: Some(0),
                enable: Some(StatedBits {
                    first: 11,
                    width: 2,
                    register: Some(0xb84c),
                    header: Some(52),
                    descriptor: Some(52),
                    key: None,
                }),
                enabled_from: 0,
                from_driver: false,
                supplied: true,
            },
            EntryRule {
                value: EntryValue::LocalIdY,
                bank: RegisterBank::Vgpr,
                words: 1,
                fixed: Some(1),
                enable: Some(StatedBits {
                    first: 11,
                    width: 2,
                    register: Some(0xb84c),
                    header: Some(52),
                    descriptor: Some(52),
                    key: None,
                }),
                enabled_from: 1,
                from_driver: false,
                supplied: true,
            },
            EntryRule {
                value: EntryValue::LocalIdZ,
                bank: RegisterBank::Vgpr,
                words: 1,
                fixed: Some(2),
                enable: Some(StatedBits {
                    first: 11,
                    width: 2,
                    register: Some(0xb84c),
                    header: Some(52),
                    descriptor: Some(52),
                    key: None,
                }),
                enabled_from: 2,
                from_driver: false,
                supplied: true,
            },
        ],
        buffer_at_null: false,
        first_kernel_is_floor: false,
        max_private_bytes: 131056,
        max_ring_bytes: 0,
        default_stack_bytes: 4096,
        registers: &[
            ProgramRegister {
                name: "COMPUTE_PGM_RSRC1",
                address: 0xb848,
                begins_record: true,
            },
            ProgramRegister {
                name: "COMPUTE_PGM_RSRC2",
                address: 0xb84c,
                begins_record: false,
            },
            ProgramRegister {
                name: "COMPUTE_TMPRING_SIZE",
                address: 0xb860,
                begins_record: false,
            },
            ProgramRegister {
                name: "SPI_TMPRING_SIZE",
                address: 0x286e8,
                begins_record: false,
            },
            ProgramRegister {
                name: "SPI_SHADER_PGM_RSRC1_PS",
                address: 0xb028,
                begins_record: true,
            },
            ProgramRegister {
                name: "SPI_SHADER_PGM_RSRC2_PS",
                address: 0xb02c,
                begins_record: false,
            },
            ProgramRegister {
                name: "SPI_SHADER_PGM_RSRC1_VS",
                address: 0xb128,
                begins_record: true,
            },
            ProgramRegister {
                name: "SPI_SHADER_PGM_RSRC1_GS",
                address: 0xb228,
                begins_record: true,
            },
            ProgramRegister {
                name: "SPI_SHADER_PGM_RSRC1_ES",
                address: 0xb328,
                begins_record: true,
            },
            ProgramRegister {
                name: "SPI_SHADER_PGM_RSRC1_HS",
                address: 0xb428,
                begins_record: true,
            },
            ProgramRegister {
                name: "SPI_SHADER_PGM_RSRC1_LS",
                address: 0xb528,
                begins_record: true,
            },
            ProgramRegister {
                name: "SPI_PS_INPUT_ENA",
                address: 0x286cc,
                begins_record: false,
            },
            ProgramRegister {
                name: "SPI_PS_INPUT_ADDR",
                address: 0x286d0,
                begins_record: false,
            },
        ],
        code_alignment: 256,
        header_bytes: 256,
        blank_header: &[
            0x1, 0x2, 0x1, 0x0, 0x100, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0xac0000, 0x0, 0xa0000,
            0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x6040404, 0xffffffff,
        ],
        table_section: ".rodata",
        links: true,
        relocations: &[
            RelocationRule {
                kind: 1,
                bytes: 4,
                first: 0,
                relative: false,
            },
            RelocationRule {
                kind: 2,
                bytes: 4,
                first: 32,
                relative: false,
            },
            RelocationRule {
                kind: 3,
                bytes: 8,
                first: 0,
                relative: false,
            },
            RelocationRule {
                kind: 4,
                bytes: 4,
                first: 0,
                relative: true,
            },
            RelocationRule {
                kind: 5,
                bytes: 8,
                first: 0,
                relative: true,
            },
            RelocationRule {
                kind: 6,
                bytes: 4,
                first: 0,
                relative: false,
            },
            RelocationRule {
                kind: 10,
                bytes: 4,
                first: 0,
                relative: true,
            },
            RelocationRule {
                kind: 11,
                bytes: 4,
                first: 32,
                relative: true,
            },
        ],
        driver_symbols: &["SCRATCH_RSRC_DWORD0", "SCRATCH_RSRC_DWORD1"],
        scratch_descriptor: &[0x0, 0x80000000, 0xffffffff, 0xe08000],
    },
];

pub(crate) const GPRS: StatedBits = StatedBits {
    first: 0,
    width: 8,
    register: Some(0x288d4),
    header: None,
    descriptor: None,
    key: None,
};

pub(crate) const STACK_ENTRIES: StatedBits = StatedBits {
    first: 8,
    width: 8,
    register: Some(0x288d4),
    header: None,
    descriptor: None,
    key: None,
};

pub(crate) const LOCAL_WORDS: StatedBits = StatedBits {
    first: 0,
    width: 32,
    register: Some(0x288e8),
    header: None,
    descriptor: None,
    key: None,
};

pub(crate) const GROUP_LOCAL_WORDS: StatedBits = StatedBits {
    first: 0,
    width: 14,
    register: Some(0x288e8),
    header: None,
    descriptor: None,
    key: None,
};

pub(crate) const RING_WORDS: StatedBits = StatedBits {
    first: 0,
    width: 15,
    register: Some(0x28830),
    header: None,
    descriptor: None,
    key: None,
};

pub(crate) const KILL_ENABLE: StatedBits = StatedBits {
    first: 6,
    width: 1,
    register: Some(0x2880c),
    header: None,
    descriptor: None,
    key: None,
};

pub(crate) const RSRC1: StatedBits = StatedBits {
    first: 0,
    width: 32,
    register: Some(0xb848),
    header: Some(48),
    descriptor: Some(48),
    key: None,
};

pub(crate) const VGPR_GRANULES: StatedBits = StatedBits {
    first: 0,
    width: 6,
    register: Some(0xb848),
    header: Some(48),
    descriptor: Some(48),
    key: Some("granulated_workitem_vgpr_count"),
};

pub(crate) const SGPR_GRANULES: StatedBits = StatedBits {
    first: 6,
    width: 4,
    register: Some(0xb848),
    header: Some(48),
    descriptor: Some(48),
    key: Some("granulated_wavefront_sgpr_count"),
};

pub(crate) const FLOAT_MODE: StatedBits = StatedBits {
    first: 12,
    width: 8,
    register: Some(0xb848),
    header: Some(48),
    descriptor: Some(48),
    key: None,
};

pub(crate) const RSRC2: StatedBits = StatedBits {
    first: 0,
    width: 32,
    register: Some(0xb84c),
    header: Some(52),
    descriptor: Some(52),
    key: None,
};

pub(crate) const SCRATCH_ENABLED: StatedBits = StatedBits {
    first: 0,
    width: 1,
    register: Some(0xb84c),
    header: Some(52),
    descriptor: Some(52),
    key: None,
};

pub(crate) const USER_SGPRS: StatedBits = StatedBits {
    first: 1,
    width: 5,
    register: Some(0xb84c),
    header: Some(52),
    descriptor: Some(52),
    key: None,
};

pub(crate) const LOCAL_GRANULES: StatedBits = StatedBits {
    first: 15,
    width: 9,
    register: Some(0xb84c),
    header: Some(52),
    descriptor: Some(52),
    key: Some("granulated_lds_size"),
};

pub(crate) const WAVE_SCRATCH_KIB: StatedBits = StatedBits {
    first: 12,
    width: 13,
    register: Some(0xb860),
    header: None,
    descriptor: None,
    key: None,
};

pub(crate) const SHADER_WAVE_SCRATCH_KIB: StatedBits = StatedBits {
    first: 12,
    width: 13,
    register: Some(0x286e8),
    header: None,
    descriptor: None,
    key: None,
};

pub(crate) const MACHINE_MAJOR: StatedBits = StatedBits {
    first: 16,
    width: 16,
    register: None,
    header: Some(8),
    descriptor: None,
    key: None,
};

pub(crate) const MACHINE_MINOR: StatedBits = StatedBits {
    first: 0,
    width: 16,
    register: None,
    header: Some(12),
    descriptor: None,
    key: None,
};

pub(crate) const MACHINE_STEPPING: StatedBits = StatedBits {
    first: 16,
    width: 16,
    register: None,
    header: Some(12),
    descriptor: None,
    key: None,
};

pub(crate) const PRIVATE_BYTES: StatedBits = StatedBits {
    first: 0,
    width: 32,
    register: None,
    header: Some(60),
    descriptor: Some(4),
    key: Some("workitem_private_segment_byte_size"),
};

pub(crate) const LOCAL_BYTES: StatedBits = StatedBits {
    first: 0,
    width: 32,
    register: None,
    header: Some(64),
    descriptor: Some(0),
    key: Some("workgroup_group_segment_byte_size"),
};

pub(crate) const PRIVATE_ELEMENT_SIZE: StatedBits = StatedBits {
    first: 17,
    width: 2,
    register: None,
    header: Some(56),
    descriptor: None,
    key: None,
};

pub(crate) const ELEMENT_SIZE: StatedBits = StatedBits {
    first: 19,
    width: 2,
    register: None,
    header: None,
    descriptor: None,
    key: None,
};

pub(crate) const DYNAMIC_STACK: StatedBits = StatedBits {
    first: 20,
    width: 1,
    register: None,
    header: Some(56),
    descriptor: None,
    key: None,
};

pub(crate) const ARGUMENT_BYTES: StatedBits = StatedBits {
    first: 0,
    width: 32,
    register: None,
    header: Some(72),
    descriptor: None,
    key: None,
};

pub(crate) const SGPRS: StatedBits = StatedBits {
    first: 0,
    width: 16,
    register: None,
    header: Some(84),
    descriptor: None,
    key: None,
};

pub(crate) const VGPRS: StatedBits = StatedBits {
    first: 16,
    width: 16,
    register: None,
    header: Some(84),
    descriptor: None,
    key: None,
};

pub(crate) const FETCH_UNCACHED: StatedBits = StatedBits {
    first: 2,
    width: 1,
    register: None,
    header: None,
    descriptor: None,
    key: None,
};

pub(crate) const PACKET_TYPE: StatedBits = StatedBits {
    first: 30,
    width: 2,
    register: None,
    header: None,
    descriptor: None,
    key: None,
};

pub(crate) const PACKET_COUNT: StatedBits = StatedBits {
    first: 16,
    width: 14,
    register: None,
    header: None,
    descriptor: None,
    key: None,
};

pub(crate) const PACKET_OPCODE: StatedBits = StatedBits {
    first: 8,
    width: 8,
    register: None,
    header: None,
    descriptor: None,
    key: None,
};

pub(crate) const PACKET_COMPUTE: StatedBits = StatedBits {
    first: 1,
    width: 1,
    register: None,
    header: None,
    descriptor: None,
    key: None,
};

pub(crate) const FETCH_STRIDE: StatedBits = StatedBits {
    first: 8,
    width: 11,
    register: None,
    header: None,
    descriptor: None,
    key: None,
};

pub(crate) const FETCH_FORMAT: StatedBits = StatedBits {
    first: 20,
    width: 6,
    register: None,
    header: None,
    descriptor: None,
    key: None,
};

pub(crate) const PITCH_TILE_MAX: StatedBits = StatedBits {
    first: 0,
    width: 11,
    register: None,
    header: None,
    descriptor: None,
    key: None,
};

pub(crate) const GROUP_WAVES: StatedBits = StatedBits {
    first: 14,
    width: 18,
    register: None,
    header: None,
    descriptor: None,
    key: None,
};

pub(crate) const LS_THREADS: StatedBits = StatedBits {
    first: 8,
    width: 8,
    register: None,
    header: None,
    descriptor: None,
    key: None,
};

pub(crate) const LS_STACK_ENTRIES: StatedBits = StatedBits {
    first: 16,
    width: 12,
    register: None,
    header: None,
    descriptor: None,
    key: None,
};

pub(crate) const ENGINE_INDEX: StatedBits = StatedBits {
    first: 16,
    width: 14,
    register: None,
    header: None,
    descriptor: None,
    key: None,
};

/// Registers that lie `stride` bytes apart.
#[derive(Clone, Copy)]
pub(crate) struct RegisterArray {
    first: u32,
    stride: u32,
}

impl RegisterArray {
    /// The address of register number `index`.
    pub fn at(self, index: u32) -> u32 {
        self.first + self.stride * index
    }
}

pub(crate) const SQ_PGM_RESOURCES_2_LS: u32 = 0x288d8;

pub(crate) const CB_IMMED_BASE: RegisterArray = RegisterArray {
    first: 0x28b9c,
    stride: 4,
};

pub(crate) const SQ_VTX_CONSTANT_WORD2: RegisterArray = RegisterArray {
    first: 0x36608,
    stride: 32,
};

pub(crate) const SQ_VTX_CONSTANT_WORD3: RegisterArray = RegisterArray {
    first: 0x3660c,
    stride: 32,
};

pub(crate) const SQ_LOOP_CONST: RegisterArray = RegisterArray {
    first: 0x3a480,
    stride: 4,
};

pub(crate) const SQ_BOOL_CONST: u32 = 0x3a514;

pub(crate) const SX_MEMORY_EXPORT_BASE: u32 = 0x9010;

pub(crate) const SX_SCATTER_EXPORT_BASE: u32 = 0x28358;
