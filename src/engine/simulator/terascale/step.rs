//! The steps that an ALU clause is lowered to, and their execution. Each works on a whole wave.

use super::doubles::DoubleStep;
use super::formula::{CompiledFormula, FormulaRows};
use super::local::LocalStep;
use super::rows::LaneRow;
use super::running::{RunningWave, blame};
use super::unsupported::invalid;
use crate::description::generated::stream::WAVE_SLOTS;
use crate::engine::simulator::lanes;
use crate::engine::simulator::simd::HostVectors;
use crate::engine::simulator::wave::{WaveFault, fault_in};
use crate::isa::terascale::operand::{CACHE_LINE, RegisterChannel};
use crate::runtime::Fault;

/// What an indexed constant outside its window reads as.
const NO_CONSTANT: u32 = 0x7fff_ffff;

#[derive(Default)]
pub(super) struct DecodedClause {
    pub(super) steps: Vec<AluStep>,
    pub(super) groups: u32,
    pub(super) instructions: u32,
}

pub(super) struct AluStep {
    pub(super) action: AluAction,
    /// The offset of the instruction that it is part of.
    pub(super) at: u32,
    /// The value that the predicate must have in a lane.
    pub(super) predicate: Option<bool>,
    /// The slot whose result it is, if that goes to no register.
    pub(super) forwards: Option<u8>,
}

#[repr(u8)]
pub(super) enum AluAction {
    Compute(CompiledFormula, FormulaRows),
    Double(Box<DoubleStep>),
    Local(Box<LocalStep>),
    Fill(LaneRow, u32),
    State(LaneRow, WaveState),
    Constant(LaneRow, IndexedConstant),
    FileConstant(LaneRow, FileConstant),
    Gather(LaneRow, IndexedRegister),
    Scatter(LaneRow, IndexedRegister),
    /// Faults if the index selects this register, which the neighbouring group accesses directly.
    CheckIndexHazard(IndexedRegister, RegisterChannel),
    /// The predicate is true where the row is 0.
    SetPredicate(LaneRow),
    /// Deactivates the lanes in which the row is not 0, once the clause has ended.
    Deactivate(LaneRow, Deactivation),
    /// Discards the pixels in which the row is not 0.
    Kill(LaneRow),
    /// Sets `CF_IDX0` or `CF_IDX1` from the first active lane.
    SetIndex(usize, LaneRow),
    Barrier,
    EndSequence,
    Fail(Box<Fault>),
    /// A fault that may be tolerated.
    Report(Box<Fault>),
}

/// For how long a lane is deactivated.
#[derive(Clone, Copy)]
pub(super) enum Deactivation {
    Branch,
    Break,
    Continue,
}

/// A source that is the wave's state.
#[derive(Clone, Copy)]
pub(super) enum WaveState {
    /// The word at this bit.
    Mask(u32),
    Time(u32),
    WaveId,
    EngineId,
    WaveInGroup,
    GroupWaves,
    LoopIndex,
    /// Each lane's address in a direct read of local memory, from the literal that describes it.
    DirectAddress(u32),
}

#[derive(Clone, Copy)]
pub(super) struct IndexedRegister {
    pub(super) base: RegisterChannel,
    /// Whether the index is the loop's, and not `AR`.
    pub(super) by_loop: bool,
}

/// The constants that a clause has locked.
#[derive(Clone, Copy, Default)]
pub(super) struct ConstantWindow {
    pub(super) buffer: u8,
    /// The value of `BANK_INDEX`.
    pub(super) buffer_index: u8,
    pub(super) line: u8,
    pub(super) constants: u8,
    pub(super) follows_loop: bool,
}

#[derive(Clone, Copy)]
pub(super) struct IndexedConstant {
    pub(super) window: ConstantWindow,
    pub(super) index: u8,
    pub(super) channel: u8,
    pub(super) by_loop: bool,
}

/// A constant of the constant file, with an index.
#[derive(Clone, Copy)]
pub(super) struct FileConstant {
    pub(super) base: u8,
    pub(super) channel: u8,
    /// A channel of `AR`, or `None` for the loop index.
    pub(super) index: Option<LaneRow>,
}

/// A clause's state, which survives a barrier.
#[derive(Clone, Copy)]
pub(super) struct ClauseProgress {
    pub(super) steps_done: usize,
    pub(super) predicate: u64,
    /// The lanes to deactivate, by [`Deactivation`].
    pub(super) leaving: [u64; 3],
}

impl RunningWave<'_, '_> {
    /// Runs the rest of a clause. Returns false if it has stopped at a barrier.
    #[inline(always)]
    pub(super) fn run_steps<const TRACED: bool>(
        &mut self,
        host: HostVectors,
        steps: &[AluStep],
        progress: &mut ClauseProgress,
    ) -> Result<bool, WaveFault> {
        let (active, absent) = (self.wave.stack.active, !self.wave.lanes);
        self.wave.rows.select(active, absent);
        let mut steps_left = steps[progress.steps_done..].iter();
        while let Some(step) = steps_left.next() {
            if let (AluAction::Compute(formula, at), None) = (&step.action, step.predicate) {
                formula(&mut self.wave.rows, at);
                if TRACED {
                    self.note_step(step, active);
                }
                continue;
            }
            let lanes = match step.predicate {
                None => active,
                Some(true) => active & progress.predicate,
                Some(false) => active & !progress.predicate,
            };
            if let AluAction::Deactivate(row, how) = step.action {
                progress.leaving = progress.leaving.map(|leaving| leaving & !lanes);
                progress.leaving[how as usize] |= host.nonzero(&self.wave.rows[row]) & lanes;
            } else {
                self.wave.at = step.at;
                if let AluAction::Barrier = step.action {
                    progress.steps_done = steps.len() - steps_left.len();
                    return Ok(false);
                }
                match &step.action {
                    AluAction::Local(local) => self.access_local(host, local, lanes)?,
                    rare => self.run_rare(rare, lanes, progress)?,
                }
            }
            if TRACED {
                self.note_step(step, lanes);
            }
        }
        Ok(true)
    }

    /// On return the active lanes are selected again.
    #[inline(never)]
    fn run_rare(
        &mut self,
        action: &AluAction,
        lanes: u64,
        progress: &mut ClauseProgress,
    ) -> Result<(), WaveFault> {
        match *action {
            AluAction::Deactivate(..) | AluAction::Barrier | AluAction::Local(_) => {}
            AluAction::Compute(formula, ref at) => {
                self.wave.rows.select(lanes, !self.wave.lanes);
                formula(&mut self.wave.rows, at);
            }
            AluAction::Double(ref step) => step.run(&mut self.wave.rows, lanes),
            AluAction::Fill(row, value) => self.fill(row, value, u64::MAX),
            AluAction::State(row, state) => self.read_state(row, state),
            AluAction::Constant(row, constant) => {
                let value = self.constant(constant).map_err(blame(lanes))?;
                self.fill(row, value, u64::MAX);
            }
            AluAction::FileConstant(into, constant) => {
                for lane in lanes::members(lanes) {
                    self.wave.rows[into][lane] = match self.file_constant(constant, lane) {
                        Ok(value) => value,
                        Err(fault) => self.tolerate(lane, fault).map(|()| 0)?,
                    };
                }
            }
            AluAction::Kill(row) => self.wave.shader.invalid |= self.nonzero(row) & lanes,
            AluAction::Gather(into, from) => {
                for lane in lanes::members(lanes) {
                    self.wave.rows[into][lane] = match self.element(from, lane) {
                        Ok(row) => self.wave.rows[row][lane],
                        Err(fault) => self.tolerate(lane, fault).map(|()| 0)?,
                    };
                }
            }
            AluAction::Scatter(from, into) => {
                for lane in lanes::members(lanes) {
                    match self.element(into, lane) {
                        Ok(row) => self.wave.rows[row][lane] = self.wave.rows[from][lane],
                        Err(fault) => self.tolerate(lane, fault)?,
                    }
                }
            }
            AluAction::CheckIndexHazard(indexed, direct) => {
                let meets = |&lane: &usize| self.index(indexed, lane) == i64::from(direct.number);
                if let Some(lane) = lanes::members(lanes).find(meets) {
                    let how = format!(
                        "the group before wrote {direct}, and only one of the two names it by an index"
                    );
                    return Err(fault_in(lane as u32, Fault::StaleRead(how)));
                }
            }
            AluAction::SetPredicate(row) => {
                progress.predicate = progress.predicate & !lanes | !self.nonzero(row) & lanes;
            }
            AluAction::SetIndex(number, row) => {
                if let Some(lane) = lanes::members(lanes).next() {
                    let value = self.wave.rows[row][lane] as i32;
                    self.wave.resource_indices[number] = value.clamp(0, 255) as u32;
                }
            }
            // The simulator runs waves in order anyway. Here the chip guarantees that order.
            AluAction::EndSequence => self.group.local.pass_barrier(),
            AluAction::Report(ref fault) => {
                let lane = self.wave.stack.active.trailing_zeros() as usize;
                (self.group).tolerate(self.wave.position(), lane, Fault::clone(fault))?;
            }
            AluAction::Fail(ref fault) => {
                return Err(blame(self.wave.stack.active)(Fault::clone(fault)));
            }
        }
        self.wave
            .rows
            .select(self.wave.stack.active, !self.wave.lanes);
        Ok(())
    }

    #[inline(always)]
    fn nonzero(&self, row: LaneRow) -> u64 {
        self.setup.host.nonzero(&self.wave.rows[row])
    }

    fn index(&self, register: IndexedRegister, lane: usize) -> i64 {
        let index = if register.by_loop {
            self.wave.stack.loop_index()
        } else {
            self.wave.rows[LaneRow::ADDRESS][lane] as i32
        };
        i64::from(register.base.number) + i64::from(index)
    }

    /// Faults on an index past the registers, where the chip would read R0 or drop the write.
    pub(super) fn element(&self, register: IndexedRegister, lane: usize) -> Result<LaneRow, Fault> {
        let number = self.setup.register(self.index(register, lane))?;
        Ok(LaneRow::of(number, register.base.channel.into()))
    }

    fn constant(&self, constant: IndexedConstant) -> Result<u32, Fault> {
        let (window, loop_index) = (constant.window, self.wave.stack.loop_index());
        let index =
            i32::from(constant.index).saturating_add(if constant.by_loop { loop_index } else { 0 });
        if !(0..window.constants.into()).contains(&index) {
            return Ok(NO_CONSTANT);
        }
        let shift = if window.follows_loop { loop_index } else { 0 } / CACHE_LINE as i32;
        let line = u32::from(window.line).checked_add_signed(shift);
        let line = line.filter(|&line| line < 1 << 16);
        let line = line.ok_or_else(|| invalid("the loop index leads outside the constants"))?;
        let buffer = self.resource(window.buffer.into(), window.buffer_index.into());
        let word = 4 * (line * CACHE_LINE + index as u32) + u32::from(constant.channel);
        self.setup.constant(buffer, word)
    }

    fn file_constant(&self, constant: FileConstant, lane: usize) -> Result<u32, Fault> {
        let index = (constant.index).map_or(self.wave.stack.loop_index(), |row| {
            self.wave.rows[row][lane] as i32
        });
        match u8::try_from(index.saturating_add(constant.base.into())) {
            Ok(number) => {
                (self.setup).constant(0, 4 * u32::from(number) + u32::from(constant.channel))
            }
            Err(_) => Ok(NO_CONSTANT),
        }
    }

    fn read_state(&mut self, row: LaneRow, state: WaveState) {
        let wave = &mut *self.wave;
        let value = match state {
            WaveState::Mask(bit) => (wave.stack.active >> bit) as u32,
            WaveState::Time(bit) => (wave.clock >> bit) as u32,
            WaveState::WaveId => wave.id % WAVE_SLOTS,
            WaveState::EngineId => wave.id / WAVE_SLOTS,
            WaveState::WaveInGroup => wave.index,
            WaveState::GroupWaves => wave.group_waves,
            WaveState::LoopIndex => wave.stack.loop_index() as u32,
            WaveState::DirectAddress(literal) => {
                let (offset, stride) = (literal & 0x1fff, literal >> 13 & 0x7f);
                let first = (literal >> 22 & 1) * wave.index * self.setup.wave_size;
                wave.rows[row] = lanes::each(|lane| 4 * (offset + (first + lane as u32) * stride));
                return;
            }
        };
        self.fill(row, value, u64::MAX);
    }
}
