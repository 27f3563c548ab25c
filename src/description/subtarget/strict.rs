//! The strict parser of feature strings.
//!
//! The fast path makes one pass over the bytes and builds no error. If it rejects an entry,
//! [`explain`] parses that again to diagnose it.

use alloc::format;
use alloc::string::String;
use core::ops::Range;

use smallvec::SmallVec;

use super::Request;
use crate::description::device::ParseErrorKind::*;
use crate::description::device::parse_error::Quoted;
use crate::description::device::{Feature, ParseError, names};
use crate::description::generated::features::feature_named;
use crate::description::identify::triple;

#[inline]
pub(super) fn apply(features: &str, request: &mut Request) -> Result<(), ParseError> {
    ParseError::check_length("feature string", features)?;
    let mut rest = features.as_bytes();
    while let [first, tail @ ..] = rest {
        let after = match first {
            b'+' | b'-' => entry(*first == b'+', tail, request).and_then(end_of_entry),
            _ if *first == b',' || first.is_ascii_whitespace() => Some(tail),
            _ => None,
        };
        rest = after.ok_or_else(|| explain(features, features.len() - rest.len()))?;
    }
    Ok(())
}

/// Applies the entry at the start of `text`, whose sign has been read, and returns what follows.
#[inline]
fn entry<'a>(on: bool, text: &'a [u8], request: &mut Request) -> Option<&'a [u8]> {
    match text {
        [b'm', b'w', b'g', b's', b'-', rest @ ..] if on => {
            let (count @ 1..=3, mut rest) = number(rest)? else {
                return None;
            };
            for slot in &mut request.size[..count as usize] {
                let (size @ 1.., after) = number(rest.strip_prefix(b"-")?)? else {
                    return None;
                };
                (*slot, rest) = (size.into(), after);
            }
            request.size_stated = true;
            Some(rest)
        }
        [b'c', b'a', b'l', b'=', rest @ ..] if on => {
            let (version, rest) = number(rest)?;
            request.set_cal(version);
            Some(rest)
        }
        _ => {
            // A name ends at the first byte below `-` in ASCII, which covers commas and whitespace.
            let length = text
                .iter()
                .position(|&byte| byte < b'-')
                .unwrap_or(text.len());
            let (name, rest) = text.split_at(length);
            request.features.set(feature_named(name)?.into(), on);
            Some(rest)
        }
    }
}

#[inline]
fn end_of_entry(mut rest: &[u8]) -> Option<&[u8]> {
    loop {
        match rest {
            [] => return Some(rest),
            [b',', tail @ ..] => return Some(tail),
            [blank, tail @ ..] if blank.is_ascii_whitespace() => rest = tail,
            _ => return None,
        }
    }
}

/// The decimal number at the start of `text`, and what follows it.
#[inline]
fn number(text: &[u8]) -> Option<(u32, &[u8])> {
    let [first @ b'0'..=b'9', rest @ ..] = text else {
        return None;
    };
    let (mut value, mut rest) = (u32::from(first - b'0'), rest);
    while let [digit @ b'0'..=b'9', tail @ ..] = rest {
        value = u32::try_from(u64::from(value) * 10 + u64::from(digit - b'0')).ok()?;
        rest = tail;
    }
    Some((value, rest))
}

/// Says what is wrong with the entry that begins at `start`.
#[cold]
#[inline(never)]
fn explain(features: &str, start: usize) -> ParseError {
    let entry = features[start..]
        .split(',')
        .next()
        .unwrap_or_default()
        .trim_ascii_end();
    let name = entry.strip_prefix(['+', '-']).unwrap_or(entry);
    let is_parameter = |word| {
        name.strip_prefix(word)
            .is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
    };
    let error = if is_parameter("mwgs") || is_parameter("cal") {
        if !entry.starts_with('+') {
            let message = format_args!("{} is a setting and must begin with `+`", Quoted(entry));
            ParseError::new(MissingSign, 0..entry.len(), message).suggest(Some(format!("+{name}")))
        } else if is_parameter("mwgs") {
            explain_mwgs(entry)
        } else {
            explain_cal(entry)
        }
    } else {
        explain_switch(entry, name)
    };
    error.shifted(start)
}

fn explain_switch(entry: &str, name: &str) -> ParseError {
    if let Some(feature) = triple::newer_feature(name) {
        return ParseError::newer_feature(UnknownFeature, feature, 0..entry.len());
    }
    let known = Feature::ALL.iter().map(|feature| feature.name());
    let nearest = names::nearest(name, known);
    if name.len() == entry.len() {
        let message = format_args!("{} needs a `+` or `-` in front", Quoted(entry));
        return ParseError::new(MissingSign, 0..entry.len(), message)
            .suggest(nearest.map(|name| format!("+{name}")));
    }
    let span = 1..entry.len();
    let mut words = name.split([' ', '\t', '\n', ';']);
    if words
        .next()
        .is_some_and(|word| feature_named(word.as_bytes()).is_some())
    {
        let message = format_args!(
            "{} is not one feature: separate entries with commas",
            Quoted(name)
        );
        return ParseError::new(UnknownFeature, span, message);
    }
    // A misspelt setting keeps its values.
    let (word, values) = name.split_at(name.find(['-', '=']).unwrap_or(name.len()));
    let setting = names::nearest(word, ["mwgs", "cal"]).map(|word| format!("{word}{values}"));
    ParseError::new(
        UnknownFeature,
        span,
        format_args!("unknown feature {}", Quoted(name)),
    )
    .suggest(nearest.map(String::from).or(setting))
}

fn explain_cal(entry: &str) -> ParseError {
    if let Some(value) = entry
        .strip_prefix("+cal=")
        .filter(|value| !value.is_empty())
        && let Err(error) = whole_number(entry, entry.len() - value.len()..entry.len())
    {
        return error;
    }
    let typed = entry.trim_start_matches(|c: char| !c.is_ascii_digit());
    let version = typed.parse::<u32>().unwrap_or(1700);
    ParseError::new(
        BadCalVersion,
        0..entry.len(),
        format_args!("`+cal` needs `=` and a version"),
    )
    .suggest(Some(format!("+cal={version}")))
}

fn explain_mwgs(entry: &str) -> ParseError {
    let mut numbers = SmallVec::<[u32; 4]>::new();
    if let Some(list) = entry.strip_prefix("+mwgs-") {
        let mut start = entry.len() - list.len();
        for piece in list.split('-') {
            let span = start..start + piece.len();
            start = span.end + 1;
            match whole_number(entry, span.clone()) {
                Ok(0) if !numbers.is_empty() => {
                    let message = format_args!("a work-group dimension cannot be 0");
                    return ParseError::new(BadWorkGroupSize, span, message).suggest(Some("1"));
                }
                Ok(number) => numbers.push(number),
                Err(_) if piece.is_empty() => {}
                Err(error) => return error,
            }
        }
    }
    let sizes = match &numbers[..] {
        [0..=3, sizes @ ..] | sizes @ [_, _, _] => sizes,
        [_, sizes @ ..] if sizes.len() > 2 => sizes,
        sizes => sizes,
    };
    let size = |index: usize, default| sizes.get(index).copied().unwrap_or(default);
    let message = format_args!("`+mwgs` needs a count of 1 to 3 and then that many sizes");
    ParseError::new(BadWorkGroupSize, 0..entry.len(), message).suggest(Some(format!(
        "+mwgs-3-{}-{}-{}",
        size(0, 64),
        size(1, 1),
        size(2, 1)
    )))
}

fn whole_number(entry: &str, span: Range<usize>) -> Result<u32, ParseError> {
    let text = &entry[span.clone()];
    match number(text.as_bytes()) {
        Some((value, [])) => Ok(value),
        None if text.starts_with(|c: char| c.is_ascii_digit()) => {
            let message =
                format_args!("{} is too large: the maximum is {}", Quoted(text), u32::MAX);
            Err(ParseError::new(Overflow, span, message))
        }
        leading => {
            let message = format_args!("{} is not a decimal number", Quoted(text));
            Err(ParseError::new(BadNumber, span, message)
                .suggest(leading.map(|(value, _)| format!("{value}"))))
        }
    }
}
