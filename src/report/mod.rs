//! What the command prints, as values. Each report is JSON through [`write_json`], and most are text
//! for people through `Display`, where `{:#}` makes the headings bold.
//!
//! ```
//! use radeon_target::Subtarget;
//! use radeon_target::report::{DescribeReport, write_json};
//!
//! let report = DescribeReport::new(&Subtarget::new("cypress", "")?);
//! assert!(report.to_string().starts_with("cypress: Evergreen"));
//! write_json(&report, std::io::stdout())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The reports are in the library so that the command stays a thin shell.
//!
//! - `compare`, `describe`, `detect`, `export`, `flags`, `identify`, `layout`, `list`, `occupancy`,
//!   `run`, `self_test`, `stream`, `test`: the report of that subcommand.
//! - `batch`: `compile` and `check`.
//! - `object`, `kernel`: `inspect`.
//! - `machine_code`: `assemble` and `verify`.
//! - `listing`, `program`: `disassemble`, and in it the parts of a TeraScale program.
//! - `facts`, `support`: descriptions of a device that several reports share.
//! - `json`: the schema version and the schemas.
//! - `table`: text layout.

mod batch;
mod compare;
mod describe;
mod detect;
mod export;
mod facts;
mod flags;
mod identify;
mod json;
mod kernel;
mod layout;
mod list;
mod listing;
mod machine_code;
mod object;
mod occupancy;
mod program;
mod run;
mod self_test;
mod stream;
mod support;
mod table;
mod test;

pub use batch::BatchReport;
pub use compare::CompareReport;
pub use describe::DescribeReport;
pub use detect::DetectReport;
pub use export::Database;
pub use flags::FlagsReport;
pub use identify::IdentifyReport;
pub use json::{schema, write_json};
pub use layout::LayoutReport;
pub use list::ListReport;
pub use listing::ListingReport;
pub use machine_code::{AssembleReport, VerifyReport};
pub use object::ObjectReport;
pub use occupancy::OccupancyReport;
pub use run::RunReport;
pub use self_test::SelfTestReport;
pub use stream::StreamReport;
pub use test::TestReport;
