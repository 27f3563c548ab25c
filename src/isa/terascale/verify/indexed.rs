//! The hazard after an indexed write: the register that it wrote is stale for a direct read in the
//! same group and the next.
//!
//! Code does not say which registers an index can reach, and a read of any other is sound. So a
//! read counts only where the way in which the program uses the register shows it to be an element
//! of the array.

use crate::generated::isa::terascale::Opcode;
use crate::isa::terascale::group::{Group, Member, forwarded_slot};
use crate::isa::terascale::operand::{REGISTER_COUNT, RegisterChannel};
use crate::isa::terascale::program::{Clause, Program};
use crate::isa::terascale::tables::Section;
use crate::isa::terascale::verify::ProgramVerifier;

/// R0 and R1 arrive with a kernel's ids in them, and no array is put there.
const FIRST_ELEMENT: u8 = 2;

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
            for register in direct_reads(member, Some(previous)).chain(written) {
                self.computed[usize::from(register.channel)] |= 1 << register.number;
            }
        }
    }

    /// Whether a register is in the array that begins at `base`: nothing but an index ever writes
    /// it, or it and all between are only ever copied to and from, which is how LLVM keeps an array.
    fn is_element(&self, register: RegisterChannel, base: RegisterChannel) -> bool {
        let (first, channel) = (base.number.max(FIRST_ELEMENT), usize::from(base.channel));
        let up_to_it = u128::MAX >> (127 - register.number);
        register.channel == base.channel
            && register.number >= first
            && (self.written[channel] >> register.number & 1 == 0
                || (self.computed[channel] & up_to_it) >> first == 0)
    }
}

/// The array that a member writes at an index in `AR`.
pub(crate) fn indexed_write(member: &Member) -> Option<RegisterChannel> {
    let written = member.instruction.destination();
    written.filter(|it| it.relative && member.instruction.indexes_by_address())
}

/// The registers that a member reads without an index. Given the group before, those count too
/// that it reads as `PV` or `PS`.
pub(crate) fn direct_reads(
    member: &Member,
    previous: Option<&Group>,
) -> impl Iterator<Item = RegisterChannel> {
    let registers = member.instruction.sources().filter_map(move |source| {
        let forwarded = || previous?.in_slot(forwarded_slot(source)?)?.destination();
        source.register().or_else(forwarded)
    });
    registers.filter(|it| !it.relative)
}

impl ProgramVerifier<'_> {
    pub(super) fn indexed_writes(&mut self, clauses: &[Clause]) {
        let program = self.program;
        let mut uses = None;
        for clause in clauses.iter().filter(|it| it.section() == Section::Alu) {
            let mut previous = Group::default();
            for group in program.groups(clause) {
                for (place, reader) in group.members.iter().enumerate() {
                    // A write in a later slot is taken to come after the read, as in a swap.
                    let before = previous.members.iter().map(|it| (it, None));
                    let beside = group.members[..place]
                        .iter()
                        .map(|it| (it, Some(&previous)));
                    for (writer, forwarded) in before.chain(beside) {
                        let Some(base) = indexed_write(writer) else {
                            continue;
                        };
                        let uses = uses.get_or_insert_with(|| DirectUses::of(program, clauses));
                        let mut reads = direct_reads(reader, forwarded);
                        if let Some(read) = reads.find(|it| uses.is_element(*it, base)) {
                            let message = format_args!(
                                "{read} is read too soon after the indexed write at {:#x}, and is \
                                 stale if that wrote it",
                                writer.offset
                            );
                            self.report(reader.offset, "indexed-write", message);
                        }
                    }
                }
                previous = group;
            }
        }
    }
}
