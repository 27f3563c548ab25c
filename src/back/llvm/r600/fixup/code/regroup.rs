//! Repacking of LLVM's groups that preserves their semantics.
//!
//! LLVM packs instructions in order, and only where none needs another's result. So running a group's
//! members one after another is equivalent. It uses `PV` or `PS` only in place of a register that the
//! previous group has written, so the register can be substituted back.

use alloc::vec::Vec;

use crate::description::device::Encoding;
use crate::isa::generated::terascale::{Slots, SourceKind, WordField};
use crate::isa::terascale::group::{Group, Member, forwarded_slot};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::operand::{AluSource, SOURCE_FIELDS};
use crate::isa::terascale::ports::{Ports, swizzles};

impl Group {
    /// A group of other instructions, with as many of this group's literals as they use.
    pub(super) fn with_instructions(
        &self,
        instructions: impl IntoIterator<Item = Instruction>,
    ) -> Self {
        let mut group = Self {
            members: Default::default(),
            ..self.clone()
        };
        instructions.into_iter().for_each(|it| group.push(it, 0));
        group.literals.truncate(group.literals_named());
        group
    }

    /// The group with its members in the slots that LLVM intended. LLVM treats R600 as R700, where a shift
    /// need not go in the trans slot.
    pub(super) fn into_intended_slots(mut self) -> Self {
        for member in core::mem::take(&mut self.members) {
            let encoding = match member.instruction.encoding() {
                Encoding::R600 => Encoding::R700,
                encoding => encoding,
            };
            self.push_as(encoding, member.instruction, member.offset);
        }
        self
    }

    /// Whether the chip assigns each member the slot that it has here.
    pub(super) fn has_intended_slots(&self) -> bool {
        has_same_slots(self, &self.with_instructions(self.each().copied()))
    }
}

/// The members of a group with registers in place of `PV` and `PS`.
pub(super) fn without_forwarding(
    group: &Group,
    previous: Option<&Group>,
) -> Option<Vec<Instruction>> {
    let resolve = |&(mut instruction): &Instruction| {
        for (n, fields) in SOURCE_FIELDS
            .iter()
            .enumerate()
            .take(instruction.row().sources().len())
        {
            let Some(slot) = forwarded_slot(instruction.source(n)) else {
                continue;
            };
            let previous = previous?;
            let producer = previous.in_slot(slot)?;
            // A dot product is in PV.x, whichever of its four parts writes it.
            let spans = producer.row().slots(producer.encoding()) == Slots::Four;
            let mut parts = previous
                .each()
                .filter(|it| spans && it.opcode() == producer.opcode());
            let written = producer
                .destination()
                .or_else(|| parts.find_map(|it| it.destination()));
            let written = written.filter(|it| !it.relative)?;
            instruction = instruction
                .with(fields.select, written.number)
                .with(fields.channel, written.channel);
        }
        Some(instruction)
    };
    group.each().map(resolve).collect()
}

/// Packs these instructions into one group, if some bank swizzles satisfy the read ports.
pub(super) fn pack(original: &Group, instructions: &[Instruction]) -> Option<Group> {
    let mut group = original.with_instructions(instructions.iter().copied());
    (group.misplaced().is_none() && choose_swizzles(&mut group.members, &Ports::default()))
        .then_some(group)
}

fn choose_swizzles(members: &mut [Member], taken: &Ports) -> bool {
    let Some((member, rest)) = members.split_first_mut() else {
        return true;
    };
    // An operand from local memory is read in a fixed cycle.
    use SourceKind::{Direct, Parameter, Queue, QueuePop};
    let is_local = |it: AluSource| matches!(it.kind(), Some(Direct | Parameter | Queue | QueuePop));
    let is_fixed = member.instruction.sources().any(is_local);
    let others = if is_fixed {
        0
    } else {
        swizzles(member.slot).len() as u32
    };
    let present = member.instruction.get(WordField::BankSwizzle);
    let mut candidates = [present]
        .into_iter()
        .chain((0..others).filter(|&it| it != present));
    candidates.any(|swizzle| {
        member.instruction = member.instruction.with(WordField::BankSwizzle, swizzle);
        let mut ports = *taken;
        ports.reserve(member).is_ok() && choose_swizzles(rest, &ports)
    })
}

/// Whether the next group finds the same results in `PV` and `PS` after either.
pub(super) fn has_same_slots(one: &Group, other: &Group) -> bool {
    let slot = |member: &Member| member.slot;
    one.members
        .iter()
        .map(slot)
        .eq(other.members.iter().map(slot))
}
