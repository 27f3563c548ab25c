//! `test`

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use anstyle::AnsiColor;
use schemars::JsonSchema;
use serde::Serialize;

use super::table::styled;
use crate::description::subtarget::Subtarget;
use crate::engine::simulator::Profile;
use crate::harness::piglit::{CaseResult, Outcome, Status, TestFileError};

/// The result of each case on each device. The counts are of cases, over all devices.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct TestReport {
    #[serde(flatten)]
    counts: Counts,
    devices: Vec<DeviceReport>,
    cases: Vec<CaseReport>,
    /// With `--profile`, the execution profile for each kernel name, summed over all files and
    /// devices.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    profiles: BTreeMap<String, Profile>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct DeviceReport {
    device: String,
    #[serde(flatten)]
    counts: Counts,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
struct Counts {
    passed: usize,
    failed: usize,
    skipped: usize,
}

#[derive(Debug, Serialize, JsonSchema)]
struct CaseReport {
    file: String,
    device: String,
    name: String,
    status: Status,
    outcome: Outcome,
    /// The reason for the outcome; null for a plain pass.
    reason: Option<String>,
    /// What its kernel wrote with `printf`.
    #[serde(skip_serializing_if = "Option::is_none")]
    printed: Option<String>,
}

impl CaseReport {
    fn new(file: &Path, device: &str, name: &str, outcome: Outcome, reason: &str) -> Self {
        let reason = (!reason.is_empty()).then(|| reason.into());
        CaseReport {
            file: file.display().to_string(),
            device: device.into(),
            name: name.into(),
            status: outcome.status(),
            outcome,
            reason,
            printed: None,
        }
    }
}

impl Counts {
    fn add(&mut self, status: Status) {
        *match status {
            Status::Passed => &mut self.passed,
            Status::Failed => &mut self.failed,
            Status::Skipped => &mut self.skipped,
        } += 1;
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} passed, {} failed, {} skipped",
            self.passed, self.failed, self.skipped
        )
    }
}

impl TestReport {
    /// The results of one file's cases on one device.
    pub fn of_file(path: &Path, subtarget: &Subtarget, results: &[CaseResult]) -> Self {
        let device = subtarget.device_name();
        let case = |case: &CaseResult| CaseReport {
            printed: (!case.printed().is_empty())
                .then(|| String::from_utf8_lossy(case.printed()).into()),
            ..CaseReport::new(path, device, case.name(), case.outcome(), case.reason())
        };
        Self::of(subtarget, results.iter().map(case).collect())
    }

    /// A file that cannot be used, as one failed case.
    pub fn of_invalid_file(path: &Path, subtarget: &Subtarget, error: &TestFileError) -> Self {
        let (device, reason) = (subtarget.device_name(), error.to_string());
        Self::of(
            subtarget,
            vec![CaseReport::new(
                path,
                device,
                "the file",
                Outcome::InvalidFile,
                &reason,
            )],
        )
    }

    fn of(subtarget: &Subtarget, cases: Vec<CaseReport>) -> Self {
        let mut report = TestReport::default();
        report.device(subtarget.device_name());
        cases.into_iter().for_each(|case| report.add(case));
        report
    }

    /// Adds the cases of `other`.
    pub fn append(&mut self, other: TestReport) {
        for DeviceReport { device, .. } in &other.devices {
            self.device(device);
        }
        other.cases.into_iter().for_each(|case| self.add(case));
    }

    /// Sets the execution profile for each kernel name.
    pub fn set_profiles(&mut self, profiles: BTreeMap<String, Profile>) {
        self.profiles = profiles;
    }

    fn add(&mut self, case: CaseReport) {
        self.counts.add(case.status);
        self.device(&case.device).add(case.status);
        self.cases.push(case);
    }

    fn device(&mut self, name: &str) -> &mut Counts {
        let index = self.devices.iter().position(|known| known.device == name);
        let index = index.unwrap_or_else(|| {
            self.devices.push(DeviceReport {
                device: name.into(),
                counts: Counts::default(),
            });
            self.devices.len() - 1
        });
        &mut self.devices[index].counts
    }

    /// How each case ended.
    pub fn outcomes(&self) -> impl ExactSizeIterator<Item = Outcome> {
        self.cases.iter().map(|case| case.outcome)
    }

    /// Each case's `printf` output, and a line for each case that failed or has a note. Skipped
    /// cases are listed only with `skips`. The report's own `Display` gives the counts.
    pub fn details(&self, skips: bool) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            self.cases
                .iter()
                .try_for_each(|case| write_printed(f, case))?;
            self.cases
                .chunk_by(|a, b| (&a.file, &a.device, &a.reason) == (&b.file, &b.device, &b.reason))
                .filter(|alike| skips || alike[0].status != Status::Skipped)
                .try_for_each(|alike| write_alike(f, alike))
        })
    }
}

impl fmt::Display for TestReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (kernel, profile) in &self.profiles {
            write!(f, "kernel `{}`:\n{profile}", kernel.escape_debug())?;
        }
        if self.devices.len() > 1 {
            for DeviceReport { device, counts } in &self.devices {
                writeln!(f, "{device}: {counts}")?;
            }
        }
        writeln!(f, "{}", self.counts)
    }
}

fn write_printed(f: &mut fmt::Formatter<'_>, case: &CaseReport) -> fmt::Result {
    let Some(printed) = &case.printed else {
        return Ok(());
    };
    writeln!(f, "{} on {}: {} prints:", case.file, case.device, case.name)?;
    printed.lines().try_for_each(|line| writeln!(f, "  {line}"))
}

/// Prints consecutive cases with the same reason, such as a compile error, as one line.
fn write_alike(f: &mut fmt::Formatter<'_>, alike: &[CaseReport]) -> fmt::Result {
    let CaseReport {
        file,
        device,
        status,
        outcome,
        reason,
        ..
    } = &alike[0];
    let (colour, label) = match status {
        Status::Failed => (AnsiColor::Red, "FAIL"),
        Status::Skipped => (AnsiColor::Yellow, "SKIP"),
        Status::Passed if reason.is_some() => (AnsiColor::Yellow, "NOTE"),
        Status::Passed => return Ok(()),
    };
    let (style, reason) = (
        styled(f, colour.on_default().bold()),
        reason.as_deref().unwrap_or_default(),
    );
    let mut line = |what: &str| {
        writeln!(
            f,
            "{style}{label}{style:#} {file} on {device}: {what}: {reason}"
        )
    };
    if alike.len() > 1 && !matches!(outcome, Outcome::WrongResult | Outcome::RunFailed) {
        line(&format!("{} cases", alike.len()))
    } else {
        alike.iter().try_for_each(|case| line(&case.name))
    }
}
