//! Users' files: no more of them than a limit, and their text as editors save it.

use std::borrow::Cow;
use std::io::{self, Read};

/// How deeply brackets and named types may nest. Parsers recurse, and stacks end.
#[cfg(feature = "_llvm")]
pub(crate) const MAX_NESTING: usize = 256;

/// Reads to the end, or fails with `FileTooLarge` as soon as there are more than `limit` bytes.
pub(crate) fn read(from: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    from.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    within(bytes.len(), limit)?;
    Ok(bytes)
}

/// Holds bytes that are in memory already to the same limit.
pub(crate) fn within(bytes: usize, limit: usize) -> io::Result<()> {
    if bytes <= limit {
        return Ok(());
    }
    let message = format!("it is larger than the limit of {} MiB", limit >> 20);
    Err(io::Error::new(io::ErrorKind::FileTooLarge, message))
}

/// A file that cannot be text.
#[derive(Debug, thiserror::Error)]
#[error("the file holds NUL bytes: it is binary, or UTF-16 without a byte-order mark")]
pub(crate) struct NotText;

/// A program's bytes as they are. After a byte-order mark they become UTF-8 without one.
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

/// Text that is no program, with `\n` at the end of each line.
pub(crate) fn text(bytes: &[u8]) -> Result<String, NotText> {
    Ok(unix_lines(&String::from_utf8_lossy(&program(bytes)?)))
}

pub(crate) fn unix_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}
