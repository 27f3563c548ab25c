//! `compile` and `check`

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use super::ObjectReport;
use crate::common::diagnostic::{Diagnostic, Error, ErrorKind};
use crate::common::program::Source;
use crate::description::subtarget::Subtarget;

/// The result of each input on each device.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct BatchReport {
    /// By input, then by device.
    results: Vec<JobReport>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct JobReport {
    input: String,
    device: String,
    status: JobStatus,
    /// The file that was written.
    output: Option<String>,
    /// Why no file was written, though the program compiled.
    write_error: Option<String>,
    diagnostics: Vec<Diagnostic>,
    /// With `--report`.
    report: Option<ObjectReport>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Status")]
enum JobStatus {
    Ok,
    /// Exit code 1.
    Refused,
    /// Exit code 3.
    Fault,
}

impl BatchReport {
    /// Adds a program that compiled. `written` is its output file, if any, or the error in writing
    /// that.
    pub fn add_compiled(
        &mut self,
        source: &Source,
        subtarget: &Subtarget,
        diagnostics: &[Diagnostic],
        written: Result<Option<&Path>, &str>,
        report: Option<ObjectReport>,
    ) {
        self.results.push(JobReport {
            output: written
                .unwrap_or_default()
                .map(|path| path.to_string_lossy().into()),
            write_error: written.err().map(String::from),
            status: written.map_or(JobStatus::Refused, |_| JobStatus::Ok),
            report,
            ..JobReport::new(source, subtarget, diagnostics)
        });
    }

    /// Adds a program that failed to compile.
    pub fn add_failed(&mut self, source: &Source, subtarget: &Subtarget, error: &Error) {
        let mut job = JobReport::new(source, subtarget, error.diagnostics());
        if error.kind() == ErrorKind::Fault {
            job.status = JobStatus::Fault;
        }
        self.results.push(job);
    }
}

impl JobReport {
    fn new(source: &Source, subtarget: &Subtarget, diagnostics: &[Diagnostic]) -> Self {
        JobReport {
            input: source.name(),
            device: subtarget.device_name().into(),
            status: JobStatus::Refused,
            output: None,
            write_error: None,
            diagnostics: diagnostics.to_vec(),
            report: None,
        }
    }
}
