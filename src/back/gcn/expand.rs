//! Expands instructions with allocated registers into the chip's own.

use cranelift_entity::EntityRef;
use smallvec::{SmallVec, smallvec};

use super::access::Space;
use super::chip::{ChipInfo, inline_pair, inline_word};
use super::emit::Reference;
use super::frame::FrameLayout;
use super::machine::{BufferMode, Inst, Jump, MachineIr, MachineOp};
use super::opaque::{OpaqueBody, filled};
use super::regalloc::Allocation;
use super::registers::{Bank, PReg};
use crate::back::ir::error::CodegenError;
use crate::back::ir::{Operand as IrOperand, SourceLine, VReg};
use crate::isa::Assembler;
use crate::isa::gcn::form::NumberType;
use crate::isa::gcn::{Instruction, Modifier, Operand, Special};
use crate::isa::generated::gcn_forms::Op::{self, *};
use crate::isa::generated::gcn_hazards::MODE_REGISTER;
use crate::isa::generated::gcn_names::{
    EXPORT_COUNT, HARDWARE_FIRST_BIT, HARDWARE_LAST_BIT, LGKM_COUNT, VM_COUNT,
};
use crate::isa::generated::gcn_state::MODE_SINGLE_SUBNORMALS;

pub(super) type Operands = SmallVec<[Operand; 5]>;
pub(super) const VCC: Operand = Operand::Special(Special::Vcc);
pub(super) const EXEC: Operand = Operand::Special(Special::Exec);

/// An instruction that is not encoded yet. A branch's `Reference::Block` is the number of a label.
#[derive(Clone)]
pub(super) struct Unencoded {
    pub op: Op,
    pub operands: Operands,
    pub modifiers: SmallVec<[(Modifier, u32); 3]>,
    pub reference: Option<Reference>,
}

#[derive(Clone)]
pub(super) enum Item {
    Label(usize),
    Inst(Unencoded),
    /// Inline assembly.
    Inline(Instruction),
}

pub(super) struct Expander<'a> {
    pub chip: ChipInfo,
    pub function: &'a MachineIr,
    pub allocation: &'a Allocation,
    pub frame: FrameLayout,
    items: Vec<(Item, SourceLine)>,
    line: SourceLine,
    /// Whether a scalar load may still be reading memory that the kernel writes.
    is_reading: bool,
    uses_local_memory: bool,
}

pub(super) fn constant(bits: u32) -> Operand {
    inline_word(bits).unwrap_or(Operand::Literal(bits))
}

fn is_vector(operand: Operand) -> bool {
    matches!(operand, Operand::Vector { .. })
}

pub(super) fn expand(
    chip: ChipInfo,
    function: &MachineIr,
    allocation: &Allocation,
    frame: FrameLayout,
) -> Result<Vec<(Item, SourceLine)>, CodegenError> {
    let insts = || function.blocks.values().flat_map(|it| &it.insts);
    let mut this = Expander {
        chip,
        function,
        allocation,
        frame,
        items: Vec::with_capacity(function.vreg_count),
        line: insts()
            .map(|it| it.line)
            .find(|it| it.0 != 0)
            .unwrap_or_default(),
        is_reading: false,
        uses_local_memory: insts().any(|it| matches!(it.kind.op, MachineOp::Local { .. })),
    };
    this.prologue();
    this.open_local_memory();
    for inst in insts() {
        this.line = if inst.line.0 == 0 {
            this.line
        } else {
            inst.line
        };
        this.expand(inst)?;
    }
    Ok(this.items)
}

impl Expander<'_> {
    pub fn push(&mut self, op: Op, operands: &[Operand]) -> &mut Unencoded {
        let inst = Unencoded {
            op,
            operands: operands.into(),
            modifiers: SmallVec::new(),
            reference: None,
        };
        self.items.push((Item::Inst(inst), self.line));
        match self.items.last_mut() {
            Some((Item::Inst(inst), _)) => inst,
            _ => unreachable!("it was just added"),
        }
    }

    /// `m0` bounds the addresses in local memory.
    fn open_local_memory(&mut self) {
        if self.uses_local_memory {
            self.push(
                SMovB32,
                &[Operand::Special(Special::M0), constant(u32::MAX)],
            );
        }
    }

    pub fn register(&self, vreg: VReg) -> PReg {
        self.allocation.registers[vreg].expect("each value that is left has a register")
    }

    fn operand(&self, words: &[IrOperand], is_float: bool) -> Operand {
        match *words {
            [IrOperand::VReg(first), ..] => self.register(first).operand(words.len()),
            [IrOperand::Constant(bits)] => constant(bits),
            [IrOperand::Constant(low), IrOperand::Constant(high)] => {
                inline_pair([low, high], is_float).expect("selection leaves no other")
            }
            _ => unreachable!("GCN has no other operands"),
        }
    }

    fn expand(&mut self, inst: &Inst) -> Result<(), CodegenError> {
        let words: SmallVec<[_; 8]> = inst.inputs.iter().map(|it| it.operand).collect();
        let floats = match inst.kind.op {
            MachineOp::Vector(op) => Some(op),
            MachineOp::Compare(it) => Some(it.vector_op()),
            _ => None,
        };
        let is_float = |index| {
            floats
                .and_then(|it| it.source_types().nth(index))
                .is_some_and(|it| it.number == NumberType::Float)
        };
        let inputs: Operands = inst
            .input_tuples()
            .enumerate()
            .map(|(index, it)| self.operand(&words[it.clone()], it.len() > 1 && is_float(index)))
            .collect();
        let results: Operands = inst
            .result_tuples()
            .map(|it| self.register(inst.results[it.start]).operand(it.len()))
            .collect();
        let all: Operands = results.iter().chain(&inputs).copied().collect();
        self.finish_reads(inst);
        match inst.kind.op {
            MachineOp::Copy => (inst.results.iter().zip(inputs))
                .for_each(|(&to, from)| self.copy(self.register(to), from)),
            MachineOp::Scalar(op) => _ = self.push(op, &all),
            MachineOp::Vector(op) => self.vector(op, inst, all),
            MachineOp::Compare(comparison) => {
                let mut operands = all;
                // Only the form that writes `vcc` has a literal, but the result's register is free until then.
                if matches!(operands[1], Operand::Literal(_)) && operands[0] != VCC {
                    let low = self.register(inst.results[0]).operand(1);
                    self.push(SMovB32, &[low, std::mem::replace(&mut operands[1], low)]);
                }
                self.push(comparison.vector_op(), &operands).modifiers = source_modifiers(inst);
            }
            MachineOp::Chain { subtracts } => self.chain(subtracts, &results, &inputs),
            MachineOp::Select(comparison) => {
                self.push(
                    comparison
                        .scalar_op()
                        .expect("it was selected for the scalar unit"),
                    &inputs[..2],
                );
                self.push(
                    if inst.results.len() == 2 {
                        SCselectB64
                    } else {
                        SCselectB32
                    },
                    &[results[0], inputs[2], inputs[3]],
                );
            }
            MachineOp::ScalarLoad { op, offset, memory } => {
                let own = u8::try_from(offset / 4).map_or(Operand::Literal(offset / 4), |it| {
                    Operand::Immediate(it.into())
                });
                self.push(
                    op,
                    &[results[0], inputs[0], inputs.get(1).copied().unwrap_or(own)],
                );
                self.is_reading |= memory.classes != 0;
            }
            MachineOp::Buffer {
                op,
                mode,
                offset,
                memory,
                writes,
            } => {
                let address = if mode == BufferMode::Offset {
                    Operand::Off
                } else {
                    all[all.len() - 3]
                };
                let data = if writes { inputs[0] } else { results[0] };
                let is_coherent = if writes {
                    !results.is_empty()
                } else {
                    memory.is_coherent
                };
                self.push(op, &[data, address, all[all.len() - 2], all[all.len() - 1]])
                    .modifiers = smallvec![
                    (Modifier::Offset, offset.into()),
                    (Modifier::Glc, is_coherent.into()),
                    (
                        if mode == BufferMode::Addr64 {
                            Modifier::Addr64
                        } else {
                            Modifier::Offen
                        },
                        (mode != BufferMode::Offset).into()
                    ),
                ];
            }
            MachineOp::Local {
                op,
                offsets: [first, second],
                ..
            } => {
                self.push(op, &all).modifiers = match second {
                    0 => smallvec![(Modifier::Offset, first.into())],
                    _ => smallvec![
                        (Modifier::Offset0, first.into()),
                        (Modifier::Offset1, second.into())
                    ],
                };
            }
            MachineOp::Ordered(op, immediate) => {
                _ = self.push(
                    op,
                    &[Operand::Immediate(immediate)][..op.source_types().count()],
                )
            }
            MachineOp::SetSubnormals(keeps) => {
                let field = MODE_SINGLE_SUBNORMALS;
                let register = MODE_REGISTER
                    | u32::from(field.0) << HARDWARE_FIRST_BIT.0
                    | u32::from(field.1 - 1) << HARDWARE_LAST_BIT.0;
                self.push(
                    SSetregImm32B32,
                    &[
                        Operand::Immediate(register as u16),
                        Operand::Literal(field.max() * u32::from(keeps)),
                    ],
                );
            }
            MachineOp::FrameSize => {
                _ = self.push(SMovB32, &[results[0], constant(self.frame.bytes)])
            }
            MachineOp::Address(symbol, offset) => {
                let [low, high] = [0, 1].map(|it| self.register(inst.results[it]).operand(1));
                self.push(SGetpcB64, &results);
                self.push(SAddU32, &[low, low, Operand::Literal(0)])
                    .reference = Some(Reference::Low(symbol, offset.into()));
                self.push(SAddcU32, &[high, high, Operand::Literal(0)])
                    .reference = Some(Reference::High(symbol, offset.into()));
            }
            MachineOp::Opaque(index) => self.opaque(index, inst, &inputs)?,
            MachineOp::Label(label) => self.items.push((Item::Label(label.index()), self.line)),
            MachineOp::Branch(jump, label) => {
                let op = self.condition(jump, &inputs);
                self.push(op, &[Operand::Branch(0)]).reference =
                    Some(Reference::Block(label.index()));
            }
            MachineOp::Spill(slot) => self.access_slot(
                words[0].vreg().expect("only registers are spilled"),
                slot,
                true,
            ),
            MachineOp::Reload(slot) => self.access_slot(inst.results[0], slot, false),
            MachineOp::Rename(..) => {}
        }
        Ok(())
    }

    /// Scalar loads are not ordered with vector stores. So they must end before a store, or before their
    /// block does. They mostly have, and then `emit` drops this wait.
    fn finish_reads(&mut self, inst: &Inst) {
        let must_wait = match inst.kind.op {
            MachineOp::Buffer { writes, memory, .. } => writes && memory.space == Space::Global,
            op => matches!(op, MachineOp::Branch(..) | MachineOp::Label(_)),
        };
        if must_wait && std::mem::take(&mut self.is_reading) {
            let others = (VM_COUNT.mask() | EXPORT_COUNT.mask()) & !LGKM_COUNT.mask();
            self.push(SWaitcnt, &[Operand::Immediate(others as u16)]);
        }
    }

    fn copy(&mut self, to: PReg, from: Operand) {
        let op = match (to.bank(), is_vector(from)) {
            (Bank::Vector, _) => VMovB32,
            (Bank::Scalar, true) => VReadfirstlaneB32,
            (Bank::Scalar, false) => SMovB32,
        };
        if to.operand(1) != from {
            self.push(op, &[to.operand(1), from]);
        }
    }

    fn vector(&mut self, mut op: Op, inst: &Inst, mut operands: Operands) {
        let modifiers = source_modifiers(inst);
        if let Some(mask) = op
            .reads_vcc()
            .then(|| operands.pop())
            .flatten()
            .filter(|&it| it != VCC)
        {
            self.push(SMovB64, &[VCC, mask]);
        }
        if op == VMadF32
            && modifiers.is_empty()
            && operands[0] == operands[3]
            && operands[1..3].iter().any(|&it| is_vector(it))
        {
            op = VMacF32;
            operands.pop();
        }
        match modifiers.is_empty() {
            true => self.commuted(op, operands, 1),
            false => self.push(op, &operands).modifiers = modifiers,
        }
    }

    /// The short form needs its second source, which follows the one at `first`, in a vector register.
    fn commuted(&mut self, op: Op, mut operands: Operands, first: usize) {
        let other = op
            .commuted()
            .filter(|_| is_vector(operands[first]) && !is_vector(operands[first + 1]));
        if other.is_some() {
            operands.swap(first, first + 1);
        }
        self.push(other.unwrap_or(op), &operands);
    }

    fn chain(&mut self, subtracts: bool, results: &[Operand], inputs: &[Operand]) {
        for (index, (&result, pair)) in results.iter().zip(inputs.chunks(2)).enumerate() {
            let choose = |ops: [[Op; 2]; 2]| ops[usize::from(subtracts)][index.min(1)];
            if is_vector(result) {
                let operands = [result, VCC, pair[0], pair[1], VCC];
                self.commuted(
                    choose([[VAddI32, VAddcU32], [VSubI32, VSubbU32]]),
                    operands[..4 + index.min(1)].into(),
                    2,
                );
            } else {
                self.push(
                    choose([[SAddU32, SAddcU32], [SSubU32, SSubbU32]]),
                    &[result, pair[0], pair[1]],
                );
            }
        }
    }

    /// Computes the condition of a jump, and returns the branch that tests it.
    fn condition(&mut self, jump: Jump, inputs: &[Operand]) -> Op {
        match jump {
            Jump::Always => SBranch,
            Jump::Active(true) => SCbranchExecnz,
            Jump::Active(false) => SCbranchExecz,
            Jump::Scalar(comparison) => {
                self.push(
                    comparison
                        .scalar_op()
                        .expect("it was selected for the scalar unit"),
                    inputs,
                );
                SCbranchScc1
            }
            Jump::Lanes { any, is_exact } => {
                if !is_exact || inputs[0] != VCC {
                    self.push(SAndB64, &[VCC, EXEC, inputs[0]]);
                }
                if any { SCbranchVccnz } else { SCbranchVccz }
            }
        }
    }

    fn opaque(&mut self, index: u32, inst: &Inst, inputs: &[Operand]) -> Result<(), CodegenError> {
        let opaque = &self.function.frame.info.opaques[index as usize];
        match &opaque.body {
            OpaqueBody::Call { has_grown } => self.call(inputs[0], has_grown.then(|| inputs[1])),
            OpaqueBody::Return => self.epilogue(),
            OpaqueBody::Assembly(pieces) => {
                let results = opaque
                    .result_ranges()
                    .map(|it| (inst.results[it.start], it.len()));
                let inputs = opaque
                    .input_ranges()
                    .filter_map(|it| Some((inst.inputs[it.start].operand.vreg()?, it.len())));
                let names = Vec::from_iter(
                    results
                        .chain(inputs)
                        .map(|(first, words)| self.register(first).name(words)),
                );
                let text = filled(pieces, &names);
                self.assemble(&text)?;
                if !text.trim().is_empty() {
                    self.open_local_memory();
                }
            }
        }
        Ok(())
    }

    fn assemble(&mut self, text: &str) -> Result<(), CodegenError> {
        let refusal = |error: &dyn std::fmt::Display| CodegenError::Assembly(error.to_string());
        let code = Assembler::new(self.chip.chip)
            .verify(false)
            .code(text)
            .map_err(|it| refusal(&it))?;
        let mut rest = &code[..];
        while !rest.is_empty() {
            let instruction =
                Instruction::decode(self.chip.encoding, rest).map_err(|it| refusal(&it))?;
            rest = &rest[instruction.size()..];
            self.items.push((Item::Inline(instruction), self.line));
        }
        Ok(())
    }
}

fn source_modifiers(inst: &Inst) -> SmallVec<[(Modifier, u32); 3]> {
    let (mut negated, mut absolute) = (0, 0);
    for (index, tuple) in inst.input_tuples().enumerate() {
        negated |= u32::from(inst.inputs[tuple.start].negate) << index;
        absolute |= u32::from(inst.inputs[tuple.start].absolute) << index;
    }
    [(Modifier::Neg, negated), (Modifier::Abs, absolute)]
        .into_iter()
        .filter(|it| it.1 != 0)
        .collect()
}
