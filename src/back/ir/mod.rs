//! A kernel as a flow graph of the chip's operations, in static single assignment.

pub(crate) mod dce;
pub(crate) mod dep_graph;
pub(crate) mod error;
pub(crate) mod liveness;
pub(crate) mod loops;
pub(crate) mod sink;
pub(crate) mod spill;
pub(crate) mod structurize;

use smallvec::SmallVec;

use crate::common::diagnostic::Location;
use crate::description::abi::BoundBuffer;
use crate::isa::generated::terascale::Opcode;

/// A word of 32 bits that one step, or one block's entry, gives a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct VReg(pub u32);

impl VReg {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A word that an ALU instruction can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    VReg(VReg),
    Constant(u32),
    /// A word of the argument buffer, among those that a clause can lock.
    Argument(u8),
    /// What turns a pointer to a table into an offset in `.text`. It is known only once every
    /// kernel has its code.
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

/// The address of the first constant table. The pool of global buffers lies below it, so a pointer's
/// top bit says in which of the two memories it points.
pub(crate) const CONSTANT_DATA_BASE: u32 = 1 << 31;

/// A source, with the modifiers that a float can have. The absolute value is taken first.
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

/// How many of a kernel's `locations` there are up to that of an instruction; 0 if it has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SourceLine(pub u32);

impl SourceLine {
    pub fn of(self, locations: &[Location]) -> Option<&Location> {
        locations[..self.0 as usize].last()
    }
}

/// One channel of one register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PReg {
    pub register: u8,
    pub channel: u8,
}

/// A private array: one channel of a run of registers.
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

/// Some channels of one element of the scratch ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ScratchWords {
    /// `None` if the step's first input says which.
    pub element: Option<u32>,
    /// A bit for each.
    pub channels: u8,
}

/// The channels that have their bit in `mask`.
pub(crate) fn channels_in(mask: u8) -> impl Iterator<Item = u8> {
    (0..4).filter(move |channel| mask >> channel & 1 != 0)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InstKind {
    Alu(Opcode),
    /// An operation on doubles. Its inputs are their high words and then their low ones. It has a result
    /// for each slot that it takes, of which the first two are the low and the high word.
    Double(Opcode),
    /// An operation on local memory.
    Local(Opcode),
    /// Reads 1, 2, 4, 8 or 16 bytes at its input plus `offset`.
    Fetch {
        buffer: BoundBuffer,
        offset: u16,
        bytes: u8,
        /// Whether the kernel may write them.
        is_mutable: bool,
    },
    /// An operation on the pool. The inputs are the index of an element, then data for `channels`, a bit
    /// for each.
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
    /// Stores its input in a slot. This and `Reload` last only until slots have their words.
    Spill(u32),
    Reload(u32),
    Barrier,
    /// Keeps accesses to shared memory on their side. It is no instruction.
    Fence,
    /// Waits until the wave's writes have reached memory.
    Wait,
}

impl InstKind {
    /// Whether it goes in a clause of fetches.
    pub fn is_fetch(self) -> bool {
        matches!(self, InstKind::Fetch { .. } | InstKind::ReadScratch(_))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Inst {
    pub kind: InstKind,
    pub inputs: SmallVec<[Input; 3]>,
    pub results: SmallVec<[VReg; 4]>,
    /// Whether a read must be made, and in its turn, as if it were a write.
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

    /// Whether it does more than give its results.
    pub fn has_effect(&self) -> bool {
        use InstKind::{Alu, Double, Fetch, Local, ReadArray, ReadScratch};
        use Opcode::{LdsReadRet, LdsUbyteReadRet, LdsUshortReadRet};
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
    pub to: usize,
    /// One for each parameter of that block.
    pub values: Vec<Operand>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BlockData {
    pub parameters: Vec<VReg>,
    pub insts: Vec<Inst>,
    /// With a test there are two edges, and the first is taken if it holds. With no edge the
    /// work-item is done.
    pub test: Option<BranchTest<Operand>>,
    /// That of its end.
    pub line: SourceLine,
    pub edges: SmallVec<[Edge; 2]>,
}

impl BlockData {
    /// All that it reads, once for each time.
    pub fn uses(&self) -> impl Iterator<Item = VReg> {
        let read = self.insts.iter().flat_map(Inst::uses);
        read.chain(self.terminator_uses())
    }

    /// What its test and its edges read.
    pub fn terminator_uses(&self) -> impl Iterator<Item = VReg> {
        let tested = self.test.iter().flat_map(|it| &it.inputs);
        let passed = self.edges.iter().flat_map(|it| &it.values);
        tested.chain(passed).filter_map(|it| it.vreg())
    }
}

/// It begins at block 0, to which no edge leads. Once it is pruned, every block can be reached, and
/// comes after those that dominate it.
#[derive(Clone, Debug, Default)]
pub(crate) struct KernelIr {
    pub(crate) blocks: Vec<BlockData>,
    pub(crate) vreg_count: usize,
    /// What the chip puts in registers before the first instruction.
    pub(crate) live_ins: Vec<(VReg, PReg)>,
    /// The elements of the scratch ring that hold arrays, which come first, and all that it uses.
    pub(crate) array_elements: u32,
    pub(crate) scratch_elements: u32,
    pub local_bytes: u32,
    pub(crate) locations: Vec<Location>,
}

impl KernelIr {
    pub(crate) fn predecessors(&self) -> Vec<Vec<usize>> {
        let mut predecessors = vec![Vec::new(); self.blocks.len()];
        for (from, block) in self.blocks.iter().enumerate() {
            for edge in &block.edges {
                predecessors[edge.to].push(from);
            }
        }
        predecessors
    }
}
