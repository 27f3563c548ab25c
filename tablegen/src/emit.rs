//! Turns records into Rust: enums, flag sets and tables.

use std::collections::HashSet;
use std::fmt::Write;

use serde_json::Value;

use crate::Result;
use crate::records::{Record, Records};

/// A TableGen class whose records become the variants of the Rust enum of the same name.
#[derive(Clone, Copy)]
pub struct Enum {
    pub class: &'static str,
    /// The prefix of its defs' names. The rest of a name is the variant.
    pub prefix: &'static str,
}

/// How the value of a field is written.
#[derive(Clone, Copy)]
pub enum Kind {
    Int,
    Hex,
    Bool,
    Str,
    /// `None` where TableGen has `?`.
    Optional(&'static Kind),
    Slice(&'static Kind),
    Array(&'static Kind),
    Variant(Enum),
    /// A list of records, as the named bitflags type.
    Flags(&'static str),
    /// A record of the class, as the tuple struct of that name around its index.
    Handle(&'static str),
    /// A record, written in place as the named struct.
    Inline(&'static str, Fields),
}

/// Every field of a class. One that is in `td/` and not here is an error.
pub type Fields = &'static [(&'static str, Kind)];

/// A Rust file being written.
pub struct File<'a> {
    pub records: &'a Records,
    pub text: String,
}

impl<'a> File<'a> {
    pub fn new(records: &'a Records, imports: &str) -> Self {
        let text =
            format!("// Written by scripts/regenerate from td/. Do not edit.\n\n{imports}\n");
        Self { records, text }
    }

    /// A public enum with `ALL`, `name` and `description`.
    pub fn enumeration(&mut self, of: Enum, doc: &str) -> Result<()> {
        let (mut variants, mut all, mut names, mut docs) =
            <(String, String, String, String)>::default();
        for record in self.records.of(of.class)? {
            let (variant, doc) = (variant(of, record)?, record.text("doc")?);
            writeln!(variants, "/// {doc}\n{variant},")?;
            write!(all, "Self::{variant},")?;
            writeln!(names, "Self::{variant} => {:?},", record.text("name")?)?;
            writeln!(docs, "Self::{variant} => {doc:?},")?;
        }
        let class = of.class;
        Ok(write!(
            self.text,
            "
/// {doc}
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum {class} {{ {variants} }}

impl {class} {{
    /// Every value.
    pub const ALL: &'static [Self] = &[{all}];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {{ match self {{ {names} }} }}

    /// What it is, in a sentence.
    pub const fn description(self) -> &'static str {{ match self {{ {docs} }} }}
}}
"
        )?)
    }

    /// A bitflags type. A public one has the bits that its records state; a private one counts them.
    pub fn flags(&mut self, class: &str, declaration: &str, doc: &str) -> Result<()> {
        writeln!(self.text, "\nbitflags::bitflags! {{\n    /// {doc}")?;
        writeln!(
            self.text,
            "    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]"
        )?;
        writeln!(self.text, "    {declaration} {{")?;
        let mut taken = HashSet::new();
        for (place, record) in (0..).zip(self.records.of(class)?) {
            let bit = match declaration.starts_with("pub struct") {
                true => record.get("flag_bit")?.as_u64(),
                false => Some(place),
            };
            let bit = bit
                .filter(|&bit| taken.insert(bit))
                .ok_or_else(|| format!("{} needs a bit of its own", record.def))?;
            writeln!(self.text, "        /// {}", record.text("doc")?)?;
            writeln!(self.text, "        const {} = 1 << {bit};", flag(record)?)?;
        }
        Ok(writeln!(self.text, "    }}\n}}")?)
    }

    /// `static NAME: [Type; N]`, with an element for each record of the class.
    pub fn table(&mut self, class: &str, name: &str, element: &str, fields: Fields) -> Result<()> {
        let records = self.records.of(class)?;
        let count = records.len();
        writeln!(
            self.text,
            "\npub(crate) static {name}: [{element}; {count}] = ["
        )?;
        for record in records {
            let row = self.structure(element, fields, record)?;
            writeln!(self.text, "{row},")?;
        }
        Ok(writeln!(self.text, "];")?)
    }

    /// A constant for each record of the class that has a name. The class is also its Rust type.
    pub fn constants(&mut self, class: &str, fields: Fields) -> Result<()> {
        for record in self.records.of(class)? {
            if record.get("!anonymous")? == false {
                let (name, value) = (record.def, self.structure(class, fields, record)?);
                writeln!(self.text, "\npub(crate) const {name}: {class} = {value};")?;
            }
        }
        Ok(())
    }

    /// A function from the exact name of a record to its value. A `match` beats a table search.
    pub fn lookup(&mut self, class: &str, function: &str, kind: Kind) -> Result<()> {
        let mut arms = String::new();
        for record in self.records.of(class)? {
            let value = self.value(kind, &serde_json::json!({ "def": record.def }))?;
            writeln!(arms, "b{:?} => {value},", record.text("name")?)?;
        }
        Ok(writeln!(
            self.text,
            "\n#[inline]\npub(crate) fn {function}(name: &[u8]) -> Option<{class}> {{
                Some(match name {{ {arms} _ => return None }})
            }}"
        )?)
    }

    pub fn structure(&self, name: &str, fields: Fields, record: Record) -> Result<String> {
        // The name and the doc of an enum's records are emitted as its methods, not as fields.
        let is_variant = record.list("!superclasses")?.contains(&"Named".into());
        for key in record.fields.keys() {
            let elsewhere = key.starts_with('!') || is_variant && (key == "name" || key == "doc");
            if !elsewhere && !fields.iter().any(|(field, _)| field == key) {
                return Err(format!("{}.{key} is unknown to the generator", record.def).into());
            }
        }
        let mut text = format!("{name} {{");
        for (field, kind) in fields {
            let value = self.value(*kind, record.get(field)?);
            let value = value.map_err(|error| format!("{}.{field}: {error}", record.def))?;
            write!(text, "{field}: {value},")?;
        }
        Ok(text + "}")
    }

    fn value(&self, kind: Kind, value: &Value) -> Result<String> {
        let wrong = || format!("{value} is unset or of the wrong type");
        let items = || value.as_array().ok_or_else(wrong);
        let joined = |kind: &Kind| -> Result<String> {
            let texts = items()?.iter().map(|item| self.value(*kind, item));
            Ok(texts.collect::<Result<Vec<_>>>()?.join(", "))
        };
        Ok(match kind {
            Kind::Int => value.as_u64().ok_or_else(wrong)?.to_string(),
            Kind::Hex => format!("{:#x}", value.as_u64().ok_or_else(wrong)?),
            Kind::Bool => (value.as_u64().ok_or_else(wrong)? != 0).to_string(),
            Kind::Str => format!("{:?}", value.as_str().ok_or_else(wrong)?),
            Kind::Optional(_) if value.is_null() => "None".into(),
            Kind::Optional(kind) => format!("Some({})", self.value(*kind, value)?),
            Kind::Slice(kind) => format!("&[{}]", joined(kind)?),
            Kind::Array(kind) => format!("[{}]", joined(kind)?),
            Kind::Variant(of) => {
                format!(
                    "{}::{}",
                    of.class,
                    variant(of, self.records.resolve(value)?)?
                )
            }
            Kind::Flags(set) => {
                let mut text = String::new();
                for item in items()? {
                    let member = format!("{set}::{}", flag(self.records.resolve(item)?)?);
                    text = if text.is_empty() {
                        member
                    } else {
                        format!("{text}.union({member})")
                    };
                }
                if text.is_empty() {
                    format!("{set}::empty()")
                } else {
                    text
                }
            }
            Kind::Handle(class) => {
                let def = self.records.resolve(value)?.def;
                let index = self.records.of(class)?.iter().position(|it| it.def == def);
                format!("{class}({})", index.ok_or_else(wrong)?)
            }
            Kind::Inline(name, fields) => {
                self.structure(name, fields, self.records.resolve(value)?)?
            }
        })
    }
}

fn variant<'a>(of: Enum, record: Record<'a>) -> Result<&'a str> {
    let variant = record.def.strip_prefix(of.prefix);
    Ok(variant
        .ok_or_else(|| format!("the name of {} must start with {}", record.def, of.prefix))?)
}

fn flag(record: Record) -> Result<String> {
    let name = record.text("name")?.to_uppercase().replace('-', "_");
    let starts_with_digit = name.starts_with(|c: char| c.is_ascii_digit());
    Ok(if starts_with_digit {
        format!("_{name}")
    } else {
        name
    })
}
