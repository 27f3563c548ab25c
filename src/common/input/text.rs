//! Decodes text files: byte-order marks and line endings.

use std::borrow::Cow;

/// A file that cannot be text.
#[derive(Debug, thiserror::Error)]
#[error("the file holds NUL bytes: it is binary, or UTF-16 without a byte-order mark")]
pub(crate) struct NotText;

/// Decodes a program. With a byte-order mark, it is converted to UTF-8 without one. Otherwise its
/// bytes are unchanged.
pub(crate) fn program(bytes: &[u8]) -> Result<Cow<'_, [u8]>, NotText> {
    let bytes = match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, mark)) if encoding == encoding_rs::UTF_8 => bytes[mark..].into(),
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned().into_bytes().into(),
        None => Cow::from(bytes),
    };
    if bytes.contains(&0) {
        Err(NotText)
    } else {
        Ok(bytes)
    }
}

/// Decodes a data or test file, and normalises its line endings to `\n`.
pub(crate) fn text(bytes: &[u8]) -> Result<String, NotText> {
    // Python's `csv` module writes `\r\r\n` on Windows.
    let text = String::from_utf8_lossy(&program(bytes)?).replace("\r\r\n", "\n");
    Ok(unix_lines(&text))
}

/// The lines of a program, which end in `\n`, `\r\n` or `\r`.
pub(crate) fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = bytes.split(|&byte| byte == b'\n');
    lines.flat_map(|line| {
        line.strip_suffix(b"\r")
            .unwrap_or(line)
            .split(|&byte| byte == b'\r')
    })
}

pub(crate) fn unix_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}
