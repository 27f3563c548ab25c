//! `radeon-target disassemble`, and the arguments that `verify` shares.

use std::fmt::Display;
use std::path::PathBuf;

use radeon_target::inspect::InspectError::NotElf;
use radeon_target::inspect::{CompiledObject, check_raw};
use radeon_target::machine_code::{MachineCode, Routine};
use radeon_target::report::ListingReport;

use crate::{Context, Failure, devices, inspect, output};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: CodeInput,

    /// Show each instruction's 32-bit words
    #[arg(short, long, visible_alias = "show-encoding")]
    encodings: bool,
}

// Which code to read.
#[derive(clap::Args)]
pub struct CodeInput {
    /// An ELF object, a Clover binary or a .gsh file, or - for standard input
    object: PathBuf,

    /// The file is raw machine code for the device that -d names
    #[arg(long)]
    raw: bool,

    /// The device [default: the object's processor; with --raw, $RADEON_TARGET_DEVICE]
    #[arg(short, long)]
    device: Option<String>,

    /// Only this kernel or function; may be repeated
    #[arg(short, long = "kernel", value_name = "NAME", conflicts_with = "raw")]
    kernels: Vec<String>,
}

impl CodeInput {
    pub fn refused(&self, why: impl Display) -> Failure {
        Failure::refused(format_args!("{}: {why}", self.object.display()))
    }

    /// Reads the code and calls `work` with it.
    pub fn with_code(
        &self,
        context: &Context,
        work: impl FnOnce(&MachineCode) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let device = self.device.as_deref();
        let read = || inspect::read(&self.object).map_err(|error| self.refused(error));
        if self.raw {
            let chip = devices::named_or_default(device, context)?;
            let bytes = read()?;
            check_raw(&bytes).map_err(|error| self.refused(error))?;
            return work(&MachineCode::raw(&bytes, chip));
        }
        let object = CompiledObject::parse(&read()?).map_err(|error| match error {
            NotElf => self.refused(format_args!(
                "{error}; for raw machine code, give --raw and -d DEVICE"
            )),
            _ => self.refused(error),
        })?;
        let chip = inspect::chip_for(&object, device, context, |why| self.refused(why))?;
        let mut code = MachineCode::of_object(&object, chip).map_err(|it| self.refused(it))?;
        let names = || code.routines().iter().filter_map(Routine::name);
        if let Some(unknown) = self
            .kernels
            .iter()
            .find(|it| !names().any(|name| name == *it))
        {
            let known = names().map(|name| name.escape_debug().to_string());
            let known = known.collect::<Vec<_>>().join(", ");
            let unknown = unknown.escape_debug();
            return Err(self.refused(format_args!("it has no kernel `{unknown}`, only: {known}")));
        }
        if !self.kernels.is_empty() {
            code.retain(|it| self.kernels.iter().any(|name| Some(&**name) == it.name()));
        }
        work(&code)
    }
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    args.input.with_code(context, |code| {
        if context.json {
            return output::json_with(|out| ListingReport::new(code).write_json(out));
        }
        // `output` records the error, and reports it at exit unless it is a broken pipe.
        let _ = code.write_listing(output::Stream, args.encodings);
        Ok(())
    })
}
