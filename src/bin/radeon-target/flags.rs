//! `radeon-target flags`

use radeon_target::flags::BuildFlags;
use radeon_target::report::FlagsReport;
use radeon_target::{Subtarget, Toolchain};

use crate::devices::{self, Targets};
use crate::{Context, Failure, output};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    targets: Targets,

    #[arg(
        long,
        value_enum,
        default_value = "sh",
        help = "How to print the settings"
    )]
    format: Format,

    /// CAL driver version, as 1387 or sc139 [default: that of +cal, or each device's own]
    #[arg(long, value_name = "VERSION")]
    cal: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Shell exports, for eval
    Sh,
    /// CMake variables, for include()
    Cmake,
    /// clang arguments, a line for each device
    Clang,
    /// The same as --json
    Json,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let gpus = args
        .targets
        .all(context)?
        .into_iter()
        .map(|gpu| finalize(gpu, args.cal.as_deref()));
    let gpus = gpus.collect::<Result<Vec<_>, _>>()?;
    let flags = BuildFlags::new(&gpus, &Toolchain::discover(&context.environment));
    if let Some(problem) = flags.problem() {
        output::warn(problem);
    }
    flags.warnings().into_iter().for_each(output::warn);
    let text = match if context.json {
        Format::Json
    } else {
        args.format
    } {
        Format::Sh => flags.to_shell(),
        Format::Cmake => flags.to_cmake(),
        Format::Clang => flags.to_clang(),
        Format::Json => return output::json(&FlagsReport::new(&flags)),
    };
    output::print_bytes(text.as_bytes());
    Ok(())
}

/// Validates the subtarget and sets its CAL version.
fn finalize(gpu: Subtarget, cal: Option<&str>) -> Result<Subtarget, Failure> {
    gpu.validate()
        .map_err(|error| Failure::refused(format_args!("{}: {error}", gpu.device_name())))?;
    let chip = devices::chip(&gpu);
    let chosen = cal
        .map(|text| chip.parse_cal_version(text))
        .transpose()
        .map_err(Failure::refused)?;
    let version = chosen.or(gpu.cal_version()).or(chip.default_cal_version());
    Ok(version.map_or(gpu.clone(), |version| gpu.with_cal_version(version)))
}
