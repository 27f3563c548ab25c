//! Builds a kernel's IR, choosing instructions for each operation that it is asked for.
//!
//! This file has the blocks and single instructions, which `fold` simplifies. `integer` and `bits`
//! compute on a [`WideValue`] of any width, `divide` divides, `float` and `convert` have the floats of 32
//! bits and `doubles` those of 64, and `memory`, `private` and `atomic` reach each kind of memory.
//! `launch` has the ids and sizes, and `media` the instructions on bytes and bit fields.

pub(crate) mod atomic;
mod bits;
mod convert;
mod divide;
mod doubles;
pub(crate) mod float;
mod fold;
pub(crate) mod integer;
mod launch;
mod media;
pub(crate) mod memory;
mod private;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::arrays::ArrayLayout;
use super::chip::ChipInfo;
use crate::back::ir::{
    BlockData, BranchTest, Edge, Input, Inst, InstKind, KernelIr, Operand, SourceLine, VReg,
};
use crate::common::diagnostic::Location;
use crate::description::device::Chip;
use crate::isa::generated::terascale::{AluType, Opcode};
use integer::WideValue;
use memory::GlobalPath;

const ZERO: Operand = Operand::Constant(0);
const ONES: Operand = Operand::Constant(u32::MAX);
const SIGN: u32 = 1 << 31;

/// What is known of a value.
#[derive(Clone, Copy)]
struct KnownBits {
    /// The instruction that makes it, with its sources, if they have no modifiers.
    def: Option<(Opcode, [Operand; 3])>,
    block: usize,
    /// All bits from this one up are 0.
    width: u32,
    /// Whether it is all zeros or all ones.
    is_mask: bool,
}

pub(crate) struct Selector {
    chip: ChipInfo,
    kernel: KernelIr,
    block: usize,
    known_bits: Vec<KnownBits>,
    /// The work-item's place in the launch, and so in the return buffer.
    item_number: Operand,
    path: GlobalPath,
    /// What the current block has computed.
    computed: FxHashMap<(Opcode, [Input; 3]), VReg>,
}

impl Selector {
    /// It builds in the kernel's first block.
    pub fn new(chip: Chip, arrays: &ArrayLayout, path: GlobalPath) -> Selector {
        let mut selector = Selector {
            chip: ChipInfo::of(chip),
            kernel: KernelIr {
                array_elements: arrays.scratch_elements,
                scratch_elements: arrays.scratch_elements,
                ..KernelIr::default()
            },
            block: 0,
            known_bits: Vec::new(),
            item_number: ZERO,
            path,
            computed: FxHashMap::default(),
        };
        selector.add_block(&[]);
        selector.item_number = selector.count_items();
        selector
    }

    pub fn finish(mut self) -> KernelIr {
        self.kernel.vreg_count = self.known_bits.len();
        self.kernel
    }

    /// A new block, and its parameters, which have these widths.
    pub fn add_block(&mut self, widths: &[u32]) -> (usize, Vec<WideValue>) {
        let mut block = BlockData::default();
        let mut parameter = |&bits: &u32| {
            WideValue::from_fn(bits, |index| {
                let vreg = self.vreg(bits - 32 * index as u32);
                block.parameters.push(vreg);
                Operand::VReg(vreg)
            })
        };
        let parameters = widths.iter().map(&mut parameter).collect();
        self.kernel.blocks.push(block);
        (self.kernel.blocks.len() - 1, parameters)
    }

    /// Goes on in a block. One that is given no edge ends the work-item.
    pub fn move_to(&mut self, block: usize) {
        self.block = block;
        self.kernel.blocks[block].line = self.line();
        self.computed = FxHashMap::default();
    }

    /// Says where in the source the steps that follow come from.
    pub fn locate(&mut self, location: Location) {
        if self.kernel.locations.last() != Some(&location) {
            self.kernel.locations.push(location);
        }
        self.kernel.blocks[self.block].line = self.line();
    }

    fn line(&self) -> SourceLine {
        SourceLine(self.kernel.locations.len() as u32)
    }

    pub fn jump(&mut self, edge: Edge) {
        self.kernel.blocks[self.block].edges.push(edge);
    }

    /// Takes the first edge if `condition` is not 0.
    pub fn branch(&mut self, condition: Operand, then: Edge, otherwise: Edge) {
        use Opcode::*;
        if let Some(known) = condition.constant() {
            return self.jump(if known != 0 { then } else { otherwise });
        }
        let condition = self.mask_of(condition).unwrap_or(condition);
        let is_near = |it: VReg| self.known_bits[it.index()].block == self.block;
        let def = (self.def(condition)).filter(|_| condition.vreg().is_some_and(is_near));
        let (opcode, inputs) = match def {
            Some((SeteInt, [a, b, _])) => (PredSeteInt, [a, b]),
            Some((SetneInt, [a, b, _])) => (PredSetneInt, [a, b]),
            Some((SetgtInt, [a, b, _])) => (PredSetgtInt, [a, b]),
            Some((SetgeInt, [a, b, _])) => (PredSetgeInt, [a, b]),
            Some((SetgtUint, [a, b, _])) => (PredSetgtUint, [a, b]),
            Some((SetgeUint, [a, b, _])) => (PredSetgeUint, [a, b]),
            _ => (PredSetneInt, [condition, ZERO]),
        };
        let block = &mut self.kernel.blocks[self.block];
        block.test = Some(BranchTest { opcode, inputs });
        block.edges.extend([then, otherwise]);
    }

    /// Runs one of two pieces of code, which give numbers of the same `widths`.
    pub fn if_else(
        &mut self,
        condition: Operand,
        widths: &[u32],
        mut arm: impl FnMut(&mut Self, bool) -> Vec<WideValue>,
    ) -> Vec<WideValue> {
        let [then, otherwise] = [(); 2].map(|()| self.add_block(&[]).0);
        let (join, results) = self.add_block(widths);
        self.branch(condition, edge(then, &[]), edge(otherwise, &[]));
        for (block, holds) in [(then, true), (otherwise, false)] {
            self.move_to(block);
            let values = arm(self, holds);
            self.jump(edge(join, &values));
        }
        self.move_to(join);
        results
    }

    /// Runs `body` on `state` at least once. It gives the next state, and whether to go on.
    pub fn do_while(
        &mut self,
        state: &[WideValue],
        body: impl FnOnce(&mut Self, &[WideValue]) -> (Vec<WideValue>, Operand),
    ) -> Vec<WideValue> {
        let widths: Vec<_> = state.iter().map(|it| it.bits).collect();
        let ((header, current), (after, _)) = (self.add_block(&widths), self.add_block(&[]));
        self.jump(edge(header, state));
        self.move_to(header);
        let (next, goes_on) = body(self, &current);
        self.branch(goes_on, edge(header, &next), edge(after, &[]));
        self.move_to(after);
        next
    }

    /// The result of one ALU instruction, or something simpler with the same value.
    pub fn op<const N: usize>(&mut self, opcode: Opcode, sources: [Operand; N]) -> Operand {
        let mut all = [ZERO; 3];
        all[..N].copy_from_slice(&sources);
        let folded = self.fold(opcode, &mut all);
        folded.unwrap_or_else(|| self.emit(opcode, all))
    }

    fn emit(&mut self, opcode: Opcode, sources: [Operand; 3]) -> Operand {
        let types = opcode.row().sources();
        let mut inputs = [Input::from(ZERO); 3];
        for (index, &ty) in types.iter().enumerate() {
            inputs[index] = match ty {
                AluType::Float => self.with_modifiers(sources[index], types.len() < 3),
                _ => sources[index].into(),
            };
        }
        self.fit_constant_ports(&mut inputs);
        let key = (opcode, inputs);
        if let Some(&known) = self.computed.get(&key) {
            return Operand::VReg(known);
        }
        let vreg = self.vreg(self.result_width(opcode, sources));
        self.known_bits[vreg.index()].is_mask = self.gives_mask(opcode, sources);
        self.known_bits[vreg.index()].def = Some((opcode, sources));
        self.push(Inst {
            inputs: SmallVec::from_buf_and_len(inputs, types.len()),
            ..Inst::new(InstKind::Alu(opcode), &[], &[vreg])
        });
        self.computed.insert(key, vreg);
        Operand::VReg(vreg)
    }

    /// An instruction has ports for two arguments, whichever they are, but not always for three.
    fn fit_constant_ports(&mut self, inputs: &mut [Input]) {
        let ports = self.chip.limits.constant_ports;
        let arguments = (inputs.iter_mut()).filter(|it| matches!(it.operand, Operand::Argument(_)));
        for input in arguments.skip(ports) {
            input.operand = self.in_register(input.operand);
        }
    }

    fn in_register(&mut self, operand: Operand) -> Operand {
        match operand {
            Operand::VReg(_) => operand,
            _ => self.emit(Opcode::Mov, [operand, ZERO, ZERO]),
        }
    }

    fn vreg(&mut self, width: u32) -> VReg {
        self.known_bits.push(KnownBits {
            def: None,
            block: self.block,
            width: width.min(32),
            is_mask: false,
        });
        VReg(self.known_bits.len() as u32 - 1)
    }

    fn push(&mut self, inst: Inst) {
        let line = self.line();
        (self.kernel.blocks[self.block].insts).push(Inst { line, ..inst });
    }
}

/// An edge that passes `values` to the parameters of a block.
pub(crate) fn edge(to: usize, values: &[WideValue]) -> Edge {
    let values = values.iter().flat_map(|it| it.words.clone()).collect();
    Edge { to, values }
}
