//! The `radeon-target` command: a thin shell that parses arguments, calls the library and prints
//! its reports. It never loads LLVM; `radeon-target-worker` does.
//!
//! Each subcommand has a module of its name, with these exceptions:
//! - `compile` also has `check`.
//! - `emulate` has `run`, `test` and `stream`.
//! - `card` has `self-test`, and opens the card that another subcommand names.
//! - `manual` has `completions` and `man`.
//!
//! Shared by the subcommands:
//! - `devices`: the device and feature arguments.
//! - `pipeline`: the compiler's arguments, and printing its diagnostics.
//! - `output`: standard output and standard error.
//! - `failure`: errors and exit codes.

#[macro_use]
mod output;

mod assemble;
mod card;
mod compare;
mod compile;
mod describe;
mod detect;
mod devices;
mod disassemble;
mod emulate;
mod exec;
mod failure;
mod flags;
mod identify;
mod inspect;
mod layout;
mod list;
mod manual;
mod occupancy;
mod pipeline;
mod schema;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use radeon_target::Environment;
use radeon_target::report::Database;

use failure::Failure;

const EXTRA_HELP: &str = "\
Environment (flags take precedence):
  RADEON_TARGET_DEVICE            default device, or devices
  RADEON_TARGET_FEATURES          default feature string
  RADEON_TARGET_RELAXED_MATH      1 allows relaxed floating point, 0 forbids it
  RADEON_TARGET_NO_VERSION_CHECK  1 accepts a clang or libclc of another version than LLVM
  RADEON_TARGET_CLANG             path of clang
  RADEON_TARGET_LIBCLC            directory of libclc's bitcode
  RADEON_TARGET_WORKER            path of radeon-target-worker
  RADEON_TARGET_SYSFS             root of sysfs, for detect and the device `native`
  XDG_STATE_HOME                  where self-test keeps its records, under radeon-target/

Exit status:
  0 success, 1 a refused input or a failed test, 2 a usage error, 3 an internal error
  exec exits as its program does, or with 126 if that cannot run and 127 if it is not found";

/// Describes legacy AMD GPUs, R600 to Sea Islands, and compiles kernels for them
#[derive(Parser)]
#[command(name = "radeon-target", version, max_term_width = 100, after_long_help = EXTRA_HELP)]
struct Cli {
    /// Print JSON; `radeon-target schema` shows the schemas
    #[arg(long, global = true)]
    json: bool,

    #[command(subcommand)]
    command: Command,
}

// `defer` builds only the chosen subcommand's arguments. A doc comment on an argument struct would
// then replace the description given here, so those structs have plain comments.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// List the chips
    List(list::Args),
    /// Show what a device is and what it can do
    Describe(describe::Args),
    /// Print a device's data layout
    Layout(layout::Args),
    /// Compile OpenCL C or LLVM IR for devices
    Compile(compile::CompileArgs),
    /// Check that programs compile for devices, without writing output
    Check(compile::CheckArgs),
    /// Run a kernel or a shader on this machine, as a device would
    Run(Box<emulate::RunArgs>),
    /// Run tests in piglit's format on this machine, as devices would
    Test(emulate::TestArgs),
    /// Run an OpenCL program on simulated devices or a card
    Exec(exec::Args),
    /// Find out what an Evergreen or Cayman card does right; a failure can hang the display
    SelfTest(card::SelfTestArgs),
    /// Print the command stream that launches a kernel on Evergreen or Cayman
    Stream(emulate::stream::Args),
    /// Find the chip in a PCI id, a retail name, or a line of lspci, dmesg, clinfo or glxinfo
    Identify(identify::Args),
    /// List this machine's cards
    Detect(detect::Args),
    /// Compare devices side by side, and show what they have in common
    Compare(compare::Args),
    /// Print what a build system needs to compile for devices with stock clang
    Flags(flags::Args),
    /// Compute how many waves of a kernel fit in a compute unit, and the best group size
    Occupancy(occupancy::Args),
    /// Show the kernels of a compiled object with their registers, memory and occupancy
    Inspect(inspect::Args),
    /// Turn a listing or hand-written assembly into an object, bare code or a Wii U shader file
    Assemble(assemble::Args),
    /// Print the machine code of a compiled object
    Disassemble(disassemble::Args),
    /// Check the machine code of a compiled object against the rules in AMD's manuals
    Verify(disassemble::CodeInput),
    /// Print the whole device database as JSON
    Export,
    /// Print the JSON Schema of a subcommand's --json output
    Schema(schema::Args),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    Man,
}

/// The global options and the environment, passed to every subcommand.
struct Context {
    json: bool,
    environment: Environment,
}

fn run(cli: Cli) -> Result<(), Failure> {
    let environment = Environment::from_env().map_err(Failure::refused)?;
    let context = &Context {
        json: cli.json,
        environment,
    };
    match cli.command {
        Command::Layout(args) => layout::run(args, context),
        Command::Occupancy(args) => occupancy::run(args, context),
        Command::Inspect(args) => inspect::run(args, context),
        Command::Assemble(args) => assemble::run(args, context),
        Command::Disassemble(args) => disassemble::run(args, context),
        Command::Verify(input) => verify::run(input, context),
        Command::List(args) => list::run(args, context),
        Command::Describe(args) => describe::run(args, context),
        Command::Identify(args) => identify::run(args, context),
        Command::Detect(args) => detect::run(args, context),
        Command::Compare(args) => compare::run(args, context),
        Command::Flags(args) => flags::run(args, context),
        Command::Compile(args) => compile::compile(args, context),
        Command::Check(args) => compile::check(args, context),
        Command::Run(args) => emulate::run(*args, context),
        Command::Test(args) => emulate::test(args, context),
        Command::Exec(args) => exec::run(args, context),
        Command::SelfTest(args) => card::self_test(args, context),
        Command::Stream(args) => emulate::stream::run(args, context),
        Command::Export => output::json(&Database::default()),
        Command::Completions { shell } => manual::completions(shell),
        Command::Man => manual::man(),
        Command::Schema(args) => schema::run(args),
    }
}

fn main() -> ExitCode {
    let (json, result) = match Cli::try_parse() {
        Ok(cli) => (cli.json, run(cli).and(output::finish())),
        Err(error) if error.use_stderr() => {
            let mut options = std::env::args_os().take_while(|argument| argument != "--");
            let json = options.any(|option| option == "--json");
            (json, Err(Failure::of_arguments(&error)))
        }
        Err(help) => help.exit(),
    };
    result.map_or_else(|failure| failure.report(json), |()| ExitCode::SUCCESS)
}
