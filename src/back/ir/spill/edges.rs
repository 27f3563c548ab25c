//! Parameters that are passed in memory.
//!
//! A block stores what it passes before it knows which edge is taken. So the store may go to the
//! parameter's own slot only if nothing after that block still reads the old value. Otherwise it goes
//! to a second slot, from which the parameter is loaded when its block begins.

use std::mem;

use super::{reload, store};
use crate::back::ir::liveness::Liveness;
use crate::back::ir::{Datum, IrBlock, IrStep, KernelIr, Temp};

/// Returns whether each value is a parameter that arrives in its own slot.
pub(super) fn pass_in_slots(
    kernel: &mut KernelIr,
    live: &Liveness,
    in_memory: &[bool],
) -> Vec<bool> {
    let is_slot_held = own_slots(kernel, live, in_memory);
    let second_slots = kernel.temps as u32;
    let slot = |it: Temp| it.0 + second_slots * u32::from(!is_slot_held[it.index()]);
    let parameters: Vec<_> = (kernel.blocks.iter().map(|it| it.parameters.clone())).collect();
    let mut marks = vec![StepMarks::default(); kernel.temps];
    for block in &mut kernel.blocks {
        let stored = (block.parameters).extract_if(.., |it| in_memory[it.index()]);
        let loads = (stored.filter(|it| !is_slot_held[it.index()])).map(|it| reload(slot(it), it));
        block.steps.splice(..0, loads.collect::<Vec<_>>());

        let mut passed = Vec::new();
        for edge in &mut block.edges {
            for (&to, value) in parameters[edge.to].iter().zip(mem::take(&mut edge.values)) {
                match in_memory[to.index()] {
                    false => edge.values.push(value),
                    true if is_slot_held[to.index()] && value == Datum::Temp(to) => {}
                    true => passed.push((to, store(slot(to), value))),
                }
            }
        }
        insert_early(block, passed, &mut marks);
    }
    is_slot_held
}

fn own_slots(kernel: &KernelIr, live: &Liveness, in_memory: &[bool]) -> Vec<bool> {
    let mut homes = vec![None; kernel.temps];
    for (number, block) in kernel.blocks.iter().enumerate() {
        let stored = block.parameters.iter().filter(|it| in_memory[it.index()]);
        stored.for_each(|it| homes[it.index()] = Some(number));
    }
    (live.unlisted.iter()).for_each(|it| homes[it.index()] = None);
    for block in &kernel.blocks {
        let passed = block.edges.iter().flat_map(|edge| {
            let pairs = kernel.blocks[edge.to].parameters.iter().zip(&edge.values);
            pairs.filter_map(|(to, value)| value.temp().filter(|it| it != to))
        });
        let tested = block.test.iter().flat_map(|it| it.inputs);
        let tested = tested.filter_map(Datum::temp);
        for temp in live.on_exit(block).chain(passed).chain(tested) {
            homes[temp.index()].take_if(|home| block.edges.iter().any(|it| it.to == *home));
        }
    }
    homes.iter().map(Option::is_some).collect()
}

/// How many steps of a block it takes until a value is made, and until it is last read.
#[derive(Clone, Copy, Default)]
struct StepMarks {
    made: usize,
    read: usize,
}

/// Puts each store just after its value is made and its parameter is done with.
fn insert_early(block: &mut IrBlock, stores: Vec<(Temp, IrStep)>, marks: &mut [StepMarks]) {
    if stores.is_empty() {
        return;
    }
    for (count, step) in (1..).zip(&block.steps) {
        (step.results.iter()).for_each(|it| marks[it.index()].made = count);
        (step.temps_read()).for_each(|it| marks[it.index()].read = count);
    }
    let with_place = |(to, store): (Temp, IrStep)| {
        let made = store.temps_read().map(|it| marks[it.index()].made).max();
        let StepMarks { made: loaded, read } = marks[to.index()];
        (made.unwrap_or(0).max(loaded).max(read), store)
    };
    let stores: Vec<_> = stores.into_iter().map(with_place).collect();
    for step in &block.steps {
        let temps = step.temps_read().chain(step.results.iter().copied());
        temps.for_each(|it| marks[it.index()] = StepMarks::default());
    }
    let mut steps: Vec<_> = (1..)
        .zip(mem::take(&mut block.steps))
        .chain(stores)
        .collect();
    steps.sort_by_key(|it| it.0);
    block.steps = steps.into_iter().map(|it| it.1).collect();
}
