//! The semantics of instructions that come in families, such as loads and comparisons, for the
//! simulator.

use crate::isa::generated::gcn_forms::Op;
use crate::isa::generated::gcn_state::SEMANTICS;

/// Sizes that are not stated here are those of the operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Semantics {
    /// It is in no family; the simulator matches on its opcode.
    Other,
    /// The relations in which it holds (1 less, 2 equal, 4 greater, 8 unordered), and whether it
    /// also writes `exec`.
    Compare(u8, Domain, bool),
    /// With whether it also writes `exec`.
    Classify(bool),
    ScalarCompare(u8, Domain),
    ScalarLoad,
    Load(AddressMode, AccessWidth),
    Store(AddressMode, AccessWidth),
    /// With the words of its value.
    Atomic(AddressMode, AtomicOp, u8),
    /// An atomic whose operand lies in local memory too.
    AtomicInPlace(AtomicOp, u8),
    // These access two elements of local memory. The field is the offsets' unit, in elements.
    LoadTwo(u8),
    StoreTwo(u8),
    SwapTwo(u8),
    Refused(Unsupported),
}

/// How a comparison reads its operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Domain {
    Signed,
    Unsigned,
    Floats,
}

/// How an address is formed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AddressMode {
    Local,
    Buffer,
    Flat,
}

/// The size and extension of the access for each register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AccessWidth {
    Words,
    Byte,
    SignedByte,
    Short,
    SignedShort,
    /// A channel of an element, converted as its format says.
    Channels,
}

/// An atomic's operation on the value in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AtomicOp {
    Swap,
    CompareSwap,
    FloatCompareSwap,
    /// Each word of the operand whose highest bit is set is stored without that bit.
    SwapIfMarked,
    Add,
    Subtract,
    SubtractFrom,
    Increment,
    Decrement,
    /// Subtracts the first operand if that leaves no less than 0, and else adds the second.
    Wrap,
    SignedMin,
    SignedMax,
    UnsignedMin,
    UnsignedMax,
    FloatMin,
    FloatMax,
    And,
    Or,
    Xor,
    /// Clears the bits of the first operand, and sets those of the second.
    MaskOr,
}

/// Why an instruction is not simulated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unsupported {
    Graphics,
    Image,
    GlobalDataShare,
    Debugging,
    Message,
    Undocumented,
}

impl Unsupported {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Graphics => "a graphics instruction",
            Self::Image => "an image instruction",
            Self::GlobalDataShare => {
                "it needs the device's shared memory, which no launch allocates"
            }
            Self::Debugging => "it serves a debugger or a trap handler",
            Self::Message => "it signals the host or the graphics pipeline",
            Self::Undocumented => "no source says what it does",
        }
    }
}

impl Op {
    pub(crate) fn semantics(self) -> Semantics {
        SEMANTICS[self as usize]
    }
}
