//! LLVM never waits for a write to global memory, which a kernel must do before it reads that memory
//! (Evergreen manual, page 39).

use alloc::vec;
use alloc::vec::Vec;

use super::ControlStep;
use crate::isa::generated::terascale::{Opcode, WordField};
use crate::isa::terascale::instruction::Instruction;

/// The bit of `TYPE` that asks for an acknowledgement.
const ACKNOWLEDGED: u32 = 2;

/// The step, followed by a wait if it is a write that does not end the program.
pub(super) fn with_wait(step: ControlStep<'_>) -> Vec<ControlStep<'_>> {
    let pair = |write: Instruction| {
        write
            .rat_operation()
            .filter(|_| !write.is_set(WordField::EndOfProgram))?;
        let wait = Instruction::blank(write.encoding(), Opcode::WaitAck)?;
        let kind = write.get(WordField::Type) | ACKNOWLEDGED;
        let write = write
            .with(WordField::Type, kind)
            .with(WordField::Mark, true);
        Some([write, wait.with(WordField::Barrier, true)])
    };
    match step {
        ControlStep::Plain(write) => {
            pair(write).map_or(vec![step], |it| it.map(ControlStep::Plain).into())
        }
        other => vec![other],
    }
}
