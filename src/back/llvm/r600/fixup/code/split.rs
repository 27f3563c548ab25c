//! Splits ALU clauses. On Cayman LLVM does not count the literals of an instruction that fills a group, and
//! so overfills clauses. It also merges clauses that it had ended at a barrier. A clause is split only
//! where no clause-local state is live.

use alloc::vec;
use alloc::vec::Vec;

use super::ControlStep;
use super::regroup::{has_same_slots, pack, without_forwarding};
use crate::isa::generated::terascale::{Opcode, OpcodeRole, WordField};
use crate::isa::terascale::group::{CLAUSE_SLOTS, Group};
use crate::isa::terascale::instruction::Instruction;

/// Valid clauses that do what `control` does with `groups`. The last keeps the opcode, since only it may
/// change the execution mask.
pub(super) fn cut<'a>(control: Instruction, groups: Vec<Group>) -> Option<Vec<ControlStep<'a>>> {
    let (may_begin, mut steps, mut start) = (may_begin_clause(&groups), Vec::new(), 0);
    for at in 1..groups.len() {
        let mut earlier = groups[start..at].iter().flat_map(Group::each);
        if groups[at - 1].is_barrier()
            || groups[at].is_barrier() && earlier.any(Instruction::conflicts_with_barrier)
        {
            may_begin[at].then_some(())?;
            steps.extend(fit(
                control.with_opcode(Opcode::Alu)?,
                groups[start..at].into(),
            )?);
            start = at;
        }
    }
    steps.extend(fit(control, groups[start..].into())?);
    Some(steps)
}

/// As [`cut`], for the limit of 128 slots alone.
fn fit<'a>(control: Instruction, groups: Vec<Group>) -> Option<Vec<ControlStep<'a>>> {
    if groups.iter().map(Group::length).sum::<usize>() <= CLAUSE_SLOTS {
        return Some(vec![ControlStep::Alu(control, groups)]);
    }
    let may_begin = may_begin_clause(&groups);
    let (mut steps, mut start) = (Vec::new(), 0);
    let mut first = groups.first()?.clone();
    loop {
        let mut slots = 0;
        let fitting = groups[start..].iter().take_while(|group| {
            slots += group.length();
            slots <= CLAUSE_SLOTS
        });
        let most = start + fitting.count();
        let clause = |end: usize| [&[first], &groups[start + 1..end]].concat();
        if most == groups.len() {
            steps.push(ControlStep::Alu(control, clause(most)));
            return Some(steps);
        }
        let mut cuts = (start + 1..=most).rev().filter(|&at| may_begin[at]);
        let (cut, next) = cuts.find_map(|at| {
            let group = &groups[at];
            let alone = pack(group, &without_forwarding(group, Some(&groups[at - 1]))?)?;
            has_same_slots(&alone, group).then_some((at, alone))
        })?;
        steps.push(ControlStep::Alu(
            control.with_opcode(Opcode::Alu)?,
            clause(cut),
        ));
        (start, first) = (cut, next);
    }
}

/// For each group, whether it depends on earlier groups of the clause only through `PV` and `PS`.
fn may_begin_clause(groups: &[Group]) -> Vec<bool> {
    let (mut queued, mut has_effect) = ([0; 2], false);
    let mut free = Vec::with_capacity(groups.len());
    for group in groups {
        free.push(queued == [0; 2] && !has_effect);
        queued = group.queued_after(queued);
        // These take effect, or expire, when the clause ends.
        has_effect |= group.each().any(|it| {
            it.is_set(WordField::UpdateExecMask)
                || it.role() == OpcodeRole::Kill
                || it.opcode() == Opcode::SetMode
        });
    }
    let (mut needs_address, mut needs_predicate) = (false, false);
    for (group, free) in groups.iter().zip(&mut free).rev() {
        needs_address &= !group.each().any(|it| it.loads_address());
        needs_address |= group.each().any(|it| it.reads_address());
        needs_predicate &= !group.each().any(|it| it.is_set(WordField::UpdatePred));
        needs_predicate |= group.each().any(|it| it.is_set(WordField::PredSel));
        *free &= !needs_address && !needs_predicate;
    }
    free
}
