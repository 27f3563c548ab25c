//! Gives each slot a word of the ring, after the arrays. Slots that are never in use at once share one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;
use std::ops::RangeInclusive;

use crate::back::ir::loops::LoopForest;
use crate::back::ir::{IrStep, KernelIr, RingWords, StepAction};

/// The rank of a block, and the place of a step in it.
type StepTime = (u32, usize);

pub(super) fn place(kernel: &mut KernelIr, forest: &LoopForest, slots: u32) {
    let lives = lives(kernel, forest, slots).into_iter().enumerate();
    let mut lives: Vec<_> = lives.filter_map(|it| Some((it.1?, it.0))).collect();
    lives.sort_unstable_by_key(|(life, slot)| (*life.start(), *slot));

    let (mut words, mut end) = (vec![0; slots as usize], 4 * kernel.array_elements);
    let (mut free, mut busy) = (BinaryHeap::new(), BinaryHeap::new());
    for (life, slot) in lives {
        while let Some(&Reverse((last, word))) = busy.peek()
            && last < *life.start()
        {
            busy.pop();
            free.push(Reverse(word));
        }
        words[slot] = free.pop().map_or(end, |Reverse(word)| word);
        end = end.max(words[slot] + 1);
        busy.push(Reverse((*life.end(), words[slot])));
    }
    kernel.ring_elements = end.div_ceil(4);

    let of_slot = |slot: u32| RingWords {
        element: Some(words[slot as usize] / 4),
        channels: 1 << (words[slot as usize] % 4),
    };
    for block in &mut kernel.blocks {
        for mut step in mem::take(&mut block.steps) {
            step.action = match step.action {
                StepAction::Spill(slot) => StepAction::WriteRing(of_slot(slot)),
                StepAction::Reload(slot) => StepAction::ReadRing(of_slot(slot)),
                other => other,
            };
            if !block.steps.last_mut().is_some_and(|it| absorbs(it, &step)) {
                block.steps.push(step);
            }
        }
    }
}

/// Makes one write of two, if the second goes to later channels of the same element.
fn absorbs(first: &mut IrStep, second: &IrStep) -> bool {
    match (&mut first.action, second.action) {
        (StepAction::WriteRing(words), StepAction::WriteRing(more))
            if words.element.is_some()
                && words.element == more.element
                && words.channels < 1 << more.channels.trailing_zeros() =>
        {
            words.channels |= more.channels;
            first.inputs.extend_from_slice(&second.inputs);
            true
        }
        _ => false,
    }
}

/// From when to when each slot may hold something that is still to be read.
fn lives(
    kernel: &KernelIr,
    forest: &LoopForest,
    slots: u32,
) -> Vec<Option<RangeInclusive<StepTime>>> {
    let mut accesses = Vec::new();
    for (number, block) in kernel.blocks.iter().enumerate() {
        for (place, step) in block.steps.iter().enumerate() {
            if let StepAction::Spill(slot) | StepAction::Reload(slot) = step.action {
                accesses.push((slot as usize, number, (forest.ranks[number], place)));
            }
        }
    }
    let widen = |life: &mut Option<RangeInclusive<StepTime>>, time: StepTime| {
        let (first, last) = life.take().map_or((time, time), RangeInclusive::into_inner);
        *life = Some(first.min(time)..=last.max(time));
    };
    let mut accessed = vec![None; slots as usize];
    (accesses.iter()).for_each(|&(slot, _, time)| widen(&mut accessed[slot], time));
    // What comes into a loop lasts through all its rounds.
    let mut lives = accessed.clone();
    for (slot, block, _) in accesses {
        let ends = accessed[slot].iter().flat_map(|it| [it.start(), it.end()]);
        for around in forest.loops_around(block) {
            if around.has_many_heads || !ends.clone().all(|it| around.ranks.contains(&it.0)) {
                widen(&mut lives[slot], (around.ranks.start, 0));
                widen(&mut lives[slot], (around.ranks.end - 1, usize::MAX));
            }
        }
    }
    lives
}
