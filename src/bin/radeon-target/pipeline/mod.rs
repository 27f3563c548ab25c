//! The compiler's arguments, shared by `compile`, `check`, `run` and `test`. They are parsed in
//! every build; `compiler`, which acts on them, needs LLVM.

#[cfg(feature = "_llvm")]
mod compiler;

use std::num::NonZeroUsize;
use std::path::PathBuf;

#[cfg(feature = "_llvm")]
pub use compiler::*;

// How programs are built.
#[derive(clap::Args)]
#[command(next_help_heading = "Building")]
#[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
pub struct Args {
    /// Language of the inputs, overriding their extensions
    #[arg(short = 'x', value_enum)]
    language: Option<LanguageFlag>,

    /// Optimisation level
    #[arg(
        short = 'O',
        value_name = "LEVEL",
        default_value = "2",
        value_enum,
        overrides_with = "opt_level"
    )]
    opt_level: LevelFlag,

    /// Code generator [default: direct if it supports the device and the program, else llvm]
    #[arg(long, value_enum)]
    backend: Option<BackendFlag>,

    /// Search DIR for headers
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,

    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,

    /// Options as for clBuildProgram, such as "-cl-std=CL1.1 -cl-mad-enable"
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true)]
    build_options: Vec<String>,

    /// Link against an IR library (.ll or .bc)
    #[arg(short = 'l', long = "link", value_name = "FILE")]
    libraries: Vec<PathBuf>,

    /// Address-space numbering of IR inputs [default: detected]
    #[arg(long, value_enum)]
    era: Option<EraFlag>,

    /// Keep external functions, and allow undefined ones
    #[arg(long)]
    relocatable: bool,

    /// Enable or forbid relaxed floating point [default: $RADEON_TARGET_RELAXED_MATH]
    #[arg(long, value_name = "SWITCH", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    relaxed_math: Option<bool>,

    /// Refuse a kernel that needs more vector registers
    #[arg(long, value_name = "COUNT")]
    max_registers: Option<u32>,

    /// Refuse a kernel that needs more local memory
    #[arg(long, value_name = "BYTES")]
    max_local_memory: Option<u32>,

    /// Refuse recursion even on devices that support it
    #[arg(long)]
    no_recursion: bool,

    /// Stack per work-item for recursion and variable-length arrays [default: 4096]
    #[arg(long, value_name = "BYTES")]
    stack_size: Option<u32>,

    /// Print the IR after a pipeline stage, such as optimize, or after all of them
    #[arg(long, value_name = "STAGE", value_delimiter = ',')]
    print_after: Vec<String>,

    /// Number of parallel jobs [default: one for each core]
    #[arg(short, long)]
    jobs: Option<NonZeroUsize>,

    /// Time limit for clang or LLVM on one program
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    time_limit: std::time::Duration,

    /// Memory limit for clang or LLVM
    #[arg(long, value_name = "MIB", default_value = "8192")]
    memory_limit: std::num::NonZeroU32,

    /// If LLVM crashes, save the IR that reproduces the crash in DIR
    #[arg(long, value_name = "DIR")]
    keep_reproducers: Option<PathBuf>,
}

impl Args {
    pub fn has_language(&self) -> bool {
        self.language.is_some()
    }

    pub fn libraries(&self) -> &[PathBuf] {
        &self.libraries
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LanguageFlag {
    Cl,
    Ir,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LevelFlag {
    #[value(name = "0")]
    O0,
    #[value(name = "1")]
    O1,
    #[value(name = "2")]
    O2,
    #[value(name = "3")]
    O3,
    S,
    Z,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum BackendFlag {
    /// LLVM's back end
    Llvm,
    /// The direct back end, for kernels on Evergreen and Northern Islands
    Direct,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum EraFlag {
    Auto,
    Amdil,
    Modern,
}

pub fn seconds(text: &str) -> Result<std::time::Duration, String> {
    let duration = text
        .parse()
        .ok()
        .and_then(|seconds| std::time::Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| "expected a positive number of seconds".into())
}

/// The error from a subcommand that needs LLVM, in a build without it.
#[cfg(not(feature = "_llvm"))]
pub fn unavailable() -> crate::Failure {
    crate::Failure::refused(
        "this radeon-target was built without LLVM\n  help: install LLVM, clang and libclc 22 (on Debian, \
         `apt-get install llvm-22-dev clang-22 libclc-22 libpolly-22-dev libzstd-dev zlib1g-dev`), then run \
         `cargo install --path . --features llvm22-1` in its source directory; there are features from `llvm19-1` on",
    )
}
