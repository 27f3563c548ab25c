//! Instruction selection: a builder that expands each operation into TeraScale instructions.
//!
//! It is written by hand, and knows nothing of LLVM: `from_llvm` calls it. This file builds blocks
//! and single instructions, and reuses common subexpressions within a block.
//! - `fold`: constant folding, algebraic simplification and known bits.
//! - `integer`, `bits` and `divide`: integers of any width, as a [`WideValue`].
//! - `float`, `convert` and `doubles`: floating point.
//! - `memory`, `private` and `atomic`: loads, stores and atomic operations.
//! - `launch`: the work-item's ids and the launch's sizes.
//! - `media`: the instructions on bytes and bit fields.
//! - `expand`: stands in for the instructions that R600 and R700 lack.
//! - `graphics` and `table`: a shader's inputs, outputs, textures and constant tables.

pub(crate) mod atomic;
mod bits;
mod convert;
mod divide;
mod doubles;
mod expand;
pub(crate) mod float;
mod fold;
mod graphics;
pub(crate) mod integer;
mod launch;
mod media;
pub(crate) mod memory;
mod private;
mod table;

use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::arrays::ArrayLayout;
use super::chip::ChipInfo;
use crate::back::ir::graphics::{GraphicsOp, ShaderEntry};
use crate::back::ir::{
    Block, BlockData, BranchTest, Edge, Input, Inst, InstKind, KernelIr, Operand, PReg, SourceLine,
    VReg,
};
use crate::common::diagnostic::Location;
use crate::description::device::Chip;
use crate::isa::generated::terascale::{AluType, Opcode};
use integer::WideValue;
use memory::GlobalPath;

const ZERO: Operand = Operand::Constant(0);
const ONES: Operand = Operand::Constant(u32::MAX);
const SIGN: u32 = 1 << 31;

/// What is known of a virtual register's bits, and its definition.
#[derive(Clone, Copy)]
struct KnownBits {
    /// The ALU instruction that defines it, with its sources before modifiers are folded in.
    def: Option<(Opcode, [Operand; 3])>,
    block: Block,
    /// All bits from this one up are 0.
    width: u32,
    /// Whether it is all zeros or all ones.
    is_mask: bool,
}

pub(crate) struct Selector {
    chip: ChipInfo,
    kernel: KernelIr,
    block: Block,
    known_bits: PrimaryMap<VReg, KnownBits>,
    /// The work-item's linear index in the launch, and so in the return buffer.
    linear_id: Operand,
    path: GlobalPath,
    /// The instructions of the current block, for common subexpression elimination.
    computed: FxHashMap<(Opcode, [Input; 3]), VReg>,
    /// The same for a shader's instructions that have several results.
    computed_vectors: FxHashMap<(GraphicsOp, Vec<Input>), Vec<Operand>>,
    /// The constant data, for a shader, whose code holds it.
    tables: Rc<[u8]>,
    /// How many words of them have been put in the code.
    table_words: usize,
}

impl Selector {
    /// For a kernel. The insertion point starts in the entry block.
    pub fn new(chip: Chip, arrays: &ArrayLayout, path: GlobalPath) -> Selector {
        let mut selector = Selector::empty(chip, arrays);
        (selector.path, selector.linear_id) = (path, selector.compute_linear_id());
        selector
    }

    /// The same for a shader. `tables` is the module's constant data.
    pub fn for_shader(
        chip: Chip,
        arrays: &ArrayLayout,
        entry: ShaderEntry,
        tables: Rc<[u8]>,
    ) -> Selector {
        let mut selector = Selector::empty(chip, arrays);
        (selector.kernel.shader, selector.tables) = (Some(entry), tables);
        selector
    }

    pub fn is_shader(&self) -> bool {
        self.kernel.shader.is_some()
    }

    fn empty(chip: Chip, arrays: &ArrayLayout) -> Selector {
        let mut selector = Selector {
            chip: ChipInfo::of(chip),
            kernel: KernelIr {
                array_elements: arrays.scratch_elements,
                scratch_elements: arrays.scratch_elements,
                ..KernelIr::default()
            },
            block: Block::ENTRY,
            known_bits: PrimaryMap::new(),
            linear_id: ZERO,
            path: GlobalPath::Cacheless,
            computed: FxHashMap::default(),
            computed_vectors: FxHashMap::default(),
            tables: Rc::default(),
            table_words: 0,
        };
        selector.add_block(&[]);
        selector
    }

    pub fn finish(mut self) -> KernelIr {
        self.kernel.vreg_count = self.known_bits.len();
        self.kernel
    }

    /// A new block, and its parameters, which have these widths.
    pub fn add_block(&mut self, widths: &[u32]) -> (Block, Vec<WideValue>) {
        let mut block = BlockData::default();
        let mut parameter = |&bits: &u32| {
            WideValue::from_fn(bits, |index| {
                let vreg = self.vreg(bits - 32 * index as u32);
                block.parameters.push(vreg);
                Operand::VReg(vreg)
            })
        };
        let parameters = widths.iter().map(&mut parameter).collect();
        (self.kernel.blocks.push(block), parameters)
    }

    /// Moves the insertion point to `block`. A block that is given no edge returns.
    pub fn move_to(&mut self, block: Block) {
        self.block = block;
        self.kernel.blocks[block].line = self.line();
        self.computed = FxHashMap::default();
        self.computed_vectors = FxHashMap::default();
    }

    /// Sets the source location of the instructions that follow.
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
        let is_near = |it: VReg| self.known_bits[it].block == self.block;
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

    /// Builds an if-else. `arm` builds each side, and returns values of these `widths`.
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

    /// Builds a loop that runs `body` at least once. It returns the next state, and whether to
    /// continue.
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

    /// Builds one ALU instruction, unless it folds to something simpler.
    pub fn op<const N: usize>(&mut self, opcode: Opcode, sources: [Operand; N]) -> Operand {
        let mut all = [ZERO; 3];
        all[..N].copy_from_slice(&sources);
        let folded = self.fold(opcode, &mut all);
        folded.unwrap_or_else(|| match self.chip.has(opcode) {
            true => self.emit(opcode, all),
            false => self.expand(opcode, all),
        })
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
        self.known_bits[vreg].is_mask = self.gives_mask(opcode, sources);
        self.known_bits[vreg].def = Some((opcode, sources));
        self.push(Inst {
            inputs: SmallVec::from_buf_and_len(inputs, types.len()),
            ..Inst::new(InstKind::Alu(opcode), &[], &[vreg])
        });
        self.computed.insert(key, vreg);
        Operand::VReg(vreg)
    }

    /// An instruction can always read two words of the constant cache, but not always three. This
    /// copies the rest to registers.
    fn fit_constant_ports(&mut self, inputs: &mut [Input]) {
        let is_cached =
            |it: &&mut Input| matches!(it.operand, Operand::Argument(_) | Operand::Uniform(_));
        for input in inputs.iter_mut().filter(is_cached).skip(2) {
            input.operand = self.in_register(input.operand);
        }
    }

    fn in_register(&mut self, operand: Operand) -> Operand {
        match operand {
            Operand::VReg(_) => operand,
            _ => self.emit(Opcode::Mov, [operand, ZERO, ZERO]),
        }
    }

    /// The value that the chip puts in a register before the first instruction.
    fn live_in(&mut self, preg: PReg, bits: u32) -> Operand {
        if let Some(&(known, _)) = self.kernel.live_ins.iter().find(|it| it.1 == preg) {
            return Operand::VReg(known);
        }
        let vreg = self.vreg(bits);
        self.kernel.live_ins.push((vreg, preg));
        Operand::VReg(vreg)
    }

    fn vreg(&mut self, width: u32) -> VReg {
        self.known_bits.push(KnownBits {
            def: None,
            block: self.block,
            width: width.min(32),
            is_mask: false,
        })
    }

    fn push(&mut self, inst: Inst) {
        let line = self.line();
        (self.kernel.blocks[self.block].insts).push(Inst { line, ..inst });
    }
}

/// An edge that passes `values` to the parameters of a block.
pub(crate) fn edge(to: Block, values: &[WideValue]) -> Edge {
    let values = values.iter().flat_map(|it| it.words.clone()).collect();
    Edge { to, values }
}
