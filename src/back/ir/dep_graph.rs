//! Which steps of a block must come before which.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::{GprWord, IrStep, StepAction, channels_in};

/// The steps that have reached one memory: the last that changed it, and those that read it since.
#[derive(Default)]
struct MemoryHistory {
    writer: Option<usize>,
    readers: Vec<usize>,
}

/// What steps must reach in their turn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum OrderedMemory {
    Global,
    Local,
    /// An array in registers, by its first word.
    Registers(GprWord),
    RingArrays,
    /// An element of the ring that holds no array, and a channel.
    Spilled(u32, u8),
}

pub(crate) struct StepOrder {
    pub followers: Vec<SmallVec<[usize; 4]>>,
    /// How many steps each one still waits for.
    pub waits: Vec<u32>,
    /// The longest chain of steps that begins with each.
    pub heights: Vec<u32>,
}

impl StepOrder {
    /// `array_elements` of the ring hold arrays.
    pub fn of(steps: &[IrStep], array_elements: u32) -> StepOrder {
        let mut order = StepOrder {
            followers: vec![SmallVec::new(); steps.len()],
            waits: vec![0; steps.len()],
            heights: vec![1; steps.len()],
        };
        let mut makers = FxHashMap::with_capacity_and_hasher(steps.len(), Default::default());
        let mut histories = FxHashMap::<_, MemoryHistory>::default();
        for (place, step) in steps.iter().enumerate() {
            let mut follow = |earlier: usize| {
                order.followers[earlier].push(place);
                order.waits[place] += 1;
            };
            let read = step.temps_read();
            read.filter_map(|it| makers.get(&it).copied())
                .for_each(&mut follow);
            makers.extend(step.results.iter().map(|&it| (it, place)));
            for memory in memories(step.action, array_elements) {
                let history = histories.entry(memory).or_default();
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

fn memories(action: StepAction, array_elements: u32) -> SmallVec<[OrderedMemory; 4]> {
    use OrderedMemory::*;
    match action {
        StepAction::Fetch { is_mutable, .. } if is_mutable => smallvec![Global],
        StepAction::Alu(_) | StepAction::Double(_) | StepAction::Fetch { .. } => SmallVec::new(),
        StepAction::Write { .. } | StepAction::Wait => smallvec![Global],
        StepAction::Local(_) => smallvec![Local],
        StepAction::Barrier | StepAction::Fence => smallvec![Global, Local],
        StepAction::ReadArray(array) | StepAction::WriteArray(array) => {
            smallvec![Registers(array.first)]
        }
        StepAction::ReadRing(words) | StepAction::WriteRing(words) => {
            match words.element.filter(|&it| it >= array_elements) {
                Some(it) => (channels_in(words.channels).map(|each| Spilled(it, each))).collect(),
                None => smallvec![RingArrays],
            }
        }
        StepAction::Spill(_) | StepAction::Reload(_) => unreachable!("slots have their words"),
    }
}
