//! OpenCL C types, reduced to what argument passing needs: size and alignment.

use core::str::FromStr;

use crate::description::device::ParseError;
use crate::description::generated::abi::{ArgumentKind, SCALARS, ScalarType};

/// See `ScalarType` in td/abi.td.
pub(crate) struct ScalarData {
    pub bytes: u32,
}

/// The number that encodes a variant in an object's description.
#[cfg_attr(not(feature = "inspect"), allow(dead_code))]
pub(crate) struct Stored {
    pub stored: u32,
}

/// The size and alignment of a type, which are the same on every chip. It parses from the name of
/// a scalar or a vector.
///
/// ```
/// use radeon_target::abi::{ScalarType, ValueType};
///
/// let float3: ValueType = "float3".parse()?;
/// let pair = ValueType::structure(&[ValueType::scalar(ScalarType::Char), float3]).unwrap();
/// assert_eq!((float3.size(), pair.size(), pair.align()), (16, 32, 16));
/// # Ok::<(), radeon_target::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ValueType {
    size: u32,
    align: u32,
}

impl ValueType {
    /// Any type, such as a packed struct; `None` unless `align` is a power of two.
    pub fn new(size: u32, align: u32) -> Option<Self> {
        align.is_power_of_two().then_some(Self { size, align })
    }

    /// A type that is aligned to its size, a power of two.
    pub(super) fn natural(size: u32) -> Self {
        Self { size, align: size }
    }

    /// A scalar.
    pub fn scalar(scalar: ScalarType) -> Self {
        Self::natural(SCALARS[scalar as usize].bytes)
    }

    /// A vector; `None` if OpenCL C has no such vector. Three lanes take the space of four.
    pub fn vector(lane: ScalarType, lanes: u32) -> Option<Self> {
        (lane != ScalarType::Bool && matches!(lanes, 2 | 3 | 4 | 8 | 16))
            .then(|| Self::natural(Self::scalar(lane).size * lanes.next_power_of_two()))
    }

    /// An array of this type; `None` if it takes 4 GiB or more.
    pub fn array(self, length: u32) -> Option<Self> {
        Self::new(self.size.checked_mul(length)?, self.align)
    }

    /// A struct with these members, padded as in C; `None` if it takes 4 GiB or more.
    pub fn structure(members: &[ValueType]) -> Option<Self> {
        let align = members.iter().map(|it| it.align).max().unwrap_or(1);
        let end = members.iter().try_fold(0u32, |end, member| {
            end.checked_next_multiple_of(member.align)?
                .checked_add(member.size)
        })?;
        Self::new(end.checked_next_multiple_of(align)?, align)
    }

    /// Its `sizeof`.
    pub fn size(self) -> u32 {
        self.size
    }

    /// Its alignment in bytes.
    pub fn align(self) -> u32 {
        self.align
    }
}

impl FromStr for ValueType {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let name = text.trim();
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let scalar = ScalarType::ALL.iter().find(|it| it.name() == stem);
        let found = scalar.and_then(|&scalar| match &name[stem.len()..] {
            "" => Some(Self::scalar(scalar)),
            lanes => Self::vector(scalar, lanes.parse().ok()?),
        });
        let known = ScalarType::ALL.iter().map(|it| it.name());
        found.ok_or_else(|| ParseError::unknown_name("type", text, known))
    }
}

/// The type of a kernel's parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParameterType {
    /// A scalar, vector or struct.
    Value(ValueType),
    /// A pointer to global memory.
    Global,
    /// A pointer to constant memory.
    Constant,
    /// A pointer to this type in local memory. Only the type's alignment matters.
    Local(ValueType),
    /// An image.
    Image,
    /// A sampler.
    Sampler,
}

impl ParameterType {
    /// How it is passed.
    pub fn kind(self) -> ArgumentKind {
        match self {
            Self::Value(_) => ArgumentKind::Value,
            Self::Global => ArgumentKind::Global,
            Self::Constant => ArgumentKind::Constant,
            Self::Local(_) => ArgumentKind::Local,
            Self::Image => ArgumentKind::Image,
            Self::Sampler => ArgumentKind::Sampler,
        }
    }

    /// Decodes what `Argument::stored` wrote.
    #[cfg(feature = "inspect")]
    pub(crate) fn from_stored([kind, size, align]: [u32; 3]) -> Option<Self> {
        let kinds = &crate::description::generated::abi::KINDS;
        Some(
            match ArgumentKind::ALL[kinds.iter().position(|it| it.stored == kind)?] {
                ArgumentKind::Value => Self::Value(ValueType::new(size, align)?),
                ArgumentKind::Local => Self::Local(ValueType::new(align, align)?),
                ArgumentKind::Global => Self::Global,
                ArgumentKind::Constant => Self::Constant,
                ArgumentKind::Image => Self::Image,
                ArgumentKind::Sampler => Self::Sampler,
            },
        )
    }
}
