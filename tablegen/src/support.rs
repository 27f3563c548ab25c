//! The tables of td/support.td.

use crate::Result;
use crate::emit::Kind::*;
use crate::emit::{Enum, Fields, File};
use crate::llvm::ENCODING;
use crate::records::Records;
use crate::tables::named;

const SUBNORMALS: Enum = named("Subnormals", "Subnormals");

const LOWERING: Fields = &[
    ("native", Bool),
    ("encodings", Slice(&Variant(ENCODING))),
    ("abilities", Flags("Abilities")),
    ("capabilities", Flags("Capabilities")),
    ("features", Flags("FeatureSet")),
    ("errata", Flags("Errata")),
    ("need", Optional(&Variant(named("Need", "Need")))),
];

const SUBNORMAL_RULES: Fields = &[
    ("encodings", Slice(&Variant(ENCODING))),
    ("halves", Variant(SUBNORMALS)),
    ("floats", Variant(SUBNORMALS)),
    ("doubles", Variant(SUBNORMALS)),
];

pub fn support(records: &Records) -> Result<String> {
    let mut file = File::new(
        records,
        "use super::abi::Need;
         use super::capabilities::Capabilities;
         use super::features::FeatureSet;
         use super::llvm::{Abilities, Encoding, Errata};
         use crate::description::subtarget::support::{SubnormalRules, LimitData, OperationData, Lowering};",
    );
    let doc = "An operation that a front end may emit, and whose support varies by device.";
    file.enumeration(named("Operation", "Op"), doc)?;
    let fields: Fields = &[("lowerings", Slice(&Inline("Lowering", LOWERING)))];
    file.table("Operation", "OPERATIONS", "OperationData", fields)?;
    let doc = "A limit that the compiler enforces on a program.";
    file.enumeration(named("Limit", "Limit"), doc)?;
    file.table("Limit", "LIMITS", "LimitData", &[("value", Optional(&Int))])?;
    let doc = "How arithmetic treats subnormal (denormal) numbers.";
    file.enumeration(SUBNORMALS, doc)?;
    file.table(
        "SubnormalRules",
        "SUBNORMAL_RULES",
        "SubnormalRules",
        SUBNORMAL_RULES,
    )?;
    Ok(file.text)
}
