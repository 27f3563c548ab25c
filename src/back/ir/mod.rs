//! The direct back end's IR, and the passes that need no knowledge of a chip.
//!
//! A function is a control-flow graph in SSA form, with block parameters in place of phis, as in
//! Cranelift. Every value has 32 bits. Each target defines its instructions, as a [`Kind`], and the
//! passes here depend only on their operands and effects.
//!
//! - `print`: the IR as text.
//! - `verify`: the verifier.
//! - `dce`: dead code elimination.
//! - `linear`: the order in which blocks are laid out, with loops in a canonical form.
//! - `gvn`: global value numbering and loop-invariant code motion.
//! - `sink`: instruction sinking, which lowers register pressure.
//! - `structurize`: the structurizer, which nests blocks in branches and loops.
//! - `liveness`, `loops`, `dominators` and `dep_graph`: the analyses that they use.
//! - `error`: why code generation fails.

pub(crate) mod dce;
pub(crate) mod dep_graph;
pub(crate) mod dominators;
pub(crate) mod error;
pub(crate) mod gvn;
pub(crate) mod linear;
pub(crate) mod liveness;
pub(crate) mod loops;
pub(crate) mod print;
pub(crate) mod sink;
pub(crate) mod structurize;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod verify;

use std::fmt::{Debug, Display};
use std::hash::Hash;

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use smallvec::SmallVec;

use crate::common::diagnostic::Location;
use crate::common::graph::reverse_postorder;

/// What an instruction does, in the terms of one target.
pub(crate) trait Kind: Copy + Debug + Display {
    /// What a function has besides its code. It prints as whole lines.
    type Frame: Clone + Debug + Default + Display;
    /// Where a value is found on entry.
    type LiveIn: Copy + Debug + Display + PartialEq;
    /// What a branch asks of its two inputs.
    type Condition: Copy + Debug + Display;
    /// An alias class. Accesses within one keep their order, unless both are reads.
    type Memory: Copy + Eq + Hash;

    fn has_effect(self) -> bool;

    fn memories(self, frame: &Self::Frame) -> SmallVec<[Self::Memory; 4]>;

    /// For the verifier. The error continues a sentence whose subject is the instruction.
    fn check(inst: &Inst<Self>, frame: &Self::Frame) -> Result<(), String>;
}

/// A virtual register of 32 bits, defined once: by an instruction, as a block parameter or as a
/// live-in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct VReg(u32);
entity_impl!(VReg, "v");

/// A basic block.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Block(u32);
entity_impl!(Block, "block");

impl Block {
    pub const ENTRY: Block = Block(0);
}

/// A value that an instruction can read. Only TeraScale has those after `Constant`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    VReg(VReg),
    Constant(u32),
    /// A word of the argument buffer, read through the constant cache.
    Argument(u8),
    Uniform(Uniform),
    /// A word of a pixel shader's parameters, which only the `INTERP` instructions can read.
    Parameter(u8),
    /// Added to a pointer to constant data, this gives its offset in `.text`. It is filled in once
    /// all kernels have their code.
    ConstantDataOffset,
}

/// A word of a constant buffer, read through the constant cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Uniform {
    pub buffer: u8,
    pub word: u16,
}

impl Operand {
    pub fn vreg(self) -> Option<VReg> {
        match self {
            Operand::VReg(vreg) => Some(vreg),
            _ => None,
        }
    }

    pub fn constant(self) -> Option<u32> {
        match self {
            Operand::Constant(bits) => Some(bits),
            _ => None,
        }
    }
}

impl From<u32> for Operand {
    fn from(bits: u32) -> Operand {
        Operand::Constant(bits)
    }
}

impl From<f32> for Operand {
    fn from(value: f32) -> Operand {
        Operand::Constant(value.to_bits())
    }
}

/// An operand with a float's source modifiers. The absolute value is taken first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Input {
    pub operand: Operand,
    pub negate: bool,
    pub absolute: bool,
}

impl From<Operand> for Input {
    fn from(operand: Operand) -> Input {
        Input {
            operand,
            negate: false,
            absolute: false,
        }
    }
}

/// An index into a function's `locations`, counted from 1. Zero means no location.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SourceLine(pub u32);

impl SourceLine {
    pub fn of(self, locations: &[Location]) -> Option<&Location> {
        locations[..self.0 as usize].last()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Inst<K> {
    pub kind: K,
    pub inputs: SmallVec<[Input; 3]>,
    pub results: SmallVec<[VReg; 4]>,
    /// A volatile read is never removed, and is ordered like a write.
    pub is_volatile: bool,
    pub line: SourceLine,
}

impl<K: Kind> Inst<K> {
    pub fn new(kind: K, inputs: &[Operand], results: &[VReg]) -> Self {
        Inst {
            kind,
            inputs: inputs.iter().map(|&it| it.into()).collect(),
            results: results.into(),
            is_volatile: false,
            line: SourceLine::default(),
        }
    }

    pub fn uses(&self) -> impl Iterator<Item = VReg> {
        self.inputs.iter().filter_map(|it| it.operand.vreg())
    }

    pub fn has_effect(&self) -> bool {
        self.is_volatile || self.kind.has_effect()
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BranchTest<C, T = Operand> {
    pub condition: C,
    pub inputs: [T; 2],
}

#[derive(Clone, Debug)]
pub(crate) struct Edge {
    pub to: Block,
    /// The arguments for that block's parameters.
    pub values: Vec<Operand>,
}

#[derive(Clone, Debug)]
pub(crate) struct BlockData<K: Kind> {
    pub parameters: Vec<VReg>,
    pub insts: Vec<Inst<K>>,
    /// With `edges`, this is the terminator. A test has two edges, and takes the first if it holds.
    /// Without a test, one edge is a jump and none is a return.
    pub test: Option<BranchTest<K::Condition>>,
    /// The terminator's line.
    pub line: SourceLine,
    pub edges: SmallVec<[Edge; 2]>,
}

impl<K: Kind> Default for BlockData<K> {
    fn default() -> Self {
        BlockData {
            parameters: Vec::new(),
            insts: Vec::new(),
            test: None,
            line: SourceLine::default(),
            edges: SmallVec::new(),
        }
    }
}

impl<K: Kind> BlockData<K> {
    /// Its parameters, and the results of its instructions.
    pub fn defs(&self) -> impl Iterator<Item = VReg> {
        let results = self.insts.iter().flat_map(|it| &it.results);
        self.parameters.iter().chain(results).copied()
    }

    /// Every use in the block, repeats included.
    pub fn uses(&self) -> impl Iterator<Item = VReg> {
        let read = self.insts.iter().flat_map(Inst::uses);
        read.chain(self.terminator_uses())
    }

    /// The uses in its test and its edge arguments.
    pub fn terminator_uses(&self) -> impl Iterator<Item = VReg> {
        let tested = self.test.iter().flat_map(|it| &it.inputs);
        let passed = self.edges.iter().flat_map(|it| &it.values);
        tested.chain(passed).filter_map(|it| it.vreg())
    }

    pub fn operands(&mut self) -> impl Iterator<Item = &mut Operand> {
        let read = self
            .insts
            .iter_mut()
            .flat_map(|it| &mut it.inputs)
            .map(|it| &mut it.operand);
        let tested = self.test.iter_mut().flat_map(|it| &mut it.inputs);
        read.chain(tested)
            .chain(self.edges.iter_mut().flat_map(|it| &mut it.values))
    }

    pub fn terminator_operands(&mut self) -> impl Iterator<Item = &mut Operand> {
        let tested = self.test.iter_mut().flat_map(|it| &mut it.inputs);
        tested.chain(self.edges.iter_mut().flat_map(|it| &mut it.values))
    }
}

/// A kernel, a shader or a function that they call. No edge leads to its entry block. After dead code
/// elimination every block is reachable, and comes after its dominators.
#[derive(Clone, Debug)]
pub(crate) struct FunctionIr<K: Kind> {
    pub blocks: PrimaryMap<Block, BlockData<K>>,
    pub vreg_count: usize,
    /// The values that are in registers before the first instruction.
    pub live_ins: Vec<(VReg, K::LiveIn)>,
    pub frame: K::Frame,
    pub locations: Vec<Location>,
}

impl<K: Kind> Default for FunctionIr<K> {
    fn default() -> Self {
        FunctionIr {
            blocks: PrimaryMap::new(),
            vreg_count: 0,
            live_ins: Vec::new(),
            frame: K::Frame::default(),
            locations: Vec::new(),
        }
    }
}

impl<K: Kind> FunctionIr<K> {
    pub(crate) fn predecessors(&self) -> SecondaryMap<Block, Vec<Block>> {
        let mut predecessors = SecondaryMap::<_, Vec<_>>::with_capacity(self.blocks.len());
        for (from, block) in self.blocks.iter() {
            for edge in &block.edges {
                predecessors[edge.to].push(from);
            }
        }
        predecessors
    }

    /// Replaces each use of a value that has a replacement. That may have one in turn.
    pub(crate) fn replace_uses(&mut self, replacements: &SecondaryMap<VReg, Option<Operand>>) {
        for operand in self.blocks.values_mut().flat_map(BlockData::operands) {
            while let Some(new) = operand.vreg().and_then(|it| replacements[it]) {
                *operand = new;
            }
        }
    }

    /// How often each value is used.
    pub(crate) fn use_counts(&self) -> SecondaryMap<VReg, u32> {
        let mut counts = SecondaryMap::with_capacity(self.vreg_count);
        (self.blocks.values().flat_map(BlockData::uses)).for_each(|it| counts[it] += 1);
        counts
    }

    /// The reachable blocks, each before its successors except along a back edge.
    pub(crate) fn reverse_postorder(&self) -> Vec<Block> {
        let mut is_new = SecondaryMap::with_default(true);
        reverse_postorder(
            [Block::ENTRY],
            |block| std::mem::take(&mut is_new[block]),
            |block| self.blocks[block].edges.iter().rev().map(|it| it.to),
        )
    }
}
