//! The peer: clang with libclc, as its documentation says to run it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use radeon_target::{Processor, Toolchain};

/// What clang needs to be told about a device.
pub struct Stock {
    clang: PathBuf,
    processor: Processor,
    libclc: Option<PathBuf>,
}

/// How a run of clang ended.
pub enum Outcome {
    Output(Vec<u8>),
    Error,
    Crash,
}

impl Outcome {
    pub fn output(self) -> Option<Vec<u8>> {
        match self {
            Outcome::Output(bytes) => Some(bytes),
            Outcome::Error | Outcome::Crash => None,
        }
    }
}

impl Stock {
    pub fn new(toolchain: &Toolchain, processor: Processor) -> Stock {
        let libclc = processor
            .libclc_file()
            .map(|_| toolchain.libclc(processor).unwrap());
        Stock {
            clang: toolchain.clang().unwrap(),
            processor,
            libclc,
        }
    }

    /// The command that compiles one source file to an object.
    pub fn command(&self, source: &Path, options: &[String], output: &Path) -> Command {
        let mut command = Command::new(&self.clang);
        command.args([
            "-target",
            self.processor.triple(),
            &format!("-mcpu={}", self.processor),
        ]);
        command
            .args(["-O2", "-fno-crash-diagnostics", "-c", "-x", "cl"])
            .args(options);
        if let Some(libclc) = &self.libclc {
            command
                .args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"])
                .arg(libclc);
        }
        command.arg(source).arg("-o").arg(output);
        // Symbolizing a crash takes longer than a compile, and would flatter us.
        command
            .env("LLVM_DISABLE_SYMBOLIZATION", "1")
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command
    }

    /// Compiles into `output`, unless an earlier run left its outcome there.
    pub fn compile_once(&self, source: &Path, options: &[String], output: &Path) -> Outcome {
        let record = output.with_added_extension("status");
        let status = fs::read_to_string(&record).unwrap_or_else(|_| {
            fs::create_dir_all(output.parent().unwrap()).unwrap();
            let clang = self.command(source, options, output);
            let mut limited = Command::new("timeout");
            limited
                .arg("300")
                .arg(clang.get_program())
                .args(clang.get_args());
            let run = limited
                .env("LLVM_DISABLE_SYMBOLIZATION", "1")
                .output()
                .unwrap();
            let stderr = String::from_utf8_lossy(&run.stderr);
            let status = match run.status.code() {
                Some(0) => "ok",
                Some(1) if !stderr.contains("frontend command failed") => "error",
                _ => "crash",
            };
            fs::write(&record, status).unwrap();
            status.into()
        });
        match status.as_str() {
            "ok" => Outcome::Output(fs::read(output).unwrap()),
            "error" => Outcome::Error,
            _ => Outcome::Crash,
        }
    }
}
