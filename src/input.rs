//! Text as editors save it.

use encoding_rs::{Encoding, UTF_8};

use crate::diagnostic::{Cause, Diagnostic};

/// Decodes by the byte-order mark, else as UTF-8, and ends every line with `\n`.
///
/// A byte that is not UTF-8 is read as Latin-1, which leaves a comment a comment.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, Diagnostic> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let bytes = &bytes[mark..];
    let text = encoding
        .decode_without_bom_handling_and_without_replacement(bytes)
        .unwrap_or_else(|| encoding_rs::mem::decode_latin1(bytes));
    if text.contains('\0') {
        let error = Diagnostic::error(
            Cause::Input,
            "the file holds NUL bytes: it is binary, or UTF-16 without a byte-order mark",
        );
        return Err(error.with_help("save it as UTF-8"));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
