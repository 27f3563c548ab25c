//! The active mask, and the stack on which branches, loops and calls save it.

use super::setup::ChipSetup;
use super::unsupported::invalid;
use crate::runtime::Fault;

/// How deeply calls may nest, in the units of their `COUNT`.
const CALL_DEPTH: u32 = 32;

/// The fault is boxed, so that a result stays in registers.
pub(super) type StackResult<T> = Result<T, Box<Fault>>;

#[cold]
fn misuse(what: &str) -> Box<Fault> {
    invalid(what).into()
}

/// The state of the innermost loop.
#[derive(Clone, Copy, Default)]
struct LoopState {
    /// The lanes that entered it.
    entered: u64,
    /// The lanes that have left the loop, and those that have left this iteration.
    broken: u64,
    continued: u64,
    /// The remaining iterations of a counted loop.
    trip_count: Option<u32>,
    /// The loop index, `AL`, and its step.
    index: i32,
    step: i32,
}

#[derive(Clone, Copy)]
enum StackEntry {
    Mask(u64),
    /// With the state of the enclosing loop.
    Loop(LoopState),
    Call {
        back_to: usize,
        depth: u32,
    },
}

#[derive(Default)]
pub(super) struct MaskStack {
    pub(super) active: u64,
    inner: LoopState,
    entries: Vec<StackEntry>,
    loops: u32,
    call_depth: u32,
    /// Numbers of loops and of pushes that are known to fit.
    fitting: (u32, u32),
}

impl MaskStack {
    pub(super) fn start(&mut self, lanes: u64) {
        self.entries.clear();
        (self.active, self.inner) = (lanes, LoopState::default());
        (self.loops, self.call_depth, self.fitting) = (0, 0, (0, 0));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn loop_index(&self) -> i32 {
        self.inner.index
    }

    /// The lanes that no pop reactivates before the end of the iteration.
    #[inline(always)]
    fn left(&self) -> u64 {
        self.inner.broken | self.inner.continued
    }

    /// Faults unless the stack can take another entry.
    #[inline(always)]
    pub(super) fn check_room(&mut self, setup: &ChipSetup<'_>) -> StackResult<()> {
        let (loops, pushes) = (self.loops, self.entries.len() as u32 + 1 - self.loops);
        if loops > self.fitting.0 || pushes > self.fitting.1 {
            if setup.limits.stack_entries(loops, pushes, setup.wave_size) > setup.stack_entries {
                return Err(Fault::ControlStackOverflow(setup.stack_entries).into());
            }
            self.fitting = (loops, pushes);
        }
        Ok(())
    }

    #[inline(always)]
    fn add(&mut self, entry: StackEntry, setup: &ChipSetup<'_>) -> StackResult<()> {
        self.check_room(setup)?;
        self.entries.push(entry);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn push(&mut self, setup: &ChipSetup<'_>) -> StackResult<()> {
        self.add(StackEntry::Mask(self.active), setup)
    }

    #[inline(always)]
    pub(super) fn pop(&mut self, count: u32) -> StackResult<()> {
        for _ in 0..count {
            self.active = self.pushed()?;
            self.entries.pop();
        }
        Ok(())
    }

    /// Inverts those of `lanes` that were active at the last push.
    #[inline(always)]
    pub(super) fn invert(&mut self, lanes: u64) -> StackResult<()> {
        self.active ^= self.pushed()? & lanes;
        Ok(())
    }

    #[inline(always)]
    fn pushed(&self) -> StackResult<u64> {
        match self.entries.last() {
            Some(StackEntry::Mask(lanes)) => Ok(lanes & !self.left()),
            _ => Err(misuse("it takes a mask from the stack, where none is")),
        }
    }

    /// Starts a loop for the active lanes. `index` has the initial index and its step.
    #[inline(always)]
    pub(super) fn start_loop(
        &mut self,
        trip_count: Option<u32>,
        index: Option<(i32, i32)>,
        setup: &ChipSetup<'_>,
    ) -> StackResult<()> {
        let (outer, (index, step)) = (self.inner, index.unwrap_or((self.inner.index, 0)));
        self.inner = LoopState {
            entered: self.active,
            broken: 0,
            continued: 0,
            trip_count,
            index,
            step,
        };
        self.loops += 1;
        self.add(StackEntry::Loop(outer), setup)
    }

    /// Disables `lanes` until the end of the loop for a break, or else of this iteration.
    #[inline(always)]
    pub(super) fn leave(&mut self, lanes: u64, is_break: bool) -> StackResult<()> {
        if self.loops == 0 {
            return Err(misuse("it leaves a loop, and is in none"));
        }
        self.active &= !lanes;
        self.inner.continued |= lanes;
        self.inner.broken |= if is_break { lanes } else { 0 };
        Ok(())
    }

    /// If every lane has left the iteration, pops what it has pushed and returns true.
    #[inline(always)]
    pub(super) fn abandon_iteration(&mut self) -> bool {
        let is_over = self.inner.entered & !self.left() == 0;
        while is_over && matches!(self.entries.last(), Some(StackEntry::Mask(_))) {
            self.entries.pop();
        }
        is_over
    }

    /// Does what a break of `lanes` between a push and a pop does. Returns whether that abandons the
    /// iteration.
    #[inline(always)]
    pub(super) fn break_some(&mut self, lanes: u64) -> StackResult<bool> {
        let is_over = lanes != 0 && self.leave(lanes, true).map(|()| self.abandon_iteration())?;
        self.active &= if is_over { 0 } else { !self.left() };
        Ok(is_over)
    }

    /// Returns whether there is another iteration. Without `may_repeat` there is none.
    #[inline(always)]
    pub(super) fn end_iteration(&mut self, may_repeat: bool) -> StackResult<bool> {
        let Some(&StackEntry::Loop(outer)) = self.entries.last() else {
            return Err(misuse("it ends a loop, but the stack has none on top"));
        };
        let inner = &mut self.inner;
        inner.trip_count = inner.trip_count.map(|trip_count| trip_count - 1);
        inner.index = inner.index.wrapping_add(inner.step);
        inner.continued = 0;
        self.active = inner.entered & !inner.broken;
        if may_repeat && self.active != 0 && inner.trip_count != Some(0) {
            return Ok(true);
        }
        (self.active, self.inner) = (inner.entered, outer);
        self.entries.pop();
        self.loops -= 1;
        Ok(false)
    }

    /// Whether the call is made. The chip skips one that would nest too deeply.
    pub(super) fn call(
        &mut self,
        back_to: usize,
        count: u32,
        setup: &ChipSetup<'_>,
    ) -> StackResult<bool> {
        let depth = self.call_depth;
        if depth + count > CALL_DEPTH {
            return Ok(false);
        }
        self.call_depth += count;
        self.add(StackEntry::Call { back_to, depth }, setup)?;
        Ok(true)
    }

    /// Returns the number of the instruction after the call.
    pub(super) fn finish_call(&mut self) -> StackResult<usize> {
        let Some(StackEntry::Call { back_to, depth }) = self.entries.pop() else {
            return Err(misuse("it returns, but the stack has no call on top"));
        };
        self.call_depth = depth;
        Ok(back_to)
    }
}
