//! Shortens the lives of values, by putting each step off until its result is wanted.

use std::mem;

use super::dep_graph::StepOrder;
use super::liveness::Liveness;
use super::{IrBlock, IrStep, KernelIr, Temp};

/// Reorders each block in which more than `room` values are alive, if that leaves fewer.
pub(crate) fn defer_steps(kernel: &mut KernelIr, live: &mut Liveness, room: u32) {
    let (mut marks, mut reads) = (vec![false; kernel.temps], vec![0; kernel.temps]);
    let array_elements = kernel.array_elements;
    for (number, block) in kernel.blocks.iter_mut().enumerate() {
        let peak = live.pressures[number].peak;
        if peak > room {
            let order = StepOrder::of(&block.steps, array_elements);
            let deferred = in_late_order(block, &order, live, &mut reads);
            let steps = mem::replace(&mut block.steps, deferred);
            match live.pressure(block, &mut marks) {
                lower if lower.peak < peak => live.pressures[number] = lower,
                _ => block.steps = steps,
            }
        }
    }
}

/// A step keeps its turn if it has an effect, or is the last to read a value that is in a register.
/// Any other waits until one of those needs it. `reads` is all 0 before and after.
fn in_late_order(
    block: &IrBlock,
    order: &StepOrder,
    live: &Liveness,
    reads: &mut [u32],
) -> Vec<IrStep> {
    let steps = &block.steps;
    let mut leaders = vec![Vec::new(); steps.len()];
    for (place, followers) in order.followers.iter().enumerate() {
        followers.iter().for_each(|&it| leaders[it].push(place));
    }
    let all_read = || block.temps_read().chain(live.on_exit(block));
    all_read().for_each(|it| reads[it.index()] += 1);

    let (mut placed, mut is_placed) = (Vec::new(), vec![false; steps.len()]);
    let last_pass = (0..steps.len()).map(|it| (it, true));
    for (place, is_due) in (0..steps.len()).map(|it| (it, false)).chain(last_pass) {
        let step = &steps[place];
        let is_waiting = |temp| {
            let mut waiting = leaders[place].iter().filter(|&&it| !is_placed[it]);
            waiting.any(|&it| steps[it].results.contains(&temp))
        };
        let frees = |temp: Temp| reads[temp.index()] == 1 && !is_waiting(temp);
        if !(is_due || step.has_effect() || step.temps_read().any(frees)) {
            continue;
        }
        let mut path = vec![(place, 0)];
        while let Some((current, next)) = path.pop() {
            if is_placed[current] {
                continue;
            } else if let Some(&leader) = leaders[current].get(next) {
                path.extend([(current, next + 1), (leader, 0)]);
                continue;
            }
            is_placed[current] = true;
            (steps[current].temps_read()).for_each(|it| reads[it.index()] -= 1);
            placed.push(steps[current].clone());
        }
    }
    all_read().for_each(|it| reads[it.index()] = 0);
    placed
}
