//! `radeon-target compile`, and `radeon-target check`, which compiles and writes nothing.
//!
//! - `inputs`: expands paths into sources.
//! - `batch`: compiles them and reports the results.
//! - `outputs`: names and writes the output files.
//! - `depfile`: dependency files for make and ninja.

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
pub use outputs::{Writer, is_stdout};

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

    /// Compile only this kernel; may be repeated
    #[arg(short, long = "kernel", value_name = "NAME")]
    kernels: Vec<String>,

    /// Print each kernel's registers, memory and occupancy
    #[arg(long)]
    report: bool,

    #[command(flatten)]
    pipeline: pipeline::Args,
}

#[derive(clap::Args)]
pub struct CompileArgs {
    /// Output file, or - for standard output. With several inputs or devices, a directory that
    /// receives STEM.DEVICE.EXT [default: the current directory]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,

    /// Output format; clover is a binary for clCreateProgramWithBinary in Mesa, and raw is bare code
    #[arg(long, default_value = "obj", value_enum)]
    emit: EmitFlag,

    /// Write OUTPUT.d beside each output, with its dependencies for make and ninja
    #[arg(long)]
    deps: bool,

    /// Write the dependencies of all outputs to one file
    #[arg(long, value_name = "PATH")]
    depfile: Option<PathBuf>,

    #[command(flatten)]
    common: CheckArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum EmitFlag {
    Obj,
    Clover,
    Raw,
    Asm,
    LlvmIr,
    LlvmBc,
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
