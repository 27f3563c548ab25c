//! The trace and the profile of a wave, and the text of its instructions.

use super::program::{ControlWork, DecodedControl, control_at};
use super::rows::LaneRow;
use super::running::RunningWave;
use super::setup::ChipSetup;
use super::step::{AluAction, AluStep};
use crate::engine::simulator::lanes;
use crate::isa::generated::terascale::WordField;
use crate::isa::terascale::group::{SLOT_NAMES, TRANS, groups};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::program::{CONTROL_SIZE, Clause};
use crate::isa::terascale::tables::Section;

/// The text of the instruction at `offset`, which is the control-flow instruction numbered
/// `control` or in its clause.
pub(super) fn text_at(setup: &ChipSetup<'_>, code: &[u8], control: usize, offset: usize) -> String {
    let runner = control_at(setup, code, control.saturating_mul(CONTROL_SIZE));
    let clause = runner.and_then(|it| Clause::named_by(&it, 0));
    let clause = clause.filter(|it| it.bytes().contains(&offset) && it.end <= code.len());
    let bytes = code.get(offset..).unwrap_or_default();
    let text = match clause.filter(|_| offset / CONTROL_SIZE != control) {
        Some(clause) if clause.section() == Section::Alu => {
            groups(setup.encoding, code, clause.bytes()).find_map(|group| {
                let member = group.members.iter().find(|it| it.offset == offset)?;
                Some(group.text_of(member))
            })
        }
        clause => {
            let section = clause.map_or(Section::Control, |it| it.section());
            Instruction::decode(setup.encoding, section, bytes).map(|it| it.to_string())
        }
    };
    let word = bytes.first_chunk().map_or(0, |it| u32::from_le_bytes(*it));
    text.unwrap_or_else(|| format!(".long {word:#010x}"))
}

impl RunningWave<'_, '_> {
    #[inline]
    pub(super) fn traced_among(&self, lanes: u64) -> Option<usize> {
        let lane = self.group.traced?.0 as usize;
        lanes::contains(lanes, lane).then_some(lane)
    }

    /// Records a write of the traced lane, until its instruction is traced.
    pub(super) fn note(&mut self, place: String, value: u32) {
        self.notes.push((self.wave.at, place, value));
    }

    pub(super) fn note_step(&mut self, step: &AluStep, lanes: u64) {
        let Some(lane) = self.traced_among(lanes) else {
            return;
        };
        let value = |row: LaneRow| self.wave.rows[row][lane];
        let register = |row: LaneRow| Some((row.register()?.to_string(), value(row)));
        let write = match (&step.action, step.forwards) {
            (AluAction::Compute(_, at), Some(TRANS)) => Some(("PS".into(), value(at.into))),
            (AluAction::Compute(_, at), Some(slot)) => {
                let name = format!("PV.{}", SLOT_NAMES[usize::from(slot)]);
                Some((name, value(at.into)))
            }
            (AluAction::Compute(_, at), _) if at.into == LaneRow::ADDRESS => {
                Some(("AR".into(), value(at.into)))
            }
            (AluAction::Compute(_, at), _) => register(at.into),
            (AluAction::Scatter(_, into), _) => self.element(*into, lane).ok().and_then(register),
            (AluAction::SetPredicate(row), _) => Some(("PRED".into(), (value(*row) == 0).into())),
            (AluAction::Deactivate(row, _), _) => {
                Some(("ACTIVE".into(), (value(*row) == 0).into()))
            }
            _ => None,
        };
        self.notes
            .extend(write.map(|(place, value)| (step.at, place, value)));
    }

    /// Profiles a control-flow instruction with its clause, and traces it if it has a clause.
    pub(super) fn observe_start(&mut self, control: &DecodedControl) {
        let active = self.wave.stack.active;
        if matches!(control.body, ControlWork::Alu(_) | ControlWork::Fetches(..)) {
            self.trace_control(active);
        }
        let Some(profile) = &mut self.group.profile else {
            return;
        };
        profile.instructions += 1;
        let on_lanes = match &control.body {
            _ if active == 0 => 0,
            ControlWork::Alu(clause) => {
                let (groups, used) = (u64::from(clause.groups), u64::from(clause.instructions));
                profile.instructions += used;
                profile.groups += groups;
                profile.slots_used += used;
                profile.slots += groups * (4 + u64::from(self.setup.limits.has_trans));
                used
            }
            ControlWork::Fetches(_, fetches) => {
                profile.instructions += fetches.len() as u64;
                fetches.len() as u64
            }
            ControlWork::Write => 1,
            ControlWork::Branch | ControlWork::Shader => 0,
        };
        profile.lanes_used += on_lanes * u64::from(active.count_ones());
        profile.lanes += on_lanes * u64::from(self.setup.wave_size);
    }

    /// Traces the current control-flow instruction, if the traced lane is among `lanes`.
    pub(super) fn trace_control(&mut self, lanes: u64) {
        if self.traced_among(lanes).is_some() {
            let (control, at) = (self.wave.control, self.wave.at);
            self.trace_instruction(
                at,
                text_at(self.setup, self.setup.code(), control, at as usize),
            );
        }
    }

    /// Traces the groups after the one at offset `after`, up to the one at `stop`.
    pub(super) fn trace_clause(
        &mut self,
        runner: &Instruction,
        after: Option<u32>,
        stop: Option<u32>,
    ) {
        let traced = self.traced_among(self.wave.stack.active);
        let Some(clause) = traced.and_then(|_| Clause::named_by(runner, 0)) else {
            return;
        };
        for group in groups(self.setup.encoding, self.setup.code(), clause.bytes()) {
            let start = group.instructions.start as u32;
            if after.is_none_or(|after| start > after) && stop.is_none_or(|stop| start <= stop) {
                for member in &group.members {
                    self.trace_instruction(member.offset as u32, group.text_of(member));
                }
            }
        }
    }

    pub(super) fn trace_fetch(&mut self, fetch: &Instruction) {
        let Some(lane) = self.traced_among(self.wave.stack.active) else {
            return;
        };
        for used in fetch.register_uses().filter(|it| it.written) {
            for burst in 0..used.numbers.len() as u32 {
                for channel in (0..4).filter(|channel| used.channels >> channel & 1 != 0) {
                    let number =
                        self.register_in(fetch, [WordField::DstGpr, WordField::DstRel], burst);
                    let row = LaneRow::of(number.unwrap_or(0), channel);
                    if let Some(register) = row.register() {
                        self.note(register.to_string(), self.wave.rows[row][lane]);
                    }
                }
            }
        }
        self.trace_instruction(self.wave.at, fetch.to_string());
    }

    fn trace_instruction(&mut self, offset: u32, text: String) {
        let own = self.notes.extract_if(.., |note| note.0 == offset);
        let writes = own.map(|(_, place, value)| (place, value)).collect();
        self.group.trace(offset.into(), text, writes);
    }
}
