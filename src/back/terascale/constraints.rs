//! Register constraints. A write takes its index from channel x of one register, and its data from
//! fixed channels of another. This pass constrains values to be computed there, or else inserts
//! copies.

use std::mem;

use cranelift_entity::{EntityRef, SecondaryMap};

use crate::back::ir::{Block, Input, Inst, InstKind, KernelIr, Operand, VReg, channels_in};
use crate::isa::generated::terascale::Opcode;

/// A value defined more instructions than this before its write is copied, since it would keep the
/// register's other channels idle.
const MAX_DISTANCE: usize = 64;

/// Where a value must be allocated.
#[derive(Clone, Copy)]
pub(super) struct ChannelConstraint {
    /// The values of one tuple share a register.
    pub tuple: usize,
    pub channel: u8,
    /// The mask of the whole tuple's channels.
    pub channels: u8,
}

pub(super) type Constraints = SecondaryMap<VReg, Option<ChannelConstraint>>;

struct ConstraintBuilder {
    vreg_count: usize,
    constraints: Constraints,
    /// The block and the position of the instruction that defines each value.
    defs: SecondaryMap<VReg, Option<(Block, usize)>>,
    tuples: usize,
    block: Block,
    insts: Vec<Inst>,
}

/// There are fewer tuples than virtual registers.
pub(super) fn constrain_writes(kernel: &mut KernelIr) -> Constraints {
    let mut builder = ConstraintBuilder {
        vreg_count: kernel.vreg_count,
        constraints: SecondaryMap::with_capacity(kernel.vreg_count),
        defs: SecondaryMap::with_capacity(kernel.vreg_count),
        tuples: 0,
        block: Block::ENTRY,
        insts: Vec::new(),
    };
    for (id, block) in &mut kernel.blocks {
        builder.block = id;
        for mut inst in mem::take(&mut block.insts) {
            let written = match inst.kind {
                InstKind::Write { channels, .. } => Some((true, channels)),
                InstKind::WriteScratch(words) => Some((words.element.is_none(), words.channels)),
                _ => None,
            };
            if let Some((has_index, channels)) = written {
                let (index, data) = inst.inputs.split_at_mut(has_index.into());
                builder.tuple(index, 1);
                builder.tuple(data, channels);
            }
            for &result in &inst.results {
                builder.defs[result] = Some((builder.block, builder.insts.len()));
            }
            builder.insts.push(inst);
        }
        block.insts = mem::take(&mut builder.insts);
    }
    kernel.vreg_count = builder.vreg_count;
    builder.constraints
}

impl ConstraintBuilder {
    fn tuple(&mut self, inputs: &mut [Input], channels: u8) {
        let vregs: Vec<_> = inputs.iter().map(|it| it.operand.vreg()).collect();
        // A fetch puts all its results in one register, so they must be exactly this tuple.
        let fills_it = |inst: &Inst| inst.results.iter().map(|&it| Some(it)).eq(vregs.clone());
        for (input, channel) in inputs.iter_mut().zip(channels_in(channels)) {
            let can_constrain = |&vreg: &VReg| {
                self.unconstrained_def(vreg)
                    .is_some_and(|inst| match inst.kind {
                        InstKind::Double(_) => false,
                        kind => !kind.is_fetch() || fills_it(inst),
                    })
            };
            let vreg = input.operand.vreg().filter(can_constrain);
            let vreg = vreg.unwrap_or_else(|| self.copy(input.operand));
            input.operand = Operand::VReg(vreg);
            self.constraints[vreg] = Some(ChannelConstraint {
                tuple: self.tuples,
                channel,
                channels,
            });
        }
        self.tuples += usize::from(!inputs.is_empty());
    }

    fn unconstrained_def(&self, vreg: VReg) -> Option<&Inst> {
        let (block, position) = self.defs[vreg]?;
        let is_near = block == self.block && self.insts.len() - position <= MAX_DISTANCE;
        (is_near && self.constraints[vreg].is_none()).then(|| &self.insts[position])
    }

    fn copy(&mut self, value: Operand) -> VReg {
        let copy = VReg::new(self.vreg_count);
        self.vreg_count += 1;
        let inst = Inst::new(InstKind::Alu(Opcode::Mov), &[value], &[copy]);
        self.insts.push(inst);
        copy
    }
}
