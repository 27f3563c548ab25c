//! Instruction selection: from generic instructions to the chip's, now that it is known which unit can
//! compute each value.
//!
//! Every instruction is selected where it stands, and a user may look through it to its operands. A
//! user also converts an operand to the bank that it needs. Value numbering and dead code elimination
//! clean up after both.
//! - `scalar`, `vector`: arithmetic.
//! - `operands`: the limits on a vector instruction's operands.
//! - `masks`: comparisons, and booleans as lane masks.
//! - `memory`: addressing modes.

mod masks;
mod memory;
mod operands;
mod scalar;
mod vector;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::chip::ChipInfo;
use super::generic::{self, Generic, GenericIr, LiveIn};
use super::machine::{Frame, Inst, MachineIr, MachineOp, Reserved, Words};
use super::opaque::{Constraint, Place};
use super::registers::Bank;
use super::uniformity::{Class, Uniformity};
use crate::back::ir::{Block, BlockData, Edge, Operand, SourceLine, VReg};
use crate::back::isel::Op;
use crate::isa::generated::gcn_forms::Op as Opcode;
use memory::BufferAddress;

/// Where a generic value is, among the new virtual registers.
#[derive(Clone, Copy)]
enum Home {
    Word(Operand),
    /// A boolean, as a bit for each lane.
    Mask([Operand; 2]),
}

struct Selection<'a> {
    chip: ChipInfo,
    source: &'a GenericIr,
    uniformity: &'a Uniformity,
    defs: SecondaryMap<VReg, Option<(&'a generic::Inst, Block)>>,
    uses: SecondaryMap<VReg, u32>,
    homes: SecondaryMap<VReg, Option<Home>>,
    /// The uniform and the divergent part of each sum that may be an address.
    addresses: FxHashMap<[Operand; 2], BufferAddress>,
    /// The last two words of every descriptor for global memory.
    descriptor_tail: Words,
    function: MachineIr,
    block: Block,
    line: SourceLine,
    is_volatile: bool,
}

/// Unless it `keeps_masks`, each boolean becomes a word at once, which can be spilled to memory.
pub(super) fn select(
    chip: ChipInfo,
    source: &GenericIr,
    uniformity: &Uniformity,
    keeps_masks: bool,
) -> MachineIr {
    let mut this = Selection {
        chip,
        source,
        uniformity,
        defs: SecondaryMap::with_capacity(source.vreg_count),
        uses: source.use_counts(),
        homes: SecondaryMap::with_capacity(source.vreg_count),
        addresses: FxHashMap::default(),
        descriptor_tail: Words::new(),
        function: MachineIr {
            frame: Frame {
                info: source.frame.info.clone(),
                ..Frame::default()
            },
            locations: source.locations.clone(),
            ..MachineIr::default()
        },
        block: Block::ENTRY,
        line: SourceLine::default(),
        is_volatile: false,
    };
    for (_, register) in Reserved::all() {
        let vreg = this.function.new_vreg(Bank::Scalar);
        this.function
            .live_ins
            .push((vreg, LiveIn::Register(register)));
    }
    for &(vreg, place) in &source.live_ins {
        let new = this.declare(vreg, place.bank());
        this.function.live_ins.push((new, place));
    }
    for data in source.blocks.values() {
        let parameters = data
            .parameters
            .iter()
            .map(|&it| this.declare(it, this.bank_for(it)))
            .collect();
        this.function.blocks.push(BlockData {
            parameters,
            line: data.line,
            ..BlockData::default()
        });
    }
    this.descriptor_tail = this.tail_of_descriptors();
    for (block, data) in &source.blocks {
        this.block = block;
        this.function.blocks[block]
            .insts
            .reserve(data.insts.len() * 3 / 2);
        for inst in &data.insts {
            this.line = inst.line;
            this.select_inst(inst);
            for &result in inst.results.iter().filter(|_| !keeps_masks) {
                this.homes[result] = Some(Home::Word(this.word(Operand::VReg(result))));
            }
            inst.results
                .iter()
                .for_each(|&it| this.defs[it] = Some((inst, block)));
        }
        this.line = data.line;
        this.function.blocks[block].test = data.test.map(|it| this.branch_test(it.inputs[0]));
        for Edge { to, values } in &data.edges {
            let values = values.iter().map(|&it| this.word(it)).collect();
            this.function.blocks[block]
                .edges
                .push(Edge { to: *to, values });
        }
    }
    this.function
}

impl<'a> Selection<'a> {
    fn declare(&mut self, vreg: VReg, bank: Bank) -> VReg {
        let new = self.function.new_vreg(bank);
        self.homes[vreg] = Some(Home::Word(Operand::VReg(new)));
        new
    }

    fn bank_for(&self, vreg: VReg) -> Bank {
        match self.uniformity.classes[vreg] {
            Class::Scalar => Bank::Scalar,
            Class::Uniform | Class::Divergent => Bank::Vector,
        }
    }

    fn select_inst(&mut self, inst: &'a generic::Inst) {
        let inputs: Words = inst.inputs.iter().map(|it| it.operand).collect();
        let bank = inst
            .results
            .first()
            .map_or(Bank::Vector, |&it| self.bank_for(it));
        self.is_volatile = inst.is_volatile;
        if let Some(mask) = (bank == Bank::Vector)
            .then(|| self.select_mask(inst, &inputs))
            .flatten()
        {
            self.homes[inst.results[0]] = Some(Home::Mask(mask));
            return;
        }
        let mut results: Words = match inst.kind {
            Generic::Op(op) if bank == Bank::Scalar => smallvec![self.scalar_op(op, &inputs)],
            Generic::Op(op) => smallvec![self.vector_op(op, &inputs)],
            Generic::Wide(op) => self.wide(bank, op, &inputs),
            Generic::Offset => {
                self.note_address(inst, &inputs);
                self.wide(bank, Op::Add, &inputs)
            }
            Generic::Compare(comparison) => self.scalar_comparison(comparison, &inputs),
            Generic::Vector(op) => self.vector_instruction(op, &inputs),
            Generic::FirstLane | Generic::Escape => {
                let word = self.word(inputs[0]);
                // The first active lane is not the same everywhere.
                self.is_volatile = inst.kind == Generic::FirstLane;
                self.emit(MachineOp::Copy, &[&[word]], &[(bank, 1)])
            }
            Generic::Ballot => {
                let mask = self.mask(inputs[0]);
                self.is_volatile = true;
                self.emit(
                    MachineOp::Scalar(Opcode::SAndB64),
                    &[&mask, &Reserved::Exec.words()],
                    &[(bank, 2)],
                )
            }
            Generic::Load(_) | Generic::Store(_) | Generic::Atomic(..) => {
                self.access(inst, &inputs)
            }
            Generic::Ordered(op, immediate) => {
                self.emit(MachineOp::Ordered(op, immediate), &[], &[])
            }
            Generic::SetSubnormals(keeps) => self.emit(MachineOp::SetSubnormals(keeps), &[], &[]),
            Generic::FrameAddress => {
                let lanes = self.chip.chip.wavefront_size().ilog2().into();
                smallvec![self.scalar(Opcode::SLshrB32, &[Reserved::Frame.words()[0], lanes])]
            }
            Generic::FrameSize => self.emit(MachineOp::FrameSize, &[], &[(bank, 1)]),
            Generic::Address(symbol, offset) => {
                self.emit(MachineOp::Address(symbol, offset), &[], &[(bank, 2)])
            }
            Generic::Opaque(index) => self.opaque(index, &inputs),
        };
        if let [.., last] = inst.results[..]
            && results.len() > inst.results.len()
        {
            self.homes[last] = Some(Home::Mask([
                results[results.len() - 2],
                results[results.len() - 1],
            ]));
            results.truncate(inst.results.len() - 1);
        }
        for (&vreg, word) in inst.results.iter().zip(results) {
            self.homes[vreg] = Some(Home::Word(word));
        }
    }

    fn opaque(&mut self, index: u32, mut inputs: &[Operand]) -> Words {
        let opaque = &self.source.frame.info.opaques[index as usize];
        let mut tuples = Vec::<Words>::new();
        for constraint in &opaque.inputs {
            let generic = inputs
                .split_off(..constraint.words)
                .expect("the verifier counts them");
            let words = self.words(generic);
            // The register allocator copies any other.
            tuples.push(if constraint.place == Place::Any {
                self.in_bank(constraint.bank, &words)
            } else {
                words
            });
        }
        // Words in fixed registers are neighbours anyway.
        let tuple_size = |it: &Constraint| match it.place {
            Place::Fixed(_) => 1,
            _ => it.words,
        };
        let inputs = (tuples.iter().zip(&opaque.inputs))
            .flat_map(|(words, it)| words.chunks(tuple_size(it)));
        let results = opaque
            .results
            .iter()
            .flat_map(|it| vec![(it.bank, tuple_size(it)); it.words / tuple_size(it)]);
        self.emit(
            MachineOp::Opaque(index),
            &Vec::from_iter(inputs),
            &Vec::from_iter(results),
        )
    }

    /// Builds an instruction on new registers. Each of `results` is the bank and the size of a tuple.
    fn emit(&mut self, op: MachineOp, inputs: &[&[Operand]], results: &[(Bank, usize)]) -> Words {
        let new = |&(bank, words): &(Bank, usize)| {
            (0..words).map(|_| self.function.new_vreg(bank)).collect()
        };
        let tuples: SmallVec<[SmallVec<[VReg; 4]>; 2]> = results.iter().map(new).collect();
        let bank = results.first().map_or(Bank::default(), |it| it.0);
        let results: SmallVec<[&[VReg]; 2]> = tuples.iter().map(|it| &it[..]).collect();
        let mut inst = Inst::of_tuples(op, inputs, &results, self.line);
        (inst.kind.bank, inst.is_volatile) = (bank, std::mem::take(&mut self.is_volatile));
        let words = inst.results.iter().map(|&it| Operand::VReg(it)).collect();
        self.function.blocks[self.block].insts.push(inst);
        words
    }

    /// Builds what the instruction that is being selected needs, and that is not volatile as that may be.
    fn helper<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let is_volatile = std::mem::take(&mut self.is_volatile);
        let result = build(self);
        self.is_volatile = is_volatile;
        result
    }

    /// A generic operand as a word in any bank, or as a constant.
    fn word(&mut self, operand: Operand) -> Operand {
        match operand
            .vreg()
            .map(|it| self.homes[it].expect("a definition precedes its uses"))
        {
            None => operand,
            Some(Home::Word(word)) => word,
            Some(Home::Mask(mask)) => {
                self.helper(|this| this.choose(mask, u32::MAX.into(), 0.into()))
            }
        }
    }

    fn words(&mut self, operands: &[Operand]) -> Words {
        operands.iter().map(|&it| self.word(it)).collect()
    }

    fn in_bank(&mut self, bank: Bank, words: &[Operand]) -> Words {
        let moved = |&word: &Operand| match self.function.bank_of(word) == Some(bank) {
            true => word,
            false => self.helper(|this| this.emit(MachineOp::Copy, &[&[word]], &[(bank, 1)])[0]),
        };
        words.iter().map(moved).collect()
    }

    /// The generic operation that defines `operand`, and its sources.
    fn def(&self, operand: Operand) -> Option<(Op, [Operand; 3])> {
        let (inst, _) = self.defs[operand.vreg()?].filter(|it| !it.0.is_volatile)?;
        let Generic::Op(op) = inst.kind else {
            return None;
        };
        Some((
            op,
            [0, 1, 2].map(|it| inst.inputs.get(it).map_or(0.into(), |it| it.operand)),
        ))
    }

    /// The same, if folding it into its user makes it dead, and moves it to no other block or unit.
    fn foldable(&self, operand: Operand, bank: Bank) -> Option<(Op, [Operand; 3])> {
        let is_near = |it: &VReg| {
            self.uses[*it] == 1
                && self.bank_for(*it) == bank
                && self.defs[*it].is_some_and(|it| it.1 == self.block)
        };
        operand.vreg().filter(is_near).and(self.def(operand))
    }

    /// The value that `operand` is the complement of.
    fn complemented(&self, operand: Operand) -> Option<Operand> {
        match self.def(operand)? {
            (Op::Xor, [inner, Operand::Constant(u32::MAX), _]) => Some(inner),
            _ => None,
        }
    }
}
