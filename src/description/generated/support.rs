// Written by scripts/regenerate from td/. Do not edit.

use super::abi::Need;
use super::capabilities::Capabilities;
use super::features::FeatureSet;
use super::llvm::{Abilities, Encoding, Errata};
use crate::description::subtarget::support::{LimitData, OperationData, SubnormalRules, Way};

/// Something that a front end may choose to emit, and that not every device does alike.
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
    /// Generic pointers that may lead to global or to local memory.
    GenericPointers,
    /// Writable variables in global memory.
    GlobalVariables,
    /// Functions that call themselves.
    Recursion,
    /// Calls through a pointer.
    IndirectCalls,
    /// Atomics on 32-bit integers in a buffer, whose result is not used.
    GlobalAtomics,
    /// The same where the result is used.
    AtomicResults,
    /// Atomics on 32-bit integers in local memory.
    LocalAtomics,
    /// Atomics on 64-bit integers.
    WideAtomics,
    /// Atomic sums of floats in a buffer.
    FloatAtomics,
    /// Sums and products of 64-bit integers.
    LongArithmetic,
    /// Quotients and remainders of 32-bit integers.
    IntegerDivision,
    /// The same of 64-bit integers.
    LongDivision,
    /// Shifts of 64-bit integers.
    LongShifts,
    /// Counting the ones of a 32-bit integer.
    BitCounts,
    /// A multiply-add of floats that rounds once.
    FloatFma,
    /// Arithmetic on 16-bit floats.
    HalfArithmetic,
    /// Sums, products and multiply-adds of doubles.
    DoubleArithmetic,
    /// Quotients of doubles.
    DoubleDivision,
    /// OpenCL's images and samplers.
    Images,
    /// OpenCL's `printf`.
    Printf,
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
            Self::GenericPointers => "Generic pointers that may lead to global or to local memory.",
            Self::GlobalVariables => "Writable variables in global memory.",
            Self::Recursion => "Functions that call themselves.",
            Self::IndirectCalls => "Calls through a pointer.",
            Self::GlobalAtomics => {
                "Atomics on 32-bit integers in a buffer, whose result is not used."
            }
            Self::AtomicResults => "The same where the result is used.",
            Self::LocalAtomics => "Atomics on 32-bit integers in local memory.",
            Self::WideAtomics => "Atomics on 64-bit integers.",
            Self::FloatAtomics => "Atomic sums of floats in a buffer.",
            Self::LongArithmetic => "Sums and products of 64-bit integers.",
            Self::IntegerDivision => "Quotients and remainders of 32-bit integers.",
            Self::LongDivision => "The same of 64-bit integers.",
            Self::LongShifts => "Shifts of 64-bit integers.",
            Self::BitCounts => "Counting the ones of a 32-bit integer.",
            Self::FloatFma => "A multiply-add of floats that rounds once.",
            Self::HalfArithmetic => "Arithmetic on 16-bit floats.",
            Self::DoubleArithmetic => "Sums, products and multiply-adds of doubles.",
            Self::DoubleDivision => "Quotients of doubles.",
            Self::Images => "OpenCL's images and samplers.",
            Self::Printf => "OpenCL's `printf`.",
        }
    }
}

pub(crate) static OPERATIONS: [OperationData; 26] = [
    OperationData {
        ways: &[Way {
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
        ways: &[Way {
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
        ways: &[
            Way {
                native: true,
                encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
                abilities: Abilities::empty(),
                capabilities: Capabilities::BYTE_STORES,
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
            Way {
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
        ways: &[
            Way {
                native: true,
                encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
            Way {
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
        ways: &[
            Way {
                native: true,
                encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
            Way {
                native: true,
                encodings: &[Encoding::Evergreen, Encoding::Cayman],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: Some(Need::ScratchRing),
            },
        ],
    },
    OperationData {
        ways: &[Way {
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
        ways: &[Way {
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
        ways: &[Way {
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
        ways: &[Way {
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
        ways: &[Way {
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
        ways: &[Way {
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
        ways: &[
            Way {
                native: true,
                encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
            Way {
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
        ways: &[Way {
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
        ways: &[Way {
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
        ways: &[
            Way {
                native: false,
                encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
            Way {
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
        ways: &[Way {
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
        ways: &[Way {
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
        ways: &[Way {
            native: false,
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
        ways: &[
            Way {
                native: true,
                encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
            Way {
                native: false,
                encodings: &[Encoding::Evergreen, Encoding::Cayman],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
        ],
    },
    OperationData {
        ways: &[
            Way {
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
            Way {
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
        ways: &[
            Way {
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
            Way {
                native: false,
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
        ],
    },
    OperationData {
        ways: &[Way {
            native: false,
            encodings: &[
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
        ways: &[
            Way {
                native: true,
                encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
                abilities: Abilities::empty(),
                capabilities: Capabilities::DOUBLE_OPS,
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
            Way {
                native: true,
                encodings: &[Encoding::Evergreen, Encoding::Cayman],
                abilities: Abilities::empty(),
                capabilities: Capabilities::DOUBLE_OPS,
                features: FeatureSet::SOFT_FP64,
                errata: Errata::empty(),
                need: None,
            },
            Way {
                native: false,
                encodings: &[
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
        ways: &[
            Way {
                native: true,
                encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
                abilities: Abilities::empty(),
                capabilities: Capabilities::DOUBLE_OPS,
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
            Way {
                native: false,
                encodings: &[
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
        ways: &[Way {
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
        ways: &[
            Way {
                native: false,
                encodings: &[Encoding::SouthernIslands, Encoding::SeaIslands],
                abilities: Abilities::empty(),
                capabilities: Capabilities::empty(),
                features: FeatureSet::empty(),
                errata: Errata::empty(),
                need: None,
            },
            Way {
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
];

/// A size that the pipeline holds a program to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// The work-items of a group.
    WorkGroupSize,
    /// The bytes of local memory of a group.
    LocalMemory,
    /// The bytes of a work-item's private arrays, whose room spills and calls share.
    PrivateMemory,
    /// The bytes of a program's constant tables.
    ConstantData,
    /// The bytes of a kernel's arguments.
    Arguments,
    /// The lanes of a vector.
    VectorLanes,
    /// The bits of an integer.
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
            Self::WorkGroupSize => "The work-items of a group.",
            Self::LocalMemory => "The bytes of local memory of a group.",
            Self::PrivateMemory => {
                "The bytes of a work-item's private arrays, whose room spills and calls share."
            }
            Self::ConstantData => "The bytes of a program's constant tables.",
            Self::Arguments => "The bytes of a kernel's arguments.",
            Self::VectorLanes => "The lanes of a vector.",
            Self::IntegerBits => "The bits of an integer.",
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

/// What becomes of numbers that are too small for a type's full precision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Subnormals {
    /// Arithmetic takes them for zero, and gives zero for them.
    Flushed,
    /// Arithmetic treats them as IEEE 754 says.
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
            Self::Flushed => "Arithmetic takes them for zero, and gives zero for them.",
            Self::Kept => "Arithmetic treats them as IEEE 754 says.",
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
