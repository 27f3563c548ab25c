//! `radeon-target identify`

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read};

use radeon_target::identify::{Evidence, Identification, identify};
use schemars::JsonSchema;
use serde::Serialize;

use crate::table::listed;
use crate::{Context, Failure, output};

const MAX_INPUT_BYTES: u64 = 4 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// The text; without it, or with -, each line of standard input
    text: Vec<OsString>,
}

/// The chips in a text.
#[derive(Serialize, JsonSchema)]
pub struct IdentifyReport<'a> {
    /// The chips of all lines, each once; empty when nothing matches.
    chips: Vec<&'static str>,
    /// The lines that matched.
    matches: Vec<Match<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Match<'a> {
    text: &'a str,
    /// Where there are several, the PCI id decides.
    chips: Vec<&'static str>,
    /// pci_id, cal_target, chip_name or retail_name.
    evidence: Option<&'static str>,
    /// Whether the name was also used for a GPU newer than Sea Islands.
    may_be_newer: bool,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let from_stdin = args.text.is_empty() || args.text == ["-"];
    if args.text.is_empty() && io::stdin().is_terminal() {
        return Err(Failure::usage(
            "give a text, or pipe lines in: lspci -nn | radeon-target identify",
        ));
    }
    let text = match from_stdin {
        true => read_stdin()
            .map_err(|error| Failure::refused(format_args!("standard input: {error}")))?,
        false => args.text.join(" ".as_ref()).to_string_lossy().into_owned(),
    };
    let lines = text
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty());
    let several = lines.clone().nth(1).is_some();
    let found: Vec<_> = lines
        .map(|line| (line, identify(line)))
        .filter(|(_, it)| !it.chips().is_empty())
        .collect();
    if context.json {
        output::json(&report(&found))?;
    } else if found.is_empty() {
        errln!("no chip from R600 to Sea Islands was recognised");
    } else {
        for (line, identification) in &found {
            let source = if several {
                format!("  <- {}", line.replace(char::is_control, " "))
            } else {
                String::new()
            };
            outln!(
                "{}{}{source}",
                listed(identification.chips()),
                caveat(identification)
            );
        }
    }
    Ok(())
}

fn caveat(found: &Identification) -> &'static str {
    match (found.chips().len(), found.may_be_newer()) {
        (_, true) => " or a newer GPU (the PCI id decides)",
        (1, false) => "",
        _ => " (the PCI id decides)",
    }
}

fn report<'a>(found: &[(&'a str, Identification)]) -> IdentifyReport<'a> {
    let mut report = IdentifyReport {
        chips: Vec::new(),
        matches: Vec::new(),
    };
    for (text, found) in found {
        let chips: Vec<_> = found.chips().iter().map(|chip| chip.name()).collect();
        for chip in &chips {
            if !report.chips.contains(chip) {
                report.chips.push(chip);
            }
        }
        let evidence = found.evidence().map(Evidence::name);
        report.matches.push(Match {
            text,
            chips,
            evidence,
            may_be_newer: found.may_be_newer(),
        });
    }
    report
}

/// Standard input as text; Windows tools write UTF-16 with a byte-order mark.
fn read_stdin() -> io::Result<String> {
    let mut bytes = Vec::new();
    if io::stdin()
        .take(MAX_INPUT_BYTES + 1)
        .read_to_end(&mut bytes)? as u64
        > MAX_INPUT_BYTES
    {
        return Err(io::Error::other(format!(
            "it is longer than {} MiB",
            MAX_INPUT_BYTES >> 20
        )));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
