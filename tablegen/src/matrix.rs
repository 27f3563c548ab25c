//! The device matrix in docs/.

use std::fmt::Write;

use serde_json::Value;

use crate::Result;
use crate::records::{Record, Records};

pub fn page(records: &Records) -> Result<String> {
    let mut page = String::from(
        "# Device matrix\n\n\
         Written by `scripts/regenerate` from `td/`; do not edit. [Devices](devices.md) explains the\n\
         figures. Sizes are in bytes. No source gives Latte's units or wavefront.\n",
    );
    let chips = records.of("Chip")?;
    let columns = [
        ("Chip", "name"),
        ("Generation", "generation.title"),
        ("ISA", "isa"),
        ("Units", "compute_units"),
        ("Wavefront", "wavefront_size"),
        ("Local memory", "local_memory_per_group"),
        ("Default features", "device_class.implied"),
        ("Processor", "processor"),
        ("Aliases", "aliases"),
    ];
    table(&mut page, records, "Chips", &chips, &columns)?;
    let columns = [
        ("Processor", "name"),
        ("Triple", "backend.triple"),
        ("libclc", "libclc_file"),
        ("Can emit", "abilities"),
    ];
    table(
        &mut page,
        records,
        "LLVM processors",
        &records.of("Processor")?,
        &columns,
    )?;
    for (title, class) in [
        ("Operations", "Operation"),
        ("Limits", "Limit"),
        ("What LLVM can emit", "Ability"),
        ("Capabilities", "Capability"),
        ("Features", "Feature"),
    ] {
        table(
            &mut page,
            records,
            title,
            &records.of(class)?,
            &[("Name", "name"), ("Meaning", "doc")],
        )?;
    }
    let columns = [
        ("Space", "name"),
        ("amdil", "amdil"),
        ("LLVM", "llvm"),
        ("Meaning", "doc"),
    ];
    table(
        &mut page,
        records,
        "Address spaces",
        &records.of("AddressSpace")?,
        &columns,
    )?;
    table(
        &mut page,
        records,
        "CAL versions",
        &records.of("CalVersion")?,
        &[("Name", "name"), ("Build", "number")],
    )?;
    table(
        &mut page,
        records,
        "Retail names",
        &chips,
        &[("Chip", "name"), ("Sold as", "products")],
    )?;
    Ok(page)
}

/// A column is a heading and a field, or `field.field` for one of the record that it refers to.
fn table(
    page: &mut String,
    records: &Records,
    title: &str,
    rows: &[Record],
    columns: &[(&str, &str)],
) -> Result<()> {
    let headings: Vec<_> = columns.iter().map(|(heading, _)| *heading).collect();
    writeln!(
        page,
        "\n## {title}\n\n| {} |\n|{}",
        headings.join(" | "),
        "---|".repeat(columns.len())
    )?;
    for row in rows {
        for (_, path) in columns {
            let value = match path.split_once('.') {
                Some((outer, inner)) => records.resolve(row.get(outer)?)?.get(inner)?,
                None => row.get(path)?,
            };
            write!(page, "| {} ", cell(records, value)?)?;
        }
        writeln!(page, "|")?;
    }
    Ok(())
}

fn cell(records: &Records, value: &Value) -> Result<String> {
    Ok(match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items
            .iter()
            .map(|item| cell(records, item))
            .collect::<Result<Vec<_>>>()?
            .join(", "),
        Value::Object(_) => records.resolve(value)?.text("name")?.into(),
        number => number.to_string(),
    })
}
