//! `radeon-target detect`

use std::path::{Path, PathBuf};

use radeon_target::Environment;
use radeon_target::identify::{Card, detect};
use radeon_target::report::DetectReport;

use crate::{Context, Failure, output};

#[derive(clap::Args)]
pub struct Args {
    /// The root of sysfs [default: $RADEON_TARGET_SYSFS, or /sys]
    #[arg(long, value_name = "DIR")]
    sysfs: Option<PathBuf>,
}

pub fn cards(sysfs: Option<&Path>, context: &Context) -> Result<Vec<Card>, Failure> {
    let Some(root) = sysfs.or(context.environment.sysfs()) else {
        // A system without sysfs has no cards to list.
        return Ok(detect(Path::new("/sys")).unwrap_or_default());
    };
    let origin = if sysfs.is_some() {
        "--sysfs"
    } else {
        Environment::SYSFS
    };
    detect(root).map_err(|error| {
        Failure::refused(format_args!(
            "{origin}: cannot read {}: {error}",
            root.display()
        ))
    })
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    output::report(
        &DetectReport::new(&cards(args.sysfs.as_deref(), context)?),
        context,
    )
}
