//! Dead code elimination: removes unreachable blocks and unused values, and renumbers the blocks in
//! reverse postorder.

use std::mem;

use cranelift_entity::{PrimaryMap, SecondaryMap};

use super::{Block, FunctionIr, Kind, VReg};

pub(crate) fn eliminate_dead_code<K: Kind>(function: &mut FunctionIr<K>) {
    remove_unreachable_blocks(function);
    remove_unused_values(function);
}

pub(crate) fn remove_unused_values<K: Kind>(function: &mut FunctionIr<K>) {
    let needed = needed_vregs(function);
    let is_needed = |vreg: &VReg| needed[*vreg];
    let kept: PrimaryMap<Block, Vec<bool>> = (function.blocks.values())
        .map(|block| block.parameters.iter().map(is_needed).collect())
        .collect();
    function.live_ins.retain(|(vreg, _)| is_needed(vreg));
    for block in function.blocks.values_mut() {
        block.parameters.retain(is_needed);
        (block.insts).retain(|inst| inst.has_effect() || inst.results.iter().any(is_needed));
        for edge in &mut block.edges {
            let mut kept = kept[edge.to].iter();
            edge.values.retain(|_| kept.next() == Some(&true));
        }
    }
}

pub(super) fn remove_unreachable_blocks<K: Kind>(function: &mut FunctionIr<K>) {
    let (mut blocks, mut renamed) = (PrimaryMap::new(), SecondaryMap::with_default(Block::ENTRY));
    for block in function.reverse_postorder() {
        renamed[block] = blocks.push(mem::take(&mut function.blocks[block]));
    }
    for edge in blocks.values_mut().flat_map(|it| &mut it.edges) {
        edge.to = renamed[edge.to];
    }
    function.blocks = blocks;
}

fn needed_vregs<K: Kind>(function: &FunctionIr<K>) -> SecondaryMap<VReg, bool> {
    let mut defs = SecondaryMap::<_, Option<_>>::with_capacity(function.vreg_count);
    let mut passed = SecondaryMap::<_, Vec<_>>::with_capacity(function.vreg_count);
    let mut pending = Vec::new();
    for block in function.blocks.values() {
        for inst in &block.insts {
            for &result in &inst.results {
                defs[result] = Some(inst);
            }
            if inst.has_effect() {
                pending.extend(inst.uses());
            }
        }
        let tested = block.test.iter().flat_map(|it| it.inputs);
        pending.extend(tested.filter_map(|it| it.vreg()));
        for edge in &block.edges {
            for (&parameter, value) in function.blocks[edge.to].parameters.iter().zip(&edge.values)
            {
                passed[parameter].extend(value.vreg());
            }
        }
    }
    let mut needed = SecondaryMap::with_capacity(function.vreg_count);
    while let Some(vreg) = pending.pop() {
        if !mem::replace(&mut needed[vreg], true) {
            pending.extend(defs[vreg].iter().flat_map(|it| it.uses()));
            pending.extend(&passed[vreg]);
        }
    }
    needed
}
