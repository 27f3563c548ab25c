//! The hazard after an indexed write: a direct read of the written register, in the same group or
//! the next, gets a stale value. Registers outside the array are not affected.

use crate::isa::terascale::arrays::DirectUses;
use crate::isa::terascale::group::Group;
use crate::isa::terascale::program::Clause;
use crate::isa::terascale::tables::Section;
use crate::isa::terascale::verify::ProgramVerifier;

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
                        let Some(base) = writer.indexed_write() else {
                            continue;
                        };
                        let uses = uses.get_or_insert_with(|| DirectUses::of(program, clauses));
                        let mut reads = reader.direct_reads(forwarded);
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
