//! Runs an OpenCL host on Debian's Mesa, with the test in place of the card.

use std::fmt::{self, Write};
use std::fs::{self, File};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use radeon_target::abi::{LaunchValue, NdRange};
use radeon_target::{Chip, Isa};
use tempfile::TempDir;

use crate::submission::{Dispatch, Memory, Submission};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub const VERSIONS: [&str; 2] = ["22.3", "25.0"];

/// One of each instruction set that Clover serves.
pub fn chips() -> [Chip; 4] {
    ["cypress", "cayman", "tahiti", "bonaire"].map(|name| name.parse().unwrap())
}

fn unpacked(folder: &str) -> PathBuf {
    Path::new(ROOT).join("target/debian/mesa").join(folder)
}

fn libraries(folder: &str) -> PathBuf {
    let entries = fs::read_dir(unpacked(folder).join("usr/lib"));
    let entries = entries.expect("Mesa is missing: scripts/unpack-mesa unpacks it");
    let mut paths = entries.map(|entry| entry.unwrap().path());
    paths
        .find(|it| it.to_string_lossy().ends_with("-linux-gnu"))
        .unwrap()
}

/// The preload that stands in for Linux's driver.
pub fn drm_shim() -> PathBuf {
    libraries("common").join("libradeon_noop_drm_shim.so")
}

/// Compiles one of the project's C files, which must give no warning.
pub fn compile_c(source: &str, flags: &[&str]) -> PathBuf {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let fresh = tempfile::NamedTempFile::new_in(directory)
        .unwrap()
        .into_temp_path();
    let status = Command::new("cc")
        .args(["-O1", "-Wall", "-Wextra", "-Werror"])
        .arg(Path::new(ROOT).join(source))
        .arg(format!("-I{}/usr/include", unpacked("common").display()))
        .arg(format!("-L{}", libraries("common").display()))
        .args(flags)
        .arg("-o")
        .arg(&fresh)
        .status();
    assert!(status.unwrap().success(), "{source} does not compile");
    // Another run of the tests may be using the last one.
    let program = directory.join(source.replace(['/', '.'], "-"));
    fresh.persist(&program).unwrap();
    program
}

static HOOK: LazyLock<PathBuf> =
    LazyLock::new(|| compile_c("tests/mesa/hook.c", &["-shared", "-fPIC"]));
static HOST: LazyLock<PathBuf> = LazyLock::new(|| compile_c("tests/mesa/host.c", &["-lOpenCL"]));

/// A version of Mesa, and the chip that it is told it has.
#[derive(Clone, Copy)]
pub struct Mesa {
    pub version: &'static str,
    pub chip: Chip,
}

impl fmt::Display for Mesa {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mesa {} on {}", self.version, self.chip)
    }
}

impl Mesa {
    pub fn each(chip: Chip) -> [Mesa; 2] {
        VERSIONS.map(|version| Mesa { version, chip })
    }

    pub fn newest(chip: Chip) -> Mesa {
        Mesa::each(chip)[1]
    }

    /// With Linux's radeon driver, Mesa 22.3 crashes on any kernel that has scratch memory.
    pub fn has_scratch(self) -> bool {
        self.version != "22.3"
    }

    /// Runs `host`, which must succeed, and returns what it printed. `card` gets each dispatch.
    pub fn run(self, host: &mut Command, mut card: impl FnMut(&Dispatch, &mut Memory)) -> String {
        let (own, common) = (libraries(self.version), libraries("common"));
        let driver = if self.chip.isa() == Isa::Gcn {
            "radeonsi"
        } else {
            "r600"
        };
        // As in Linux's evergreen.c.
        let has_two_pipes = ["cedar", "palm", "caicos"].contains(&self.chip.name());
        let joined = |paths: [&Path; 2]| std::env::join_paths(paths).unwrap();
        let scratch = tempfile::tempdir().unwrap();
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| scratch.path().join(name));
        let (mut hook, theirs) = UnixStream::pair().unwrap();
        let mut child = host
            .env("LD_PRELOAD", joined([&HOOK, &drm_shim()]))
            .env("LD_LIBRARY_PATH", joined([&own, &common]))
            .env("OCL_ICD_VENDORS", own.join("libMesaOpenCL.so.1"))
            .env("GALLIUM_PIPE_SEARCH_DIR", own.join("gallium-pipe"))
            .env("MESA_LOADER_DRIVER_OVERRIDE", driver)
            .env("MESA_SHADER_CACHE_DISABLE", "true")
            .env("RADEON_GPU_ID", format!("{:#x}", self.chip.pci_ids()[0]))
            .env("RIG_PIPES", if has_two_pipes { "2" } else { "4" })
            .env("RIG_ROOT", unpacked("common"))
            .stdin(OwnedFd::from(theirs))
            .stdout(File::create(&stdout).unwrap())
            .stderr(File::create(&stderr).unwrap())
            .spawn()
            .unwrap();
        // The command holds the host's end of the socket, which would keep it open.
        host.stdin(std::process::Stdio::null());
        hook.set_read_timeout(Some(Duration::from_secs(120)))
            .unwrap();
        while let Some(mut submission) = Submission::receive(&mut hook) {
            submission.play(&mut card);
            submission.finish(&mut hook).unwrap();
        }
        // A host that has closed the socket has its exit code already; one that hangs gets none.
        child.kill().unwrap();
        let status = child.wait().unwrap();
        // Mesa reports some refusals only in print.
        let complaints = fs::read_to_string(stderr).unwrap();
        assert!(
            status.success() && complaints.is_empty(),
            "{self}: {status}\n{complaints}"
        );
        fs::read_to_string(stdout).unwrap()
    }
}

/// What the host passes for one parameter.
#[derive(Clone, Debug)]
pub enum HostArgument {
    Value(Vec<u8>),
    Buffer(Vec<u8>),
    Null,
    Local(u32),
}

/// Orders for host.c.
pub struct Script {
    directory: TempDir,
    files: usize,
    words: String,
}

impl Script {
    pub fn new() -> Script {
        Script {
            directory: tempfile::tempdir().unwrap(),
            files: 0,
            words: String::new(),
        }
    }

    pub fn say(&mut self, words: impl fmt::Display) {
        writeln!(self.words, "{words}").unwrap();
    }

    /// `form` is `binary` or `source`.
    pub fn build(&mut self, form: &str, bytes: &[u8]) {
        self.files += 1;
        let name = self.files.to_string();
        fs::write(self.path(&name), bytes).unwrap();
        self.say(format_args!("{form} {name}"));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    pub fn launch(&mut self, kernel: &str, arguments: &[HostArgument], range: &NdRange) {
        use LaunchValue::*;
        self.say(format_args!("kernel {kernel}"));
        for argument in arguments {
            self.say(match argument {
                HostArgument::Value(bytes) => format!("value {}", hex(bytes)),
                HostArgument::Buffer(bytes) => format!("buffer {}", hex(bytes)),
                HostArgument::Null => "null".into(),
                HostArgument::Local(size) => format!("local {size}"),
            });
        }
        let [dimensions, ..] = range.get(Dimensions);
        self.say(format_args!("launch {dimensions}"));
        for sizes in [GlobalSize, LocalSize, GlobalOffset].map(|value| range.get(value)) {
            sizes[..dimensions as usize]
                .iter()
                .for_each(|size| self.say(size));
        }
    }

    pub fn run(&self, mesa: Mesa, card: impl FnMut(&Dispatch, &mut Memory)) -> String {
        fs::write(self.path("script"), &self.words).unwrap();
        let mut host = Command::new(&*HOST);
        mesa.run(host.arg("script").current_dir(&self.directory), card)
    }
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
