//! Executes the control-flow program (Evergreen manual, section 3.7).
//!
//! The manual says both that `JUMP` and `ELSE` always pop, and that they pop only when they jump.
//! LLVM and Mesa rely on the latter.

use super::program::{ControlWork, DecodedControl, DecodedProgram};
use super::running::{RunningWave, blame};
use super::stack::StackResult;
use super::step::{ClauseProgress, DecodedClause};
use super::unsupported::invalid;
use crate::engine::simulator::wave::{WaveEnd, WaveFault};
use crate::isa::generated::terascale::{Opcode, WordField};
use crate::isa::terascale::instruction::Instruction;
use crate::runtime::Fault;

/// How much a call adds to the depth of nesting.
pub(super) fn call_count(call: &Instruction) -> u32 {
    match call.has(WordField::CallCount) {
        true => call.get(WordField::CallCount),
        false => call.get(WordField::Count) % 32,
    }
}

impl RunningWave<'_, '_> {
    pub(super) fn run(&mut self, program: &DecodedProgram) -> Result<WaveEnd, WaveFault> {
        let (mut number, is_observed) = (self.wave.control, self.group.is_observed());
        loop {
            if !is_observed {
                number = self.setup.host.run(
                    #[inline(always)]
                    |host| self.follow_plain(host, program, number),
                )?;
            }
            let (active, barrier) = (self.wave.stack.active, self.wave.at);
            let Some(Some(control)) = program.control.get(number) else {
                self.wave.control = number;
                return Err(blame(active)(invalid("the control flow leaves the code")));
            };
            let offset = self.wave.move_to(number);
            let control = (control.as_ref()).map_err(|fault| blame(active)(Fault::clone(fault)))?;
            if is_observed && self.wave.progress.is_none() {
                self.observe_start(control);
            }
            let (mut next, blamed) = (number + 1, |fault: Box<Fault>| blame(active)(*fault));
            if let ControlWork::Branch = control.body {
                next = self.branch(control, next).map_err(blamed)?;
            } else if let ControlWork::Alu(clause) = &control.body {
                if !self.alu_clause(control, clause, barrier)? {
                    return Ok(WaveEnd::Barrier(self.wave.at.into()));
                }
            } else if let ControlWork::Shader = control.body {
                next = self.shader_control(control, next).map_err(blamed)?;
            } else if active != 0 {
                self.access_memory_in_mode(control)?;
                self.wave.at = offset;
            }
            if is_observed
                && !matches!(control.body, ControlWork::Alu(_) | ControlWork::Fetches(..))
            {
                self.trace_control(active | self.wave.stack.active);
            }
            self.wave.clock += 1;
            if control.is_last && !self.wave.stack.is_empty() {
                let fault = invalid("the program ends while its stack is not empty");
                return Err(blame(active)(fault));
            } else if control.is_last {
                return Ok(WaveEnd::Finished);
            } else if next <= number && self.group.should_stop() {
                return Ok(WaveEnd::Stopped);
            }
            number = next;
        }
    }

    fn access_memory_in_mode(&mut self, control: &DecodedControl) -> Result<(), WaveFault> {
        let lanes = control.mode.lanes(self.wave);
        let active = std::mem::replace(&mut self.wave.stack.active, lanes);
        if lanes != 0 {
            self.access_memory(control)?;
        }
        self.wave.stack.active = active;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn access_memory(&mut self, control: &DecodedControl) -> Result<(), WaveFault> {
        match &control.body {
            ControlWork::Fetches(first, fetches) => self.setup.host.run(
                #[inline(always)]
                |host| self.fetch_clause(host, *first, fetches),
            ),
            _ => self.write_memory(&control.instruction),
        }
    }

    /// Returns false if the wave stops at a barrier. When it resumes, `barrier` is that barrier's
    /// offset.
    fn alu_clause(
        &mut self,
        control: &DecodedControl,
        clause: &DecodedClause,
        barrier: u32,
    ) -> Result<bool, WaveFault> {
        let (active, offset) = (self.wave.stack.active, self.wave.at);
        let blame = |fault: Box<Fault>| blame(active)(*fault);
        let is_resumed = self.wave.progress.is_some();
        if !is_resumed {
            self.begin_clause(control).map_err(blame)?;
        }
        let lanes = control.mode.lanes(self.wave);
        let mut progress = self.wave.progress.take().unwrap_or(ClauseProgress {
            steps_done: 0,
            predicate: lanes,
            leaving: [0; 3],
        });
        if lanes != 0 {
            self.wave.stack.active = lanes;
            let (host, is_observed) = (self.setup.host, self.group.is_observed());
            let outcome = match is_observed {
                true => self.run_steps::<true>(host, &clause.steps, &mut progress),
                false => host.run(
                    #[inline(always)]
                    |host| self.run_steps::<false>(host, &clause.steps, &mut progress),
                ),
            };
            if is_observed {
                let stop = (!matches!(outcome, Ok(true))).then_some(self.wave.at);
                self.trace_clause(&control.instruction, is_resumed.then_some(barrier), stop);
            }
            self.wave.stack.active = active;
            if !outcome? {
                self.wave.progress = Some(progress);
                return Ok(false);
            }
        }
        self.wave.at = offset;
        let leaving = progress.leaving.map(|lanes| lanes & active);
        self.end_clause(control, leaving).map_err(blame)?;
        Ok(true)
    }

    fn begin_clause(&mut self, control: &DecodedControl) -> StackResult<()> {
        match control.opcode {
            Opcode::AluPushBefore => self.wave.stack.push(self.setup),
            Opcode::AluElseAfter if self.setup.limits.else_after_pushes => {
                self.wave.stack.push(self.setup)
            }
            _ => Ok(()),
        }
    }

    fn end_clause(&mut self, control: &DecodedControl, leaving: [u64; 3]) -> StackResult<()> {
        let (stack, [branching, mut breaking, mut continuing]) = (&mut self.wave.stack, leaving);
        match control.opcode {
            Opcode::AluBreak => breaking |= branching,
            Opcode::AluContinue => continuing |= branching,
            _ => {}
        }
        stack.active &= !branching;
        if breaking | continuing != 0 {
            stack.leave(breaking, true)?;
            stack.leave(continuing, false)?;
        }
        if control.opcode == Opcode::AluElseAfter {
            stack.invert(u64::MAX)?;
        }
        stack.pop(control.pops)
    }

    /// Executes an instruction that has no clause, and returns the number of the next one.
    pub(super) fn branch(&mut self, control: &DecodedControl, next: usize) -> StackResult<usize> {
        use Opcode::*;
        let (stack, opcode) = (&mut self.wave.stack, control.opcode);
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
            LoopEnd if stack.end_iteration(control.passes)? => return Ok(control.target),
            LoopBreak | LoopContinue => {
                stack.leave(passing, opcode == LoopBreak)?;
                if stack.abandon_iteration() {
                    return Ok(control.target);
                }
                false
            }
            Call => {
                let count = call_count(&control.instruction);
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
            _ => return Err(Fault::NotSimulated(opcode.row().name().into()).into()),
        };
        if skips {
            self.wave.stack.pop(control.pops)?;
            return Ok(control.target);
        }
        Ok(next)
    }

    /// Returns false if the trip count is 0.
    fn start_loop(&mut self, control: &DecodedControl) -> StackResult<bool> {
        let (mut trip_count, mut index) = (None, None);
        if control.opcode != Opcode::LoopStartDx10 {
            let constant = self
                .setup
                .loop_constant(control.instruction.get(WordField::CfConst));
            trip_count = Some(constant & 0xfff);
            index = (control.opcode == Opcode::LoopStart)
                .then_some(((constant >> 12 & 0xfff) as i32, constant as i32 >> 24));
        }
        if trip_count != Some(0) {
            self.wave.stack.start_loop(trip_count, index, self.setup)?;
        }
        Ok(trip_count != Some(0))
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
