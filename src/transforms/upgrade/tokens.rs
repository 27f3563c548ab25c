//! Enough of a lexer for LLVM's text to rewrite it without touching strings or comments.

use std::borrow::Cow;

/// A word, a string or one mark of punctuation, and the blanks and comments before it.
#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub(super) lead: &'a str,
    pub(super) text: Cow<'a, str>,
}

impl Token<'_> {
    pub(super) fn starts_line(&self) -> bool {
        self.lead.contains('\n')
    }

    /// By how much the token changes the depth of brackets.
    pub(super) fn depth_change(&self) -> isize {
        match &*self.text {
            "(" | "[" | "{" | "<" => 1,
            ")" | "]" | "}" | ">" => -1,
            _ => 0,
        }
    }
}

/// A module's text. It prints as it was read, but for edits; the last token is empty.
pub(super) struct Tokens<'a>(pub(super) Vec<Token<'a>>);

impl<'a> Tokens<'a> {
    pub(super) fn new(mut text: &'a str) -> Tokens<'a> {
        let mut tokens = Vec::new();
        loop {
            let (lead, rest) = text.split_at(lead_length(text));
            let (token, rest) = rest.split_at(token_length(rest));
            tokens.push(Token {
                lead,
                text: token.into(),
            });
            if token.is_empty() {
                return Tokens(tokens);
            }
            text = rest;
        }
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// The text of a token; empty past the end.
    pub(super) fn at(&self, index: usize) -> &str {
        self.0.get(index).map_or("", |token| &token.text)
    }

    pub(super) fn set(&mut self, index: usize, text: impl Into<Cow<'a, str>>) {
        if let Some(token) = self.0.get_mut(index) {
            token.text = text.into();
        }
    }

    pub(super) fn clear(&mut self, range: std::ops::Range<usize>) {
        range.for_each(|index| self.set(index, ""));
    }

    /// The number in `addrspace(N)`, if that starts at `index`.
    pub(super) fn address_space(&self, index: usize) -> Option<u32> {
        (self.at(index) == "addrspace" && self.at(index + 1) == "(")
            .then(|| self.at(index + 2).parse().ok())?
    }

    /// Removes `target KEY = "…"` and returns the string; empty if there is none.
    pub(super) fn take_target(&mut self, key: &str) -> String {
        let mut value = String::new();
        for index in 0..self.len() {
            if self.at(index) == "target"
                && self.at(index + 1) == key
                && self.at(index + 2) == "="
                && self.at(index + 3).starts_with('"')
            {
                value = self.at(index + 3).trim_matches('"').into();
                self.clear(index..index + 4);
            }
        }
        value
    }
}

impl std::fmt::Display for Tokens<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0
            .iter()
            .try_for_each(|token| write!(f, "{}{}", token.lead, token.text))
    }
}

fn lead_length(text: &str) -> usize {
    let mut rest = text.trim_start();
    while rest.starts_with(';') {
        rest = rest[rest.find('\n').unwrap_or(rest.len())..].trim_start();
    }
    text.len() - rest.len()
}

fn token_length(text: &str) -> usize {
    let in_word = |c: char| c.is_ascii_alphanumeric() || "_.$-%@!#\\".contains(c);
    let word = text.find(|c| !in_word(c)).unwrap_or(text.len());
    match text[word..].strip_prefix('"') {
        // A string belongs to the sigil before it, as in `@"a b"` or `c"text"`.
        Some(string) if word <= 1 => {
            word + 1 + string.find('"').map_or(string.len(), |end| end + 1)
        }
        _ if word == 0 => text.chars().next().map_or(0, char::len_utf8),
        _ => word,
    }
}
