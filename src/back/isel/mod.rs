//! The target-independent part of instruction selection: a builder that expands each operation into
//! operations on words.
//!
//! It is written by hand, and knows nothing of LLVM: `from_llvm` calls it. This file builds blocks and
//! single operations, which a [`TargetLowering`] turns into its instructions.
//! - `op`: those operations.
//! - `fold`: constant folding, algebraic simplification and known bits.
//! - `integer`, `bits` and `divide`: integers of any width, as a [`WideValue`].
//! - `float` and `convert`: floating point.
//! - `memory` and `atomic`: addresses, and atomic operations that need a loop.
//! - `media`: the operations on bytes and bit fields.

pub(crate) mod atomic;
mod bits;
mod convert;
mod divide;
pub(crate) mod float;
pub(crate) mod fold;
pub(crate) mod integer;
mod media;
pub(crate) mod memory;
mod op;

use cranelift_entity::PrimaryMap;

use crate::back::ir::{
    Block, BlockData, BranchTest, Edge, FunctionIr, Inst, Kind, Operand, SourceLine, VReg,
};
use crate::common::diagnostic::Location;
use atomic::AtomicOp;
use integer::WideValue;
use memory::MemOperand;
pub(crate) use op::Op;

pub(crate) const ZERO: Operand = Operand::Constant(0);
pub(crate) const ONES: Operand = Operand::Constant(u32::MAX);
pub(crate) const SIGN: u32 = 1 << 31;

/// What a target adds to the builder.
pub(crate) trait TargetLowering: Sized {
    type Kind: Kind;
    /// A kind of memory.
    type Memory: Copy;

    /// Whether one instruction does `op`. Folding introduces no other.
    fn has(&self, op: Op) -> bool;

    /// Builds an operation that folding has left.
    fn emit(isel: &mut Selector<Self>, op: Op, sources: [Operand; 3]) -> Operand;

    /// The target's own simplifications.
    fn fold(isel: &mut Selector<Self>, op: Op, sources: [Operand; 3]) -> Option<Operand>;

    /// Builds a sum, difference, shift or comparison of several words, if the target has a better way
    /// than word by word.
    fn wide(_: &mut Selector<Self>, _: Op, _: &WideValue, _: &WideValue) -> Option<WideValue> {
        None
    }

    /// A test for whether `condition` is not 0.
    fn test(
        isel: &Selector<Self>,
        condition: Operand,
    ) -> BranchTest<<Self::Kind as Kind>::Condition>;

    /// Drops what it knows of the instructions in the current block.
    fn forget_block(&mut self);

    fn load(isel: &mut Selector<Self>, mem: MemOperand<Self::Memory>, bytes: u32) -> WideValue;

    /// Stores the whole bytes that hold `value`. `None` if the memory cannot be written.
    fn store(
        isel: &mut Selector<Self>,
        mem: MemOperand<Self::Memory>,
        value: &WideValue,
    ) -> Option<()>;

    /// Returns the old value if it `is_wanted`, or `None` if no instruction does this.
    fn atomic_rmw(
        isel: &mut Selector<Self>,
        mem: MemOperand<Self::Memory>,
        update: &AtomicOp,
        value: &WideValue,
        is_wanted: bool,
    ) -> Option<WideValue>;
}

/// What is known of a virtual register's bits, and its definition.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KnownBits {
    def: Option<(Op, [Operand; 3])>,
    block: Block,
    /// All bits from this one up are 0.
    pub width: u32,
    /// Whether it is all zeros or all ones.
    pub is_mask: bool,
}

pub(crate) struct Selector<T: TargetLowering> {
    pub target: T,
    pub function: FunctionIr<T::Kind>,
    pub known_bits: PrimaryMap<VReg, KnownBits>,
    block: Block,
}

impl<T: TargetLowering> Selector<T> {
    /// The insertion point starts in the entry block.
    pub fn with_target(target: T, frame: <T::Kind as Kind>::Frame) -> Self {
        let mut selector = Selector {
            target,
            function: FunctionIr {
                frame,
                ..FunctionIr::default()
            },
            known_bits: PrimaryMap::new(),
            block: Block::ENTRY,
        };
        selector.add_block(&[]);
        selector
    }

    pub fn finish(mut self) -> FunctionIr<T::Kind> {
        self.function.vreg_count = self.known_bits.len();
        self.function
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
        (self.function.blocks.push(block), parameters)
    }

    /// Moves the insertion point to `block`. A block that is given no edge returns.
    pub fn move_to(&mut self, block: Block) {
        self.block = block;
        self.function.blocks[block].line = self.line();
        self.target.forget_block();
    }

    /// Sets the source location of the instructions that follow.
    pub fn locate(&mut self, location: Location) {
        if self.function.locations.last() != Some(&location) {
            self.function.locations.push(location);
        }
        self.function.blocks[self.block].line = self.line();
    }

    fn line(&self) -> SourceLine {
        SourceLine(self.function.locations.len() as u32)
    }

    pub fn jump(&mut self, edge: Edge) {
        self.function.blocks[self.block].edges.push(edge);
    }

    /// Takes the first edge if `condition` is not 0.
    pub fn branch(&mut self, condition: Operand, then: Edge, otherwise: Edge) {
        if let Some(known) = condition.constant() {
            return self.jump(if known != 0 { then } else { otherwise });
        }
        let test = T::test(self, self.mask_of(condition).unwrap_or(condition));
        let block = &mut self.function.blocks[self.block];
        block.test = Some(test);
        block.edges.extend([then, otherwise]);
    }

    /// Whether the current block computes `operand`.
    pub fn is_in_block(&self, operand: Operand) -> bool {
        (operand.vreg()).is_some_and(|it| self.known_bits[it].block == self.block)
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

    /// Builds one operation, unless it folds to something simpler.
    pub fn op<const N: usize>(&mut self, op: Op, sources: [Operand; N]) -> Operand {
        let mut all = [ZERO; 3];
        all[..N].copy_from_slice(&sources);
        (self.fold(op, &mut all)).unwrap_or_else(|| T::emit(self, op, all))
    }

    /// A register for the result of an operation.
    pub fn result_of(&mut self, op: Op, sources: [Operand; 3]) -> VReg {
        let vreg = self.vreg(self.result_width(op, sources));
        self.known_bits[vreg].is_mask = self.gives_mask(op, sources);
        self.known_bits[vreg].def = Some((op, sources));
        vreg
    }

    /// A value that is in a register before the first instruction.
    pub fn live_in(&mut self, place: <T::Kind as Kind>::LiveIn, bits: u32) -> Operand {
        if let Some(&(known, _)) = self.function.live_ins.iter().find(|it| it.1 == place) {
            return Operand::VReg(known);
        }
        let vreg = self.vreg(bits);
        self.function.live_ins.push((vreg, place));
        Operand::VReg(vreg)
    }

    /// A new register, in which only the low `width` bits can be set.
    pub fn vreg(&mut self, width: u32) -> VReg {
        self.known_bits.push(KnownBits {
            def: None,
            block: self.block,
            width: width.min(32),
            is_mask: false,
        })
    }

    pub fn push(&mut self, inst: Inst<T::Kind>) {
        let line = self.line();
        (self.function.blocks[self.block].insts).push(Inst { line, ..inst });
    }
}

/// An edge that passes `values` to the parameters of a block.
pub(crate) fn edge(to: Block, values: &[WideValue]) -> Edge {
    let values = values.iter().flat_map(|it| it.words.clone()).collect();
    Edge { to, values }
}
