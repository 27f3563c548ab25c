//! Lowers an ALU clause to steps, so that little is left to do for each wave.
//!
//! A group reads all its sources before it writes any result, and forwards its results as `PV` and
//! `PS`. Both are resolved here: a result goes straight to its register unless a later slot reads
//! that register, and `PV` is whichever row holds the result. So is everything else that does not
//! depend on values, such as positions in the LDS output queue. A violated rule becomes a step that
//! faults.
//!
//! - `pool`: the rows for temporaries and constants.
//! - `sources`: the rows that an instruction reads.
//! - `multi_slot`: instructions that take several slots.
//! - `graphics`: interpolation and `CUBE`.
//! - `queue`: instructions on local memory.
//! - `effects`: side effects on indices, the predicate and the mask.
//! - `rules`: checks a group as a whole.

mod effects;
mod graphics;
mod multi_slot;
mod pool;
mod queue;
mod rules;
mod sources;

use std::collections::VecDeque;
use std::ops::Range;

use super::arithmetic::{self, CLAMP, COPY};
use super::float::{FloatModes, PrecisionMode};
use super::formula::{FormulaRows, SlotFormula};
use super::rows::LaneRow;
use super::setup::ChipSetup;
use super::step::{AluAction, AluStep, ConstantWindow, DecodedClause};
use super::unsupported::invalid;
use crate::isa::generated::terascale::{AluType, Opcode, OpcodeRole, WordField, WordFormat};
use crate::isa::terascale::group::{Group, Member, TRANS, forwarded_slot, groups};
use crate::runtime::Fault;
pub(super) use pool::RowPool;

/// The rows of the sources of each slot.
type GroupSources = [[LaneRow; 3]; 5];

struct ClauseLowering<'a> {
    setup: &'a ChipSetup<'a>,
    pool: &'a mut RowPool,
    windows: [ConstantWindow; 4],
    clause: DecodedClause,
    modes: FloatModes,
    /// The offset and the predicate of the current instruction.
    at: u32,
    predicate: Option<bool>,
    /// How many temporary rows the group has taken.
    temps: usize,
    /// `PV` and `PS`.
    forwarded: [Option<LaneRow>; 5],
    /// The rows that are known to hold no subnormal float.
    normal: Vec<LaneRow>,
    /// The clause's temporary registers and `AR`, once they are written.
    defined: Vec<LaneRow>,
    /// Whether `AR.x` was loaded in a way that can index registers on this chip.
    may_index_registers: bool,
    /// The LDS output queue, and how many rows it has taken.
    queue: VecDeque<[Option<LaneRow>; 2]>,
    queue_rows: usize,
}

pub(super) fn clause(
    setup: &ChipSetup<'_>,
    pool: &mut RowPool,
    code: &[u8],
    bytes: Range<usize>,
    windows: [ConstantWindow; 4],
) -> DecodedClause {
    let mut lowering = ClauseLowering {
        setup,
        pool,
        windows,
        clause: DecodedClause::default(),
        modes: setup.modes,
        at: bytes.start as u32,
        predicate: None,
        temps: 0,
        forwarded: [None; 5],
        normal: Vec::new(),
        defined: Vec::new(),
        may_index_registers: false,
        queue: VecDeque::new(),
        queue_rows: 0,
    };
    let groups: Vec<_> = groups(setup.encoding, code, bytes).collect();
    if let Err(fault) = lowering.groups(&groups) {
        lowering.emit(AluAction::Fail(Box::new(fault)));
    }
    lowering.clause
}

/// For each group, a bit for each slot whose result the next one takes as `PV` or `PS`.
fn forwarded_slots(groups: &[Group]) -> Vec<u8> {
    let mut wanted = vec![0; groups.len()];
    for next in (1..groups.len()).rev() {
        for member in &groups[next].members {
            for slot in member.instruction.sources().filter_map(forwarded_slot) {
                wanted[next - 1] |= 1 << slot;
            }
            // In lanes where the predicate disables an instruction, the older value stays.
            if member.instruction.is_set(WordField::PredSel) {
                wanted[next - 1] |= wanted[next] & 1 << member.slot;
            }
        }
    }
    wanted
}

impl ClauseLowering<'_> {
    fn groups(&mut self, groups: &[Group]) -> Result<(), Fault> {
        let mut previous = &Group::default();
        for (group, wanted) in groups.iter().zip(forwarded_slots(groups)) {
            self.check(group)?;
            self.check_indices(previous, group);
            self.group(group, wanted)?;
            self.clause.groups += 1;
            self.clause.instructions += group.members.len() as u32;
            previous = group;
        }
        if !self.queue.is_empty() {
            let what = "the clause ends while a result from local memory is still in its queue";
            return Err(invalid(what));
        }
        Ok(())
    }

    fn group(&mut self, group: &Group, wanted: u8) -> Result<(), Fault> {
        self.temps = 0;
        if let Some(switch) = group.each().find(|it| it.opcode() == Opcode::SetMode) {
            let [single, double] = [WordField::Src0Sel, WordField::Src1Sel].map(|field| {
                PrecisionMode::new(
                    switch.get(field),
                    switch.get(field) >> 2,
                    self.modes.single.skew,
                )
            });
            self.modes = FloatModes { single, double };
        }
        let is_wanted = |member: &Member| wanted >> member.slot & 1 != 0;
        let spans = group.each().any(multi_slot::spans);
        // Cayman replicates an operation across several slots, and most of those results are
        // unused.
        let is_used = |member: &&Member| {
            let instruction = &member.instruction;
            is_wanted(member)
                || instruction.destination().is_some()
                || instruction.role() != OpcodeRole::Plain
                || instruction.row().result == AluType::None
        };
        let (mut sources, mut older) = ([[LaneRow::UNDEFINED; 3]; 5], [None; 5]);
        for member in group.members.iter().filter(|it| spans || is_used(it)) {
            self.begin_instruction(member);
            sources[usize::from(member.slot)] = self.sources(member, group)?;
            if self.predicate.take().is_some() && is_wanted(member) {
                let kept = self.forwarded[usize::from(member.slot)].unwrap_or(LaneRow::UNDEFINED);
                older[usize::from(member.slot)] = Some(self.compute(COPY, &[kept]));
            }
        }
        self.pop_queue(group);
        let mut ready = self.chains(group, &sources)?;
        self.graphics(group, &sources, &mut ready)?;
        let mut results = [None; 5];
        let mut late = Vec::new();
        for member in group.members.iter().filter(is_used) {
            let slot = usize::from(member.slot);
            self.begin_instruction(member);
            if !is_wanted(member) && self.only_tests_for_zero(group, sources[slot][1]) {
                results[slot] = Some(sources[slot][0]);
                continue;
            }
            let Some((formula, rows)) = self.formula(member, group, &sources, &mut ready)? else {
                continue;
            };
            let destination = self.destination(member)?;
            // An instruction that spans slots reads the sources of earlier ones too.
            let readers = &sources[if spans { 0 } else { slot + 1 }..];
            let direct = destination.filter(|&row| {
                older[slot].is_none()
                    && !readers.as_flattened().contains(&row)
                    && rules::writes_alone(member, group)
            });
            let into = direct.or(older[slot]).unwrap_or_else(|| self.temp_row());
            let is_temp = direct.is_none() && older[slot].is_none();
            self.compute_into(into, formula, rows, is_temp);
            if gives_normal(member) && !self.modes.single.keeps_results && self.predicate.is_none()
            {
                self.normal.push(into);
            }
            if direct.is_none() {
                let step = self.clause.steps.last_mut();
                let goes_nowhere = member.instruction.destination().is_none();
                if let Some(step) = step.filter(|_| goes_nowhere && is_wanted(member)) {
                    step.forwards = Some(member.slot);
                }
                late.push((member, into, destination));
            }
            results[slot] = Some(into);
        }
        for (member, result, destination) in late {
            self.begin_instruction(member);
            if let Some(row) = destination {
                self.compute_into(row, COPY, [result; 3], false);
            } else if let Some(base) = member.instruction.destination().filter(|it| it.relative) {
                let indexed = self.indexed(&member.instruction, base)?;
                self.emit(AluAction::Scatter(result, indexed));
                self.normal.retain(|row| row.register().is_none());
            }
        }
        self.forwarded = results;
        self.effects(group)
    }

    /// The last formula of an instruction and its sources, if it has a result.
    fn formula(
        &mut self,
        member: &Member,
        group: &Group,
        sources: &GroupSources,
        ready: &mut [Option<LaneRow>; 5],
    ) -> Result<Option<(SlotFormula, [LaneRow; 3])>, Fault> {
        let (instruction, slot) = (&member.instruction, usize::from(member.slot));
        if instruction.format() == WordFormat::Lds {
            return self.local(instruction, sources[slot]).map(|()| None);
        } else if instruction.row().result == AluType::None
            && instruction.role() != OpcodeRole::Address
        {
            return Ok(None);
        } else if let Some(row) = self.double(member, group, sources, ready) {
            return Ok(Some((COPY, [row; 3])));
        }
        let mut last = match ready[slot] {
            Some(row) => (COPY, [row; 3]),
            None => (self.plain_formula(member)?, sources[slot]),
        };
        if let Some(scale) = scale(member) {
            let unscaled = self.compute(last.0, &last.1);
            let factor = self.constant_row(scale.to_bits());
            let multiply = self.formula_of(Opcode::MulIeee)?;
            last = (multiply, [unscaled, factor, factor]);
        }
        if instruction.is_set(WordField::Clamp) {
            last = (CLAMP, [self.compute(last.0, &last.1); 3]);
        }
        Ok(Some(last))
    }

    fn plain_formula(&self, member: &Member) -> Result<SlotFormula, Fault> {
        // The manuals have it round in the other slots, but Mesa relies on Cayman to truncate.
        let truncates = member.slot == TRANS || !self.setup.limits.has_trans;
        self.formula_of(match member.instruction.opcode() {
            Opcode::FltToInt if truncates => Opcode::FltToIntTrunc,
            other => other,
        })
    }

    fn formula_of(&self, opcode: Opcode) -> Result<SlotFormula, Fault> {
        let formula = arithmetic::formula(opcode, self.modes.single, self.setup.limits);
        formula.ok_or_else(|| Fault::NotSimulated(opcode.row().name().into()))
    }

    /// The row that an instruction writes without an index.
    fn destination(&mut self, member: &Member) -> Result<Option<LaneRow>, Fault> {
        let instruction = &member.instruction;
        let Some(register) = instruction.destination().filter(|it| !it.relative) else {
            return Ok(None);
        };
        if self.setup.is_temporary(register.number.into()) {
            self.defined.push(register.into());
        } else if let Err(fault) = self.setup.register(register.number.into()) {
            // An instruction with three sources has no write mask, so this is how it discards its
            // result.
            let is_dropped = instruction.format() == WordFormat::Op3;
            return if is_dropped { Ok(None) } else { Err(fault) };
        }
        Ok(Some(register.into()))
    }

    /// Attributes the steps that follow to this instruction.
    fn begin_instruction(&mut self, member: &Member) {
        let select = member.instruction.get(WordField::PredSel);
        (self.at, self.predicate) = (member.offset as u32, (select >= 2).then_some(select == 3));
    }

    fn emit(&mut self, action: AluAction) {
        self.clause.steps.push(AluStep {
            action,
            at: self.at,
            predicate: self.predicate,
            forwards: None,
        });
    }

    /// A row that lasts to the end of the next group.
    fn temp_row(&mut self) -> LaneRow {
        let list = &mut self.pool.temps[self.clause.groups as usize % 2];
        let row = RowPool::nth(&mut self.pool.count, list, self.temps);
        self.temps += 1;
        self.normal.retain(|&other| other != row);
        row
    }

    fn compute(&mut self, formula: SlotFormula, sources: &[LaneRow]) -> LaneRow {
        let (into, mut all) = (self.temp_row(), [LaneRow::UNDEFINED; 3]);
        all[..sources.len()].copy_from_slice(sources);
        self.compute_into(into, formula, all, true);
        into
    }

    fn compute_into(
        &mut self,
        into: LaneRow,
        formula: SlotFormula,
        sources: [LaneRow; 3],
        is_unmasked: bool,
    ) {
        let rows = FormulaRows {
            into,
            sources,
            precision: self.modes.single,
            spare: if is_unmasked { u64::MAX } else { 0 },
        };
        self.normal.retain(|&other| other != into);
        self.emit(AluAction::Compute(formula(), rows));
    }
}

/// The factor of an instruction's output modifier.
fn scale(member: &Member) -> Option<f32> {
    use Opcode::*;
    match (
        member.instruction.opcode(),
        member.instruction.get(WordField::Omod),
    ) {
        (MuladdM2 | MuladdIeeeM2 | MulLitM2, _) | (_, 1) => Some(2.0),
        (MuladdM4 | MuladdIeeeM4 | MulLitM4, _) | (_, 2) => Some(4.0),
        (MuladdD2 | MuladdIeeeD2 | MulLitD2, _) | (_, 3) => Some(0.5),
        _ => None,
    }
}

/// Whether its result is a float that is flushed if the mode flushes results.
fn gives_normal(member: &Member) -> bool {
    let row = member.instruction.row();
    row.result == AluType::Float
        && row.role == OpcodeRole::Plain
        && !sources::passes_on(row.opcode, 1)
        && !graphics::is_graphics(row.opcode)
}
