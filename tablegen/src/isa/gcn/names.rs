//! GCN's named things: special registers, constants, modifiers, fields and symbols.

use std::fmt::Write;

use super::table;
use crate::Result;
use crate::isa::model::{BitRange, Encodings, Strings, integer};
use crate::records::{Record, Records};

/// The name of a def, without the family's prefix.
pub fn variant(def: &str) -> &str {
    def.strip_prefix("Gcn").unwrap_or(def)
}

/// `GcnBufferTfe` as `BUFFER_TFE`.
pub fn constant_name(def: &str) -> String {
    let mut name = String::new();
    for letter in variant(def).chars() {
        if letter.is_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_uppercase());
    }
    name
}

pub fn module(records: &Records) -> Result<String> {
    let mut strings = Strings::default();
    let mut text = String::from(
        "use crate::isa::gcn::form::{ModifierData, RegisterFile, SpecialData, Style, Symbols};
use crate::isa::table::{BitRange, Encodings, Span};

",
    );
    text += &constants(records, &mut strings)?;
    text += &specials(records, &mut strings)?;
    text += &modifiers(records, &mut strings)?;
    text += &header_keys(records, &mut strings)?;
    let mut symbols = Vec::new();
    for record in records.of("GcnSymbol")? {
        let value: u16 = integer(record, "value")?;
        symbols.push((record.text("group")?, value, record.text("name")?));
    }
    symbols.sort();
    let mut rows = Vec::new();
    for (group, value, name) in symbols {
        let name = strings.add(name)?;
        rows.push(format!("(Symbols::{group}, {value}, {name})"));
    }
    text += &table("SYMBOLS", "(Symbols, u16, Span)", &rows);
    Ok(text + "\n" + &strings.constant("STRINGS"))
}

fn constants(records: &Records, strings: &mut Strings) -> Result<String> {
    let mut text = String::new();
    let mut declare = |name: &str, of: &str, value: String| {
        writeln!(text, "pub(crate) const {name}: {of} = {value};")
    };
    for kind in records.of("GcnCodeKind")? {
        let mask: u8 = integer(kind, "mask")?;
        declare(&constant_name(kind.def), "u8", format!("{mask:#04x}"))?;
    }
    for field in records.of("GcnField")? {
        let range = BitRange::read(field)?.to_string();
        declare(&constant_name(field.def), "BitRange", range)?;
    }
    for file in records.of("GcnFile")? {
        let value = format!(
            "RegisterFile {{ prefix: {}, first: {}, count: {} }}",
            strings.add(file.text("name")?)?,
            integer::<u16>(file, "first")?,
            integer::<u16>(file, "count")?,
        );
        declare(&constant_name(file.def), "RegisterFile", value)?;
    }
    let named = |def| records.resolve(&serde_json::json!({ "def": def }));
    let constants = named("GcnConstants")?;
    for (name, of, field) in [
        ("ZERO_CODE", "u16", "zero"),
        ("MOST_INLINE", "i32", "most"),
        ("LEAST_INLINE", "i32", "least"),
        ("FIRST_FLOAT_CODE", "u16", "first_float"),
        ("LITERAL_CODE", "u16", "literal"),
    ] {
        declare(name, of, constants.get(field)?.to_string())?;
    }
    let with_literal = Encodings::read(records, named("GcnScalarOffset")?, "with_literal")?;
    declare("LITERAL_OFFSETS", "Encodings", with_literal.to_string())?;
    let mut floats = Vec::new();
    for float in constants.list("floats")?.iter().flat_map(|it| it.as_str()) {
        floats.push(format!("({float}, {})", strings.add(float)?));
    }
    Ok(text + &table("INLINE_FLOATS", "(f32, Span)", &floats))
}

fn enumeration(name: &str, doc: &str, members: &[Record]) -> Result<String> {
    let mut text = format!(
        "\n/// {doc}\n#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]\n#[non_exhaustive]\n\
         pub enum {name} {{\n"
    );
    for member in members {
        let (doc, variant) = (member.text("doc")?, variant(member.def));
        writeln!(text, "    /// {doc}\n    {variant},")?;
    }
    Ok(text + "}\n")
}

fn specials(records: &Records, strings: &mut Strings) -> Result<String> {
    let mut members = records.of("GcnSpecial")?;
    members.sort_by_key(|it| (integer::<u8>(*it, "value").ok(), it.def));
    let mut rows = Vec::new();
    for &member in &members {
        rows.push(format!(
            "SpecialData {{ special: Special::{}, name: {}, code: {}, words: {}, kind: {}, \
             encodings: {}, reserves: {} }}",
            variant(member.def),
            strings.add(member.text("name")?)?,
            integer::<u8>(member, "value")?,
            integer::<u8>(member, "words")?,
            constant_name(records.resolve(member.get("kind")?)?.def),
            Encodings::read(records, member, "encodings")?,
            integer::<u8>(member, "reserves")?,
        ));
    }
    let doc = "A register or condition with a name of its own.";
    Ok(enumeration("Special", doc, &members)? + &table("SPECIALS", "SpecialData", &rows))
}

/// The name, first bit and width of each.
fn header_keys(records: &Records, strings: &mut Strings) -> Result<String> {
    let mut keys = Vec::new();
    for key in records.of("GcnHeaderKey")? {
        keys.push((
            integer::<u16>(key, "first")?,
            integer::<u8>(key, "width")?,
            key.text("name")?,
        ));
    }
    keys.sort();
    let mut rows = Vec::new();
    for (first, width, name) in keys {
        rows.push(format!("({}, {first}, {width})", strings.add(name)?));
    }
    Ok(table("HEADER_KEYS", "(Span, u16, u8)", &rows))
}

fn modifiers(records: &Records, strings: &mut Strings) -> Result<String> {
    let members = records.of("GcnModifier")?;
    let mut rows = Vec::new();
    for member in &members {
        let (name, style) = (strings.add(member.text("name")?)?, member.text("style")?);
        rows.push(format!(
            "ModifierData {{ modifier: Modifier::{}, name: {name}, style: Style::{style} }}",
            variant(member.def)
        ));
    }
    let doc = "A setting of an instruction besides its operands. A flag has the value 1.";
    Ok(enumeration("Modifier", doc, &members)? + &table("MODIFIERS", "ModifierData", &rows))
}
