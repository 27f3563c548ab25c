//! `radeon-target describe`

use radeon_target::report::DescribeReport;

use crate::devices::Features;
use crate::{Context, Failure, output};

#[derive(clap::Args)]
pub struct Args {
    /// A chip, alias, retail name or PCI id [default: $RADEON_TARGET_DEVICE]
    device: Option<String>,

    #[command(flatten)]
    features: Features,

    /// Answer as the AMDIL back end of 2012 did, quirks included
    #[arg(long)]
    legacy: bool,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let gpu = match args.legacy {
        true => args.features.legacy(args.device.as_deref(), context)?,
        false => args.features.one(args.device.as_deref(), context)?,
    };
    let report = DescribeReport::new(&gpu);
    report.warnings().iter().for_each(output::warn);
    output::report(&report, context)
}
