//! Why arguments could not be laid out or filled in.

use core::fmt;

use crate::description::generated::abi::ArgumentKind;

/// Why a signature, the sizes of a launch or its arguments were refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AbiError {
    /// The arguments, or the local memory that they ask for, do not fit in 32 bits of address.
    TooLarge,
    /// The sizes of a launch break the rule that is given.
    Range(&'static str),
    /// The number of values is not that of the parameters.
    #[non_exhaustive]
    Count {
        /// The kernel's parameters.
        expected: usize,
        /// The values.
        given: usize,
    },
    /// A value is of another kind than its parameter.
    #[non_exhaustive]
    Kind {
        /// The parameter's place, from 0.
        index: usize,
        /// What it takes.
        expected: ArgumentKind,
    },
    /// A value has another size than its parameter, or an address is too large for it.
    #[non_exhaustive]
    Size {
        /// The parameter's place, from 0.
        index: usize,
        /// Its bytes.
        expected: u32,
    },
}

impl fmt::Display for AbiError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => f.write_str("the arguments take 4 GiB or more"),
            Self::Range(rule) => f.write_str(rule),
            Self::Count { expected, given } => write!(
                f,
                "the kernel has {expected} parameters, but {given} arguments are given"
            ),
            Self::Kind { index, expected } => {
                let wanted = match expected {
                    ArgumentKind::Value | ArgumentKind::Sampler => "the bytes of a value",
                    ArgumentKind::Local => "a size of local memory",
                    _ => "an address",
                };
                write!(f, "argument {index} must be {wanted}")
            }
            Self::Size { index, expected } => {
                write!(f, "argument {index} must take {expected} bytes")
            }
        }
    }
}

impl core::error::Error for AbiError {}
