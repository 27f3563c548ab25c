//! Format strings, as in section 6.12.13 of OpenCL 1.2.

/// The largest width or precision. C guarantees no more characters than this for one conversion.
const MAX_CHARACTERS: usize = 4095;

const LANES: [usize; 5] = [2, 3, 4, 8, 16];

/// The length modifiers, with their sizes in bits. OpenCL has no `ll` or `z`, but real sources use
/// them.
const LENGTHS: [(&str, u32); 6] = [
    ("hh", 8),
    ("hl", 32),
    ("h", 16),
    ("ll", 64),
    ("l", 64),
    ("z", 64),
];

pub(crate) enum FormatPiece<'a> {
    Text(&'a [u8]),
    Conversion(Conversion),
}

/// From a `%` to its letter, which for `%%` is the second `%`.
#[derive(Clone, Default)]
pub(crate) struct Conversion {
    pub flags: String,
    pub width: Option<usize>,
    pub precision: Option<usize>,
    pub lanes: Option<usize>,
    /// The size that a length modifier states.
    pub bits: Option<u32>,
    pub letter: char,
}

impl Conversion {
    pub(crate) fn is_float(&self) -> bool {
        "aAeEfFgG".contains(self.letter)
    }

    pub(crate) fn is_signed(&self) -> bool {
        "di".contains(self.letter)
    }

    fn is_integer(&self) -> bool {
        "diouxX".contains(self.letter)
    }

    /// The conversion in a 64-bit host's C, for one lane whose value takes `size` bytes.
    pub(crate) fn for_c(&self, size: u32) -> String {
        let Conversion { flags, letter, .. } = self;
        let width = self.width.map(|it| it.to_string()).unwrap_or_default();
        let precision = (self.precision.map(|it| format!(".{it}"))).unwrap_or_default();
        let is_long = size == 8 && self.is_integer();
        let length = if is_long { "l" } else { "" };
        format!("%{flags}{width}{precision}{length}{letter}")
    }

    /// Reads what follows a `%`, as far as its letter.
    fn read(rest: &mut &[u8]) -> Conversion {
        let flags = take_while(rest, |byte| b"-+ #0".contains(byte)).into();
        let width = take_number(rest);
        let precision = skip(rest, ".").then(|| take_number(rest).unwrap_or(0));
        let lanes = skip(rest, "v").then(|| take_number(rest).unwrap_or(0));
        let length = LENGTHS.iter().find(|(name, _)| skip(rest, name));
        Conversion {
            flags,
            width,
            precision,
            lanes,
            bits: length.map(|it| it.1),
            letter: rest.split_off_first().map_or('\0', |&it| it.into()),
        }
    }

    /// Why it is not valid, if it is not.
    fn flaw(&self) -> Option<String> {
        let is_number = self.is_float() || self.is_integer();
        let is_bare = self.flags.is_empty() && self.width.or(self.precision).is_none();
        let why = match self.letter {
            '\0' => "is cut short; a percent sign is written `%%`",
            '*' => "takes a width or precision from an argument, which OpenCL C does not allow",
            letter if !is_number && !"csp%".contains(letter) => "is no conversion of OpenCL C",
            _ if self.width.max(self.precision) > Some(MAX_CHARACTERS) => {
                return Some(format!("passes the limit of {MAX_CHARACTERS} characters"));
            }
            _ if !is_number && (self.lanes.is_some() || self.bits.is_some()) => {
                "has a vector size or a length, which only a number can have"
            }
            '%' if !is_bare => "is no conversion; a percent sign is written `%%`",
            _ if self.lanes.is_some_and(|it| !LANES.contains(&it)) => {
                "names no vector: one has 2, 3, 4, 8 or 16 lanes"
            }
            _ if self.bits == Some(32) && self.lanes.is_none() => "has `hl`, which is for vectors",
            _ if self.bits == Some(8) && self.is_float() => "has `hh`, which is for integers",
            _ => return None,
        };
        Some(why.into())
    }
}

pub(crate) fn until_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default()
}

/// The pieces of the format at the start of `bytes`, or what is wrong with it.
pub(crate) fn parse(bytes: &[u8]) -> Result<Vec<FormatPiece<'_>>, String> {
    let (mut rest, mut pieces) = (until_nul(bytes), Vec::new());
    while let Some(place) = rest.iter().position(|&byte| byte == b'%') {
        let (text, start) = rest.split_at(place);
        rest = &start[1..];
        let conversion = Conversion::read(&mut rest);
        if let Some(why) = conversion.flaw() {
            let spelled = start[..start.len() - rest.len()].escape_ascii();
            return Err(format!("`{spelled}` {why}"));
        }
        pieces.extend([FormatPiece::Text(text), FormatPiece::Conversion(conversion)]);
    }
    pieces.push(FormatPiece::Text(rest));
    Ok(pieces)
}

fn skip(rest: &mut &[u8], start: &str) -> bool {
    let after = rest.strip_prefix(start.as_bytes());
    after.map(|after| *rest = after).is_some()
}

fn take_while<'a>(rest: &mut &'a [u8], is_wanted: impl Fn(&u8) -> bool) -> &'a str {
    let taken;
    (taken, *rest) = rest.split_at(rest.iter().take_while(|it| is_wanted(it)).count());
    str::from_utf8(taken).expect("only ASCII is asked for")
}

fn take_number(rest: &mut &[u8]) -> Option<usize> {
    let digits = take_while(rest, u8::is_ascii_digit);
    (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
}
