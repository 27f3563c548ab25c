//! `radeon-target identify`

use std::ffi::OsString;
use std::io::{self, IsTerminal};

use radeon_target::report::IdentifyReport;

use crate::{Context, Failure, output};

#[derive(clap::Args)]
pub struct Args {
    /// The text to identify; if absent or -, each line of standard input
    text: Vec<OsString>,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let from_stdin = args.text.is_empty() || args.text == ["-"];
    if args.text.is_empty() && io::stdin().is_terminal() {
        return Err(Failure::usage(
            "give a text, or pipe lines in: lspci -nn | radeon-target identify",
        ));
    }
    let report = match from_stdin {
        true => IdentifyReport::read(io::stdin())
            .map_err(|error| Failure::refused(format_args!("standard input: {error}")))?,
        false => IdentifyReport::new(&args.text.join(" ".as_ref()).to_string_lossy()),
    };
    if !context.json {
        report.notes().for_each(|note| errln!("{note}"));
        if report.is_empty() {
            errln!("no chip from R600 to Sea Islands was recognised");
        }
    }
    output::report(&report, context)
}
