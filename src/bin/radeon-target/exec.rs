//! `radeon-target exec`

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::Command;

use radeon_target::simulate::Device;
use radeon_target::{Environment, Subtarget};

use crate::devices::Targets;
use crate::failure::Exit;
use crate::{Context, Failure, card};

const DRIVER: &str = "libradeon_target_icd.so";
const SIMULATE: &str = "RADEON_TARGET_SIMULATE";
const CARD: &str = "RADEON_TARGET_CARD";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    targets: Targets,

    /// Offer the card with this render node, which must have passed `self-test`, and no simulated device
    #[arg(long, value_name = "NODE", conflicts_with_all = ["profile", "keep_going", "races"])]
    card: Option<PathBuf>,

    /// Print each kernel's counts to standard error when the program exits
    #[arg(long)]
    profile: bool,

    /// Report a kernel's faults and go on, as a card would
    #[arg(long)]
    keep_going: bool,

    /// Report data races on global memory
    #[arg(long)]
    races: bool,

    /// The OpenCL program, and its arguments
    #[arg(value_name = "PROGRAM", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let (devices, value) = match &args.card {
        Some(node) => {
            check(card::open(node, &args.targets, context)?.subtarget())?;
            // The program may change its directory first.
            let node = std::path::absolute(node).map_err(Failure::refused)?;
            (CARD, node.into_os_string())
        }
        None => {
            let subtargets = args.targets.all(context)?;
            subtargets.iter().try_for_each(check)?;
            let names = Vec::from_iter(subtargets.iter().map(Subtarget::device_name));
            (SIMULATE, names.join(":").into())
        }
    };
    let (program, driver) = (&args.command[0], driver()?);
    let switches = [
        args.profile.then_some(("RADEON_TARGET_PROFILE", "1")),
        (args.keep_going).then_some(("RADEON_TARGET_FAULTS", "continue")),
        args.races.then_some(("RADEON_TARGET_RACES", "1")),
    ];
    let features = args.targets.stated_features();
    let mut command = Command::new(program);
    command
        .args(&args.command[1..])
        .env_remove(CARD)
        .env_remove(SIMULATE)
        .env(devices, value)
        .envs(features.map(|it| (Environment::FEATURES, it)))
        .envs(switches.into_iter().flatten())
        // ocl-icd loads only this file. Khronos's loader takes it for a directory, and finds nothing.
        .env("OCL_ICD_VENDORS", &driver)
        .env("OCL_ICD_FILENAMES", &driver);
    let error = replace_process(command);
    let exit = match error.kind() {
        io::ErrorKind::NotFound => Exit::NotFound,
        _ => Exit::NotExecutable,
    };
    let program = program.display();
    Err(Failure::new(
        exit,
        format_args!("cannot run `{program}`: {error}"),
    ))
}

fn check(subtarget: &Subtarget) -> Result<(), Failure> {
    let name = subtarget.device_name();
    if !subtarget.abi().has_driver() {
        return Err(Failure::refused(format_args!(
            "{name} runs no kernels: name a device from Evergreen on"
        )));
    }
    (subtarget.validate()).map_err(|error| Failure::refused(format_args!("{name}: {error}")))
}

/// The driver is beside the command in a build directory, and in `lib` under a prefix.
fn driver() -> Result<PathBuf, Failure> {
    let command = std::env::current_exe().map_err(Failure::fault)?;
    let beside = command.with_file_name(DRIVER);
    let installed = command
        .ancestors()
        .nth(2)
        .map(|it| it.join("lib").join(DRIVER));
    let mut places = [beside].into_iter().chain(installed);
    places.find(|path| path.is_file()).ok_or_else(|| {
        Failure::refused(format_args!(
            "the OpenCL driver, {DRIVER}, is neither beside {} nor in ../lib: \
             in the source directory, use `scripts/run exec` or `scripts/install PREFIX`",
            command.display()
        ))
    })
}

/// Returns only if the program cannot start.
#[cfg(unix)]
fn replace_process(mut command: Command) -> io::Error {
    std::os::unix::process::CommandExt::exec(&mut command)
}

#[cfg(not(unix))]
fn replace_process(_: Command) -> io::Error {
    io::ErrorKind::Unsupported.into()
}
