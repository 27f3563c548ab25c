//! Work-group sizes.

use core::fmt;
use core::str::FromStr;

use super::parse_error::{Quoted, trimmed_span};
use super::{ParseError, ParseErrorKind};

/// Work-items along each of three dimensions, none of them zero. It prints and parses as `8x8x1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WorkGroupSize(pub(crate) [u32; 3]);

impl WorkGroupSize {
    /// Returns `None` if a dimension is zero.
    pub const fn new(x: u32, y: u32, z: u32) -> Option<Self> {
        if x == 0 || y == 0 || z == 0 {
            None
        } else {
            Some(Self([x, y, z]))
        }
    }

    /// The dimensions, x first.
    pub const fn to_array(self) -> [u32; 3] {
        self.0
    }

    /// The number of work-items, or `None` on overflow.
    pub fn items(self) -> Option<u32> {
        self.0.into_iter().try_fold(1, u32::checked_mul)
    }
}

impl fmt::Display for WorkGroupSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.0;
        write!(f, "{x}x{y}x{z}")
    }
}

/// Reads one to three sizes separated by `x` or commas; the rest are 1.
impl FromStr for WorkGroupSize {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut size = [1; 3];
        for (index, piece) in text.split(['x', 'X', ',']).enumerate() {
            let (Some(slot), Ok(items @ 1..)) = (size.get_mut(index), piece.trim().parse()) else {
                let message = format_args!(
                    "{} is not a work-group size: give one to three positive numbers, as in `8x8`",
                    Quoted(text)
                );
                return Err(ParseError::new(
                    ParseErrorKind::BadWorkGroupSize,
                    trimmed_span(text),
                    message,
                ));
            };
            *slot = items;
        }
        Ok(Self(size))
    }
}
