//! Tests in the format of piglit's `cl-program-tester`: a program, and cases with expected values.
//!
//! `search` finds a `file`, whose `sections` give each `case` its `argument`s. The `runner` turns the
//! cases into launches for an engine, and says in a `report` what came of each.
//! `image` reads the settings of an image or a sampler.

mod argument;
mod case;
mod file;
mod image;
mod report;
mod runner;
mod search;
mod sections;

pub use file::{TestFile, TestFileError};
pub use report::{CaseResult, Outcome, Status};
pub use runner::Tester;
