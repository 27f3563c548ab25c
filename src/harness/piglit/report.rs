//! The results of a test file.

use serde::Serialize;

/// How a case ended, and why.
pub(super) type Verdict = (Outcome, String);

/// The result of one case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CaseResult {
    pub(super) name: String,
    pub(super) outcome: Outcome,
    pub(super) reason: String,
    pub(super) printed: Vec<u8>,
}

impl CaseResult {
    /// The case's `name`, or else its place in the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How it ended.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The reason for the outcome; empty for [`Outcome::Passed`].
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// What its kernel wrote with `printf`.
    pub fn printed(&self) -> &[u8] {
        &self.printed
    }
}

/// How a case ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "report", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// Every output is as expected.
    Passed,
    /// Passed, though a result is infinite where `nan` is expected. piglit's own cases rely on
    /// that.
    Tolerated,
    /// Failed: an output is not as expected.
    WrongResult,
    /// Failed: the kernel could not be launched, or faulted.
    RunFailed,
    /// Failed: the program does not compile, or does where it should not.
    BuildFailed,
    /// Failed: the test file is malformed.
    InvalidFile,
    /// Failed: LLVM or the emulator died.
    Crashed,
    /// Skipped: the device lacks something that the file asks for.
    Unmet,
    /// Skipped: the program is valid, but needs more than the device or its back end has.
    Refused,
    /// Skipped: the program compiles, but the emulator cannot run it.
    NotEmulated,
}

/// The three ways to count an [`Outcome`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "report", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It ran, and was right.
    Passed,
    /// Something is wrong.
    Failed,
    /// It could not be tried.
    Skipped,
}

impl Outcome {
    /// How it is counted.
    pub fn status(self) -> Status {
        match self {
            Outcome::Passed | Outcome::Tolerated => Status::Passed,
            Outcome::Unmet | Outcome::Refused | Outcome::NotEmulated => Status::Skipped,
            Outcome::WrongResult
            | Outcome::RunFailed
            | Outcome::BuildFailed
            | Outcome::InvalidFile
            | Outcome::Crashed => Status::Failed,
        }
    }
}
