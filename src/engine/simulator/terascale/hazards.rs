//! Hazards between control-flow instructions. One without the `BARRIER` bit may start while earlier
//! ones of another kind are still running (Evergreen manual, p. 45), so it must not read what they
//! write.

use super::program::control_at;
use super::setup::ChipSetup;
use crate::isa::generated::terascale::{Opcode, OpcodeRole, WordField};
use crate::isa::terascale::group::groups;
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::operand::{RegisterChannel, RegisterUse};
use crate::isa::terascale::program::{CONTROL_SIZE, Clause};
use crate::isa::terascale::tables::Section;
use crate::runtime::Fault;

/// How many earlier instructions are assumed to be still running.
const LOOKBACK: usize = 8;

/// A bit for each register, by channel.
#[derive(Clone, Copy, Default)]
pub(super) struct ChannelSet([u128; 4]);

impl ChannelSet {
    pub(super) fn add(&mut self, used: &RegisterUse) {
        for channel in (0..4).filter(|channel| used.channels >> channel & 1 != 0) {
            for number in used.numbers.clone() {
                self.0[channel] |= 1u128.unbounded_shl(number);
            }
        }
    }

    /// Faults if `by` uses any register of this set.
    pub(super) fn check_unused(&self, by: &ChannelSet) -> Result<(), Fault> {
        let mut shared = (0..).zip(self.0.iter().zip(by.0).map(|(own, other)| own & other));
        let Some((channel, numbers)) = shared.find(|&(_, numbers)| numbers != 0) else {
            return Ok(());
        };
        let register = RegisterChannel {
            number: numbers.trailing_zeros() as u8,
            channel,
            relative: false,
        };
        Err(Fault::UnawaitedResult(register.to_string()))
    }
}

pub(super) fn check(
    setup: &ChipSetup<'_>,
    code: &[u8],
    offset: usize,
    instruction: &Instruction,
) -> Result<(), Fault> {
    let waits = |it: &Instruction| it.is_set(WordField::Barrier) || it.opcode() == Opcode::WaitAck;
    if waits(instruction) {
        return Ok(());
    }
    let [read, _] = uses(setup, code, instruction);
    for earlier in (0..offset).step_by(CONTROL_SIZE).rev().take(LOOKBACK) {
        let Some(earlier) = control_at(setup, code, earlier) else {
            break;
        };
        if earlier.role() != instruction.role() {
            uses(setup, code, &earlier)[1].check_unused(&read)?;
        }
        if waits(&earlier) {
            break;
        }
    }
    Ok(())
}

/// What an instruction and its clause read and write without an index.
fn uses(setup: &ChipSetup<'_>, code: &[u8], instruction: &Instruction) -> [ChannelSet; 2] {
    let mut sets = [ChannelSet::default(); 2];
    let mut add = |used: RegisterUse| sets[usize::from(used.written)].add(&used);
    instruction.register_uses().for_each(&mut add);
    match Clause::named_by(instruction, 0).filter(|it| it.end <= code.len()) {
        Some(clause) if clause.role == OpcodeRole::AluClause => {
            let members = groups(setup.encoding, code, clause.bytes()).flat_map(|it| it.members);
            for alu in members.map(|member| member.instruction) {
                let read = alu.sources().filter_map(|it| Some((it.register()?, false)));
                for (register, written) in read.chain(alu.destination().map(|it| (it, true))) {
                    let number = u32::from(register.number);
                    add(RegisterUse {
                        numbers: number..number + 1,
                        channels: 1 << register.channel,
                        written,
                    });
                }
            }
        }
        Some(clause) => {
            let fetches = code[clause.bytes()].chunks(Section::Fetch.instruction_size());
            let fetches =
                fetches.filter_map(|it| Instruction::decode(setup.encoding, Section::Fetch, it));
            fetches.flat_map(|it| it.register_uses()).for_each(add);
        }
        None => {}
    }
    sets
}
