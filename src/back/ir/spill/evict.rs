//! Stores and reloads within each block. A reload gives a new value, so each is still made once.

use std::collections::BTreeSet;
use std::mem;

use rustc_hash::FxHashMap;

use super::{reload, store};
use crate::back::ir::liveness::Liveness;
use crate::back::ir::{Datum, IrBlock, IrStep, KernelIr, Temp};

/// So many are evicted at once, since one write can store them all.
const BATCH: usize = 4;

/// What the current block does with a value.
#[derive(Default)]
struct ValueState {
    /// The steps that have yet to read it, the last first. The block's end counts as a step.
    readers: Vec<usize>,
    /// Its name while it is in a register.
    held_as: Option<Temp>,
    slot: Option<u32>,
    /// Whether it must leave the block in its register.
    is_pinned: bool,
}

struct Evictor<'a> {
    in_memory: &'a [bool],
    room: usize,
    temps: u32,
    slots: u32,
    states: FxHashMap<Temp, ValueState>,
    /// Those that are in registers and not pinned, by their next reader.
    held: BTreeSet<(usize, u32)>,
    pinned: usize,
    steps: Vec<IrStep>,
}

/// Returns how many slots there are.
pub(super) fn keep_within(
    kernel: &mut KernelIr,
    live: &Liveness,
    in_memory: &[bool],
    is_slot_held: &[bool],
    room: u32,
) -> u32 {
    let mut is_reloaded = vec![false; kernel.temps];
    let crossing = live.on_entry.iter().flatten().chain(&live.unlisted);
    for temp in crossing.map(|it| it.index()) {
        is_reloaded[temp] = in_memory[temp];
    }
    (is_reloaded.iter_mut().zip(is_slot_held)).for_each(|(it, held)| *it |= held);
    let mut evictor = Evictor {
        in_memory: &is_reloaded,
        room: room as usize,
        temps: kernel.temps as u32,
        slots: 2 * kernel.temps as u32,
        states: FxHashMap::default(),
        held: BTreeSet::new(),
        pinned: 0,
        steps: Vec::new(),
    };
    let mut preset: Vec<_> = kernel.preset.iter().map(|it| it.0).collect();
    for (block, entering) in kernel.blocks.iter_mut().zip(&live.on_entry) {
        evictor.begin(block, live);
        let entering = entering.iter().filter(|it| !in_memory[it.index()]);
        entering.for_each(|&it| evictor.hold(it, it));
        let made = block.parameters.iter().copied().chain(preset.drain(..));
        made.for_each(|it| evictor.make(it));
        evictor.rewrite(block);
    }
    kernel.temps = evictor.temps as usize;
    evictor.slots
}

impl Evictor<'_> {
    fn state(&mut self, temp: Temp) -> &mut ValueState {
        self.states.entry(temp).or_default()
    }

    fn begin(&mut self, block: &IrBlock, live: &Liveness) {
        (self.states, self.pinned) = (FxHashMap::default(), 0);
        let mut note = |place, temp| {
            let readers = &mut self.state(temp).readers;
            readers.extend((readers.last() != Some(&place)).then_some(place));
        };
        (block.temps_at_end()).for_each(|it| note(block.steps.len(), it));
        for (place, step) in block.steps.iter().enumerate().rev() {
            step.temps_read().for_each(|it| note(place, it));
        }
        for temp in live.on_exit(block) {
            self.state(temp).is_pinned = !self.in_memory[temp.index()];
        }
    }

    /// Notes that a value is in a register, if it is still needed there.
    fn hold(&mut self, temp: Temp, name: Temp) {
        let state = self.state(temp);
        state.held_as = Some(name);
        match (state.is_pinned, state.readers.last().copied()) {
            (true, _) => self.pinned += 1,
            (false, next) => self.held.extend(next.map(|it| (it, temp.0))),
        }
    }

    fn make(&mut self, temp: Temp) {
        self.hold(temp, temp);
        if self.in_memory[temp.index()] {
            self.steps.push(store(temp.0, Datum::Temp(temp)));
        }
    }

    fn rewrite(&mut self, block: &mut IrBlock) {
        let end = block.steps.len();
        for (place, mut step) in mem::take(&mut block.steps).into_iter().enumerate() {
            let inputs = step.inputs.iter_mut().map(|it| &mut it.datum);
            self.read(place, inputs, step.results.len());
            let results = step.results.clone();
            self.steps.push(step);
            results.into_iter().for_each(|it| self.make(it));
        }
        let tested = block.test.iter_mut().flat_map(|it| &mut it.inputs);
        let passed = block.edges.iter_mut().flat_map(|it| &mut it.values);
        self.read(end, tested.chain(passed), 0);
        block.steps = mem::take(&mut self.steps);
    }

    /// Brings the inputs of the step at `place` into registers, and makes room for its results.
    fn read<'d>(&mut self, place: usize, inputs: impl Iterator<Item = &'d mut Datum>, made: usize) {
        for input in inputs {
            if let Datum::Temp(temp) = input {
                let name = self.state(*temp).held_as;
                *temp = name.unwrap_or_else(|| self.load(place, *temp));
            }
        }
        self.make_room(place, made);
        while let Some(&(_, temp)) = self.held.first().filter(|it| it.0 == place) {
            self.held.pop_first();
            let readers = &mut self.state(Temp(temp)).readers;
            readers.pop();
            let next = readers.last().map(|&it| (it, temp));
            self.held.extend(next);
        }
    }

    fn load(&mut self, place: usize, temp: Temp) -> Temp {
        self.make_room(place, 1);
        let (name, slot) = (Temp(self.temps), self.state(temp).slot.unwrap_or(temp.0));
        self.temps += 1;
        self.steps.push(reload(slot, name));
        self.hold(temp, name);
        name
    }

    fn make_room(&mut self, place: usize, needed: usize) {
        let excess = (self.pinned + self.held.len() + needed).saturating_sub(self.room);
        for _ in 0..excess.next_multiple_of(BATCH) {
            let Some(&(_, temp)) = self.held.last().filter(|it| it.0 > place) else {
                return;
            };
            self.held.pop_last();
            let (has_own_slot, fresh) = (self.in_memory[temp as usize], self.slots);
            let state = self.state(Temp(temp));
            let name = state.held_as.take().expect("it is held");
            if !has_own_slot && state.slot.is_none() {
                state.slot = Some(fresh);
                self.slots += 1;
                self.steps.push(store(fresh, Datum::Temp(name)));
            }
        }
    }
}
