//! R600 to Cayman.
//!
//! - `round_trip`: each instruction, through the decoder and the encoder.
//! - `listing`: disassembly of sound and damaged code.
//! - `assembler`, `view`: the same, assembled again and as types.
//! - `rules`: a program from `builder` that breaks each rule of the verifier.
//! - `llc`: disassembly, compared with LLVM's listings.
//! - `compiled`: the compiler's output, through the verifier and that comparison.

mod assembler;
mod builder;
#[cfg(all(feature = "_llvm", feature = "cli"))]
mod compiled;
mod listing;
mod llc;
mod round_trip;
mod rules;
mod view;

use std::convert::Infallible;

use radeon_target::Subtarget;
use radeon_target::isa::{InstructionSet, LineKind};

/// A chip of each generation, with all its instructions.
const CHIPS: [&str; 4] = ["rv670", "rv770", "cypress", "cayman"];

pub fn set_of(chip: &str) -> InstructionSet {
    Subtarget::new(chip, "").unwrap().instruction_set()
}

#[derive(Debug)]
pub struct ListedLine {
    pub kind: LineKind,
    offset: usize,
    pub text: String,
    group: Option<u32>,
    pub slot: Option<char>,
}

/// The listing, which must show each byte once.
pub fn lines(set: InstructionSet, code: &[u8]) -> Vec<ListedLine> {
    let (mut lines, mut end) = (Vec::new(), 0);
    let Ok(()) = set.disassemble(code, |line| {
        assert_eq!(line.offset(), end, "{line:?}");
        end += line.bytes().len();
        lines.push(ListedLine {
            kind: line.kind(),
            offset: line.offset(),
            text: line.text().to_owned(),
            group: line.group(),
            slot: line.slot(),
        });
        Ok::<_, Infallible>(())
    });
    assert_eq!(end, code.len());
    lines
}
