//! `radeon-target run`, `test` and `stream`, and their flags.
//!
//! - `engine`: the choice between the simulator, the IR engine and a card.
//! - `launch`: the flags that describe a launch.
//! - `run`, `test`, `stream`: the subcommands.
//! - `shader`: `run` for a shader.
//! - `save`: the files that `run` writes.

#![cfg_attr(not(feature = "_llvm"), allow(dead_code))]

mod engine;
mod launch;
mod run;
mod save;
mod shader;
pub mod stream;
#[cfg(feature = "_llvm")]
mod test;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use radeon_target::simulate::Export;
pub use run::run;
#[cfg(feature = "_llvm")]
pub use test::test;

use crate::devices::Targets;
use crate::pipeline;
#[cfg(not(feature = "_llvm"))]
use crate::{Context, Failure};

const ARGUMENT_HELP: &str = "\
Arguments, one --arg for each parameter of the kernel:
  float=2.5  int2=1,-1    a scalar or a vector
  int[]=1,2,3             a buffer of these values
  int[256]                a buffer of zeros
  int[256]=0,1            a buffer with these values repeated
  float[]=@FILE           a buffer of the numbers in a text file
  float[]=raw@FILE        a buffer of the bytes in a file
  struct:int=1,2,3        a struct, given as its bytes in any one type
  local:1024              this many bytes of local memory
  same:0                  the buffer of argument 0, passed again
  null                    a null pointer
  image2d=@FILE.png       an image with the picture in a file
  image2d                 a blank image like the first that has a size
  image3d:r:float[8x8x4]  a blank image of this format and size; values may follow as for a buffer
  sampler=linear,clamp    a sampler; also normalized, repeat, mirrored_repeat and none

A shader takes the flags under Shaders instead. Their VALUES are floats, as in 1,2.5 or @FILE, or a
buffer as above. Its outputs are position, parameterN, pixelN and depth; an index is a vertex's
parameter or a pixel's render target.

A source is compiled, and its machine code is run in a simulator. --engine ir runs the IR that the
device's back end would get, as a second opinion.";

#[derive(clap::Args)]
#[command(after_help = ARGUMENT_HELP, mut_arg("time_limit", rename_build_limit))]
pub struct RunArgs {
    /// A .cl, .ll or .bc file, an object or a Clover binary, or - for standard input
    input: PathBuf,

    /// The file is raw machine code for the device that -d names: a kernel, or with --stage a shader
    #[arg(long, conflicts_with = "kernel")]
    raw: bool,

    #[command(flatten)]
    targets: Targets,

    #[command(flatten)]
    launch: launch::Args,

    /// Print only these buffers, counting arguments from 0, or these exports [default: all, unless any is saved]
    #[arg(long, value_name = "INDEX", value_delimiter = ',', value_parser = output)]
    print: Vec<Output>,

    /// Write a buffer or an image as .npy, .csv, .tsv, .txt or .png, or else as bare bytes; - is standard output
    #[arg(long, value_name = "INDEX=FILE", value_parser = destination)]
    save: Vec<(Output, PathBuf)>,

    /// Write a buffer's numbers to a file, an element a line
    #[arg(long, value_name = "INDEX=FILE", value_parser = destination)]
    save_text: Vec<(Output, PathBuf)>,

    /// How many threads run work-groups [default: one for each core]
    #[arg(long, value_name = "COUNT", conflicts_with = "card")]
    threads: Option<NonZeroUsize>,

    #[command(flatten)]
    engine: engine::Args,

    #[command(flatten)]
    guards: Guards,

    #[command(flatten)]
    pipeline: pipeline::Args,

    #[command(flatten)]
    shader: shader::Args,
}

impl RunArgs {
    /// What is to be saved, where, and whether as text.
    fn saves(&self) -> impl Iterator<Item = (&Output, &Path, bool)> {
        let lists = [(&self.save, false), (&self.save_text, true)].into_iter();
        lists.flat_map(|(list, as_text)| list.iter().map(move |it| (&it.0, &*it.1, as_text)))
    }
}

/// A result to print or to save.
#[derive(Clone, Copy)]
enum Output {
    Index(u32),
    Export(Export),
}

#[derive(clap::Args)]
#[command(mut_arg("time_limit", rename_build_limit))]
pub struct TestArgs {
    /// .cl and .program_test files, or directories of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    targets: Targets,

    /// Run only the cases with TEXT in their own name, their kernel's or their file's
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,

    /// Exit with 1 unless each case passes exactly, or states a requirement that is not met
    #[arg(long)]
    strict: bool,

    /// Print no progress and no skips
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    engine: engine::Args,

    #[command(flatten)]
    guards: Guards,

    #[command(flatten)]
    pipeline: pipeline::Args,
}

// The limits that stop a runaway kernel.
#[derive(clap::Args)]
struct Guards {
    /// Stop a kernel after this long
    #[arg(long = "time-limit", value_name = "SECONDS", default_value = "10", value_parser = pipeline::seconds)]
    kernel_time_limit: Duration,
}

/// Here `--time-limit` is the kernel's.
fn rename_build_limit(limit: clap::Arg) -> clap::Arg {
    limit.long("build-time-limit")
}

fn output(text: &str) -> Result<Output, &'static str> {
    (text.parse().map(Output::Index))
        .or_else(|_| text.parse().map(Output::Export))
        .map_err(|_| "expected an argument's index, or an export such as position or pixel0")
}

fn destination(text: &str) -> Result<(Output, PathBuf), String> {
    let parts = text.split_once('=').filter(|(_, path)| !path.is_empty());
    parts
        .and_then(|(index, path)| Some((output(index).ok()?, path.into())))
        .ok_or_else(|| {
            "expected an argument's index or an export, and a file, as in 0=out.bin".into()
        })
}

#[cfg(not(feature = "_llvm"))]
pub fn test(_: TestArgs, _: &Context) -> Result<(), Failure> {
    Err(pipeline::unavailable())
}
