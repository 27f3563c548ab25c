//! The classes of td/isa/isa.td as types, and what both families' emitters need.

use std::collections::HashMap;
use std::fmt;

use serde_json::Value;

use crate::Result;
use crate::records::{Record, Records};

/// An `int`, a `bit` or a `bits<n>` as a number; `None` if it is unset or something else.
pub fn number(value: &Value) -> Option<u64> {
    let Some(bits) = value.as_array() else {
        return value.as_u64();
    };
    // The dump has the lowest bit first.
    let push = |high: u64, bit: &Value| Some(high << 1 | bit.as_u64()?);
    bits.iter().rev().try_fold(0, push)
}

/// A numeric field, which must fit `T`.
pub fn integer<T: TryFrom<u64>>(record: Record, field: &str) -> Result<T> {
    let value = optional_integer(record, field)?;
    Ok(value.ok_or_else(|| format!("{}.{field} is unset", record.def))?)
}

/// A numeric field that may be `?`.
pub fn optional_integer<T: TryFrom<u64>>(record: Record, field: &str) -> Result<Option<T>> {
    let value = record.get(field)?;
    if value.is_null() {
        return Ok(None);
    }
    let fitted = number(value).and_then(|number| T::try_from(number).ok());
    let wrong = || format!("{}.{field} is out of range or no number", record.def);
    Ok(Some(fitted.ok_or_else(wrong)?))
}

pub fn boolean(record: Record, field: &str) -> Result<bool> {
    Ok(integer::<u8>(record, field)? != 0)
}

/// The records that a list field refers to.
pub fn references<'a>(
    records: &'a Records,
    record: Record,
    field: &str,
) -> Result<Vec<Record<'a>>> {
    let items = record.list(field)?.iter();
    items.map(|item| records.resolve(item)).collect()
}

/// See `BitRange` in td/isa/isa.td. It prints as the crate's `isa::table::BitRange`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BitRange {
    pub first: u8,
    pub width: u8,
}

impl BitRange {
    pub fn read(record: Record) -> Result<Self> {
        Ok(Self {
            first: integer(record, "first")?,
            width: integer(record, "width")?,
        })
    }
}

impl fmt::Display for BitRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BitRange({}, {})", self.first, self.width)
    }
}

/// A set of `Encoding`s: bit n stands for encoding n. It prints as the crate's
/// `isa::table::Encodings`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Encodings(pub u8);

impl Encodings {
    /// Reads a field of type `list<Encoding>`.
    pub fn read(records: &Records, record: Record, field: &str) -> Result<Self> {
        let members = references(records, record, field)?;
        let all = records.of("Encoding")?.into_iter().enumerate();
        let present = all.filter(|(_, it)| members.iter().any(|member| member.def == it.def));
        Ok(Self(present.map(|(bit, _)| 1 << bit).sum()))
    }
}

impl fmt::Display for Encodings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Encodings({:#08b})", self.0)
    }
}

/// See `RegisterClass` in td/isa/isa.td.
pub struct RegisterClass<'a> {
    pub name: &'a str,
    pub doc: &'a str,
    pub count: u16,
    pub width: u16,
    pub per_work_item: bool,
    pub encodings: Encodings,
}

impl<'a> RegisterClass<'a> {
    pub fn all(records: &'a Records) -> Result<Vec<Self>> {
        let read = |record: Record<'a>| {
            Ok(Self {
                name: record.text("name")?,
                doc: record.text("doc")?,
                count: integer(record, "count")?,
                width: integer(record, "width")?,
                per_work_item: boolean(record, "per_work_item")?,
                encodings: Encodings::read(records, record, "encodings")?,
            })
        };
        records.of("RegisterClass")?.into_iter().map(read).collect()
    }
}

/// A table's string pool. A `&str` in each row would need a relocation.
#[derive(Default)]
pub struct Strings {
    lines: Vec<String>,
    length: usize,
    starts: HashMap<String, u16>,
}

impl Strings {
    /// Interns `text`, and returns the Rust expression for its `isa::table::Span`.
    pub fn add(&mut self, text: &str) -> Result<String> {
        if !self.starts.contains_key(text) {
            self.starts.insert(text.into(), self.length.try_into()?);
            self.length += text.len();
            match self.lines.last_mut() {
                Some(line) if line.len() + text.len() <= 92 => line.push_str(text),
                _ => self.lines.push(text.into()),
            }
        }
        let length = u8::try_from(text.len())?;
        Ok(format!("Span({}, {length})", self.starts[text]))
    }

    /// The declaration of the joined string.
    pub fn constant(&self, name: &str) -> String {
        let lines = self.lines.iter().map(|line| format!("    {line:?},\n"));
        let lines: String = lines.collect();
        format!("pub(crate) const {name}: &str = concat!(\n{lines});\n")
    }
}
