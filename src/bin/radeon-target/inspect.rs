//! `radeon-target inspect`

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use radeon_target::inspect::{CompiledObject, read_binary};
use radeon_target::report::ObjectReport;
use radeon_target::{Chip, WorkGroupSize};

use crate::{Context, Failure, devices, output};

#[derive(clap::Args)]
pub struct Args {
    /// An ELF object for r600 or amdgcn, a Clover binary, or - for standard input
    object: PathBuf,

    /// The device to compute occupancy for [default: the object's processor]
    #[arg(short, long)]
    device: Option<String>,

    /// Work-items in a group, as 256 or 16x16 [default: the best for each kernel]
    #[arg(short, long, value_name = "SIZE")]
    group_size: Option<WorkGroupSize>,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let refused = |error: &dyn std::fmt::Display| {
        Failure::refused(format_args!("{}: {error}", args.object.display()))
    };
    let bytes = read(&args.object).map_err(|error| refused(&error))?;
    let object = CompiledObject::parse(&bytes).map_err(|error| refused(&error))?;
    let chip = chip_for(&object, args.device.as_deref(), context, |why| {
        refused(&why)
    })?;
    output::report(&ObjectReport::new(&object, chip, args.group_size), context)
}

/// The chip that `device` names, or by default the object's. Fails if it cannot run the object.
pub fn chip_for(
    object: &CompiledObject,
    device: Option<&str>,
    context: &Context,
    refused: impl FnOnce(String) -> Failure,
) -> Result<Chip, Failure> {
    let named = device.map(|device| devices::named(device, context));
    let chip = named.transpose()?.unwrap_or(object.chip());
    if chip != object.chip() && !object.runs_on(chip) {
        let processor = object.processor();
        return Err(refused(format!(
            "it was compiled for {processor}, not for {chip}"
        )));
    }
    Ok(chip)
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    if path == "-" {
        read_binary(io::stdin())
    } else {
        read_binary(File::open(path)?)
    }
}
