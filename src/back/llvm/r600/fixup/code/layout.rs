//! Encodes a program in LLVM's layout: the control flow, then the fetch clauses, then the ALU clauses.

use alloc::vec::Vec;

use super::{ControlStep, FixedCode};
use crate::isa::generated::terascale::WordField;
use crate::isa::terascale::group::{Group, SLOT_SIZE};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::program::CONTROL_SIZE;
use crate::isa::terascale::tables::Section;

/// `steps` has an entry for each control-flow instruction of the old program. `None` if an address
/// does not fit its field.
pub(super) fn lay_out(steps: &[Vec<ControlStep>]) -> Option<FixedCode> {
    let (mut places, mut count) = (Vec::with_capacity(steps.len()), 0);
    for replacement in steps {
        places.push(count * CONTROL_SIZE);
        count += replacement.len();
    }
    let mut output = FixedCode::default();
    let control_size = (count * CONTROL_SIZE).next_multiple_of(Section::Fetch.instruction_size());
    output.code.resize(control_size, 0);
    for (index, step) in steps.iter().flatten().enumerate() {
        if let ControlStep::Fetch(control, fetches) = step {
            output.set_control(index, with_address(*control, output.code.len())?);
            output.code.extend(*fetches);
        }
    }
    for (index, step) in steps.iter().flatten().enumerate() {
        let instruction = match step {
            ControlStep::Fetch(..) => continue,
            ControlStep::Plain(instruction) => match instruction.target() {
                Some(old) => with_address(*instruction, *places.get(old / CONTROL_SIZE)?)?,
                None => *instruction,
            },
            ControlStep::Alu(control, groups) => {
                let start = output.code.len();
                groups.iter().for_each(|group| output.add_group(group));
                let slots = (output.code.len() - start) / SLOT_SIZE;
                with_address(*control, start)?.try_with(WordField::Count, slots as u32 - 1)?
            }
        };
        output.set_control(index, instruction);
    }
    Some(output)
}

fn with_address(instruction: Instruction, offset: usize) -> Option<Instruction> {
    instruction.try_with(WordField::Addr, (offset / CONTROL_SIZE).try_into().ok()?)
}

impl FixedCode {
    fn set_control(&mut self, index: usize, instruction: Instruction) {
        let bytes = self.code[index * CONTROL_SIZE..].iter_mut();
        bytes
            .zip(instruction.encode())
            .for_each(|(to, byte)| *to = byte);
    }

    fn add_group(&mut self, group: &Group) {
        for (number, instruction) in (1..).zip(group.each()) {
            let is_last = number == group.members.len();
            self.code
                .extend(instruction.with(WordField::Last, is_last).encode());
        }
        for (old, literal) in (group.instructions.end..).step_by(4).zip(&group.literals) {
            self.literals.push((old, self.code.len()));
            self.code.extend(literal.to_le_bytes());
        }
    }
}
