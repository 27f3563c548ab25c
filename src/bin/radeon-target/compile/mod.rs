//! `radeon-target compile` and `radeon-target check`, which is `compile` without the files.

#![cfg_attr(not(feature = "_llvm"), allow(dead_code))]

#[cfg(feature = "_llvm")]
mod batch;
#[cfg(feature = "_llvm")]
mod depfile;
#[cfg(feature = "_llvm")]
mod inputs;
mod outputs;

use std::path::PathBuf;

#[cfg(feature = "_llvm")]
pub use inputs::sources;
pub use outputs::Writer;

use crate::devices::Targets;
use crate::pipeline;
#[cfg(not(feature = "_llvm"))]
use crate::{Context, Failure};

#[derive(clap::Args)]
pub struct CheckArgs {
    /// .cl, .ll and .bc files, directories of them, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    #[command(flatten)]
    targets: Targets,

    /// Print each kernel's registers, memory and occupancy
    #[arg(long)]
    report: bool,

    #[command(flatten)]
    pipeline: pipeline::Args,
}

#[derive(clap::Args)]
pub struct CompileArgs {
    /// The file for one input and one device, or - for standard output; else a directory, which
    /// receives STEM.DEVICE.EXT [default: the current one]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,

    /// What to write
    #[arg(long, default_value = "obj", value_parser = ["obj", "asm", "llvm-ir", "llvm-bc"])]
    emit: String,

    /// Write OUTPUT.d beside each output, with its dependencies for make and ninja
    #[arg(long)]
    deps: bool,

    /// Write the dependencies of all outputs to one file
    #[arg(long, value_name = "PATH")]
    depfile: Option<PathBuf>,

    #[command(flatten)]
    common: CheckArgs,
}

#[cfg(feature = "_llvm")]
pub use batch::{check, compile};

#[cfg(not(feature = "_llvm"))]
pub fn compile(_: CompileArgs, _: &Context) -> Result<(), Failure> {
    Err(pipeline::unavailable())
}

#[cfg(not(feature = "_llvm"))]
pub fn check(_: CheckArgs, _: &Context) -> Result<(), Failure> {
    Err(pipeline::unavailable())
}
