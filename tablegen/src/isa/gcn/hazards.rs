//! The records of hazards.td.

use std::fmt::Write;

use super::names::constant_name;
use crate::Result;
use crate::isa::model::{Encodings, integer};
use crate::records::Records;

pub fn module(records: &Records) -> Result<String> {
    let mut text =
        String::from("use crate::isa::gcn::form::Hazard;\nuse crate::isa::table::Encodings;\n\n");
    let mut declare = |def: &str, of: &str, value: String| {
        let name = constant_name(def);
        writeln!(text, "pub(crate) const {name}: {of} = {value};")
    };
    for hazard in records.of("GcnHazard")? {
        let value = format!(
            "Hazard {{ wait_states: {}, required: {}, guarded: {} }}",
            integer::<u8>(hazard, "wait_states")?,
            Encodings::read(records, hazard, "required")?,
            Encodings::read(records, hazard, "guarded")?,
        );
        declare(hazard.def, "Hazard", value)?;
    }
    for figure in records.of("GcnHazardFigure")? {
        let value: u32 = integer(figure, "value")?;
        declare(figure.def, "u32", value.to_string())?;
    }
    for quirk in records.of("GcnHazardQuirk")? {
        let encodings = Encodings::read(records, quirk, "encodings")?;
        declare(quirk.def, "Encodings", encodings.to_string())?;
    }
    Ok(text)
}
