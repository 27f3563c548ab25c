//! The `RADEON_TARGET_*` variables.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use crate::description::device::parse_error::Quoted;

/// The settings that the environment gives. The library reads none unless one of these is made
/// with [`from_env`](Self::from_env) and passed in; `default()` has nothing set.
///
/// An empty variable counts as unset. A switch is `1`, `true`, `yes` or `on`, or their opposites.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Environment {
    device: Option<String>,
    features: Option<String>,
    relaxed_math: Option<bool>,
    no_version_check: bool,
    clang: Option<PathBuf>,
    libclc: Option<PathBuf>,
    worker: Option<PathBuf>,
    sysfs: Option<PathBuf>,
    records: Option<PathBuf>,
}

/// A variable has a value that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EnvironmentError {
    variable: &'static str,
    value: String,
    expected: &'static str,
}

impl Environment {
    /// The name of the variable behind [`device`](Self::device).
    pub const DEVICE: &str = "RADEON_TARGET_DEVICE";
    /// The name of the variable behind [`features`](Self::features).
    pub const FEATURES: &str = "RADEON_TARGET_FEATURES";
    /// The name of the variable behind [`relaxed_math`](Self::relaxed_math).
    pub const RELAXED_MATH: &str = "RADEON_TARGET_RELAXED_MATH";
    /// The name of the variable behind [`checks_versions`](Self::checks_versions).
    pub const NO_VERSION_CHECK: &str = "RADEON_TARGET_NO_VERSION_CHECK";
    /// The name of the variable behind [`clang`](Self::clang).
    pub const CLANG: &str = "RADEON_TARGET_CLANG";
    /// The name of the variable behind [`libclc`](Self::libclc).
    pub const LIBCLC: &str = "RADEON_TARGET_LIBCLC";
    /// The name of the variable behind [`worker`](Self::worker).
    pub const WORKER: &str = "RADEON_TARGET_WORKER";
    /// The name of the variable behind [`sysfs`](Self::sysfs).
    pub const SYSFS: &str = "RADEON_TARGET_SYSFS";

    /// Reads this process's environment, once.
    pub fn from_env() -> Result<Self, EnvironmentError> {
        Self::from_lookup(|name| std::env::var_os(name))
    }

    /// Reads the variables from anywhere.
    ///
    /// ```
    /// use radeon_target::Environment;
    ///
    /// let lookup = |name: &str| (name == Environment::RELAXED_MATH).then(|| "off".into());
    /// assert_eq!(Environment::from_lookup(lookup)?.relaxed_math(), Some(false));
    /// # Ok::<(), radeon_target::EnvironmentError>(())
    /// ```
    pub fn from_lookup(
        lookup: impl Fn(&str) -> Option<OsString>,
    ) -> Result<Self, EnvironmentError> {
        let get = |variable| lookup(variable).filter(|value| !value.is_empty());
        let text = |variable| {
            get(variable)
                .map(OsString::into_string)
                .transpose()
                .map_err(|value| EnvironmentError {
                    variable,
                    value: value.to_string_lossy().into(),
                    expected: "UTF-8 text",
                })
        };
        let switch = |variable| {
            let parse = |value: String| match value.trim().to_ascii_lowercase().as_str() {
                "1" | "true" | "yes" | "on" => Ok(true),
                "0" | "false" | "no" | "off" => Ok(false),
                _ => Err(EnvironmentError {
                    variable,
                    value,
                    expected: "1 or 0",
                }),
            };
            text(variable)?.map(parse).transpose()
        };
        // The XDG Base Directory Specification has a relative path ignored.
        let directory = |variable| {
            get(variable)
                .map(PathBuf::from)
                .filter(|it| it.is_absolute())
        };
        let state =
            directory("XDG_STATE_HOME").or_else(|| Some(directory("HOME")?.join(".local/state")));
        Ok(Self {
            records: state.map(|it| it.join("radeon-target")),
            device: text(Self::DEVICE)?,
            features: text(Self::FEATURES)?,
            relaxed_math: switch(Self::RELAXED_MATH)?,
            no_version_check: switch(Self::NO_VERSION_CHECK)?.unwrap_or(false),
            clang: get(Self::CLANG).map(PathBuf::from),
            libclc: get(Self::LIBCLC).map(PathBuf::from),
            sysfs: get(Self::SYSFS).map(PathBuf::from),
            worker: get(Self::WORKER).map(PathBuf::from),
        })
    }

    /// The default device, or colon-separated devices, not yet parsed.
    pub fn device(&self) -> Option<&str> {
        self.device.as_deref()
    }

    /// The default feature string, not yet parsed.
    pub fn features(&self) -> Option<&str> {
        self.features.as_deref()
    }

    /// Whether relaxed floating point is enabled or forbidden; `None` if the variable is unset.
    pub fn relaxed_math(&self) -> Option<bool> {
        self.relaxed_math
    }

    /// Whether clang and libclc must be of the same version as LLVM.
    pub fn checks_versions(&self) -> bool {
        !self.no_version_check
    }

    pub(crate) fn checking_versions(self) -> Self {
        Self {
            no_version_check: false,
            ..self
        }
    }

    /// The clang to run, as a path or a name on `PATH`.
    pub fn clang(&self) -> Option<&Path> {
        self.clang.as_deref()
    }

    /// The directory of libclc's bitcode.
    pub fn libclc(&self) -> Option<&Path> {
        self.libclc.as_deref()
    }

    /// The `radeon-target-worker` to run.
    pub fn worker(&self) -> Option<&Path> {
        self.worker.as_deref()
    }

    /// Where to look for cards in place of `/sys`.
    pub fn sysfs(&self) -> Option<&Path> {
        self.sysfs.as_deref()
    }

    /// The directory for the records of cards' self-tests: `radeon-target` in `XDG_STATE_HOME`, or else
    /// in `.local/state` in `HOME`.
    ///
    /// # Errors
    ///
    /// If neither variable is an absolute path.
    pub fn self_test_records(&self) -> Result<&Path, EnvironmentError> {
        self.records.as_deref().ok_or(EnvironmentError {
            variable: "XDG_STATE_HOME",
            value: String::new(),
            expected: "an absolute path, since HOME is none",
        })
    }
}

impl EnvironmentError {
    /// The name of the variable.
    pub fn variable(&self) -> &'static str {
        self.variable
    }
}

impl fmt::Display for EnvironmentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} is {}, but must be {}",
            self.variable,
            Quoted(&self.value),
            self.expected
        )
    }
}

impl std::error::Error for EnvironmentError {}
