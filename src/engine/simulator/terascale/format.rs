//! The formats in which a fetch reads memory.

use super::unsupported::{GRAPHICS, invalid, not_simulated};
use crate::engine::simulator::float::from_half;
use crate::isa::generated::terascale::WordField;
use crate::isa::terascale::errata::BROKEN_FORMATS;
use crate::isa::terascale::instruction::Instruction;
use crate::runtime::Fault;

/// The values of `FORMAT` for one to four components, with the bytes of each and whether it is a
/// float. The others pack the channels of a colour.
const PLAIN_FORMATS: [([u32; 4], u32, bool); 5] = [
    ([1, 7, 44, 26], 1, false),
    ([5, 15, 45, 31], 2, false),
    ([6, 16, 46, 32], 2, true),
    ([13, 29, 47, 34], 4, false),
    ([14, 30, 48, 35], 4, true),
];

/// The third word of the descriptor of a buffer whose elements are four floats.
pub(super) const FOUR_FLOATS: u32 = 35 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum NumberFormat {
    Normalized,
    Integer,
    Scaled,
    Float,
}

#[derive(Clone, Copy)]
pub(super) struct FetchFormat {
    pub(super) components: u32,
    /// Of one component.
    pub(super) bytes: u32,
    number: NumberFormat,
    is_signed: bool,
    /// Whether a signed normalised value has no encoding for zero.
    lacks_zero: bool,
    /// The value of `ENDIAN`.
    swap: u32,
}

impl FetchFormat {
    pub(super) fn of(fetch: &Instruction) -> Result<FetchFormat, Fault> {
        use WordField::{Endian, Format, NumFormat, Signed, SrfMode};
        FetchFormat::new([Format, NumFormat, Signed, SrfMode, Endian].map(|it| fetch.get(it)))
    }

    /// From the third word of a buffer's descriptor.
    pub(super) fn of_buffer(word: u32) -> Result<FetchFormat, Fault> {
        let fields = [(20, 63), (26, 3), (28, 1), (29, 1), (30, 3)];
        FetchFormat::new(fields.map(|(first, mask)| word >> first & mask))
    }

    fn new([format, number, signed, mode, swap]: [u32; 5]) -> Result<FetchFormat, Fault> {
        let plain = PLAIN_FORMATS
            .iter()
            .find_map(|&(formats, bytes, is_float)| {
                let place = formats.iter().position(|&it| it == format)?;
                Some((place as u32 + 1, bytes, is_float))
            });
        if format == 0 || number == 3 || swap == 3 {
            return Err(invalid("it has no valid format"));
        } else if BROKEN_FORMATS.contains(&format) {
            return Err(invalid(
                "three components of 8 or 16 bits are not fetched reliably",
            ));
        }
        let (components, bytes, is_float) =
            plain.ok_or_else(|| not_simulated("a packed format", GRAPHICS))?;
        Ok(FetchFormat {
            components,
            bytes,
            number: match number {
                _ if is_float => NumberFormat::Float,
                0 => NumberFormat::Normalized,
                1 => NumberFormat::Integer,
                _ => NumberFormat::Scaled,
            },
            is_signed: signed != 0,
            lacks_zero: mode != 0,
            swap,
        })
    }

    /// Whether a component needs no conversion.
    pub(super) fn is_raw(self) -> bool {
        let is_kept = matches!(self.number, NumberFormat::Integer | NumberFormat::Float);
        self.bytes == 4 && is_kept && !self.swaps_bytes()
    }

    pub(super) fn swaps_bytes(self) -> bool {
        self.swap != 0
    }

    /// The value 1 in this format, which a missing fourth component reads as.
    pub(super) fn one(self) -> u32 {
        match self.number {
            NumberFormat::Integer => 1,
            _ => 1f32.to_bits(),
        }
    }

    /// The component at a byte of a word.
    #[inline]
    pub(super) fn value(self, word: u32, byte: usize) -> u32 {
        let word = match self.swap {
            0 => word,
            1 => word.swap_bytes().rotate_left(16),
            _ => word.swap_bytes(),
        };
        let unused = 32 - 8 * self.bytes;
        let high = word >> (8 * byte) << unused;
        let whole = if self.is_signed {
            i64::from(high as i32 >> unused)
        } else {
            i64::from(high >> unused)
        };
        let (value, largest) = (whole as f64, f64::from(u32::MAX >> unused));
        let real = match self.number {
            NumberFormat::Float if self.bytes == 2 => return from_half(whole as u16).to_bits(),
            NumberFormat::Float | NumberFormat::Integer => return whole as u32,
            NumberFormat::Scaled => value,
            NumberFormat::Normalized if !self.is_signed => value / largest,
            NumberFormat::Normalized if self.lacks_zero => (2.0 * value + 1.0) / largest,
            NumberFormat::Normalized => (2.0 * value / (largest - 1.0)).max(-1.0),
        };
        (real as f32).to_bits()
    }
}
