//! Runs programs on the OpenCL driver, through `radeon-target exec`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use tempfile::TempDir;

/// One of each family.
pub const DEVICES: [&str; 2] = ["cypress", "tahiti"];

/// The one that sees Debian's modules.
pub const PYTHON: &str = "/usr/bin/python3";

/// The folder with the command, the worker and the driver. Cargo builds no `cdylib` for a test, and
/// applications are too slow on an unoptimised simulator.
pub static PRODUCTS: LazyLock<PathBuf> = LazyLock::new(|| {
    let target = crate::path("target");
    let built = Command::new(env!("CARGO"))
        .args("build --quiet --release --features static-worker --bins --lib".split(' '))
        .args("--package radeon-target --package radeon-target-icd --target-dir".split(' '))
        .arg(&target)
        .current_dir(crate::path(""))
        .status();
    assert!(built.unwrap().success());
    target.join("release")
});

/// A new working and home directory for programs, in which they find no cache of binaries.
pub struct Home {
    pub directory: TempDir,
}

pub struct Finished {
    pub is_success: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Default for Home {
    fn default() -> Home {
        let directory = TempDir::new().unwrap();
        Home { directory }
    }
}

impl Home {
    /// `program` as it is, under a time limit.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new("timeout");
        command.args(["--kill-after=10", "7200"]).arg(program);
        command.current_dir(&self.directory).stdin(Stdio::null());
        for variable in ["HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"] {
            command.env(variable, self.directory.path());
        }
        command
    }

    /// `program` on the simulated `devices`, with these options of `exec`.
    pub fn exec(&self, devices: &str, options: &[&str], program: impl AsRef<OsStr>) -> Command {
        let mut command = self.command(PRODUCTS.join("radeon-target"));
        command
            .args(["exec", "-d", devices])
            .args(options)
            .arg("--")
            .arg(program);
        command
    }

    /// `program` on PoCL.
    pub fn on_pocl(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.command(program);
        command.env("OCL_ICD_VENDORS", "pocl.icd");
        command
    }

    /// Compiles `icd/tests/hosts/NAME.c`.
    pub fn host(&self, name: &str) -> PathBuf {
        let (source, program) = (
            crate::path(&format!("icd/tests/hosts/{name}.c")),
            self.path(name),
        );
        let mut compile = self.command("cc");
        compile
            .arg(source)
            .args(["-lOpenCL", "-lm", "-pthread", "-o"]);
        run(compile.arg(&program)).assert_success();
        program
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.directory.path().join(name)
    }
}

pub fn run(command: &mut Command) -> Finished {
    let output = command.output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Finished {
        is_success: output.status.success(),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}

impl Finished {
    #[track_caller]
    pub fn assert_success(self) -> Finished {
        assert!(self.is_success, "{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that `--profile` lists a kernel with each of these in its name, and that the driver
    /// reported no fault. Applications that fall back to the processor pass any other check.
    #[track_caller]
    pub fn assert_ran(self, kernels: &[&str]) -> Finished {
        let lines = self
            .stderr
            .lines()
            .filter_map(|it| it.split_once("radeon-target: "));
        let (ran, other): (Vec<_>, Vec<_>) = lines
            .map(|it| it.1)
            .partition(|it| it.starts_with("kernel `"));
        let has_run = |name: &&str| ran.iter().any(|it| it.contains(name));
        assert!(
            other.is_empty() && kernels.iter().all(has_run),
            "{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }
}
