//! The trace of one work-item, which a dispatch can ask for.

use std::fmt;
use std::panic::RefUnwindSafe;

/// Takes each step of a trace.
pub(crate) type TraceSink<'a> = dyn Fn(&TraceStep) + Send + Sync + RefUnwindSafe + 'a;

/// An instruction that one work-item executed. `Display` prints it on a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TraceStep {
    pub(crate) offset: i64,
    pub(crate) instruction: String,
    pub(crate) writes: Vec<(String, u32)>,
}

impl TraceStep {
    /// Its distance in bytes from the kernel's first instruction.
    pub fn offset(&self) -> i64 {
        self.offset
    }

    /// The instruction, as `disassemble` prints it.
    pub fn instruction(&self) -> &str {
        &self.instruction
    }

    /// Each register or word of memory that it wrote for the work-item, with the bits.
    pub fn writes(&self) -> impl Iterator<Item = (&str, u32)> {
        self.writes
            .iter()
            .map(|(place, bits)| (place.as_str(), *bits))
    }
}

impl fmt::Display for TraceStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.offset < 0 { "-" } else { "" };
        let width = if self.writes.is_empty() { 0 } else { 56 };
        write!(
            f,
            "{sign}{:06x}  {:width$}",
            self.offset.unsigned_abs(),
            self.instruction
        )?;
        for (index, (place, bits)) in self.writes().enumerate() {
            write!(
                f,
                "{} {place} = {bits:#010x}",
                if index == 0 { " ;" } else { "," }
            )?;
        }
        Ok(())
    }
}
