//! The table of td/opencl.td.

use crate::Result;
use crate::emit::Kind::*;
use crate::emit::{Enum, Fields, File};
use crate::llvm::ENCODING;
use crate::records::Records;
use crate::tables::FEATURE;

const EXTENSION: Enum = Enum {
    class: "Extension",
    prefix: "Ext",
};

const FIELDS: Fields = &[
    ("error_patterns", Slice(&Str)),
    ("other_macros", Slice(&Str)),
    ("implemented", Bool),
    ("capabilities", Flags("Capabilities")),
    ("abilities", Flags("Abilities")),
    ("announced", Slice(&Variant(ENCODING))),
    ("announced_by", Optional(&Variant(FEATURE))),
    ("on_demand", Bool),
];

pub fn opencl(records: &Records) -> Result<String> {
    let mut file = File::new(
        records,
        "use super::capabilities::Capabilities;
         use super::features::Feature;
         use super::llvm::{Abilities, Encoding};
         use crate::description::subtarget::extensions::ExtensionData;",
    );
    file.enumeration(EXTENSION, "An extension of OpenCL C, named by its macro.")?;
    file.table("Extension", "EXTENSIONS", "ExtensionData", FIELDS)?;
    Ok(file.text)
}
