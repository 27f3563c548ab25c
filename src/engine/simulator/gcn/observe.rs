//! The trace and the profile.

use super::execute::RunningWave;
use super::registers::{ScalarPlace, row};
use super::step::{GcnAction, GcnStep};
use crate::engine::simulator::lanes::LANES;
use crate::engine::simulator::profile::{Profile, Traffic};
use crate::isa::gcn::codes::Coded;
use crate::isa::generated::gcn_names::{FILE_SCALAR, FILE_VECTOR};
use crate::runtime::Access;

/// The name of the 32-bit register with this operand code.
pub(super) fn register_name(code: u16) -> String {
    let coded = Coded { code, words: 1 };
    match (FILE_VECTOR.number(coded), FILE_SCALAR.number(coded)) {
        (Some(number), _) => format!("v{number}"),
        (_, Some(number)) => format!("s{number}"),
        _ => coded
            .special()
            .map_or("a register", |it| it.special.name())
            .into(),
    }
}

impl RunningWave<'_, '_> {
    /// Profiles and traces an instruction that started with the lanes of `active`. Every scalar
    /// instruction is traced, since the work-item may use its result later.
    pub fn observe(&mut self, step: &GcnStep, active: u64, is_done: bool) {
        let on_lanes = step.action.works_on_lanes();
        if let Some(profile) = &mut self.group.profile {
            profile.instructions += 1;
            if on_lanes {
                profile.lanes += LANES as u64;
                profile.lanes_used += u64::from(active.count_ones());
            }
        }
        let Some(lane) = self.traced_lane(u64::MAX) else {
            return;
        };
        let ignores_exec = matches!(&step.action, GcnAction::CrossLane(it) if it.ignores_exec());
        if is_done {
            step.details
                .writes
                .codes()
                .for_each(|code| self.note_register(code));
            if step.action.writes_scc() {
                self.noted.push(("scc".into(), self.wave.scc.into()));
            }
        }
        let writes = std::mem::take(&mut self.noted);
        if !on_lanes || ignores_exec || active >> lane & 1 != 0 {
            self.group.trace(
                self.program.offset_of(self.wave.at),
                step.details.instruction.to_string(),
                writes,
            );
        }
    }

    /// The traced lane, if it is one of `lanes`.
    #[inline(always)]
    pub fn traced_lane(&self, lanes: u64) -> Option<usize> {
        let lane = self.group.traced?.0 as usize;
        (lanes >> lane & 1 != 0).then_some(lane)
    }

    pub fn note_register(&mut self, code: u16) {
        let Some(lane) = self.traced_lane(u64::MAX) else {
            return;
        };
        let value = match code.checked_sub(FILE_VECTOR.first) {
            Some(_) => self.wave.rows[row(Coded { code, words: 1 })].0[lane],
            None => self.wave.scalars.get(ScalarPlace::word(code)) as u32,
        };
        self.noted.push((register_name(code), value));
    }

    pub fn note_memory(&mut self, space: &str, address: u64, value: u32) {
        self.noted.push((format!("{space}[{address:#x}]"), value));
    }

    /// Counts `bytes` for each of `lanes`.
    #[inline(always)]
    pub fn count(
        &mut self,
        memory: fn(&mut Profile) -> &mut Traffic,
        access: Access,
        lanes: u64,
        bytes: u32,
    ) {
        if let Some(traffic) = self.group.profile.as_mut().map(memory) {
            let sum = if access == Access::Read {
                &mut traffic.read
            } else {
                &mut traffic.written
            };
            *sum += u64::from(lanes.count_ones() * bytes);
        }
    }
}
