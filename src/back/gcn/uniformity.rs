//! Uniformity analysis: which values are the same in every active lane, and which of those the scalar
//! unit can compute.
//!
//! A value diverges if an operand does; if it is the parameter of a block at which lanes meet; or where it
//! is used after a loop that lanes leave at different times. The last two depend on which branches
//! diverge, so the thread frontiers are found at the same time.

use std::mem;

use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::SmallVec;

use super::access::Space;
use super::frontier::{Findings, Frontiers};
use super::generic::{Generic, GenericIr, Inst, LiveIn};
use super::opaque::by_word;
use super::registers::Bank;
use crate::back::ir::linear::{LoopNest, blocks_in};
use crate::back::ir::{Block, Operand, VReg};
use crate::back::isel::Op::*;
use crate::description::abi::EntryValue;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    #[default]
    Scalar,
    /// The same in every lane, but the vector unit has it.
    Uniform,
    Divergent,
}

pub(super) struct Uniformity {
    pub classes: SecondaryMap<VReg, Class>,
    pub frontiers: Frontiers,
}

impl Uniformity {
    pub fn class_of(&self, operand: Operand) -> Class {
        operand.vreg().map_or(Class::Scalar, |it| self.classes[it])
    }
}

#[derive(Clone, Copy)]
enum User {
    Inst(u32),
    Parameter(VReg),
    Branch,
}

struct Analysis<'a> {
    function: &'a GenericIr,
    nest: &'a LoopNest,
    /// The least class of anything that is computed.
    floor: Class,
    users: SecondaryMap<VReg, SmallVec<[(Block, User); 2]>>,
    result: Uniformity,
    raised: Vec<VReg>,
    found: Findings,
}

/// Also gives each value that is used after a divergent loop a copy for each lane. With a `floor` of
/// `Uniform`, nearly nothing is left in scalar registers.
pub(super) fn analyze(function: &mut GenericIr, nest: &LoopNest, floor: Class) -> Uniformity {
    mark_unclobbered_loads(function);
    let mut found = Findings::default();
    let mut analysis = Analysis {
        function,
        nest,
        floor,
        users: SecondaryMap::with_capacity(function.vreg_count),
        result: Uniformity {
            classes: SecondaryMap::with_capacity(function.vreg_count),
            frontiers: Frontiers::new(nest, &mut found),
        },
        raised: Vec::new(),
        found,
    };
    analysis.seed();
    analysis.run();
    let mut result = analysis.result;
    copy_escaping_values(function, nest, &mut result);
    result
}

impl Analysis<'_> {
    fn seed(&mut self) {
        let function = self.function;
        for &(vreg, place) in &function.live_ins {
            self.raise(
                vreg,
                if place.bank() == Bank::Vector {
                    Class::Divergent
                } else {
                    Class::Scalar
                },
            );
        }
        for (block, data) in &function.blocks {
            data.parameters
                .iter()
                .for_each(|&it| self.raise(it, self.floor));
            for (index, inst) in (0..).zip(&data.insts) {
                inst.uses()
                    .for_each(|it| self.users[it].push((block, User::Inst(index))));
                self.reach(block, User::Inst(index), self.floor);
            }
            for vreg in data.test.iter().filter_map(|it| it.inputs[0].vreg()) {
                self.users[vreg].push((block, User::Branch));
            }
            for edge in &data.edges {
                for (value, &parameter) in
                    edge.values.iter().zip(&function.blocks[edge.to].parameters)
                {
                    (value.vreg().into_iter())
                        .for_each(|it| self.users[it].push((block, User::Parameter(parameter))));
                }
            }
        }
    }

    /// Goes through the blocks once, and through each outermost loop until nothing changes.
    fn run(&mut self) {
        let mut first = Block::ENTRY;
        while self.function.blocks.is_valid(first) {
            let outermost = self.nest.around(first).last();
            let blocks =
                outermost.map_or(first..first.next(), |it| self.nest.loops[it].blocks.clone());
            let waiting = self.result.frontiers.waiting_in(blocks.clone());
            loop {
                for block in blocks_in(&blocks) {
                    self.propagate();
                    let edges = &self.function.blocks[block].edges;
                    self.result
                        .frontiers
                        .step(self.nest, block, edges, &mut self.found);
                }
                self.propagate();
                if !mem::take(&mut self.found.has_changed) || outermost.is_none() {
                    break;
                }
                self.result.frontiers.restore(&waiting);
            }
            first = blocks.end;
        }
    }

    fn propagate(&mut self) {
        let function = self.function;
        while let Some(block) = self.found.awaited.pop() {
            (function.blocks[block].parameters.iter())
                .for_each(|&it| self.raise(it, Class::Divergent));
        }
        while let Some(id) = self.found.divergent.pop() {
            let blocks = &self.nest.loops[id].blocks;
            for vreg in blocks_in(blocks).flat_map(|it| function.blocks[it].defs()) {
                self.visit_users(vreg, Class::Divergent, |it| !blocks.contains(&it));
            }
        }
        while let Some(vreg) = self.raised.pop() {
            self.visit_users(vreg, self.result.classes[vreg], |_| true);
        }
    }

    fn visit_users(&mut self, vreg: VReg, class: Class, is_reached: impl Fn(Block) -> bool) {
        for index in 0..self.users[vreg].len() {
            let (block, user) = self.users[vreg][index];
            if is_reached(block) {
                self.reach(block, user, class);
            }
        }
    }

    /// Notes that `user` has an operand of this class.
    fn reach(&mut self, block: Block, user: User, class: Class) {
        let function = self.function;
        match user {
            User::Parameter(parameter) => self.raise(parameter, class),
            User::Branch if class == Class::Divergent => {
                let flow = &mut self.result.frontiers.blocks[block];
                self.found.has_changed |= !mem::replace(&mut flow.is_divergent, true);
            }
            User::Branch => {}
            User::Inst(index) => {
                let inst = &function.blocks[block].insts[index as usize];
                if let Generic::Opaque(index) = inst.kind {
                    let constraints = by_word(&function.frame.info.opaques[index as usize].results);
                    let in_vectors = inst
                        .results
                        .iter()
                        .zip(constraints)
                        .filter(|it| it.1.bank == Bank::Vector);
                    return in_vectors.for_each(|it| self.raise(*it.0, Class::Divergent));
                }
                let class = result_class(inst, class);
                inst.results.iter().for_each(|&it| self.raise(it, class));
            }
        }
    }

    fn raise(&mut self, vreg: VReg, class: Class) {
        if self.result.classes[vreg] < class {
            self.result.classes[vreg] = class;
            self.raised.push(vreg);
        }
    }
}

impl LiveIn {
    pub(super) fn bank(self) -> Bank {
        use EntryValue::{LocalIdX, LocalIdY, LocalIdZ};
        match self {
            LiveIn::Entry(LocalIdX | LocalIdY | LocalIdZ, _) => Bank::Vector,
            LiveIn::Entry(..) => Bank::Scalar,
            LiveIn::Register(register) => register.bank(),
        }
    }
}

/// The least class of an instruction's results, if it has an operand of the class `operand`.
fn result_class(inst: &Inst, operand: Class) -> Class {
    let is_constant = |index: usize| inst.inputs[index].operand.constant().is_some();
    let is_scalar = match inst.kind {
        // These are steps of an integer division, whose result is likely to be an index or a bound.
        Generic::Op(UMulHi | SMulHi | FToU) if operand < Class::Divergent => return Class::Scalar,
        Generic::FirstLane
        | Generic::Ballot
        | Generic::FrameAddress
        | Generic::FrameSize
        | Generic::Address(..) => {
            return Class::Scalar;
        }
        Generic::Atomic(..) | Generic::Escape => return Class::Divergent,
        Generic::Load(it) if it.memory.space == Space::Private => return Class::Divergent,
        Generic::Load(it) => it.is_unclobbered && it.bytes >= 4,
        Generic::Vector(op) if op.depends_on_lane() => return Class::Divergent,
        Generic::Op(
            Add | Sub | Mul | UMul24 | UMin | UMax | SMin | SMax | And | Or | Xor | IfZero,
        ) => true,
        Generic::Op(
            Shl | LShr | AShr | AlignBit | Bfi | Bfm | PopCount | FindHigh | FindLow | BitReverse,
        ) => true,
        Generic::Op(UBfe | SBfe) => is_constant(1) && is_constant(2),
        Generic::Wide(_) | Generic::Offset => true,
        Generic::Compare(it) => it.scalar_op().is_some(),
        _ => false,
    };
    operand.max(if is_scalar {
        Class::Scalar
    } else {
        Class::Uniform
    })
}

/// Finds the loads of global memory that no write to the same memory can precede.
fn mark_unclobbered_loads(function: &mut GenericIr) {
    let mut written = SecondaryMap::<Block, u8>::with_capacity(function.blocks.len());
    written[Block::ENTRY] = if function.frame.info.is_kernel {
        0
    } else {
        u8::MAX
    };
    let mut has_changed = true;
    while mem::take(&mut has_changed) {
        for (block, data) in &mut function.blocks {
            let mut classes = written[block];
            for inst in &mut data.insts {
                match &mut inst.kind {
                    // It may be how the work-item learns of another's write.
                    Generic::Load(_) if inst.is_volatile => classes = u8::MAX,
                    Generic::Load(it) => {
                        it.is_unclobbered =
                            it.memory.space == Space::Global && it.memory.classes & classes == 0
                    }
                    Generic::Store(it) if it.memory.space == Space::Global => {
                        classes |= it.memory.classes
                    }
                    Generic::Atomic(..) | Generic::Opaque(_) => classes = u8::MAX,
                    _ => {}
                }
            }
            for edge in &data.edges {
                has_changed |= edge.to <= block && classes & !written[edge.to] != 0;
                written[edge.to] |= classes;
            }
        }
    }
}

/// A scalar register has the value of the wave's last iteration, and a lane mask lacks the lanes that
/// left before it. So a use after a divergent loop gets a copy in a vector register.
fn copy_escaping_values(function: &mut GenericIr, nest: &LoopNest, uniformity: &mut Uniformity) {
    let is_divergent = &uniformity.frontiers.is_divergent;
    if !is_divergent.values().any(|&it| it) {
        return;
    }
    let mut homes = SecondaryMap::with_default(Block::ENTRY);
    let mut copies = SecondaryMap::<VReg, Option<VReg>>::new();
    for (block, data) in &mut function.blocks {
        data.defs().for_each(|it| homes[it] = block);
        for operand in data.operands() {
            if let Some(vreg) = operand
                .vreg()
                .filter(|&it| nest.left(homes[it], block).any(|it| is_divergent[it]))
            {
                *operand = Operand::VReg(*copies[vreg].get_or_insert_with(|| {
                    function.vreg_count += 1;
                    VReg::new(function.vreg_count - 1)
                }));
            }
        }
    }
    for data in function.blocks.values_mut() {
        for (vreg, copy) in Vec::from_iter(data.defs().filter_map(|it| Some((it, copies[it]?)))) {
            uniformity.classes[copy] = Class::Divergent;
            function.frame.bits[copy].width = function.frame.bits[vreg].width;
            data.insts.push(Inst {
                line: data.line,
                ..Inst::new(Generic::Escape, &[Operand::VReg(vreg)], &[copy])
            });
        }
    }
}
