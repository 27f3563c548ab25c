//! Instruction scheduling, before register allocation.
//!
//! Waves hide each other's latency, and fewer VGPRs leave room for more waves. So each block is first
//! ordered for low register pressure. Loads then move up to join others, as far as that costs no wave.

use std::mem;

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::chip::ChipInfo;
use super::machine::{Inst, MachineIr, MachineOp, Reserved};
use super::registers::Bank;
use crate::back::ir::dep_graph::DepGraph;
use crate::back::ir::liveness::Liveness;
use crate::back::ir::{Block, VReg};

/// How many instructions a load may move up, and how many it may take with it to compute its address.
const WINDOW: usize = 128;
const MAX_ADDRESS_INSTS: usize = 12;
/// Registers that are left for the holes between tuples.
const SLACK: [i32; 2] = [24, 2];

/// The registers in use, of each bank.
type Pressure = [i32; 2];
const VECTOR: usize = Bank::Vector as usize;

/// The dependences of a block's instructions, and the values that they read and write.
struct Region {
    predecessors: Vec<SmallVec<[u32; 4]>>,
    successors: Vec<SmallVec<[usize; 4]>>,
    /// For each instruction, indices into `values`, each once.
    reads: Vec<SmallVec<[u32; 4]>>,
    values: Vec<RegionValue>,
    /// For each instruction, its results that are used.
    defined: Vec<Pressure>,
    at_entry: Pressure,
}

#[derive(Clone, Copy)]
struct RegionValue {
    bank: Bank,
    /// One for each instruction that has yet to read it, and two if it outlives the block.
    readers: u32,
    /// The exclusive or of those instructions' positions, which is the last one's when one is left.
    reader_sum: u32,
}

struct Schedule {
    order: Vec<u32>,
    /// After each instruction of the order.
    pressures: Vec<Pressure>,
}

impl Schedule {
    fn peak(&self) -> i32 {
        self.pressures
            .iter()
            .map(|it| it[VECTOR])
            .max()
            .unwrap_or(0)
    }
}

/// `limit` is the most VGPRs that the function can have.
pub(super) fn schedule(chip: ChipInfo, function: &mut MachineIr, limit: u32) {
    let (live, mut indices) = (
        Liveness::of(function),
        SecondaryMap::with_capacity(function.vreg_count),
    );
    let plan = |block| {
        let region = Region::of(function, block, &live, &mut indices);
        let insts = &function.blocks[block].insts;
        let in_order = region.ordered(insts, |_| true);
        let on_demand = (insts.len() > 4).then(|| {
            region.ordered(insts, |it| {
                insts[it].has_effect() || region.successors[it].is_empty()
            })
        });
        let best = on_demand
            .filter(|it| it.peak() < in_order.peak())
            .unwrap_or(in_order);
        (region, best)
    };
    let plans = Vec::from_iter(function.blocks.keys().map(plan));
    let peak = plans.iter().map(|it| it.1.peak()).max().unwrap_or(0);
    let most = [
        chip.scalar_registers(),
        chip.registers_at_same_occupancy(peak as u32).min(limit),
    ];
    let target = [0, 1].map(|bank| most[bank] as i32 - SLACK[bank]);
    for (block, (region, schedule)) in function.blocks.values_mut().zip(plans) {
        let order = region.hoist_loads(&block.insts, schedule, target);
        let mut insts = Vec::from_iter(mem::take(&mut block.insts).into_iter().map(Some));
        block.insts = order
            .into_iter()
            .filter_map(|it| insts[it as usize].take())
            .collect();
    }
}

fn is_load(inst: &Inst) -> bool {
    inst.kind.op.memory().is_some() && !inst.results.is_empty()
}

impl Region {
    /// `indices` is working space, all `None` before and after.
    fn of(
        function: &MachineIr,
        block: Block,
        live: &Liveness,
        indices: &mut SecondaryMap<VReg, Option<u32>>,
    ) -> Region {
        let (data, banks) = (&function.blocks[block], &function.frame.banks);
        let mut successors = DepGraph::of(&data.insts, &function.frame).successors;
        // Nothing moves past a call or a change of mode.
        let mut barrier = None;
        for (position, inst) in data.insts.iter().enumerate() {
            barrier
                .into_iter()
                .for_each(|it: usize| successors[it].push(position));
            if matches!(
                inst.kind.op,
                MachineOp::Opaque(_) | MachineOp::SetSubnormals(_)
            ) {
                (barrier.replace(position).map_or(0, |it| it + 1)..position)
                    .for_each(|it| successors[it].push(position));
            }
        }
        let mut predecessors = vec![SmallVec::new(); data.insts.len()];
        for (position, successors) in (0..).zip(&successors) {
            successors
                .iter()
                .for_each(|&it| predecessors[it].push(position));
        }

        let (mut values, mut vregs, mut reads) = (
            Vec::new(),
            Vec::new(),
            vec![SmallVec::new(); data.insts.len()],
        );
        let read = (data.insts.iter().zip(0..))
            .flat_map(|(inst, position)| inst.uses().map(move |it| (it, Some(position))));
        let kept = live
            .live_out(data)
            .chain(data.terminator_uses())
            .map(|it| (it, None));
        for (vreg, reader) in read.chain(kept).filter(|it| !Reserved::has(it.0)) {
            let index = *indices[vreg].get_or_insert_with(|| {
                values.push(RegionValue {
                    bank: banks[vreg],
                    readers: 0,
                    reader_sum: 0,
                });
                vregs.push(vreg);
                values.len() as u32 - 1
            });
            let value = &mut values[index as usize];
            match reader {
                None => value.readers += 2,
                Some(position) if reads[position as usize].contains(&index) => {}
                Some(position) => {
                    reads[position as usize].push(index);
                    (value.readers, value.reader_sum) =
                        (value.readers + 1, value.reader_sum ^ position);
                }
            }
        }
        let mut at_entry = Pressure::default();
        values.iter().for_each(|it| at_entry[it.bank as usize] += 1);
        let defined = |inst: &Inst| {
            let mut words = Pressure::default();
            for &result in inst.results.iter().filter(|&&it| indices[it].is_some()) {
                words[banks[result] as usize] += 1;
                at_entry[banks[result] as usize] -= 1;
            }
            words
        };
        let defined = data.insts.iter().map(defined).collect();
        vregs.into_iter().for_each(|it| indices[it] = None);
        Region {
            predecessors,
            successors,
            reads,
            values,
            defined,
            at_entry,
        }
    }

    /// Takes the instructions that `is_root` in their order, each after those that it depends on. One that
    /// frees as many registers as it takes goes as early as it can.
    fn ordered(&self, insts: &[Inst], is_root: impl Fn(usize) -> bool) -> Schedule {
        let count = insts.len();
        let mut schedule = Schedule {
            order: Vec::with_capacity(count),
            pressures: Vec::with_capacity(count),
        };
        let mut missing = Vec::from_iter(self.predecessors.iter().map(|it| it.len()));
        let (mut values, mut pressure, mut is_placed) =
            (self.values.clone(), self.at_entry, vec![false; count]);
        let (mut path, mut candidates) = (Vec::new(), Vec::new());
        for root in (0..count).filter(|&it| is_root(it)) {
            path.push((root, 0));
            while let Some((needed, next)) = path.pop() {
                if is_placed[needed] {
                    continue;
                } else if let Some(&predecessor) = self.predecessors[needed].get(next) {
                    path.extend([(needed, next + 1), (predecessor as usize, 0)]);
                    continue;
                }
                candidates.push(needed);
                while let Some(current) = candidates.pop() {
                    if is_placed[current] || missing[current] > 0 {
                        continue;
                    }
                    let mut change = self.defined[current];
                    let read = || self.reads[current].iter().map(|&it| it as usize);
                    (read().filter(|&it| values[it].readers == 1))
                        .for_each(|it| change[values[it].bank as usize] -= 1);
                    let is_free = change[VECTOR] < 0 || change.iter().all(|&it| it <= 0);
                    if current != needed && !is_free {
                        continue;
                    }
                    is_placed[current] = true;
                    pressure = [0, 1].map(|it| pressure[it] + change[it]);
                    schedule.order.push(current as u32);
                    schedule.pressures.push(pressure);
                    for &successor in self.successors[current].iter().rev() {
                        missing[successor] -= 1;
                        candidates.extend((missing[successor] == 0).then_some(successor));
                    }
                    for index in read() {
                        let value = &mut values[index];
                        (value.readers, value.reader_sum) =
                            (value.readers - 1, value.reader_sum ^ current as u32);
                        candidates
                            .extend((value.readers == 1).then_some(value.reader_sum as usize));
                    }
                }
            }
        }
        schedule
    }

    /// Before each instruction that would wait for a load, issues the later loads that can be.
    fn hoist_loads(&self, insts: &[Inst], schedule: Schedule, target: Pressure) -> Vec<u32> {
        let Schedule {
            order,
            mut pressures,
        } = schedule;
        let (mut result, mut is_placed) =
            (Vec::with_capacity(order.len()), vec![false; order.len()]);
        // The loads from this place in the result on have not been waited for.
        let (mut places, mut first_pending) = (vec![0; order.len()], 0);
        for (rank, &current) in order.iter().enumerate() {
            let is_pending = |places: &[usize], it: u32| {
                is_load(&insts[it as usize]) && places[it as usize] >= first_pending
            };
            if is_placed[current as usize] {
                continue;
            } else if self.predecessors[current as usize]
                .iter()
                .any(|&it| is_pending(&places, it))
            {
                let mut peak = pressures[rank.saturating_sub(1)];
                for later in rank + 1..order.len().min(rank + WINDOW) {
                    peak = [0, 1].map(|it| peak[it].max(pressures[later - 1][it]));
                    let load = order[later];
                    if is_placed[load as usize] || !is_load(&insts[load as usize]) {
                        continue;
                    }
                    let words = self.defined[load as usize];
                    let mut moved = SmallVec::new();
                    if (0..2).any(|it| words[it] > 0 && peak[it] + words[it] > target[it])
                        || !self.collect_address(
                            insts,
                            load,
                            &|it| is_placed[it as usize].then(|| !is_pending(&places, it)),
                            &mut moved,
                        )
                    {
                        continue;
                    }
                    for inst in moved {
                        (is_placed[inst as usize], places[inst as usize]) = (true, result.len());
                        result.push(inst);
                    }
                    for pressure in pressures[rank.saturating_sub(1)..later]
                        .iter_mut()
                        .chain([&mut peak])
                    {
                        *pressure = [0, 1].map(|it| pressure[it] + words[it]);
                    }
                }
                first_pending = result.len();
            }
            if !mem::replace(&mut is_placed[current as usize], true) {
                places[current as usize] = result.len();
                result.push(current);
            }
        }
        result
    }

    /// Adds `inst` to `moved`, after the instructions that it needs. `is_available` says whether one that is
    /// placed has its results. Fails if they are too many, or not all plain arithmetic.
    fn collect_address(
        &self,
        insts: &[Inst],
        inst: u32,
        is_available: &impl Fn(u32) -> Option<bool>,
        moved: &mut SmallVec<[u32; 16]>,
    ) -> bool {
        let mut path = SmallVec::<[(u32, usize); 16]>::from_elem((inst, 0), 1);
        while let Some((current, next)) = path.pop() {
            let Some(&needed) = self.predecessors[current as usize].get(next) else {
                moved.push(current);
                continue;
            };
            path.push((current, next + 1));
            let data = &insts[needed as usize];
            match is_available(needed) {
                Some(true) => {}
                None if moved.contains(&needed) => {}
                None if moved.len() + path.len() <= MAX_ADDRESS_INSTS
                    && !data.has_effect()
                    && !is_load(data) =>
                {
                    path.push((needed, 0))
                }
                _ => return false,
            }
        }
        true
    }
}
