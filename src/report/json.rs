//! Reports as JSON, and their schemas.

use std::io::{self, Write};

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde::Serialize;
use serde_json::json;

/// Incremented when a key is removed or changes its meaning, but not when one is added.
pub(super) const SCHEMA_VERSION: u32 = 1;

/// Writes a report as JSON, with `schema_version` in front and a line feed after it.
///
/// # Errors
///
/// If `to` fails.
pub fn write_json(report: &impl Serialize, mut to: impl Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Versioned<T> {
        schema_version: u32,
        #[serde(flatten)]
        report: T,
    }
    let schema_version = SCHEMA_VERSION;
    serde_json::to_writer_pretty(
        &mut to,
        &Versioned {
            schema_version,
            report,
        },
    )?;
    to.write_all(b"\n")
}

/// The JSON Schema of what [`write_json`] writes for a report of type `T`.
pub fn schema<T: JsonSchema>() -> Schema {
    let generator = SchemaSettings::draft2020_12()
        .for_serialize()
        .into_generator();
    let mut schema = generator.into_root_schema_for::<T>();
    let object = schema.ensure_object();
    object.entry("properties").or_insert(json!({}))["schema_version"] =
        json!({ "const": SCHEMA_VERSION });
    if let Some(required) = object.entry("required").or_insert(json!([])).as_array_mut() {
        required.push("schema_version".into());
    }
    schema
}
