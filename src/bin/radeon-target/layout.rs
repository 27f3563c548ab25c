//! `radeon-target layout`

use std::collections::BTreeMap;

use radeon_target::{DataLayout, Dialect};
use schemars::JsonSchema;
use serde::Serialize;

use crate::devices::Features;
use crate::{Context, Failure, output};

#[derive(clap::Args)]
pub struct Args {
    /// A chip, alias, retail name or PCI id [default: $RADEON_TARGET_DEVICE]
    device: Option<String>,

    #[command(flatten)]
    features: Features,

    /// Whose layout: amdil, llvm19 or llvm22
    #[arg(long, default_value_t)]
    dialect: Dialect,

    /// Print what changes on the way to this dialect or layout string
    #[arg(long, value_name = "DIALECT|LAYOUT")]
    diff: Option<String>,
}

/// A data layout.
#[derive(Serialize, JsonSchema)]
pub struct LayoutReport {
    device_name: String,
    dialect: &'static str,
    data_layout: &'static str,
    /// The number of each address space that the dialect has.
    address_spaces: BTreeMap<&'static str, u32>,
    /// With `--diff`, what changes.
    changes: Option<Vec<Change>>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "LayoutChange")]
struct Change {
    subject: String,
    before: Option<String>,
    after: Option<String>,
    moves_sizes: bool,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let gpu = args.features.one(args.device.as_deref(), context)?;
    let layout = gpu.data_layout(args.dialect);
    let other = |text| match str::parse(text) {
        Ok(dialect) => Ok(gpu.data_layout(dialect)),
        Err(_) => DataLayout::parse(text).map_err(|error| Failure::parse(&error, text, None)),
    };
    let diff = args
        .diff
        .as_deref()
        .map(other)
        .transpose()?
        .map(|other| layout.diff(&other));
    if context.json {
        let change = |change: &radeon_target::LayoutChange| Change {
            subject: change.subject().to_string(),
            before: change.before().map(Into::into),
            after: change.after().map(Into::into),
            moves_sizes: change.moves_sizes(),
        };
        return output::json(&LayoutReport {
            device_name: gpu.device_name().into(),
            dialect: args.dialect.name(),
            data_layout: layout.as_str(),
            address_spaces: crate::export::address_spaces(args.dialect),
            changes: diff.map(|diff| diff.changes().iter().map(change).collect()),
        });
    }
    match diff {
        Some(diff) if diff.is_empty() => outln!("the layouts mean the same"),
        Some(diff) => outln!("{diff}"),
        None => outln!("{layout}"),
    }
    Ok(())
}
