//! The fast path of control flow, for the instructions that compilers mostly emit.
//!
//! It has no trace or profile, and takes the clauses, the push and the jump or break of a branch in one step.

use super::formula::{CompiledFormula, FormulaRows};
use super::program::{ControlWork, DecodedControl, DecodedProgram};
use super::rows::LaneRow;
use super::running::{RunningWave, blame};
use super::shader::PixelMode;
use super::stack::StackResult;
use super::step::{AluAction, AluStep, Deactivation};
use crate::engine::simulator::simd::HostVectors;
use crate::engine::simulator::wave::WaveFault;
use crate::isa::generated::terascale::Opcode;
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
    formulas: Vec<(CompiledFormula, FormulaRows)>,
    /// How far from its first instruction the one that pushes is.
    push: Option<u8>,
    test: Option<LaneRow>,
    exit: ClauseExit,
    /// The control-flow instructions that it stands for, up to its `JUMP`.
    length: u8,
}

#[derive(Clone, Copy)]
#[repr(u8)]
enum ClauseExit {
    Next,
    Jump(Jump),
    /// A `JUMP` over a `LOOP_BREAK` with this target and a `POP`: the lanes that pass leave the loop.
    Break(u32),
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
    let is = |number, opcode| plain(number).is_some_and(|it| it.opcode == opcode);
    let exit = |at: usize, pushes: bool| {
        let Some(over) = jump(at).filter(|_| is(at, Opcode::Jump)) else {
            return ClauseExit::Next;
        };
        let pops_once = is(at + 2, Opcode::Pop) && plain(at + 2).is_some_and(|it| it.pops == 1);
        let is_skip = pushes && over.pops == 1 && over.target as usize == at + 3;
        match jump(at + 1).filter(|_| is_skip && is(at + 1, Opcode::LoopBreak) && pops_once) {
            Some(out) => ClauseExit::Break(out.target),
            None => ClauseExit::Jump(over),
        }
    };
    let clause = |first: usize| {
        let (at, pushes) = match plain(first)?.opcode {
            Opcode::Alu => (first, false),
            Opcode::AluPushBefore => (first, true),
            Opcode::Push if plain(first)?.target == first + 1 && is(first + 1, Opcode::Alu) => {
                (first + 1, true)
            }
            _ => return None,
        };
        let ControlWork::Alu(clause) = &plain(at)?.body else {
            return None;
        };
        let mut clause = PlainClause::of(&clause.steps)?;
        (clause.push, clause.exit) = (pushes.then_some(0), exit(at + 1, pushes));
        clause.length += (at - first) as u8 + u8::from(!matches!(clause.exit, ClauseExit::Next));
        Some(clause)
    };
    if let Some(mut own) = clause(number) {
        if own.is_only_arithmetic()
            && let Some(branch) = clause(number + 1).filter(|it| it.push.is_some())
        {
            own = own.then(branch);
        }
        return Some(PlainControl::Clause(own));
    }
    let own = plain(number)?;
    Some(match own.opcode {
        _ if matches!(own.body, ControlWork::Fetches(..) | ControlWork::Write) => {
            PlainControl::Memory
        }
        Opcode::Pop => PlainControl::Pop(own.pops),
        Opcode::Else => PlainControl::Else(jump(number)?),
        Opcode::LoopStartDx10 => PlainControl::LoopStart,
        Opcode::LoopBreak => PlainControl::LoopBreak(jump(number)?.target as usize),
        Opcode::LoopEnd if control(own.target).is_some() => PlainControl::LoopEnd(own.target),
        _ => return None,
    })
}

impl PlainClause {
    fn of(steps: &[AluStep]) -> Option<Self> {
        let (mut formulas, mut test) = (Vec::with_capacity(steps.len()), None);
        for step in steps {
            match step.action {
                _ if step.predicate.is_some() || test.is_some() => return None,
                AluAction::Compute(formula, at) => formulas.push((formula, at)),
                AluAction::Deactivate(row, Deactivation::Branch) => test = Some(row),
                _ => return None,
            }
        }
        Some(PlainClause {
            formulas,
            push: None,
            test,
            exit: ClauseExit::Next,
            length: 1,
        })
    }

    fn is_only_arithmetic(&self) -> bool {
        self.push.is_none() && self.test.is_none() && matches!(self.exit, ClauseExit::Next)
    }

    /// Joins the two. A push changes no lane, so it may come before this arithmetic.
    fn then(self, next: Self) -> Self {
        PlainClause {
            formulas: [self.formulas, next.formulas].concat(),
            push: next.push.map(|it| self.length + it),
            length: self.length + next.length,
            ..next
        }
    }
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
                        self.wave.move_to(number);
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
        let (entered, next) = (self.wave.stack.active, number + usize::from(clause.length));
        if let Some(push) = clause.push {
            let pushed = match clause.exit {
                ClauseExit::Break(_) => self.wave.stack.check_room(self.setup),
                _ => self.wave.stack.push(self.setup),
            };
            pushed.map_err(|fault| self.fault_at(number + usize::from(push), entered, fault))?;
        }
        let (wave, mut passing) = (&mut *self.wave, entered);
        wave.clock += u64::from(clause.length);
        if entered != 0 {
            wave.rows.select(entered, !wave.lanes);
            for (formula, at) in &clause.formulas {
                formula(&mut wave.rows, at);
            }
            if let Some(row) = clause.test {
                passing &= !host.nonzero(&wave.rows[row]);
            }
        }
        match clause.exit {
            ClauseExit::Next => wave.stack.active = passing,
            ClauseExit::Jump(jump) => {
                wave.stack.active = passing;
                let moved = self.jump_if_idle(jump, next);
                return moved.map_err(|fault| self.fault_at(next - 1, passing, fault));
            }
            ClauseExit::Break(target) => {
                let is_over = wave.stack.break_some(passing);
                let is_over = is_over.map_err(|fault| self.fault_at(next, passing, fault))?;
                self.wave.clock += u64::from(passing != 0) * (2 - u64::from(is_over));
                return Ok(if is_over { target as usize } else { next + 2 });
            }
        }
        Ok(next)
    }

    #[inline(always)]
    fn jump_if_idle(&mut self, jump: Jump, next: usize) -> StackResult<usize> {
        if self.wave.stack.active != 0 {
            return Ok(next);
        }
        self.wave.stack.pop(jump.pops)?;
        Ok(jump.target as usize)
    }

    #[cold]
    #[expect(clippy::boxed_local, reason = "so that callers only pass a pointer")]
    fn fault_at(&mut self, number: usize, lanes: u64, fault: Box<Fault>) -> WaveFault {
        self.wave.move_to(number);
        blame(lanes)(*fault)
    }
}
