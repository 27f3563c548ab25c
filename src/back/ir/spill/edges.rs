//! Parameters that are passed in memory.
//!
//! A block stores what it passes before it knows which edge is taken. So the store may go to the
//! parameter's own slot only if nothing after that block still reads the old value. Otherwise it goes
//! to a second slot, from which the parameter is loaded when its block begins.

use std::mem;

use super::{reload, store};
use crate::back::ir::liveness::Liveness;
use crate::back::ir::{BlockData, Inst, KernelIr, Operand, VReg};

/// Returns whether each value is a parameter that arrives in its own slot.
pub(super) fn pass_in_slots(
    kernel: &mut KernelIr,
    live: &Liveness,
    in_memory: &[bool],
) -> Vec<bool> {
    let is_slot_held = own_slots(kernel, live, in_memory);
    let second_slots = kernel.vreg_count as u32;
    let slot = |it: VReg| it.0 + second_slots * u32::from(!is_slot_held[it.index()]);
    let parameters: Vec<_> = (kernel.blocks.iter().map(|it| it.parameters.clone())).collect();
    let mut marks = vec![Positions::default(); kernel.vreg_count];
    for block in &mut kernel.blocks {
        let stored = (block.parameters).extract_if(.., |it| in_memory[it.index()]);
        let loads = (stored.filter(|it| !is_slot_held[it.index()])).map(|it| reload(slot(it), it));
        block.insts.splice(..0, loads.collect::<Vec<_>>());

        let mut passed = Vec::new();
        for edge in &mut block.edges {
            for (&to, value) in parameters[edge.to].iter().zip(mem::take(&mut edge.values)) {
                match in_memory[to.index()] {
                    false => edge.values.push(value),
                    true if is_slot_held[to.index()] && value == Operand::VReg(to) => {}
                    true => passed.push((to, store(slot(to), value))),
                }
            }
        }
        insert_early(block, passed, &mut marks);
    }
    is_slot_held
}

fn own_slots(kernel: &KernelIr, live: &Liveness, in_memory: &[bool]) -> Vec<bool> {
    let mut def_blocks = vec![None; kernel.vreg_count];
    for (number, block) in kernel.blocks.iter().enumerate() {
        let stored = block.parameters.iter().filter(|it| in_memory[it.index()]);
        stored.for_each(|it| def_blocks[it.index()] = Some(number));
    }
    (live.unlisted.iter()).for_each(|it| def_blocks[it.index()] = None);
    for block in &kernel.blocks {
        let passed = block.edges.iter().flat_map(|edge| {
            let pairs = kernel.blocks[edge.to].parameters.iter().zip(&edge.values);
            pairs.filter_map(|(to, value)| value.vreg().filter(|it| it != to))
        });
        let tested = block.test.iter().flat_map(|it| it.inputs);
        let tested = tested.filter_map(Operand::vreg);
        for vreg in live.live_out(block).chain(passed).chain(tested) {
            def_blocks[vreg.index()]
                .take_if(|def_block| block.edges.iter().any(|it| it.to == *def_block));
        }
    }
    def_blocks.iter().map(Option::is_some).collect()
}

/// How many steps of a block it takes until a value is made, and until it is last read.
#[derive(Clone, Copy, Default)]
struct Positions {
    defined: usize,
    read: usize,
}

/// Puts each store just after its value is made and its parameter is done with.
fn insert_early(block: &mut BlockData, stores: Vec<(VReg, Inst)>, marks: &mut [Positions]) {
    if stores.is_empty() {
        return;
    }
    for (count, inst) in (1..).zip(&block.insts) {
        (inst.results.iter()).for_each(|it| marks[it.index()].defined = count);
        (inst.uses()).for_each(|it| marks[it.index()].read = count);
    }
    let with_position = |(to, store): (VReg, Inst)| {
        let defined = store.uses().map(|it| marks[it.index()].defined).max();
        let Positions {
            defined: loaded,
            read,
        } = marks[to.index()];
        (defined.unwrap_or(0).max(loaded).max(read), store)
    };
    let stores: Vec<_> = stores.into_iter().map(with_position).collect();
    for inst in &block.insts {
        let vregs = inst.uses().chain(inst.results.iter().copied());
        vregs.for_each(|it| marks[it.index()] = Positions::default());
    }
    let mut insts: Vec<_> = (1..)
        .zip(mem::take(&mut block.insts))
        .chain(stores)
        .collect();
    insts.sort_by_key(|it| it.0);
    block.insts = insts.into_iter().map(|it| it.1).collect();
}
