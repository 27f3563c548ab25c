//! Which steps of a block must come before which.

use std::collections::HashMap;

use smallvec::SmallVec;

use super::ir::{IrStep, StepAction};

/// The steps that have reached one memory: the last that changed it, and those that read it since.
#[derive(Default)]
struct MemoryHistory {
    writer: Option<usize>,
    readers: Vec<usize>,
}

const GLOBAL: usize = 0;
const LOCAL: usize = 1;
/// Each channel of the registers is a memory of its own.
const PRIVATE: usize = 2;

pub(super) struct StepOrder {
    pub followers: Vec<SmallVec<[usize; 4]>>,
    /// How many steps each one still waits for.
    pub waits: Vec<u32>,
    /// The longest chain of steps that begins with each.
    pub heights: Vec<u32>,
}

impl StepOrder {
    pub fn of(steps: &[IrStep]) -> StepOrder {
        let mut order = StepOrder {
            followers: vec![SmallVec::new(); steps.len()],
            waits: vec![0; steps.len()],
            heights: vec![1; steps.len()],
        };
        let mut makers = HashMap::with_capacity(steps.len());
        let mut histories: [MemoryHistory; PRIVATE + 4] = Default::default();
        for (place, step) in steps.iter().enumerate() {
            let mut follow = |earlier: usize| {
                order.followers[earlier].push(place);
                order.waits[place] += 1;
            };
            let read = step.temps_read();
            read.filter_map(|it| makers.get(&it).copied())
                .for_each(&mut follow);
            makers.extend(step.results.iter().map(|&it| (it, place)));
            for history in &mut histories[memories(step.action)] {
                history.writer.into_iter().for_each(&mut follow);
                if step.has_effect() {
                    history.readers.drain(..).for_each(&mut follow);
                    history.writer = Some(place);
                } else {
                    history.readers.push(place);
                }
            }
        }
        for place in (0..steps.len()).rev() {
            let after = order.followers[place].iter().map(|&it| order.heights[it]);
            order.heights[place] += after.max().unwrap_or(0);
        }
        order
    }
}

fn memories(action: StepAction) -> std::ops::Range<usize> {
    let only = |memory| memory..memory + 1;
    match action {
        StepAction::Fetch { is_mutable, .. } if is_mutable => only(GLOBAL),
        StepAction::Alu(_) | StepAction::Fetch { .. } => 0..0,
        StepAction::Write { .. } | StepAction::Wait => only(GLOBAL),
        StepAction::Local(_) => only(LOCAL),
        StepAction::Barrier | StepAction::Fence => GLOBAL..PRIVATE,
        StepAction::ReadArray(array) | StepAction::WriteArray(array) => {
            only(PRIVATE + usize::from(array.first.channel))
        }
    }
}
