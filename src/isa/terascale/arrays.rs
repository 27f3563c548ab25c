//! Infers which registers make up a program's arrays. Machine code does not say what an index can
//! reach, so this goes by how the program uses each register without one.

use crate::isa::generated::terascale::Opcode;
use crate::isa::terascale::group::{Group, Member};
use crate::isa::terascale::operand::{REGISTER_COUNT, RegisterChannel};
use crate::isa::terascale::program::{Clause, Program};
use crate::isa::terascale::tables::Section;

/// R0 and R1 arrive with a kernel's ids in them, and no array is put there.
pub(crate) const FIRST_ELEMENT: u8 = 2;

/// How a program uses each register without an index: a bit for each, by channel.
#[derive(Default)]
pub(crate) struct DirectUses {
    written: [u128; 4],
    /// Those that something other than a `MOV` reads or writes.
    computed: [u128; 4],
}

impl DirectUses {
    /// The clauses must lie within the code.
    pub fn of(program: &Program, clauses: &[Clause]) -> Self {
        let mut uses = Self::default();
        let of_section = |section| clauses.iter().filter(move |it| it.section() == section);
        for clause in of_section(Section::Alu) {
            let mut previous = Group::default();
            for group in program.groups(clause) {
                for member in &group.members {
                    uses.add(member, &previous);
                }
                previous = group;
            }
        }
        let fetches = of_section(Section::Fetch).flat_map(|it| program.fetches(it));
        let others = fetches.chain(program.control()).filter_map(|(_, it)| it);
        for used in others.flat_map(|it| it.register_uses()) {
            let numbers = used.numbers.filter(|&it| it < REGISTER_COUNT as u32);
            let bits = numbers.fold(0, |all, number| all | 1 << number);
            for channel in (0..4).filter(|channel| used.channels >> channel & 1 != 0) {
                uses.computed[channel] |= bits;
                uses.written[channel] |= if used.written { bits } else { 0 };
            }
        }
        uses
    }

    fn add(&mut self, member: &Member, previous: &Group) {
        let written = member.instruction.destination().filter(|it| !it.relative);
        if let Some(register) = written {
            self.written[usize::from(register.channel)] |= 1 << register.number;
        }
        if member.instruction.opcode() != Opcode::Mov {
            for register in member.direct_reads(Some(previous)).chain(written) {
                self.computed[usize::from(register.channel)] |= 1 << register.number;
            }
        }
    }

    /// Whether a register is in the array that begins at `base`: nothing but an index ever writes
    /// it, or it and all between are only ever copied to and from, which is how LLVM keeps an array.
    pub fn is_element(&self, register: RegisterChannel, base: RegisterChannel) -> bool {
        let (first, channel) = (base.number.max(FIRST_ELEMENT), usize::from(base.channel));
        let up_to_it = u128::MAX >> (127 - register.number);
        register.channel == base.channel
            && register.number >= first
            && (self.written[channel] >> register.number & 1 == 0
                || (self.computed[channel] & up_to_it) >> first == 0)
    }

    /// Whether the program computes in a register of this channel that lies past every array.
    #[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
    pub fn computes_past_arrays(&self, channel: u8) -> bool {
        self.computed[usize::from(channel)] >> FIRST_ELEMENT != 0
    }
}
