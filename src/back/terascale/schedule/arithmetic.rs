//! Fills one group of ALU instructions.
//!
//! A read of local memory takes two groups, the request and a pop. So does an indexed access, which
//! first loads the address register. The second half always opens the very next group.

use smallvec::SmallVec;

use super::{BlockScheduler, CodePiece, site};
use crate::back::ir::error::GenerateError;
use crate::back::ir::{Datum, GprWord, IrStep, RegisterArray, StepAction, StepInput, Temp};
use crate::back::terascale::bundle::{AluPacket, PlacedAlu, Site};
use crate::back::terascale::regalloc::CHANNELS;
use crate::isa::generated::terascale::Opcode;
use crate::isa::terascale::group::TRANS;

/// A group that has turned so many steps away is as good as full.
const MOST_REFUSALS: usize = 12;

pub(super) fn is_arithmetic(action: StepAction) -> bool {
    use StepAction::{Alu, Barrier, Double, Local, ReadArray, WriteArray};
    matches!(
        action,
        Alu(_) | Double(_) | Local(_) | ReadArray(_) | WriteArray(_) | Barrier
    )
}

fn takes_two_groups(step: &IrStep) -> bool {
    match step.action {
        StepAction::Local(opcode) => opcode.row().queued > 0,
        StepAction::ReadArray(_) | StepAction::WriteArray(_) => {
            step.inputs[0].datum.constant().is_none()
        }
        _ => false,
    }
}

/// An index past the end is undefined, and must at least name a register.
fn element(array: RegisterArray, index: Datum) -> Site {
    let Some(index) = index.constant() else {
        return Site::Indexed(array.first);
    };
    let register = array.first.register + index.min(u32::from(array.length) - 1) as u8;
    Site::Register(GprWord {
        register,
        ..array.first
    })
}

impl<'a> BlockScheduler<'a, '_> {
    /// Makes a group of `forced`, whatever that costs, and of as many `candidates` as come cheaply.
    /// Returns whether it has anything in it.
    pub(super) fn group(
        &mut self,
        forced: Option<usize>,
        candidates: &[usize],
    ) -> Result<bool, GenerateError> {
        let begun = self.begun.take();
        if begun.is_none() && candidates.is_empty() {
            return Ok(false);
        }
        let (mut packet, mut done) = (Box::<AluPacket>::default(), SmallVec::<[usize; 5]>::new());
        let mut refusals = 0;
        let first = begun.or(forced);
        let others = candidates.iter().copied().filter(|&it| Some(it) != first);
        for index in first.into_iter().chain(others) {
            let (step, is_first) = (&self.steps[index], Some(index) == first);
            let is_long = takes_two_groups(step);
            let is_lead = is_long && Some(index) != begun;
            // One access to local memory or an indexed array at a time.
            let is_busy = begun.is_some() || self.begun.is_some();
            let is_access = is_long || matches!(step.action, StepAction::Local(_));
            let stands_alone = step.action == StepAction::Barrier;
            if !is_first && (is_access && is_busy || stands_alone && !packet.is_empty()) {
                continue;
            }
            if !self.try_step(&mut packet, index, is_lead, is_first)? {
                if is_first {
                    return Err(GenerateError::Registers);
                }
                refusals += 1;
                match refusals < MOST_REFUSALS {
                    true => continue,
                    false => break,
                }
            }
            match is_lead {
                true => self.begun = Some(index),
                false => done.push(index),
            }
            // A read beside an indexed write might be stale.
            let writes_at_index = matches!(step.action, StepAction::WriteArray(_)) && is_long;
            packet.is_closed = stands_alone || writes_at_index && !is_lead;
            if packet.is_full(self.job.chip) {
                break;
            }
        }
        if packet.is_empty() {
            return Ok(false);
        }
        self.retire(&done);
        self.pieces.push(CodePiece::Group(packet));
        Ok(true)
    }

    /// The instruction for a step or its half, the inputs that it reads, and the value that it makes.
    fn instruction(
        &self,
        step: &'a IrStep,
        is_lead: bool,
    ) -> (PlacedAlu, &'a [StepInput], Option<Temp>) {
        let with_inputs = |opcode, result, inputs: &'a [StepInput], made| {
            let source = |it: &StepInput| (site(self.pool, it.datum), it.negate, it.absolute);
            let placed = PlacedAlu {
                opcode,
                result,
                sources: inputs.iter().map(source).collect(),
                line: step.line,
            };
            (placed, inputs, made)
        };
        let (inputs, made) = (&step.inputs[..], step.results.first().copied());
        let copy_of = |source| {
            let (copy, line) = (PlacedAlu::new(Opcode::Mov, None, &[source]), step.line);
            (PlacedAlu { line, ..copy }, &[][..], made)
        };
        match step.action {
            StepAction::Alu(opcode) => with_inputs(opcode, None, inputs, made),
            StepAction::Local(_) if made.is_some() && !is_lead => copy_of(Site::Queue),
            StepAction::Local(opcode) => with_inputs(opcode, None, inputs, None),
            _ if is_lead => with_inputs(Opcode::MovaInt, None, &inputs[..1], None),
            StepAction::ReadArray(array) => copy_of(element(array, inputs[0].datum)),
            StepAction::WriteArray(array) => {
                let element = element(array, inputs[0].datum);
                with_inputs(Opcode::Mov, Some(element), &inputs[1..], None)
            }
            _ => with_inputs(Opcode::GroupBarrier, None, &[], None),
        }
    }

    fn try_step(
        &mut self,
        packet: &mut AluPacket,
        index: usize,
        is_lead: bool,
        is_forced: bool,
    ) -> Result<bool, GenerateError> {
        let (chip, steps) = (self.job.chip, self.steps);
        if let StepAction::Double(opcode) = steps[index].action {
            return self.try_double(packet, &steps[index], opcode, is_forced);
        }
        let (mut placed, inputs, made) = self.instruction(&self.steps[index], is_lead);
        let most = self.ceiling().max(self.pool.taken.len());
        let read = || inputs.iter().filter_map(|it| it.datum.temp());
        read().for_each(|temp| self.pool.read(temp));
        match made {
            None if packet.try_add(chip, &placed) => return Ok(true),
            Some(made) if is_forced || self.pool.taken.len() < most => {
                let is_last = self.window.is_last(index);
                let places = self.places(packet, placed.opcode, made, is_last, is_forced);
                for place in places.into_iter().flatten() {
                    placed.result = Some(Site::Register(place));
                    if packet.try_add(chip, &placed) {
                        return self.pool.assign(made, place).map(|()| true);
                    }
                }
            }
            _ => {}
        }
        read().for_each(|temp| self.pool.unread(temp));
        Ok(false)
    }

    /// The best place for a result in a vector slot, and the best in the trans slot, which is kept for
    /// what can go nowhere else. `is_last` says that no step of the block waits for it.
    fn places(
        &self,
        packet: &AluPacket,
        opcode: Opcode,
        made: Temp,
        is_last: bool,
        is_forced: bool,
    ) -> [Option<GprWord>; 2] {
        let pool = &*self.pool;
        let end = match is_forced {
            true => self.job.limit,
            false => self
                .job
                .limit
                .min(pool.used.count().max(self.job.free_registers)),
        };
        let mut best = [None::<GprWord>; 2];
        let mut consider = |place: GprWord| {
            if u32::from(place.register) < end
                && let Some(slots) = packet.slots_for(self.job.chip, opcode, place.channel)
            {
                let best = &mut best[usize::from(slots.start == TRANS)];
                if best.is_none_or(|it| place.register < it.register) {
                    *best = Some(place);
                }
            }
        };
        match (pool.tied_place(made), pool.web_place(made)) {
            (Some(tied), _) => consider(tied),
            (None, Some(shared)) if !pool.taken.contains(shared) => consider(shared),
            // Waiting may free the web's place, and save a copy.
            (None, Some(_)) if is_last && !is_forced && self.window.left > 5 => {}
            _ => CHANNELS.iter().for_each(|&it| consider(pool.taken.gap(it))),
        }
        best
    }
}
