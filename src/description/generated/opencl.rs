// Written by scripts/regenerate from td/. Do not edit.

use super::capabilities::Capabilities;
use super::features::Feature;
use super::llvm::{Abilities, Encoding};
use crate::description::subtarget::extensions::ExtensionData;

/// An extension of OpenCL C, named by its macro.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Extension {
    /// The type `double`.
    Fp64,
    /// Arithmetic on the type `half`.
    Fp16,
    /// Stores of 8 and 16 bits.
    ByteAddressableStore,
    /// 32-bit atomic add, subtract and exchange in global memory.
    GlobalInt32BaseAtomics,
    /// 32-bit atomic min, max and bitwise operations in global memory.
    GlobalInt32ExtendedAtomics,
    /// 32-bit atomic add, subtract and exchange in local memory.
    LocalInt32BaseAtomics,
    /// 32-bit atomic min, max and bitwise operations in local memory.
    LocalInt32ExtendedAtomics,
    /// 64-bit atomic add, subtract and exchange.
    Int64BaseAtomics,
    /// 64-bit atomic min, max and bitwise operations.
    Int64ExtendedAtomics,
    /// Writes to 3D images.
    Image3dWrites,
    /// AMD's functions that pack, align, average and compare the bytes of words.
    MediaOps,
    /// AMD's bit-field, three-operand min, max and median, and further sum-of-differences functions.
    MediaOps2,
    /// Sub-group functions, across the work-items of a wave.
    Subgroups,
    /// Reads of mipmapped images.
    MipmapImage,
    /// Writes to mipmapped images.
    MipmapImageWrites,
}

impl Extension {
    /// Every value.
    pub const ALL: &'static [Self] = &[
        Self::Fp64,
        Self::Fp16,
        Self::ByteAddressableStore,
        Self::GlobalInt32BaseAtomics,
        Self::GlobalInt32ExtendedAtomics,
        Self::LocalInt32BaseAtomics,
        Self::LocalInt32ExtendedAtomics,
        Self::Int64BaseAtomics,
        Self::Int64ExtendedAtomics,
        Self::Image3dWrites,
        Self::MediaOps,
        Self::MediaOps2,
        Self::Subgroups,
        Self::MipmapImage,
        Self::MipmapImageWrites,
    ];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Fp64 => "cl_khr_fp64",
            Self::Fp16 => "cl_khr_fp16",
            Self::ByteAddressableStore => "cl_khr_byte_addressable_store",
            Self::GlobalInt32BaseAtomics => "cl_khr_global_int32_base_atomics",
            Self::GlobalInt32ExtendedAtomics => "cl_khr_global_int32_extended_atomics",
            Self::LocalInt32BaseAtomics => "cl_khr_local_int32_base_atomics",
            Self::LocalInt32ExtendedAtomics => "cl_khr_local_int32_extended_atomics",
            Self::Int64BaseAtomics => "cl_khr_int64_base_atomics",
            Self::Int64ExtendedAtomics => "cl_khr_int64_extended_atomics",
            Self::Image3dWrites => "cl_khr_3d_image_writes",
            Self::MediaOps => "cl_amd_media_ops",
            Self::MediaOps2 => "cl_amd_media_ops2",
            Self::Subgroups => "cl_khr_subgroups",
            Self::MipmapImage => "cl_khr_mipmap_image",
            Self::MipmapImageWrites => "cl_khr_mipmap_image_writes",
        }
    }

    /// What it is, in a sentence.
    pub const fn description(self) -> &'static str {
        match self {
            Self::Fp64 => "The type `double`.",
            Self::Fp16 => "Arithmetic on the type `half`.",
            Self::ByteAddressableStore => "Stores of 8 and 16 bits.",
            Self::GlobalInt32BaseAtomics => {
                "32-bit atomic add, subtract and exchange in global memory."
            }
            Self::GlobalInt32ExtendedAtomics => {
                "32-bit atomic min, max and bitwise operations in global memory."
            }
            Self::LocalInt32BaseAtomics => {
                "32-bit atomic add, subtract and exchange in local memory."
            }
            Self::LocalInt32ExtendedAtomics => {
                "32-bit atomic min, max and bitwise operations in local memory."
            }
            Self::Int64BaseAtomics => "64-bit atomic add, subtract and exchange.",
            Self::Int64ExtendedAtomics => "64-bit atomic min, max and bitwise operations.",
            Self::Image3dWrites => "Writes to 3D images.",
            Self::MediaOps => {
                "AMD's functions that pack, align, average and compare the bytes of words."
            }
            Self::MediaOps2 => {
                "AMD's bit-field, three-operand min, max and median, and further sum-of-differences functions."
            }
            Self::Subgroups => "Sub-group functions, across the work-items of a wave.",
            Self::MipmapImage => "Reads of mipmapped images.",
            Self::MipmapImageWrites => "Writes to mipmapped images.",
        }
    }
}

pub(crate) static EXTENSIONS: [ExtensionData; 15] = [
    ExtensionData {
        error_patterns: &["fp64", "double"],
        other_macros: &["__opencl_c_fp64"],
        implemented: true,
        capabilities: Capabilities::DOUBLE_OPS,
        abilities: Abilities::MEMORY_OPS,
        announced: &[Encoding::SouthernIslands, Encoding::SeaIslands],
        announced_by: Some(Feature::SoftFp64),
        on_demand: true,
    },
    ExtensionData {
        error_patterns: &["fp16", "half", "HALF_", "_H'"],
        other_macros: &[],
        implemented: true,
        capabilities: Capabilities::HALF_OPS,
        abilities: Abilities::MEMORY_OPS,
        announced: &[Encoding::SouthernIslands, Encoding::SeaIslands],
        announced_by: None,
        on_demand: true,
    },
    ExtensionData {
        error_patterns: &[],
        other_macros: &[],
        implemented: true,
        capabilities: Capabilities::BYTE_STORES,
        abilities: Abilities::MEMORY_OPS,
        announced: &[
            Encoding::Evergreen,
            Encoding::Cayman,
            Encoding::SouthernIslands,
            Encoding::SeaIslands,
        ],
        announced_by: None,
        on_demand: false,
    },
    ExtensionData {
        error_patterns: &["atom"],
        other_macros: &[],
        implemented: true,
        capabilities: Capabilities::empty(),
        abilities: Abilities::MEMORY_OPS,
        announced: &[
            Encoding::Evergreen,
            Encoding::Cayman,
            Encoding::SouthernIslands,
            Encoding::SeaIslands,
        ],
        announced_by: None,
        on_demand: false,
    },
    ExtensionData {
        error_patterns: &["atom"],
        other_macros: &[],
        implemented: true,
        capabilities: Capabilities::empty(),
        abilities: Abilities::MEMORY_OPS,
        announced: &[
            Encoding::Evergreen,
            Encoding::Cayman,
            Encoding::SouthernIslands,
            Encoding::SeaIslands,
        ],
        announced_by: None,
        on_demand: false,
    },
    ExtensionData {
        error_patterns: &["atom"],
        other_macros: &[],
        implemented: true,
        capabilities: Capabilities::empty(),
        abilities: Abilities::MEMORY_OPS,
        announced: &[
            Encoding::Evergreen,
            Encoding::Cayman,
            Encoding::SouthernIslands,
            Encoding::SeaIslands,
        ],
        announced_by: None,
        on_demand: false,
    },
    ExtensionData {
        error_patterns: &["atom"],
        other_macros: &[],
        implemented: true,
        capabilities: Capabilities::empty(),
        abilities: Abilities::MEMORY_OPS,
        announced: &[
            Encoding::Evergreen,
            Encoding::Cayman,
            Encoding::SouthernIslands,
            Encoding::SeaIslands,
        ],
        announced_by: None,
        on_demand: false,
    },
    ExtensionData {
        error_patterns: &["atom"],
        other_macros: &[],
        implemented: true,
        capabilities: Capabilities::empty(),
        abilities: Abilities::ATOMICS_64,
        announced: &[
            Encoding::Evergreen,
            Encoding::Cayman,
            Encoding::SouthernIslands,
            Encoding::SeaIslands,
        ],
        announced_by: None,
        on_demand: false,
    },
    ExtensionData {
        error_patterns: &["atom"],
        other_macros: &[],
        implemented: true,
        capabilities: Capabilities::empty(),
        abilities: Abilities::ATOMICS_64,
        announced: &[
            Encoding::Evergreen,
            Encoding::Cayman,
            Encoding::SouthernIslands,
            Encoding::SeaIslands,
        ],
        announced_by: None,
        on_demand: false,
    },
    ExtensionData {
        error_patterns: &["image3d_t", "_image_writes", "_c_images"],
        other_macros: &["__opencl_c_3d_image_writes", "__opencl_c_images"],
        implemented: true,
        capabilities: Capabilities::IMAGES,
        abilities: Abilities::MEMORY_OPS,
        announced: &[Encoding::SouthernIslands, Encoding::SeaIslands],
        announced_by: Some(Feature::SoftImages),
        on_demand: false,
    },
    ExtensionData {
        error_patterns: &["'amd_"],
        other_macros: &[],
        implemented: true,
        capabilities: Capabilities::empty(),
        abilities: Abilities::MEMORY_OPS,
        announced: &[
            Encoding::Evergreen,
            Encoding::Cayman,
            Encoding::SouthernIslands,
            Encoding::SeaIslands,
        ],
        announced_by: None,
        on_demand: false,
    },
    ExtensionData {
        error_patterns: &["'amd_"],
        other_macros: &[],
        implemented: true,
        capabilities: Capabilities::empty(),
        abilities: Abilities::MEMORY_OPS,
        announced: &[
            Encoding::Evergreen,
            Encoding::Cayman,
            Encoding::SouthernIslands,
            Encoding::SeaIslands,
        ],
        announced_by: None,
        on_demand: false,
    },
    ExtensionData {
        error_patterns: &["sub_group"],
        other_macros: &[],
        implemented: false,
        capabilities: Capabilities::empty(),
        abilities: Abilities::MEMORY_OPS,
        announced: &[
            Encoding::Evergreen,
            Encoding::Cayman,
            Encoding::SouthernIslands,
            Encoding::SeaIslands,
        ],
        announced_by: None,
        on_demand: false,
    },
    ExtensionData {
        error_patterns: &[],
        other_macros: &[],
        implemented: false,
        capabilities: Capabilities::empty(),
        abilities: Abilities::MEMORY_OPS,
        announced: &[
            Encoding::Evergreen,
            Encoding::Cayman,
            Encoding::SouthernIslands,
            Encoding::SeaIslands,
        ],
        announced_by: None,
        on_demand: false,
    },
    ExtensionData {
        error_patterns: &[],
        other_macros: &[],
        implemented: false,
        capabilities: Capabilities::empty(),
        abilities: Abilities::MEMORY_OPS,
        announced: &[
            Encoding::Evergreen,
            Encoding::Cayman,
            Encoding::SouthernIslands,
            Encoding::SeaIslands,
        ],
        announced_by: None,
        on_demand: false,
    },
];
