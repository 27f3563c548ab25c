//! A write takes its index from channel x of one register, and its data from fixed channels of
//! another. Values are computed right there where they can be, and are copied there otherwise.

use std::mem;

use crate::back::ir::{Datum, IrStep, KernelIr, StepAction, StepInput, Temp, channels_in};
use crate::isa::generated::terascale::Opcode;

/// A value computed more steps than this before its write would keep the other channels idle.
const REACH: usize = 64;

/// Where a value must be.
#[derive(Clone, Copy)]
pub(super) struct ChannelTie {
    /// Values with the same number share a register.
    pub bundle: usize,
    pub channel: u8,
    /// The channels of the whole bundle, a bit for each.
    pub channels: u8,
}

struct TieMaker {
    ties: Vec<Option<ChannelTie>>,
    /// The block and the place of the step that gives each value.
    makers: Vec<Option<(usize, usize)>>,
    bundles: usize,
    block: usize,
    steps: Vec<IrStep>,
}

/// Returns the tie of each value. There are fewer bundles than values.
pub(super) fn tie_writes(kernel: &mut KernelIr) -> Vec<Option<ChannelTie>> {
    let mut maker = TieMaker {
        ties: vec![None; kernel.temps],
        makers: vec![None; kernel.temps],
        bundles: 0,
        block: 0,
        steps: Vec::new(),
    };
    for block in &mut kernel.blocks {
        for mut step in mem::take(&mut block.steps) {
            let written = match step.action {
                StepAction::Write { channels, .. } => Some((true, channels)),
                StepAction::WriteRing(words) => Some((words.element.is_none(), words.channels)),
                _ => None,
            };
            if let Some((has_index, channels)) = written {
                let (index, data) = step.inputs.split_at_mut(has_index.into());
                maker.bundle(index, 1);
                maker.bundle(data, channels);
            }
            for result in &step.results {
                maker.makers[result.index()] = Some((maker.block, maker.steps.len()));
            }
            maker.steps.push(step);
        }
        block.steps = mem::take(&mut maker.steps);
        maker.block += 1;
    }
    kernel.temps = maker.ties.len();
    maker.ties
}

impl TieMaker {
    fn bundle(&mut self, inputs: &mut [StepInput], channels: u8) {
        let temps: Vec<_> = inputs.iter().map(|it| it.datum.temp()).collect();
        // A fetch puts all its results in one register, so it must fill the bundle exactly.
        let fills_it = |step: &IrStep| step.results.iter().map(|&it| Some(it)).eq(temps.clone());
        for (input, channel) in inputs.iter_mut().zip(channels_in(channels)) {
            let can_tie = |&temp: &Temp| {
                self.untied_maker(temp)
                    .is_some_and(|step| match step.action {
                        StepAction::Double(_) => false,
                        action => !action.is_fetch() || fills_it(step),
                    })
            };
            let temp = input.datum.temp().filter(can_tie);
            let temp = temp.unwrap_or_else(|| self.copy(input.datum));
            input.datum = Datum::Temp(temp);
            self.ties[temp.index()] = Some(ChannelTie {
                bundle: self.bundles,
                channel,
                channels,
            });
        }
        self.bundles += usize::from(!inputs.is_empty());
    }

    fn untied_maker(&self, temp: Temp) -> Option<&IrStep> {
        let (block, place) = self.makers[temp.index()]?;
        let is_near = block == self.block && self.steps.len() - place <= REACH;
        (is_near && self.ties[temp.index()].is_none()).then(|| &self.steps[place])
    }

    fn copy(&mut self, value: Datum) -> Temp {
        let copy = Temp(self.ties.len() as u32);
        self.ties.push(None);
        self.makers.push(None);
        let step = IrStep::new(StepAction::Alu(Opcode::Mov), &[value], &[copy]);
        self.steps.push(step);
        copy
    }
}
