//! `disassemble`

use std::io::{self, Write};

use schemars::JsonSchema;
use serde::Serialize;
use serde::ser::{SerializeSeq, Serializer};

use super::json::SCHEMA_VERSION;
use super::machine_code::RoutineReport;
use super::program::{ProgramReport, serialize_program};
use crate::description::device::Chip;
use crate::isa::line::Line;
use crate::object::machine_code::{MachineCode, Routine};

/// The output is written in pieces of about this size.
const FLUSH_SIZE: usize = 64 << 10;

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

    /// Writes the same value as [`write_json`](super::write_json), several times as fast, and with
    /// a line of text for each line of the listing. `to` needs no buffer.
    ///
    /// # Errors
    ///
    /// If `to` fails.
    pub fn write_json(&self, mut to: impl Write) -> io::Result<()> {
        self.write_buffered(&mut to)
    }

    fn write_buffered(&self, to: &mut dyn Write) -> io::Result<()> {
        let mut text = Vec::with_capacity(2 * FLUSH_SIZE);
        append(&mut text, "{\n  \"schema_version\": ", SCHEMA_VERSION)?;
        append(&mut text, ",\n  \"chip\": ", self.chip)?;
        append(&mut text, ",\n  \"encoding\": ", self.encoding)?;
        text.extend(b",\n  \"routines\": [");
        for (index, listing) in self.routines.iter().enumerate() {
            let before = if index == 0 { "\n    " } else { ",\n    " };
            append(&mut text, before, &listing.routine)?;
            // Reopen the routine's object.
            text.pop();
            text.extend(b",\"lines\":[");
            let mut is_first = true;
            listing.lines.disassemble(|line| {
                if !std::mem::take(&mut is_first) {
                    text.push(b',');
                }
                append_line(&mut text, line)?;
                if text.len() >= FLUSH_SIZE {
                    to.write_all(&text)?;
                    text.clear();
                }
                Ok::<_, io::Error>(())
            })?;
            text.extend(b"\n    ],\"program\":");
            serialize_program(
                &listing.program,
                &mut serde_json::Serializer::new(&mut text),
            )?;
            text.push(b'}');
        }
        text.extend(b"\n  ]\n}\n");
        to.write_all(&text)
    }
}

#[inline(always)]
fn append(text: &mut Vec<u8>, before: &str, value: impl Serialize) -> serde_json::Result<()> {
    text.extend_from_slice(before.as_bytes());
    serde_json::to_writer(text, &value)
}

/// Appends a `LineReport`. Serde would spend most of its time on the keys.
fn append_line(text: &mut Vec<u8>, line: &Line) -> serde_json::Result<()> {
    append(text, "\n      {\"offset\":", line.offset())?;
    append(text, ",\"size\":", line.bytes().len())?;
    append(text, ",\"kind\":", line.kind().name())?;
    append(text, ",\"text\":", line.text())?;
    text.extend_from_slice(b",\"words\":[");
    for (index, word) in line.words().enumerate() {
        append(text, if index == 0 { "" } else { "," }, word)?;
    }
    append(text, "],\"group\":", line.group())?;
    append(text, ",\"slot\":", line.slot())?;
    text.push(b'}');
    Ok(())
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
