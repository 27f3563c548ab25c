//! Gives each group the first registers that are free throughout its live ranges.

use std::ops::Range;

use cranelift_entity::SecondaryMap;

use super::coalesce::{Group, GroupData, Groups};
use super::ranges::{LiveRange, STEP, Segment, clobbers};
use crate::back::gcn::machine::{MachineIr, MachineOp};
use crate::back::gcn::registers::{Bank, PReg};
use crate::back::ir::VReg;
use crate::back::ir::linear::LoopNest;
use crate::isa::gcn::Special;

#[derive(Clone, Copy)]
pub(super) enum Order {
    /// Tuples, and then single words, each by where they start. This packs them most tightly.
    ByPosition,
    /// Those that are used most densely first, so that those left over are the cheapest to spill.
    ByWeight,
}

/// Where one register is taken. It is kept in pieces of so many positions, so that a search or an insertion
/// takes no longer in a long function.
#[derive(Clone, Default)]
struct Taken(Vec<LiveRange>);
const PIECE: u32 = 256 * STEP;

impl Taken {
    fn pieces(segment: Segment) -> Range<usize> {
        (segment.start / PIECE) as usize..segment.end.div_ceil(PIECE) as usize
    }

    fn conflicts_with(&self, range: &LiveRange) -> bool {
        range.0.iter().any(|&segment| {
            let pieces = Taken::pieces(segment);
            let mut met = self.0.iter().take(pieces.end).skip(pieces.start);
            met.any(|it| it.conflicts_with_segment(segment))
        })
    }

    fn insert(&mut self, segment: Segment) {
        let pieces = Taken::pieces(segment);
        self.0
            .resize(self.0.len().max(pieces.end), LiveRange::default());
        self.0[pieces].iter_mut().for_each(|it| it.insert(segment));
    }
}

pub(super) struct Assigner<'a> {
    function: &'a MachineIr,
    groups: &'a Groups,
    nest: &'a LoopNest,
    firsts: [u32; 2],
    /// For each register.
    taken: Vec<Taken>,
    /// The results of comparisons, whose instructions are shorter with `vcc`.
    prefers_vcc: SecondaryMap<Group, bool>,
    bases: SecondaryMap<Group, Option<PReg>>,
}

impl<'a> Assigner<'a> {
    pub fn new(
        function: &'a MachineIr,
        groups: &'a Groups,
        nest: &'a LoopNest,
        firsts: [u32; 2],
    ) -> Self {
        let (mut taken, mut prefers_vcc) = (vec![Taken::default(); PReg::END], SecondaryMap::new());
        for (inst, position) in function
            .blocks
            .values()
            .flat_map(|it| &it.insts)
            .zip((0..).step_by(STEP as usize))
        {
            for (registers, at) in clobbers(inst, &function.frame) {
                let segment = Segment {
                    start: position + at.start,
                    end: position + at.end,
                    value: None,
                };
                taken[registers.start.0.into()..registers.end.0.into()]
                    .iter_mut()
                    .for_each(|it| it.insert(segment));
            }
            if let (MachineOp::Compare(_) | MachineOp::Vector(_), &[.., last]) =
                (inst.kind.op, &inst.results[..])
            {
                prefers_vcc[groups.place(last).0] |= function.frame.banks[last] == Bank::Scalar;
            }
        }
        Assigner {
            function,
            groups,
            nest,
            firsts,
            taken,
            prefers_vcc,
            bases: SecondaryMap::with_capacity(groups.list.len()),
        }
    }

    /// Returns the groups that got no registers below `limits`.
    pub fn run(&mut self, order: Order, limits: [u32; 2]) -> Vec<Group> {
        let groups = self.groups;
        let mut pending = Vec::from_iter(
            groups
                .list
                .keys()
                .filter(|&it| !groups.list[it].words.is_empty()),
        );
        match order {
            Order::ByPosition => pending.sort_by_cached_key(|&it| {
                let data = &groups.list[it];
                let start = data
                    .words
                    .iter()
                    .filter(|it| !it.0.is_empty())
                    .map(|it| it.hull().start)
                    .min();
                // Scalar registers are seldom short, so those that arrive in one may as well stay there.
                let is_fixed =
                    |it: &(VReg, VReg)| groups.list[groups.place(it.1).0].fixed.is_some();
                let stays = data.bank == Bank::Scalar && data.hints.iter().any(is_fixed);
                (
                    data.fixed.is_none(),
                    !stays,
                    std::cmp::Reverse(data.words.len().min(3)),
                    start,
                )
            }),
            Order::ByWeight => {
                let weights = self.weights();
                pending.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
            }
        }
        pending.retain(|&group| {
            let data = &groups.list[group];
            self.bases[group] = self.choose(group, data, limits[data.bank as usize]);
            let Some(base) = self.bases[group] else {
                return true;
            };
            for (taken, word) in self.taken[base.0.into()..].iter_mut().zip(&data.words) {
                word.0.iter().for_each(|&it| taken.insert(it));
            }
            false
        });
        pending
    }

    fn choose(&self, group: Group, data: &GroupData, limit: u32) -> Option<PReg> {
        let is_free = |base: &PReg| {
            (self.taken[base.0.into()..].iter().zip(&data.words))
                .all(|(taken, word)| !taken.conflicts_with(word))
        };
        if data.fixed.is_some() {
            return data.fixed.filter(is_free);
        }
        let (first, width, alignment) = (
            self.firsts[data.bank as usize],
            data.words.len() as u32,
            data.alignment as u32,
        );
        let numbers = first.next_multiple_of(alignment)..(limit + 1).saturating_sub(width);
        let hinted = data.hints.iter().filter_map(|&(own, other)| {
            let number = self
                .register(other)?
                .number()?
                .checked_sub(self.groups.place(own).1 as u32)?;
            (numbers.contains(&number) && number.is_multiple_of(alignment)).then_some(number)
        });
        let vcc = (self.prefers_vcc[group] && width == 2).then(|| PReg::special(Special::Vcc));
        let numbered = hinted
            .chain(numbers.clone().step_by(data.alignment))
            .map(|it| PReg::new(data.bank, it));
        vcc.into_iter().chain(numbered).find(is_free)
    }

    fn register(&self, vreg: VReg) -> Option<PReg> {
        let (group, offset) = self.groups.find(vreg)?;
        Some(self.bases[group]?.plus(offset))
    }

    pub fn registers(&self) -> SecondaryMap<VReg, Option<PReg>> {
        self.function
            .frame
            .banks
            .keys()
            .map(|it| (it, self.register(it)))
            .collect()
    }

    /// What it would cost to spill each group, for each position at which it takes a register.
    fn weights(&self) -> SecondaryMap<Group, f32> {
        let mut weights = SecondaryMap::<Group, f32>::with_capacity(self.groups.list.len());
        for (block, data) in &self.function.blocks {
            let frequency = self.nest.frequency(block);
            for inst in &data.insts {
                let groups = inst
                    .uses()
                    .chain(inst.results.iter().copied())
                    .filter_map(|it| self.groups.find(it));
                groups.for_each(|it| weights[it.0] += frequency);
            }
        }
        for (group, data) in &self.groups.list {
            let length = data.words.iter().map(|it| it.length() as f32).sum::<f32>();
            // Nothing is gained by spilling what lives only for an instruction or two, and the registers that
            // hold spilled scalars have no uses.
            let is_needed = data.fixed.is_some()
                || weights[group] == 0.0
                || length <= (2 * STEP as usize * data.words.len().pow(2)) as f32;
            weights[group] = match (is_needed, data.fixed) {
                (_, Some(_)) => f32::INFINITY,
                (true, _) => f32::MAX / (8.0 - data.words.len().min(4) as f32),
                _ => weights[group] / length,
            };
        }
        weights
    }
}
