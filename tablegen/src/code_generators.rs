//! The records of td/llvm.td that describe the pipeline's back ends.

use std::fmt::Write;

use crate::Result;
use crate::emit::Kind::*;
use crate::emit::{Fields, File};
use crate::llvm::ENCODING;
use crate::records::Records;

const CLASS: &str = "CodeGenerator";

const FIELDS: Fields = &[
    ("encodings", Slice(&Variant(ENCODING))),
    ("added_abilities", Flags("Abilities")),
    ("errata", Optional(&Flags("Errata"))),
    ("missing_intrinsics", Slice(&Str)),
    ("selected_intrinsics", Slice(&Str)),
    ("shader_intrinsics", Slice(&Str)),
    ("selects_graphics", Bool),
    ("selects_doubles", Bool),
    ("selects_media_operations", Bool),
    ("spills", Bool),
    ("forwards_stores", Bool),
    ("remaps_null", Bool),
];

/// A static for each record, named after it.
pub fn code_generators(records: &Records) -> Result<String> {
    let mut file = File::new(
        records,
        "use super::llvm::{Abilities, Encoding, Errata};
         use crate::description::device::code_generator::CodeGenerator;",
    );
    for record in records.of(CLASS)? {
        let name = record.def.trim_start_matches(CLASS).to_uppercase();
        let value = file.structure(CLASS, FIELDS, record)?;
        writeln!(file.text, "\npub(crate) static {name}: {CLASS} = {value};")?;
    }
    Ok(file.text)
}
