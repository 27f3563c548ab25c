//! Groups and their instructions.

use alloc::vec::Vec;

use crate::isa::generated::terascale::{SourceKind, WordField, WordFormat};
use crate::isa::terascale::group::{self, SLOT_NAMES, TRANS};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::operand::{AluSource, SOURCE_FIELDS};
use crate::isa::terascale::packing::{Literals, PackError, Unpacked, pack};
use crate::isa::terascale::view::Error;
use crate::isa::terascale::view::operand::{Channel, Destination, Operand, Source};

/// The unit that executes an instruction of a group. `T` is the trans unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Slot {
    X,
    Y,
    Z,
    W,
    T,
}

impl Slot {
    /// Its letter in a listing.
    pub fn letter(self) -> char {
        SLOT_NAMES[self as usize]
    }
}

/// The instructions that issue together. They all read before any writes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Group {
    instructions: Vec<AluInstruction>,
    /// The literals as they were decoded, which stay while they serve.
    literals: Literals,
    is_changed: bool,
}

/// An instruction in a slot, with the values of its literals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AluInstruction {
    slot: Slot,
    instruction: Instruction,
    literals: [u32; 3],
}

impl Group {
    /// Encoding orders the instructions by slot, places their literals, and changes bank swizzles
    /// if they conflict.
    pub fn new(instructions: Vec<AluInstruction>) -> Self {
        Self {
            instructions,
            literals: Literals::new(),
            is_changed: true,
        }
    }

    /// Its instructions.
    pub fn instructions(&self) -> &[AluInstruction] {
        &self.instructions
    }

    /// Its instructions, to change. It is then encoded as a [`new`](Self::new) group is.
    pub fn instructions_mut(&mut self) -> &mut Vec<AluInstruction> {
        self.is_changed = true;
        &mut self.instructions
    }

    pub(super) fn decode(group: group::Group) -> Result<Self, Error> {
        if !group.is_complete || group.has_unknown() || group.misplaced().is_some() {
            let start = group.instructions.start;
            return Err(Error::new(format_args!(
                "the group at {start:#x} is incomplete, or has an unknown or misplaced instruction"
            )));
        }
        let value = |source: AluSource| {
            let value = group.literals.get(usize::from(source.channel));
            value
                .filter(|_| source.kind() == Some(SourceKind::Literal))
                .map_or(0, |it| *it)
        };
        let instructions = group.members.iter().map(|member| AluInstruction {
            slot: [Slot::X, Slot::Y, Slot::Z, Slot::W, Slot::T][usize::from(member.slot)],
            instruction: member.instruction,
            literals: [0, 1, 2].map(|n| value(member.instruction.source(n))),
        });
        Ok(Self {
            instructions: instructions.collect(),
            literals: group.literals,
            is_changed: false,
        })
    }

    pub(super) fn encode(&self, bytes: &mut Vec<u8>) -> Result<(), Error> {
        let mut members: Vec<_> = self
            .instructions
            .iter()
            .map(|it| it.unpacked(self.is_changed))
            .collect();
        members.sort_by_key(|it| it.slot);
        // `LDS_DIRECT` takes its address from the literals, which must then stay.
        let mut sources = members.iter().flat_map(|it| it.instruction.sources());
        let may_move = !sources.any(|it| it.kind() == Some(SourceKind::Direct));
        let packed = pack(&members, Some(&self.literals)).or_else(|error| match may_move {
            true => pack(&members, None),
            false => Err(error),
        });
        let explain = |PackError(index, fault)| {
            Error::new(format_args!("`{}`: {fault}", members[index].instruction))
        };
        packed.map_err(explain)?.append_to(bytes);
        Ok(())
    }
}

impl AluInstruction {
    /// Puts an instruction in a slot. The chip derives the slot from the destination's channel and
    /// the rest of the group, so [`Program::encode`](super::Program::encode) checks it.
    pub fn new(slot: Slot, instruction: Instruction) -> Self {
        let channel = (slot as u8 % TRANS).into();
        let placed = instruction.try_with(WordField::DstChan, channel);
        Self {
            slot,
            instruction: placed.filter(|_| slot != Slot::T).unwrap_or(instruction),
            literals: [0; 3],
        }
    }

    /// Its slot.
    pub fn slot(&self) -> Slot {
        self.slot
    }

    /// Its opcode and fields.
    pub fn instruction(&self) -> Instruction {
        self.instruction
    }

    /// Changes a field that is no operand, such as `CLAMP`.
    ///
    /// # Errors
    ///
    /// If it has no such field, or the value does not fit.
    pub fn set_field(&mut self, name: &str, value: u32) -> Result<(), Error> {
        self.change(
            self.instruction.with_field(name, value),
            format_args!("{name}({value})"),
        )
    }

    /// The register that it writes, if it writes one.
    pub fn destination(&self) -> Option<Destination> {
        self.instruction.destination().map(|it| Destination {
            register: it.number,
            channel: Channel::of(it.channel),
            is_relative: it.relative,
        })
    }

    /// Changes or masks its destination. In a vector slot, it moves to that of the channel.
    ///
    /// # Errors
    ///
    /// If it cannot write that register, or cannot do without one.
    pub fn set_destination(&mut self, destination: Option<Destination>) -> Result<(), Error> {
        let old = self.instruction;
        let changed = match destination {
            Some(it) => with_all(
                old,
                [
                    (WordField::DstGpr, it.register.into()),
                    (WordField::DstChan, it.channel as u32),
                    (WordField::DstRel, it.is_relative.into()),
                    (WordField::WriteMask, old.has(WordField::WriteMask).into()),
                ],
            )
            .filter(|it| it.destination().is_some()),
            None => old
                .try_with(WordField::WriteMask, 0)
                .filter(|it| it.format() != WordFormat::Op3),
        };
        self.change(changed, format_args!("{destination:?}"))?;
        if let Some(it) = destination.filter(|_| self.slot != Slot::T) {
            self.slot = [Slot::X, Slot::Y, Slot::Z, Slot::W][it.channel as usize];
        }
        Ok(())
    }

    /// The sources that it uses.
    pub fn sources(&self) -> impl Iterator<Item = Source> {
        let sources = self
            .instruction
            .sources()
            .zip(&SOURCE_FIELDS)
            .zip(self.literals);
        sources.map(|((source, fields), literal)| Source {
            operand: Operand::of(source, Some(literal)),
            is_negated: self.instruction.is_set(fields.negate),
            is_absolute: fields
                .absolute
                .is_some_and(|it| self.instruction.is_set(it)),
            is_relative: source.relative,
        })
    }

    /// Changes the source with this index.
    ///
    /// # Errors
    ///
    /// If it has no such source, or cannot take that operand or modifier.
    pub fn set_source(&mut self, index: usize, source: Source) -> Result<(), Error> {
        let old = self.instruction;
        let fields = SOURCE_FIELDS[..old.row().sources().len()].get(index);
        let changed = fields.and_then(|fields| {
            let (select, channel) = source.operand.fields(old.encoding())?;
            let changed = with_all(
                old,
                [
                    (fields.select, select.into()),
                    (fields.channel, channel.into()),
                    (fields.negate, source.is_negated.into()),
                    (fields.relative, source.is_relative.into()),
                ],
            )?;
            match fields.absolute {
                Some(field) => changed.try_with(field, source.is_absolute.into()),
                None => Some(changed).filter(|_| !source.is_absolute),
            }
        });
        self.change(changed, format_args!("{source:?} as source {index}"))?;
        self.literals[index] = if let Operand::Literal(bits) = source.operand {
            bits
        } else {
            0
        };
        Ok(())
    }

    fn change(
        &mut self,
        changed: Option<Instruction>,
        what: core::fmt::Arguments,
    ) -> Result<(), Error> {
        let name = self.instruction.row().name();
        self.instruction =
            changed.ok_or_else(|| Error::new(format_args!("{name} cannot take {what}")))?;
        Ok(())
    }

    fn unpacked(&self, is_changed: bool) -> Unpacked {
        let mut literals = [None; 3];
        for (literal, source) in literals.iter_mut().zip(self.sources()) {
            if let Operand::Literal(bits) = source.operand {
                *literal = Some(bits);
            }
        }
        Unpacked {
            instruction: self.instruction,
            slot: Some(self.slot as u8),
            literals,
            keeps_swizzle: !is_changed,
        }
    }
}

fn with_all(instruction: Instruction, values: [(WordField, u32); 4]) -> Option<Instruction> {
    values
        .into_iter()
        .try_fold(instruction, |it, (field, value)| it.try_with(field, value))
}
