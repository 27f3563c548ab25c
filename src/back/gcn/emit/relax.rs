//! Branch relaxation: a branch whose target is out of its reach becomes a jump through `vcc`.
//!
//! It runs after the other passes, since a longer path needs no more waits or wait states.

use super::body::{Body, BodyInst, running_sums, scalar};
use crate::back::ir::error::CodegenError;
use crate::description::device::Encoding;
use crate::isa::gcn::{Instruction, Operand, Special};
use crate::isa::generated::gcn_forms::Op;

/// The operand of a branch at `offset`, if it can reach `target`.
pub(super) fn branch_words(offset: usize, target: usize) -> Option<i16> {
    i16::try_from((target as i64 - offset as i64) / 4 - 1).ok()
}

pub(super) fn run(body: &mut Body) -> Result<(), CodegenError> {
    let is_too_long = |offsets: &[usize], index: usize, inst: &BodyInst| {
        (inst.target).is_some_and(|it| branch_words(offsets[index], offsets[it as usize]).is_none())
    };
    let offsets = body.offsets();
    if !(body.insts.iter().enumerate()).any(|(index, it)| is_too_long(&offsets, index, it)) {
        return Ok(());
    }
    // One round is enough, since it takes every branch to grow.
    let (encoding, jump) = (body.encoding, long_jump(body.encoding, false));
    let growth = 4 + jump.iter().map(Instruction::size).sum::<usize>();
    let size = |it: &BodyInst| it.instruction.size() + it.target.map_or(0, |_| growth);
    let offsets = running_sums(body.insts.iter().map(size));
    let mut is_stuck = false;
    body.rewrite(|index, inst, insts| {
        let Some(target) = inst.target.filter(|_| is_too_long(&offsets, index, &inst)) else {
            return insts.push(inst);
        };
        is_stuck |= inst.note.is_inline;
        let jump = long_jump(encoding, target as usize <= index);
        if inst.falls_through {
            let over = Operand::Branch(growth as i16 / 4 - 1);
            insts.push(inst.companion(inst.instruction.with_branch(1)));
            insts.push(inst.companion(scalar(encoding, Op::SBranch, &[over])));
        }
        insts.extend(jump.map(|it| BodyInst {
            target: (it.form.op == Op::SAddU32).then_some(target),
            ..inst.companion(it)
        }));
    });
    match is_stuck {
        true => Err(CodegenError::Length),
        false => Ok(()),
    }
}

/// Its literal is set to the distance from the end of its first instruction.
fn long_jump(encoding: Encoding, is_backward: bool) -> [Instruction; 4] {
    let [vcc, low, high] = [Special::Vcc, Special::VccLo, Special::VccHi].map(Operand::Special);
    let sign = Operand::Integer(-i8::from(is_backward));
    [
        scalar(encoding, Op::SGetpcB64, &[vcc]),
        scalar(encoding, Op::SAddU32, &[low, low, Operand::Literal(0)]),
        scalar(encoding, Op::SAddcU32, &[high, high, sign]),
        scalar(encoding, Op::SSetpcB64, &[vcc]),
    ]
}
