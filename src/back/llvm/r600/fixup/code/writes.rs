//! Rewrites LLVM's writes to global memory into the forms on which all sources agree.
//!
//! LLVM's word stores bypass the colour cache, its other writes go through it, and nothing orders the two
//! paths. On Cayman it stores bytes and shorts with `MSKOR`, which the manual reserves. No register is
//! known to be free, so each replacement modifies the write's own registers and then restores them.

use alloc::vec;
use alloc::vec::Vec;

use super::ControlStep;
use crate::isa::generated::terascale::{Opcode, SOURCES, SourceKind, WordField};
use crate::isa::terascale::group::Group;
use crate::isa::terascale::instruction::Instruction;

const X: u32 = 0;
const W: u32 = 3;

/// Replaces a cacheless store with cached stores of single words.
pub(super) fn through_cache<'a>(store: Instruction) -> Option<Vec<ControlStep<'a>>> {
    let (data, index) = (store.get(WordField::RwGpr), store.get(WordField::IndexGpr));
    let channels = store.get(WordField::CompMask).trailing_ones();
    if store.opcode() != Opcode::MemRatCacheless || data == index && channels > 1 {
        return None;
    }
    let word = with_operation(store.with_opcode(Opcode::MemRat)?, Opcode::RatStoreTyped)?;
    let word = word.with(WordField::CompMask, 1u8);
    let advance = |channel, by: i32| {
        let mut inline = SOURCES.iter().filter(|it| it.kind == SourceKind::Inline);
        let step = inline.find(|it| it.value == by.cast_unsigned())?;
        let sum = unary(store, Opcode::AddInt, index, [X, X])?.with(WordField::Src1Sel, step.first);
        let swap = exchange(store, data, channel, [Opcode::Mov; 2])?;
        Some([swap, Group::default().with_instructions([sum])])
    };
    let (mut steps, mut restoring) = (vec![ControlStep::Plain(word)], Vec::new());
    for channel in 1..channels {
        steps.push(clause(store, advance(channel, 1)?.into())?);
        steps.push(ControlStep::Plain(word));
        restoring.splice(..0, advance(channel, -1)?);
    }
    steps.extend(clause(store, restoring).filter(|_| channels > 1));
    Some(steps)
}

/// `MSKOR` as `AND` and `OR`, on a chip that does not have it.
pub(super) fn without_mask<'a>(store: Instruction) -> Option<Vec<ControlStep<'a>>> {
    store.is_reserved_write().then_some(())?;
    let swap = |opcodes| {
        clause(
            store,
            vec![exchange(store, store.get(WordField::RwGpr), W, opcodes)?],
        )
    };
    Some(vec![
        swap([Opcode::NotInt, Opcode::Mov])?,
        ControlStep::Plain(with_operation(store, Opcode::RatAnd)?),
        swap([Opcode::Mov, Opcode::NotInt])?,
        ControlStep::Plain(with_operation(store, Opcode::RatOr)?),
    ])
}

/// Clears `END_OF_PROGRAM`: LLVM follows a write that has it with a second end, which then takes over.
fn with_operation(write: Instruction, operation: Opcode) -> Option<Instruction> {
    let number = operation.row().number(write.encoding())?;
    Some((write.with(WordField::RatInst, number)).with(WordField::EndOfProgram, false))
}

/// Exchanges channel X of a register with another. The first opcode gives the new X.
fn exchange(like: Instruction, register: u32, channel: u32, opcodes: [Opcode; 2]) -> Option<Group> {
    Some(Group::default().with_instructions([
        unary(like, opcodes[0], register, [X, channel])?,
        unary(like, opcodes[1], register, [channel, X])?,
    ]))
}

fn unary(
    like: Instruction,
    opcode: Opcode,
    register: u32,
    [to, from]: [u32; 2],
) -> Option<Instruction> {
    let instruction = Instruction::blank(like.encoding(), opcode)?
        .with(WordField::Src0Sel, register)
        .with(WordField::Src0Chan, from)
        .with(WordField::DstGpr, register)
        .with(WordField::DstChan, to);
    Some(instruction.with(WordField::WriteMask, true))
}

fn clause<'a>(like: Instruction, groups: Vec<Group>) -> Option<ControlStep<'a>> {
    let control = Instruction::blank(like.encoding(), Opcode::Alu)?;
    Some(ControlStep::Alu(
        control.with(WordField::Barrier, true),
        groups,
    ))
}
