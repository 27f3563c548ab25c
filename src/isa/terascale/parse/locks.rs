//! Chooses the windows of the constant cache for sources that are written as `CB0[5]`.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use crate::isa::assembler::error::{Result, fail};
use crate::isa::generated::terascale::SourceKind;
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::operand::{CACHE_LINE, LOCK_LOOP_INDEX, SOURCE_FIELDS, WINDOW_FIELDS};
use crate::isa::terascale::parse::alu::AluStatement;
use crate::isa::terascale::tables::{Section, SourceRow};

/// The windows that need no `ALU_EXTENDED`.
const WINDOWS: usize = 2;

/// The constants that a clause reads.
#[derive(Default)]
pub(super) struct Constants {
    reads: Vec<ConstantRead>,
    /// The windows that the text names, which are not ours to choose.
    is_named: [bool; WINDOW_FIELDS.len()],
}

struct ConstantRead {
    /// The instruction's offset in the clause, and in the text.
    offset: usize,
    at: usize,
    source: usize,
    buffer: u32,
    index: u32,
}

impl Constants {
    pub fn is_empty(&self) -> bool {
        self.reads.is_empty()
    }

    pub fn note(&mut self, statement: &AluStatement, offset: usize) {
        let at = statement.at;
        for (source, read) in statement.unpacked.instruction.sources().enumerate() {
            match (statement.constants[source], read.row) {
                (Some((buffer, index)), _) => self.reads.push(ConstantRead {
                    offset,
                    at,
                    source,
                    buffer,
                    index,
                }),
                (_, Some(row)) if row.kind == SourceKind::Cache => {
                    self.is_named[row.value as usize] = true
                }
                _ => {}
            }
        }
    }

    /// Adds the windows that `runner` lacks, and points the sources in `clause` at them.
    pub fn lock(&self, runner: &mut Instruction, clause: &mut [u8]) -> Result<()> {
        let mut lines: BTreeSet<_> = (self.reads.iter().filter(|it| it.select(runner).is_none()))
            .map(|it| (it.buffer, it.index / CACHE_LINE))
            .collect();
        for (window, [mode, bank, first]) in WINDOW_FIELDS.into_iter().enumerate().take(WINDOWS) {
            if !self.is_named[window]
                && !runner.is_set(mode)
                && let Some((buffer, line)) = lines.pop_first()
            {
                let count = 1 + u32::from(lines.remove(&(buffer, line + 1)));
                *runner = runner
                    .with(mode, count)
                    .with(bank, buffer)
                    .with(first, line);
            }
        }
        for read in &self.reads {
            let Some(select) = read.select(runner) else {
                fail!(
                    read.at,
                    "the clause's {WINDOWS} windows of {} constants cannot also reach CB{}[{}]; start another clause",
                    2 * CACHE_LINE,
                    read.buffer,
                    read.index
                );
            };
            let bytes = &mut clause[read.offset..];
            let instruction = Instruction::decode(runner.encoding(), Section::Alu, bytes);
            let instruction = instruction.expect("it was encoded there");
            instruction
                .with(SOURCE_FIELDS[read.source].select, select)
                .write_to(bytes);
        }
        Ok(())
    }
}

impl ConstantRead {
    fn select(&self, runner: &Instruction) -> Option<u16> {
        (0..WINDOWS).find_map(|window| {
            let [mode, bank, line] = WINDOW_FIELDS[window].map(|it| runner.get(it));
            let index = self.index.checked_sub(line * CACHE_LINE)?;
            (bank == self.buffer
                && mode != LOCK_LOOP_INDEX
                && index < runner.locked_constants(window))
            .then(|| SourceRow::window(window).first + index as u16)
        })
    }
}
