//! The instructions after selection. Most are one of the chip's, on virtual registers of a known bank.
//!
//! An operand of several words is a *tuple*, whose words must get consecutive registers. A lane mask is a
//! tuple of two. Instructions that pass a value in `scc` or `vcc` are one here, so neither is allocated
//! for that.

use std::fmt::{self, Display, Formatter};
use std::ops::Range;

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use smallvec::SmallVec;

use super::access::{AliasClass, Memory};
use super::compare::Comparison;
use super::emit::Symbol;
use super::generic::{FunctionInfo, LiveIn, has_constant};
use super::registers::{self, Bank, PReg};
use crate::back::ir::gvn::{Mobility, Reuse};
use crate::back::ir::verify::require;
use crate::back::ir::{self, Input, Kind, Operand, SourceLine, VReg};
use crate::isa::gcn::Special;
use crate::isa::generated::gcn_forms::Op;

pub(super) type Inst = ir::Inst<Machine>;
pub(super) type MachineIr = ir::FunctionIr<Machine>;
/// The words of one operand.
pub(super) type Words = SmallVec<[Operand; 4]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Label(u32);
entity_impl!(Label, "label");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum MachineOp {
    /// Word by word, from any bank to any. From a vector to a scalar it reads the first active lane.
    Copy,
    Scalar(Op),
    Vector(Op),
    Compare(Comparison),
    /// A sum or a difference with carries. The inputs alternate between the two operands.
    Chain {
        subtracts: bool,
    },
    /// `s_cmp` of its first two inputs, and `s_cselect` of the others.
    Select(Comparison),
    /// The offset is in a register if there is a second input.
    ScalarLoad {
        op: Op,
        offset: u32,
        memory: Memory,
    },
    /// The inputs are the data if it `writes`, the address unless the mode has none, the descriptor and
    /// the scalar offset.
    Buffer {
        op: Op,
        mode: BufferMode,
        offset: u16,
        memory: Memory,
        writes: bool,
    },
    /// The inputs are the address and the data.
    Local {
        op: Op,
        offsets: [u16; 2],
        memory: Memory,
        writes: bool,
    },
    Ordered(Op, u16),
    SetSubnormals(bool),
    FrameSize,
    Address(Symbol, u32),
    Opaque(u32),

    // Only `exec_mask` and the register allocator add these.
    Label(Label),
    Branch(Jump, Label),
    Spill(u32),
    Reload(u32),
    /// For the checker: a copy, to the first from the second, that needs no code.
    Rename(VReg, VReg),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum BufferMode {
    Offset,
    /// A register has a further offset of 32 bits.
    Offen,
    Addr64,
}

/// What the block's branch asks of its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Test {
    Scalar(Comparison),
    /// Whether a lane's bit in the mask is this.
    Lanes(bool),
}

/// When a wave jumps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Jump {
    Always,
    /// If there being active lanes is this.
    Active(bool),
    Scalar(Comparison),
    /// If there being an active lane in the mask is `any`. A mask that `is_exact` has no others.
    Lanes {
        any: bool,
        is_exact: bool,
    },
}

/// Bit n is set if word n continues the tuple of the word before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Tuples(u32);

impl Tuples {
    pub fn of(sizes: impl IntoIterator<Item = usize>) -> Tuples {
        let (mut bits, mut start) = (0, 0);
        for size in sizes {
            bits = (start + 1..start + size).fold(bits, |all, it| all | 1 << it);
            start += size;
        }
        Tuples(bits)
    }

    /// The range of each operand among `words` words.
    pub fn ranges(self, words: usize) -> impl Iterator<Item = Range<usize>> {
        let mut start = 0;
        std::iter::from_fn(move || {
            let size = 1 + self.0.unbounded_shr(start as u32 + 1).trailing_ones() as usize;
            start += size;
            (start <= words).then(|| start - size..start)
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Machine {
    pub op: MachineOp,
    pub inputs: Tuples,
    pub results: Tuples,
    /// That of its first result, so that value numbering tells copies to different banks apart.
    pub bank: Bank,
}

impl From<MachineOp> for Machine {
    fn from(op: MachineOp) -> Machine {
        Machine {
            op,
            inputs: Tuples::default(),
            results: Tuples::default(),
            bank: Bank::default(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Frame {
    pub info: FunctionInfo,
    pub banks: PrimaryMap<VReg, Bank>,
}

/// The registers that are never allocated. Every function's first virtual registers stand for them.
#[derive(Clone, Copy)]
pub(super) enum Reserved {
    Exec,
    Scratch,
    Frame,
}

impl Reserved {
    pub const WORDS: usize = 7;

    fn numbers(self) -> Range<usize> {
        [0..2, 2..6, 6..Self::WORDS][self as usize].clone()
    }

    pub fn vregs(self) -> SmallVec<[VReg; 4]> {
        self.numbers().map(VReg::new).collect()
    }

    pub fn words(self) -> Words {
        self.vregs().into_iter().map(Operand::VReg).collect()
    }

    pub fn all() -> impl Iterator<Item = (VReg, PReg)> {
        let firsts = [
            (Reserved::Exec, PReg::special(Special::Exec)),
            (Reserved::Scratch, registers::SCRATCH),
            (Reserved::Frame, registers::FRAME),
        ];
        firsts.into_iter().flat_map(|(it, first)| {
            it.numbers()
                .map(VReg::new)
                .zip((0..).map(move |word| first.plus(word)))
        })
    }

    pub fn has(vreg: VReg) -> bool {
        vreg.index() < Self::WORDS
    }
}

impl MachineIr {
    pub(super) fn new_vreg(&mut self, bank: Bank) -> VReg {
        self.vreg_count += 1;
        self.frame.banks.push(bank)
    }

    pub(super) fn bank_of(&self, operand: Operand) -> Option<Bank> {
        operand.vreg().map(|it| self.frame.banks[it])
    }
}

impl Inst {
    pub(super) fn of_tuples(
        op: MachineOp,
        inputs: &[&[Operand]],
        results: &[&[VReg]],
        line: SourceLine,
    ) -> Inst {
        Inst {
            kind: Machine {
                op,
                inputs: Tuples::of(inputs.iter().map(|it| it.len())),
                results: Tuples::of(results.iter().map(|it| it.len())),
                bank: Bank::default(),
            },
            inputs: inputs
                .iter()
                .flat_map(|it| *it)
                .map(|&it| Input::from(it))
                .collect(),
            results: results.iter().flat_map(|it| *it).copied().collect(),
            is_volatile: false,
            line,
        }
    }

    pub(super) fn copy(to: VReg, from: Operand, line: SourceLine) -> Inst {
        Inst {
            line,
            ..Inst::new(MachineOp::Copy.into(), &[from], &[to])
        }
    }

    pub(super) fn input_tuples(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        self.kind.inputs.ranges(self.inputs.len())
    }

    pub(super) fn result_tuples(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        self.kind.results.ranges(self.results.len())
    }
}

impl MachineOp {
    pub fn memory(self) -> Option<Memory> {
        use MachineOp::*;
        match self {
            ScalarLoad { memory, .. } | Buffer { memory, .. } | Local { memory, .. } => {
                Some(memory)
            }
            _ => None,
        }
    }
}

impl Kind for Machine {
    type Frame = Frame;
    type LiveIn = LiveIn;
    type Condition = Test;
    type Memory = AliasClass;

    fn has_effect(self) -> bool {
        use MachineOp::*;
        match self.op {
            Buffer { writes, .. } | Local { writes, .. } => writes,
            Ordered(..) | SetSubnormals(_) | Opaque(_) | Label(_) | Branch(..) | Spill(_)
            | Rename(..) => true,
            _ => false,
        }
    }

    fn memories(self, _: &Frame) -> SmallVec<[AliasClass; 4]> {
        match self.op.memory() {
            Some(memory) => memory.alias_classes(),
            None if self.has_effect() => Memory::all_alias_classes(),
            None => SmallVec::new(),
        }
    }

    /// The encoder checks the rest.
    fn check(inst: &Inst, frame: &Frame) -> Result<(), String> {
        let bank = |it: &Input| it.operand.vreg().map(|it| frame.banks[it]);
        let is_mixed = |tuple: Range<usize>| {
            inst.inputs[tuple]
                .windows(2)
                .any(|it| bank(&it[0]) != bank(&it[1]))
        };
        require(
            !inst.input_tuples().any(is_mixed),
            "has a tuple in several banks",
        )
    }
}

pub(super) fn mobility(inst: &Inst, _: &Frame) -> Mobility {
    let (reuse, may_hoist) = match inst.kind.op {
        op if op.memory().is_some() => (Reuse::Never, false),
        MachineOp::Copy if inst.results.len() == 1 => (Reuse::InBlock, true),
        MachineOp::Compare(_) if has_constant(inst) => (Reuse::Nearby, false),
        _ => (Reuse::WhereDominant, true),
    };
    Mobility { reuse, may_hoist }
}

impl Display for Machine {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        use MachineOp::*;
        match self.op {
            Copy => f.write_str("copy"),
            Scalar(op) | Vector(op) => f.write_str(op.mnemonic()),
            Compare(it) => f.write_str(it.vector_op().mnemonic()),
            Chain { subtracts } => f.write_str(if subtracts { "sub" } else { "add" }),
            Select(it) => write!(f, "select[{}]", Test::Scalar(it)),
            ScalarLoad { op, offset, .. } => write!(f, "{}[+{offset}]", op.mnemonic()),
            Buffer {
                op, mode, offset, ..
            } => write!(f, "{}[{mode:?}, +{offset}]", op.mnemonic()),
            Local { op, offsets, .. } => write!(f, "{}{offsets:?}", op.mnemonic()),
            Ordered(op, immediate) => write!(f, "{}[{immediate}]", op.mnemonic()),
            Label(label) => write!(f, "{label}:"),
            Branch(Jump::Scalar(it), label) => write!(f, "branch[{}, {label}]", Test::Scalar(it)),
            Branch(jump, label) => write!(f, "branch[{jump:?}, {label}]"),
            other => write!(f, "{other:?}"),
        }
    }
}

impl Display for Test {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Test::Scalar(it) => f.write_str(it.scalar_op().unwrap_or(it.vector_op()).mnemonic()),
            Test::Lanes(holds) => f.write_str(if *holds { "lanes" } else { "other_lanes" }),
        }
    }
}

impl Display for Frame {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.info.fmt(f)
    }
}
