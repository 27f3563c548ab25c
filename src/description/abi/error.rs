//! Errors in laying out or filling an argument buffer.

use core::fmt;

use crate::description::generated::abi::ArgumentKind;

/// Why a signature, the sizes of a launch or its arguments were refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AbiError {
    /// The arguments, or the local memory that they ask for, do not fit in 32 bits of address.
    TooLarge,
    /// The launch sizes are invalid. The string gives the rule.
    Range(&'static str),
    /// The number of values differs from the number of parameters.
    #[non_exhaustive]
    Count {
        /// The number of parameters.
        expected: usize,
        /// The number of values.
        given: usize,
    },
    /// A value is of the wrong kind for its parameter.
    #[non_exhaustive]
    Kind {
        /// The parameter's index, from 0.
        index: usize,
        /// The kind that it takes.
        expected: ArgumentKind,
    },
    /// A value has the wrong size for its parameter, or an address does not fit in it.
    #[non_exhaustive]
    Size {
        /// The parameter's index, from 0.
        index: usize,
        /// Its size in bytes.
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
