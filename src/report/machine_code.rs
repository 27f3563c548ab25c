//! `assemble`, `disassemble` and `verify`

use std::fmt;
use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;
use serde::ser::{SerializeSeq, Serializer};

use super::program::{ProgramReport, serialize_program};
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

/// A disassembly. It is produced during serialisation, and never held in memory as a whole.
#[derive(Serialize, JsonSchema)]
pub struct ListingReport<'a> {
    /// The chip for which the code was read.
    chip: &'static str,
    /// That chip's instruction encoding.
    encoding: &'static str,
    routines: Vec<RoutineListing<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct RoutineListing<'a> {
    #[serde(flatten)]
    routine: RoutineReport<'a>,
    #[serde(serialize_with = "serialize_lines")]
    #[schemars(with = "Vec<LineReport>")]
    lines: &'a Routine<'a>,
    /// On TeraScale, its first program by parts. Null on GCN, and if it does not decode whole.
    #[serde(serialize_with = "serialize_program")]
    #[schemars(with = "Option<ProgramReport>")]
    program: (Chip, &'a [u8]),
}

#[derive(Serialize, JsonSchema)]
struct RoutineReport<'a> {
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

#[derive(Serialize, JsonSchema)]
struct LineReport<'a> {
    /// Bytes from the routine's first instruction.
    offset: usize,
    /// The number of bytes that the line was decoded from.
    size: usize,
    /// `instruction`, `literal`, `data`, `label`, `clause` or `program`.
    kind: &'static str,
    text: &'a str,
    /// Its whole 32-bit words.
    words: &'a [u32],
    /// On TeraScale, the number of an arithmetic instruction's group; otherwise null.
    group: Option<u32>,
    /// On TeraScale, its slot in the group; otherwise null.
    slot: Option<char>,
}

impl<'a> RoutineReport<'a> {
    fn new(routine: &Routine<'a>) -> Self {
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

impl<'a> ListingReport<'a> {
    /// The listing of each routine.
    pub fn new(code: &'a MachineCode<'a>) -> Self {
        let listing = |lines: &'a Routine| RoutineListing {
            program: (code.chip(), lines.code()),
            routine: RoutineReport::new(lines),
            lines,
        };
        Self {
            chip: code.chip().name(),
            encoding: code.chip().processor().encoding().name(),
            routines: code.routines().iter().map(listing).collect(),
        }
    }
}

fn serialize_lines<S: Serializer>(routine: &Routine, serializer: S) -> Result<S::Ok, S::Error> {
    let (mut lines, mut words) = (serializer.serialize_seq(None)?, Vec::new());
    routine.disassemble(|line| {
        words.clear();
        words.extend(line.words());
        lines.serialize_element(&LineReport {
            offset: line.offset(),
            size: line.bytes().len(),
            kind: line.kind().name(),
            text: line.text(),
            words: &words,
            group: line.group(),
            slot: line.slot(),
        })
    })?;
    lines.end()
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
