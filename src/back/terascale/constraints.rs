//! Register constraints. A write takes its index from channel x of one register, and its data from
//! fixed channels of another. An export or a texture fetch takes its inputs from any channels of one
//! register. This pass constrains values to be computed there, or else inserts copies.

use std::mem;

use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::SmallVec;

use super::chip::ChipInfo;
use crate::back::ir::{Block, Input, Operand, VReg};
use crate::back::terascale::ir::graphics::GraphicsOp;
use crate::back::terascale::ir::{Inst, InstKind, KernelIr, channels_in};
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

/// Values with the same home are sure to share a register.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Home {
    LiveIn(u8),
    /// The first result of a fetch.
    Fetched(VReg),
    Tuple(usize),
}

/// The `SRC_SEL` by which an export or a texture fetch gets a constant without a register.
pub(super) fn constant_select(operation: GraphicsOp, operand: Operand) -> Option<u32> {
    let takes_integers = matches!(
        operation,
        GraphicsOp::Texture(it) if matches!(it.opcode, Opcode::Ld | Opcode::GetTextureResinfo)
    );
    match operand.constant()? {
        0 => Some(4),
        bits => (bits == 1f32.to_bits() && !takes_integers).then_some(5),
    }
}

struct ConstraintBuilder {
    /// R600 reads scratch memory as it writes it: by whole registers, with the index in channel x.
    reads_like_writes: bool,
    homes: SecondaryMap<VReg, Option<Home>>,
    vreg_count: usize,
    constraints: Constraints,
    /// The block and the position of the instruction that defines each value.
    defs: SecondaryMap<VReg, Option<(Block, usize)>>,
    tuples: usize,
    block: Block,
    insts: Vec<Inst>,
}

/// There are fewer tuples than virtual registers.
pub(super) fn constrain(chip: &ChipInfo, kernel: &mut KernelIr) -> Constraints {
    let mut builder = ConstraintBuilder {
        reads_like_writes: !chip.has(Opcode::MemRdScratch),
        homes: SecondaryMap::new(),
        vreg_count: kernel.vreg_count,
        constraints: SecondaryMap::with_capacity(kernel.vreg_count),
        defs: SecondaryMap::with_capacity(kernel.vreg_count),
        tuples: 0,
        block: Block::ENTRY,
        insts: Vec::new(),
    };
    for &(vreg, preg) in &kernel.live_ins {
        builder.homes[vreg] = Some(Home::LiveIn(preg.register));
    }
    for (id, block) in &mut kernel.blocks {
        builder.block = id;
        for mut inst in mem::take(&mut block.insts) {
            let written = match inst.kind {
                InstKind::Write { channels, .. } => Some((true, channels)),
                InstKind::WriteScratch(words) => Some((words.element.is_none(), words.channels)),
                InstKind::ReadScratch(words) if builder.reads_like_writes => {
                    Some((words.element.is_none(), 0))
                }
                InstKind::Graphics(GraphicsOp::Stream { .. }, channels) => Some((false, channels)),
                InstKind::Graphics(operation, channels) => {
                    builder.gather_inputs(operation, channels, &mut inst.inputs);
                    None
                }
                _ => None,
            };
            if let Some((has_index, channels)) = written {
                let (index, data) = inst.inputs.split_at_mut(has_index.into());
                builder.tuple(index, 1);
                builder.tuple(data, channels);
            }
            for &result in &inst.results {
                builder.defs[result] = Some((builder.block, builder.insts.len()));
                if inst.kind.is_fetch() {
                    builder.homes[result] = Some(Home::Fetched(inst.results[0]));
                }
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
        // A fetch puts all its results in one register, so they must all be in this tuple.
        let is_within = |inst: &Inst| inst.results.iter().all(|&it| vregs.contains(&Some(it)));
        let fills_it = |inst: &Inst| inst.results.iter().map(|&it| Some(it)).eq(vregs.clone());
        for (input, channel) in inputs.iter_mut().zip(channels_in(channels)) {
            let can_constrain = |&vreg: &VReg| {
                self.unconstrained_def(vreg)
                    .is_some_and(|inst| match inst.kind {
                        InstKind::Double(_) => false,
                        InstKind::ReadScratch(_) if self.reads_like_writes => false,
                        InstKind::Graphics(GraphicsOp::Vector(Opcode::Dot4), _) => true,
                        InstKind::Graphics(GraphicsOp::Vector(_), slots) => {
                            let mut results = inst.results.iter().zip(channels_in(slots));
                            results.any(|it| it == (&vreg, channel))
                        }
                        InstKind::Graphics(..) => is_within(inst),
                        kind => !kind.is_fetch() || fills_it(inst),
                    })
            };
            let vreg = input.operand.vreg().filter(can_constrain);
            let vreg = vreg.unwrap_or_else(|| self.copy(input.operand));
            input.operand = Operand::VReg(vreg);
            self.homes[vreg] = Some(Home::Tuple(self.tuples));
            self.constraints[vreg] = Some(ChannelConstraint {
                tuple: self.tuples,
                channel,
                channels,
            });
        }
        self.tuples += usize::from(!inputs.is_empty());
    }

    fn gather_inputs(&mut self, operation: GraphicsOp, channels: u8, inputs: &mut [Input]) {
        let needs_register = |it| constant_select(operation, it).is_none();
        match operation {
            GraphicsOp::Texture(_) => self.gather(inputs, 0xf, needs_register),
            GraphicsOp::Export { .. } => self.gather(inputs, channels, needs_register),
            // With each source in one register, the slots never compete for read ports.
            GraphicsOp::Vector(_) => (inputs.chunks_mut(4))
                .for_each(|source| self.gather(source, 0xf, |it| it.vreg().is_some())),
            _ => {}
        }
    }

    /// Brings the `chosen` inputs into one register, unless they are in one already. Each then takes
    /// its own of the `channels`, which spreads their definitions over the slots.
    fn gather(&mut self, inputs: &mut [Input], channels: u8, chosen: impl Fn(Operand) -> bool) {
        let (mut distinct, mut mask) = (SmallVec::<[Operand; 4]>::new(), 0);
        for (input, channel) in inputs.iter().zip(channels_in(channels)) {
            if chosen(input.operand) && !distinct.contains(&input.operand) {
                distinct.push(input.operand);
                mask |= 1 << channel;
            }
        }
        let home = |it: &Operand| self.homes[it.vreg()?];
        let first = distinct.first().and_then(home);
        if matches!(distinct[..], [Operand::VReg(_)])
            || distinct
                .iter()
                .all(|it| first.is_some() && home(it) == first)
        {
            return;
        }
        let mut members = SmallVec::<[Input; 4]>::from_iter(distinct.iter().map(|&it| it.into()));
        self.tuple(&mut members, mask);
        for input in inputs {
            if let Some(place) = distinct.iter().position(|&it| it == input.operand) {
                input.operand = members[place].operand;
            }
        }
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
