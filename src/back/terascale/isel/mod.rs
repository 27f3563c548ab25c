//! Builds a kernel's IR, choosing instructions for each operation that it is asked for.
//!
//! This file has the blocks and single instructions, which `fold` simplifies. `integer` and `bits`
//! compute on a [`Number`] of any width, `divide` divides, `float` and `convert` have the floats of 32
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
use super::chip::ChipRules;
use crate::back::ir::{
    BranchTest, Datum, IrBlock, IrEdge, IrStep, KernelIr, SourceLine, StepAction, StepInput, Temp,
};
use crate::common::diagnostic::Location;
use crate::description::device::Chip;
use crate::isa::generated::terascale::{AluType, Opcode};
use integer::Number;
use memory::GlobalPath;

const ZERO: Datum = Datum::Constant(0);
const ONES: Datum = Datum::Constant(u32::MAX);
const SIGN: u32 = 1 << 31;

/// What is known of a value.
#[derive(Clone, Copy)]
struct TempFacts {
    /// The instruction that makes it, with its sources, if they have no modifiers.
    maker: Option<(Opcode, [Datum; 3])>,
    block: usize,
    /// All bits from this one up are 0.
    width: u32,
    /// Whether it is all zeros or all ones.
    is_mask: bool,
}

pub(crate) struct Selector {
    chip: ChipRules,
    kernel: KernelIr,
    block: usize,
    facts: Vec<TempFacts>,
    /// The work-item's place in the launch, and so in the return buffer.
    item_number: Datum,
    path: GlobalPath,
    /// What the current block has computed.
    computed: FxHashMap<(Opcode, [StepInput; 3]), Temp>,
}

impl Selector {
    /// It builds in the kernel's first block.
    pub fn new(chip: Chip, arrays: &ArrayLayout, path: GlobalPath) -> Selector {
        let mut selector = Selector {
            chip: ChipRules::of(chip),
            kernel: KernelIr {
                array_elements: arrays.ring_elements,
                ring_elements: arrays.ring_elements,
                ..KernelIr::default()
            },
            block: 0,
            facts: Vec::new(),
            item_number: ZERO,
            path,
            computed: FxHashMap::default(),
        };
        selector.add_block(&[]);
        selector.item_number = selector.count_items();
        selector
    }

    pub fn finish(mut self) -> KernelIr {
        self.kernel.temps = self.facts.len();
        self.kernel
    }

    /// A new block, and its parameters, which have these widths.
    pub fn add_block(&mut self, widths: &[u32]) -> (usize, Vec<Number>) {
        let mut block = IrBlock::default();
        let mut parameter = |&bits: &u32| {
            Number::from_fn(bits, |index| {
                let temp = self.temp(bits - 32 * index as u32);
                block.parameters.push(temp);
                Datum::Temp(temp)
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

    pub fn jump(&mut self, edge: IrEdge) {
        self.kernel.blocks[self.block].edges.push(edge);
    }

    /// Takes the first edge if `condition` is not 0.
    pub fn branch(&mut self, condition: Datum, then: IrEdge, otherwise: IrEdge) {
        use Opcode::*;
        if let Some(known) = condition.constant() {
            return self.jump(if known != 0 { then } else { otherwise });
        }
        let condition = self.mask_of(condition).unwrap_or(condition);
        let is_near = |it: Temp| self.facts[it.index()].block == self.block;
        let maker = (self.maker(condition)).filter(|_| condition.temp().is_some_and(is_near));
        let (opcode, inputs) = match maker {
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
    pub fn either(
        &mut self,
        condition: Datum,
        widths: &[u32],
        mut arm: impl FnMut(&mut Self, bool) -> Vec<Number>,
    ) -> Vec<Number> {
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

    /// Runs `round` on `state` at least once. It gives the next state, and whether to go on.
    pub fn repeat(
        &mut self,
        state: &[Number],
        round: impl FnOnce(&mut Self, &[Number]) -> (Vec<Number>, Datum),
    ) -> Vec<Number> {
        let widths: Vec<_> = state.iter().map(|it| it.bits).collect();
        let ((head, current), (after, _)) = (self.add_block(&widths), self.add_block(&[]));
        self.jump(edge(head, state));
        self.move_to(head);
        let (next, goes_on) = round(self, &current);
        self.branch(goes_on, edge(head, &next), edge(after, &[]));
        self.move_to(after);
        next
    }

    /// The result of one ALU instruction, or something simpler with the same value.
    pub fn op<const N: usize>(&mut self, opcode: Opcode, sources: [Datum; N]) -> Datum {
        let mut all = [ZERO; 3];
        all[..N].copy_from_slice(&sources);
        let folded = self.fold(opcode, &mut all);
        folded.unwrap_or_else(|| self.emit(opcode, all))
    }

    fn emit(&mut self, opcode: Opcode, sources: [Datum; 3]) -> Datum {
        let types = opcode.row().sources();
        let mut inputs = [StepInput::from(ZERO); 3];
        for (place, &ty) in types.iter().enumerate() {
            inputs[place] = match ty {
                AluType::Float => self.with_modifiers(sources[place], types.len() < 3),
                _ => sources[place].into(),
            };
        }
        self.fit_constant_ports(&mut inputs);
        let key = (opcode, inputs);
        if let Some(&known) = self.computed.get(&key) {
            return Datum::Temp(known);
        }
        let temp = self.temp(self.result_width(opcode, sources));
        self.facts[temp.index()].is_mask = self.gives_mask(opcode, sources);
        self.facts[temp.index()].maker = Some((opcode, sources));
        self.push(IrStep {
            inputs: SmallVec::from_buf_and_len(inputs, types.len()),
            ..IrStep::new(StepAction::Alu(opcode), &[], &[temp])
        });
        self.computed.insert(key, temp);
        Datum::Temp(temp)
    }

    /// An instruction has ports for two arguments, whichever they are, but not always for three.
    fn fit_constant_ports(&mut self, inputs: &mut [StepInput]) {
        let ports = self.chip.limits.constant_ports;
        let arguments = (inputs.iter_mut()).filter(|it| matches!(it.datum, Datum::Argument(_)));
        for input in arguments.skip(ports) {
            input.datum = self.in_register(input.datum);
        }
    }

    fn in_register(&mut self, datum: Datum) -> Datum {
        match datum {
            Datum::Temp(_) => datum,
            _ => self.emit(Opcode::Mov, [datum, ZERO, ZERO]),
        }
    }

    fn temp(&mut self, width: u32) -> Temp {
        self.facts.push(TempFacts {
            maker: None,
            block: self.block,
            width: width.min(32),
            is_mask: false,
        });
        Temp(self.facts.len() as u32 - 1)
    }

    fn push(&mut self, step: IrStep) {
        let line = self.line();
        (self.kernel.blocks[self.block].steps).push(IrStep { line, ..step });
    }
}

/// An edge that passes `values` to the parameters of a block.
pub(crate) fn edge(to: usize, values: &[Number]) -> IrEdge {
    let values = values.iter().flat_map(|it| it.words.clone()).collect();
    IrEdge { to, values }
}
