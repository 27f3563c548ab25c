// Written by scripts/regenerate from td/. Do not edit.

use super::abi::Need;
use super::capabilities::Capabilities;
use super::features::FeatureSet;
use super::llvm::{Abilities, Encoding, Errata};
use crate::description::subtarget::support::{LimitData, Lowering, OperationData, SubnormalRules};

/// An operation that a front end may emit, and whose support varies by device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operation {
    /// Loads and stores of buffers, and so any kernel that has an effect.
    GlobalMemory,
    /// Local memory and barriers.
    LocalMemory,
    /// Stores of 8 and 16 bits to a buffer.
    ByteStores,
    /// Reading from a buffer what another work-item of the group has written.
    ReadBack,
    /// Private arrays that do not fit in the registers.
    LargePrivateArrays,
    /// Private arrays whose size is known only at run time.
    DynamicArrays,
    /// Generic pointers that may point to either global or local memory.
    GenericPointers,
    /// Writable variables in global memory.
    GlobalVariables,
    /// Functions that call themselves.
    Recursion,
    /// Calls through a pointer.
    IndirectCalls,
    /// Atomics on 32-bit integers in a buffer, whose result is not used.
    GlobalAtomics,
    /// Atomics on 32-bit integers in a buffer, whose result is used.
    AtomicResults,
    /// Atomics on 32-bit integers in local memory.
    LocalAtomics,
    /// Atomics on 64-bit integers.
    WideAtomics,
    /// Atomic addition of floats in a buffer.
    FloatAtomics,
    /// Addition and multiplication of 64-bit integers.
    LongArithmetic,
    /// Division and remainder of 32-bit integers.
    IntegerDivision,
    /// Division and remainder of 64-bit integers.
    LongDivision,
    /// Shifts of 64-bit integers.
    LongShifts,
    /// Population count of a 32-bit integer.
    BitCounts,
    /// Fused multiply-add of floats, which rounds once.
    FloatFma,
    /// Arithmetic on 16-bit floats.
    HalfArithmetic,
    /// Addition, multiplication and multiply-add of doubles.
    DoubleArithmetic,
    /// Division of doubles.
    DoubleDivision,
    /// OpenCL's images and samplers.
    Images,
    /// OpenCL's `printf`.
    Printf,
    /// In a shader, sampling a texture, also with a level or a bias.
    TextureSampling,
    /// In a pixel shader, the difference between a value in neighbouring pixels.
    Derivatives,
    /// In a pixel shader, discarding the pixel.
    Discard,
    /// In a pixel shader, interpolating a parameter. Before Evergreen, parameters arrive interpolated.
    Interpolation,
}

impl Operation {
    /// Every value.
    pub const ALL: &'static [Self] = &[
        Self::GlobalMemory,
        Self::LocalMemory,
        Self::ByteStores,
        Self::ReadBack,
        Self::LargePrivateArrays,
        Self::DynamicArrays,
        Self::GenericPointers,
        Self::GlobalVariables,
        Self::Recursion,
        Self::IndirectCalls,
        Self::GlobalAtomics,
        Self::AtomicResults,
        Self::LocalAtomics,
        Self::WideAtomics,
        Self::FloatAtomics,
        Self::LongArithmetic,
        Self::IntegerDivision,
        Self::LongDivision,
        Self::LongShifts,
        Self::BitCounts,
        Self::FloatFma,
        Self::HalfArithmetic,
        Self::DoubleArithmetic,
        Self::DoubleDivision,
        Self::Images,
        Self::Printf,
        Self::TextureSampling,
        Self::Derivatives,
        Self::Discard,
        Self::Interpolation,
    ];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::GlobalMemory => "global_memory",
            Self::LocalMemory => "local_memory",
            Self::ByteStores => "byte_stores",
            Self::ReadBack => "read_back",
            Self::LargePrivateArrays => "large_private_arrays",
            Self::DynamicArrays => "dynamic_arrays",
            Self::GenericPointers => "generic_pointers",
            Self::GlobalVariables => "global_variables",
            Self::Recursion => "recursion",
            Self::IndirectCalls => "indirect_calls",
            Self::GlobalAtomics => "global_atomics",
            Self::AtomicResults => "atomic_results",
            Self::LocalAtomics => "local_atomics",
            Self::WideAtomics => "wide_atomics",
            Self::FloatAtomics => "float_atomics",
            Self::LongArithmetic => "long_arithmetic",
            Self::IntegerDivision => "integer_division",
            Self::LongDivision => "long_division",
            Self::LongShifts => "long_shifts",
            Self::BitCounts => "bit_counts",
            Self::FloatFma => "float_fma",
            Self::HalfArithmetic => "half_arithmetic",
            Self::DoubleArithmetic => "double_arithmetic",
            Self::DoubleDivision => "double_division",
            Self::Images => "images",
            Self::Printf => "printf",
            Self::TextureSampling => "texture_sampling",
            Self::Derivatives => "derivatives",
            Self::Discard => "discard",
            Self::Interpolation => "interpolation",
        }
    }

    /// What it is, in a sentence.
    pub const fn description(self) -> &'static str {
        match self {
            Self::GlobalMemory => {
                "Loads and stores of buffers, and so any kernel that has an effect."
            }
            Self::LocalMemory => "Local memory and barriers.",
            Self::ByteStores => "Stores of 8 and 16 bits to a buffer.",
            Self::ReadBack => {
                "Reading from a buffer what another work-item of the group has written."
            }
            Self::LargePrivateArrays => "Private arrays that do not fit in the registers.",
            Self::DynamicArrays => "Private arrays whose size is known only at run time.",
            Self::GenericPointers => {
                "Generic pointers that may point to either global or local memory."
            }
            Self::GlobalVariables => "Writable variables in global memory.",
            Self::Recursion => "Functions that call themselves.",
            Self::IndirectCalls => "Calls through a pointer.",
            Self::GlobalAtomics => {
                "Atomics on 32-bit integers in a buffer, whose result is not used."
            }
            Self::AtomicResults => "Atomics on 32-bit integers in a buffer, whose result is used.",
            Self::LocalAtomics => "Atomics on 32-bit integers in local memory.",
            Self::WideAtomics => "Atomics on 64-bit integers.",
            Self::FloatAtomics => "Atomic addition of floats in a buffer.",
            Self::LongArithmetic => "Addition and multiplication of 64-bit integers.",
            Self::IntegerDivision => "Division and remainder of 32-bit integers.",
            Self::LongDivision => "Division and remainder of 64-bit integers.",
            Self::LongShifts => "Shifts of 64-bit integers.",
            Self::BitCounts => "Population count of a 32-bit integer.",
            Self::FloatFma => "Fused multiply-add of floats, which rounds once.",
            Self::HalfArithmetic => "Arithmetic on 16-bit floats.",
            Self::DoubleArithmetic => "Addition, multiplication and multiply-add of doubles.",
            Self::DoubleDivision => "Division of doubles.",
            Self::Images => "OpenCL's images and samplers.",
            Self::Printf => "OpenCL's `printf`.",
            Self::TextureSampling => {
                "In a shader, sampling a texture, also with a level or a bias."
            }
            Self::Derivatives => {
                "In a pixel shader, the difference between a value in neighbouring pixels."
            }
            Self::Discard => "In a pixel shader, discarding the pixel.",
            Self::Interpolation => {
                "In a pixel shader, interpolating a parameter. Before Evergreen, parameters arrive interpolated."
            }
        }
    }
}

pub(crate) static OPERATIONS: [OperationData; 30] = [
    OperationData {
        lowerings: &[Lowering {
            native: true,
            encodings: &[
                Encoding::Evergreen,
                Encoding::Cayman,
                Encoding::SouthernIslands,
                Encoding::SeaIslands,
            ],
            abilities: Abilities::empty(),
            capabilities: Capabilities::empty(),
            features: FeatureSet::empty(),
            errata: Errata::empty(),
            need: None,
        }],
    },
    OperationData {
        lowerings: &[Lowering {
            native: true,
            encodings: &[
                Encoding::Evergreen,
                Encoding::Cayman,
                Encoding::SouthernIslands,
                Encoding::SeaIslands,
            ],
            abilities: Abilities::empty(),
            capabilities: Capabilities::empty(),
            features: FeatureSet::empty(),
            errata: Errata::empty(),
            need: None,
        }],
    },
    OperationData {
        lowerings: &[
            Lowering {
                native: true,
                encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
                abilities: Abilities::empty(),
                capabilities: Capabilities::BYTE_STORES,
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
            Lowering {
                native: false,
                encodings: &[Encoding::Evergreen, Encoding::Cayman],
                abilities: Abilities::empty(),
                capabilities: Capabilities::BYTE_STORES,
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
        ],
    },
    OperationData {
        lowerings: &[
            Lowering {
                native: true,
                encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
            Lowering {
                native: true,
                encodings: &[Encoding::Evergreen, Encoding::Cayman],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: Some(Need::UncachedReads),
            },
        ],
    },
    OperationData {
        lowerings: &[
            Lowering {
                native: true,
                encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
            Lowering {
                native: true,
                encodings: &[
                    Encoding::R600,
                    Encoding::R700,
                    Encoding::Evergreen,
                    Encoding::Cayman,
                ],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: Some(Need::ScratchRing),
            },
        ],
    },
    OperationData {
        lowerings: &[Lowering {
            native: true,
            encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
            abilities: Abilities::empty(),
            capabilities: Capabilities::empty(),
            features: FeatureSet::empty(),
            errata: Errata::VARIABLE_ARRAYS,
            need: None,
        }],
    },
    OperationData {
        lowerings: &[Lowering {
            native: true,
            encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
            abilities: Abilities::FLAT_POINTERS,
            capabilities: Capabilities::empty(),
            features: FeatureSet::empty(),
            errata: Errata::empty(),
            need: Some(Need::Apertures),
        }],
    },
    OperationData {
        lowerings: &[Lowering {
            native: true,
            encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
            abilities: Abilities::empty(),
            capabilities: Capabilities::empty(),
            features: FeatureSet::empty(),
            errata: Errata::empty(),
            need: Some(Need::WritableData),
        }],
    },
    OperationData {
        lowerings: &[Lowering {
            native: true,
            encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
            abilities: Abilities::empty(),
            capabilities: Capabilities::empty(),
            features: FeatureSet::empty(),
            errata: Errata::empty(),
            need: None,
        }],
    },
    OperationData {
        lowerings: &[Lowering {
            native: true,
            encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
            abilities: Abilities::empty(),
            capabilities: Capabilities::empty(),
            features: FeatureSet::empty(),
            errata: Errata::empty(),
            need: None,
        }],
    },
    OperationData {
        lowerings: &[Lowering {
            native: true,
            encodings: &[
                Encoding::Evergreen,
                Encoding::Cayman,
                Encoding::SouthernIslands,
                Encoding::SeaIslands,
            ],
            abilities: Abilities::empty(),
            capabilities: Capabilities::empty(),
            features: FeatureSet::empty(),
            errata: Errata::empty(),
            need: None,
        }],
    },
    OperationData {
        lowerings: &[
            Lowering {
                native: true,
                encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
            Lowering {
                native: true,
                encodings: &[Encoding::Evergreen, Encoding::Cayman],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: Some(Need::ReturnBuffer),
            },
        ],
    },
    OperationData {
        lowerings: &[Lowering {
            native: true,
            encodings: &[
                Encoding::Evergreen,
                Encoding::Cayman,
                Encoding::SouthernIslands,
                Encoding::SeaIslands,
            ],
            abilities: Abilities::empty(),
            capabilities: Capabilities::empty(),
            features: FeatureSet::empty(),
            errata: Errata::empty(),
            need: None,
        }],
    },
    OperationData {
        lowerings: &[Lowering {
            native: true,
            encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
            abilities: Abilities::empty(),
            capabilities: Capabilities::empty(),
            features: FeatureSet::empty(),
            errata: Errata::empty(),
            need: None,
        }],
    },
    OperationData {
        lowerings: &[
            Lowering {
                native: false,
                encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
            Lowering {
                native: false,
                encodings: &[Encoding::Evergreen, Encoding::Cayman],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: Some(Need::ReturnBuffer),
            },
        ],
    },
    OperationData {
        lowerings: &[Lowering {
            native: false,
            encodings: &[
                Encoding::R600,
                Encoding::R700,
                Encoding::Evergreen,
                Encoding::Cayman,
                Encoding::SouthernIslands,
                Encoding::SeaIslands,
            ],
            abilities: Abilities::empty(),
            capabilities: Capabilities::empty(),
            features: FeatureSet::empty(),
            errata: Errata::empty(),
            need: None,
        }],
    },
    OperationData {
        lowerings: &[Lowering {
            native: false,
            encodings: &[
                Encoding::R600,
                Encoding::R700,
                Encoding::Evergreen,
                Encoding::Cayman,
                Encoding::SouthernIslands,
                Encoding::SeaIslands,
            ],
            abilities: Abilities::empty(),
            capabilities: Capabilities::empty(),
            features: FeatureSet::empty(),
            errata: Errata::empty(),
            need: None,
        }],
    },
    OperationData {
        lowerings: &[Lowering {
            native: false,
            encodings: &[
                Encoding::R600,
                Encoding::R700,
                Encoding::Evergreen,
                Encoding::Cayman,
                Encoding::SouthernIslands,
                Encoding::SeaIslands,
            ],
            abilities: Abilities::empty(),
            capabilities: Capabilities::empty(),
            features: FeatureSet::empty(),
            errata: Errata::empty(),
            need: None,
        }],
    },
    OperationData {
        lowerings: &[
            Lowering {
                native: true,
                encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
            Lowering {
                native: false,
                encodings: &[
                    Encoding::R600,
                    Encoding::R700,
                    Encoding::Evergreen,
                    Encoding::Cayman,
                ],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
        ],
    },
    OperationData {
        lowerings: &[
            Lowering {
                native: true,
                encodings: &[
                    Encoding::Evergreen,
                    Encoding::Cayman,
                    Encoding::SouthernIslands,
                    Encoding::SeaIslands,
                ],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
            Lowering {
                native: false,
                encodings: &[
                    Encoding::R600,
                    Encoding::R700,
                    Encoding::Evergreen,
                    Encoding::Cayman,
                    Encoding::SouthernIslands,
                    Encoding::SeaIslands,
                ],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
        ],
    },
    OperationData {
        lowerings: &[
            Lowering {
                native: true,
                encodings: &[
                    Encoding::Evergreen,
                    Encoding::Cayman,
                    Encoding::SouthernIslands,
                    Encoding::SeaIslands,
                ],
                abilities: Abilities::FMA_F32,
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
            Lowering {
                native: false,
                encodings: &[
                    Encoding::R600,
                    Encoding::R700,
                    Encoding::Evergreen,
                    Encoding::Cayman,
                    Encoding::SouthernIslands,
                    Encoding::SeaIslands,
                ],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
        ],
    },
    OperationData {
        lowerings: &[Lowering {
            native: false,
            encodings: &[
                Encoding::R600,
                Encoding::R700,
                Encoding::Evergreen,
                Encoding::Cayman,
                Encoding::SouthernIslands,
                Encoding::SeaIslands,
            ],
            abilities: Abilities::empty(),
            capabilities: Capabilities::HALF_OPS,
            features: FeatureSet::empty(),
            errata: Errata::empty(),
            need: None,
        }],
    },
    OperationData {
        lowerings: &[
            Lowering {
                native: true,
                encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
                abilities: Abilities::empty(),
                capabilities: Capabilities::DOUBLE_OPS,
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
            Lowering {
                native: true,
                encodings: &[Encoding::Evergreen, Encoding::Cayman],
                abilities: Abilities::empty(),
                capabilities: Capabilities::DOUBLE_OPS,
                features: FeatureSet::SOFT_FP64,
                errata: Errata::empty(),
                need: None,
            },
            Lowering {
                native: false,
                encodings: &[
                    Encoding::R600,
                    Encoding::R700,
                    Encoding::Evergreen,
                    Encoding::Cayman,
                    Encoding::SouthernIslands,
                    Encoding::SeaIslands,
                ],
                abilities: Abilities::empty(),
                capabilities: Capabilities::DOUBLE_OPS,
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
        ],
    },
    OperationData {
        lowerings: &[
            Lowering {
                native: true,
                encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
                abilities: Abilities::empty(),
                capabilities: Capabilities::DOUBLE_OPS,
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
            Lowering {
                native: false,
                encodings: &[
                    Encoding::R600,
                    Encoding::R700,
                    Encoding::Evergreen,
                    Encoding::Cayman,
                    Encoding::SouthernIslands,
                    Encoding::SeaIslands,
                ],
                abilities: Abilities::empty(),
                capabilities: Capabilities::DOUBLE_OPS,
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
        ],
    },
    OperationData {
        lowerings: &[Lowering {
            native: false,
            encodings: &[
                Encoding::Evergreen,
                Encoding::Cayman,
                Encoding::SouthernIslands,
                Encoding::SeaIslands,
            ],
            abilities: Abilities::empty(),
            capabilities: Capabilities::IMAGES,
            features: FeatureSet::empty(),
            errata: Errata::empty(),
            need: None,
        }],
    },
    OperationData {
        lowerings: &[
            Lowering {
                native: false,
                encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
            Lowering {
                native: false,
                encodings: &[Encoding::Evergreen, Encoding::Cayman],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: Some(Need::ReturnBuffer),
            },
        ],
    },
    OperationData {
        lowerings: &[Lowering {
            native: true,
            encodings: &[
                Encoding::R600,
                Encoding::R700,
                Encoding::Evergreen,
                Encoding::Cayman,
                Encoding::SouthernIslands,
                Encoding::SeaIslands,
            ],
            abilities: Abilities::empty(),
            capabilities: Capabilities::empty(),
            features: FeatureSet::empty(),
            errata: Errata::empty(),
            need: None,
        }],
    },
    OperationData {
        lowerings: &[
            Lowering {
                native: true,
                encodings: &[
                    Encoding::R600,
                    Encoding::R700,
                    Encoding::Evergreen,
                    Encoding::Cayman,
                ],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
            Lowering {
                native: false,
                encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
        ],
    },
    OperationData {
        lowerings: &[Lowering {
            native: true,
            encodings: &[
                Encoding::R600,
                Encoding::R700,
                Encoding::Evergreen,
                Encoding::Cayman,
                Encoding::SouthernIslands,
                Encoding::SeaIslands,
            ],
            abilities: Abilities::empty(),
            capabilities: Capabilities::empty(),
            features: FeatureSet::empty(),
            errata: Errata::empty(),
            need: None,
        }],
    },
    OperationData {
        lowerings: &[Lowering {
            native: true,
            encodings: &[
                Encoding::Evergreen,
                Encoding::Cayman,
                Encoding::SouthernIslands,
                Encoding::SeaIslands,
            ],
            abilities: Abilities::empty(),
            capabilities: Capabilities::empty(),
            features: FeatureSet::empty(),
            errata: Errata::empty(),
            need: None,
        }],
    },
];

/// A limit that the compiler enforces on a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// Work-items per work-group.
    WorkGroupSize,
    /// Bytes of local memory per work-group.
    LocalMemory,
    /// Bytes of private memory per work-item, shared by arrays, spills and call frames.
    PrivateMemory,
    /// Bytes of constant data per program.
    ConstantData,
    /// Bytes of arguments per kernel.
    Arguments,
    /// Lanes in a vector type.
    VectorLanes,
    /// Bits in an integer type.
    IntegerBits,
}

impl Limit {
    /// Every value.
    pub const ALL: &'static [Self] = &[
        Self::WorkGroupSize,
        Self::LocalMemory,
        Self::PrivateMemory,
        Self::ConstantData,
        Self::Arguments,
        Self::VectorLanes,
        Self::IntegerBits,
    ];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::WorkGroupSize => "work_group_size",
            Self::LocalMemory => "local_memory",
            Self::PrivateMemory => "private_memory",
            Self::ConstantData => "constant_data",
            Self::Arguments => "arguments",
            Self::VectorLanes => "vector_lanes",
            Self::IntegerBits => "integer_bits",
        }
    }

    /// What it is, in a sentence.
    pub const fn description(self) -> &'static str {
        match self {
            Self::WorkGroupSize => "Work-items per work-group.",
            Self::LocalMemory => "Bytes of local memory per work-group.",
            Self::PrivateMemory => {
                "Bytes of private memory per work-item, shared by arrays, spills and call frames."
            }
            Self::ConstantData => "Bytes of constant data per program.",
            Self::Arguments => "Bytes of arguments per kernel.",
            Self::VectorLanes => "Lanes in a vector type.",
            Self::IntegerBits => "Bits in an integer type.",
        }
    }
}

pub(crate) static LIMITS: [LimitData; 7] = [
    LimitData { value: None },
    LimitData { value: None },
    LimitData { value: None },
    LimitData {
        value: Some(134217728),
    },
    LimitData { value: Some(65536) },
    LimitData { value: Some(512) },
    LimitData { value: Some(2048) },
];

/// How arithmetic treats subnormal (denormal) numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Subnormals {
    /// Subnormal inputs and results are flushed to zero.
    Flushed,
    /// Subnormals are preserved, as IEEE 754 requires.
    Kept,
    /// Kept in IR unless its `denormal-fp-math-f32` says otherwise, and flushed in OpenCL C.
    Selectable,
}

impl Subnormals {
    /// Every value.
    pub const ALL: &'static [Self] = &[Self::Flushed, Self::Kept, Self::Selectable];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Flushed => "flushed",
            Self::Kept => "kept",
            Self::Selectable => "selectable",
        }
    }

    /// What it is, in a sentence.
    pub const fn description(self) -> &'static str {
        match self {
            Self::Flushed => "Subnormal inputs and results are flushed to zero.",
            Self::Kept => "Subnormals are preserved, as IEEE 754 requires.",
            Self::Selectable => {
                "Kept in IR unless its `denormal-fp-math-f32` says otherwise, and flushed in OpenCL C."
            }
        }
    }
}

pub(crate) static SUBNORMAL_RULES: [SubnormalRules; 2] = [
    SubnormalRules {
        encodings: &[
            Encoding::R600,
            Encoding::R700,
            Encoding::Evergreen,
            Encoding::Cayman,
        ],
        halves: Subnormals::Kept,
        floats: Subnormals::Flushed,
        doubles: Subnormals::Kept,
    },
    SubnormalRules {
        encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
        halves: Subnormals::Kept,
        floats: Subnormals::Selectable,
        doubles: Subnormals::Kept,
    },
];
