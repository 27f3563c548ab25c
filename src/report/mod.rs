//! What the command prints with `--json`. `machine_code` has the reports of `disassemble` and `verify`.

mod machine_code;

pub use machine_code::{ListingReport, VerifyReport};
