//! Finds clang and libclc, and builds clang's arguments. It does not load LLVM, so `flags` works in
//! every build.
//!
//! - `environment`: the `RADEON_TARGET_*` variables.
//! - `producer`: reads which LLVM version wrote a bitcode file.
//! - `error`: errors that say what to install.
//! - `arguments`: clang's arguments.
//! - `flags`: settings for build systems that run clang themselves.
//! - `linked`: the version of LLVM that this build links.

pub(crate) mod arguments;
mod environment;
mod error;
pub mod flags;
#[cfg(feature = "_llvm")]
pub(crate) mod linked;
pub(crate) mod producer;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use which::which;

use crate::description::device::Processor;
use crate::description::llvm_target::{LINKABLE_LLVMS, LINKED_LLVM};
pub use environment::{Environment, EnvironmentError};
pub use error::ToolchainError;
use error::{Part, Problem};

/// Where distributions put libclc.
const LIBCLC_DIRECTORIES: [&str; 5] = [
    "/usr/lib/clc",
    "/usr/lib64/clc",
    "/usr/share/clc",
    "/usr/local/lib/clc",
    "/usr/local/share/clc",
];

/// libclc's build for GCN under HSA, by its name since version 22 and before.
const HSA_LIBCLC: [&str; 2] = ["amdgcn-amd-amdhsa.bc", "amdgcn--amdhsa.bc"];

/// The oldest libclc whose faults the compiler corrects.
const OLDEST_LIBCLC: u32 = 19;

/// Looks for the clang and libclc that go with one major version of LLVM.
///
/// Lookups are lazy. clang is searched for on `PATH`, and is run only if its version cannot be read
/// from its installation.
///
/// ```no_run
/// use radeon_target::{Environment, Toolchain};
///
/// let toolchain = Toolchain::new(22, &Environment::from_env()?);
/// println!("{}", toolchain.clang()?.display());
/// println!("{}", toolchain.libclc("cypress".parse()?)?.display());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Toolchain {
    llvm: u32,
    environment: Environment,
}

impl Toolchain {
    /// The major version of the LLVM that this build of the crate links, if any.
    pub const LINKED_LLVM: Option<u32> = LINKED_LLVM;

    /// The toolchain of an LLVM major version, with the paths and the switch of `environment`.
    pub fn new(llvm_major: u32, environment: &Environment) -> Self {
        Self {
            llvm: llvm_major,
            environment: environment.clone(),
        }
    }

    /// The toolchain of the linked LLVM. In a build without one, the supported version that is most
    /// completely installed, preferring the newer.
    pub fn discover(environment: &Environment) -> Self {
        let completeness = |llvm: &u32| {
            let toolchain = Self::new(*llvm, &environment.clone().checking_versions());
            let has_libclc = Processor::all().any(|processor| toolchain.libclc(processor).is_ok());
            (toolchain.clang().is_ok(), has_libclc)
        };
        let llvm = LINKED_LLVM.or_else(|| LINKABLE_LLVMS.max_by_key(completeness));
        let llvm = llvm.expect("there are features for LLVM");
        Self::new(llvm, environment)
    }

    /// The major version of LLVM that it is for.
    pub fn llvm_major(&self) -> u32 {
        self.llvm
    }

    /// The path of clang.
    pub fn clang(&self) -> Result<PathBuf, ToolchainError> {
        let llvm = self.llvm;
        let Some(chosen) = self.environment.clang() else {
            let names = [
                format!("clang-{llvm}"),
                format!("/usr/lib/llvm-{llvm}/bin/clang"),
                format!("/usr/lib/llvm{llvm}/bin/clang"),
                format!("/usr/lib64/llvm{llvm}/bin/clang"),
                "clang".into(),
            ];
            let found = names.iter().filter_map(|name| which(name).ok());
            return self.choose(Part::Clang, found, llvm..=llvm, Problem::NotFound);
        };
        self.choose(
            Part::Clang,
            which(chosen).ok(),
            llvm..=llvm,
            Problem::NotAt(chosen.into()),
        )
    }

    /// The path of libclc's own build for a processor, which stock clang can link.
    pub fn libclc(&self, processor: Processor) -> Result<PathBuf, ToolchainError> {
        let Some(file) = processor.libclc_file() else {
            return Err(self.error(Part::Libclc, Problem::NoneFor(processor)));
        };
        self.find_libclc(&[file], self.llvm)
    }

    /// The path of libclc's build for HSA, which this library's compiler links for every chip. It may
    /// be older than LLVM, back to version 19.
    pub fn hsa_libclc(&self) -> Result<PathBuf, ToolchainError> {
        self.find_libclc(&HSA_LIBCLC, OLDEST_LIBCLC)
    }

    fn find_libclc(&self, files: &[&str], oldest: u32) -> Result<PathBuf, ToolchainError> {
        let versions = oldest..=self.llvm;
        let (directories, if_none) = match self.environment.libclc() {
            Some(chosen) => (vec![chosen.into()], Problem::NotAt(chosen.join(files[0]))),
            None => {
                let versioned = versions.clone().rev().flat_map(|version| {
                    ["lib", "share"].map(|dir| format!("/usr/lib/llvm-{version}/{dir}/clc").into())
                });
                let usual = LIBCLC_DIRECTORIES.into_iter().map(PathBuf::from);
                (usual.chain(versioned).collect(), Problem::NotFound)
            }
        };
        let paths = (files.iter()).flat_map(|file| directories.iter().map(move |it| it.join(file)));
        let found =
            paths.filter_map(|path| std::path::absolute(path).ok().filter(|it| it.is_file()));
        self.choose(Part::Libclc, found, versions, if_none)
    }

    /// The first candidate of one of `versions` or, if versions are not checked, of any.
    fn choose(
        &self,
        part: Part,
        candidates: impl IntoIterator<Item = PathBuf>,
        versions: RangeInclusive<u32>,
        if_none: Problem,
    ) -> Result<PathBuf, ToolchainError> {
        let version_of = match part {
            Part::Clang => clang_version,
            Part::Libclc => producer::of_file,
        };
        let mut first_wrong = None;
        for path in candidates {
            match version_of(&path) {
                Some(version) if versions.contains(&version) => return Ok(path),
                version => first_wrong.get_or_insert((path, version)),
            };
        }
        match first_wrong {
            Some((path, _)) if !self.environment.checks_versions() => Ok(path),
            Some((path, version)) => Err(self.error(part, Problem::Version(path, version))),
            None => Err(self.error(part, if_none)),
        }
    }

    fn error(&self, part: Part, problem: Problem) -> ToolchainError {
        ToolchainError {
            llvm: self.llvm,
            part,
            problem,
        }
    }
}

/// Starting clang takes 40 ms, so first try to read the version from its installation.
fn clang_version(clang: &Path) -> Option<u32> {
    installed_version(clang).or_else(|| {
        let mut command = Command::new(clang);
        command.arg("-dumpversion").stdin(Stdio::null());
        let mut child = (command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()).ok()?;
        let printed = child.stdout.take().map(std::io::read_to_string);
        // This fails in a host that reaps its children itself.
        let _ = child.wait();
        leading_number(&printed?.ok()?)
    })
}

/// The version of `PREFIX/bin/clang`, if `PREFIX/lib/clang/VERSION` is unambiguous.
fn installed_version(clang: &Path) -> Option<u32> {
    let real = clang.canonicalize().ok()?;
    let suffix = real.file_name()?.to_str()?.strip_prefix("clang")?;
    let resources = real.parent()?.parent()?.join("lib/clang").read_dir().ok()?;
    let versions: Vec<u32> = resources
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
        .collect();
    match (suffix.strip_prefix('-'), &versions[..]) {
        (Some(number), _) => number
            .parse()
            .ok()
            .filter(|version| versions.contains(version)),
        (None, &[only]) if suffix.is_empty() => Some(only),
        (None, _) => None,
    }
}

fn leading_number(text: &str) -> Option<u32> {
    text.split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}
