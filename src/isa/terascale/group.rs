//! The groups of an ALU clause: up to five instructions that issue together, and their literals.

use core::ops::Range;

use smallvec::SmallVec;

use crate::description::device::Encoding;
pub(crate) use crate::isa::generated::terascale::CLAUSE_SLOTS;
use crate::isa::generated::terascale::{Slots, SourceKind, WordField, WordFormat};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::operand::{AluSource, RegisterChannel};
use crate::isa::terascale::tables::{Limits, Section};

/// The size of an ALU instruction, and of a pair of literals.
pub(crate) const SLOT_SIZE: usize = Section::Alu.instruction_size();

/// The letters of the slots. The first four are those of the channels too.
pub(crate) const SLOT_NAMES: [char; 5] = ['x', 'y', 'z', 'w', 't'];
pub(crate) const TRANS: u8 = 4;

/// An instruction in a group.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub instruction: Instruction,
    pub offset: usize,
    pub slot: u8,
}

impl Member {
    /// The array that it writes at an index in `AR`.
    pub fn indexed_write(&self) -> Option<RegisterChannel> {
        let written = self.instruction.destination();
        written.filter(|it| it.relative && self.instruction.indexes_by_address())
    }

    /// The registers that it reads without an index. Given the group before, those count too that
    /// it reads as `PV` or `PS`.
    pub fn direct_reads(&self, previous: Option<&Group>) -> impl Iterator<Item = RegisterChannel> {
        let registers = self.instruction.sources().filter_map(move |source| {
            let forwarded = || previous?.in_slot(forwarded_slot(source)?)?.destination();
            source.register().or_else(forwarded)
        });
        registers.filter(|it| !it.relative)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Group {
    /// The bytes of its instructions. Those that are unknown have no member.
    pub instructions: Range<usize>,
    pub members: SmallVec<[Member; 5]>,
    /// None, two or four, which follow the instructions.
    pub literals: SmallVec<[u32; 4]>,
    /// Whether it has an instruction marked `LAST`, and all the literals that it names.
    pub is_complete: bool,
}

impl Group {
    /// Adds an instruction. Its slot is that of its destination's channel, or the trans slot if
    /// only that will do, or if that channel or a later one is taken.
    pub fn push(&mut self, instruction: Instruction, offset: usize) {
        self.push_as(instruction.encoding(), instruction, offset);
    }

    /// The same, with the slots that the instruction has in `encoding`.
    pub fn push_as(&mut self, encoding: Encoding, instruction: Instruction, offset: usize) {
        let channel = instruction.get(WordField::DstChan) as u8;
        let taken = || self.members.iter().any(|it| it.slot >= channel);
        let slot = match instruction.row().slots(encoding) {
            Slots::Trans => TRANS,
            Slots::Any if Limits::of(encoding).has_trans && taken() => TRANS,
            _ => channel,
        };
        self.members.push(Member {
            instruction,
            offset,
            slot,
        });
    }

    pub fn end(&self) -> usize {
        self.instructions.end + 4 * self.literals.len()
    }

    /// The clause slots that it takes.
    #[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
    pub fn length(&self) -> usize {
        self.members.len() + self.literals.len() / 2
    }

    pub fn has_unknown(&self) -> bool {
        self.members.len() * SLOT_SIZE != self.instructions.len()
    }

    pub fn each(&self) -> impl Iterator<Item = &Instruction> {
        self.members.iter().map(|member| &member.instruction)
    }

    pub fn in_slot(&self, slot: u8) -> Option<&Instruction> {
        let member = self.members.iter().find(|member| member.slot == slot)?;
        Some(&member.instruction)
    }

    /// The first member that does not come after the one before it, in the order x, y, z, w, t.
    pub fn misplaced(&self) -> Option<&Member> {
        let mut pairs = self.members.windows(2);
        pairs.find(|it| it[0].slot >= it[1].slot).map(|it| &it[1])
    }

    /// The first member that spans several slots, and one of them that holds something else.
    pub fn missing_part(&self) -> Option<(&Member, u8)> {
        self.members.iter().find_map(|member| {
            let instruction = &member.instruction;
            let mut needed = match instruction.row().slots(instruction.encoding()) {
                Slots::Pair => member.slot & !1..(member.slot & !1) + 2,
                Slots::Three => 0..3,
                Slots::Four => 0..4,
                _ => return None,
            };
            let opcode = |slot| self.in_slot(slot).map(|it| it.opcode());
            let slot = needed.find(|&slot| opcode(slot) != Some(instruction.opcode()))?;
            Some((member, slot))
        })
    }

    /// How many literals must follow. The hardware counts even a source that is not used.
    pub fn literals_named(&self) -> usize {
        let needs = |source: AluSource| match source.kind() {
            Some(SourceKind::Literal) if source.channel >= 2 => 4,
            Some(SourceKind::Literal | SourceKind::Direct) => 2,
            _ => 0,
        };
        let most = |it: &Instruction| (0..3).fold(0, |most, n| most.max(needs(it.source(n))));
        self.each().map(most).max().unwrap_or(0)
    }

    /// What the group takes from the queues of local memory: whether it reads each, and pops.
    pub fn queue_reads(&self) -> ([bool; 2], bool) {
        let (mut reads, mut pops) = ([false; 2], false);
        for row in self
            .each()
            .flat_map(|it| it.sources())
            .filter_map(|it| it.row)
        {
            if matches!(row.kind, SourceKind::Queue | SourceKind::QueuePop) {
                reads[row.value as usize] = true;
                pops |= row.kind == SourceKind::QueuePop;
            }
        }
        (reads, pops)
    }

    /// How many values wait in each queue after the group, given how many did before.
    pub fn queued_after(&self, before: [u32; 2]) -> [u32; 2] {
        let pops = u32::from(before != [0; 2] && self.queue_reads().1);
        [0, 1].map(|queue| {
            let added = self.each().filter(|it| it.row().queued > queue).count();
            before[usize::from(queue)].saturating_sub(pops) + added as u32
        })
    }
}

/// The slot of the previous group whose result a source reads as `PV` or `PS`.
pub(crate) fn forwarded_slot(source: AluSource) -> Option<u8> {
    match source.kind()? {
        SourceKind::PreviousVector => Some(source.channel),
        SourceKind::PreviousScalar => Some(TRANS),
        _ => None,
    }
}

/// The groups in some bytes of `code`, which must be whole slots.
pub(crate) fn groups(
    encoding: Encoding,
    code: &[u8],
    bytes: Range<usize>,
) -> impl Iterator<Item = Group> {
    let (code, mut next) = (&code[..bytes.end], bytes.start);
    core::iter::from_fn(move || {
        let group = (next < code.len()).then(|| group_at(encoding, code, next))?;
        next = group.end();
        Some(group)
    })
}

fn group_at(encoding: Encoding, code: &[u8], start: usize) -> Group {
    let last = WordFormat::Op2.bits(encoding, WordField::Last);
    let mut group = Group {
        instructions: start..start,
        ..Group::default()
    };
    let slots = code[start..].as_chunks::<SLOT_SIZE>().0;
    for bytes in slots.iter().take(SLOT_NAMES.len()) {
        if let Some(instruction) = Instruction::decode(encoding, Section::Alu, bytes) {
            group.push(instruction, group.instructions.end);
        }
        group.instructions.end += SLOT_SIZE;
        if last.get(u64::from_le_bytes(*bytes)) != 0 {
            let named = group.literals_named();
            let words = code[group.instructions.end..].as_chunks().0.iter();
            group
                .literals
                .extend(words.take(named).map(|it| u32::from_le_bytes(*it)));
            group.is_complete = group.literals.len() == named;
            break;
        }
    }
    group
}
