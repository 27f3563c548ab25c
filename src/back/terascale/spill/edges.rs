//! Block parameters that are passed in memory.
//!
//! A block stores its edge arguments before it branches. So a store may go to the parameter's own
//! slot only if the old value is dead on every edge. Otherwise it goes to a second slot, from which
//! the parameter is reloaded at the start of its block.

use std::mem;

use cranelift_entity::{PrimaryMap, SecondaryMap};

use super::{VRegFlags, reload, store};
use crate::back::ir::liveness::Liveness;
use crate::back::ir::{Block, Operand, VReg};
use crate::back::terascale::ir::{BlockData, Inst, KernelIr};

/// Returns the parameters that arrive in their own slot.
pub(super) fn pass_in_slots(
    kernel: &mut KernelIr,
    live: &Liveness,
    in_memory: &VRegFlags,
) -> VRegFlags {
    let is_slot_held = own_slots(kernel, live, in_memory);
    let second_slots = kernel.vreg_count as u32;
    let slot = |it: VReg| it.as_u32() + second_slots * u32::from(!is_slot_held[it]);
    let parameters: PrimaryMap<Block, _> =
        (kernel.blocks.values().map(|it| it.parameters.clone())).collect();
    let mut marks = SecondaryMap::with_capacity(kernel.vreg_count);
    for block in kernel.blocks.values_mut() {
        let stored = (block.parameters).extract_if(.., |it| in_memory[*it]);
        let loads = (stored.filter(|&it| !is_slot_held[it])).map(|it| reload(slot(it), it));
        block.insts.splice(..0, loads.collect::<Vec<_>>());

        let mut passed = Vec::new();
        for edge in &mut block.edges {
            for (&to, value) in parameters[edge.to].iter().zip(mem::take(&mut edge.values)) {
                match in_memory[to] {
                    false => edge.values.push(value),
                    true if is_slot_held[to] && value == Operand::VReg(to) => {}
                    true => passed.push((to, store(slot(to), value))),
                }
            }
        }
        insert_early(block, passed, &mut marks);
    }
    is_slot_held
}

fn own_slots(kernel: &KernelIr, live: &Liveness, in_memory: &VRegFlags) -> VRegFlags {
    let mut def_blocks = SecondaryMap::with_capacity(kernel.vreg_count);
    for (id, block) in kernel.blocks.iter() {
        let stored = block.parameters.iter().filter(|&&it| in_memory[it]);
        stored.for_each(|&it| def_blocks[it] = Some(id));
    }
    (live.unlisted.iter()).for_each(|&it| def_blocks[it] = None);
    for block in kernel.blocks.values() {
        let passed = block.edges.iter().flat_map(|edge| {
            let pairs = kernel.blocks[edge.to].parameters.iter().zip(&edge.values);
            pairs.filter_map(|(to, value)| value.vreg().filter(|it| it != to))
        });
        let tested = block.test.iter().flat_map(|it| it.inputs);
        let tested = tested.filter_map(Operand::vreg);
        for vreg in live.live_out(block).chain(passed).chain(tested) {
            def_blocks[vreg].take_if(|def_block| block.edges.iter().any(|it| it.to == *def_block));
        }
    }
    def_blocks
        .iter()
        .map(|(vreg, block)| (vreg, block.is_some()))
        .collect()
}

/// The positions of a value's definition and last use in a block, counted from 1.
#[derive(Clone, Copy, Default)]
struct Positions {
    defined: usize,
    read: usize,
}

/// Inserts each store as early as it can be: after its value's definition and its parameter's last
/// use.
fn insert_early(
    block: &mut BlockData,
    stores: Vec<(VReg, Inst)>,
    marks: &mut SecondaryMap<VReg, Positions>,
) {
    if stores.is_empty() {
        return;
    }
    for (count, inst) in (1..).zip(&block.insts) {
        (inst.results.iter()).for_each(|&it| marks[it].defined = count);
        (inst.uses()).for_each(|it| marks[it].read = count);
    }
    let with_position = |(to, store): (VReg, Inst)| {
        let defined = store.uses().map(|it| marks[it].defined).max();
        let Positions {
            defined: loaded,
            read,
        } = marks[to];
        (defined.unwrap_or(0).max(loaded).max(read), store)
    };
    let stores: Vec<_> = stores.into_iter().map(with_position).collect();
    for inst in &block.insts {
        let vregs = inst.uses().chain(inst.results.iter().copied());
        vregs.for_each(|it| marks[it] = Positions::default());
    }
    let mut insts: Vec<_> = (1..)
        .zip(mem::take(&mut block.insts))
        .chain(stores)
        .collect();
    insts.sort_by_key(|it| it.0);
    block.insts = insts.into_iter().map(|it| it.1).collect();
}
