//! What only the simulator needs: each instruction's semantics, and the records of state.td.

use std::fmt::Write;

use super::model::Form;
use super::names::constant_name;
use super::table;
use crate::Result;
use crate::isa::model::{BitRange, Encodings, integer};
use crate::records::Records;

pub fn module(records: &Records, forms: &[Form]) -> Result<String> {
    let mut text = String::from(
        "#![cfg(feature = \"emulate\")]
#![cfg_attr(not(feature = \"_llvm\"), allow(dead_code))]

use crate::isa::gcn::semantics::{AtomicOp::*, Domain::*, Semantics, AccessWidth::*, AddressMode::*, Unsupported::*};
use crate::isa::table::{BitRange, Encodings};

",
    );
    let mut declare = |def: &str, of: &str, value: String| {
        let name = constant_name(def);
        writeln!(text, "pub(crate) const {name}: {of} = {value};")
    };
    for field in records.of("GcnStateField")? {
        declare(field.def, "BitRange", BitRange::read(field)?.to_string())?;
    }
    for figure in records.of("GcnFigure")? {
        let value: u32 = integer(figure, "value")?;
        declare(figure.def, "u32", value.to_string())?;
    }
    for quirk in records.of("GcnQuirk")? {
        let encodings = Encodings::read(records, quirk, "encodings")?;
        declare(quirk.def, "Encodings", encodings.to_string())?;
    }
    let layouts = records.resolve(&serde_json::json!({ "def": "GcnLayouts" }))?;
    let mut rows = Vec::new();
    for channels in layouts.list("channels")? {
        let mut bits: Vec<u32> = serde_json::from_value(channels.clone())?;
        bits.resize(4, 0);
        rows.push(format!("{bits:?}"));
    }
    text += &table("LAYOUTS", "[u32; 4]", &rows);

    let row = |form: &Form| match form.semantics.split_first() {
        Some((variant, [])) => Ok(format!("Semantics::{variant}")),
        Some((variant, fields)) => Ok(format!("Semantics::{variant}({})", fields.join(", "))),
        None => Err(format!("{} has no semantics", form.mnemonic).into()),
    };
    let rows = forms.iter().filter(|form| form.is_first).map(row);
    Ok(text + &table("SEMANTICS", "Semantics", &rows.collect::<Result<Vec<_>>>()?))
}
