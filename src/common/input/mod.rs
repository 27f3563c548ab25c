//! Reads users' files under a size limit, so that a wrong path cannot exhaust memory. `text`
//! decodes text files.

#[cfg(feature = "emulate")]
mod text;

use std::io::{self, Read};

#[cfg(feature = "_llvm")]
pub(crate) use text::unix_lines;
#[cfg(feature = "emulate")]
pub(crate) use text::{NotText, lines, program, text};

/// Reads to the end, or fails with `FileTooLarge` as soon as there are more than `limit` bytes.
pub(crate) fn read(from: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    from.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    within(bytes.len(), limit)?;
    Ok(bytes)
}

/// Reads all of an object, a Clover binary or raw machine code.
///
/// # Errors
///
/// If it cannot be read, or as soon as it exceeds 256 MiB.
pub fn read_binary(from: impl Read) -> io::Result<Vec<u8>> {
    read(from, 256 << 20)
}

/// Reads all of a text for the assembler, in UTF-8 or with a byte-order mark.
///
/// # Errors
///
/// If it cannot be read or is binary, or as soon as it exceeds 256 MiB.
#[cfg(feature = "emulate")]
pub fn read_source(from: impl Read) -> io::Result<String> {
    let bytes = read_binary(from)?;
    let text = program(&bytes).map_err(|it| io::Error::new(io::ErrorKind::InvalidData, it))?;
    Ok(String::from_utf8(text.into_owned())
        .unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into()))
}

/// Checks the size of data that is already in memory, with the same error as [`read`].
pub(crate) fn within(bytes: usize, limit: usize) -> io::Result<()> {
    if bytes <= limit {
        return Ok(());
    }
    let message = format!("it is larger than the limit of {} MiB", limit >> 20);
    Err(io::Error::new(io::ErrorKind::FileTooLarge, message))
}

/// The message for a file that [`is_spirv`] recognises.
pub(crate) const SPIRV: &str =
    "it is SPIR-V, which is not supported; compile its OpenCL C source instead";

/// Whether `bytes` start like a SPIR-V module: binary in either byte order, or `spirv-dis` output.
pub(crate) fn is_spirv(bytes: &[u8]) -> bool {
    const MAGIC: u32 = 0x0723_0203;
    let starts: [&[u8]; 4] = [
        &MAGIC.to_le_bytes(),
        &MAGIC.to_be_bytes(),
        b"; SPIR-V\n; Version",
        b"; SPIR-V\r\n; Version",
    ];
    starts.iter().any(|start| bytes.starts_with(start))
}
