//! Places an instruction on doubles in two or four slots of a bundle.
//!
//! Its last slot reads the low words, and the others read the high words. Each pair of slots writes
//! the result, low word first (Evergreen manual, pages 161 and 259).

use smallvec::SmallVec;

use super::{BlockScheduler, ScheduledItem, machine_operand};
use crate::back::ir::error::CodegenError;
use crate::back::ir::{SourceLine, VReg};
use crate::back::terascale::bundle::{Bundle, MachineInst, MachineOperand};
use crate::back::terascale::ir::{Inst, PReg};
use crate::back::terascale::regalloc::PRegSet;
use crate::isa::generated::terascale::Opcode;

/// Each with its modifiers; the high words come first.
type DoubleSources = SmallVec<[(MachineOperand, bool, bool); 6]>;

impl BlockScheduler<'_, '_> {
    /// Unless it `is_forced`, it does not raise the register count.
    pub(super) fn try_double(
        &mut self,
        bundle: &mut Bundle,
        inst: &Inst,
        opcode: Opcode,
        is_forced: bool,
    ) -> Result<bool, CodegenError> {
        let inputs = inst.inputs.iter();
        let sources = inputs.map(|it| {
            (
                machine_operand(self.regs, it.operand),
                it.negate,
                it.absolute,
            )
        });
        let mut sources: DoubleSources = sources.collect();
        let before = self.regs.taken;
        if !is_forced && before.len() + inst.results.len() as u32 > self.pressure_limit() {
            return Ok(false);
        }
        inst.uses().for_each(|vreg| self.regs.read(vreg));
        let mut options = [0, 2].map(|first| self.double_pregs(&inst.results, first));
        options.sort_by_key(|pregs| {
            let is_shared = self.regs.hint(inst.results[0]) == Some(pregs[0]);
            (!is_shared, pregs[0].register.max(pregs[1].register))
        });
        let limit = match is_forced {
            true => self.scheduler.limit,
            false => self.regs.used.count(),
        };
        for pregs in options {
            if pregs.iter().any(|it| u32::from(it.register) >= limit) {
                continue;
            }
            let mut filled = self.with_double(bundle, (opcode, inst.line), &sources, &pregs);
            if filled.is_none() && is_forced {
                self.copy_low_words(&mut sources, before)?;
                filled = self.with_double(bundle, (opcode, inst.line), &sources, &pregs);
            }
            if let Some(filled) = filled {
                *bundle = filled;
                let mut results = inst.results.iter().zip(pregs);
                results.try_for_each(|(&vreg, preg)| self.regs.assign(vreg, preg))?;
                return Ok(true);
            }
        }
        inst.uses().for_each(|vreg| self.regs.unread(vreg));
        Ok(false)
    }

    /// A register for each result, in the channels from `first` on.
    fn double_pregs(&self, results: &[VReg], first: u8) -> SmallVec<[PReg; 4]> {
        let taken = &self.regs.taken;
        let preg = |(&result, channel): (&VReg, u8)| {
            let shared = self.regs.hint(result);
            let shared = shared.filter(|&it| it.channel == channel && !taken.contains(it));

            shared.unwrap_or(taken.first_free(channel))
        };
        let channels = (first..).map(|it| it % 4);
        results.iter().zip(channels).map(preg).collect()
    }

    fn with_double(
        &self,
        bundle: &Bundle,
        (opcode, line): (Opcode, SourceLine),
        sources: &DoubleSources,
        pregs: &[PReg],
    ) -> Option<Bundle> {
        let (highs, lows) = sources.split_at(sources.len() / 2);
        let last = pregs.iter().map(|it| it.channel).max();
        let mut bundle = bundle.clone();
        let fits = pregs.iter().all(|&preg| {
            let part = MachineInst {
                opcode,
                line,
                result: Some(MachineOperand::Register(preg)),
                sources: if Some(preg.channel) == last {
                    lows
                } else {
                    highs
                }
                .into(),
            };
            bundle.try_add(self.scheduler.chip, &part)
        });
        fits.then_some(bundle)
    }

    /// A bundle can read each channel from at most three registers. So this copies the low words to
    /// channels that hold no high word, in registers that are not `taken`.
    fn copy_low_words(
        &mut self,
        sources: &mut DoubleSources,
        mut taken: PRegSet,
    ) -> Result<(), CodegenError> {
        let count = sources.len() / 2;
        let (highs, lows) = sources.split_at_mut(count);
        let has_high =
            |channel| (highs.iter()).any(|it| it.0.word().is_some_and(|it| it.channel == channel));
        for (low, ..) in lows {
            if !low.word().is_some_and(|it| has_high(it.channel)) {
                continue;
            }
            let mut free = (0..4).map(|channel| taken.first_free(channel));
            let preg = free.find(|&it| !has_high(it.channel) && self.regs.exists(it));
            let preg = preg.ok_or(CodegenError::Registers)?;
            taken.insert(preg);
            self.regs.used.insert(preg);
            let copy = MachineInst::new(Opcode::Mov, Some(MachineOperand::Register(preg)), &[*low]);
            (self.items).push(ScheduledItem::Bundle(Bundle::of(
                self.scheduler.chip,
                &copy,
            )));
            *low = MachineOperand::Register(preg);
        }
        Ok(())
    }
}
