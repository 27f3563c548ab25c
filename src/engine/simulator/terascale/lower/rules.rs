//! The constraints on an instruction group, and its hazards with the group before it.

use super::ClauseLowering;
use crate::engine::simulator::terascale::step::{AluAction, IndexedRegister};
use crate::engine::simulator::terascale::unsupported::{
    UNDOCUMENTED, invalid, not_simulated, unsupported,
};
use crate::isa::generated::terascale::WordField;
use crate::isa::terascale::group::{Group, Member, SLOT_NAMES, SLOT_SIZE};
use crate::isa::terascale::ports::{self, PortConflict};
use crate::runtime::Fault;

/// Whether no other slot may write the same register.
pub(super) fn writes_alone(member: &Member, group: &Group) -> bool {
    let own = member.instruction.destination();
    let others = group.members.iter().filter(|it| it.slot != member.slot);
    let mut written = others.filter_map(|it| it.instruction.destination());
    !written.any(|it| it.relative || Some(it) == own)
}

impl ClauseLowering<'_> {
    pub(super) fn check(&mut self, group: &Group) -> Result<(), Fault> {
        let mut offsets = group.instructions.clone().step_by(SLOT_SIZE);
        let unknown = offsets.find(|&at| group.members.iter().all(|it| it.offset != at));
        self.at = unknown.unwrap_or(group.instructions.start) as u32;
        if unknown.is_some() {
            return Err(invalid("these bytes are no ALU instruction"));
        } else if !group.is_complete {
            return Err(invalid("the group has no end within its clause"));
        }
        for member in &group.members {
            self.begin_instruction(member);
            let (instruction, name) = (&member.instruction, member.instruction.row().name());
            if let Some(fault) = unsupported(instruction.opcode(), self.setup.stage()) {
                return Err(fault);
            } else if instruction.is_set(WordField::FogMerge) {
                return Err(not_simulated("FOG_MERGE", UNDOCUMENTED));
            } else if instruction.row().needs_doubles && !self.setup.has_doubles {
                return Err(invalid(format!("only chips with doubles have {name}")));
            } else if instruction.get(WordField::PredSel) == 1 {
                return Err(invalid("this PRED_SEL is reserved"));
            } else if instruction.reads_address() && group.each().any(|it| it.loads_address()) {
                return Err(invalid("it is indexed by AR in a group that loads AR"));
            }
        }
        let (member, what) = if let Some(member) = group.misplaced() {
            (member, "its slot or a later one is taken".into())
        } else if let Some((member, slot)) = group.missing_part() {
            let slot = SLOT_NAMES[usize::from(slot)];
            let what = format!("it spans several slots, and is missing from {slot}");
            (member, what)
        } else if let Some((member, conflict)) = ports::first_conflict(&group.members) {
            let what = "the group has no port left through which it could read a source";
            // Shaders that are published for the Wii U do this, so a card survives it.
            if matches!(conflict, PortConflict::Constants) && self.setup.shader.is_some() {
                self.begin_instruction(member);
                self.emit(AluAction::Report(invalid(what).into()));
                return Ok(());
            }
            (member, what.into())
        } else {
            return Ok(());
        };
        self.begin_instruction(member);
        Err(invalid(what))
    }

    /// The chip forwards a result to the next group only if both index the register by `AR`, or
    /// neither does (Evergreen manual, p. 90). It stalls after loading `AR`, so there is no hazard
    /// then.
    pub(super) fn check_indices(&mut self, previous: &Group, group: &Group) {
        if previous.each().any(|it| it.loads_address()) {
            return;
        }
        let idles = self.setup.chip().data().idles_after_indexed_write;
        for writer in previous.each().filter(|it| !it.is_set(WordField::PredSel)) {
            let Some(written) = writer.destination() else {
                continue;
            };
            for reader in &group.members {
                for read in reader.instruction.sources().filter_map(|it| it.register()) {
                    let (base, direct, user) = match (written.relative, read.relative) {
                        (true, false) => (written, read, writer),
                        (false, true) => (read, written, &reader.instruction),
                        (true, true) if idles && written == read => {
                            let how = "on this chip an idle group must follow an indexed write";
                            self.begin_instruction(reader);
                            self.emit(AluAction::Fail(Fault::StaleRead(how.into()).into()));
                            continue;
                        }
                        _ => continue,
                    };
                    if base.channel == direct.channel && user.indexes_by_address() {
                        self.begin_instruction(reader);
                        let by_loop = false;
                        self.emit(AluAction::CheckIndexHazard(
                            IndexedRegister { base, by_loop },
                            direct,
                        ));
                    }
                }
            }
        }
    }
}
