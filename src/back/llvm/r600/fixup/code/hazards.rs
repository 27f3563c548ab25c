//! Reads that follow an indexed register write too closely. LLVM does not know which registers such a write
//! can reach, and reads them in the next group. That cannot be known here either, so every direct read of
//! the same channel is delayed by two groups.

use alloc::vec::Vec;

use super::regroup::{has_same_slots, pack, without_forwarding};
use crate::isa::generated::terascale::{Opcode, Slots};
use crate::isa::terascale::group::{Group, Member};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::ports::first_conflict;

/// The groups of a clause, with no read too soon after an indexed write. Also repacks a group with a read
/// port conflict, which arises since LLVM counts an indexed register as its base, and one whose slots are
/// not those that LLVM intended.
pub(super) fn separate(groups: &[Group], changed: &mut bool) -> Option<Vec<Group>> {
    let mut output: Vec<Group> = Vec::with_capacity(groups.len());
    let (mut previous, mut can_forward) = (None, true);
    for group in groups {
        let members = &group.members[..];
        let cut = (1..members.len()).find(|&at| is_stale(&members[..at], &members[at..], previous));
        let is_valid =
            cut.is_none() && !follows_too_soon(&output, group) && first_conflict(members).is_none();
        if is_valid && can_forward && group.has_intended_slots() {
            output.push(group.clone());
        } else {
            let instructions = without_forwarding(group, previous)?;
            let (first, second) = instructions.split_at(cut.unwrap_or(0));
            append(&mut output, group, first)?;
            append(&mut output, group, second)?;
            can_forward = has_same_slots(output.last()?, group);
            *changed = true;
        }
        previous = Some(group);
    }
    Some(output)
}

fn is_stale(writers: &[Member], readers: &[Member], previous: Option<&Group>) -> bool {
    writers
        .iter()
        .filter_map(Member::indexed_write)
        .any(|array| {
            let mut reads = readers.iter().flat_map(|it| it.direct_reads(previous));
            reads.any(|read| read.channel == array.channel)
        })
}

fn follows_too_soon(output: &[Group], group: &Group) -> bool {
    output
        .last()
        .is_some_and(|last| is_stale(&last.members, &group.members, None))
}

/// Appends instructions in as few groups as the read ports allow, with a `NOP` before any that must wait.
fn append(output: &mut Vec<Group>, original: &Group, mut rest: &[Instruction]) -> Option<()> {
    let is_single = |it: &Instruction| {
        matches!(
            it.row().slots(it.encoding()),
            Slots::Any | Slots::Vector | Slots::Trans
        )
    };
    while let Some(first) = rest.first() {
        let least = if rest.iter().all(is_single) {
            1
        } else {
            rest.len()
        };
        let group = (least..=rest.len())
            .rev()
            .find_map(|count| pack(original, &rest[..count]))?;
        if follows_too_soon(output, &group) {
            output.push(
                original.with_instructions(Instruction::blank(first.encoding(), Opcode::Nop)),
            );
        }
        rest = &rest[group.members.len()..];
        output.push(group);
    }
    Some(())
}
