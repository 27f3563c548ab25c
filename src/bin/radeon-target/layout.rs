//! `radeon-target layout`

use radeon_target::report::LayoutReport;
use radeon_target::{DataLayout, Dialect};

use crate::devices::Features;
use crate::failure::Exit;
use crate::{Context, Failure, output};

#[derive(clap::Args)]
pub struct Args {
    /// A chip, alias, retail name or PCI id [default: $RADEON_TARGET_DEVICE]
    device: Option<String>,

    #[command(flatten)]
    features: Features,

    /// Layout dialect: amdil, or llvm19 to llvm23
    #[arg(long, default_value_t)]
    dialect: Dialect,

    /// Print the differences from this dialect or layout string
    #[arg(long, value_name = "DIALECT|LAYOUT")]
    diff: Option<String>,

    /// With --diff, exit with 1 if the layouts differ
    #[arg(long, requires = "diff")]
    exit_code: bool,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let gpu = args.features.one(args.device.as_deref(), context)?;
    let other = |text| match str::parse(text) {
        Ok(dialect) => Ok(gpu.data_layout(dialect)),
        Err(_) => DataLayout::parse(text).map_err(|error| Failure::parse(&error, text, None)),
    };
    let other = args.diff.as_deref().map(other).transpose()?;
    let report = LayoutReport::new(&gpu, args.dialect, other.as_ref());
    output::report(&report, context)?;
    match args.exit_code && report.differs() {
        true => Err(Failure::reported(Exit::Refused)),
        false => Ok(()),
    }
}
