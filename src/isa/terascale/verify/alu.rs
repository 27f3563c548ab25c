//! The rules for the groups of an ALU clause, and for the values that pass between them.

use crate::isa::generated::terascale::{
    Opcode, OpcodeRole, Slots, SourceKind, WordField, WordFormat,
};
use crate::isa::terascale::group::{Group, Member, SLOT_NAMES, SLOT_SIZE, TRANS, forwarded_slot};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::operand::{AluSource, REGISTER_COUNT, RegisterChannel};
use crate::isa::terascale::ports::{self, PortConflict};
use crate::isa::terascale::program::Clause;
use crate::isa::terascale::verify::{ConstantsNeeded, ProgramVerifier};

/// The state that earlier groups leave for the next. None of it outlives the clause.
struct ClauseState {
    previous: Option<Group>,
    has_address: bool,
    has_predicate: bool,
    /// Whether the clause has an instruction that may not share it with a barrier.
    excludes_barrier: bool,
    /// The channels that have been written, by register.
    written: [u8; REGISTER_COUNT],
    /// The values that wait in each queue of local memory.
    queued: [u32; 2],
    constants: ConstantsNeeded,
}

impl ProgramVerifier<'_> {
    pub(super) fn alu_clause(&mut self, clause: &Clause) -> ConstantsNeeded {
        self.check_alu_length(clause);
        let mut state = ClauseState {
            previous: None,
            has_address: false,
            has_predicate: false,
            excludes_barrier: false,
            written: [0; _],
            queued: [0; _],
            constants: [0; _],
        };
        for group in self.program.groups(clause) {
            // What follows a broken group cannot be told from its literals.
            if !self.is_whole(&group, clause) {
                return state.constants;
            }
            self.check_slots(&group);
            self.check_ports(&group);
            self.check_barrier(&group, &mut state);
            for member in &group.members {
                self.check_member(member, &group, &mut state);
            }
            self.check_queues(&group, &mut state.queued);
            for instruction in group.each() {
                state.has_address |= instruction.loads_address();
                state.has_predicate |= instruction.is_set(WordField::UpdatePred);
                if let Some(written) = instruction.destination() {
                    state.written[usize::from(written.number)] |= 1 << written.channel;
                }
            }
            state.previous = Some(group);
        }
        if state.queued != [0; 2] {
            let last = state
                .previous
                .map_or(clause.start, |it| it.instructions.start);
            let message = "the clause ends while a result from local memory is still in its queue";
            self.report(last, "lds-queue", message);
        }
        state.constants
    }

    fn is_whole(&mut self, group: &Group, clause: &Clause) -> bool {
        for offset in group.instructions.clone().step_by(SLOT_SIZE) {
            if group.members.iter().all(|member| member.offset != offset) {
                self.unknown(offset, "ALU");
            }
        }
        let start = group.instructions.start;
        if !group.is_complete && group.end() == clause.end {
            let message = "the clause ends before this group or its literals do";
            self.report(start, "clause-length", message);
        } else if !group.is_complete {
            self.report(start, "slot", "none of five instructions ends the group");
        }
        group.is_complete && !group.has_unknown()
    }

    fn check_barrier(&mut self, group: &Group, state: &mut ClauseState) {
        state.excludes_barrier |= group.each().any(Instruction::conflicts_with_barrier);
        let message = if state.previous.as_ref().is_some_and(Group::is_barrier) {
            "the clause goes on after a GROUP_BARRIER"
        } else if state.excludes_barrier && group.is_barrier() {
            "the clause of a GROUP_BARRIER is indexed by AR, or changes the predicate or the mask"
        } else {
            return;
        };
        self.report(group.instructions.start, "barrier", message);
    }

    fn check_slots(&mut self, group: &Group) {
        if let Some(member) = group.misplaced() {
            let (name, slot) = (
                member.instruction.row().name(),
                SLOT_NAMES[usize::from(member.slot)],
            );
            let message =
                format_args!("{name} needs slot {slot}, but that or a later one is taken");
            self.report(member.offset, "slot", message);
            return;
        }
        if let Some((member, slot)) = group.missing_part() {
            let (name, slot) = (
                member.instruction.row().name(),
                SLOT_NAMES[usize::from(slot)],
            );
            let message = format_args!("{name} spans several slots, and is missing from {slot}");
            self.report(member.offset, "slot", message);
            return;
        }
        // The two halves of a comparison of doubles are one instruction.
        let mut deciders = group.members.iter().filter(|member| {
            let instruction = &member.instruction;
            let is_pair = instruction.row().slots(instruction.encoding()) == Slots::Pair;
            instruction.role() == OpcodeRole::Predicate && !(is_pair && member.slot % 2 == 1)
        });
        let kills = || {
            group
                .members
                .iter()
                .find(|it| it.instruction.role() == OpcodeRole::Kill)
        };
        if let Some(second) = deciders.next().and_then(|_| deciders.next().or_else(kills)) {
            let message =
                "a group that sets the predicate can neither set it again nor kill pixels";
            self.report(second.offset, "slot", message);
        }
    }

    fn check_ports(&mut self, group: &Group) {
        let Some((member, conflict)) = ports::first_conflict(&group.members) else {
            return;
        };
        let (rule, message) = match conflict {
            PortConflict::ReservedSwizzle => (
                "bank-swizzle",
                format_args!("this slot has no such BANK_SWIZZLE"),
            ),
            PortConflict::Register(cycle, read, wanted) => {
                let message = format_args!(
                    "{read} and {wanted} are both read in cycle {cycle}, through one port"
                );
                return self.report(member.offset, "read-port", message);
            }
            PortConflict::TransCycle(cycle) => {
                let message = format_args!(
                    "the trans slot reads a constant and another source in cycle {cycle}"
                );
                return self.report(member.offset, "bank-swizzle", message);
            }
            PortConflict::Constants => (
                "constant-port",
                format_args!("the group reads more constants than it has ports for"),
            ),
            PortConflict::TransConstants => (
                "constant-port",
                format_args!("the trans slot can read only two constants"),
            ),
        };
        self.report(member.offset, rule, message);
    }

    fn check_member(&mut self, member: &Member, group: &Group, state: &mut ClauseState) {
        let (instruction, offset) = (&member.instruction, member.offset);
        if instruction.row().needs_doubles && !self.has_doubles {
            let message = format_args!("only chips with doubles have {}", instruction.row().name());
            self.report(offset, "missing-instruction", message);
        }
        if instruction.is_set(WordField::PredSel) && !state.has_predicate {
            let message = "it depends on the predicate, which no earlier group of this clause sets";
            self.report(offset, "carried-value", message);
        }
        let reads_address = instruction.reads_address();
        if reads_address && !state.has_address {
            let message = "it is indexed by AR, which no earlier group of this clause loads";
            self.report(offset, "carried-value", message);
        } else if reads_address && group.each().any(|it| it.loads_address()) {
            self.report(
                offset,
                "slot",
                "it is indexed by AR in a group that loads AR",
            );
        }
        for source in instruction.sources() {
            self.check_source(member, source, state);
        }
        // An instruction of three sources has no write mask, and drops its result out of bounds.
        let written = instruction
            .destination()
            .filter(|_| instruction.format() != WordFormat::Op3);
        if let Some(written) = written.filter(|it| is_own(member, *it))
            && !self.is_temporary(written.number.into())
        {
            self.check_register(offset, written.number.into());
        }
    }

    fn check_source(&mut self, member: &Member, source: AluSource, state: &mut ClauseState) {
        let offset = member.offset;
        let Some(row) = source.row else {
            let message = format_args!("source {} is reserved in this generation", source.select);
            return self.report(offset, "operand", message);
        };
        if row.kind == SourceKind::Cache {
            let needed = &mut state.constants[row.value as usize];
            *needed = (*needed).max(source.index() as u8 + 1);
        } else if let Some(slot) = forwarded_slot(source) {
            let name = if slot == TRANS { "PS" } else { "PV" };
            let Some(previous) = &state.previous else {
                let message = format_args!("{name} is read in the first group of a clause");
                return self.report(offset, "carried-value", message);
            };
            if previous
                .in_slot(slot)
                .is_none_or(|it| it.opcode() == Opcode::Nop)
            {
                let slot = SLOT_NAMES[usize::from(slot)];
                let message =
                    format_args!("{name} is read, but slot {slot} of the group before is idle");
                self.report(offset, "carried-value", message);
            }
        } else if let Some(read) = source.register().filter(|it| is_own(member, *it)) {
            if !self.is_temporary(read.number.into()) {
                self.check_register(offset, read.number.into());
            } else if state.written[usize::from(read.number)] >> read.channel & 1 == 0 {
                let message =
                    format_args!("{read} is a clause temporary that this clause has not written");
                self.report(offset, "carried-value", message);
            }
        }
    }

    fn check_queues(&mut self, group: &Group, queued: &mut [u32; 2]) {
        let offset = group.instructions.start;
        let (reads, pops) = group.queue_reads();
        if (0..2).any(|queue| reads[queue] && queued[queue] == 0) {
            let message = "the group reads a queue of local memory that this clause has not filled";
            self.report(offset, "lds-queue", message);
        }
        let mut sources = group.each().flat_map(|it| it.sources());
        if pops && sources.any(|it| it.kind() == Some(SourceKind::Queue)) {
            let message = "the group reads the queues of local memory both with and without a pop";
            self.report(offset, "lds-queue", message);
        }
        *queued = group.queued_after(*queued);
    }
}

/// Whether an operand is among the work-item's own registers, and not those that waves share.
fn is_own(member: &Member, register: RegisterChannel) -> bool {
    !(register.relative && member.instruction.indexes_shared_registers())
}
