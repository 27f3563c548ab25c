//! `radeon-target flags`

use std::collections::BTreeMap;

use radeon_target::flags::{BuildFlags, DeviceFlags};
use radeon_target::{Subtarget, Toolchain};
use schemars::JsonSchema;
use serde::Serialize;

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

/// Settings for a build system.
#[derive(Serialize, JsonSchema)]
pub struct FlagsReport<'a> {
    llvm: Llvm<'a>,
    devices: Vec<Device<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Llvm<'a> {
    /// Whether clang, and libclc for each device that has one, were found in this version.
    found: bool,
    version: u32,
    prefix: Option<String>,
    clang: Option<&'a str>,
    /// What to install.
    problem: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
struct Device<'a> {
    device_name: &'a str,
    triple: &'static str,
    processor: &'static str,
    features: String,
    llvm_features: String,
    cal_version: Option<u32>,
    data_layout: &'static str,
    libclc: Option<&'a str>,
    defines: BTreeMap<String, u32>,
    clang_arguments: Vec<String>,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let gpus = args
        .targets
        .all(context)?
        .into_iter()
        .map(|gpu| settle(gpu, args.cal.as_deref()));
    let gpus = gpus.collect::<Result<Vec<_>, _>>()?;
    let flags = BuildFlags::new(&gpus, &Toolchain::discover(&context.environment));
    if let Some(problem) = flags.problem() {
        output::warn(problem);
    }
    let text = match if context.json {
        Format::Json
    } else {
        args.format
    } {
        Format::Sh => flags.to_shell(),
        Format::Cmake => flags.to_cmake(),
        Format::Clang => flags.to_clang(),
        Format::Json => return output::json(&report(&flags)),
    };
    output::print_bytes(text.as_bytes());
    Ok(())
}

/// Checks the subtarget and gives it its CAL version.
fn settle(gpu: Subtarget, cal: Option<&str>) -> Result<Subtarget, Failure> {
    gpu.validate()
        .map_err(|error| Failure::refused(format_args!("{}: {error}", gpu.device_name())))?;
    let chip = devices::chip(&gpu);
    let chosen = cal
        .map(|text| chip.parse_cal_version(text))
        .transpose()
        .map_err(Failure::refused)?;
    match chosen.or(gpu.cal_version()).or(chip.default_cal_version()) {
        Some(version) => format!("{gpu},+cal={version}")
            .parse()
            .map_err(Failure::fault),
        None => Ok(gpu),
    }
}

fn report(flags: &BuildFlags) -> FlagsReport<'_> {
    let llvm = Llvm {
        found: flags.problem().is_none(),
        version: flags.llvm_major(),
        prefix: flags.llvm_prefix(),
        clang: flags.clang(),
        problem: flags.problem(),
    };
    FlagsReport {
        llvm,
        devices: flags.devices().iter().map(device).collect(),
    }
}

fn device(flags: &DeviceFlags) -> Device<'_> {
    let gpu = flags.subtarget();
    Device {
        device_name: gpu.device_name(),
        triple: flags.processor().triple(),
        processor: flags.processor().name(),
        features: gpu.feature_string().to_string(),
        llvm_features: gpu.llvm_features().to_string(),
        cal_version: gpu.cal_version(),
        data_layout: flags.data_layout(),
        libclc: flags.libclc(),
        defines: flags.defines().into_iter().collect(),
        clang_arguments: flags.clang_arguments(),
    }
}
