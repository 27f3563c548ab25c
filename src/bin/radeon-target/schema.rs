//! `radeon-target schema`

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value, json};

use crate::Failure;
use crate::output::SCHEMA_VERSION;

/// A subcommand, and the schema of what it prints with `--json`.
type Report = (&'static str, fn() -> Schema);

const REPORTS: &[Report] = &[
    #[cfg(feature = "_llvm")]
    ("check", of::<crate::compile::BatchReport>),
    #[cfg(feature = "_llvm")]
    ("compile", of::<crate::compile::BatchReport>),
    ("compare", of::<crate::compare::CompareReport>),
    ("describe", of::<crate::describe::DescribeReport>),
    ("detect", of::<crate::detect::DetectReport>),
    ("disassemble", of::<radeon_target::report::ListingReport>),
    ("export", of::<crate::export::Database>),
    ("flags", of::<crate::flags::FlagsReport>),
    ("identify", of::<crate::identify::IdentifyReport>),
    ("list", of::<crate::list::ListReport>),
    ("inspect", of::<crate::inspect::ObjectReport>),
    ("layout", of::<crate::layout::LayoutReport>),
    ("occupancy", of::<crate::occupancy::OccupancyReport>),
    #[cfg(feature = "_llvm")]
    ("run", of::<crate::emulate::RunReport>),
    #[cfg(feature = "_llvm")]
    ("test", of::<crate::emulate::TestReport>),
    ("verify", of::<radeon_target::report::VerifyReport>),
];

#[derive(clap::Args)]
pub struct Args {
    /// The subcommand; without one, an object with the schema of each
    #[arg(value_parser = REPORTS.iter().map(|(name, _)| *name).collect::<Vec<_>>())]
    subcommand: Option<String>,
}

/// The schema of each subcommand.
pub fn all() -> Map<String, Value> {
    REPORTS
        .iter()
        .map(|(name, schema)| (name.to_string(), schema().to_value()))
        .collect()
}

pub fn run(args: Args) -> Result<(), Failure> {
    let mut schemas = all();
    let chosen = args.subcommand.and_then(|name| schemas.remove(&name));
    outln!("{:#}", chosen.unwrap_or(schemas.into()));
    Ok(())
}

/// The schema of `T` as [`crate::output::json`] prints it.
fn of<T: JsonSchema>() -> Schema {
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
