//! OpenCL's scalar and vector types, and their values as text and as bytes.

use std::fmt;
use std::str::FromStr;

use super::number::{Syntax, half_from_f64, half_to_f64, parse_float, parse_integer, parse_whole};

/// An OpenCL scalar or vector type, such as `uint` or `float4`.
///
/// ```
/// use radeon_target::emulate::DataType;
///
/// let short3: DataType = "short3".parse()?;
/// let bytes = short3.encode("1, -2, 0x10")?;
/// assert_eq!(bytes, [1, 0, 0xfe, 0xff, 16, 0, 0, 0]);
/// assert_eq!(short3.decode(&bytes), ["1", "-2", "16"]);
/// # Ok::<(), radeon_target::emulate::DataError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DataType {
    pub(crate) class: NumberKind,
    pub(crate) lane_bytes: usize,
    pub(crate) lanes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NumberKind {
    Signed,
    Unsigned,
    Float,
}

/// The value of one lane.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Lane {
    Integer(i128),
    Float(f64),
}

/// Text that is not a valid type, or not a valid value of its type.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct DataError(pub(crate) String);

const SCALARS: [(&str, NumberKind, usize); 11] = [
    ("char", NumberKind::Signed, 1),
    ("uchar", NumberKind::Unsigned, 1),
    ("short", NumberKind::Signed, 2),
    ("ushort", NumberKind::Unsigned, 2),
    ("int", NumberKind::Signed, 4),
    ("uint", NumberKind::Unsigned, 4),
    ("long", NumberKind::Signed, 8),
    ("ulong", NumberKind::Unsigned, 8),
    ("half", NumberKind::Float, 2),
    ("float", NumberKind::Float, 4),
    ("double", NumberKind::Float, 8),
];

impl DataType {
    pub(crate) fn scalar(class: NumberKind, lane_bytes: usize) -> Option<DataType> {
        let exists = SCALARS.iter().any(|it| (it.1, it.2) == (class, lane_bytes));
        exists.then_some(DataType {
            class,
            lane_bytes,
            lanes: 1,
        })
    }

    /// The number of values in one element: 1 for a scalar.
    pub fn lanes(self) -> usize {
        self.lanes
    }

    /// The bytes of one element. Three lanes take the room of four.
    pub fn size(self) -> usize {
        self.lane_bytes * self.lanes.next_power_of_two()
    }

    /// Whether it is floating point; `None` for 16 bits or fewer, since a half is often passed as its bits.
    pub(crate) fn is_wide_float(self) -> Option<bool> {
        (self.lane_bytes > 2).then_some(self.class == NumberKind::Float)
    }

    /// Whether a buffer of this type is right for a parameter that is `declared` to point to that
    /// one.
    ///
    /// Signs and lanes do not matter. A `half` may be given as its bits, and `char` reads any bytes.
    pub fn suits(self, declared: DataType) -> bool {
        let lane = |ty: DataType| (ty.lane_bytes, ty.is_wide_float());
        lane(self) == lane(declared) || Some(declared) == DataType::scalar(NumberKind::Signed, 1)
    }

    /// The numbers in `bytes`, each spelled so that [`encode`](DataType::encode) reads it back.
    pub fn decode(self, bytes: &[u8]) -> Vec<String> {
        self.read(bytes).map(|lane| self.spell(lane)).collect()
    }

    /// The bits of one lane.
    pub(crate) fn parse_lane(self, text: &str, syntax: Syntax) -> Result<u64, DataError> {
        let scalar = DataType { lanes: 1, ..self };
        let wrong = |why: &str| DataError(format!("`{}` {why} {scalar}", excerpt(text)));
        if self.class == NumberKind::Float {
            let value = parse_float(text).ok_or_else(|| wrong("is not a valid"))?;
            let bits = match (syntax, self.lane_bytes, text.parse::<f32>()) {
                // Going through a double would round twice.
                (Syntax::Plain, 4, Ok(single)) => single.to_bits().into(),
                _ => self.float_bits(value),
            };
            if self.is_infinite(bits) && syntax == Syntax::Plain && !text.contains(['i', 'I']) {
                return Err(wrong("is out of range for"));
            }
            return Ok(bits);
        }
        let value = parse_integer(text, syntax)
            .or_else(|| parse_whole(text).filter(|_| syntax == Syntax::Plain))
            .ok_or_else(|| wrong("is not a valid"))?;
        let values = 1i128
            << if syntax == Syntax::Piglit {
                64
            } else {
                8 * self.lane_bytes
            };
        if !(-values / 2..values).contains(&value) {
            return Err(wrong("is out of range for"));
        }
        Ok(value as u64)
    }

    fn is_infinite(self, bits: u64) -> bool {
        matches!(self.lane(bits), Lane::Float(it) if it.is_infinite())
    }

    pub(crate) fn float_bits(self, value: f64) -> u64 {
        match self.lane_bytes {
            2 => half_from_f64(value).into(),
            4 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        }
    }

    /// The bits of one lane for a value of another type, which must be in range.
    pub(crate) fn convert(self, value: Lane) -> Result<u64, DataError> {
        let text = match value {
            Lane::Integer(value) => value.to_string(),
            Lane::Float(value) if self.class != NumberKind::Float => match value.fract() {
                // Every digit, where the shortest spelling would round a large one.
                0.0 => format!("{value:.0}"),
                _ => value.to_string(),
            },
            Lane::Float(value) => match self.float_bits(value) {
                bits if self.is_infinite(bits) => format!("{value:?}"),
                bits => return Ok(bits),
            },
        };
        self.parse_lane(&text, Syntax::Plain)
    }

    /// `count` elements whose lanes cycle through `pattern`; zeros if that is empty.
    pub(crate) fn repeat(self, pattern: &[u64], count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count * self.size()];
        let elements = bytes.chunks_exact_mut(self.size());
        let lanes =
            elements.flat_map(|element| element.chunks_exact_mut(self.lane_bytes).take(self.lanes));
        for (lane, bits) in lanes.zip(pattern.iter().cycle()) {
            lane.copy_from_slice(&bits.to_le_bytes()[..self.lane_bytes]);
        }
        bytes
    }

    pub(crate) fn read(self, bytes: &[u8]) -> impl Iterator<Item = Lane> {
        let lanes = bytes
            .chunks_exact(self.size())
            .flat_map(move |element| element.chunks_exact(self.lane_bytes).take(self.lanes));
        let bits = |lane: &[u8]| {
            lane.iter()
                .rfold(0, |bits, &byte| bits << 8 | u64::from(byte))
        };
        lanes.map(move |lane| self.lane(bits(lane)))
    }

    pub(crate) fn lane(self, bits: u64) -> Lane {
        let unused = 64 - 8 * self.lane_bytes;
        match (self.class, self.lane_bytes) {
            (NumberKind::Unsigned, _) => Lane::Integer(bits.into()),
            (NumberKind::Signed, _) => Lane::Integer(((bits as i64) << unused >> unused).into()),
            (NumberKind::Float, 2) => Lane::Float(half_to_f64(bits as u16)),
            (NumberKind::Float, 4) => Lane::Float(f32::from_bits(bits as u32).into()),
            (NumberKind::Float, _) => Lane::Float(f64::from_bits(bits)),
        }
    }

    pub(crate) fn spell(self, lane: Lane) -> String {
        let text = match lane {
            Lane::Integer(value) => return value.to_string(),
            Lane::Float(value) if value.is_nan() => return "nan".into(),
            Lane::Float(value) if self.lane_bytes == 8 => format!("{value:?}"),
            Lane::Float(value) => format!("{:?}", value as f32),
        };
        text.strip_suffix(".0").unwrap_or(&text).into()
    }
}

/// The start of a user's text, short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(40).flat_map(char::escape_debug).collect();
    if text.chars().nth(40).is_some() {
        start + "…"
    } else {
        start
    }
}

impl FromStr for DataType {
    type Err = DataError;

    fn from_str(text: &str) -> Result<Self, DataError> {
        let name = text.trim_end_matches(|c: char| c.is_ascii_digit());
        let lanes = [("", 1), ("2", 2), ("3", 3), ("4", 4), ("8", 8), ("16", 16)]
            .into_iter()
            .find(|(suffix, _)| *suffix == &text[name.len()..]);
        match (SCALARS.iter().find(|scalar| scalar.0 == name), lanes) {
            (Some(&(_, class, lane_bytes)), Some((_, lanes))) => Ok(DataType {
                class,
                lane_bytes,
                lanes,
            }),
            _ => Err(DataError(format!(
                "`{}` is not a type; the types are {}, and their vectors of 2, 3, 4, 8 or 16",
                excerpt(text),
                SCALARS.map(|scalar| scalar.0).join(", ")
            ))),
        }
    }
}

impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scalar = SCALARS
            .iter()
            .find(|scalar| (scalar.1, scalar.2) == (self.class, self.lane_bytes));
        f.write_str(scalar.ok_or(fmt::Error)?.0)?;
        if self.lanes > 1 {
            write!(f, "{}", self.lanes)
        } else {
            Ok(())
        }
    }
}
