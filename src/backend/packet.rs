//! One group of ALU instructions, filled within its slots, literals and read ports.

use smallvec::SmallVec;

use super::chip::{ChipRules, source_select};
use super::ir::{Datum, GprWord};
use crate::generated::isa::terascale::{
    Opcode, OpcodeRole, Slots, SourceKind, WordField, WordFormat,
};
use crate::isa::terascale::group::{Member, TRANS};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::operand::{CACHE_LINE, SOURCE_FIELDS};
use crate::isa::terascale::ports::{Ports, swizzles};

/// The constants in a window that locks two lines.
pub(super) const WINDOW_CONSTANTS: u32 = 2 * CACHE_LINE;
const MOST_LITERALS: usize = 4;

/// Where an instruction finds a source, or puts its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Site {
    Register(GprWord),
    /// As many registers further on as the address register says.
    Indexed(GprWord),
    /// The oldest result from local memory.
    Queue,
    /// Any datum but a temp.
    Fixed(Datum),
}

impl Site {
    pub fn word(self) -> Option<GprWord> {
        match self {
            Site::Register(word) | Site::Indexed(word) => Some(word),
            Site::Queue | Site::Fixed(_) => None,
        }
    }
}

/// An ALU instruction whose operands have their places.
#[derive(Clone, Debug)]
pub(super) struct PlacedAlu {
    pub opcode: Opcode,
    pub result: Option<Site>,
    /// With whether each is negated, and whether its absolute value is taken.
    pub sources: SmallVec<[(Site, bool, bool); 3]>,
}

impl PlacedAlu {
    pub fn new(opcode: Opcode, result: Option<Site>, sources: &[Site]) -> PlacedAlu {
        PlacedAlu {
            opcode,
            result,
            sources: sources.iter().map(|&it| (it, false, false)).collect(),
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct AluPacket {
    slots: [Option<Instruction>; 5],
    pub literals: SmallVec<[Datum; MOST_LITERALS]>,
    ports: Ports,
    /// A bit for each window on the arguments that it reads.
    pub windows: u8,
    /// Whether it reaches local memory. Mesa then leaves the trans slot idle.
    uses_local: bool,
    /// Whether it leaves something in the queue or the address register for the next group, which
    /// must then be in the same clause.
    pub leads: bool,
    /// Whether nothing may join it.
    pub is_closed: bool,
}

impl AluPacket {
    /// A group of one instruction.
    pub fn of(chip: &ChipRules, instruction: &PlacedAlu) -> AluPacket {
        let mut packet = AluPacket::default();
        let fits = packet.try_add(chip, instruction);
        assert!(fits, "{instruction:?} fits no group");
        packet
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.slots.iter().flatten()
    }

    pub fn is_empty(&self) -> bool {
        self.instructions().next().is_none()
    }

    pub fn is_full(&self, chip: &ChipRules) -> bool {
        let slots = usize::from(TRANS) + usize::from(chip.limits.has_trans);
        self.is_closed || self.instructions().count() == slots
    }

    /// What it takes of a clause.
    pub fn length(&self) -> usize {
        self.instructions().count() + self.literals.len().div_ceil(2)
    }

    pub fn writes(&self, word: GprWord) -> bool {
        let mut written = self.instructions().filter_map(Instruction::destination);
        written.any(|it| (it.number, it.channel) == (word.register, word.channel))
    }

    /// The slots that an instruction with its result in `channel` would take, if they are free.
    pub fn slots_for(
        &self,
        chip: &ChipRules,
        opcode: Opcode,
        channel: u8,
    ) -> Option<std::ops::Range<u8>> {
        let is_free = |slot: u8| self.slots[usize::from(slot)].is_none();
        let slots = match chip.slots(opcode) {
            Slots::Trans => TRANS..TRANS + 1,
            Slots::Any if chip.limits.has_trans && !is_free(channel) => TRANS..TRANS + 1,
            Slots::Three => 0..channel.max(2) + 1,
            Slots::Four => 0..TRANS,
            _ => channel..channel + 1,
        };
        let is_barred = self.is_closed || self.uses_local && slots.contains(&TRANS);
        (!is_barred && slots.clone().all(is_free)).then_some(slots)
    }

    /// Adds an instruction if there is room. One without a result goes in slot x.
    pub fn try_add(&mut self, chip: &ChipRules, placed: &PlacedAlu) -> bool {
        self.add(chip, placed).is_some()
    }

    fn add(&mut self, chip: &ChipRules, placed: &PlacedAlu) -> Option<()> {
        let row = placed.opcode.row();
        let result = placed.result.and_then(Site::word);
        let channel = result.map_or(0, |it| it.channel);
        let slots = self.slots_for(chip, placed.opcode, channel)?;
        let uses_local =
            row.format == WordFormat::Lds || placed.sources.iter().any(|it| it.0 == Site::Queue);
        let has_trans = slots.contains(&TRANS) || self.slots[usize::from(TRANS)].is_some();
        if uses_local && has_trans {
            return None;
        }

        let (mut literals, mut windows) = (self.literals.clone(), self.windows);
        let mut instruction = with_sources(chip, placed, &mut literals, &mut windows)?
            .with(WordField::DstChan, channel)
            .with(WordField::DstGpr, result.map_or(0, |it| it.register))
            .with(
                WordField::DstRel,
                matches!(placed.result, Some(Site::Indexed(_))),
            );
        if row.role == OpcodeRole::Predicate {
            instruction = instruction.with(WordField::UpdateExecMask, true);
        }
        // The copies of an instruction that spans slots read the same ports.
        (instruction, self.ports) = (0..swizzles(slots.start).len() as u32).find_map(|it| {
            let member = Member {
                instruction: instruction.with(WordField::BankSwizzle, it),
                offset: 0,
                slot: slots.start,
            };
            let mut ports = self.ports.clone();
            ports.reserve(&member).ok()?;
            Some((member.instruction, ports))
        })?;
        for slot in slots {
            let own = if slot == TRANS { channel } else { slot };
            let writes = result.is_some() && own == channel;
            let writes = writes && instruction.has(WordField::WriteMask);
            let copy = instruction.with(WordField::DstChan, own);
            self.slots[usize::from(slot)] = Some(copy.with(WordField::WriteMask, writes));
        }
        (self.literals, self.windows) = (literals, windows);
        self.uses_local |= uses_local;
        self.leads |= row.queued > 0 || row.role == OpcodeRole::Address;
        Some(())
    }

    /// Whether this group names a register that an indexed write in `previous` may have left stale.
    pub fn must_wait_after(&self, previous: &AluPacket) -> bool {
        let written = previous.instructions().filter_map(Instruction::destination);
        written.filter(|it| it.relative).any(|base| {
            let sources = self.instructions().flat_map(Instruction::sources);
            let mut read = sources.filter_map(|it| it.register());
            read.any(|it| it.channel == base.channel && it.number >= base.number)
        })
    }
}

/// `None` if the group has no room for its literals.
fn with_sources(
    chip: &ChipRules,
    placed: &PlacedAlu,
    literals: &mut SmallVec<[Datum; MOST_LITERALS]>,
    windows: &mut u8,
) -> Option<Instruction> {
    let mut instruction = chip.blank(placed.opcode);
    for (&(site, negate, absolute), fields) in placed.sources.iter().zip(&SOURCE_FIELDS) {
        let (select, channel) = match site {
            Site::Register(word) | Site::Indexed(word) => (word.register.into(), word.channel),
            Site::Queue => (source_select(SourceKind::QueuePop, 0), 0),
            Site::Fixed(Datum::Argument(word)) => {
                let constant = u32::from(word / 4);
                let window = constant / WINDOW_CONSTANTS;
                *windows |= 1 << window;
                let first = source_select(SourceKind::Cache, window);
                (first + (constant % WINDOW_CONSTANTS) as u16, word % 4)
            }
            Site::Fixed(datum) => match datum.constant().and_then(|it| chip.inline_constant(it)) {
                Some(select) => (select, 0),
                None => {
                    if !literals.contains(&datum) {
                        (literals.len() < MOST_LITERALS).then(|| literals.push(datum))?;
                    }
                    let place = literals.iter().position(|&it| it == datum)?;
                    (source_select(SourceKind::Literal, 0), place as u8)
                }
            },
        };
        instruction = instruction
            .with(fields.select, select)
            .with(fields.channel, channel);
        let flags = [
            (matches!(site, Site::Indexed(_)), Some(fields.relative)),
            (negate, Some(fields.negate)),
            (absolute, fields.absolute),
        ];
        for (_, field) in flags.into_iter().filter(|it| it.0) {
            instruction = instruction.with(field?, true);
        }
    }
    Some(instruction)
}
