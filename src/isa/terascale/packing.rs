//! Completes a group for encoding: its literals, bank swizzles and last instruction. The assembler
//! and [`view`](super::view) share this.

use alloc::vec::Vec;
use core::fmt;

use smallvec::SmallVec;

use crate::isa::generated::terascale::WordField;
use crate::isa::terascale::group::{Group, Member, SLOT_NAMES};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::operand::SOURCE_FIELDS;
use crate::isa::terascale::ports::{Ports, swizzles};

pub(super) type Literals = SmallVec<[u32; 4]>;

/// An instruction that is to join a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Unpacked {
    pub instruction: Instruction,
    /// The slot that it must get, if that matters.
    pub slot: Option<u8>,
    /// The value of each source that is a literal.
    pub literals: [Option<u32>; 3],
    /// Whether its bank swizzle must stay.
    pub keeps_swizzle: bool,
}

/// What is wrong with the instruction at an index.
pub(super) struct PackError(pub usize, pub Fault);

pub(super) enum Fault {
    SlotTaken,
    /// The chip would run it in this other slot.
    Slot(u8),
    TooManyLiterals,
    /// The given literals lack this one.
    Unlisted(u32),
}

/// Packs instructions in the order given. `literals` are used as they are, if given.
pub(super) fn pack(members: &[Unpacked], literals: Option<&[u32]>) -> Result<Group, PackError> {
    let mut group = Group {
        literals: literals.unwrap_or_default().into(),
        ..Group::default()
    };
    for (index, member) in members.iter().enumerate() {
        let placed = place_literals(member, &mut group.literals, literals.is_none());
        let instruction = placed.map_err(|fault| PackError(index, fault))?;
        group.push(
            instruction.with(WordField::Last, index + 1 == members.len()),
            0,
        );
        let slot = group.members[index].slot;
        if group.misplaced().is_some()
            || index > 0 && member.slot.is_some() && member.slot == members[index - 1].slot
        {
            return Err(PackError(index, Fault::SlotTaken));
        } else if member.slot.is_some_and(|it| it != slot) {
            return Err(PackError(index, Fault::Slot(slot)));
        }
    }
    group.literals.resize(group.literals_named(), 0);
    // If there is no way, the swizzles stay and the verifier names the conflict.
    choose_swizzles(&mut group.members, members, Ports::default());
    Ok(group)
}

/// A source keeps its channel if that has its value.
fn place_literals(
    member: &Unpacked,
    pool: &mut Literals,
    may_add: bool,
) -> Result<Instruction, Fault> {
    let mut instruction = member.instruction;
    for (fields, value) in SOURCE_FIELDS.iter().zip(member.literals) {
        let current = pool.get(instruction.get(fields.channel) as usize);
        let Some(value) = value.filter(|it| current != Some(it)) else {
            continue;
        };
        let channel = match pool.iter().position(|&it| it == value) {
            Some(channel) => channel,
            None if !may_add => return Err(Fault::Unlisted(value)),
            None if pool.len() == 4 => return Err(Fault::TooManyLiterals),
            None => {
                pool.push(value);
                pool.len() - 1
            }
        };
        instruction = instruction.with(fields.channel, channel as u8);
    }
    Ok(instruction)
}

/// Tries each member's own swizzle first, so a group without a conflict does not change.
fn choose_swizzles(members: &mut [Member], unpacked: &[Unpacked], ports: Ports) -> bool {
    let Some((first, rest)) = members.split_first_mut() else {
        return true;
    };
    let own = first.instruction.get(WordField::BankSwizzle);
    let others = (0..swizzles(first.slot).len() as u32)
        .filter(|&it| it != own && !unpacked[0].keeps_swizzle);
    core::iter::once(own).chain(others).any(|swizzle| {
        let instruction = first.instruction.with(WordField::BankSwizzle, swizzle);
        let (tried, mut ports) = (
            Member {
                instruction,
                ..*first
            },
            ports,
        );
        let fits = ports.reserve(&tried).is_ok() && choose_swizzles(rest, &unpacked[1..], ports);
        if fits {
            *first = tried;
        }
        fits
    })
}

impl Group {
    pub(super) fn append_to(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.each().flat_map(Instruction::encode));
        bytes.extend(self.literals.iter().flat_map(|it| it.to_le_bytes()));
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::SlotTaken => f.write_str("its slot is taken; start another group"),
            Self::Slot(slot) => write!(
                f,
                "the chip would run it in slot {}, which follows from its opcode, its destination's \
                 channel and the slots before it",
                SLOT_NAMES[usize::from(slot)]
            ),
            Self::TooManyLiterals => f.write_str("a group has at most four literals"),
            Self::Unlisted(value) => {
                write!(
                    f,
                    "the group's `.literal` lacks {value:#x}; change or delete that line"
                )
            }
        }
    }
}
