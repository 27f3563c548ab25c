//! Parses device names and feature strings as the AMDIL back end did, quirks included.

use alloc::borrow::Cow;
use core::ops::Range;

use smallvec::SmallVec;

use super::{Request, Subtarget};
use crate::description::device::amdil_class::LegacyName;
use crate::description::device::parse_error::Quoted;
use crate::description::device::{Chip, ParseError, ParseErrorKind};
use crate::description::generated::features::{FeatureSet, feature_named};

/// This entry makes AMDIL discard the device name.
const TEST: &str = "test";

/// # Making one as AMDIL did
impl Subtarget {
    /// Answers as the AMDIL back end of June 2012 did, quirks included: an unknown name is an
    /// R700 device and an unknown feature is skipped.
    ///
    /// It fails only where that back end crashes, exits or overflows.
    ///
    /// ```
    /// use radeon_target::{AmdilGeneration, Subtarget};
    ///
    /// assert_eq!(Subtarget::legacy("Cypress", "")?.generation(), AmdilGeneration::Hd4xxx);
    /// assert!(Subtarget::legacy("cypress", "+mwgs-3-64").is_err());
    /// # Ok::<(), radeon_target::ParseError>(())
    /// ```
    pub fn legacy(device: &str, features: &str) -> Result<Self, ParseError> {
        ParseError::check_length("feature string", features)?;
        if device == "help" {
            let message =
                format_args!("the original AMDIL back end prints its tables and exits on `help`");
            return Err(ParseError::new(
                ParseErrorKind::UnknownDevice,
                0..device.len(),
                message,
            ));
        }
        let device = if features.split(',').any(|entry| entry == TEST) {
            TEST
        } else {
            device
        };
        let record = LegacyName::matching(device);
        let class = record.device_class;
        let mut request = Request::new(class.data());
        request.features = implied(record);
        for span in pieces(features, ',') {
            apply(&features[span.clone()], &mut request)
                .map_err(|error| error.shifted(span.start))?;
        }
        request.size = request.size.map(|size| size.max(1));
        let (hardware, software) = class.data().modes(request.features, request.cal);
        let name = match record.offset {
            None => Cow::Borrowed(record.pattern),
            Some(_) => Cow::Owned(device.into()),
        };
        Ok(Self {
            name,
            chip: Chip::named(device),
            class,
            legacy: true,
            request,
            hardware,
            software,
        })
    }
}

pub(super) fn implied(record: &LegacyName) -> FeatureSet {
    match record.offset {
        None => record.device_class.data().implied,
        Some(_) => FeatureSet::empty(),
    }
}

fn apply(entry: &str, request: &mut Request) -> Result<(), ParseError> {
    let undefined = |what: &str| {
        let message = format_args!("the original AMDIL back end {what} on {}", Quoted(entry));
        ParseError::new(ParseErrorKind::Undefined, 0..entry.len(), message)
    };
    let numbers = |separator| {
        let pieces: SmallVec<[Range<usize>; 5]> = pieces(entry, separator).take(5).collect();
        move |index: usize| {
            let piece = pieces
                .get(index)
                .ok_or_else(|| undefined("crashes for lack of a number"))?;
            // AMDIL reads past the end of the piece.
            atoi(&entry[piece.start..]).ok_or_else(|| undefined("overflows a C int"))
        }
    };
    if entry.starts_with("+mwgs") {
        let number = numbers('-');
        let count = usize::try_from(number(1)?).map_or(3, |count| count.min(3));
        for (index, size) in request.size[..count].iter_mut().enumerate() {
            *size = i64::from(number(index + 2)?).cast_unsigned();
        }
        request.size_stated = true;
    } else if entry.starts_with("+cal") {
        request.set_cal(numbers('=')(1)?.cast_unsigned());
    } else if entry == "+help" {
        return Err(undefined("prints its tables and exits"));
    } else {
        let name = entry.strip_prefix(['+', '-']).unwrap_or(entry);
        if let Some(feature) = feature_named(name.as_bytes()).filter(|it| it.data().legacy) {
            request.features.set(feature.into(), entry.starts_with('+'));
        }
    }
    Ok(())
}

/// The spans of the non-empty pieces of `text`.
fn pieces(text: &str, separator: char) -> impl Iterator<Item = Range<usize>> {
    let spans = text.split(separator).scan(0, |start, piece| {
        let span = *start..*start + piece.len();
        *start = span.end + 1;
        Some(span)
    });
    spans.filter(|span| !span.is_empty())
}

/// C's `atoi`, or `None` where that is undefined.
fn atoi(text: &str) -> Option<i32> {
    let text = text.trim_start_matches([' ', '\t', '\n', '\x0b', '\x0c', '\r']);
    let sign = usize::from(text.starts_with(['+', '-']));
    match text[sign..].bytes().take_while(u8::is_ascii_digit).count() {
        0 => Some(0),
        digits => text[..sign + digits].parse().ok(),
    }
}
