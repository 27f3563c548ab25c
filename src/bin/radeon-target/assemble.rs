//! `radeon-target assemble`

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use radeon_target::isa::{Assembler, AssemblyError, Stage};
use radeon_target::machine_code::{GshShader, read_source};
use radeon_target::report::AssembleReport;

use crate::compile::{Writer, is_stdout};
use crate::{Context, Failure, devices, output};

#[derive(clap::Args)]
pub struct Args {
    /// The text to assemble, or - for standard input. A .vsh or .psh file is a vertex or pixel shader.
    /// Only a .gsh file is made of several
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,

    /// The device [default: $RADEON_TARGET_DEVICE; for a .gsh file, rv770]
    #[arg(short, long)]
    device: Option<String>,

    /// Output file, or - for standard output
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,

    /// Write bare machine code, not an ELF object
    #[arg(long)]
    raw: bool,

    /// Write a Wii U shader file; an output named .gsh implies this
    #[arg(long, conflicts_with = "raw")]
    gsh: bool,

    /// Write the code even if it breaks the verifier's rules
    #[arg(long)]
    no_verify: bool,
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let is_gsh = args.gsh || !args.raw && has_extension(&args.output, "gsh");
    if !is_gsh && args.inputs.len() > 1 {
        return Err(Failure::usage("only a .gsh file is made of several inputs"));
    } else if is_stdout(&args.output) && (context.json || io::stdout().is_terminal()) {
        return Err(Failure::usage(
            "binary output is not written to a terminal, or with --json: name a file",
        ));
    }
    let chip = match args.device.as_deref() {
        None if is_gsh => GshShader::chip(),
        device => devices::named_or_default(device, context)?,
    };
    let assembler = Assembler::new(chip).verify(!args.no_verify);
    let (format, bytes) = if is_gsh {
        let shaders = args
            .inputs
            .iter()
            .map(|it| assemble(it, assembler, Assembler::gsh_shaders));
        (
            "gsh",
            GshShader::write(&shaders.collect::<Result<Vec<_>, _>>()?.concat()),
        )
    } else if args.raw {
        (
            "raw",
            assemble(&args.inputs[0], assembler, Assembler::code)?,
        )
    } else {
        (
            "obj",
            assemble(&args.inputs[0], assembler, Assembler::object)?,
        )
    };
    let mut writer = Writer::new();
    writer.protect(&args.inputs);
    writer
        .write(&args.output, &bytes)
        .map_err(Failure::refused)?;
    match context.json {
        true => output::json(&AssembleReport::new(
            chip,
            format,
            &args.output,
            bytes.len(),
        )),
        false => Ok(()),
    }
}

fn assemble<T>(
    path: &Path,
    assembler: Assembler,
    work: fn(Assembler, &str) -> Result<T, AssemblyError>,
) -> Result<T, Failure> {
    let source = match path == "-" {
        true => read_source(io::stdin()),
        false => File::open(path).and_then(read_source),
    };
    let source =
        source.map_err(|error| Failure::refused(format_args!("{}: {error}", path.display())))?;
    let stages = [("vsh", Stage::Vertex), ("psh", Stage::Pixel)];
    let stage = stages.iter().find(|it| has_extension(path, it.0));
    let assembler = stage.map_or(assembler, |it| assembler.stage(it.1));
    work(assembler, &source).map_err(|error| Failure::assembly(&error, path, &source))
}
