//! The interpreter's loop, which runs one wave until it ends or reaches a barrier.

use std::ops::ControlFlow::{self, Break, Continue};

use super::blocks::PageCache;
use super::program::GcnProgram;
use super::registers::{GcnWave, M0, ScalarPlace, special};
use super::step::{GcnAction, GcnStep};
use crate::engine::simulator::lanes::LANES;
use crate::engine::simulator::wave::{GroupState, WaveEnd, WaveFault, fault_in};
use crate::isa::gcn::operand::Operand;
use crate::isa::gcn::semantics::AccessWidth;
use crate::isa::generated::gcn_hazards::ZERO_FLAG_HAZARD;
use crate::isa::generated::gcn_names::Special;
use crate::isa::generated::gcn_state::{DIRECT_ADDRESS, DIRECT_TYPE, MODE_SKIPS_VECTORS};
use crate::runtime::Fault;

pub(super) struct RunningWave<'t, 'g> {
    pub program: &'t GcnProgram<'t>,
    pub wave: &'t mut GcnWave,
    pub group: &'t mut GroupState<'g>,
    /// What the current instruction wrote for the traced lane, besides its result operands.
    pub noted: Vec<(String, u32)>,
}

/// `Break` leaves the block, with `Some` if the wave yields to the scheduler.
pub(super) type StepEnd = Result<ControlFlow<Option<WaveEnd>>, WaveFault>;

impl RunningWave<'_, '_> {
    #[inline(always)]
    pub fn run(&mut self, pages: &mut PageCache) -> Result<WaveEnd, WaveFault> {
        let program = self.program;
        let is_observed = self.group.is_observed();
        loop {
            self.wave.at = self.wave.next;
            let block = pages.block(self.wave.next, program);
            let block = block.map_err(|fault| self.fault(*fault))?;
            // A branch that is taken overwrites this.
            self.wave.next = block[block.len() - 1].next();
            let has_odd_mode = self.skips_vectors() | self.wave.floats.is_directed;
            let end = if is_observed | has_odd_mode | block[0].has_derived_source {
                self.run_slowly(block)?
            } else {
                self.run_fast(block)?
            };
            if let Break(Some(end)) = end {
                return Ok(end);
            }
        }
    }

    /// Runs to the end of the block, or to a taken branch.
    #[inline(always)]
    fn run_fast(&mut self, block: &[GcnStep]) -> StepEnd {
        for step in block {
            self.check_pending(step)?;
            if step.ticks == 0
                && let GcnAction::Vector(vector) = &step.action
            {
                vector.run_plain(self.wave);
                continue;
            }
            self.wave.at = step.at;
            self.wave.scoreboard.clock += u64::from(step.ticks);
            match &step.action {
                GcnAction::Vector(vector) => vector.run(self, false)?,
                GcnAction::Masks(masks) => masks.run(self.wave),
                GcnAction::Scalar(scalar) => scalar.run(self.wave),
                GcnAction::Vmem(vmem) => vmem.run(self)?,
                GcnAction::Lds(lds) => lds.run(self)?,
                GcnAction::Control(control) => {
                    if let end @ Break(_) = control.run(self)? {
                        return Ok(end);
                    }
                }
                GcnAction::ScalarLoad(_) | GcnAction::CrossLane(_) => _ = self.perform(step)?,
            }
        }
        Ok(Continue(()))
    }

    /// The same with tracing, profiling, `s_setvskip`, directed rounding and derived sources.
    #[inline(never)]
    fn run_slowly(&mut self, block: &[GcnStep]) -> StepEnd {
        for step in block {
            self.check_pending(step)?;
            self.wave.at = step.at;
            self.wave.scoreboard.clock += 1;
            if self.skips_vectors() && step.action.works_on_lanes() {
                continue;
            }
            if step.has_derived_source {
                self.derive_sources(step)
                    .map_err(|fault| self.fault(fault))?;
            }
            let active = self.wave.exec();
            let end = self.perform(step);
            self.observe(step, active, end.is_ok());
            if !matches!(end, Ok(Continue(()))) {
                return end;
            }
        }
        Ok(Continue(()))
    }

    #[inline(always)]
    fn check_pending(&mut self, step: &GcnStep) -> Result<(), WaveFault> {
        if self.wave.scoreboard.may_conflict(step) {
            self.wave.at = step.at;
            (self.wave.scoreboard.check(step)).map_err(|fault| self.fault(fault))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn skips_vectors(&self) -> bool {
        u64::from(self.wave.mode) & MODE_SKIPS_VECTORS.mask() != 0
    }

    #[inline(never)]
    fn perform(&mut self, step: &GcnStep) -> StepEnd {
        match &step.action {
            GcnAction::Scalar(scalar) => scalar.run(self.wave),
            GcnAction::Masks(masks) => masks.run(self.wave),
            GcnAction::Vector(vector) => vector.run(self, self.wave.floats.is_directed)?,
            GcnAction::Control(control) => return control.run(self),
            GcnAction::ScalarLoad(load) => load.run(self)?,
            GcnAction::Vmem(vmem) => vmem.run(self)?,
            GcnAction::Lds(lds) => lds.run(self)?,
            GcnAction::CrossLane(cross_lane) => {
                cross_lane.run(self).map_err(|fault| self.fault(fault))?
            }
        }
        Ok(Continue(()))
    }

    /// Computes sources such as `src_vccz`, and stores each in the scalar file under its own code.
    fn derive_sources(&mut self, step: &GcnStep) -> Result<(), Fault> {
        for operand in step.details.instruction.operands() {
            let Operand::Special(source) = operand else {
                continue;
            };
            let is_zero = |register| {
                if step.action.works_on_lanes() {
                    self.wave
                        .scoreboard
                        .check_wait_states(special(register), ZERO_FLAG_HAZARD)?;
                }
                Ok(u32::from(
                    self.wave.scalars.get(ScalarPlace::of(special(register))) == 0,
                ))
            };
            let value = match source {
                Special::Vccz => is_zero(Special::Vcc)?,
                Special::Execz => is_zero(Special::Exec)?,
                Special::Scc => self.wave.scc.into(),
                Special::LdsDirect => self.read_direct()?,
                _ => continue,
            };
            self.wave
                .scalars
                .set(ScalarPlace::of(special(source)), value.into());
        }
        Ok(())
    }

    fn read_direct(&mut self) -> Result<u32, Fault> {
        let m0 = self.wave.scalars.get(M0);
        let width = match DIRECT_TYPE.get(m0) {
            0 => AccessWidth::Byte,
            1 => AccessWidth::Short,
            2 => AccessWidth::Words,
            4 => AccessWidth::SignedByte,
            5 => AccessWidth::SignedShort,
            _ => {
                return Err(Fault::InvalidCode(
                    "`m0` names no type for `src_lds_direct`".into(),
                ));
            }
        };
        Ok(width.extend(
            self.group
                .local
                .read(DIRECT_ADDRESS.get(m0), width.bytes())?,
        ))
    }

    /// See [`GroupState::tolerate`].
    #[cold]
    pub fn tolerate(&self, lane: usize, fault: Fault) -> Result<(), WaveFault> {
        self.group.tolerate(self.wave.at, lane, fault)
    }

    /// The lane to which a fault of the whole wave is attributed.
    pub fn first_lane(&self) -> usize {
        self.wave.exec().trailing_zeros() as usize % LANES
    }

    /// A fault of the whole wave.
    #[cold]
    pub fn fault(&self, fault: Fault) -> WaveFault {
        fault_in(self.first_lane() as u32, fault)
    }
}
