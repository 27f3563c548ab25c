//! The runtime's side of `printf`: makes the buffer, in Clover's format, and formats its records.
//!
//! - `syntax`: parses a format string. The compiler uses it too.

pub(crate) mod syntax;

use fish_printf::Arg;
use serde::{Deserialize, Serialize};

use super::Argument;
use crate::description::abi::ArgumentLayout;
use crate::object::printf::PrintfFormat;
use syntax::{Conversion, FormatPiece};

/// The header's first word is where the next record goes, and this one is the buffer's size.
pub(crate) const SIZE_OFFSET: u32 = 4;
/// A kernel sets this bit of the size when a record does not fit. Clover never reads it.
pub(crate) const DROPPED: u32 = 1;
const HEADER_BYTES: u32 = 8;

/// A short record can expand to a long text, so the text has its own limit.
const MAX_TEXT_BYTES: usize = 64 << 20;

/// The header and the size of the buffer to launch with, if the kernel takes one.
pub(crate) fn empty_header(layout: &ArgumentLayout) -> Option<(Vec<u8>, u32)> {
    layout.printf_buffer()?;
    let size = layout.abi.data().printf_buffer_bytes;
    Some(([HEADER_BYTES, size].map(u32::to_le_bytes).concat(), size))
}

/// The whole of that buffer.
pub(crate) fn empty_buffer(layout: &ArgumentLayout) -> Option<Argument> {
    let (mut bytes, size) = empty_header(layout)?;
    bytes.resize(size as usize, 0);
    Some(Argument::bytes(bytes))
}

/// What a launch has printed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Printed {
    #[serde(with = "serde_bytes")]
    text: Vec<u8>,
    is_cut: bool,
}

impl Printed {
    /// The text, which need not be UTF-8.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// Whether some is missing, because the buffer was full or a fault interrupted a call.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// The text ends at the first malformed record, which a stray store can cause.
    pub(crate) fn of(buffer: &[u8], formats: &[PrintfFormat]) -> Printed {
        let mut text = Vec::new();
        let is_cut = print_records(buffer, formats, &mut text).is_none();
        Printed { text, is_cut }
    }
}

/// `None` if anything is missing from `text`.
fn print_records(buffer: &[u8], formats: &[PrintfFormat], text: &mut Vec<u8>) -> Option<()> {
    let mut header = buffer;
    let (end, size) = (take(&mut header, 4)?, take(&mut header, 4)?);
    let mut records = buffer.get(HEADER_BYTES as usize..end as usize)?;
    let parsed = formats.iter().map(|it| syntax::parse(&it.strings).ok());
    let parsed: Vec<_> = parsed.collect();
    while !records.is_empty() {
        let index = (take(&mut records, 4)? as usize).checked_sub(1)?;
        let format = formats.get(index)?;
        let mut sizes = format.sizes.iter();
        for piece in parsed[index].as_ref()? {
            match piece {
                _ if text.len() > MAX_TEXT_BYTES => return None,
                FormatPiece::Text(literal) => text.extend_from_slice(literal),
                FormatPiece::Conversion(conversion) => {
                    let size = *sizes.next()?;
                    let value = (take(&mut records, size)?, size);
                    text.extend(convert(conversion, value, &format.strings)?);
                }
            }
        }
    }
    (size as u32 & DROPPED == 0).then_some(())
}

/// A number of 4 or 8 bytes.
fn take(bytes: &mut &[u8], size: u32) -> Option<u64> {
    match bytes.split_off(..size as usize)? {
        &[a, b, c, d] => Some(u32::from_le_bytes([a, b, c, d]).into()),
        wide => Some(u64::from_le_bytes(wide.try_into().ok()?)),
    }
}

fn convert(conversion: &Conversion, (bits, size): (u64, u32), strings: &[u8]) -> Option<Vec<u8>> {
    let number = match (conversion.letter, size) {
        ('c', _) => return Some(padded(conversion, &[bits as u8])),
        ('s', _) => {
            let string = syntax::until_nul(strings.get(usize::try_from(bits).ok()?..)?);
            let length = string.len().min(conversion.precision.unwrap_or(usize::MAX));
            return Some(padded(conversion, &string[..length]));
        }
        (_, 4) if conversion.is_float() => Arg::Float(f32::from_bits(bits as u32).into()),
        _ if conversion.is_float() => Arg::Float(f64::from_bits(bits)),
        (_, 4) if conversion.is_signed() => Arg::SInt((bits as i32).into(), 32),
        _ if conversion.is_signed() => Arg::SInt(bits as i64, 64),
        _ => Arg::UInt(bits),
    };
    let mut text = String::new();
    fish_printf::printf_c_locale(&mut text, &*conversion.for_c(size), &mut [number]).ok()?;
    Some(text.into())
}

/// A kernel's strings are bytes, and need not be UTF-8.
fn padded(conversion: &Conversion, bytes: &[u8]) -> Vec<u8> {
    let padding = vec![b' '; conversion.width.unwrap_or(0).saturating_sub(bytes.len())];
    match conversion.flags.contains('-') {
        true => [bytes, &padding].concat(),
        false => [&padding, bytes].concat(),
    }
}
