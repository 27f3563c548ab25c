//! Tests in the format of piglit's `cl-program-tester`: a program, and cases with expected values.

mod argument;
mod case;
mod file;
mod report;
mod runner;
mod sections;

pub use file::{TestFile, TestFileError};
pub use report::{CaseResult, Outcome, Status};
pub use runner::Tester;
