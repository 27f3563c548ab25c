//! TeraScale's instructions in the IR.
//!
//! - `graphics`: the instructions of shaders.
//! - `print` and `parse`: the instructions as text. Only tests read it.
//! - `verify`: the rules for each instruction.

pub(crate) mod graphics;
#[cfg(test)]
pub(crate) mod parse;
mod print;
mod verify;

use smallvec::{SmallVec, smallvec};

use crate::back::ir::{self, Kind};
use crate::description::abi::BoundBuffer;
use crate::description::device::Encoding;
use crate::isa::generated::terascale::{Opcode, Slots};
use graphics::{GraphicsOp, ShaderEntry};

pub(crate) type Inst = ir::Inst<InstKind>;
pub(crate) type BlockData = ir::BlockData<InstKind>;
/// A kernel or a shader.
pub(crate) type KernelIr = ir::FunctionIr<InstKind>;
pub(crate) type BranchTest<T> = ir::BranchTest<Predicate, T>;

/// The address of the module's constant data. Global memory lies below it, so a pointer's top bit
/// tells the two apart.
pub(crate) const CONSTANT_DATA_BASE: u32 = 1 << 31;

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

/// A comparison of integers, as one of the `PRED_SET` instructions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Predicate(pub Opcode);

impl<T: Copy> BranchTest<T> {
    pub fn inverted(self) -> Self {
        use Opcode::*;
        let condition = match self.condition.0 {
            PredSeteInt => PredSetneInt,
            PredSetneInt => PredSeteInt,
            PredSetgtInt => PredSetgeInt,
            PredSetgeInt => PredSetgtInt,
            PredSetgtUint => PredSetgeUint,
            PredSetgeUint => PredSetgtUint,
            other => unreachable!("{other:?} compares no integers"),
        };
        let inputs = [self.inputs[1], self.inputs[0]];
        BranchTest {
            condition: Predicate(condition),
            inputs,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Frame {
    /// `None` for a kernel.
    pub shader: Option<ShaderEntry>,
    /// How many elements of scratch memory hold private arrays. Spill slots follow, up to
    /// `scratch_elements`.
    pub array_elements: u32,
    pub scratch_elements: u32,
    pub local_bytes: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum OrderedMemory {
    Global,
    Local,
    /// An array in registers, named by its first element.
    Registers(PReg),
    ScratchArrays,
    /// What a shader exports, streams out or discards.
    Outputs,
    /// A spill slot: an element of scratch memory and a channel.
    Spilled(u32, u8),
}

impl Kind for InstKind {
    type Frame = Frame;
    type LiveIn = PReg;
    type Condition = Predicate;
    type Memory = OrderedMemory;

    fn has_effect(self) -> bool {
        use InstKind::{Alu, Double, Fetch, Local, ReadArray, ReadScratch};
        use Opcode::{LdsReadRet, LdsUbyteReadRet, LdsUshortReadRet};
        if let InstKind::Graphics(operation, _) = self {
            return operation.has_effect();
        }
        let only_reads = matches!(
            self,
            Alu(_)
                | Double(_)
                | Fetch { .. }
                | ReadArray(_)
                | ReadScratch(_)
                | Local(LdsReadRet | LdsUbyteReadRet | LdsUshortReadRet)
        );
        !only_reads
    }

    fn memories(self, frame: &Frame) -> SmallVec<[OrderedMemory; 4]> {
        use OrderedMemory::*;
        match self {
            InstKind::Fetch { is_mutable, .. } if is_mutable => smallvec![Global],
            InstKind::Alu(_) | InstKind::Double(_) | InstKind::Fetch { .. } => SmallVec::new(),
            InstKind::Graphics(operation, _) if operation.has_effect() => smallvec![Outputs],
            InstKind::Graphics(..) => SmallVec::new(),
            InstKind::Write { .. } | InstKind::Wait => smallvec![Global],
            InstKind::Local(_) => smallvec![Local],
            InstKind::Barrier | InstKind::Fence => smallvec![Global, Local],
            InstKind::ReadArray(array) | InstKind::WriteArray(array) => {
                smallvec![Registers(array.first)]
            }
            InstKind::ReadScratch(words) | InstKind::WriteScratch(words) => {
                match words.element.filter(|&it| it >= frame.array_elements) {
                    Some(it) => {
                        (channels_in(words.channels).map(|each| Spilled(it, each))).collect()
                    }
                    None => smallvec![ScratchArrays],
                }
            }
            InstKind::Spill(_) | InstKind::Reload(_) => {
                unreachable!("the spiller has replaced these")
            }
        }
    }

    fn check(inst: &Inst, frame: &Frame) -> Result<(), String> {
        verify::check_inst(frame, inst)
    }
}
