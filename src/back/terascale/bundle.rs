//! A VLIW bundle: the ALU instructions that issue together, within the limits on slots, literals
//! and read ports. AMD's manuals and `isa` call it an instruction group.

use smallvec::SmallVec;

use super::chip::ChipInfo;
use super::windows::{CacheWindow, CacheWindows};
use crate::back::ir::{Operand, SourceLine};
use crate::back::terascale::ir::PReg;
use crate::isa::generated::terascale::{
    Opcode, OpcodeRole, Slots, SourceKind, WordField, WordFormat,
};
use crate::isa::terascale::group::TRANS;
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::operand::{AluSource, SOURCE_FIELDS};
use crate::isa::terascale::ports::{Ports, swizzles};
use crate::isa::terascale::tables::SourceRow;

pub(super) const MAX_LITERALS: usize = 4;
/// `VEC_210`, which Mesa gives to every `INTERP_XY` and `INTERP_ZW`.
const INTERPOLATION_SWIZZLE: u32 = 5;

/// A source or a destination after register allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MachineOperand {
    Register(PReg),
    /// This register plus the index in the address register.
    Indexed(PReg),
    /// The head of the LDS output queue.
    Queue,
    /// Any operand but a virtual register.
    Fixed(Operand),
}

impl MachineOperand {
    pub fn word(self) -> Option<PReg> {
        match self {
            MachineOperand::Register(word) | MachineOperand::Indexed(word) => Some(word),
            MachineOperand::Queue | MachineOperand::Fixed(_) => None,
        }
    }
}

/// An ALU instruction after register allocation.
#[derive(Clone, Debug)]
pub(super) struct MachineInst {
    pub opcode: Opcode,
    pub result: Option<MachineOperand>,
    /// Each with its modifiers: negate, and then absolute.
    pub sources: SmallVec<[(MachineOperand, bool, bool); 3]>,
    pub line: SourceLine,
}

impl MachineInst {
    pub fn new(
        opcode: Opcode,
        result: Option<MachineOperand>,
        sources: &[MachineOperand],
    ) -> MachineInst {
        MachineInst {
            opcode,
            result,
            sources: sources.iter().map(|&it| (it, false, false)).collect(),
            line: SourceLine::default(),
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Bundle {
    slots: [Option<(Instruction, SourceLine)>; 5],
    /// A bit for each slot that is taken.
    filled: u8,
    pub literals: SmallVec<[Operand; MAX_LITERALS]>,
    ports: Ports,
    /// The constant cache windows that it reads.
    pub windows: CacheWindows,
    /// The one parameter of a pixel shader that it may read.
    parameter: Option<u8>,
    /// Whether it accesses local memory. Mesa then leaves the trans slot empty.
    uses_local: bool,
    /// Whether the next bundle reads what it leaves in the LDS queue or the address register, and
    /// so must be in the same clause.
    pub leads: bool,
    /// Whether no more instructions may be added.
    pub is_closed: bool,
}

impl Bundle {
    /// A bundle of one instruction.
    pub fn of(chip: &ChipInfo, instruction: &MachineInst) -> Box<Bundle> {
        let mut bundle = Box::<Bundle>::default();
        let fits = bundle.try_add(chip, instruction);
        assert!(fits, "{instruction:?} fits no bundle");
        bundle
    }

    /// A closed bundle of finished instructions, each in its destination's slot.
    pub fn of_finished(instructions: &[Instruction], literal: u32) -> Box<Bundle> {
        let mut bundle = Box::<Bundle>::default();
        for &instruction in instructions {
            let slot = instruction.get(WordField::DstChan);
            bundle.slots[slot as usize] = Some((instruction, SourceLine::default()));
            bundle.filled |= 1 << slot;
        }
        bundle.literals.push(literal.into());
        bundle.is_closed = true;
        bundle
    }

    pub fn members(&self) -> impl Iterator<Item = &(Instruction, SourceLine)> {
        self.slots.iter().flatten()
    }

    fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.members().map(|it| &it.0)
    }

    pub fn is_empty(&self) -> bool {
        self.filled == 0
    }

    pub fn is_full(&self, chip: &ChipInfo) -> bool {
        let slots = usize::from(TRANS) + usize::from(chip.limits.has_trans);
        self.is_closed || self.filled.count_ones() as usize == slots
    }

    /// The clause slots that it takes.
    pub fn length(&self) -> usize {
        self.filled.count_ones() as usize + self.literals.len().div_ceil(2)
    }

    pub fn writes(&self, word: PReg) -> bool {
        let mut written = self.instructions().filter_map(Instruction::destination);
        written.any(|it| (it.number, it.channel) == (word.register, word.channel))
    }

    /// The slots that an instruction with its result in `channel` would take, if they are free.
    pub fn slots_for(
        &self,
        chip: &ChipInfo,
        opcode: Opcode,
        channel: u8,
    ) -> Option<std::ops::Range<u8>> {
        let slots = match chip.slots(opcode) {
            Slots::Trans => TRANS..TRANS + 1,
            Slots::Any if chip.limits.has_trans && self.filled >> channel & 1 != 0 => {
                TRANS..TRANS + 1
            }
            Slots::Three => 0..channel.max(2) + 1,
            Slots::Four => 0..TRANS,
            _ => channel..channel + 1,
        };
        let is_barred = self.is_closed || self.uses_local && slots.start == TRANS;
        let wanted = (1 << slots.end) - (1 << slots.start);
        (!is_barred && self.filled & wanted == 0).then_some(slots)
    }

    /// Adds an instruction if there is room. One without a result goes in slot x.
    pub fn try_add(&mut self, chip: &ChipInfo, inst: &MachineInst) -> bool {
        let result = inst.result.and_then(MachineOperand::word);
        let channel = result.map_or(0, |it| it.channel);
        let slots = self.slots_for(chip, inst.opcode, channel);
        slots.is_some_and(|it| self.add(chip, inst, it, channel).is_some())
    }

    /// Adds one vector slot's part of an instruction, if there is room.
    pub fn try_add_part(&mut self, chip: &ChipInfo, inst: &MachineInst, slot: u8) -> bool {
        let is_free = !self.is_closed && self.filled >> slot & 1 == 0;
        is_free && self.add(chip, inst, slot..slot + 1, slot).is_some()
    }

    fn add(
        &mut self,
        chip: &ChipInfo,
        inst: &MachineInst,
        slots: std::ops::Range<u8>,
        channel: u8,
    ) -> Option<()> {
        let row = inst.opcode.row();
        let result = inst.result.and_then(MachineOperand::word);
        // Parameters are in local memory too.
        let is_local = |it| {
            matches!(
                it,
                MachineOperand::Queue | MachineOperand::Fixed(Operand::Parameter(_))
            )
        };
        let uses_local =
            row.format == WordFormat::Lds || inst.sources.iter().any(|it| is_local(it.0));
        let has_trans = slots.start == TRANS || self.filled >> TRANS != 0;
        if uses_local && has_trans {
            return None;
        }

        let known_literals = self.literals.len();
        let Some((sources, swizzle)) = self.read_sources(chip, inst, slots.start) else {
            self.literals.truncate(known_literals);
            return None;
        };
        let mut instruction = with_sources(chip, inst, sources)
            .with(WordField::BankSwizzle, swizzle)
            .with(WordField::DstChan, channel)
            .with(WordField::DstGpr, result.map_or(0, |it| it.register))
            .with(
                WordField::DstRel,
                matches!(inst.result, Some(MachineOperand::Indexed(_))),
            );
        if row.role == OpcodeRole::Predicate {
            instruction = instruction.with(WordField::UpdateExecMask, true);
        }
        for slot in slots {
            let own = if slot == TRANS { channel } else { slot };
            let writes = result.is_some() && own == channel;
            let writes = writes && instruction.has(WordField::WriteMask);
            let copy = instruction.with(WordField::DstChan, own);
            self.slots[usize::from(slot)] =
                Some((copy.with(WordField::WriteMask, writes), inst.line));
            self.filled |= 1 << slot;
        }
        self.uses_local |= uses_local;
        self.leads |= row.queued > 0 || row.role == OpcodeRole::Address;
        Some(())
    }

    /// Reserves the literals, windows and read ports for an instruction's sources, and finds its
    /// bank swizzle. The copies of an instruction that spans slots share their ports. On failure,
    /// the caller must remove the added literals.
    fn read_sources(
        &mut self,
        chip: &ChipInfo,
        inst: &MachineInst,
        slot: u8,
    ) -> Option<([AluSource; 3], u32)> {
        let unused = AluSource {
            select: 0,
            row: None,
            channel: 0,
            relative: false,
        };
        let (mut sources, mut windows, mut parameter) = ([unused; 3], self.windows, self.parameter);
        let mut cached = |buffer, word: u16| {
            let (window, index) = CacheWindow::around(buffer, word);
            Some((
                chip.window_selects[windows.lock(window)?] + index,
                (word % 4) as u8,
            ))
        };
        for (source, &(operand, ..)) in sources.iter_mut().zip(&inst.sources) {
            let (select, channel) = match operand {
                MachineOperand::Register(word) | MachineOperand::Indexed(word) => {
                    (word.register.into(), word.channel)
                }
                MachineOperand::Queue => (chip.queue_select, 0),
                MachineOperand::Fixed(Operand::Argument(word)) => cached(None, word.into())?,
                MachineOperand::Fixed(Operand::Uniform(it)) => cached(Some(it.buffer), it.word)?,
                MachineOperand::Fixed(Operand::Parameter(word)) => {
                    (*parameter.get_or_insert(word / 4) == word / 4).then_some(())?;
                    (chip.parameter_select + u16::from(word / 4), word % 4)
                }
                MachineOperand::Fixed(operand) => {
                    match operand.constant().and_then(|it| chip.inline_constant(it)) {
                        Some(select) => (select, 0),
                        None => (chip.literal_select, self.literal(operand)?),
                    }
                }
            };
            *source = AluSource {
                select,
                row: SourceRow::selected(chip.encoding, select),
                channel,
                relative: matches!(operand, MachineOperand::Indexed(_)),
            };
        }
        let first = match inst.opcode {
            Opcode::InterpXy | Opcode::InterpZw => INTERPOLATION_SWIZZLE,
            _ => 0,
        };
        for swizzle in first..swizzles(slot).len() as u32 {
            let (mut ports, read) = (self.ports, &sources[..inst.sources.len()]);
            if (ports.reserve_sources(read, slot, swizzle, chip.limits)).is_ok() {
                (self.ports, self.windows, self.parameter) = (ports, windows, parameter);
                return Some((sources, swizzle));
            }
        }
        None
    }

    /// Its index among the literals, if there is room.
    fn literal(&mut self, operand: Operand) -> Option<u8> {
        let index = self.literals.iter().position(|&it| it == operand);
        if index.is_none() && self.literals.len() < MAX_LITERALS {
            self.literals.push(operand);
            return Some(self.literals.len() as u8 - 1);
        }
        index.map(|it| it as u8)
    }

    pub fn has_role(&self, role: OpcodeRole) -> bool {
        self.instructions().any(|it| it.role() == role)
    }

    pub fn is_idle(&self) -> bool {
        self.instructions().all(|it| it.opcode() == Opcode::Nop)
    }

    pub fn writes_at_index(&self) -> bool {
        (self.instructions().filter_map(Instruction::destination)).any(|it| it.relative)
    }

    /// Makes it read its constants from where its clause has locked them. Nothing can be added after
    /// this.
    pub fn use_windows(&mut self, chip: &ChipInfo, locked: CacheWindows) {
        if !self.windows.are_swapped_in(locked) {
            return;
        }
        for (instruction, _) in self.slots.iter_mut().flatten() {
            let sources = Vec::from_iter(instruction.sources());
            for (source, fields) in sources.into_iter().zip(&SOURCE_FIELDS) {
                if let Some(row) = source.row.filter(|it| it.kind == SourceKind::Cache) {
                    let other = u32::from(chip.window_selects[1 - row.value as usize]);
                    *instruction = instruction.with(fields.select, other + source.index());
                }
            }
        }
    }

    /// Whether this bundle reads a register that an indexed write in `previous` may have left
    /// stale. Such a write closes its bundle.
    pub fn must_wait_after(&self, previous: &Bundle) -> bool {
        if !previous.is_closed {
            return false;
        }
        let written = previous.instructions().filter_map(Instruction::destination);
        written.filter(|it| it.relative).any(|base| {
            let sources = self.instructions().flat_map(Instruction::sources);
            let mut read = sources.filter_map(|it| it.register());
            read.any(|it| it.channel == base.channel && it.number >= base.number)
        })
    }
}

fn with_sources(chip: &ChipInfo, inst: &MachineInst, sources: [AluSource; 3]) -> Instruction {
    let mut instruction = chip.blank(inst.opcode);
    for (n, &(_, negate, absolute)) in inst.sources.iter().enumerate() {
        let (source, fields) = (sources[n], &SOURCE_FIELDS[n]);
        instruction =
            (instruction.with(fields.select, source.select)).with(fields.channel, source.channel);
        if source.relative {
            instruction = instruction.with(fields.relative, true);
        }
        if negate {
            instruction = instruction.with(fields.negate, true);
        }
        if absolute {
            let field = fields.absolute.expect("only two sources get this modifier");
            instruction = instruction.with(field, true);
        }
    }
    instruction
}
