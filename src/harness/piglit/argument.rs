//! The values of `arg_in` and `arg_out`, and the comparison of results with them.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::image::{parse_header, parse_sampler};
use crate::description::abi::image::ImageHeader;
use crate::runtime::data::{Lane, NumberKind, excerpt};
use crate::runtime::launch::Contents;
use crate::runtime::number::{Syntax, last_place, parse_float, parse_integer};
use crate::runtime::{Argument, DataType};

#[derive(Clone, Debug)]
pub(super) enum TestArgument {
    Value(Vec<u8>),
    /// `NULL`, with the size of its type.
    Null(usize),
    Buffer(Buffer),
}

#[derive(Clone, Debug)]
pub(super) struct Buffer {
    ty: DataType,
    length: usize,
    /// The lanes, repeated as often as needed; none means `random`.
    pattern: Vec<u64>,
    tolerance: Tolerance,
    /// Set if these are the pixels of an image.
    image: Option<ImageHeader>,
}

#[derive(Clone, Copy, Debug)]
enum Tolerance {
    Integer(u128),
    Absolute(f64),
    LastPlaces(u64),
}

/// Parses `INDEX TYPE VALUES` or `INDEX buffer TYPE[LENGTH] VALUES [tolerance T [ulp]]`.
pub(super) fn parse_argument(text: &str, is_output: bool) -> Result<(usize, TestArgument), String> {
    let words: Vec<_> = text.split_whitespace().collect();
    let [index, kind, ref rest @ ..] = words[..] else {
        return Err("expected an argument's index, its type and its values".into());
    };
    let index = index
        .parse()
        .map_err(|_| format!("`{}` is not an argument's index", excerpt(index)))?;
    let argument = match (kind, rest) {
        ("image", _) => parse_image(rest, is_output)?,
        ("buffer", [declaration, rest @ ..]) => parse_buffer(declaration, rest, is_output)?,
        ("buffer", []) => {
            return Err("expected a type and a length after `buffer`, as in `int[4]`".into());
        }
        _ if is_output => {
            return Err("`arg_out` must be a buffer, as in `0 buffer int[1] 5`".into());
        }
        ("sampler", _) => TestArgument::Value(parse_sampler(rest)?.bits().to_le_bytes().into()),
        _ => {
            let ty = parse_type(kind)?;
            if is_word(rest, "null") {
                TestArgument::Null(ty.size())
            } else {
                TestArgument::Value(ty.repeat(&parse_lanes(ty, rest, Some(ty.lanes()))?, 1))
            }
        }
    };
    Ok((index, argument))
}

fn is_word(words: &[&str], wanted: &str) -> bool {
    matches!(words, [word] if word.eq_ignore_ascii_case(wanted))
}

fn parse_type(name: &str) -> Result<DataType, String> {
    name.parse()
        .map_err(|error: crate::runtime::DataError| error.to_string())
}

fn parse_lanes(ty: DataType, words: &[&str], count: Option<usize>) -> Result<Vec<u64>, String> {
    let lanes = words
        .iter()
        .map(|word| {
            ty.parse_lane(word, Syntax::Piglit)
                .map_err(|error| error.to_string())
        })
        .collect::<Result<Vec<_>, _>>()?;
    match count {
        Some(count) if count != lanes.len() => {
            Err(format!("expected {count} values, not {}", lanes.len()))
        }
        None if lanes.is_empty() => Err("expected values after `repeat`".into()),
        _ => Ok(lanes),
    }
}

fn parse_buffer(
    declaration: &str,
    words: &[&str],
    is_output: bool,
) -> Result<TestArgument, String> {
    let parts = declaration
        .strip_suffix(']')
        .and_then(|rest| rest.split_once('['));
    let Some((name, Ok(length @ 1..))) = parts.map(|(name, length)| (name, length.parse::<u32>()))
    else {
        return Err(format!(
            "expected a type and a length, as in `int[4]`, not `{}`",
            excerpt(declaration)
        ));
    };
    let (values, tolerance) = split_before(words, |word| word == "tolerance");
    parse_contents(
        parse_type(name)?,
        length as usize,
        values,
        tolerance,
        is_output,
    )
}

/// Parses `TYPE VALUES SETTINGS [tolerance T [ulp]]`.
fn parse_image(words: &[&str], is_output: bool) -> Result<TestArgument, String> {
    let (words, tolerance) = split_before(words, |word| word == "tolerance");
    let ([name, values @ ..], settings) = split_before(words, |word| word.starts_with("image_"))
    else {
        return Err("expected a type and values after `image`".into());
    };
    let (ty, header) = (parse_type(name)?, parse_header(settings)?);
    let pixel = header.pixel_type();
    if ty.lane_bytes != pixel.lane_bytes || ![1, pixel.lanes()].contains(&ty.lanes()) {
        return Err(format!("a pixel of this image is a {pixel}, not a {ty}"));
    }
    match parse_contents(
        ty,
        header.pixel_bytes() / ty.size(),
        values,
        tolerance,
        is_output,
    )? {
        TestArgument::Buffer(pixels) => Ok(TestArgument::Buffer(Buffer {
            image: Some(header),
            ..pixels
        })),
        _ => Err("an image cannot be null".into()),
    }
}

fn split_before<'a>(
    words: &'a [&'a str],
    is_first: impl Fn(&str) -> bool,
) -> (&'a [&'a str], &'a [&'a str]) {
    words.split_at(
        words
            .iter()
            .position(|word| is_first(word))
            .unwrap_or(words.len()),
    )
}

fn parse_contents(
    ty: DataType,
    length: usize,
    values: &[&str],
    tolerance: &[&str],
    is_output: bool,
) -> Result<TestArgument, String> {
    if !is_output && !tolerance.is_empty() {
        return Err("only `arg_out` can have a tolerance".into());
    }
    let pattern = match values {
        _ if is_output && (is_word(values, "null") || is_word(values, "random")) => {
            return Err("`arg_out` needs the values to expect".into());
        }
        _ if is_word(values, "null") => {
            return Ok(TestArgument::Null(ty.size().saturating_mul(length)));
        }
        _ if is_word(values, "random") => Vec::new(),
        [first, rest @ ..] if first.eq_ignore_ascii_case("repeat") => parse_lanes(ty, rest, None)?,
        _ => parse_lanes(ty, values, Some(length.saturating_mul(ty.lanes())))?,
    };
    Ok(TestArgument::Buffer(Buffer {
        ty,
        length,
        pattern,
        tolerance: parse_tolerance(ty, tolerance)?,
        image: None,
    }))
}

fn parse_tolerance(ty: DataType, words: &[&str]) -> Result<Tolerance, String> {
    let whole =
        |text| parse_integer(text, Syntax::Piglit).and_then(|number| u64::try_from(number).ok());
    let tolerance = match (words, ty.class) {
        ([], NumberKind::Float) => Some(Tolerance::LastPlaces(0)),
        ([], _) => Some(Tolerance::Integer(0)),
        ([_, amount], NumberKind::Float) => parse_float(amount)
            .filter(|&amount| amount >= 0.0)
            .map(Tolerance::Absolute),
        ([_, amount], _) => whole(amount).map(|amount| Tolerance::Integer(amount.into())),
        ([_, amount, "ulp"], NumberKind::Float) => whole(amount).map(Tolerance::LastPlaces),
        _ => None,
    };
    tolerance.ok_or_else(|| format!("`{}` is no tolerance for {ty}: give an amount that is not negative or, for floating point, `N ulp`", excerpt(&words.join(" "))))
}

impl TestArgument {
    pub fn buffer_bytes(&self) -> Option<usize> {
        match self {
            TestArgument::Buffer(buffer) => Some(buffer.ty.size().saturating_mul(buffer.length)),
            _ => None,
        }
    }

    /// What an `arg_in` and an `arg_out` of one argument must agree on.
    pub fn extent(&self) -> Option<(usize, Option<ImageHeader>)> {
        match self {
            TestArgument::Buffer(buffer) => Some((self.buffer_bytes()?, buffer.image)),
            _ => None,
        }
    }

    /// What the kernel is given for an output that has no `arg_in`.
    pub fn to_zeros(&self) -> Argument {
        match self.extent() {
            Some((_, Some(header))) => header.blank().into(),
            extent => Argument::bytes(vec![0; extent.map_or(0, |(bytes, _)| bytes)]),
        }
    }

    /// What the kernel is given.
    pub fn to_input(&self, index: usize) -> Argument {
        Argument(match self {
            TestArgument::Value(bytes) => Contents::Value {
                bytes: bytes.clone(),
                float: None,
                alignment: None,
            },
            // piglit passes the size of a handle whatever the length, and its tests rely on that.
            TestArgument::Null(bytes) => Contents::LocalOrNull(*bytes.max(&8) as u64),
            TestArgument::Buffer(buffer) if buffer.pattern.is_empty() => {
                let noise = (0..buffer.length * buffer.ty.lanes()).map(|lane| {
                    let mut hasher = DefaultHasher::new();
                    (index, lane).hash(&mut hasher);
                    hasher.finish()
                });
                buffer.filled(&noise.collect::<Vec<_>>())
            }
            TestArgument::Buffer(buffer) => buffer.filled(&buffer.pattern),
        })
    }
}

impl Buffer {
    fn filled(&self, pattern: &[u64]) -> Contents {
        let bytes = self.ty.repeat(pattern, self.length);
        Contents::Buffer(match self.image.map(ImageHeader::blank) {
            Some(mut image) => {
                image.pixels_mut().copy_from_slice(&bytes);
                image.into_buffer()
            }
            None => bytes,
        })
    }

    /// Describes the first value that is not as expected, if there is one.
    ///
    /// With `loosely`, an infinity may stand for a NaN. piglit takes any value for either.
    pub fn mismatch(&self, actual: &[u8], loosely: bool) -> Option<String> {
        let actual = self.image.map_or(actual, |header| header.pixels(actual));
        let expected = self.ty.repeat(&self.pattern, self.length);
        let pairs = self
            .ty
            .read(&expected)
            .zip(self.ty.read(actual))
            .enumerate();
        let mut wrong =
            pairs.filter(|&(_, (expected, actual))| !self.accepts(expected, actual, loosely));
        let (at, (expected, actual)) = wrong.next()?;
        let lanes = self.ty.lanes();
        let lane = if lanes > 1 {
            format!(".s{:x}", at % lanes)
        } else {
            String::new()
        };
        let tolerance = match self.tolerance {
            Tolerance::Integer(0) | Tolerance::LastPlaces(0) | Tolerance::Absolute(0.0) => {
                String::new()
            }
            Tolerance::Integer(amount) => format!(" within {amount}"),
            Tolerance::Absolute(amount) => format!(" within {amount}"),
            Tolerance::LastPlaces(amount) => format!(" within {amount} ulp"),
        };
        let others = match wrong.count() {
            0 => String::new(),
            count => format!(" ({} of {} values differ)", count + 1, self.length * lanes),
        };
        Some(format!(
            "[{}]{lane}: expected {}{tolerance}, got {}{others}",
            at / lanes,
            self.ty.spell(expected),
            self.ty.spell(actual)
        ))
    }

    fn accepts(&self, expected: Lane, actual: Lane, loosely: bool) -> bool {
        let (expected, actual, allowed) = match (expected, actual, self.tolerance) {
            (Lane::Integer(expected), Lane::Integer(actual), Tolerance::Integer(amount)) => {
                return expected.abs_diff(actual) <= amount;
            }
            (Lane::Float(expected), Lane::Float(actual), Tolerance::Absolute(amount)) => {
                (expected, actual, amount)
            }
            (Lane::Float(expected), Lane::Float(actual), Tolerance::LastPlaces(amount)) => {
                // In piglit a tolerance as wide as the significand means any value.
                if amount as f64 * last_place(1.0, self.ty.lane_bytes) >= 2.0 {
                    return true;
                }
                (
                    expected,
                    actual,
                    amount as f64 * last_place(expected, self.ty.lane_bytes),
                )
            }
            _ => return false,
        };
        expected == actual
            || (expected.is_nan() && (actual.is_nan() || loosely && actual.is_infinite()))
            || (expected.is_finite() && (expected - actual).abs() <= allowed)
    }
}
