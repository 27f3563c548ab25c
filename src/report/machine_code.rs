//! `assemble` and `verify`

use std::fmt;
use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use crate::description::device::Chip;
use crate::object::machine_code::{MachineCode, Routine};

/// What `assemble` has written.
#[derive(Serialize, JsonSchema)]
pub struct AssembleReport {
    /// The chip for which the code was assembled.
    chip: &'static str,
    /// `obj`, `raw` or `gsh`.
    format: &'static str,
    output: String,
    /// The output's size in bytes.
    size: usize,
}

impl AssembleReport {
    /// The report on a file of `size` bytes.
    pub fn new(chip: Chip, format: &'static str, output: &Path, size: usize) -> Self {
        Self {
            chip: chip.name(),
            format,
            output: output.to_string_lossy().into(),
            size,
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct RoutineReport<'a> {
    /// Null for raw code, and for a function that has no symbol.
    name: Option<&'a str>,
    /// `kernel`, `shader`, `function`, or `code` for raw code.
    kind: &'static str,
    /// Null for raw code.
    section: Option<&'a str>,
    /// Where its first instruction is in that section.
    section_offset: u64,
    /// Bytes of machine code.
    code_size: usize,
}

impl<'a> RoutineReport<'a> {
    pub(super) fn new(routine: &Routine<'a>) -> Self {
        let (section, offset) = routine.place().unzip();
        Self {
            name: routine.name(),
            kind: routine.kind(),
            section,
            section_offset: offset.unwrap_or(0),
            code_size: routine.code().len(),
        }
    }
}

/// The verifier's findings. `Display` prints a line for each.
#[derive(Serialize, JsonSchema)]
pub struct VerifyReport<'a> {
    /// The chip for which the code was checked.
    chip: &'static str,
    /// Whether there is no finding.
    sound: bool,
    /// What was checked.
    routines: Vec<RoutineReport<'a>>,
    /// At most 100 for each routine and rule.
    findings: Vec<FindingReport<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct FindingReport<'a> {
    /// The name of the kernel or function; null if it has none.
    kernel: Option<&'a str>,
    /// Its index in `routines`.
    routine: usize,
    /// Bytes from its first instruction.
    offset: usize,
    rule: &'static str,
    message: String,
    #[serde(skip)]
    within: &'a Routine<'a>,
}

impl<'a> VerifyReport<'a> {
    /// Verifies each routine.
    pub fn new(code: &'a MachineCode<'a>) -> Self {
        let mut findings = Vec::new();
        for (index, routine) in code.routines().iter().enumerate() {
            findings.extend(routine.verify().iter().map(|finding| FindingReport {
                kernel: routine.name(),
                routine: index,
                offset: finding.offset(),
                rule: finding.rule(),
                message: finding.message().into(),
                within: routine,
            }));
        }
        Self {
            chip: code.chip().name(),
            sound: findings.is_empty(),
            routines: code.routines().iter().map(RoutineReport::new).collect(),
            findings,
        }
    }

    /// How many findings there are.
    pub fn finding_count(&self) -> usize {
        self.findings.len()
    }
}

impl fmt::Display for VerifyReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for it in &self.findings {
            let (within, offset) = (it.within, it.offset);
            writeln!(
                f,
                "{within}, offset {offset:#x}: {} [{}]",
                it.message, it.rule
            )?;
        }
        if self.sound {
            let bytes: usize = self.routines.iter().map(|it| it.code_size).sum();
            writeln!(f, "{bytes} bytes of code for {} break no rule", self.chip)?;
        }
        Ok(())
    }
}
