//! `self-test`

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use crate::description::device::Chip;
use crate::engine::card::{Record, StepResult};

/// What a card did in its self-test. As text it is the record's file.
#[derive(Debug, Serialize, JsonSchema)]
pub struct SelfTestReport<'a> {
    /// The release of radeon-target that ran the test.
    release: &'a str,
    /// Such as "1002:6898".
    pci_id: String,
    chip: Option<&'static str>,
    /// The name and the version of Linux's driver.
    driver: &'a str,
    /// The file that has this as text.
    path: Cow<'a, str>,
    /// The steps that were reached, in order.
    steps: Vec<StepReport<'a>>,
    #[serde(skip)]
    record: &'a Record,
}

#[derive(Debug, Serialize, JsonSchema)]
struct StepReport<'a> {
    name: &'static str,
    description: &'static str,
    /// "passed", "failed", "skipped", "hung" or "started".
    outcome: &'static str,
    /// Unless it passed, why.
    detail: &'a str,
    /// Whether a card that has not passed it is refused some kernels.
    restricts: bool,
}

impl<'a> SelfTestReport<'a> {
    /// The report of a record, which lies at `path`.
    pub fn new(record: &'a Record, path: &'a Path) -> Self {
        let step = |result: &'a StepResult| StepReport {
            name: result.step().name(),
            description: result.step().description(),
            outcome: result.outcome().name(),
            detail: result.detail(),
            restricts: result.step().restricts(),
        };
        SelfTestReport {
            release: record.release(),
            pci_id: format!("1002:{:04x}", record.pci_id()),
            chip: record.chip().map(Chip::name),
            driver: record.driver(),
            path: path.to_string_lossy(),
            steps: record.results().iter().map(step).collect(),
            record,
        }
    }
}

impl fmt::Display for SelfTestReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.record.fmt(f)
    }
}
