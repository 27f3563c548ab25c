//! The instructions before selection. They say what is computed, but not yet by which unit, as LLVM's
//! generic machine instructions do. A boolean is a word of all ones or zeros.

use std::fmt::{self, Display, Formatter};

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::access::{Access, AliasClass, Memory};
use super::chip::OperandType;
use super::compare::Comparison;
use super::emit::Symbol;
use super::opaque::{Opaque, OpaqueBody, by_word};
use super::registers::PReg;
use crate::back::ir::gvn::{Mobility, Reuse};
use crate::back::ir::verify::check_count;
use crate::back::ir::{self, Kind, Operand, VReg};
use crate::back::isel::{self, Op};
use crate::description::abi::EntryValue;
use crate::isa::generated::gcn_forms::Op as Opcode;

pub(crate) type Inst = ir::Inst<Generic>;
pub(crate) type GenericIr = ir::FunctionIr<Generic>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Generic {
    Op(Op),
    /// A sum or a difference of several words, or a shift of two by one.
    Wide(Op),
    /// The sum of an address of two words and a distance of two.
    Offset,
    Compare(Comparison),
    /// An instruction that only the vector unit has, with its operands word by word.
    Vector(Opcode),
    /// The value in the first active lane.
    FirstLane,
    /// A bit for each active lane in which its input is not 0.
    Ballot,
    /// A copy that each work-item keeps for itself, of a value that is used after a divergent loop.
    Escape,
    Load(Access),
    /// The data follow the address.
    Store(Access),
    /// With the instruction that gives the old value if that has a result, and the data as it takes them.
    Atomic(Access, Opcode),
    /// An instruction with at most an immediate, past which no access to memory may move.
    Ordered(Opcode, u16),
    /// Sets how subnormal floats are treated. No arithmetic may move past it.
    SetSubnormals(bool),
    /// The private address at which the function's frame starts.
    FrameAddress,
    /// The size of that frame, with its spill slots.
    FrameSize,
    Address(Symbol, u32),
    /// An index into the frame's list.
    Opaque(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LiveIn {
    /// A word of a value that a kernel asks for.
    Entry(EntryValue, u8),
    Register(PReg),
}

/// A branch takes its first edge if its first input is not 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nonzero;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueBits {
    /// All bits from this one up are 0.
    pub width: u8,
    pub is_mask: bool,
}

impl Default for ValueBits {
    fn default() -> Self {
        ValueBits {
            width: 32,
            is_mask: false,
        }
    }
}

/// What stays the same through all passes.
#[derive(Clone, Debug, Default)]
pub(crate) struct FunctionInfo {
    pub is_kernel: bool,
    /// Whether it starts with subnormal floats kept.
    pub keeps_subnormals: bool,
    /// The bytes of its private arrays.
    pub array_bytes: u32,
    pub opaques: Vec<Opaque>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Frame {
    pub info: FunctionInfo,
    pub bits: SecondaryMap<VReg, ValueBits>,
}

impl FunctionInfo {
    pub fn has_calls(&self) -> bool {
        self.opaques
            .iter()
            .any(|it| matches!(it.body, OpaqueBody::Call { .. }))
    }
}

impl Frame {
    pub fn bits_of(&self, operand: Operand) -> ValueBits {
        match operand {
            Operand::Constant(bits) => ValueBits {
                width: (u32::BITS - bits.leading_zeros()) as u8,
                is_mask: bits == 0 || bits == u32::MAX,
            },
            _ => operand
                .vreg()
                .map_or_else(ValueBits::default, |it| self.bits[it]),
        }
    }
}

impl Kind for Generic {
    type Frame = Frame;
    type LiveIn = LiveIn;
    type Condition = Nonzero;
    type Memory = AliasClass;

    fn has_effect(self) -> bool {
        use Generic::*;
        matches!(
            self,
            Store(_) | Atomic(..) | Ordered(..) | SetSubnormals(_) | Opaque(_)
        )
    }

    fn memories(self, _: &Frame) -> SmallVec<[AliasClass; 4]> {
        match self.access() {
            Some(access) => access.memory.alias_classes(),
            None if self.has_effect() => Memory::all_alias_classes(),
            None => SmallVec::new(),
        }
    }

    fn check(inst: &Inst, frame: &Frame) -> Result<(), String> {
        use Generic::*;
        let (inputs, results) = (inst.inputs.len(), inst.results.len());
        let words = |it: Access| usize::from(it.bytes).div_ceil(4) << u8::from(it.second > 0);
        let address = inst
            .kind
            .access()
            .map_or(0, |it| it.memory.space.address_words());
        let expected = match inst.kind {
            Op(_) => (inputs.clamp(1, 3), 1),
            Wide(isel::Op::Add | isel::Op::Sub) => (2 * results, results),
            Wide(_) => (3, 2),
            Offset => (4, 2),
            Compare(it) => (2 * usize::from(it.words), 1),
            Vector(op) => {
                let words = OperandType::generic_words;
                (
                    op.source_types().map(words).sum(),
                    op.result_types().map(words).sum(),
                )
            }
            FirstLane | Escape => (1, 1),
            Ballot => (1, 2),
            Load(it) => (address, words(it)),
            Store(it) => (address + words(it), 0),
            Atomic(it, _) => (inputs.max(address + words(it)), results.min(words(it))),
            Ordered(..) | SetSubnormals(_) => (0, 0),
            FrameAddress | FrameSize => (0, 1),
            Address(..) => (0, 2),
            Opaque(index) => {
                let opaque = &frame.info.opaques[index as usize];
                (
                    by_word(&opaque.inputs).count(),
                    by_word(&opaque.results).count(),
                )
            }
        };
        check_count("operands", inputs, expected.0)?;
        check_count("results", results, expected.1)
    }
}

impl Generic {
    pub fn access(self) -> Option<Access> {
        match self {
            Generic::Load(it) | Generic::Store(it) | Generic::Atomic(it, _) => Some(it),
            _ => None,
        }
    }
}

pub(super) fn has_constant<K: Kind>(inst: &ir::Inst<K>) -> bool {
    inst.inputs.iter().any(|it| it.operand.constant().is_some())
}

pub(super) fn mobility(inst: &Inst, _: &Frame) -> Mobility {
    let (reuse, may_hoist) = match inst.kind {
        Generic::Load(it) if it.memory.classes == 0 => (Reuse::WhereDominant, false),
        Generic::Load(_) | Generic::FirstLane | Generic::Ballot => (Reuse::Never, false),
        // A variable index gives a lane mask for each element, and masks cannot be spilled to memory.
        Generic::Compare(_) if has_constant(inst) => (Reuse::Nearby, false),
        _ => (Reuse::WhereDominant, true),
    };
    Mobility { reuse, may_hoist }
}

impl Display for Access {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Access {
            memory,
            bytes,
            offset,
            ..
        } = self;
        write!(
            f,
            "[{:?} {:#x}, {bytes} bytes, {offset:+}",
            memory.space, memory.classes
        )?;
        if self.second > 0 {
            write!(f, " and {} on", self.second)?;
        }
        f.write_str(if self.is_signed { ", signed]" } else { "]" })
    }
}

impl Display for Generic {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Generic::Op(op) => write!(f, "{op:?}"),
            Generic::Compare(it) => f.write_str(&it.vector_op().mnemonic()["v_".len()..]),
            Generic::Vector(op) => f.write_str(op.mnemonic()),
            Generic::Load(it) => write!(f, "load{it}"),
            Generic::Store(it) => write!(f, "store{it}"),
            Generic::Atomic(it, op) => write!(f, "{}{it}", op.mnemonic()),
            Generic::Ordered(op, immediate) => write!(f, "{}[{immediate}]", op.mnemonic()),
            other => write!(f, "{other:?}"),
        }
    }
}

impl Display for LiveIn {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            LiveIn::Entry(value, word) => write!(f, "{}[{word}]", value.name()),
            LiveIn::Register(register) => register.fmt(f),
        }
    }
}

impl Display for Nonzero {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("Ne")
    }
}

impl Display for FunctionInfo {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.array_bytes {
            0 => Ok(()),
            bytes => writeln!(f, "arrays {bytes} bytes"),
        }
    }
}

impl Display for Frame {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.info.fmt(f)
    }
}
