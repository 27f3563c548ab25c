//! `radeon-target stream`

use std::path::PathBuf;

use radeon_target::card::CapturedLaunch;
use radeon_target::emulate::TextArgument;
use radeon_target::inspect::CompiledObject;
use radeon_target::report::StreamReport;

use super::launch;
use super::run::failure;
use crate::devices::Targets;
use crate::{Context, Failure, inspect, output};

#[derive(clap::Args)]
#[command(
    after_help = "Arguments are written as for `run`. Nothing is run, and no card is opened."
)]
pub struct Args {
    /// An object or a Clover binary, or - for standard input
    object: PathBuf,

    #[command(flatten)]
    targets: Targets,

    #[command(flatten)]
    launch: launch::Args,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let refused = |why: &dyn std::fmt::Display| {
        Failure::refused(format_args!("{}: {why}", args.object.display()))
    };
    let bytes = inspect::read(&args.object).map_err(|error| refused(&error))?;
    let object = CompiledObject::parse(&bytes).map_err(|error| refused(&error))?;
    let [subtarget] = &args.targets.all_or(object.chip(), context)?[..] else {
        return Err(Failure::usage("`stream` takes one device"));
    };
    let arguments = TextArgument::parse_all(&args.launch.arguments).map_err(Failure::refused)?;
    let launch = args.launch.with(arguments, &[]);
    let captured = CapturedLaunch::new(&object, subtarget, &launch).map_err(failure)?;
    output::report(&StreamReport::new(&captured), context)
}
