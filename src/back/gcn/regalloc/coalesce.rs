//! Coalescing: merges the groups on both sides of a copy, unless two different values would then need one
//! register at the same time. The copies that run most often go first.

use std::mem;

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl, packed_option::PackedOption};
use smallvec::SmallVec;

use super::constraints::Tuple;
use super::ranges::LiveRange;
use crate::back::gcn::machine::{MachineIr, MachineOp, Reserved};
use crate::back::gcn::registers::{Bank, PReg};
use crate::back::ir::VReg;
use crate::back::ir::linear::LoopNest;

/// Merging makes no group wider than this, since a wide one needs a wide hole.
const MAX_GROWN: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Group(u32);
entity_impl!(Group, "group");

/// Values that get consecutive registers together. A group that was merged into another has no words.
#[derive(Default)]
pub(super) struct GroupData {
    pub bank: Bank,
    pub alignment: usize,
    pub fixed: Option<PReg>,
    /// Where each of its registers is in use.
    pub words: SmallVec<[LiveRange; 1]>,
    pub members: SmallVec<[VReg; 2]>,
    /// The two ends of each copy that is left, its own first.
    pub hints: SmallVec<[(VReg, VReg); 1]>,
}

pub(super) struct Groups {
    pub list: PrimaryMap<Group, GroupData>,
    places: SecondaryMap<VReg, (PackedOption<Group>, u8)>,
}

impl Groups {
    pub fn coalesced(
        function: &MachineIr,
        nest: &LoopNest,
        tuples: Vec<Tuple>,
        mut ranges: SecondaryMap<VReg, LiveRange>,
    ) -> Groups {
        let mut groups = Groups {
            list: PrimaryMap::with_capacity(function.vreg_count),
            places: SecondaryMap::with_capacity(function.vreg_count),
        };
        let banks = &function.frame.banks;
        for tuple in tuples {
            groups.add(
                banks[tuple.members[0].0],
                &tuple.members,
                tuple.fixed,
                &mut ranges,
            );
        }
        for (vreg, &bank) in banks {
            if !ranges[vreg].0.is_empty() {
                groups.add(bank, &[(vreg, 0)], None, &mut ranges);
            }
        }
        let mut copies = Vec::new();
        for (block, data) in &function.blocks {
            let depth = nest.around(block).count();
            for inst in data.insts.iter().filter(|it| it.kind.op == MachineOp::Copy) {
                let pairs = (inst.results.iter().zip(&inst.inputs))
                    .filter_map(|(&to, from)| Some((to, from.operand.vreg()?)));
                copies.extend(
                    pairs
                        .filter(|it| banks[it.0] == banks[it.1] && !Reserved::has(it.1))
                        .map(|it| (depth, it)),
                );
            }
        }
        copies.sort_by_key(|it| std::cmp::Reverse(it.0));
        copies.retain(|&(_, (to, from))| !groups.merge(to, from));
        for (own, other) in copies
            .into_iter()
            .flat_map(|(_, (to, from))| [(to, from), (from, to)])
        {
            let group = groups.place(own).0;
            groups.list[group].hints.push((own, other));
        }
        groups
    }

    fn add(
        &mut self,
        bank: Bank,
        members: &[(VReg, usize)],
        fixed: Option<PReg>,
        ranges: &mut SecondaryMap<VReg, LiveRange>,
    ) {
        let mut data = GroupData {
            bank,
            fixed,
            ..GroupData::default()
        };
        for &(vreg, offset) in members {
            let range = mem::take(&mut ranges[vreg]);
            match data.words.get_mut(offset) {
                Some(word) => word.add(&range),
                None => data.words.push(range),
            }
            data.members.push(vreg);
            self.places[vreg] = (self.list.next_key().into(), offset as u8);
        }
        data.alignment = bank.alignment(data.words.len());
        self.list.push(data);
    }

    pub fn find(&self, vreg: VReg) -> Option<(Group, usize)> {
        let (group, offset) = self.places[vreg];
        Some((group.expand()?, offset.into()))
    }

    /// The group of a value that is live somewhere, and its word there.
    pub fn place(&self, vreg: VReg) -> (Group, usize) {
        self.find(vreg)
            .expect("each value that is defined has a group")
    }

    /// Returns whether the two values now share a register.
    fn merge(&mut self, a: VReg, b: VReg) -> bool {
        let (mut kept, mut gone) = (self.place(a), self.place(b));
        if kept.0 == gone.0 {
            return kept == gone;
        }
        let rank = |(group, offset): (Group, usize)| (offset, self.list[group].members.len());
        if rank(kept) < rank(gone) {
            mem::swap(&mut kept, &mut gone);
        }
        let (into, from, shift) = (&self.list[kept.0], &self.list[gone.0], kept.1 - gone.1);
        let width = into.words.len().max(shift + from.words.len());
        if into.fixed.or(from.fixed).is_some()
            || !shift.is_multiple_of(from.alignment)
            || width > MAX_GROWN.max(into.words.len()).max(from.words.len())
            || (into.words[shift..].iter().zip(&from.words)).any(|(a, b)| a.conflicts_with(b))
        {
            return false;
        }
        let (from, into) = (mem::take(&mut self.list[gone.0]), &mut self.list[kept.0]);
        into.words.resize(width, LiveRange::default());
        into.words[shift..]
            .iter_mut()
            .zip(&from.words)
            .for_each(|(a, b)| a.add(b));
        into.alignment = into.alignment.max(from.alignment);
        for vreg in from.members {
            self.places[vreg] = (kept.0.into(), self.places[vreg].1 + shift as u8);
            into.members.push(vreg);
        }
        true
    }
}
