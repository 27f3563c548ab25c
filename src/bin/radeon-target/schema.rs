//! `radeon-target schema`

use radeon_target::report::{self, schema};
use schemars::Schema;
use serde_json::{Map, Value, json};

use crate::failure::{Failure, FailureReport};

/// A subcommand's name, and the schema of its `--json` output.
type Report = (&'static str, fn() -> Schema);

const REPORTS: &[Report] = &[
    ("assemble", schema::<report::AssembleReport>),
    ("check", schema::<report::BatchReport>),
    ("compile", schema::<report::BatchReport>),
    ("compare", schema::<report::CompareReport>),
    ("describe", schema::<report::DescribeReport>),
    ("detect", schema::<report::DetectReport>),
    ("disassemble", schema::<report::ListingReport>),
    ("export", schema::<report::Database>),
    ("flags", schema::<report::FlagsReport>),
    ("identify", schema::<report::IdentifyReport>),
    ("list", schema::<report::ListReport>),
    ("inspect", schema::<report::ObjectReport>),
    ("layout", schema::<report::LayoutReport>),
    ("occupancy", schema::<report::OccupancyReport>),
    ("run", schema::<report::RunReport>),
    ("self-test", schema::<report::SelfTestReport>),
    ("stream", schema::<report::StreamReport>),
    ("test", schema::<report::TestReport>),
    ("verify", schema::<report::VerifyReport>),
];

#[derive(clap::Args)]
pub struct Args {
    /// The subcommand [default: all of them, in one object]
    #[arg(value_parser = REPORTS.iter().map(|(name, _)| *name).collect::<Vec<_>>())]
    subcommand: Option<String>,
}

/// The schema of each subcommand.
pub fn all() -> Map<String, Value> {
    REPORTS
        .iter()
        .map(|(name, schema)| (name.to_string(), or_failure(schema().to_value())))
        .collect()
}

/// Extends a report's schema to accept a failure too. Its `properties` stay at the top level.
fn or_failure(mut report: Value) -> Value {
    let mut failure = schema::<FailureReport>().to_value();
    report["properties"]["error"] = failure["properties"]["error"].take();
    for (name, definition) in failure["$defs"].as_object().into_iter().flatten() {
        report["$defs"][name] = definition.clone();
    }
    let required = std::mem::replace(&mut report["required"], json!(["schema_version"]));
    report["anyOf"] = json!([{ "required": required }, { "required": ["error"] }]);
    report
}

pub fn run(args: Args) -> Result<(), Failure> {
    let mut schemas = all();
    let chosen = args.subcommand.and_then(|name| schemas.remove(&name));
    outln!("{:#}", chosen.unwrap_or(schemas.into()));
    Ok(())
}
