//! Writes src/isa/generated/ from td/isa/. The tables have one row per line, and no pointers, so
//! that they need no relocation at start-up.
//!
//! - `model`: the records and helpers that both families share.
//! - `gcn`, `terascale`: each family's records and tables.

mod gcn;
mod model;
mod terascale;

use std::fmt::Write;

use crate::Result;
use crate::records::Records;
use model::{RegisterClass, Strings};

const HEADER: &str = "// Written by scripts/regenerate from td/isa/. Do not edit.\n";

/// The name and text of each file of src/isa/generated/. They are not run through rustfmt.
pub fn files(records: &Records) -> Result<Vec<(String, String)>> {
    let mut modules = vec![("registers", register_classes(records)?)];
    modules.extend(gcn::modules(records)?);
    modules.extend(terascale::modules(records)?);
    modules.sort();
    let mut root = String::from("//! The tables of the instruction sets.\n\n");
    for (module, _) in &modules {
        writeln!(root, "#[rustfmt::skip]\npub(crate) mod {module};")?;
    }
    modules.push(("mod", root));
    let file = |(module, text)| (format!("{module}.rs"), format!("{HEADER}\n{text}"));
    Ok(modules.into_iter().map(file).collect())
}

fn register_classes(records: &Records) -> Result<String> {
    let classes = RegisterClass::all(records)?;
    let mut strings = Strings::default();
    let mut text = format!(
        "use crate::isa::catalog::RegisterClass;\nuse crate::isa::table::{{Encodings, Span}};\n\n\
         pub(crate) static REGISTER_CLASSES: [RegisterClass; {}] = [\n",
        classes.len()
    );
    for class in classes {
        writeln!(
            text,
            "    RegisterClass {{ name: {}, description: {}, count: {}, bits: {}, \
             per_work_item: {}, encodings: {} }}, // {}",
            strings.add(class.name)?,
            strings.add(class.doc)?,
            class.count,
            class.width,
            class.per_work_item,
            class.encodings,
            class.name,
        )?;
    }
    Ok(text + "];\n\n" + &strings.constant("STRINGS"))
}
