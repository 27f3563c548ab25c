//! The fast path of control flow, for the instructions that compilers mostly emit.
//!
//! It has no trace or profile, and takes a push, a clause and a jump in one step.

use super::formula::{CompiledFormula, FormulaRows};
use super::program::{ControlWork, DecodedControl, DecodedProgram};
use super::rows::LaneRow;
use super::running::{RunningWave, blame};
use super::shader::PixelMode;
use super::stack::StackResult;
use super::step::{AluAction, AluStep, Deactivation};
use crate::engine::simulator::lanes::HostVectors;
use crate::engine::simulator::wave::WaveFault;
use crate::isa::generated::terascale::Opcode;
use crate::isa::terascale::program::CONTROL_SIZE;
use crate::runtime::Fault;

/// What the fast path does at one control-flow instruction.
#[repr(u8)]
pub(super) enum PlainControl {
    /// It leaves this one to the general path.
    Other,
    Clause(PlainClause),
    Memory,
    Pop(u32),
    Else(Jump),
    LoopStart,
    LoopBreak(usize),
    LoopEnd(usize),
}

/// Unpredicated arithmetic and perhaps a branch condition, with the push before and the jump after.
pub(super) struct PlainClause {
    pushes: bool,
    formulas: Box<[(CompiledFormula, FormulaRows)]>,
    test: Option<LaneRow>,
    jump: Option<Jump>,
    /// The control-flow instructions that it stands for.
    length: u8,
}

/// Taken, with its pops, if no lane is active.
#[derive(Clone, Copy)]
pub(super) struct Jump {
    target: u32,
    pops: u32,
}

/// `control` gives the decoded instruction with a number, if there is one.
pub(super) fn decode<'p>(
    number: usize,
    control: impl Fn(usize) -> Option<&'p DecodedControl>,
) -> Option<PlainControl> {
    // If the flow leaves the code, the general path knows from where.
    let plain = |number| {
        let stays = control(number + 1).is_some();
        control(number)
            .filter(|it| stays && it.passes && !it.is_last && it.mode == PixelMode::Active)
    };
    // Only `LOOP_END` may go back here, since only it polls for the time limit.
    let jump = |number| {
        let (target, pops) = plain(number).map(|it| (it.target as u32, it.pops))?;
        control(target as usize)?;
        (target as usize > number).then_some(Jump { target, pops })
    };
    let clause = |at: usize, pushes| {
        let ControlWork::Alu(clause) = &plain(at)?.body else {
            return None;
        };
        let jump =
            jump(at + 1).filter(|_| plain(at + 1).is_some_and(|it| it.opcode == Opcode::Jump));
        let (formulas, test) = formulas(&clause.steps)?;
        Some(PlainControl::Clause(PlainClause {
            pushes,
            formulas,
            test,
            jump,
            length: (at - number) as u8 + 1 + u8::from(jump.is_some()),
        }))
    };
    let own = plain(number)?;
    Some(match own.opcode {
        _ if matches!(own.body, ControlWork::Fetches(..) | ControlWork::Write) => {
            PlainControl::Memory
        }
        Opcode::Alu => clause(number, false)?,
        Opcode::AluPushBefore => clause(number, true)?,
        Opcode::Push if own.target == number + 1 && plain(own.target)?.opcode == Opcode::Alu => {
            clause(number + 1, true)?
        }
        Opcode::Pop => PlainControl::Pop(own.pops),
        Opcode::Else => PlainControl::Else(jump(number)?),
        Opcode::LoopStartDx10 => PlainControl::LoopStart,
        Opcode::LoopBreak => PlainControl::LoopBreak(jump(number)?.target as usize),
        Opcode::LoopEnd if control(own.target).is_some() => PlainControl::LoopEnd(own.target),
        _ => return None,
    })
}

type Formulas = Box<[(CompiledFormula, FormulaRows)]>;

fn formulas(steps: &[AluStep]) -> Option<(Formulas, Option<LaneRow>)> {
    let (mut formulas, mut test) = (Vec::new(), None);
    for step in steps {
        match step.action {
            _ if step.predicate.is_some() || test.is_some() => return None,
            AluAction::Compute(formula, at) => formulas.push((formula, at)),
            AluAction::Deactivate(row, Deactivation::Branch) => test = Some(row),
            _ => return None,
        }
    }
    Some((formulas.into(), test))
}

impl RunningWave<'_, '_> {
    /// Runs from instruction `number` on, and returns the first that needs the general path.
    #[inline(always)]
    pub(super) fn follow_plain(
        &mut self,
        host: HostVectors,
        program: &DecodedProgram,
        mut number: usize,
    ) -> Result<usize, WaveFault> {
        loop {
            let (stack, next) = (&mut self.wave.stack, number + 1);
            let active = stack.active;
            let moved = match program.plain.get(number) {
                Some(PlainControl::Clause(clause)) => {
                    number = self.run_plain(host, clause, number)?;
                    continue;
                }
                Some(PlainControl::Memory) if let Some(control) = program.at(number) => {
                    if active != 0 {
                        self.move_to(number);
                        self.access_memory(control)?;
                    }
                    Ok(next)
                }
                Some(&PlainControl::Pop(count)) => stack.pop(count).map(|()| next),
                Some(&PlainControl::Else(jump)) => match stack.invert(u64::MAX) {
                    Ok(()) => self.jump_if_idle(jump, next),
                    Err(fault) => Err(fault),
                },
                Some(PlainControl::LoopStart) if active != 0 => {
                    stack.start_loop(None, None, self.setup).map(|()| next)
                }
                Some(&PlainControl::LoopBreak(target)) => {
                    let left = stack.leave(active, true);
                    left.map(|()| {
                        if stack.abandon_iteration() {
                            target
                        } else {
                            next
                        }
                    })
                }
                Some(&PlainControl::LoopEnd(target)) if self.group.passes_without_poll() => {
                    let repeats = stack.end_iteration(true);
                    repeats.map(|repeats| if repeats { target } else { next })
                }
                _ => return Ok(number),
            };
            number = moved.map_err(|fault| self.fault_at(number, active, fault))?;
            self.wave.clock += 1;
        }
    }

    #[inline(always)]
    fn run_plain(
        &mut self,
        host: HostVectors,
        clause: &PlainClause,
        number: usize,
    ) -> Result<usize, WaveFault> {
        let (mut active, next) = (self.wave.stack.active, number + usize::from(clause.length));
        if clause.pushes {
            let pushed = self.wave.stack.push(self.setup);
            pushed.map_err(|fault| self.fault_at(number, active, fault))?;
        }
        let wave = &mut *self.wave;
        wave.clock += u64::from(clause.length);
        if active != 0 {
            wave.rows.select(active, !wave.lanes);
            for (formula, at) in &clause.formulas {
                formula(&mut wave.rows, at);
            }
            if let Some(row) = clause.test {
                active &= !host.nonzero(&wave.rows[row]);
                wave.stack.active = active;
            }
        }
        let Some(jump) = clause.jump else {
            return Ok(next);
        };
        (self.jump_if_idle(jump, next)).map_err(|fault| self.fault_at(next - 1, active, fault))
    }

    #[inline(always)]
    fn jump_if_idle(&mut self, jump: Jump, next: usize) -> StackResult<usize> {
        if self.wave.stack.active != 0 {
            return Ok(next);
        }
        self.wave.stack.pop(jump.pops)?;
        Ok(jump.target as usize)
    }

    #[inline(always)]
    fn move_to(&mut self, number: usize) {
        (self.wave.control, self.wave.at) = (number, (number * CONTROL_SIZE) as u32);
    }

    #[cold]
    #[expect(clippy::boxed_local, reason = "so that callers only pass a pointer")]
    fn fault_at(&mut self, number: usize, lanes: u64, fault: Box<Fault>) -> WaveFault {
        self.move_to(number);
        blame(lanes)(*fault)
    }
}
