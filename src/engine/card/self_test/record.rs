//! The record of a self-test. It is a stored format, and also the report that an owner sends.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fmt, process};

use super::Step;
use crate::common::input;
use crate::description::device::Chip;
use crate::engine::card::CardError;
use crate::engine::card::queue::Identity;

const HEADING: &str = "radeon-target self-test";
/// A new step or key needs a new version, so that an earlier release says why it cannot read the file.
const VERSION: &str = "1";
const MAX_BYTES: usize = 1 << 20;

/// What a card did in its self-test. `Display` gives the text of its file.
#[derive(Clone, Debug)]
pub struct Record {
    pci_id: u16,
    release: String,
    driver: String,
    /// In the order of the steps.
    results: Vec<StepResult>,
}

/// One line of a [`Record`].
#[derive(Clone, Debug)]
pub struct StepResult {
    step: &'static Step,
    outcome: StepOutcome,
    detail: String,
}

/// How a step of the self-test ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StepOutcome {
    /// The card agreed with the simulator.
    Passed,
    /// It gave another result, or Linux refused the work.
    Failed,
    /// It was not tried, since it builds on a step that was not passed.
    Skipped,
    /// The card was reset or stopped answering, or an earlier run never ended the step.
    Hung,
    /// It is being tried, or the run has ended there.
    Started,
}

impl StepOutcome {
    const ALL: [Self; 5] = [
        Self::Passed,
        Self::Failed,
        Self::Skipped,
        Self::Hung,
        Self::Started,
    ];

    /// Its word in a record.
    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Skipped => "skipped",
            Self::Hung => "hung",
            Self::Started => "started",
        }
    }

    pub(crate) fn phrase(self) -> &'static str {
        match self {
            Self::Skipped => "was skipped",
            Self::Started => "never ended",
            other => other.name(),
        }
    }
}

impl StepResult {
    /// The step.
    pub fn step(&self) -> &'static Step {
        self.step
    }

    /// How it ended.
    pub fn outcome(&self) -> StepOutcome {
        self.outcome
    }

    /// Unless it passed, why.
    pub fn detail(&self) -> &str {
        &self.detail
    }
}

impl Record {
    /// The file in `directory` for cards with this PCI device id.
    pub fn path(directory: &Path, pci_id: u16) -> PathBuf {
        directory.join(format!("self-test-1002-{pci_id:04x}.txt"))
    }

    /// Reads a record. `None` if there is no such file.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is damaged, or is of a later version.
    pub fn read(path: &Path) -> Result<Option<Record>, CardError> {
        let bytes = match File::open(path).and_then(|file| input::read(file, MAX_BYTES)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other.map_err(|error| refusal(path, error))?,
        };
        let text = input::text(&bytes).map_err(|error| error.to_string());
        let record = text.and_then(|text| Record::parse(&text)).map(Some);
        record.map_err(|why| {
            refusal(
                path,
                format_args!("{why}; delete it, and run the self-test again"),
            )
        })
    }

    /// As [`read`](Self::read), for a record that must be of this card.
    pub(crate) fn of_card(path: &Path, pci_id: u16) -> Result<Option<Record>, CardError> {
        match Record::read(path)? {
            Some(Record { pci_id: other, .. }) if other != pci_id => Err(refusal(
                path,
                format_args!(
                    "it is of the card 1002:{other:04x}; delete it, and run the self-test again"
                ),
            )),
            record => Ok(record),
        }
    }

    fn parse(text: &str) -> Result<Record, String> {
        let lines = text
            .lines()
            .map(str::trim)
            .zip(1..)
            .filter(|it| !it.0.is_empty());
        let mut fields = lines.map(|(line, number)| {
            let (key, value) = line.split_once(':').unwrap_or((line, ""));
            (key.trim_end(), value.trim_start(), number)
        });
        let mut expect = |wanted: &str| match fields.next() {
            Some((key, value, _)) if key == wanted => Ok(value),
            Some((.., number)) => Err(format!("line {number} does not start with `{wanted}:`")),
            None => Err(format!("it has no line that starts with `{wanted}:`")),
        };
        let version = expect(HEADING)?;
        if version.strip_prefix("version ") != Some(VERSION) {
            let version = version.escape_debug();
            return Err(format!(
                "it has `{version}`, and this release reads version {VERSION}"
            ));
        }
        let (release, card, driver) = (expect("release")?, expect("card")?, expect("driver")?);
        let digits = card
            .strip_prefix("1002:")
            .and_then(|it| it.split(' ').next());
        let pci_id = digits.and_then(|it| u16::from_str_radix(it, 16).ok());
        let mut record = Record {
            pci_id: pci_id.ok_or("its card has no PCI id such as 1002:6898")?,
            release: release.into(),
            driver: driver.into(),
            results: Vec::new(),
        };
        for (key, value, number) in fields {
            let (word, detail) = value.split_once(':').unwrap_or((value, ""));
            let step = Step::all().iter().find(|it| it.name() == key);
            let step = step.ok_or_else(|| format!("line {number} names no step"))?;
            let outcome = StepOutcome::ALL
                .into_iter()
                .find(|it| it.name() == word.trim_end());
            let outcome =
                outcome.ok_or_else(|| format!("line {number} has no outcome such as `passed`"))?;
            if record.result(step).is_some() {
                return Err(format!("line {number} repeats the step `{key}`"));
            }
            record.set(step, outcome, detail);
        }
        Ok(record)
    }

    /// The record with which a new run starts: it keeps only the steps that have hung.
    pub(super) fn succeeding(last: Option<Record>, card: &Identity) -> Record {
        let [major, minor] = card.driver_version;
        let mut record = Record {
            pci_id: card.pci_id,
            release: env!("CARGO_PKG_VERSION").into(),
            driver: format!("radeon {major}.{minor}"),
            results: Vec::new(),
        };
        for result in last.iter().flat_map(Record::results) {
            let detail = match result.outcome {
                StepOutcome::Hung => &result.detail,
                StepOutcome::Started => "an earlier run never ended this step",
                _ => continue,
            };
            record.set(result.step, StepOutcome::Hung, detail);
        }
        record
    }

    /// The card's PCI device id.
    pub fn pci_id(&self) -> u16 {
        self.pci_id
    }

    /// The card's chip.
    pub fn chip(&self) -> Option<Chip> {
        Chip::from_pci_id(self.pci_id)
    }

    /// The release of this crate that ran the test.
    pub fn release(&self) -> &str {
        &self.release
    }

    /// The name and the version of Linux's driver.
    pub fn driver(&self) -> &str {
        &self.driver
    }

    /// The steps that were reached, in order.
    pub fn results(&self) -> &[StepResult] {
        &self.results
    }

    pub(super) fn result(&self, step: &Step) -> Option<&StepResult> {
        self.results.iter().find(|it| it.step.name() == step.name())
    }

    pub(crate) fn require(&self, step: &Step) -> Result<(), CardError> {
        match self.result(step).map(StepResult::outcome) {
            Some(StepOutcome::Passed) => Ok(()),
            outcome => Err(CardError::NotPassed {
                step: step.name(),
                outcome,
            }),
        }
    }

    pub(super) fn set(&mut self, step: &'static Step, outcome: StepOutcome, detail: &str) {
        let detail = Vec::from_iter(detail.split_whitespace()).join(" ");
        self.results.retain(|it| it.step.name() != step.name());
        self.results.push(StepResult {
            step,
            outcome,
            detail,
        });
        self.results.sort_by_key(|it| it.step.number());
    }

    /// Replaces the file, and returns once that would outlast a loss of power.
    pub(super) fn save(&self, path: &Path) -> Result<(), CardError> {
        let draft = path.with_extension(process::id().to_string());
        let directory = std::path::absolute(path).map(|it| it.with_file_name(""));
        let saved = directory.and_then(|directory| {
            fs::create_dir_all(&directory)?;
            let mut file = File::create(&draft)?;
            file.write_all(self.to_string().as_bytes())?;
            file.sync_all()?;
            fs::rename(&draft, path)?;
            File::open(directory)?.sync_all()
        });
        saved.map_err(|error| {
            let _ = fs::remove_file(&draft);
            refusal(path, format_args!("cannot write it: {error}"))
        })
    }
}

fn refusal(path: &Path, reason: impl fmt::Display) -> CardError {
    let (path, reason) = (path.into(), reason.to_string());
    CardError::Record { path, reason }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let chip = self.chip().map_or("unknown", Chip::name);
        writeln!(f, "{HEADING}: version {VERSION}\nrelease: {}", self.release)?;
        writeln!(
            f,
            "card: 1002:{:04x} {chip}\ndriver: {}\n",
            self.pci_id, self.driver
        )?;
        self.results.iter().try_for_each(|it| {
            let separator = if it.detail.is_empty() { "" } else { ": " };
            writeln!(
                f,
                "{}: {}{separator}{}",
                it.step.name(),
                it.outcome.name(),
                it.detail
            )
        })
    }
}
