//! A group's side effects on the index registers, the predicate and the active mask. Only later
//! groups see them.

use super::ClauseLowering;
use crate::engine::simulator::terascale::arithmetic::COPY;
use crate::engine::simulator::terascale::rows::LaneRow;
use crate::engine::simulator::terascale::step::{AluAction, Deactivation};
use crate::engine::simulator::terascale::unsupported::{GRAPHICS, not_simulated};
use crate::isa::generated::terascale::{Opcode, OpcodeRole, WordField};
use crate::isa::terascale::group::{Group, Member};
use crate::runtime::{Fault, ShaderStage};

impl ClauseLowering<'_> {
    pub(super) fn effects(&mut self, group: &Group) -> Result<(), Fault> {
        let mut decider = None;
        for member in &group.members {
            self.begin_instruction(member);
            let (instruction, slot) = (&member.instruction, usize::from(member.slot));
            match (instruction.opcode(), self.forwarded[slot]) {
                (_, Some(result)) if instruction.role() == OpcodeRole::Address => {
                    self.forwarded[slot] = None;
                    self.load_index(member, result)?;
                }
                (_, Some(result)) if instruction.role() == OpcodeRole::Kill => {
                    self.emit(AluAction::Kill(result));
                }
                (Opcode::SetCfIdx0, _) => self.set_index(0)?,
                (Opcode::SetCfIdx1, _) => self.set_index(1)?,
                (Opcode::GroupSeqEnd, _) => self.emit(AluAction::EndSequence),
                (_, Some(result))
                    if instruction.role() == OpcodeRole::Predicate
                        && (instruction.is_set(WordField::UpdatePred)
                            || instruction.is_set(WordField::UpdateExecMask)) =>
                {
                    decider = Some((member, result));
                }
                _ => {}
            }
        }
        if let Some((member, result)) = decider {
            self.decide(member, result)?;
        }
        let waits = |member: &&Member| {
            let opcode = member.instruction.opcode();
            matches!(opcode, Opcode::GroupBarrier | Opcode::GroupSeqBegin)
        };
        if let Some(member) = group.members.iter().find(waits) {
            self.begin_instruction(member);
            self.emit(AluAction::Barrier);
        }
        Ok(())
    }

    fn load_index(&mut self, member: &Member, value: LaneRow) -> Result<(), Fault> {
        match member.instruction.get(WordField::MovaDst) {
            0 => {
                // Each slot loads its own channel, if there is one, and the trans slot loads x.
                let channel = member.slot % self.setup.limits.address_channels;
                let row = LaneRow::ADDRESS.plus(channel.into());
                self.compute_into(row, COPY, [value; 3], false);
                self.defined.push(row);
                if channel == 0 {
                    self.may_index_registers = !self.setup.chip().data().needs_mova_gpr
                        || member.instruction.opcode() == Opcode::MovaGprInt;
                }
            }
            target @ (2 | 3) => self.emit(AluAction::SetIndex(target as usize - 2, value)),
            _ => return Err(Fault::NotSimulated("this target of MOVA_INT".into())),
        }
        Ok(())
    }

    fn set_index(&mut self, number: usize) -> Result<(), Fault> {
        self.address(0)?;
        self.emit(AluAction::SetIndex(number, LaneRow::ADDRESS));
        Ok(())
    }

    fn decide(&mut self, member: &Member, result: LaneRow) -> Result<(), Fault> {
        self.begin_instruction(member);
        if member.instruction.is_set(WordField::UpdateExecMask) {
            let how = match member.instruction.get(WordField::ExecuteMaskOp) {
                0 => Deactivation::Branch,
                1 => Deactivation::Break,
                2 => Deactivation::Continue,
                _ if self.setup.stage() == Some(ShaderStage::Pixel) => {
                    self.emit(AluAction::Kill(result));
                    Deactivation::Branch
                }
                _ => return Err(not_simulated("the mask operation KILL", GRAPHICS)),
            };
            self.emit(AluAction::Deactivate(result, how));
        }
        if member.instruction.is_set(WordField::UpdatePred) {
            self.emit(AluAction::SetPredicate(result));
        }
        Ok(())
    }

    /// Whether the group only compares one value with 0, as most branch conditions do. The value
    /// can then serve as the condition directly.
    pub(super) fn only_tests_for_zero(&self, group: &Group, comparand: LaneRow) -> bool {
        let [Member { instruction, .. }] = &group.members[..] else {
            return false;
        };
        instruction.opcode() == Opcode::PredSeteInt
            && instruction.destination().is_none()
            && self.pool.constants.get(&0) == Some(&comparand)
    }
}
