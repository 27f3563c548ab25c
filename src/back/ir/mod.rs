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
pub(crate) struct Temp(pub u32);

impl Temp {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A word that an ALU instruction can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Datum {
    Temp(Temp),
    Constant(u32),
    /// A word of the argument buffer, among those that a clause can lock.
    Argument(u8),
    /// What turns a pointer to a table into an offset in `.text`. It is known only once every
    /// kernel has its code.
    TableBase,
}

impl Datum {
    pub fn temp(self) -> Option<Temp> {
        match self {
            Datum::Temp(temp) => Some(temp),
            _ => None,
        }
    }

    pub fn constant(self) -> Option<u32> {
        match self {
            Datum::Constant(bits) => Some(bits),
            _ => None,
        }
    }
}

impl From<u32> for Datum {
    fn from(bits: u32) -> Datum {
        Datum::Constant(bits)
    }
}

impl From<f32> for Datum {
    fn from(value: f32) -> Datum {
        Datum::Constant(value.to_bits())
    }
}

/// The address of the first constant table. The pool of global buffers lies below it, so a pointer's
/// top bit says in which of the two memories it points.
pub(crate) const FIRST_TABLE: u32 = 1 << 31;

/// A source, with the modifiers that a float can have. The absolute value is taken first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StepInput {
    pub datum: Datum,
    pub negate: bool,
    pub absolute: bool,
}

impl From<Datum> for StepInput {
    fn from(datum: Datum) -> StepInput {
        StepInput {
            datum,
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
pub(crate) struct GprWord {
    pub register: u8,
    pub channel: u8,
}

/// A private array: one channel of a run of registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RegisterArray {
    pub first: GprWord,
    pub length: u8,
}

impl RegisterArray {
    pub(crate) fn words(self) -> impl Iterator<Item = GprWord> {
        let GprWord { register, channel } = self.first;
        (register..register + self.length).map(move |register| GprWord { register, channel })
    }
}

/// Some channels of one element of the scratch ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RingWords {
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
pub(crate) enum StepAction {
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
    ReadRing(RingWords),
    /// The data follow the index, if there is one.
    WriteRing(RingWords),
    /// Stores its input in a slot. This and `Reload` last only until slots have their words.
    Spill(u32),
    Reload(u32),
    Barrier,
    /// Keeps accesses to shared memory on their side. It is no instruction.
    Fence,
    /// Waits until the wave's writes have reached memory.
    Wait,
}

impl StepAction {
    /// Whether it goes in a clause of fetches.
    pub fn is_fetch(self) -> bool {
        matches!(self, StepAction::Fetch { .. } | StepAction::ReadRing(_))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct IrStep {
    pub action: StepAction,
    pub inputs: SmallVec<[StepInput; 3]>,
    pub results: SmallVec<[Temp; 4]>,
    /// Whether a read must be made, and in its turn, as if it were a write.
    pub is_volatile: bool,
    pub line: SourceLine,
}

impl IrStep {
    pub fn new(action: StepAction, inputs: &[Datum], results: &[Temp]) -> IrStep {
        IrStep {
            action,
            inputs: inputs.iter().map(|&it| it.into()).collect(),
            results: results.into(),
            is_volatile: false,
            line: SourceLine::default(),
        }
    }

    pub fn temps_read(&self) -> impl Iterator<Item = Temp> {
        self.inputs.iter().filter_map(|it| it.datum.temp())
    }

    /// Whether it does more than give its results.
    pub fn has_effect(&self) -> bool {
        use Opcode::{LdsReadRet, LdsUbyteReadRet, LdsUshortReadRet};
        use StepAction::{Alu, Double, Fetch, Local, ReadArray, ReadRing};
        let only_reads = matches!(
            self.action,
            Alu(_)
                | Double(_)
                | Fetch { .. }
                | ReadArray(_)
                | ReadRing(_)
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
pub(crate) struct IrEdge {
    pub to: usize,
    /// One for each parameter of that block.
    pub values: Vec<Datum>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct IrBlock {
    pub parameters: Vec<Temp>,
    pub steps: Vec<IrStep>,
    /// With a test there are two edges, and the first is taken if it holds. With no edge the
    /// work-item is done.
    pub test: Option<BranchTest<Datum>>,
    /// That of its end.
    pub line: SourceLine,
    pub edges: SmallVec<[IrEdge; 2]>,
}

impl IrBlock {
    /// All that it reads, once for each time.
    pub fn temps_read(&self) -> impl Iterator<Item = Temp> {
        let read = self.steps.iter().flat_map(IrStep::temps_read);
        read.chain(self.temps_at_end())
    }

    /// What its test and its edges read.
    pub fn temps_at_end(&self) -> impl Iterator<Item = Temp> {
        let tested = self.test.iter().flat_map(|it| &it.inputs);
        let passed = self.edges.iter().flat_map(|it| &it.values);
        tested.chain(passed).filter_map(|it| it.temp())
    }
}

/// It begins at block 0, to which no edge leads. Once it is pruned, every block can be reached, and
/// comes after those that dominate it.
#[derive(Clone, Debug, Default)]
pub(crate) struct KernelIr {
    pub(crate) blocks: Vec<IrBlock>,
    pub(crate) temps: usize,
    /// What the chip puts in registers before the first instruction.
    pub(crate) preset: Vec<(Temp, GprWord)>,
    /// The elements of the scratch ring that hold arrays, which come first, and all that it uses.
    pub(crate) array_elements: u32,
    pub(crate) ring_elements: u32,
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
