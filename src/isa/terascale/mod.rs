//! The instructions of R600, R700, Evergreen and Cayman.
//!
//! A program is control flow, followed by the ALU and fetch clauses that it runs. The same bits mean
//! different things in each [`Section`]. The back ends, the disassembler and the simulator all share
//! this one description of the encodings.
//!
//! - `tables`: the rows generated from `td/`, and look-up tables over them.
//! - `instruction`: decodes, builds and encodes one instruction.
//! - `operand`: reads its fields as operands.
//! - `program`: finds a program's clauses.
//! - `group`: instruction groups, the VLIW bundles of an ALU clause.
//! - `ports`: read ports and bank swizzles.
//! - `arrays`: infers which registers an index can reach.
//! - `errata`: the forms to avoid.
//! - `print` and `listing`: the disassembler.
//! - `parse`, `packing`: the assembler, and the choice of a group's literals and bank swizzles.
//! - [`view`]: a whole program as types that can be changed and encoded again.
//! - `verify`: the machine code verifier.
//!
//! ```
//! use radeon_target::Encoding;
//! use radeon_target::isa::terascale::{Instruction, Section};
//!
//! let bytes = [0x01, 0x00, 0x00, 0x80, 0x90, 0x0c, 0x40, 0x20];
//! let copy = Instruction::decode(Encoding::Evergreen, Section::Alu, &bytes).unwrap();
//! assert_eq!(copy.to_string(), "MOV R2.y, R1.x LAST");
//! assert!(copy.encode().eq(bytes));
//!
//! let negation = copy.with_field("SRC0_NEG", 1).unwrap();
//! assert_eq!(negation.to_string(), "MOV R2.y, -R1.x LAST");
//! ```

pub(crate) mod arrays;
pub(crate) mod errata;
pub(crate) mod group;
pub(crate) mod instruction;
mod listing;
pub(crate) mod operand;
mod packing;
pub(crate) mod parse;
pub(crate) mod ports;
mod print;
pub(crate) mod program;
pub(crate) mod tables;
mod verify;
pub mod view;

use core::ops::ControlFlow;

pub use instruction::Instruction;
pub use tables::Section;

use crate::description::device::{Capabilities, Chip};
use crate::description::subtarget::Subtarget;
use crate::isa::catalog::InstructionInfo;
use crate::isa::finding::{Findings, StatedResources};
use crate::isa::generated::terascale::OPCODES;
use crate::isa::line::Lines;

pub(crate) fn has_doubles(chip: Chip) -> bool {
    let hardware = Subtarget::from(chip).hardware();
    hardware.contains(Capabilities::DOUBLE_OPS)
}

pub(crate) fn instructions(chip: Chip) -> impl Iterator<Item = InstructionInfo> {
    let (encoding, has_doubles) = (chip.processor().encoding(), has_doubles(chip));
    let rows = OPCODES
        .iter()
        .filter(move |row| has_doubles || !row.needs_doubles);
    rows.filter_map(move |row| row.info(encoding))
}

pub(crate) fn list(chip: Chip, code: &[u8], lines: &mut Lines) -> ControlFlow<()> {
    listing::list(chip.processor().encoding(), code, lines)
}

pub(crate) fn verify(chip: Chip, code: &[u8], stated: &StatedResources, findings: &mut Findings) {
    for (base, program) in listing::programs(chip.processor().encoding(), code) {
        findings.base = base;
        let mut verifier = verify::ProgramVerifier {
            program: &program,
            stated,
            has_doubles: has_doubles(chip),
            wavefront_size: chip.wavefront_size(),
            findings,
        };
        verifier.run();
    }
}
