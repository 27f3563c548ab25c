//! Finds the values that must be in neighbouring or in fixed registers, and inserts a copy wherever one
//! value is wanted in two places.

use std::mem;
use std::ops::Range;

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::back::gcn::generic::LiveIn;
use crate::back::gcn::machine::{Inst, MachineIr, MachineOp, Reserved};
use crate::back::gcn::opaque::{Place, by_word};
use crate::back::gcn::registers::PReg;
use crate::back::ir::{Block, Operand, SourceLine, VReg};

/// Values at fixed distances from one register.
#[derive(Default)]
pub(super) struct Tuple {
    pub members: SmallVec<[(VReg, usize); 4]>,
    pub fixed: Option<PReg>,
}

struct Constrainer<'a> {
    function: &'a mut MachineIr,
    tuples: Vec<Tuple>,
    /// The tuple that a value is in, and its place there.
    places: SecondaryMap<VReg, Option<(usize, usize)>>,
    insts: Vec<Inst>,
}

pub(super) fn constrain(
    function: &mut MachineIr,
    register_of: impl Fn(LiveIn) -> PReg,
) -> Vec<Tuple> {
    let places = SecondaryMap::with_capacity(function.vreg_count);
    let mut this = Constrainer {
        function,
        tuples: Vec::new(),
        places,
        insts: Vec::new(),
    };
    // A vector that is spilled at once may need the frame register, in which a scalar can arrive.
    this.function.live_ins.sort_by_key(|it| it.1.bank() as u8);
    for index in 0..this.function.live_ins.len() {
        let (vreg, place) = this.function.live_ins[index];
        if !Reserved::has(vreg) {
            let arriving = this.fixed_vreg(register_of(place));
            this.function.live_ins[index].0 = arriving;
            this.insts.push(Inst::copy(
                vreg,
                Operand::VReg(arriving),
                SourceLine::default(),
            ));
        }
    }
    for block in this.function.blocks.keys() {
        let insts = mem::take(&mut this.function.blocks[block].insts);
        this.insts.reserve(insts.len() + insts.len() / 4);
        insts.into_iter().for_each(|it| this.constrain(it));
        this.function.blocks[block].insts = mem::take(&mut this.insts);
    }
    debug_assert!(this.function.blocks[Block::ENTRY].parameters.is_empty());
    this.tuples
}

impl Constrainer<'_> {
    fn new_tuple(&mut self, vregs: &[VReg]) -> usize {
        self.tuples.push(Tuple::default());
        self.join(self.tuples.len() - 1, vregs);
        self.tuples.len() - 1
    }

    fn join(&mut self, tuple: usize, vregs: &[VReg]) {
        for (offset, &vreg) in vregs.iter().enumerate() {
            self.tuples[tuple].members.push((vreg, offset));
            self.places[vreg] = Some((tuple, offset));
        }
    }

    fn fixed_vreg(&mut self, register: PReg) -> VReg {
        let vreg = self.function.new_vreg(register.bank());
        let tuple = self.new_tuple(&[vreg]);
        self.tuples[tuple].fixed = Some(register);
        vreg
    }

    /// Has `inst` read a copy of one input, in `copy`.
    fn read_copy(&mut self, inst: &mut Inst, input: usize, copy: VReg) -> VReg {
        let old = mem::replace(&mut inst.inputs[input].operand, Operand::VReg(copy));
        self.insts.push(Inst::copy(copy, old, inst.line));
        copy
    }

    fn constrain(&mut self, mut inst: Inst) {
        let (mut after, mut tied) = (
            Vec::new(),
            SmallVec::<[(Range<usize>, Range<usize>); 1]>::new(),
        );
        match inst.kind.op {
            MachineOp::Opaque(index) => {
                let opaque = self.function.frame.info.opaques[index as usize].clone();
                for (input, constraint) in by_word(&opaque.inputs).enumerate() {
                    if let Place::Fixed(register) = constraint.place {
                        let copy = self.fixed_vreg(register);
                        self.read_copy(&mut inst, input, copy);
                    }
                }
                for (result, constraint) in inst.results.iter_mut().zip(by_word(&opaque.results)) {
                    if let Place::Fixed(register) = constraint.place {
                        let fixed = self.fixed_vreg(register);
                        after.push(Inst::copy(
                            mem::replace(result, fixed),
                            Operand::VReg(fixed),
                            inst.line,
                        ));
                    }
                }
                let results = Vec::from_iter(opaque.result_ranges());
                for (words, constraint) in opaque.input_ranges().zip(&opaque.inputs) {
                    if let Place::Tied(result) = constraint.place {
                        tied.push((words, results[result].clone()));
                    }
                }
            }
            // An atomic returns the old value in the registers of its data.
            MachineOp::Buffer { writes: true, .. } if !inst.results.is_empty() => {
                tied.extend(
                    inst.input_tuples()
                        .next()
                        .map(|it| (it, 0..inst.results.len())),
                );
            }
            _ => {}
        }
        for (inputs, results) in tied {
            let bank = self.function.frame.banks[inst.results[results.start]];
            let copy = |input| {
                let copy = self.function.new_vreg(bank);
                self.read_copy(&mut inst, input, copy)
            };
            let copies = Vec::from_iter(inputs.map(copy));
            let tuple = self.new_tuple(&copies);
            self.join(tuple, &inst.results[results]);
        }
        for range in inst.input_tuples().filter(|it| it.len() > 1) {
            self.gather(&mut inst, range);
        }
        for range in inst.result_tuples().filter(|it| it.len() > 1) {
            let first = inst.results[range.start];
            if self.places[first].is_none() && !Reserved::has(first) {
                self.new_tuple(&inst.results[range]);
            }
        }
        self.insts.push(inst);
        self.insts.append(&mut after);
    }

    /// Makes some inputs neighbours.
    fn gather(&mut self, inst: &mut Inst, range: Range<usize>) {
        let words = inst.inputs[range.clone()]
            .iter()
            .map(|it| it.operand.vreg());
        let Some(mut vregs) = words
            .collect::<Option<SmallVec<[_; 4]>>>()
            .filter(|it| !Reserved::has(it[0]))
        else {
            return;
        };
        let bank = self.function.frame.banks[vregs[0]];
        if let Some((tuple, first)) = self.places[vregs[0]]
            && first.is_multiple_of(bank.alignment(vregs.len()))
            && (vregs.iter().zip(first..))
                .all(|(&it, offset)| self.places[it] == Some((tuple, offset)))
        {
            return;
        }
        for index in 0..vregs.len() {
            if self.places[vregs[index]].is_some() || vregs[..index].contains(&vregs[index]) {
                let copy = self.function.new_vreg(bank);
                vregs[index] = self.read_copy(inst, range.start + index, copy);
            }
        }
        self.new_tuple(&vregs);
    }
}
