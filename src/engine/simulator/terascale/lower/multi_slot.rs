//! Instructions that take several slots of a group: those on doubles, and those that chain from
//! another slot's result.

use super::graphics::is_graphics;
use super::{ClauseLowering, GroupSources, scale};
use crate::engine::simulator::float::SIGN;
use crate::engine::simulator::terascale::arithmetic::SHIFT_IN_BYTE;
use crate::engine::simulator::terascale::doubles::{DoubleFunction, DoubleStep};
use crate::engine::simulator::terascale::rows::LaneRow;
use crate::engine::simulator::terascale::step::AluAction;
use crate::engine::simulator::terascale::unsupported::invalid;
use crate::isa::generated::terascale::{Opcode, Slots, WordField};
use crate::isa::terascale::group::{Group, Member, SLOT_NAMES, TRANS};
use crate::isa::terascale::instruction::Instruction;
use crate::runtime::Fault;

pub(super) fn spans(instruction: &Instruction) -> bool {
    let opcode = instruction.opcode();
    is_chained(opcode) || is_graphics(opcode) || DoubleFunction::of(opcode).is_some()
}

fn is_chained(opcode: Opcode) -> bool {
    chain_distance(opcode).is_some() || opcode == Opcode::Mbcnt32hiInt
}

/// The distance to the slot whose result an instruction chains from.
fn chain_distance(opcode: Opcode) -> Option<usize> {
    use Opcode::*;
    match opcode {
        Dot | DotIeee | BcntAccumPrevInt | Mbcnt32loAccumPrevInt | SadAccumPrevUint => Some(1),
        AddPrev | MulPrev | MulIeeePrev | MuladdPrev | MuladdIeeePrev => Some(2),
        _ => is_reduction(opcode).then_some(1),
    }
}

/// Whether all four slots get one result.
fn is_reduction(opcode: Opcode) -> bool {
    use Opcode::{Dot4, Dot4Ieee, FltToUint4, Max4};
    matches!(opcode, Dot4 | Dot4Ieee | Max4 | FltToUint4)
}

impl ClauseLowering<'_> {
    /// Computes the chained slots, from w to x, and returns their results.
    pub(super) fn chains(
        &mut self,
        group: &Group,
        sources: &GroupSources,
    ) -> Result<[Option<LaneRow>; 5], Fault> {
        let mut results = [None; 5];
        let is_chained_from = |slot: u8| {
            let chain_distance = |member: &Member| {
                Some(member.slot + chain_distance(member.instruction.opcode())? as u8)
            };
            slot != TRANS
                && group
                    .members
                    .iter()
                    .any(|it| chain_distance(it) == Some(slot))
        };
        for member in group.members.iter().rev() {
            let (opcode, slot) = (member.instruction.opcode(), usize::from(member.slot));
            if !is_chained(opcode) && !is_chained_from(member.slot) {
                continue;
            }
            self.begin_instruction(member);
            let mut rows = sources[slot];
            if let Some(chain_distance) = chain_distance(opcode) {
                rows[opcode.row().sources().len()] = match results.get(slot + chain_distance) {
                    Some(&Some(before)) => before,
                    _ if opcode == Opcode::Max4 => rows[0],
                    // Minus zero changes no sum, and its one bit is shifted out of packed bytes.
                    _ if is_reduction(opcode) => self.constant_row(SIGN),
                    _ => {
                        let (name, slot) = (opcode.row().name(), SLOT_NAMES[slot]);
                        return Err(invalid(format!(
                            "{name} in slot {slot} has no result to go on from"
                        )));
                    }
                };
            }
            if matches!(opcode, Opcode::Mbcnt32hiInt | Opcode::Mbcnt32loAccumPrevInt) {
                rows[2] = LaneRow::LANE;
            }
            results[slot] = Some(if opcode == Opcode::FltToUint4 {
                self.compute(SHIFT_IN_BYTE, &[rows[1], rows[0]])
            } else if spans(&member.instruction) && !is_chained(opcode) {
                return Err(invalid("another slot goes on from half of a double"));
            } else {
                self.compute(self.plain_formula(member)?, &rows)
            });
        }
        if group.each().any(|it| is_reduction(it.opcode())) {
            let whole = results[0];
            results[..4].fill(whole);
        }
        Ok(results)
    }

    /// The row with a slot's half of a result, if its instruction is on doubles.
    pub(super) fn double(
        &mut self,
        member: &Member,
        group: &Group,
        sources: &GroupSources,
        ready: &mut [Option<LaneRow>; 5],
    ) -> Option<LaneRow> {
        let (opcode, slot) = (member.instruction.opcode(), usize::from(member.slot));
        let mut function = DoubleFunction::of(opcode)?;
        if ready[slot].is_some() {
            return ready[slot];
        }
        let pair = slot & !1;
        let halves =
            |high: usize, low: usize| [0, 1, 2].map(|n| [sources[high][n], sources[low][n]]);
        let sources = match opcode.row().slots(self.setup.encoding) {
            Slots::Pair => halves(pair, pair + 1),
            Slots::Four if opcode == Opcode::Frexp64 => halves(0, 1),
            Slots::Four => halves(0, 3),
            _ => [[sources[slot][0], sources[slot][1]]; 3],
        };
        if opcode == Opcode::Frexp64 && pair == 0 {
            function = DoubleFunction::EXPONENT;
        }
        // The first slot of a pair has the output modifiers.
        let first = group.members.iter().find(|it| usize::from(it.slot) == pair);
        let first = first.unwrap_or(member);
        let into = [self.temp_row(), self.temp_row()];
        self.emit(AluAction::Double(Box::new(DoubleStep {
            function,
            opcode,
            modes: self.modes,
            sources,
            into,
            scale: scale(first),
            clamps: first.instruction.is_set(WordField::Clamp),
        })));
        if member.slot == TRANS {
            return Some(into[1]);
        } else if group
            .in_slot(pair as u8 + 1)
            .is_some_and(|it| it.opcode() == opcode)
        {
            ready[pair + 1] = Some(into[1]);
        }
        Some(into[slot % 2])
    }
}
