//! Inserts spills and reloads within each block. When the registers are full, it evicts the value
//! whose next use is furthest away (Belady's rule). A reload defines a new virtual register.

use std::collections::BTreeSet;
use std::mem;

use rustc_hash::FxHashMap;

use super::{VRegFlags, reload, store};
use crate::back::ir::liveness::Liveness;
use crate::back::ir::{Operand, VReg};
use crate::back::terascale::ir::{BlockData, Inst, KernelIr};

/// Values are evicted this many at a time, since one write can store four.
const BATCH: usize = 4;

/// What the current block does with a value.
#[derive(Default)]
struct ValueState {
    /// The positions of its remaining uses, the last first. The terminator has the last position.
    readers: Vec<usize>,
    /// The virtual register that holds it, unless it is evicted.
    held_as: Option<VReg>,
    slot: Option<u32>,
    /// Whether it must be in its register at the end of the block.
    is_pinned: bool,
}

struct Evictor<'a> {
    in_memory: &'a VRegFlags,
    capacity: usize,
    vreg_count: u32,
    slots: u32,
    states: FxHashMap<VReg, ValueState>,
    /// The values that can be evicted, ordered by their next use.
    held: BTreeSet<(usize, VReg)>,
    pinned: usize,
    insts: Vec<Inst>,
}

/// Returns how many slots there are.
pub(super) fn keep_within(
    kernel: &mut KernelIr,
    live: &Liveness,
    in_memory: &VRegFlags,
    is_slot_held: &VRegFlags,
    capacity: u32,
) -> u32 {
    let mut is_reloaded = is_slot_held.clone();
    let crossing = live.live_in.values().flatten().chain(&live.unlisted);
    for &vreg in crossing {
        is_reloaded[vreg] |= in_memory[vreg];
    }

    let mut evictor = Evictor {
        in_memory: &is_reloaded,
        capacity: capacity as usize,
        vreg_count: kernel.vreg_count as u32,
        slots: 2 * kernel.vreg_count as u32,
        states: FxHashMap::default(),
        held: BTreeSet::new(),
        pinned: 0,
        insts: Vec::new(),
    };
    let mut live_ins: Vec<_> = kernel.live_ins.iter().map(|it| it.0).collect();
    for (id, block) in &mut kernel.blocks {
        evictor.begin(block, live);
        let entering = live.live_in[id].iter().filter(|&&it| !in_memory[it]);
        entering.for_each(|&it| evictor.hold(it, it));
        let defined = block.parameters.iter().copied().chain(live_ins.drain(..));
        defined.for_each(|it| evictor.define(it));
        evictor.rewrite(block);
    }
    kernel.vreg_count = evictor.vreg_count as usize;
    evictor.slots
}

impl Evictor<'_> {
    fn state(&mut self, vreg: VReg) -> &mut ValueState {
        self.states.entry(vreg).or_default()
    }

    fn begin(&mut self, block: &BlockData, live: &Liveness) {
        (self.states, self.pinned) = (FxHashMap::default(), 0);
        let mut note = |position, vreg| {
            let readers = &mut self.state(vreg).readers;
            readers.extend((readers.last() != Some(&position)).then_some(position));
        };
        (block.terminator_uses()).for_each(|it| note(block.insts.len(), it));
        for (position, inst) in block.insts.iter().enumerate().rev() {
            inst.uses().for_each(|it| note(position, it));
        }
        for vreg in live.live_out(block) {
            self.state(vreg).is_pinned = !self.in_memory[vreg];
        }
    }

    /// Records that `vreg` is in the register `name`. It takes room only if it is still needed.
    fn hold(&mut self, vreg: VReg, name: VReg) {
        let state = self.state(vreg);
        state.held_as = Some(name);
        match (state.is_pinned, state.readers.last().copied()) {
            (true, _) => self.pinned += 1,
            (false, next) => self.held.extend(next.map(|it| (it, vreg))),
        }
    }

    fn define(&mut self, vreg: VReg) {
        self.hold(vreg, vreg);
        if self.in_memory[vreg] {
            self.insts.push(store(vreg.as_u32(), Operand::VReg(vreg)));
        }
    }

    fn rewrite(&mut self, block: &mut BlockData) {
        let end = block.insts.len();
        for (position, mut inst) in mem::take(&mut block.insts).into_iter().enumerate() {
            let inputs = inst.inputs.iter_mut().map(|it| &mut it.operand);
            self.read(position, inputs, inst.results.len());
            let results = inst.results.clone();
            self.insts.push(inst);
            results.into_iter().for_each(|it| self.define(it));
        }
        let tested = block.test.iter_mut().flat_map(|it| &mut it.inputs);
        let passed = block.edges.iter_mut().flat_map(|it| &mut it.values);
        self.read(end, tested.chain(passed), 0);
        block.insts = mem::take(&mut self.insts);
    }

    /// Reloads the inputs of the instruction at `position`, and makes room for `defined` results.
    fn read<'d>(
        &mut self,
        position: usize,
        inputs: impl Iterator<Item = &'d mut Operand>,
        defined: usize,
    ) {
        for input in inputs {
            if let Operand::VReg(vreg) = input {
                let name = self.state(*vreg).held_as;
                *vreg = name.unwrap_or_else(|| self.load(position, *vreg));
            }
        }
        self.make_room(position, defined);
        while let Some(&(_, vreg)) = self.held.first().filter(|it| it.0 == position) {
            self.held.pop_first();
            let readers = &mut self.state(vreg).readers;
            readers.pop();
            let next = readers.last().map(|&it| (it, vreg));
            self.held.extend(next);
        }
    }

    fn load(&mut self, position: usize, vreg: VReg) -> VReg {
        self.make_room(position, 1);
        let (name, slot) = (
            VReg::from_u32(self.vreg_count),
            self.state(vreg).slot.unwrap_or(vreg.as_u32()),
        );
        self.vreg_count += 1;
        self.insts.push(reload(slot, name));
        self.hold(vreg, name);
        name
    }

    fn make_room(&mut self, position: usize, needed: usize) {
        let excess = (self.pinned + self.held.len() + needed).saturating_sub(self.capacity);
        for _ in 0..excess.next_multiple_of(BATCH) {
            let Some(&(_, vreg)) = self.held.last().filter(|it| it.0 > position) else {
                return;
            };
            self.held.pop_last();
            let (has_own_slot, fresh) = (self.in_memory[vreg], self.slots);
            let state = self.state(vreg);
            let name = state.held_as.take().expect("a held value is in a register");
            if !has_own_slot && state.slot.is_none() {
                state.slot = Some(fresh);
                self.slots += 1;
                self.insts.push(store(fresh, Operand::VReg(name)));
            }
        }
    }
}
