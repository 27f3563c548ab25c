//! A write takes its index from channel x of one register, and its data from fixed channels of
//! another. Values are computed right there where they can be, and are copied there otherwise.

use std::mem;

use crate::back::ir::{Input, Inst, InstKind, KernelIr, Operand, VReg, channels_in};
use crate::isa::generated::terascale::Opcode;

/// A value computed more steps than this before its write would keep the other channels idle.
const MAX_DISTANCE: usize = 64;

/// Where a value must be.
#[derive(Clone, Copy)]
pub(super) struct ChannelConstraint {
    /// Values with the same number share a register.
    pub tuple: usize,
    pub channel: u8,
    /// The channels of the whole bundle, a bit for each.
    pub channels: u8,
}

struct ConstraintBuilder {
    constraints: Vec<Option<ChannelConstraint>>,
    /// The block and the place of the step that gives each value.
    defs: Vec<Option<(usize, usize)>>,
    tuples: usize,
    block: usize,
    insts: Vec<Inst>,
}

/// Returns the tie of each value. There are fewer bundles than values.
pub(super) fn constrain_writes(kernel: &mut KernelIr) -> Vec<Option<ChannelConstraint>> {
    let mut builder = ConstraintBuilder {
        constraints: vec![None; kernel.vreg_count],
        defs: vec![None; kernel.vreg_count],
        tuples: 0,
        block: 0,
        insts: Vec::new(),
    };
    for block in &mut kernel.blocks {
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
            for result in &inst.results {
                builder.defs[result.index()] = Some((builder.block, builder.insts.len()));
            }
            builder.insts.push(inst);
        }
        block.insts = mem::take(&mut builder.insts);
        builder.block += 1;
    }
    kernel.vreg_count = builder.constraints.len();
    builder.constraints
}

impl ConstraintBuilder {
    fn tuple(&mut self, inputs: &mut [Input], channels: u8) {
        let vregs: Vec<_> = inputs.iter().map(|it| it.operand.vreg()).collect();
        // A fetch puts all its results in one register, so it must fill the bundle exactly.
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
            self.constraints[vreg.index()] = Some(ChannelConstraint {
                tuple: self.tuples,
                channel,
                channels,
            });
        }
        self.tuples += usize::from(!inputs.is_empty());
    }

    fn unconstrained_def(&self, vreg: VReg) -> Option<&Inst> {
        let (block, position) = self.defs[vreg.index()]?;
        let is_near = block == self.block && self.insts.len() - position <= MAX_DISTANCE;
        (is_near && self.constraints[vreg.index()].is_none()).then(|| &self.insts[position])
    }

    fn copy(&mut self, value: Operand) -> VReg {
        let copy = VReg(self.constraints.len() as u32);
        self.constraints.push(None);
        self.defs.push(None);
        let inst = Inst::new(InstKind::Alu(Opcode::Mov), &[value], &[copy]);
        self.insts.push(inst);
        copy
    }
}
