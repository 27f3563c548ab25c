//! The syntax of data layouts, old and new.

use smallvec::SmallVec;

use super::LayoutSubject::*;
use super::LayoutSubject::{self};
use super::{Spec, Values};
use crate::description::device::parse_error::Quoted;
use crate::description::device::{ParseError, ParseErrorKind};

/// On failure, a description of what was expected.
type Expected<T> = Result<T, &'static str>;

/// LLVM keeps widths and address spaces in 24 bits.
const MAX_NUMBER: u32 = (1 << 24) - 1;

/// Real layouts have about 25. The limit bounds the time of a diff, which is quadratic.
const MAX_SPECS: usize = 1024;

pub(super) fn specs(text: &str, specs: &mut SmallVec<[Spec; 32]>) -> Result<(), ParseError> {
    ParseError::check_length("data layout", text)?;
    if text.is_empty() {
        return Ok(());
    }
    let mut cursor = Cursor(text.as_bytes());
    loop {
        let start = text.len() - cursor.0.len();
        let (subject, values) = cursor
            .spec()
            .map_err(|expected| error(text, start, expected))?;
        specs.push(Spec {
            subject,
            values,
            start: start as u32,
        });
        if cursor.0.is_empty() {
            return Ok(());
        } else if !cursor.eat(b'-') {
            return Err(error(text, start, "`-` or the end after it"));
        } else if specs.len() == MAX_SPECS {
            return Err(error(text, start, "the end, after 1024 specifications"));
        }
    }
}

/// The text of the specification that begins at `start`.
pub(super) fn spec_at(text: &str, start: usize) -> &str {
    text[start..].split('-').next().unwrap_or_default()
}

#[cold]
fn error(text: &str, start: usize, expected: &str) -> ParseError {
    let spec = spec_at(text, start);
    let message = format_args!("bad data layout at {}: expected {expected}", Quoted(spec));
    ParseError::new(
        ParseErrorKind::BadLayout,
        start..start + spec.len(),
        message,
    )
}

struct Cursor<'a>(&'a [u8]);

impl Cursor<'_> {
    #[inline(always)]
    fn spec(&mut self) -> Expected<(LayoutSubject, Values)> {
        let single = |size| Values {
            size,
            ..Values::default()
        };
        let letter = self.0.split_off_first().ok_or("a specification")?;
        Ok(match letter {
            b'i' | b'f' | b'v' => {
                let bits = self.width()?;
                let values = self.alignments(false)?;
                match letter {
                    b'i' if bits == 8 && values.abi != 8 => {
                        return Err("i8 to be aligned to 8 bits");
                    }
                    b'i' => (Integer(bits), values),
                    b'f' => (Float(bits), values),
                    _ => (Vector(bits), values),
                }
            }
            b'p' => self.pointer()?,
            b'e' => (Endianness, single(0)),
            b'E' => (Endianness, single(1)),
            b'a' => match self.number_or_zero()? {
                0 => (Aggregate, self.alignments(true)?),
                _ => return Err("no size after `a`"),
            },
            b's' => {
                self.number_or_zero()?;
                (StackObject, self.alignments(true)?)
            }
            b'S' => (StackAlignment, single(self.alignment(true)?.into())),
            b'A' => (AllocaSpace, single(self.number()?)),
            b'G' => (GlobalSpace, single(self.number()?)),
            b'P' => (ProgramSpace, single(self.number()?)),
            b'F' if self.eat(b'i') || self.eat(b'n') => {
                (FunctionPointer, single(self.alignment(false)?.into()))
            }
            b'm' => match self.0 {
                [b':', style, rest @ ..] if b"elmoxwa".contains(style) => {
                    self.0 = rest;
                    (Mangling, Values::default())
                }
                _ => return Err("`:` and one of e, l, m, o, x, w, a"),
            },
            b'n' => {
                let non_integral = self.eat(b'i');
                if non_integral {
                    self.colon()?;
                }
                self.width()?;
                while self.eat(b':') {
                    self.width()?;
                }
                (
                    if non_integral {
                        NonIntegralSpaces
                    } else {
                        NativeIntegers
                    },
                    Values::default(),
                )
            }
            _ => return Err("one of e, E, p, i, f, v, a, s, S, A, G, P, Fi, Fn, m, n, ni"),
        })
    }

    fn pointer(&mut self) -> Expected<(LayoutSubject, Values)> {
        // LLVM 22 marks unstable pointers and those with external state.
        while self.eat(b'u') || self.eat(b'e') {}
        let space = self.number_or_zero()?;
        self.colon()?;
        let size = self.width()?;
        let alignments = self.alignments(false)?;
        let index = if self.eat(b':') { self.width()? } else { size };
        if index > size {
            return Err("an index no wider than the pointer");
        }
        Ok((
            Pointer(space),
            Values {
                size,
                index,
                ..alignments
            },
        ))
    }

    /// `:abi[:preferred]`
    #[inline(always)]
    fn alignments(&mut self, zero_allowed: bool) -> Expected<Values> {
        self.colon()?;
        let abi = self.alignment(zero_allowed)?;
        let preferred = if self.eat(b':') {
            self.alignment(zero_allowed)?
        } else {
            abi
        };
        if preferred < abi {
            return Err("a preferred alignment no less than the ABI alignment");
        }
        Ok(Values::aligned(abi.max(8), preferred.max(8)))
    }

    #[inline(always)]
    fn alignment(&mut self, zero_allowed: bool) -> Expected<u16> {
        match u16::try_from(self.number()?) {
            Ok(0) if zero_allowed => Ok(0),
            Ok(bits @ 8..) if bits.is_power_of_two() => Ok(bits),
            _ => Err("an alignment that is a power of two from 8 to 32768"),
        }
    }

    #[inline(always)]
    fn width(&mut self) -> Expected<u32> {
        Some(self.number()?)
            .filter(|&bits| bits != 0)
            .ok_or("a number other than 0")
    }

    fn number_or_zero(&mut self) -> Expected<u32> {
        if self.0.first().is_some_and(u8::is_ascii_digit) {
            self.number()
        } else {
            Ok(0)
        }
    }

    #[inline(always)]
    fn number(&mut self) -> Expected<u32> {
        let (mut value, length) = (0, self.0.len());
        while let [digit @ b'0'..=b'9', rest @ ..] = self.0 {
            value = value * 10 + u32::from(digit - b'0');
            if value > MAX_NUMBER {
                return Err("a number that fits 24 bits");
            }
            self.0 = rest;
        }
        if self.0.len() == length {
            Err("a number")
        } else {
            Ok(value)
        }
    }

    #[inline(always)]
    fn colon(&mut self) -> Expected<()> {
        if self.eat(b':') {
            Ok(())
        } else {
            Err("`:` and another number")
        }
    }

    #[inline(always)]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.0.first() == Some(&byte);
        if found {
            self.0 = &self.0[1..];
        }
        found
    }
}
