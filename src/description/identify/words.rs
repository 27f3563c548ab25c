//! Splits lower-case text into words.

use alloc::vec::Vec;

/// A run of letters and digits.
#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    /// The text between the previous word and this one.
    pub gap: &'a str,
}

/// Words that people run together with what follows, as in `radeonhd5870`.
const BRANDS: [&str; 9] = [
    "amd",
    "ati",
    "mobility",
    "radeon",
    "firepro",
    "firegl",
    "firemv",
    "firestream",
    "hd",
];

/// Words that people run together with a model number, as in `7870xt`.
const EDITIONS: [&str; 11] = [
    "xt", "pro", "gt", "le", "oem", "ghz", "agp", "ge", "lp", "oc", "se",
];

pub(super) fn split(mut rest: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    while let Some(start) = rest.find(|c: char| c.is_ascii_alphanumeric()) {
        let (mut gap, tail) = rest.split_at(start);
        let mut text;
        (text, rest) = tail.split_at(
            tail.find(|c: char| !c.is_ascii_alphanumeric())
                .unwrap_or(tail.len()),
        );
        if text == "tm" || text == "r" && gap.ends_with('(') {
            continue;
        }
        while !text.is_empty() {
            let (first, others) = text.split_at(first_length(text));
            words.push(Word { text: first, gap });
            (text, gap) = (others, "");
        }
    }
    words
}

/// The length of the first of the words that are run together in `text`.
fn first_length(text: &str) -> usize {
    let has_digit = text.contains(|c: char| c.is_ascii_digit());
    let brand = BRANDS.iter().find(|brand| {
        text.strip_prefix(**brand)
            .is_some_and(|rest| has_digit || BRANDS.contains(&rest) || rest == "tm")
    });
    if let Some(brand) = brand {
        return brand.len();
    }
    if let [
        b'r',
        b'5' | b'7' | b'9',
        b'm' | b'2'..=b'4',
        b'0'..=b'9',
        b'0'..=b'9',
        ..,
    ] = text.as_bytes()
    {
        return 2;
    }
    let edition = EDITIONS
        .iter()
        .find_map(|edition| text.strip_suffix(edition));
    let number = edition.or(text.strip_suffix("x2").filter(|number| number.len() == 4));
    number
        .filter(|number| number.ends_with(|c: char| c.is_ascii_digit()))
        .map_or(text.len(), str::len)
}

impl<'a> Word<'a> {
    /// The letters before its first digit, and all that follows.
    pub fn letters_and_rest(&self) -> (&'a str, &'a str) {
        let digit = self.text.find(|c: char| c.is_ascii_digit());
        self.text.split_at(digit.unwrap_or(self.text.len()))
    }

    /// Whether punctuation precedes it.
    pub fn follows_punctuation(&self) -> bool {
        !self.gap.trim().is_empty()
    }

    /// Whether it names AMD or one of its product lines.
    pub fn is_brand(&self) -> bool {
        self.text != "hd" && BRANDS.contains(&self.text)
    }

    pub fn is_number(&self) -> bool {
        self.text.bytes().all(|byte| byte.is_ascii_digit())
    }
}
