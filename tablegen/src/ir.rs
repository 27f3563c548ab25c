//! The tables of td/ir.td.

use crate::Result;
use crate::emit::Kind::*;
use crate::emit::{Enum, Fields, File};
use crate::records::Records;

const CONVENTION: Enum = Enum {
    class: "CallingConvention",
    prefix: "Convention",
};

const NEED: Enum = Enum {
    class: "Need",
    prefix: "Need",
};

const ATTRIBUTE: Fields = &[("name", Str), ("unless", Slice(&Variant(NEED)))];

const SWITCH: Fields = &[
    ("errata", Flags("Errata")),
    ("feature", Str),
    ("feature_removed_in", Int),
    ("option", Str),
];

pub fn ir(records: &Records) -> Result<String> {
    let mut file = File::new(
        records,
        "use super::abi::Need;
         use super::llvm::Errata;
         use crate::description::llvm_target::{ConventionData, DecliningAttribute, PassSwitch};",
    );
    let doc = "The calling convention that makes a function a kernel or a shader. Its name is its keyword in IR.";
    file.enumeration(CONVENTION, doc)?;
    let number: Fields = &[("number", Int)];
    file.table(
        CONVENTION.class,
        "CALLING_CONVENTIONS",
        "ConventionData",
        number,
    )?;
    let class = "DecliningAttribute";
    file.table(class, "DECLINING_ATTRIBUTES", class, ATTRIBUTE)?;
    file.table("PassSwitch", "PASS_SWITCHES", "PassSwitch", SWITCH)?;
    Ok(file.text)
}
