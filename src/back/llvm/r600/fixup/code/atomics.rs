//! LLVM emits global atomics with the opcodes that write their result to a return buffer, though the result
//! is never used. Clover binds no such buffer.

use alloc::vec;
use alloc::vec::Vec;

use super::ControlStep;
use crate::isa::generated::terascale::{Opcode, WITHOUT_RETURN, WordField};
use crate::isa::terascale::group::Group;
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::tables::Limits;

/// Where LLVM puts the comparand of a compare-and-swap on every chip: in W.
const LLVM_COMPARAND_CHANNEL: u32 = 3;

/// The replacement for an instruction, if it is a returning atomic.
pub(super) fn without_return<'a>(atomic: Instruction) -> Option<Vec<ControlStep<'a>>> {
    let (encoding, operation) = (atomic.encoding(), atomic.rat_operation()?);
    let &(_, plain) = WITHOUT_RETURN.iter().find(|it| it.0 == operation)?;
    let mut atomic = atomic.with(WordField::RatInst, plain.row().number(encoding)?);
    if operation == Opcode::RatXchgRtn {
        // An exchange that returns nothing is a store of one word.
        atomic = atomic.with(WordField::CompMask, 1u8);
    }
    let channel = Limits::of(encoding).comparand_channel;
    if plain != Opcode::RatCmpxchgInt || channel == LLVM_COMPARAND_CHANNEL {
        return Some(vec![ControlStep::Plain(atomic)]);
    }
    // LLVM treats the atomic as clobbering its whole register, so no channel of it is live.
    let register = atomic.get(WordField::RwGpr);
    let copy = Instruction::blank(encoding, Opcode::Mov)?
        .with(WordField::Src0Sel, register)
        .with(WordField::Src0Chan, LLVM_COMPARAND_CHANNEL)
        .with(WordField::DstGpr, register)
        .with(WordField::DstChan, channel)
        .with(WordField::WriteMask, true);
    let control = Instruction::blank(encoding, Opcode::Alu)?.with(WordField::Barrier, true);
    let copy = ControlStep::Alu(control, vec![Group::default().with_instructions([copy])]);
    Some(vec![copy, ControlStep::Plain(atomic)])
}
