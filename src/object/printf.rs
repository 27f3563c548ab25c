//! `printf` format tables, as Clover stores them. docs/opencl.md describes the records that a
//! kernel writes.

use super::wire::{WireReader, WireWriter};

/// How to print one kind of record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PrintfFormat {
    /// The bytes that each conversion takes from the record.
    pub sizes: Vec<u32>,
    /// The format string, followed by the strings that its `%s` may refer to. Each ends in a NUL.
    pub strings: Vec<u8>,
}

pub(super) fn read(reader: &mut WireReader) -> Option<Vec<PrintfFormat>> {
    reader.list(|reader| {
        Some(PrintfFormat {
            sizes: reader.list(WireReader::word)?,
            strings: reader.bytes()?.into(),
        })
    })
}

pub(super) fn write(writer: &mut WireWriter, formats: &[PrintfFormat]) {
    writer.list(formats, |writer, format| {
        writer.list(&format.sizes, |writer, &size| writer.words(&[size]));
        writer.bytes(&format.strings);
    });
}

#[cfg(feature = "_llvm")]
pub(crate) fn to_bytes(formats: &[PrintfFormat]) -> Vec<u8> {
    let mut writer = WireWriter::default();
    write(&mut writer, formats);
    writer.0
}

#[cfg(feature = "_llvm")]
pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Vec<PrintfFormat>> {
    read(&mut WireReader(bytes))
}
