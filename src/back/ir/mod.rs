//! The direct back end's IR, and the passes that need no knowledge of a chip.
//!
//! A kernel or a shader is a control-flow graph in SSA form, with block parameters in place of phis, as
//! in Cranelift. Every value has 32 bits, and the instructions are TeraScale's own operations. The
//! passes here depend only on their operands and effects, which is why they are apart from
//! `terascale`.
//!
//! - `graphics`: the instructions and operands of shaders.
//! - `print` and `parse`: the IR as text. Only tests read it.
//! - `verify`: the verifier.
//! - `dce`: dead code elimination.
//! - `sink`: instruction sinking, which lowers register pressure.
//! - `spill`: spilling to scratch memory.
//! - `structurize`: the structurizer, which nests blocks in branches and loops.
//! - `liveness`, `loops`, `dominators` and `dep_graph`: the analyses that they use.
//! - `error`: why code generation fails.

pub(crate) mod dce;
pub(crate) mod dep_graph;
mod dominators;
pub(crate) mod error;
pub(crate) mod graphics;
pub(crate) mod liveness;
pub(crate) mod loops;
#[cfg(test)]
pub(crate) mod parse;
pub(crate) mod print;
pub(crate) mod sink;
pub(crate) mod spill;
pub(crate) mod structurize;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod verify;

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use smallvec::SmallVec;

use crate::common::diagnostic::Location;
use crate::common::graph::reverse_postorder;
use crate::description::abi::BoundBuffer;
use crate::description::device::Encoding;
use crate::isa::generated::terascale::{Opcode, Slots};
use graphics::{GraphicsOp, ShaderEntry, Uniform};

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

/// A value that an ALU instruction can read.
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

/// The address of the module's constant data. Global memory lies below it, so a pointer's top bit
/// tells the two apart.
pub(crate) const CONSTANT_DATA_BASE: u32 = 1 << 31;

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

/// An index into a kernel's `locations`, counted from 1. Zero means no location.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SourceLine(pub u32);

impl SourceLine {
    pub fn of(self, locations: &[Location]) -> Option<&Location> {
        locations[..self.0 as usize].last()
    }
}

/// A physical register for one value: one channel of a general-purpose register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PReg {
    pub register: u8,
    pub channel: u8,
}

/// A private array in registers: one channel of consecutive registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RegisterArray {
    pub first: PReg,
    pub length: u8,
}

impl RegisterArray {
    pub(crate) fn words(self) -> impl Iterator<Item = PReg> {
        let PReg { register, channel } = self.first;
        (register..register + self.length).map(move |register| PReg { register, channel })
    }
}

/// Some channels of one element of scratch memory. An element has four words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ScratchWords {
    /// `None` if the instruction's first input is the index.
    pub element: Option<u32>,
    /// A mask, with x in bit 0.
    pub channels: u8,
}

/// The channels that have their bit in `mask`.
pub(crate) fn channels_in(mask: u8) -> impl Iterator<Item = u8> {
    (0..4).filter(move |channel| mask >> channel & 1 != 0)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InstKind {
    Alu(Opcode),
    /// An operation on doubles. Its inputs are the high words and then the low words. It has a
    /// result for each slot that it takes; the first two are the low and the high word.
    Double(Opcode),
    /// An operation on local memory (LDS).
    Local(Opcode),
    /// Reads 1, 2, 4, 8 or 16 bytes at its input plus `offset`.
    Fetch {
        buffer: BoundBuffer,
        offset: u16,
        bytes: u8,
        /// Whether the kernel may write them.
        is_mutable: bool,
    },
    /// A store or an atomic operation on global memory. The inputs are an element's index, and then
    /// the data for each channel in the mask `channels`.
    Write {
        operation: Opcode,
        channels: u8,
    },
    /// Its input is the index.
    ReadArray(RegisterArray),
    /// Its inputs are the index and the value.
    WriteArray(RegisterArray),
    ReadScratch(ScratchWords),
    /// The data follow the index, if there is one.
    WriteScratch(ScratchWords),
    /// With a mask of channels: those of its results, or of its inputs if it writes memory or exports.
    Graphics(GraphicsOp, u8),
    /// Stores its input in a spill slot. This and `Reload` exist only inside the spiller.
    Spill(u32),
    Reload(u32),
    Barrier,
    /// No access to global or local memory may move across it. It emits no instruction.
    Fence,
    /// Waits until the wave's writes have reached memory.
    Wait,
}

/// The slots that an operation on doubles takes, which are the same on every chip that has it.
pub(crate) fn double_slots(opcode: Opcode) -> usize {
    match opcode.row().slots(Encoding::Evergreen) {
        Slots::Pair => 2,
        _ => 4,
    }
}

impl InstKind {
    /// Whether it belongs in a fetch clause.
    pub fn is_fetch(self) -> bool {
        use GraphicsOp::{ReadUniform, Texture};
        use InstKind::{Fetch, Graphics, ReadScratch};
        matches!(
            self,
            Fetch { .. } | ReadScratch(_) | Graphics(Texture(_) | ReadUniform(_), _)
        )
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Inst {
    pub kind: InstKind,
    pub inputs: SmallVec<[Input; 3]>,
    pub results: SmallVec<[VReg; 4]>,
    /// A volatile read is never removed, and is ordered like a write.
    pub is_volatile: bool,
    pub line: SourceLine,
}

impl Inst {
    pub fn new(kind: InstKind, inputs: &[Operand], results: &[VReg]) -> Inst {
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

    /// Whether it has side effects.
    pub fn has_effect(&self) -> bool {
        use InstKind::{Alu, Double, Fetch, Local, ReadArray, ReadScratch};
        use Opcode::{LdsReadRet, LdsUbyteReadRet, LdsUshortReadRet};
        if let InstKind::Graphics(operation, _) = self.kind {
            return operation.has_effect();
        }
        let only_reads = matches!(
            self.kind,
            Alu(_)
                | Double(_)
                | Fetch { .. }
                | ReadArray(_)
                | ReadScratch(_)
                | Local(LdsReadRet | LdsUbyteReadRet | LdsUshortReadRet)
        );
        self.is_volatile || !only_reads
    }
}

/// A comparison of integers, as one of the `PRED_SET` instructions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BranchTest<T> {
    pub opcode: Opcode,
    pub inputs: [T; 2],
}

impl<T: Copy> BranchTest<T> {
    pub fn inverted(self) -> Self {
        use Opcode::*;
        let opcode = match self.opcode {
            PredSeteInt => PredSetneInt,
            PredSetneInt => PredSeteInt,
            PredSetgtInt => PredSetgeInt,
            PredSetgeInt => PredSetgtInt,
            PredSetgtUint => PredSetgeUint,
            PredSetgeUint => PredSetgtUint,
            other => unreachable!("{other:?} compares no integers"),
        };
        let inputs = [self.inputs[1], self.inputs[0]];
        BranchTest { opcode, inputs }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Edge {
    pub to: Block,
    /// The arguments for that block's parameters.
    pub values: Vec<Operand>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BlockData {
    pub parameters: Vec<VReg>,
    pub insts: Vec<Inst>,
    /// With `edges`, this is the terminator. A test has two edges, and takes the first if it holds.
    /// Without a test, one edge is a jump and none is a return.
    pub test: Option<BranchTest<Operand>>,
    /// The terminator's line.
    pub line: SourceLine,
    pub edges: SmallVec<[Edge; 2]>,
}

impl BlockData {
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
}

/// A kernel or a shader. No edge leads to its entry block. After dead code elimination every block is
/// reachable, and comes after its dominators.
#[derive(Clone, Debug, Default)]
pub(crate) struct KernelIr {
    pub(crate) blocks: PrimaryMap<Block, BlockData>,
    pub(crate) vreg_count: usize,
    /// `None` for a kernel.
    pub(crate) shader: Option<ShaderEntry>,
    /// The values that the chip puts in registers before the first instruction.
    pub(crate) live_ins: Vec<(VReg, PReg)>,
    /// How many elements of scratch memory hold private arrays. Spill slots follow, up to
    /// `scratch_elements`.
    pub(crate) array_elements: u32,
    pub(crate) scratch_elements: u32,
    pub local_bytes: u32,
    pub(crate) locations: Vec<Location>,
}

impl KernelIr {
    pub(crate) fn predecessors(&self) -> SecondaryMap<Block, Vec<Block>> {
        let mut predecessors = SecondaryMap::<_, Vec<_>>::with_capacity(self.blocks.len());
        for (from, block) in self.blocks.iter() {
            for edge in &block.edges {
                predecessors[edge.to].push(from);
            }
        }
        predecessors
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
