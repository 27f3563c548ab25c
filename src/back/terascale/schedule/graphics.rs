//! Schedules and encodes a shader's texture fetches and exports, and the ALU instructions that span
//! the vector slots.

use smallvec::SmallVec;

use super::memory::{NO_CHANNELS, with_named};
use super::scratch::WHOLE_REGISTERS;
use super::{BlockScheduler, ScheduledItem, machine_operand};
use crate::back::ir::error::CodegenError;
use crate::back::ir::{Input, VReg};
use crate::back::terascale::bundle::{Bundle, MachineInst, MachineOperand};
use crate::back::terascale::constraints::constant_select;
use crate::back::terascale::ir::graphics::{GraphicsOp, TextureFetch};
use crate::back::terascale::ir::{Inst, InstKind, PReg, channels_in};
use crate::back::terascale::regalloc::CHANNELS;
use crate::isa::generated::terascale::{Opcode, Slots, WordField};
use crate::isa::terascale::instruction::Instruction;

/// With fewer ready ALU instructions than this, a shader's ready fetches go first.
const WORTH_A_BUNDLE: usize = 3;

impl BlockScheduler<'_, '_> {
    /// Whether a shader should fetch now, since what the fetches make ready will help to fill bundles.
    pub(super) fn fetches_first(&self) -> bool {
        let mut ready = self.window.others.iter().map(|&it| self.insts[it].kind);
        let first = ready.find(|it| it.is_fetch());
        let is_in_clause = matches!(self.items.last(), Some(ScheduledItem::Bundle(_)));
        matches!(first, Some(InstKind::Graphics(..)))
            && self.begun.is_none()
            && (!is_in_clause || self.window.alu.len() < WORTH_A_BUNDLE)
            && self.regs.taken.len() + 4 <= self.pressure_limit()
            && u32::from(self.regs.taken.first_without(0xf)) < self.register_end(false)
    }

    /// The register and the `SRC_SEL` for an instruction's inputs, which are those of `channels`.
    fn swizzle(&self, inst: &Inst, operation: GraphicsOp, channels: u8) -> (u8, u32) {
        let (mut register, mut selects) = (0, NO_CHANNELS);
        for (input, channel) in inst.inputs.iter().zip(channels_in(channels)) {
            let select = constant_select(operation, input.operand).unwrap_or_else(|| {
                let vreg = input.operand.vreg();
                let preg = self
                    .regs
                    .preg(vreg.expect("constraints put it in a register"));
                register = preg.register;
                preg.channel.into()
            });
            selects ^= (7 ^ select) << (3 * channel);
        }
        (register, selects)
    }

    /// The caller sets the destination.
    pub(super) fn texture_fetch(&self, inst: &Inst, fetch: TextureFetch) -> Instruction {
        let (register, selects) = self.swizzle(inst, GraphicsOp::Texture(fetch), 0xf);
        let [x, y, z] = fetch.offsets.map(|it| it.cast_unsigned() % 32);
        (self.scheduler.chip.blank(fetch.opcode))
            .with(WordField::SrcGpr, register)
            .with(WordField::SrcSel, selects)
            .with(WordField::Resource, fetch.resource)
            .with(WordField::Sampler, fetch.sampler)
            .with(WordField::Normalized, fetch.normalized)
            .with(WordField::OffsetX, x)
            .with(WordField::OffsetY, y)
            .with(WordField::OffsetZ, z)
    }

    /// As LLVM's back end reads a constant buffer. The caller sets the destination.
    pub(super) fn uniform_fetch(&self, buffer: u8, index: PReg) -> Instruction {
        let fetch = self.buffer_read(buffer.into(), index, 0, 16);
        let fetch = with_named(fetch, WordField::Format, "FMT_32_32_32_32_FLOAT");
        with_named(fetch, WordField::NumFormat, "SCALED")
            .with(WordField::Signed, true)
            .with(WordField::SrfMode, true)
    }

    /// An export, or a write to a stream-out buffer.
    pub(super) fn export(&self, inst: &Inst, operation: GraphicsOp, channels: u8) -> Instruction {
        use Opcode::*;
        let chip = self.scheduler.chip;
        let (register, selects) = self.swizzle(inst, operation, channels);
        let export = match operation {
            GraphicsOp::Export { kind, slot } => (chip.blank(Export))
                .with(WordField::Type, kind)
                .with(WordField::ArrayBase, slot)
                .with(WordField::SrcSel, selects)
                .with(WordField::ElemSize, WHOLE_REGISTERS),
            GraphicsOp::Stream { buffer, first } => {
                let opcodes = match chip.has(MemStream0) {
                    true => [MemStream0, MemStream1, MemStream2, MemStream3],
                    false => [
                        MemStream0Buf0,
                        MemStream0Buf1,
                        MemStream0Buf2,
                        MemStream0Buf3,
                    ],
                };
                let write = chip.blank(opcodes[usize::from(buffer)]);
                (write.with(WordField::ArrayBase, first))
                    .with(
                        WordField::ArraySize,
                        write.place(WordField::ArraySize).max(),
                    )
                    .with(WordField::CompMask, channels)
            }
            _ => unreachable!("the others are fetches or ALU instructions"),
        };
        export.with(WordField::RwGpr, register)
    }

    /// Places an instruction that has a result in each slot of the mask `slots`. Unless it
    /// `is_forced`, it does not raise the register count.
    pub(super) fn try_vector(
        &mut self,
        bundle: &mut Bundle,
        inst: &Inst,
        (opcode, slots): (Opcode, u8),
        is_forced: bool,
    ) -> Result<bool, CodegenError> {
        let needed = self.regs.taken.len() + inst.results.len() as u32;
        if !is_forced && needed > self.pressure_limit()
            || self
                .with_vector(bundle, inst, (opcode, slots), &[])
                .is_none()
        {
            return Ok(false);
        }
        inst.uses().for_each(|vreg| self.regs.read(vreg));
        let results = || inst.results.iter().copied().zip(channels_in(slots));
        let end = self.register_end(is_forced);
        let fits = |(it, slot)| u32::from(self.slot_preg(opcode, it, slot).register) < end;
        if !results().all(fits) {
            inst.uses().for_each(|vreg| self.regs.unread(vreg));
            return Ok(false);
        }
        let mut pregs = SmallVec::<[PReg; 4]>::new();
        for (result, slot) in results() {
            let preg = self.slot_preg(opcode, result, slot);
            self.regs.assign(result, preg)?;
            pregs.push(preg);
        }
        let filled = self.with_vector(bundle, inst, (opcode, slots), &pregs);
        *bundle = filled.expect("results take no ports");
        Ok(true)
    }

    /// The register for the result of a slot. Each slot of `DOT4` has the same result.
    fn slot_preg(&self, opcode: Opcode, result: VReg, slot: u8) -> PReg {
        let (regs, suits) = (&*self.regs, |it: &PReg| {
            opcode == Opcode::Dot4 || it.channel == slot
        });
        let hint = regs
            .hint(result)
            .filter(|it| suits(it) && !regs.taken.contains(*it));
        let free = CHANNELS.map(|it| regs.taken.first_free(it)).into_iter();
        let lowest = free.filter(suits).min_by_key(|it| it.register);
        (regs.required_preg(result).or(hint).or(lowest)).expect("each slot has a channel")
    }

    fn with_vector(
        &self,
        bundle: &Bundle,
        inst: &Inst,
        (opcode, slots): (Opcode, u8),
        pregs: &[PReg],
    ) -> Option<Bundle> {
        let (chip, mut bundle) = (self.scheduler.chip, bundle.clone());
        let slots = if chip.slots(opcode) == Slots::Four {
            0xf
        } else {
            slots
        };
        let fits = channels_in(slots).all(|slot| {
            let inputs = inst.inputs.iter().skip(slot.into()).step_by(4);
            let source = |it: &Input| {
                (
                    machine_operand(self.regs, it.operand),
                    it.negate,
                    it.absolute,
                )
            };
            let result = pregs.iter().find(|it| it.channel == slot);
            let part = MachineInst {
                opcode,
                result: result.copied().map(MachineOperand::Register),
                sources: inputs.map(source).collect(),
                line: inst.line,
            };
            bundle.try_add_part(chip, &part, slot)
        });
        fits.then_some(bundle)
    }
}
