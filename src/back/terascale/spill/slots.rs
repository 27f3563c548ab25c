//! Spill slot assignment: a linear scan gives each slot a word of scratch memory, after the private
//! arrays. Slots whose live ranges do not overlap share a word.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;
use std::ops::RangeInclusive;

use crate::back::ir::loops::LoopForest;
use crate::back::terascale::ir::{Inst, InstKind, KernelIr, ScratchWords};

/// The rank of a block, and the position of an instruction in it.
type ProgramPoint = (u32, usize);

pub(super) fn assign(kernel: &mut KernelIr, forest: &LoopForest, slots: u32) {
    let live_ranges = live_ranges(kernel, forest, slots).into_iter().enumerate();
    let mut live_ranges: Vec<_> = live_ranges.filter_map(|it| Some((it.1?, it.0))).collect();
    live_ranges.sort_unstable_by_key(|(range, slot)| (*range.start(), *slot));

    let (mut words, mut end) = (vec![0; slots as usize], 4 * kernel.frame.array_elements);
    let (mut free, mut busy) = (BinaryHeap::new(), BinaryHeap::new());
    for (range, slot) in live_ranges {
        while let Some(&Reverse((last, word))) = busy.peek()
            && last < *range.start()
        {
            busy.pop();
            free.push(Reverse(word));
        }
        words[slot] = free.pop().map_or(end, |Reverse(word)| word);
        end = end.max(words[slot] + 1);
        busy.push(Reverse((*range.end(), words[slot])));
    }
    kernel.frame.scratch_elements = end.div_ceil(4);

    let of_slot = |slot: u32| ScratchWords {
        element: Some(words[slot as usize] / 4),
        channels: 1 << (words[slot as usize] % 4),
    };
    for block in kernel.blocks.values_mut() {
        for mut inst in mem::take(&mut block.insts) {
            inst.kind = match inst.kind {
                InstKind::Spill(slot) => InstKind::WriteScratch(of_slot(slot)),
                InstKind::Reload(slot) => InstKind::ReadScratch(of_slot(slot)),
                other => other,
            };
            if !block
                .insts
                .last_mut()
                .is_some_and(|it| merge_writes(it, &inst))
            {
                block.insts.push(inst);
            }
        }
    }
}

/// Merges `second` into `first`, if it writes later channels of the same element.
fn merge_writes(first: &mut Inst, second: &Inst) -> bool {
    match (&mut first.kind, second.kind) {
        (InstKind::WriteScratch(words), InstKind::WriteScratch(more))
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

/// The live range of each slot that is used.
fn live_ranges(
    kernel: &KernelIr,
    forest: &LoopForest,
    slots: u32,
) -> Vec<Option<RangeInclusive<ProgramPoint>>> {
    let mut accesses = Vec::new();
    for (id, block) in kernel.blocks.iter() {
        for (position, inst) in block.insts.iter().enumerate() {
            if let InstKind::Spill(slot) | InstKind::Reload(slot) = inst.kind {
                accesses.push((slot as usize, id, (forest.ranks[id], position)));
            }
        }
    }
    let widen = |range: &mut Option<RangeInclusive<ProgramPoint>>, point: ProgramPoint| {
        let (first, last) = range
            .take()
            .map_or((point, point), RangeInclusive::into_inner);
        *range = Some(first.min(point)..=last.max(point));
    };
    let mut accessed = vec![None; slots as usize];
    (accesses.iter()).for_each(|&(slot, _, point)| widen(&mut accessed[slot], point));
    // A slot that is live into or out of a loop is live throughout it.
    let mut live_ranges = accessed.clone();
    for (slot, block, _) in accesses {
        let ends = accessed[slot].iter().flat_map(|it| [it.start(), it.end()]);
        for around in forest.loops_around(block) {
            if around.is_irreducible || !ends.clone().all(|it| around.ranks.contains(&it.0)) {
                widen(&mut live_ranges[slot], (around.ranks.start, 0));
                widen(&mut live_ranges[slot], (around.ranks.end - 1, usize::MAX));
            }
        }
    }
    live_ranges
}
