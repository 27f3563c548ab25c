//! `radeon-target compare`

use radeon_target::report::CompareReport;

use crate::devices::Features;
use crate::{Context, Failure, output};

#[derive(clap::Args)]
pub struct Args {
    /// Devices, generations, or colon-separated lists of them
    #[arg(required = true)]
    devices: Vec<String>,

    #[command(flatten)]
    features: Features,

    /// Also show the rows that are the same for every device
    #[arg(long)]
    all: bool,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let gpus = args.features.all(&args.devices, context)?;
    for gpu in &gpus {
        if let Err(error) = gpu.validate() {
            output::warn(format_args!("{}: {error}", gpu.device_name()));
        }
    }
    let report = CompareReport::new(&gpus, args.all).expect("there is at least one device");
    output::report(&report, context)
}
