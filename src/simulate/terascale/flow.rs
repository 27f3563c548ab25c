//! Runs the control flow (Evergreen manual, section 3.7).
//!
//! The manual has `JUMP` and `ELSE` pop both always and only when they jump. LLVM and Mesa count on
//! the latter.

use super::program::{ControlWork, DecodedControl, DecodedProgram};
use super::refusal::invalid;
use super::running::{RunningWave, blame};
use super::step::{ClauseProgress, DecodedClause};
use crate::generated::isa::terascale::{Opcode, WordField};
use crate::isa::terascale::program::CONTROL_SIZE;
use crate::run::Fault;
use crate::simulate::wave::{WaveEnd, WaveFault};

impl RunningWave<'_, '_> {
    pub(super) fn run(&mut self, program: &DecodedProgram) -> Result<WaveEnd, WaveFault> {
        let is_observed = self.group.traced.is_some() || self.group.profile.is_some();
        if is_observed {
            self.follow::<true>(program)
        } else {
            self.follow::<false>(program)
        }
    }

    fn follow<const OBSERVED: bool>(
        &mut self,
        program: &DecodedProgram,
    ) -> Result<WaveEnd, WaveFault> {
        loop {
            let (number, active) = (self.wave.control, self.wave.stack.active);
            let Some(Some(control)) = program.control.get(number) else {
                return Err(blame(active)(invalid("the control flow leaves the code")));
            };
            let (offset, barrier) = ((number * CONTROL_SIZE) as u32, self.wave.at);
            self.wave.at = offset;
            let control = control.as_ref().map_err(|it| blame(active)(it.clone()))?;
            if OBSERVED && !self.wave.is_waiting {
                self.observe_start(control);
            }
            let mut next = number + 1;
            match &control.body {
                ControlWork::Alu(clause) => {
                    if !self.alu_clause::<OBSERVED>(control, clause, barrier)? {
                        return Ok(WaveEnd::Barrier(self.wave.at.into()));
                    }
                }
                ControlWork::Fetches(first, fetches) => {
                    if active != 0 {
                        self.fetch_clause(*first, fetches)?;
                    }
                }
                ControlWork::Branch => next = self.branch(control, next).map_err(blame(active))?,
                ControlWork::Write if active != 0 => self.write_memory(&control.instruction)?,
                ControlWork::Write => {}
            }
            if OBSERVED && matches!(control.body, ControlWork::Branch | ControlWork::Write) {
                self.tell_control(active | self.wave.stack.active);
            }
            self.wave.clock += 1;
            self.wave.at = offset;
            if control.is_last && !self.wave.stack.is_empty() {
                let fault = invalid("the program ends while its stack is not empty");
                return Err(blame(active)(fault));
            } else if control.is_last {
                return Ok(WaveEnd::Finished);
            } else if next <= number && self.group.should_stop() {
                return Ok(WaveEnd::Stopped);
            }
            self.wave.control = next;
        }
    }

    /// False if the wave waits at a barrier. If it has waited at one, `barrier` is its offset.
    #[inline(always)]
    fn alu_clause<const OBSERVED: bool>(
        &mut self,
        control: &DecodedControl,
        clause: &DecodedClause,
        barrier: u32,
    ) -> Result<bool, WaveFault> {
        let (opcode, active, offset) = (
            control.instruction.opcode(),
            self.wave.stack.active,
            self.wave.at,
        );
        let is_resumed = self.wave.is_waiting;
        if is_resumed {
            self.wave.is_waiting = false;
        } else {
            self.wave.progress = ClauseProgress {
                predicate: active,
                ..ClauseProgress::default()
            };
            if opcode == Opcode::AluPushBefore {
                self.wave.stack.push(self.setup).map_err(blame(active))?;
            }
        }
        if active != 0 {
            let outcome = self.run_steps::<OBSERVED>(&clause.steps);
            if OBSERVED {
                let stop = (!matches!(outcome, Ok(true))).then_some(self.wave.at);
                self.tell_clause(&control.instruction, is_resumed.then_some(barrier), stop);
            }
            if !outcome? {
                self.wave.is_waiting = true;
                return Ok(false);
            }
        }
        self.wave.at = offset;
        self.end_clause(control, self.wave.progress.leaving)
            .map_err(blame(active))?;
        Ok(true)
    }

    #[inline(always)]
    fn end_clause(&mut self, control: &DecodedControl, leaving: [u64; 3]) -> Result<(), Fault> {
        let (stack, [branching, mut breaking, mut continuing]) = (&mut self.wave.stack, leaving);
        match control.instruction.opcode() {
            Opcode::AluBreak => breaking |= branching,
            Opcode::AluContinue => continuing |= branching,
            _ => {}
        }
        stack.active &= !branching;
        if breaking | continuing != 0 {
            stack.leave(breaking, true)?;
            stack.leave(continuing, false)?;
        }
        if control.instruction.opcode() == Opcode::AluElseAfter {
            stack.invert(u64::MAX)?;
        }
        stack.pop(control.pops)
    }

    /// Runs an instruction that has no clause, and gives the number of the one to follow.
    #[inline(always)]
    fn branch(&mut self, control: &DecodedControl, next: usize) -> Result<usize, Fault> {
        use Opcode::*;
        let (stack, opcode) = (&mut self.wave.stack, control.instruction.opcode());
        let passing = if control.passes { stack.active } else { 0 };
        let skips = match opcode {
            Jump => passing == 0,
            JumpAny => passing != 0,
            Else => {
                stack.invert(if control.passes { u64::MAX } else { 0 })?;
                stack.active == 0
            }
            // Compilers point a push that only saves the mask at the next instruction.
            Push if passing == 0 && control.target != next => true,
            Push => {
                stack.push(self.setup)?;
                stack.active = passing;
                false
            }
            Pop => {
                stack.pop(control.pops)?;
                stack.active &= if control.passes { u64::MAX } else { 0 };
                false
            }
            LoopStart | LoopStartDx10 | LoopStartNoAl => {
                passing == 0 || !self.start_loop(control)?
            }
            LoopEnd if stack.end_round(control.passes)? => return Ok(control.target),
            LoopBreak | LoopContinue => {
                stack.leave(passing, opcode == LoopBreak)?;
                if stack.abandon_round() {
                    return Ok(control.target);
                }
                false
            }
            Call => {
                let count = control.instruction.get(WordField::Count) % 32;
                if passing != 0 && stack.call(next, count, self.setup)? {
                    return Ok(control.target);
                }
                false
            }
            Return => return stack.finish_call(),
            Jumptable if passing == 0 => true,
            Jumptable => return Ok(next + self.table_index(control)),
            WaitAck => {
                let wave = &mut *self.wave;
                let ticket = wave.asked.saturating_sub(control.target as u32);
                wave.awaited = wave.awaited.max(ticket);
                self.group.written.wait(wave.index, ticket);
                false
            }
            LoopEnd | CfNop | AluExtended | End | SetPriority => false,
            _ => return Err(Fault::NotSimulated(opcode.row().name().into())),
        };
        if skips {
            self.wave.stack.pop(control.pops)?;
            return Ok(control.target);
        }
        Ok(next)
    }

    /// False if the loop has no round.
    fn start_loop(&mut self, control: &DecodedControl) -> Result<bool, Fault> {
        let (mut rounds, mut index) = (None, None);
        if control.instruction.opcode() != Opcode::LoopStartDx10 {
            let constant = self
                .setup
                .loop_constant(control.instruction.get(WordField::CfConst));
            rounds = Some(constant & 0xfff);
            index = (control.instruction.opcode() == Opcode::LoopStart)
                .then_some(((constant >> 12 & 0xfff) as i32, constant as i32 >> 24));
        }
        if rounds != Some(0) {
            self.wave.stack.start_loop(rounds, index, self.setup)?;
        }
        Ok(rounds != Some(0))
    }

    fn table_index(&self, control: &DecodedControl) -> usize {
        let constant = self
            .setup
            .loop_constant(control.instruction.get(WordField::CfConst));
        match control.instruction.get(WordField::JumptableSel) {
            byte @ 0..4 => (constant >> (8 * byte) & 0xff) as usize,
            index => self.resource(0, index - 3) as usize,
        }
    }
}
