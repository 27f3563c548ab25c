//! The tables of td/intrinsics.td.

use crate::Result;
use crate::emit::Kind::*;
use crate::emit::{Fields, File};
use crate::llvm::ENCODING;
use crate::records::Records;

const INTRINSICS: Fields = &[
    ("encodings", Slice(&Variant(ENCODING))),
    ("stems", Slice(&Str)),
];

const ASSEMBLER: Fields = &[
    ("prefixes", Slice(&Str)),
    ("suffixes", Slice(&Str)),
    ("aliases", Slice(&Str)),
];

pub fn intrinsics(records: &Records) -> Result<String> {
    let mut file = File::new(
        records,
        "use super::llvm::Encoding;
         use crate::device::processor::{AssemblerData, IntrinsicsData};",
    );
    file.table("Intrinsics", "INTRINSICS", "IntrinsicsData", INTRINSICS)?;
    file.table("Assembler", "ASSEMBLER", "AssemblerData", ASSEMBLER)?;
    Ok(file.text)
}
