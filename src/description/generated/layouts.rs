// Written by scripts/regenerate from td/. Do not edit.

use crate::description::layout::{AddressSpaceData, DialectData};

/// The compiler whose data layouts and address-space numbers are used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// The original AMDIL back end of 2012.
    Amdil,
    /// LLVM 19.
    Llvm19,
    /// LLVM 20.
    Llvm20,
    /// LLVM 21.
    Llvm21,
    /// LLVM 22.
    Llvm22,
    /// LLVM 23.
    Llvm23,
}

impl Dialect {
    /// Every value.
    pub const ALL: &'static [Self] = &[
        Self::Amdil,
        Self::Llvm19,
        Self::Llvm20,
        Self::Llvm21,
        Self::Llvm22,
        Self::Llvm23,
    ];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Amdil => "amdil",
            Self::Llvm19 => "llvm19",
            Self::Llvm20 => "llvm20",
            Self::Llvm21 => "llvm21",
            Self::Llvm22 => "llvm22",
            Self::Llvm23 => "llvm23",
        }
    }

    /// What it is, in a sentence.
    pub const fn description(self) -> &'static str {
        match self {
            Self::Amdil => "The original AMDIL back end of 2012.",
            Self::Llvm19 => "LLVM 19.",
            Self::Llvm20 => "LLVM 20.",
            Self::Llvm21 => "LLVM 21.",
            Self::Llvm22 => "LLVM 22.",
            Self::Llvm23 => "LLVM 23.",
        }
    }
}

pub(crate) static DIALECTS: [DialectData; 6] = [
    DialectData {
        llvm: None,
        searched: false,
    },
    DialectData {
        llvm: Some(19),
        searched: true,
    },
    DialectData {
        llvm: Some(20),
        searched: false,
    },
    DialectData {
        llvm: Some(21),
        searched: false,
    },
    DialectData {
        llvm: Some(22),
        searched: true,
    },
    DialectData {
        llvm: Some(23),
        searched: false,
    },
];

/// A kind of memory. Its number depends on the [`Dialect`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AddressSpace {
    /// Memory of one work-item: the stack.
    Private,
    /// Buffers that the host and all work-items share.
    Global,
    /// Read-only buffers.
    Constant,
    /// Memory of one work-group: the LDS.
    Local,
    /// On-chip memory of the whole device: the GDS.
    Region,
    /// A flat pointer into any of the other spaces.
    Generic,
    /// AMDIL's mark for an unknown space.
    None,
    /// Directly addressed kernel parameters, before GCN.
    ParamD,
    /// Indirectly addressed kernel parameters, before GCN.
    ParamI,
    /// Scalar registers that the driver loads.
    UserSgpr,
}

impl AddressSpace {
    /// Every value.
    pub const ALL: &'static [Self] = &[
        Self::Private,
        Self::Global,
        Self::Constant,
        Self::Local,
        Self::Region,
        Self::Generic,
        Self::None,
        Self::ParamD,
        Self::ParamI,
        Self::UserSgpr,
    ];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Private => "private",
            Self::Global => "global",
            Self::Constant => "constant",
            Self::Local => "local",
            Self::Region => "region",
            Self::Generic => "generic",
            Self::None => "none",
            Self::ParamD => "param_d",
            Self::ParamI => "param_i",
            Self::UserSgpr => "user_sgpr",
        }
    }

    /// What it is, in a sentence.
    pub const fn description(self) -> &'static str {
        match self {
            Self::Private => "Memory of one work-item: the stack.",
            Self::Global => "Buffers that the host and all work-items share.",
            Self::Constant => "Read-only buffers.",
            Self::Local => "Memory of one work-group: the LDS.",
            Self::Region => "On-chip memory of the whole device: the GDS.",
            Self::Generic => "A flat pointer into any of the other spaces.",
            Self::None => "AMDIL's mark for an unknown space.",
            Self::ParamD => "Directly addressed kernel parameters, before GCN.",
            Self::ParamI => "Indirectly addressed kernel parameters, before GCN.",
            Self::UserSgpr => "Scalar registers that the driver loads.",
        }
    }
}

pub(crate) static ADDRESS_SPACES: [AddressSpaceData; 10] = [
    AddressSpaceData {
        amdil: Some(0),
        llvm: Some(5),
    },
    AddressSpaceData {
        amdil: Some(1),
        llvm: Some(1),
    },
    AddressSpaceData {
        amdil: Some(2),
        llvm: Some(4),
    },
    AddressSpaceData {
        amdil: Some(3),
        llvm: Some(3),
    },
    AddressSpaceData {
        amdil: Some(4),
        llvm: Some(2),
    },
    AddressSpaceData {
        amdil: None,
        llvm: Some(0),
    },
    AddressSpaceData {
        amdil: Some(5),
        llvm: None,
    },
    AddressSpaceData {
        amdil: Some(6),
        llvm: Some(6),
    },
    AddressSpaceData {
        amdil: Some(7),
        llvm: Some(7),
    },
    AddressSpaceData {
        amdil: Some(8),
        llvm: None,
    },
];
