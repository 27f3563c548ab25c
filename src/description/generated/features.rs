// Written by scripts/regenerate from td/. Do not edit.

use super::capabilities::Capability;
use crate::description::device::feature::FeatureData;

/// A switch in a feature string: `+name` or `-name`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Feature {
    /// Asks for 64-bit pointers that hold 32-bit addresses. The chip alone decides the width.
    Ptr64On32,
    /// Asks for 64-bit pointers. The chip alone decides the width.
    Ptr64,
    /// Makes `barrier_detect` software.
    BarrierDetect,
    /// Makes `byte_stores` hardware, from Evergreen on.
    ByteAddressableStore,
    /// Moves constant, private, local and region memory from hardware to software.
    Debug,
    /// Asks for a listing of the machine code.
    DumpCode,
    /// Makes `double_ops` hardware where the chip has doubles; turned off, doubles are refused.
    Fp64,
    /// Asks for images. The generation alone decides whether there are any.
    Images,
    /// Makes `macro_db` software.
    MacroDb,
    /// Makes `multi_uav` hardware, from Evergreen on.
    MultiUav,
    /// Makes `no_alias` hardware, from Evergreen on.
    NoAlias,
    /// Makes `no_inline` software.
    NoInline,
    /// Makes `double_ops` software where it is not hardware.
    SoftFp64,
    /// Defines `__IMAGE_SUPPORT__`. Images are buffers that are sampled in code, with or without it.
    SoftImages,
}

impl Feature {
    /// Every value.
    pub const ALL: &'static [Self] = &[
        Self::Ptr64On32,
        Self::Ptr64,
        Self::BarrierDetect,
        Self::ByteAddressableStore,
        Self::Debug,
        Self::DumpCode,
        Self::Fp64,
        Self::Images,
        Self::MacroDb,
        Self::MultiUav,
        Self::NoAlias,
        Self::NoInline,
        Self::SoftFp64,
        Self::SoftImages,
    ];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Ptr64On32 => "64on32BitPtr",
            Self::Ptr64 => "64BitPtr",
            Self::BarrierDetect => "barrier_detect",
            Self::ByteAddressableStore => "byte_addressable_store",
            Self::Debug => "debug",
            Self::DumpCode => "DumpCode",
            Self::Fp64 => "fp64",
            Self::Images => "images",
            Self::MacroDb => "macrodb",
            Self::MultiUav => "multi_uav",
            Self::NoAlias => "noalias",
            Self::NoInline => "no-inline",
            Self::SoftFp64 => "soft-fp64",
            Self::SoftImages => "soft-images",
        }
    }

    /// What it is, in a sentence.
    pub const fn description(self) -> &'static str {
        match self {
            Self::Ptr64On32 => {
                "Asks for 64-bit pointers that hold 32-bit addresses. The chip alone decides the width."
            }
            Self::Ptr64 => "Asks for 64-bit pointers. The chip alone decides the width.",
            Self::BarrierDetect => "Makes `barrier_detect` software.",
            Self::ByteAddressableStore => "Makes `byte_stores` hardware, from Evergreen on.",
            Self::Debug => {
                "Moves constant, private, local and region memory from hardware to software."
            }
            Self::DumpCode => "Asks for a listing of the machine code.",
            Self::Fp64 => {
                "Makes `double_ops` hardware where the chip has doubles; turned off, doubles are refused."
            }
            Self::Images => "Asks for images. The generation alone decides whether there are any.",
            Self::MacroDb => "Makes `macro_db` software.",
            Self::MultiUav => "Makes `multi_uav` hardware, from Evergreen on.",
            Self::NoAlias => "Makes `no_alias` hardware, from Evergreen on.",
            Self::NoInline => "Makes `no_inline` software.",
            Self::SoftFp64 => "Makes `double_ops` software where it is not hardware.",
            Self::SoftImages => {
                "Defines `__IMAGE_SUPPORT__`. Images are buffers that are sampled in code, with or without it."
            }
        }
    }
}

bitflags::bitflags! {
    /// A set of [`Feature`] values.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct FeatureSet: u32 {
        /// Asks for 64-bit pointers that hold 32-bit addresses. The chip alone decides the width.
        const _64ON32BITPTR = 1 << 0;
        /// Asks for 64-bit pointers. The chip alone decides the width.
        const _64BITPTR = 1 << 1;
        /// Makes `barrier_detect` software.
        const BARRIER_DETECT = 1 << 2;
        /// Makes `byte_stores` hardware, from Evergreen on.
        const BYTE_ADDRESSABLE_STORE = 1 << 3;
        /// Moves constant, private, local and region memory from hardware to software.
        const DEBUG = 1 << 4;
        /// Asks for a listing of the machine code.
        const DUMPCODE = 1 << 5;
        /// Makes `double_ops` hardware where the chip has doubles; turned off, doubles are refused.
        const FP64 = 1 << 6;
        /// Asks for images. The generation alone decides whether there are any.
        const IMAGES = 1 << 7;
        /// Makes `macro_db` software.
        const MACRODB = 1 << 8;
        /// Makes `multi_uav` hardware, from Evergreen on.
        const MULTI_UAV = 1 << 9;
        /// Makes `no_alias` hardware, from Evergreen on.
        const NOALIAS = 1 << 10;
        /// Makes `no_inline` software.
        const NO_INLINE = 1 << 11;
        /// Makes `double_ops` software where it is not hardware.
        const SOFT_FP64 = 1 << 12;
        /// Defines `__IMAGE_SUPPORT__`. Images are buffers that are sampled in code, with or without it.
        const SOFT_IMAGES = 1 << 13;
    }
}

pub(crate) static FEATURES: [FeatureData; 14] = [
    FeatureData {
        overrides: None,
        promises: None,
        needs_64bit: true,
        legacy: true,
    },
    FeatureData {
        overrides: None,
        promises: None,
        needs_64bit: true,
        legacy: true,
    },
    FeatureData {
        overrides: Some(Capability::BarrierDetect),
        promises: Some(Capability::BarrierDetect),
        needs_64bit: false,
        legacy: true,
    },
    FeatureData {
        overrides: Some(Capability::ByteStores),
        promises: Some(Capability::ByteStores),
        needs_64bit: false,
        legacy: true,
    },
    FeatureData {
        overrides: Some(Capability::Debug),
        promises: None,
        needs_64bit: false,
        legacy: true,
    },
    FeatureData {
        overrides: None,
        promises: None,
        needs_64bit: false,
        legacy: true,
    },
    FeatureData {
        overrides: Some(Capability::DoubleOps),
        promises: Some(Capability::DoubleOps),
        needs_64bit: false,
        legacy: true,
    },
    FeatureData {
        overrides: Some(Capability::Images),
        promises: Some(Capability::Images),
        needs_64bit: false,
        legacy: true,
    },
    FeatureData {
        overrides: Some(Capability::MacroDb),
        promises: Some(Capability::MacroDb),
        needs_64bit: false,
        legacy: true,
    },
    FeatureData {
        overrides: Some(Capability::MultiUav),
        promises: Some(Capability::MultiUav),
        needs_64bit: false,
        legacy: true,
    },
    FeatureData {
        overrides: Some(Capability::NoAlias),
        promises: Some(Capability::NoAlias),
        needs_64bit: false,
        legacy: true,
    },
    FeatureData {
        overrides: Some(Capability::NoInline),
        promises: Some(Capability::NoInline),
        needs_64bit: false,
        legacy: true,
    },
    FeatureData {
        overrides: None,
        promises: None,
        needs_64bit: false,
        legacy: false,
    },
    FeatureData {
        overrides: None,
        promises: Some(Capability::Images),
        needs_64bit: false,
        legacy: false,
    },
];

#[inline]
pub(crate) fn feature_named(name: &[u8]) -> Option<Feature> {
    Some(match name {
        b"64on32BitPtr" => Feature::Ptr64On32,
        b"64BitPtr" => Feature::Ptr64,
        b"barrier_detect" => Feature::BarrierDetect,
        b"byte_addressable_store" => Feature::ByteAddressableStore,
        b"debug" => Feature::Debug,
        b"DumpCode" => Feature::DumpCode,
        b"fp64" => Feature::Fp64,
        b"images" => Feature::Images,
        b"macrodb" => Feature::MacroDb,
        b"multi_uav" => Feature::MultiUav,
        b"noalias" => Feature::NoAlias,
        b"no-inline" => Feature::NoInline,
        b"soft-fp64" => Feature::SoftFp64,
        b"soft-images" => Feature::SoftImages,
        _ => return None,
    })
}
