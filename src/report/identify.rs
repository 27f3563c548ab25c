//! `identify`

use std::fmt;
use std::io::{self, Read};

use schemars::JsonSchema;
use serde::Serialize;

use super::table::listed;
use crate::common::input;
use crate::description::device::parse_error::Quoted;
use crate::description::identify::{Evidence, OutOfRange, identify, out_of_range, why_no_chip};

const MAX_INPUT_BYTES: usize = 4 << 20;

/// The chips in a text.
#[derive(Debug, Serialize, JsonSchema)]
pub struct IdentifyReport {
    /// The chips of all lines, each once; empty when nothing matches.
    chips: Vec<&'static str>,
    /// The lines that matched.
    matches: Vec<Match>,
    /// The lines that name a GPU from before R600 or after Sea Islands.
    outsiders: Vec<OutsiderLine>,
    #[serde(skip)]
    notes: Vec<String>,
    #[serde(skip)]
    has_several_lines: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
struct Match {
    text: String,
    /// If there are several, only the PCI id can tell them apart.
    chips: Vec<&'static str>,
    /// pci_id, cal_target, chip_name or retail_name.
    evidence: Option<&'static str>,
    /// Whether the name was also used for a GPU newer than Sea Islands.
    may_be_newer: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
struct OutsiderLine {
    text: String,
    /// False if it is too old.
    too_new: bool,
}

impl IdentifyReport {
    /// Looks at each line of `text`.
    pub fn new(text: &str) -> Self {
        let lines = text
            .split(['\n', '\r'])
            .map(str::trim)
            .filter(|line| !line.is_empty());
        let mut report = IdentifyReport {
            chips: Vec::new(),
            matches: Vec::new(),
            outsiders: Vec::new(),
            notes: Vec::new(),
            has_several_lines: lines.clone().nth(1).is_some(),
        };
        for line in lines {
            let found = identify(line);
            let chips: Vec<_> = found.chips().iter().map(|chip| chip.name()).collect();
            for chip in &chips {
                if !report.chips.contains(chip) {
                    report.chips.push(chip);
                }
            }
            report
                .outsiders
                .extend(out_of_range(line).map(|it| OutsiderLine {
                    text: line.into(),
                    too_new: it == OutOfRange::Newer,
                }));
            let why = why_no_chip(line).filter(|_| chips.is_empty());
            (report.notes).extend(why.map(|why| format!("{} is {why}", Quoted(line))));
            report.matches.extend((!chips.is_empty()).then(|| Match {
                text: line.into(),
                chips,
                evidence: found.evidence().map(Evidence::name),
                may_be_newer: found.may_be_newer(),
            }));
        }
        report
    }

    /// As [`new`](Self::new), for what a tool prints: UTF-8, or UTF-16 with a byte-order mark.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or is longer than 4 MiB.
    pub fn read(from: impl Read) -> io::Result<Self> {
        let bytes = input::read(from, MAX_INPUT_BYTES)?;
        Ok(Self::new(&encoding_rs::UTF_8.decode(&bytes).0))
    }

    /// A sentence for each line that names a GPU that is too old or too new, or a processor without a chip.
    /// `Display` leaves these out.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.notes.iter().cloned()
    }

    /// Whether no line names a chip.
    pub fn is_empty(&self) -> bool {
        self.matches.is_empty()
    }
}

impl fmt::Display for IdentifyReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for found in &self.matches {
            let caveat = match (found.chips.len(), found.may_be_newer) {
                (_, true) => " or a newer GPU (the PCI id decides)",
                (1, false) => "",
                _ => " (the PCI id decides)",
            };
            write!(f, "{}{caveat}", listed(&found.chips))?;
            if self.has_several_lines {
                write!(f, "  <- {}", found.text.replace(char::is_control, " "))?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
