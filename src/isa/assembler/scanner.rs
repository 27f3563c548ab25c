//! Reads the tokens of a line. Each method skips the blanks after what it takes.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;

use crate::description::device::parse_error::Quoted;
use crate::isa::assembler::error::{Error, Result, fail};

/// A place in the text. Copy it to look ahead.
#[derive(Clone, Copy)]
pub(crate) struct Scanner<'a> {
    source: &'a str,
    pub at: usize,
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn is_symbol(byte: u8) -> bool {
    is_word(byte) || byte == b'.' || byte == b'$'
}

impl<'a> Scanner<'a> {
    pub fn new(source: &'a str, at: usize) -> Self {
        let mut scanner = Self { source, at };
        scanner.advance(0);
        scanner
    }

    #[inline]
    fn byte(&self, at: usize) -> u8 {
        self.source.as_bytes().get(at).copied().unwrap_or(b'\n')
    }

    #[inline]
    pub fn peek(&self) -> u8 {
        self.byte(self.at)
    }

    #[inline]
    pub fn starts_with(&self, text: &str) -> bool {
        self.source.as_bytes()[self.at..].starts_with(text.as_bytes())
    }

    #[inline]
    fn advance(&mut self, bytes: usize) {
        self.at += bytes;
        while matches!(self.peek(), b' ' | b'\t') {
            self.at += 1;
        }
        if self.peek() == b'/' {
            self.skip_block_comments();
        }
    }

    /// One that never ends is left for the caller to stumble on.
    #[cold]
    fn skip_block_comments(&mut self) {
        while self.starts_with("/*")
            && let Some(length) = self.source[self.at + 2..].find("*/")
        {
            self.at = self.end_of(self.at + length + 4, |it| matches!(it, b' ' | b'\t'));
        }
    }

    #[inline]
    fn end_of(&self, mut at: usize, belongs: impl Fn(u8) -> bool) -> usize {
        while belongs(self.byte(at)) {
            at += 1;
        }
        at
    }

    #[inline]
    fn take(&mut self, end: usize) -> &'a str {
        let text = &self.source[self.at..end];
        self.advance(text.len());
        text
    }

    /// Whether only a comment is left on the line.
    #[inline]
    pub fn at_end(&self) -> bool {
        matches!(self.peek(), b'\n' | b'\r' | b';') || self.starts_with("//")
    }

    pub fn expect_end(&self) -> Result<()> {
        match self.at_end() {
            true => Ok(()),
            false => Err(self.expected("the end of the line")),
        }
    }

    /// Goes to the start of the next line; false at the end of the text.
    pub fn next_line(&mut self) -> bool {
        self.skip_line();
        let has_more = self.at < self.source.len();
        self.advance(has_more.into());
        has_more
    }

    /// Leaves the rest of a statement unread.
    pub fn skip_rest(&mut self) -> Result<()> {
        if self.starts_with("/*") {
            fail!(self.at, "the comment has no end");
        }
        self.skip_line();
        Ok(())
    }

    fn skip_line(&mut self) {
        self.at = self.end_of(self.at, |it| it != b'\n' && it != b'\r');
    }

    #[inline]
    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.starts_with(text);
        if found {
            self.advance(text.len());
        }
        found
    }

    /// As `eat`, if no word goes on after it.
    pub fn eat_word(&mut self, word: &str) -> bool {
        !is_word(self.byte(self.at + word.len())) && self.eat(word)
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        match self.eat(text) {
            true => Ok(()),
            false => Err(self.expected(&alloc::format!("`{text}`"))),
        }
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Error {
        let end = self.end_of(self.at, |it| !it.is_ascii_whitespace());
        let found = Quoted(&self.source[self.at..end]);
        match self.at_end() {
            true => Error::new(self.at, format_args!("expected {what}, but the line ends")),
            false => Error::new(self.at, format_args!("expected {what}, found {found}")),
        }
    }

    /// Letters, digits and underscores; perhaps none.
    #[inline]
    pub fn word(&mut self) -> &'a str {
        self.take(self.end_of(self.at, is_word))
    }

    /// A word that may have dots and dollars too, and starts with no digit.
    #[inline]
    pub fn symbol(&mut self) -> &'a str {
        match self.peek().is_ascii_digit() {
            true => "",
            false => self.take(self.end_of(self.at, is_symbol)),
        }
    }

    /// A symbol, bare or in quotes.
    pub fn name(&mut self) -> Result<Cow<'a, str>> {
        if self.peek() == b'"' {
            return Ok(self.text()?.into());
        }
        match self.symbol() {
            "" => Err(self.expected("a name")),
            name => Ok(name.into()),
        }
    }

    /// The text up to one of these ASCII characters or a comment, without blanks around it.
    pub fn until(&mut self, stops: &[u8]) -> &'a str {
        let end = self.end_of(self.at, |it| {
            !b"\n\r;".contains(&it) && !stops.contains(&it)
        });
        self.take(end).trim_end()
    }

    /// A word that starts with a digit, and may have a fraction and an exponent.
    #[inline]
    pub fn numeral(&mut self) -> &'a str {
        if !self.peek().is_ascii_digit() {
            return "";
        }
        let mut end = self.end_of(self.at, |it| it.is_ascii_digit());
        if self.byte(end) == b'.' {
            end = self.end_of(end + 1, |it| it.is_ascii_digit());
        }
        if self.byte(end) | 0x20 == b'e' && matches!(self.byte(end + 1), b'+' | b'-') {
            end += 2;
        }
        self.take(self.end_of(end, is_word))
    }

    /// An integer without a sign, of at most `most`.
    pub fn number(&mut self, most: u32) -> Result<u32> {
        let start = *self;
        let Some(number) = integer(self.numeral()) else {
            return Err(start.expected("a number"));
        };
        if number > most.into() {
            fail!(start.at, "{number} is too large; the most is {most}");
        }
        Ok(number as u32)
    }

    /// A string in quotes, with the escapes of C, and `\u{…}`.
    pub fn string(&mut self) -> Result<Vec<u8>> {
        if self.peek() != b'"' {
            return Err(self.expected("a string in quotes"));
        }
        let (mut bytes, mut at) = (Vec::new(), self.at + 1);
        loop {
            at += 1;
            match self.byte(at - 1) {
                b'"' => break,
                b'\n' | b'\r' => fail!(self.at, "the string has no closing quote"),
                b'\\' => match self.escape(at, &mut bytes) {
                    Some(end) => at = end,
                    None => fail!(at - 1, "unknown escape; write a backslash as `\\\\`"),
                },
                byte => bytes.push(byte),
            }
        }
        self.take(at);
        Ok(bytes)
    }

    pub fn text(&mut self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.string()?).into_owned())
    }

    /// Appends what the escape after a backslash stands for, and returns its end.
    fn escape(&self, at: usize, bytes: &mut Vec<u8>) -> Option<usize> {
        let digits = |start: usize, radix, most| {
            let is_digit = |&at: &usize| char::from(self.byte(at)).is_digit(radix);
            let end = start + (start..start + most).take_while(is_digit).count();
            Some((
                u32::from_str_radix(self.source.get(start..end)?, radix).ok()?,
                end,
            ))
        };
        let (code, end) = match self.byte(at) {
            b'u' if self.byte(at + 1) == b'{' => {
                let (code, end) = digits(at + 2, 16, 6)?;
                bytes.extend(char::from_u32(code)?.encode_utf8(&mut [0; 4]).bytes());
                return (self.byte(end) == b'}').then_some(end + 1);
            }
            b'x' => digits(at + 1, 16, 2)?,
            b'0'..=b'7' => digits(at, 8, 3)?,
            letter => {
                let index = b"nrtbf\\\"'".iter().position(|&it| it == letter)?;
                (b"\n\r\t\x08\x0c\\\"'"[index].into(), at + 1)
            }
        };
        bytes.push(code.try_into().ok()?);
        Some(end)
    }
}

/// The value of a numeral, as C reads it.
#[inline]
pub(crate) fn integer(numeral: &str) -> Option<u64> {
    let (digits, radix) = match numeral.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&numeral[2..], 16),
        [b'0', b'b' | b'B', ..] => (&numeral[2..], 2),
        [b'0', _, ..] => (numeral, 8),
        _ => (numeral, 10),
    };
    u64::from_str_radix(digits, radix).ok()
}

/// Whether a numeral is decimal, with a fraction or an exponent.
#[inline]
pub(crate) fn is_float(numeral: &str) -> bool {
    let mut rest = numeral.bytes().skip_while(u8::is_ascii_digit);
    matches!(rest.next(), Some(b'.' | b'e' | b'E'))
}

/// The number in a name such as `R12`.
#[inline]
pub(crate) fn numbered(name: &str, prefix: &str) -> Option<u32> {
    name.strip_prefix(prefix)?.parse().ok()
}
