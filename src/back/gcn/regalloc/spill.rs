//! Rewrites a function so that some groups are in registers only around their uses.
//!
//! A spilled vector has a word of the frame, and a spilled scalar one lane of a VGPR that is set aside. A
//! constant is computed again instead.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::coalesce::{Group, Groups};
use crate::back::gcn::chip::ChipInfo;
use crate::back::gcn::machine::{Inst, MachineIr, MachineOp};
use crate::back::gcn::registers::Bank;
use crate::back::ir::{Operand, VReg};

#[derive(Default)]
pub(crate) struct Spills {
    pub scratch_words: u32,
    /// The VGPRs whose lanes are the slots of scalars.
    pub lanes: Vec<VReg>,
    /// For the checker, the spilled value that each new one stands for.
    pub origins: SecondaryMap<VReg, Option<VReg>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Storage {
    Slot(u32),
    Constant(u32),
}

struct Spiller {
    function: MachineIr,
    storage: SecondaryMap<VReg, Option<Storage>>,
    spills: Spills,
    windows: [usize; 2],
    /// The registers that still have spilled values, and where each was last used.
    cached: FxHashMap<VReg, (VReg, usize)>,
    insts: Vec<Inst>,
}

/// A reloaded value serves the uses that follow within its bank's window of instructions.
pub(super) fn spill(
    function: MachineIr,
    groups: &Groups,
    victims: &[Group],
    windows: [usize; 2],
    chip: ChipInfo,
) -> (MachineIr, Spills) {
    let (storage, [scalars, vectors]) = place_victims(&function, groups, victims);
    let mut this = Spiller {
        function,
        storage,
        spills: Spills::default(),
        windows,
        cached: FxHashMap::default(),
        insts: Vec::new(),
    };
    for block in this.function.blocks.keys() {
        this.cached = FxHashMap::default();
        mem::take(&mut this.function.blocks[block].insts)
            .into_iter()
            .for_each(|it| this.rewrite(it));
        this.function.blocks[block].insts = mem::take(&mut this.insts);
    }
    let lanes = (0..scalars.div_ceil(chip.chip.wavefront_size()))
        .map(|_| this.function.new_vreg(Bank::Vector))
        .collect();
    (
        this.function,
        Spills {
            scratch_words: vectors,
            lanes,
            ..this.spills
        },
    )
}

/// Also returns the number of slots for each bank. Words whose ranges lie apart share one.
fn place_victims(
    function: &MachineIr,
    groups: &Groups,
    victims: &[Group],
) -> (SecondaryMap<VReg, Option<Storage>>, [u32; 2]) {
    let mut constants = SecondaryMap::<VReg, Option<u32>>::new();
    let mut is_parameter = SecondaryMap::<VReg, bool>::new();
    (function.blocks.values().flat_map(|it| &it.parameters))
        .for_each(|&it| is_parameter[it] = true);
    for inst in function
        .blocks
        .values()
        .flat_map(|it| &it.insts)
        .filter(|it| it.kind.op == MachineOp::Copy)
    {
        for (&to, from) in inst
            .results
            .iter()
            .zip(&inst.inputs)
            .filter(|it| !is_parameter[*it.0])
        {
            constants[to] = from
                .operand
                .constant()
                .or_else(|| constants[from.operand.vreg()?]);
        }
    }
    let mut words = Vec::new();
    for data in victims
        .iter()
        .map(|&it| &groups.list[it])
        .filter(|it| it.fixed.is_none())
    {
        for (offset, range) in data.words.iter().enumerate() {
            let members = Vec::from_iter(
                data.members
                    .iter()
                    .copied()
                    .filter(|&it| groups.place(it).1 == offset),
            );
            words.push((range.hull(), data.bank as usize, members));
        }
    }
    words.sort_by_key(|it| it.0.start);
    let (mut storage, mut counts, mut busy) = (
        SecondaryMap::new(),
        [0; 2],
        [(); 2].map(|()| BinaryHeap::new()),
    );
    for (hull, bank, members) in words {
        let mut slot = None;
        for vreg in members {
            let new_slot = || {
                let is_free = busy[bank]
                    .peek()
                    .is_some_and(|&Reverse((end, _))| end <= hull.start);
                let slot = is_free
                    .then(|| busy[bank].pop())
                    .flatten()
                    .map_or(counts[bank], |it| it.0.1);
                counts[bank] = counts[bank].max(slot + 1);
                busy[bank].push(Reverse((hull.end, slot)));
                slot
            };
            storage[vreg] = Some(constants[vreg].map_or_else(
                || Storage::Slot(*slot.get_or_insert_with(new_slot)),
                Storage::Constant,
            ));
        }
    }
    (storage, counts)
}

impl Spiller {
    fn temporary(&mut self, vreg: VReg) -> VReg {
        let new = self.function.new_vreg(self.function.frame.banks[vreg]);
        self.spills.origins[new] = Some(vreg);
        self.cached.insert(vreg, (new, self.insts.len()));
        new
    }

    fn rewrite(&mut self, mut inst: Inst) {
        if inst.kind.op == MachineOp::Copy {
            let is_spilled = |it: VReg| self.storage[it].is_some();
            if inst.results.len() > 1
                && inst
                    .results
                    .iter()
                    .copied()
                    .chain(inst.uses())
                    .any(is_spilled)
            {
                let words = inst.results.iter().zip(&inst.inputs);
                return words.for_each(|(&to, from)| {
                    self.rewrite(Inst {
                        is_volatile: inst.is_volatile,
                        ..Inst::copy(to, from.operand, inst.line)
                    })
                });
            }
            let (to, from) = (inst.results[0], inst.inputs[0].operand.vreg());
            let is_in_place = |from: &VReg| {
                self.storage[*from] == self.storage[to]
                    && self.function.frame.banks[*from] == self.function.frame.banks[to]
            };
            match (self.storage[to], from.filter(is_in_place)) {
                (Some(Storage::Constant(_)), _) => return,
                (Some(_), Some(from)) => {
                    self.cached.remove(&to);
                    return self.insts.push(Inst::new(
                        MachineOp::Rename(to, from).into(),
                        &[],
                        &[],
                    ));
                }
                _ => {}
            }
        }
        let mut reloaded = Vec::new();
        for input in &mut inst.inputs {
            let Some((vreg, storage)) = input
                .operand
                .vreg()
                .and_then(|it| Some((it, self.storage[it]?)))
            else {
                continue;
            };
            let (window, now) = (
                self.windows[self.function.frame.banks[vreg] as usize],
                self.insts.len(),
            );
            let known = self
                .cached
                .get_mut(&vreg)
                .filter(|it| now - it.1 < window || reloaded.contains(&vreg));
            let known = known.map(|it| {
                it.1 = now;
                it.0
            });
            input.operand = Operand::VReg(known.unwrap_or_else(|| {
                let new = self.temporary(vreg);
                self.insts.push(match storage {
                    Storage::Constant(bits) => Inst::copy(new, bits.into(), inst.line),
                    Storage::Slot(slot) => Inst {
                        line: inst.line,
                        ..Inst::new(MachineOp::Reload(slot).into(), &[], &[new])
                    },
                });
                new
            }));
            reloaded.push(vreg);
        }
        if matches!(inst.kind.op, MachineOp::Label(_) | MachineOp::Opaque(_)) {
            self.cached.clear();
        }
        let mut stores = Vec::new();
        for result in &mut inst.results {
            if let Some(Storage::Slot(slot)) = self.storage[*result] {
                *result = self.temporary(*result);
                stores.push(Inst {
                    line: inst.line,
                    ..Inst::new(
                        MachineOp::Spill(slot).into(),
                        &[Operand::VReg(*result)],
                        &[],
                    )
                });
            }
        }
        self.insts.push(inst);
        self.insts.append(&mut stores);
    }
}
