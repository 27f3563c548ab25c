//! Writes TeraScale's tables. They are sparse lists, a row for each record; the crate turns them
//! into its look-up tables while it compiles.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use crate::Result;
use crate::isa::model::{BitRange, Encodings, Strings, boolean, integer, references};
use crate::records::{Record, Records};

const IMPORTS: &str = "\
use crate::isa::table::{BitRange, Encodings, Span};
use crate::isa::terascale::tables::{
    FormatRow, Limits, OpcodeRow, Placement, Section, SourceRow, SpaceRow,
};
";

/// The name and text of each of its modules in src/isa/generated/.
pub fn modules(records: &Records) -> Result<Vec<(&'static str, String)>> {
    let mut emitter = TeraScaleEmitter {
        records,
        strings: Strings::default(),
        text: IMPORTS.into(),
    };
    for class in ["Role", "Slots", "SourceKind", "Type"] {
        emitter.tag(class)?;
    }
    emitter.constants()?;
    emitter.limits()?;
    emitter.sources()?;
    emitter.spaces()?;
    emitter.formats()?;
    emitter.instructions()?;
    let strings = emitter.strings.constant("STRINGS");
    Ok(vec![
        ("terascale", emitter.text + "\n" + &strings),
        ("terascale_state", state(records)?),
    ])
}

/// The register, name, bits and names of the values of each `TsStateField`.
fn state(records: &Records) -> Result<String> {
    let (mut strings, mut rows) = (Strings::default(), BTreeMap::new());
    for field in records.of("TsStateField")? {
        let values: Vec<_> = field
            .list("values")?
            .iter()
            .flat_map(|it| it.as_str())
            .collect();
        let (register, bits) = (field.text("register")?, BitRange::read(field)?);
        rows.insert(
            (register, bits.first),
            (field.text("name")?, bits, values.join(" ")),
        );
    }
    let mut text = format!(
        "#![cfg(feature = \"inspect\")]\n\nuse crate::isa::table::{{BitRange, Span}};\n\n\
         pub(crate) static STATE_FIELDS: [(Span, Span, BitRange, Span); {}] = [\n",
        rows.len()
    );
    for ((register, _), (name, bits, values)) in rows {
        let spans = [
            strings.add(register)?,
            strings.add(name)?,
            strings.add(&values)?,
        ];
        writeln!(
            text,
            "    ({}, {}, {bits}, {}), // {name}",
            spans[0], spans[1], spans[2]
        )?;
    }
    Ok(text + "];\n\n" + &strings.constant("STRINGS"))
}

/// `SRC0_SEL` as `Src0Sel`.
fn camel_case(name: &str) -> String {
    let word = |word: &str| word[..1].to_owned() + &word[1..].to_lowercase();
    name.split('_').map(word).collect()
}

/// The enum for the class `Ts{class}`, where the bare name is taken in the crate.
fn enum_name(class: &str) -> &str {
    match class {
        "Format" => "WordFormat",
        "Role" => "OpcodeRole",
        "Type" => "AluType",
        other => other,
    }
}

/// The def `TsSlotsAny`, of the class `TsSlots`, as `Slots::Any`.
fn variant(class: &str, record: Record) -> Result<String> {
    let name = record.def.strip_prefix(&format!("Ts{class}"));
    let name = name.ok_or_else(|| format!("{} does not begin with Ts{class}", record.def))?;
    Ok(format!("{}::{name}", enum_name(class)))
}

struct TeraScaleEmitter<'a> {
    records: &'a Records,
    strings: Strings,
    text: String,
}

impl<'a> TeraScaleEmitter<'a> {
    fn enumeration(&mut self, name: &str, variants: &[String]) -> Result<()> {
        let derive = "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]";
        writeln!(self.text, "\n{derive}\npub(crate) enum {name} {{")?;
        self.rows(variants, "}")
    }

    fn table(&mut self, name: &str, of: &str, rows: &[String]) -> Result<()> {
        let count = rows.len();
        writeln!(self.text, "\npub(crate) static {name}: [{of}; {count}] = [")?;
        self.rows(rows, "];")
    }

    fn rows(&mut self, rows: &[String], end: &str) -> Result<()> {
        for row in rows {
            writeln!(self.text, "    {row},")?;
        }
        Ok(writeln!(self.text, "{end}")?)
    }

    /// The enum of a class whose defs only name a case.
    fn tag(&mut self, class: &str) -> Result<()> {
        let mut variants = Vec::new();
        for record in self.records.of(&format!("Ts{class}"))? {
            let name = &variant(class, record)?[enum_name(class).len() + 2..];
            let doc = record.fields.get("doc").and_then(|doc| doc.as_str());
            let doc = doc.map_or(String::new(), |doc| format!("/// {doc}\n    "));
            variants.push(doc + name);
        }
        self.enumeration(enum_name(class), &variants)
    }

    fn link(&self, record: Record, field: &str) -> Result<Record<'a>> {
        self.records.resolve(record.get(field)?)
    }

    fn variants(&self, record: Record, field: &str, class: &str) -> Result<Vec<String>> {
        let members = references(self.records, record, field)?;
        members.into_iter().map(|it| variant(class, it)).collect()
    }

    fn constants(&mut self) -> Result<()> {
        for record in self.records.of("TsConstant")? {
            let (name, ty) = (record.text("name")?, record.text("type")?);
            let (doc, value) = (record.text("doc")?, integer::<u32>(record, "value")?);
            writeln!(
                self.text,
                "\n/// {doc}\npub(crate) const {name}: {ty} = {value};"
            )?;
        }
        Ok(())
    }

    fn limits(&mut self) -> Result<()> {
        let mut rows = Vec::new();
        let encodings = self.records.of("Encoding")?;
        for (record, encoding) in self.records.of("TsLimits")?.into_iter().zip(encodings) {
            if self.link(record, "encoding")?.def != encoding.def {
                return Err(format!("{} is not in the order of the encodings", record.def).into());
            }
            let mut fields = Vec::new();
            for flag in [
                "has_trans",
                "else_after_pushes",
                "has_narrow_domains",
                "rotates_gather",
                "takes_radians",
                "push_before_fails_at_boundary",
            ] {
                fields.push(format!("{flag}: {}", boolean(record, flag)?));
            }
            for figure in [
                "fetch_clause",
                "constant_ports",
                "constant_port_channels",
                "clause_temporaries",
                "stack_reserve",
                "stack_allowance",
                "push_before_max_loops",
                "narrow_wave",
                "comparand_channel",
                "address_channels",
                "first_vertex_buffer",
            ] {
                fields.push(format!("{figure}: {}", integer::<u32>(record, figure)?));
            }
            rows.push(format!("Limits {{ {} }}", fields.join(", ")));
        }
        self.table("LIMITS", "Limits", &rows)
    }

    fn sources(&mut self) -> Result<()> {
        let mut rows = BTreeMap::new();
        for record in self.records.of("TsSource")? {
            let (name, first) = (record.text("name")?, integer::<u16>(record, "first")?);
            let row = format!(
                "/* {name} */ SourceRow::new({}, {}, {first}, {}, {:#x}, {})",
                self.strings.add(name)?,
                variant("SourceKind", self.link(record, "kind")?)?,
                integer::<u16>(record, "count")?,
                integer::<u32>(record, "value")?,
                Encodings::read(self.records, record, "encodings")?,
            );
            rows.insert((first, name), row);
        }
        self.table("SOURCES", "SourceRow", &Vec::from_iter(rows.into_values()))
    }

    fn spaces(&mut self) -> Result<()> {
        let mut rows = Vec::new();
        for record in self.records.of("TsSpace")? {
            let mut ranges = [(); 4].map(|()| String::new());
            for field in references(self.records, record, "opcode")? {
                let Encodings(present) = Encodings::read(self.records, field, "encodings")?;
                for at in (0..4).filter(|at| present >> at & 1 != 0) {
                    ranges[at] = BitRange::read(field)?.to_string();
                }
            }
            let section = record.get("section")?.as_str();
            rows.push(format!(
                "SpaceRow {{ section: {}, mask: {:#x}, pattern: {:#x}, opcode: [{}] }}",
                section.map_or("None".into(), |it| format!("Some(Section::{it})")),
                integer::<u64>(record, "mask")?,
                integer::<u64>(record, "pattern")?,
                ranges.join(", "),
            ));
        }
        self.tag("Space")?;
        self.table("SPACES", "SpaceRow", &rows)
    }

    fn formats(&mut self) -> Result<()> {
        let (mut formats, mut placements) = (Vec::new(), Vec::new());
        let (mut names, mut value_names) = (BTreeSet::new(), Vec::new());
        for record in self.records.of("TsFormat")? {
            let (format, first) = (variant("Format", record)?, placements.len());
            for field in references(self.records, record, "fields")? {
                let name = field.text("name")?;
                let values = field.list("values")?.iter().filter_map(|it| it.as_str());
                let values = Vec::from_iter(values);
                names.insert(name);
                placements.push(format!(
                    "Placement::new({format}, WordField::{}, {}, {}, ({}, {}))",
                    camel_case(name),
                    BitRange::read(field)?,
                    Encodings::read(self.records, field, "encodings")?,
                    self.value_names(&values, &mut value_names)?,
                    values.len(),
                ));
            }
            formats.push(format!(
                "/* {format} */ FormatRow {{ name: {}, space: {}, placements: ({first}, {}) }}",
                self.strings.add(record.text("name")?)?,
                variant("Space", self.link(record, "space")?)?,
                placements.len(),
            ));
        }
        let fields = Vec::from_iter(names.iter().map(|name| camel_case(name)));
        let spans = names.iter().map(|name| self.strings.add(name));
        let spans = spans.collect::<Result<Vec<_>>>()?;
        self.enumeration("WordField", &fields)?;
        self.table("FIELD_NAMES", "Span", &spans)?;
        self.table("VALUE_NAMES", "Span", &value_names)?;
        self.tag("Format")?;
        self.table("FORMATS", "FormatRow", &formats)?;
        self.table("PLACEMENTS", "Placement", &placements)
    }

    /// Where the names of a field's values begin among `all`, to which they are added if new.
    fn value_names(&mut self, values: &[&str], all: &mut Vec<String>) -> Result<usize> {
        let spans = values.iter().map(|name| self.strings.add(name));
        let spans = spans.collect::<Result<Vec<_>>>()?;
        let known = (0..=all.len()).find(|&at| all[at..].starts_with(&spans));
        Ok(known.unwrap_or_else(|| {
            all.extend(spans);
            all.len() - values.len()
        }))
    }

    fn instructions(&mut self) -> Result<()> {
        let mut ordered = Vec::new();
        let formats = self.records.of("TsFormat")?;
        for record in self.records.of("TsInstruction")? {
            let format = self.link(record, "format")?;
            let place = formats.iter().position(|it| it.def == format.def);
            let numbers = record.list("opcodes")?.iter().filter_map(|it| it.as_i64());
            let numbers = Vec::from_iter(numbers);
            let newest = numbers.iter().copied().rfind(|&number| number >= 0);
            ordered.push(((place, newest, record.text("variant")?), numbers, record));
        }
        ordered.sort_by_key(|(key, ..)| *key);
        let (mut variants, mut rows, mut twins) = (Vec::new(), Vec::new(), Vec::new());
        for ((.., name), numbers, record) in ordered {
            let name = camel_case(name);
            let mut row = format!(
                "OpcodeRow::new(Opcode::{name}, {}, {}, {numbers:?})",
                self.strings.add(record.text("name")?)?,
                variant("Format", self.link(record, "format")?)?,
            );
            self.attributes(record, &mut row)?;
            let twin = record.fields.get("without_return");
            if let Some(twin) = twin.and_then(|it| it.as_str()).filter(|it| !it.is_empty()) {
                twins.push(format!("(Opcode::{name}, Opcode::{})", camel_case(twin)));
            }
            variants.push(name);
            rows.push(row);
        }
        self.enumeration("Opcode", &variants)?;
        self.table("OPCODES", "OpcodeRow", &rows)?;
        // Only the simulator and the back ends read the last table.
        self.text += "\n#[cfg(feature = \"emulate\")]";
        self.table("WITHOUT_RETURN", "(Opcode, Opcode)", &twins)
    }

    /// A call for each way in which an instruction differs from the plainest.
    fn attributes(&self, record: Record, row: &mut String) -> Result<()> {
        let slots = self.variants(record, "slots", "Slots")?;
        if slots.iter().any(|it| it != "Slots::None") {
            write!(
                row,
                ".alu([{}], {}, &[{}])",
                slots.join(", "),
                variant("Type", self.link(record, "result")?)?,
                self.variants(record, "sources", "Type")?.join(", "),
            )?;
        }
        let scheduled_as = variant("Slots", self.link(record, "scheduled_as")?)?;
        if scheduled_as != "Slots::None" {
            write!(row, ".scheduled_as({scheduled_as})")?;
        }
        let role = variant("Role", self.link(record, "role")?)?;
        if role != "OpcodeRole::Plain" {
            write!(row, ".role({role})")?;
        }
        for count in ["pushes", "pops", "queued"] {
            match integer::<u8>(record, count)? {
                0 => {}
                number => write!(row, ".{count}({number})")?,
            }
        }
        if boolean(record, "needs_doubles")? {
            row.push_str(".needs_doubles()");
        }
        Ok(())
    }
}
