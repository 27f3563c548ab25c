//! A wave's state, and the context in which it runs.

use super::rows::{LaneRow, Rows};
use super::scratch::ScratchMemory;
use super::setup::ChipSetup;
use super::shader::ShaderWave;
use super::stack::MaskStack;
use super::step::ClauseProgress;
use crate::engine::simulator::lanes::{self, LANES};
use crate::engine::simulator::wave::{GroupState, Position, WaveFault, WavePlace, fault_in};
use crate::engine::simulator::write_log::{Ticket, Writer};
use crate::isa::generated::terascale::WordField;
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::program::CONTROL_SIZE;
use crate::runtime::Fault;

pub(super) struct TeraScaleWave {
    pub(super) rows: Rows,
    pub(super) stack: MaskStack,
    pub(super) scratch: ScratchMemory,
    /// The lanes that hold a work-item.
    pub(super) lanes: u64,
    /// The number of the current control-flow instruction.
    pub(super) control: usize,
    /// The offset of the instruction that a fault is reported at.
    pub(super) at: u32,
    /// Where to resume its clause, if it has stopped at a barrier.
    pub(super) progress: Option<ClauseProgress>,
    /// `CF_IDX0` and `CF_IDX1`.
    pub(super) resource_indices: [u32; 2],
    /// The last acknowledgement that it has asked for, and the last that it has waited for.
    pub(super) asked: Ticket,
    pub(super) awaited: Ticket,
    /// No two waves that run at once share this.
    pub(super) id: u32,
    pub(super) index: u32,
    pub(super) group_waves: u32,
    /// Counts its control-flow instructions.
    pub(super) clock: u64,
    pub(super) shader: ShaderWave,
}

impl TeraScaleWave {
    pub(super) fn new(rows: Rows, id: u32) -> TeraScaleWave {
        TeraScaleWave {
            rows,
            stack: MaskStack::default(),
            scratch: ScratchMemory::default(),
            lanes: 0,
            control: 0,
            at: 0,
            progress: None,
            resource_indices: [0; 2],
            asked: 0,
            awaited: 0,
            id,
            index: 0,
            group_waves: 0,
            clock: 0,
            shader: ShaderWave::default(),
        }
    }

    /// The number of its control-flow instruction, above the offset of the current instruction.
    pub(super) fn position(&self) -> Position {
        (self.control as u64) << 32 | u64::from(self.at)
    }

    /// Makes this control-flow instruction the current one, and returns its offset.
    #[inline(always)]
    pub(super) fn move_to(&mut self, number: usize) -> u32 {
        (self.control, self.at) = (number, (number * CONTROL_SIZE) as u32);
        self.at
    }

    pub(super) fn start(&mut self, place: &WavePlace<'_>, setup: &ChipSetup<'_>) {
        self.rows.poison_registers(setup.registers);
        self.scratch.clear();
        self.lanes = u64::MAX >> (LANES as u32 - place.items);
        self.stack.start(self.lanes);
        (self.control, self.at, self.progress, self.clock) = (0, 0, None, 0);
        (self.resource_indices, self.asked, self.awaited) = ([0; 2], 0, 0);
        self.index = place.index;
        self.group_waves = u32::div_ceil(place.group_size.iter().product(), setup.wave_size);
    }
}

pub(super) struct RunningWave<'a, 'g> {
    pub(super) setup: &'a ChipSetup<'a>,
    pub(super) wave: &'a mut TeraScaleWave,
    pub(super) group: &'a mut GroupState<'g>,
    /// The traced lane's writes, with their instructions' offsets, until those are traced.
    pub(super) notes: Vec<(u32, String, u32)>,
}

/// Attributes a fault to the first of `lanes`.
pub(super) fn blame(lanes: u64) -> impl FnOnce(Fault) -> WaveFault {
    move |fault| fault_in(lanes::members(lanes).next().unwrap_or(0) as u32, fault)
}

impl RunningWave<'_, '_> {
    /// See [`GroupState::tolerate`]. A helper pixel or a discarded one may stray, since its results
    /// are dropped.
    #[cold]
    pub(super) fn tolerate(&self, lane: usize, fault: Fault) -> Result<(), WaveFault> {
        if lanes::contains(self.wave.shader.invalid, lane) {
            return Ok(());
        }
        self.group.tolerate(self.wave.position(), lane, fault)
    }

    #[inline(always)]
    pub(super) fn writer(&self, ticket: Ticket, is_cached: bool) -> Writer {
        Writer {
            wave: self.wave.index as u8,
            ticket,
            is_cached,
        }
    }

    pub(super) fn fill(&mut self, row: LaneRow, value: u32, changed: u64) {
        let (rows, absent) = (&mut self.wave.rows, !self.wave.lanes);
        self.setup.host.run(
            #[inline(always)]
            |host| {
                rows.select(changed, absent);
                rows.write(host, row, &[value; LANES], 0);
            },
        );
    }

    /// The number of a buffer, after the index that `mode` chooses is added.
    #[inline]
    pub(super) fn resource(&self, number: u32, mode: u32) -> u32 {
        let index = self
            .wave
            .resource_indices
            .get(mode.wrapping_sub(1) as usize);
        number + index.unwrap_or(&0)
    }

    /// The register in a field, `burst` further on, plus the loop index if `relative` is set.
    pub(super) fn register_in(
        &self,
        instruction: &Instruction,
        [field, relative]: [WordField; 2],
        burst: u32,
    ) -> Result<u32, Fault> {
        self.register(instruction.get(field) + burst, instruction.is_set(relative))
    }

    #[inline]
    pub(super) fn register(&self, number: u32, is_relative: bool) -> Result<u32, Fault> {
        let index = if is_relative {
            self.wave.stack.loop_index()
        } else {
            0
        };
        self.setup.register(i64::from(number) + i64::from(index))
    }
}
