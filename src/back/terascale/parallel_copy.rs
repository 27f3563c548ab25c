//! Sequentializes the parallel copy on an edge.

use super::bundle::{MachineInst, MachineOperand};
use crate::back::terascale::ir::PReg;
use crate::isa::generated::terascale::Opcode;

/// Each pair is a destination and its source. All sources are read as if before any write.
pub(super) fn sequentialize(mut copies: Vec<(PReg, MachineOperand)>) -> Vec<MachineInst> {
    let mut sequence = Vec::new();
    let mut emit = |opcode, to, sources: &[MachineOperand]| {
        sequence.push(MachineInst::new(
            opcode,
            Some(MachineOperand::Register(to)),
            sources,
        ));
    };
    loop {
        copies.retain(|&(to, from)| from != MachineOperand::Register(to));
        let is_read = |word| {
            copies
                .iter()
                .any(|it| it.1 == MachineOperand::Register(word))
        };
        let (blocked, free): (Vec<_>, Vec<_>) = copies.iter().partition(|it| is_read(it.0));
        copies = blocked;
        for &(to, from) in &free {
            emit(Opcode::Mov, to, &[from]);
        }
        if !free.is_empty() {
            continue;
        }
        // Only cycles are left. An XOR swap shortens one, and needs no spare register.
        let Some((to, MachineOperand::Register(from))) = copies.pop() else {
            return sequence;
        };
        let both = [to, from].map(MachineOperand::Register);
        for target in [to, from, to] {
            emit(Opcode::XorInt, target, &both);
        }
        for copy in copies.iter_mut().filter(|it| it.1 == both[0]) {
            copy.1 = both[1];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_fill_four_words_comes_out_right() {
        let word = |channel| PReg {
            register: 0,
            channel,
        };
        for choice in 0..=u8::MAX {
            let wanted = [0, 2, 4, 6].map(|shift| choice >> shift & 3);
            let copies = (0..4).zip(wanted);
            let copies = copies.map(|(to, from)| (word(to), MachineOperand::Register(word(from))));
            let mut values = [0, 1, 2, 3].map(|it| 1u8 << it);
            let channel = |machine_operand: MachineOperand| {
                usize::from(machine_operand.word().unwrap().channel)
            };
            for inst in sequentialize(copies.collect()) {
                let sources = inst.sources.iter().map(|it| values[channel(it.0)]);
                values[channel(inst.result.unwrap())] = sources.fold(0, |all, it| all ^ it);
            }
            assert_eq!(values, wanted.map(|it| 1 << it));
        }
    }
}
