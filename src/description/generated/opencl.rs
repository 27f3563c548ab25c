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
    /// Atomic sums and exchanges of 32 bits in global memory.
    GlobalInt32BaseAtomics,
    /// Atomic minima, maxima and bitwise operations of 32 bits in global memory.
    GlobalInt32ExtendedAtomics,
    /// Atomic sums and exchanges of 32 bits in local memory.
    LocalInt32BaseAtomics,
    /// Atomic minima, maxima and bitwise operations of 32 bits in local memory.
    LocalInt32ExtendedAtomics,
    /// Atomic sums and exchanges of 64 bits.
    Int64BaseAtomics,
    /// Atomic minima, maxima and bitwise operations of 64 bits.
    Int64ExtendedAtomics,
    /// Writes to images of three dimensions.
    Image3dWrites,
    /// AMD's functions that pack, align, average and compare the bytes of words.
    MediaOps,
    /// AMD's functions on bit fields and on three numbers, and more sums of differences.
    MediaOps2,
    /// Functions on the work-items of a wave.
    Subgroups,
    /// Reads of images with levels of detail.
    MipmapImage,
    /// Writes to images with levels of detail.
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
                "Atomic sums and exchanges of 32 bits in global memory."
            }
            Self::GlobalInt32ExtendedAtomics => {
                "Atomic minima, maxima and bitwise operations of 32 bits in global memory."
            }
            Self::LocalInt32BaseAtomics => "Atomic sums and exchanges of 32 bits in local memory.",
            Self::LocalInt32ExtendedAtomics => {
                "Atomic minima, maxima and bitwise operations of 32 bits in local memory."
            }
            Self::Int64BaseAtomics => "Atomic sums and exchanges of 64 bits.",
            Self::Int64ExtendedAtomics => {
                "Atomic minima, maxima and bitwise operations of 64 bits."
            }
            Self::Image3dWrites => "Writes to images of three dimensions.",
            Self::MediaOps => {
                "AMD's functions that pack, align, average and compare the bytes of words."
            }
            Self::MediaOps2 => {
                "AMD's functions on bit fields and on three numbers, and more sums of differences."
            }
            Self::Subgroups => "Functions on the work-items of a wave.",
            Self::MipmapImage => "Reads of images with levels of detail.",
            Self::MipmapImageWrites => "Writes to images with levels of detail.",
        }
    }
}

pub(crate) static EXTENSIONS: [ExtensionData; 15] = [
    ExtensionData {
        signs: &["fp64", "double"],
        other_macros: &["__opencl_c_fp64"],
        implemented: true,
        capabilities: Capabilities::DOUBLE_OPS,
        abilities: Abilities::MEMORY_OPS,
        announced: &[Encoding::SouthernIslands, Encoding::SeaIslands],
        announced_by: Some(Feature::SoftFp64),
        on_demand: true,
    },
    ExtensionData {
        signs: &["fp16", "half", "HALF_", "_H'"],
        other_macros: &[],
        implemented: true,
        capabilities: Capabilities::HALF_OPS,
        abilities: Abilities::MEMORY_OPS,
        announced: &[Encoding::SouthernIslands, Encoding::SeaIslands],
        announced_by: None,
        on_demand: true,
    },
    ExtensionData {
        signs: &[],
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
        signs: &["atom"],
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
        signs: &["atom"],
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
        signs: &["atom"],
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
        signs: &["atom"],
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
        signs: &["atom"],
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
        signs: &["atom"],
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
        signs: &["image3d_t", "_image_writes", "_c_images"],
        other_macros: &["__opencl_c_3d_image_writes", "__opencl_c_images"],
        implemented: true,
        capabilities: Capabilities::IMAGES,
        abilities: Abilities::MEMORY_OPS,
        announced: &[Encoding::SouthernIslands, Encoding::SeaIslands],
        announced_by: Some(Feature::SoftImages),
        on_demand: false,
    },
    ExtensionData {
        signs: &["'amd_"],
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
        signs: &["'amd_"],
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
        signs: &["sub_group"],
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
        signs: &[],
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
        signs: &[],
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
