//! The formats in which a fetch reads memory.

use super::unsupported::{invalid, not_simulated};
use crate::engine::simulator::float::from_half;
use crate::engine::simulator::gather::Component;
use crate::isa::generated::terascale::WordField;
use crate::isa::terascale::errata::BROKEN_FORMATS;
use crate::isa::terascale::instruction::Instruction;
use crate::runtime::Fault;

/// The values of `FORMAT` for one to four components, with the bytes of each and whether it is a
/// float.
const PLAIN_FORMATS: [([u32; 4], u32, bool); 5] = [
    ([1, 7, 44, 26], 1, false),
    ([5, 15, 45, 31], 2, false),
    ([6, 16, 46, 32], 2, true),
    ([13, 29, 47, 34], 4, false),
    ([14, 30, 48, 35], 4, true),
];

/// The values of `FORMAT` whose components share one integer, with the bits of each from x on, and
/// whether they are floats. Their names list the highest bits first.
const PACKED_FORMATS: [(u32, [u8; 4], bool); 13] = [
    (2, [4, 4, 0, 0], false),
    (3, [2, 3, 3, 0], false),
    (8, [5, 6, 5, 0], false),
    (9, [5, 5, 6, 0], false),
    (10, [5, 5, 5, 1], false),
    (11, [4, 4, 4, 4], false),
    (12, [1, 5, 5, 5], false),
    (21, [11, 11, 10, 0], false),
    (22, [11, 11, 10, 0], true),
    (23, [10, 11, 11, 0], false),
    (24, [10, 11, 11, 0], true),
    (25, [10, 10, 10, 2], false),
    (27, [2, 10, 10, 10], false),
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
    /// Of one component, or of all if they are packed.
    pub(super) bytes: u32,
    /// The bits of each component, if they are packed.
    packed: Option<[u8; 4]>,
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
        let packed = PACKED_FORMATS.iter().find(|it| it.0 == format);
        let shape = packed.map(|&(_, widths, is_float)| {
            let components = widths.iter().filter(|&&it| it != 0).count() as u32;
            (
                components,
                u32::from(widths.iter().sum::<u8>()) / 8,
                is_float,
            )
        });
        let (components, bytes, is_float) = (plain.or(shape))
            .ok_or_else(|| not_simulated("this format", "which is for textures"))?;
        Ok(FetchFormat {
            components,
            bytes,
            packed: packed.map(|it| it.1),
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

    /// The component with this number, if it needs no more than to be extended.
    pub(super) fn raw_component(self, number: u32) -> Option<Component> {
        let is_kept = match self.number {
            NumberFormat::Float => self.bytes == 4,
            other => other == NumberFormat::Integer,
        };
        (is_kept && self.swap == 0 && !self.is_packed()).then_some(Component {
            offset: number * self.bytes,
            bytes: self.bytes,
            is_signed: self.is_signed,
        })
    }

    pub(super) fn is_packed(self) -> bool {
        self.packed.is_some()
    }

    /// The first of the bytes that hold a component.
    pub(super) fn offset_of(self, component: u32) -> u32 {
        if self.is_packed() {
            0
        } else {
            component * self.bytes
        }
    }

    /// The value 1 in this format, which a missing fourth component reads as.
    pub(super) fn one(self) -> u32 {
        match self.number {
            NumberFormat::Integer => 1,
            _ => 1f32.to_bits(),
        }
    }

    /// A component whose bytes start at `byte` of a word.
    #[inline]
    pub(super) fn value(self, word: u32, byte: usize, component: u32) -> u32 {
        let word = match self.swap {
            0 => word,
            1 => word.swap_bytes().rotate_left(16),
            _ => word.swap_bytes(),
        };
        let (first, width) = self.packed.map_or((0, 8 * self.bytes), |widths| {
            let (before, own) = widths.split_at(component as usize);
            (before.iter().sum(), own[0].into())
        });
        let unused = 32 - width;
        let high = word >> (8 * byte) >> first << unused;
        let whole = if self.is_signed {
            i64::from(high as i32 >> unused)
        } else {
            i64::from(high >> unused)
        };
        let (value, largest) = (whole as f64, f64::from(u32::MAX >> unused));
        let real = match self.number {
            // A narrower float is a half without its sign and its last bits.
            NumberFormat::Float if width < 16 => {
                return from_half((high >> 17) as u16).to_bits();
            }
            NumberFormat::Float if width == 16 => return from_half(whole as u16).to_bits(),
            NumberFormat::Float | NumberFormat::Integer => return whole as u32,
            NumberFormat::Scaled => value,
            NumberFormat::Normalized if !self.is_signed => value / largest,
            NumberFormat::Normalized if self.lacks_zero => (2.0 * value + 1.0) / largest,
            NumberFormat::Normalized => (2.0 * value / (largest - 1.0)).max(-1.0),
        };
        (real as f32).to_bits()
    }
}
