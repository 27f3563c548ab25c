//! Checks an allocation symbolically, as regalloc2's checker does. It knows nothing of live ranges.
//!
//! A data-flow analysis finds the values that each register and spill slot is sure to hold, and every
//! operand must be among them. It runs once along the edges that work-items take. For scalars it runs
//! again as if the wave went through every block in order, as it may.

use std::collections::BTreeSet;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::Allocation;
use super::ranges::clobbers;
use crate::back::gcn::machine::{Inst, MachineIr, MachineOp, Reserved};
use crate::back::gcn::registers::{Bank, PReg};
use crate::back::ir::linear::LoopNest;
use crate::back::ir::{Block, VReg};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Location {
    Register(PReg),
    Slot(Bank, u32),
}

/// A value is named by its virtual register, so a copy gives the contents of a location another name.
#[derive(Clone, Default)]
struct State {
    names: FxHashMap<Location, SmallVec<[VReg; 2]>>,
    /// The locations that may have each name.
    holders: FxHashMap<VReg, SmallVec<[Location; 2]>>,
}

impl State {
    fn holds(&self, location: Location, name: VReg) -> bool {
        self.names
            .get(&location)
            .is_some_and(|it| it.contains(&name))
    }

    fn locations(&self, name: VReg) -> SmallVec<[Location; 2]> {
        self.holders.get(&name).cloned().unwrap_or_default()
    }

    fn add(&mut self, location: Location, name: VReg) {
        if !self.holds(location, name) {
            self.names.entry(location).or_default().push(name);
            self.holders.entry(name).or_default().push(location);
        }
    }

    fn remove(&mut self, location: Location, name: VReg) {
        self.names
            .entry(location)
            .and_modify(|it| it.retain(|it| *it != name));
        self.holders
            .entry(name)
            .and_modify(|it| it.retain(|it| *it != location));
        if self.holders.get(&name).is_some_and(|it| it.is_empty()) {
            self.holders.remove(&name);
        }
    }

    fn overwrite(&mut self, to: Location, from: Option<Location>) {
        let names = from
            .and_then(|it| self.names.get(&it).cloned())
            .unwrap_or_default();
        self.names
            .remove(&to)
            .into_iter()
            .flatten()
            .for_each(|it| self.remove(to, it));
        names.into_iter().for_each(|it| self.add(to, it));
    }

    /// From now on `name` means what `same` does, or something new.
    fn define(&mut self, name: VReg, same: Option<VReg>) {
        let locations = same.map(|it| self.locations(it)).unwrap_or_default();
        self.locations(name)
            .into_iter()
            .for_each(|it| self.remove(it, name));
        locations.into_iter().for_each(|it| self.add(it, name));
    }

    /// Keeps what `other` has too. Returns whether that is less.
    fn meet(&mut self, other: &State) -> bool {
        let pairs = self
            .names
            .iter()
            .flat_map(|(&location, names)| names.iter().map(move |&it| (location, it)));
        let lost = Vec::from_iter(pairs.filter(|it| !other.holds(it.0, it.1)));
        lost.iter().for_each(|it| self.remove(it.0, it.1));
        !lost.is_empty()
    }
}

struct Checker<'a> {
    function: &'a MachineIr,
    allocation: &'a Allocation,
    /// The block after which a value is dead on every path.
    last_blocks: SecondaryMap<VReg, Block>,
}

pub(super) fn check(
    function: &MachineIr,
    nest: &LoopNest,
    allocation: &Allocation,
) -> Result<(), String> {
    let mut checker = Checker {
        function,
        allocation,
        last_blocks: SecondaryMap::with_default(Block::ENTRY),
    };
    let mut is_parameter = SecondaryMap::<VReg, bool>::new();
    for (block, data) in &function.blocks {
        data.parameters
            .iter()
            .for_each(|&it| is_parameter[it] = true);
        let last = nest
            .around(block)
            .last()
            .map_or(block, |it| nest.loops[it].blocks.end);
        for inst in &data.insts {
            let renamed = match inst.kind.op {
                MachineOp::Rename(_, from) => Some(from),
                _ => None,
            };
            for name in Vec::from_iter(inst.uses().chain(renamed).map(|it| checker.name(it))) {
                checker.last_blocks[name] = last;
            }
        }
    }
    let banks = &function.frame.banks;
    let of_work_item = |block: Block| {
        function.blocks[block]
            .edges
            .iter()
            .map(|it| it.to)
            .collect()
    };
    checker.run(of_work_item, |it| {
        banks[it] == Bank::Vector || is_parameter[it]
    })?;
    let of_wave = |block: Block| {
        let repeated = nest
            .around(block)
            .map(|it| &nest.loops[it].blocks)
            .filter(|it| it.end == block.next());
        repeated
            .map(|it| it.start)
            .chain(Some(block.next()).filter(|&it| function.blocks.is_valid(it)))
            .collect()
    };
    checker.run(of_wave, |it| banks[it] == Bank::Scalar && !is_parameter[it])?;
    checker.check_tuples()
}

impl Checker<'_> {
    fn name(&self, vreg: VReg) -> VReg {
        self.allocation.spills.origins[vreg].unwrap_or(vreg)
    }

    fn register(&self, vreg: VReg) -> Result<PReg, String> {
        self.allocation.registers[vreg].ok_or_else(|| format!("{vreg} has no register"))
    }

    fn run(
        &self,
        successors: impl Fn(Block) -> SmallVec<[Block; 2]>,
        is_checked: impl Fn(VReg) -> bool,
    ) -> Result<(), String> {
        let mut entry = State::default();
        for &(vreg, _) in self
            .function
            .live_ins
            .iter()
            .filter(|it| !Reserved::has(it.0))
        {
            entry.add(Location::Register(self.register(vreg)?), vreg);
        }
        let mut states = SecondaryMap::<Block, Option<State>>::new();
        states[Block::ENTRY] = Some(entry);
        // States only shrink, so an operand that is missing once stays missing.
        let mut pending = BTreeSet::from([Block::ENTRY]);
        while let Some(block) = pending.pop_first() {
            let mut state = states[block].clone().unwrap_or_default();
            for inst in &self.function.blocks[block].insts {
                self.step(&mut state, inst, &is_checked)
                    .map_err(|why| format!("{block}: `{inst}`: {why}"))?;
            }
            // Forgetting the dead keeps states small.
            Vec::from_iter(
                state
                    .holders
                    .keys()
                    .copied()
                    .filter(|&it| self.last_blocks[it] < block),
            )
            .into_iter()
            .for_each(|it| state.define(it, None));
            for successor in successors(block) {
                let is_new = states[successor].is_none();
                if states[successor]
                    .get_or_insert_with(|| state.clone())
                    .meet(&state)
                    || is_new
                {
                    pending.insert(successor);
                }
            }
        }
        Ok(())
    }

    fn step(
        &self,
        state: &mut State,
        inst: &Inst,
        is_checked: &impl Fn(VReg) -> bool,
    ) -> Result<(), String> {
        let frame = &self.function.frame;
        let location = |vreg| self.register(vreg).map(Location::Register);
        // Each word of a copy or a chain is an instruction, which sees what those before it have written.
        let parts: SmallVec<[_; 4]> = match inst.kind.op {
            MachineOp::Copy => (0..inst.results.len())
                .map(|it| (it..it + 1, it..it + 1))
                .collect(),
            MachineOp::Chain { .. } => (0..inst.results.len())
                .map(|it| (2 * it..2 * it + 2, it..it + 1))
                .collect(),
            _ => smallvec![(0..inst.inputs.len(), 0..inst.results.len())],
        };
        for (inputs, results) in parts {
            let uses = SmallVec::<[_; 4]>::from_iter(
                inst.inputs[inputs]
                    .iter()
                    .filter_map(|it| it.operand.vreg())
                    .filter(|&it| !Reserved::has(it)),
            );
            for &vreg in uses.iter().filter(|&&it| is_checked(self.name(it))) {
                if !state.holds(location(vreg)?, self.name(vreg)) {
                    return Err(format!(
                        "{} does not hold {}",
                        self.register(vreg)?,
                        self.name(vreg)
                    ));
                }
            }
            for (registers, _) in clobbers(inst, frame) {
                (registers.start.0..registers.end.0)
                    .for_each(|it| state.overwrite(Location::Register(PReg(it)), None));
            }
            match (inst.kind.op, &uses[..], &inst.results[results]) {
                (MachineOp::Spill(slot), &[from], _) => state.overwrite(
                    Location::Slot(frame.banks[from], slot),
                    Some(location(from)?),
                ),
                (MachineOp::Reload(slot), _, &[to]) => {
                    state.overwrite(location(to)?, Some(Location::Slot(frame.banks[to], slot)))
                }
                (MachineOp::Rename(to, from), ..) => state.define(to, Some(from)),
                (MachineOp::Copy, &[from], &[to]) if frame.banks[from] == frame.banks[to] => {
                    state.overwrite(location(to)?, Some(location(from)?));
                    state.define(self.name(to), Some(self.name(from)));
                    state.add(location(to)?, self.name(to));
                }
                (_, _, results) => {
                    for &to in results.iter().filter(|&&it| !Reserved::has(it)) {
                        state.overwrite(location(to)?, None);
                        state.define(self.name(to), None);
                        state.add(location(to)?, self.name(to));
                    }
                }
            }
        }
        Ok(())
    }

    /// Tuples have consecutive registers, and nothing else is in those that hold spilled scalars.
    fn check_tuples(&self) -> Result<(), String> {
        let lanes = self
            .allocation
            .spills
            .lanes
            .iter()
            .map(|&it| self.register(it))
            .collect::<Result<Vec<_>, _>>()?;
        for inst in self.function.blocks.values().flat_map(|it| &it.insts) {
            let inputs = inst.input_tuples().map(|it| {
                Vec::from_iter(inst.inputs[it].iter().filter_map(|it| it.operand.vreg()))
            });
            for tuple in inputs.chain(inst.result_tuples().map(|it| inst.results[it].to_vec())) {
                let registers = tuple
                    .iter()
                    .map(|&it| self.register(it))
                    .collect::<Result<Vec<_>, _>>()?;
                let is_broken = registers.windows(2).any(|it| it[0].plus(1) != it[1]);
                let is_clobbered = clobbers(inst, &self.function.frame)
                    .any(|(range, _)| lanes.iter().any(|it| range.contains(it)));
                if is_broken || is_clobbered || registers.iter().any(|it| lanes.contains(it)) {
                    return Err(format!("`{inst}` has the registers {registers:?}"));
                }
            }
        }
        Ok(())
    }
}
