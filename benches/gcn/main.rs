//! Measures the direct back end beside LLVM's on GCN, and prints the figures of docs/performance.md.
//!
//! Arguments choose parts: `code` for the instructions executed and the registers of the real programs,
//! `speed` for the time to generate their code, and `scaling`. It fails if the two back ends' results differ.
//!
//! - `--only=PART` keeps the programs or shapes with PART in their names, and `--chip=NAME` one chip.
//! - `--each` prints a line for each kernel.
//! - `--cached` takes the prepared IR and LLVM's code and results from an earlier run. That is right as long
//!   as nothing but the direct back end has changed.
//! - `--listings=FOLDER` writes both back ends' code there, with how often each instruction ran.

mod code;
mod heap;
mod listing;
mod prepared;
mod scaling;
mod speed;

use std::path::PathBuf;
use std::process::ExitCode;

use radeon_target::Subtarget;
use test_support::apps;

struct Request {
    only: String,
    prints_each: bool,
    is_cached: bool,
    listings: Option<PathBuf>,
}

impl Request {
    fn programs(&self) -> Vec<&'static str> {
        apps::names().filter(|it| it.contains(&self.only)).collect()
    }
}

/// Prints a table, and returns what went wrong.
type Part = fn(&Request, &Subtarget) -> Vec<String>;

const PARTS: [(&str, Part); 3] = [
    ("code", code::compare),
    ("speed", speed::compare),
    ("scaling", scaling::measure),
];

fn main() -> ExitCode {
    let (flags, parts): (Vec<_>, Vec<_>) = std::env::args()
        .skip(1)
        .partition(|it| it.starts_with("--"));
    let flag = |name: &str| flags.iter().find_map(|it| it.strip_prefix(name));
    let request = Request {
        only: flag("--only=").unwrap_or("").into(),
        prints_each: flag("--each").is_some(),
        is_cached: flag("--cached").is_some(),
        listings: flag("--listings=").map(PathBuf::from),
    };
    let chips = flag("--chip=").map_or(vec!["tahiti", "bonaire"], |it| vec![it]);
    let mut failures = Vec::new();
    for (name, part) in PARTS {
        if parts.is_empty() || parts.iter().any(|it| it == name) {
            for chip in &chips {
                let found = part(&request, &Subtarget::new(chip, "").unwrap());
                failures.extend(found.into_iter().map(|it| format!("{chip}: {it}")));
            }
        }
    }
    failures.iter().for_each(|it| eprintln!("error: {it}"));
    ExitCode::from(u8::from(!failures.is_empty()))
}
