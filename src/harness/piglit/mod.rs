//! Tests in the format of piglit's `cl-program-tester`: a program, and cases with expected values.
//!
//! [`TestFile`] reads one, and [`Tester`] runs it on any engine.

// The parts:
// - `search`: finds test files in directories.
// - `file`, `sections`: a test file, and the parser of its sections.
// - `argument`, `image`: the values of `arg_in` and `arg_out`, and their comparison with results.
// - `case`: one case's launch and verdict.
// - `runner`: runs the cases on an engine.
// - `report`: the results.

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
