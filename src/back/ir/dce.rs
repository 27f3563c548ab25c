//! Removes the blocks that nothing reaches and the values that nothing needs.

use std::mem;

use super::{KernelIr, VReg};
use crate::common::graph::reverse_postorder;

pub(crate) fn eliminate_dead_code(kernel: &mut KernelIr) {
    remove_unreachable_blocks(kernel);
    let needed = needed_vregs(kernel);
    let is_needed = |vreg: &VReg| needed[vreg.index()];
    let kept: Vec<Vec<bool>> = (kernel.blocks.iter())
        .map(|block| block.parameters.iter().map(is_needed).collect())
        .collect();
    kernel.live_ins.retain(|(vreg, _)| is_needed(vreg));
    for block in &mut kernel.blocks {
        block.parameters.retain(is_needed);
        (block.insts).retain(|inst| inst.has_effect() || inst.results.iter().any(is_needed));
        for edge in &mut block.edges {
            let mut kept = kept[edge.to].iter();
            edge.values.retain(|_| kept.next() == Some(&true));
        }
    }
}

fn remove_unreachable_blocks(kernel: &mut KernelIr) {
    let mut is_new = vec![true; kernel.blocks.len()];
    let order = reverse_postorder(
        [0],
        |block| mem::take(&mut is_new[block]),
        |block| kernel.blocks[block].edges.iter().rev().map(|it| it.to),
    );
    let mut numbers = vec![0; kernel.blocks.len()];
    for (number, &block) in order.iter().enumerate() {
        numbers[block] = number;
    }
    let blocks = order.iter().map(|&it| mem::take(&mut kernel.blocks[it]));
    kernel.blocks = blocks.collect();
    for edge in kernel.blocks.iter_mut().flat_map(|it| &mut it.edges) {
        edge.to = numbers[edge.to];
    }
}

fn needed_vregs(kernel: &KernelIr) -> Vec<bool> {
    let mut defs = vec![None; kernel.vreg_count];
    let mut passed = vec![Vec::new(); kernel.vreg_count];
    let mut pending = Vec::new();
    for block in &kernel.blocks {
        for inst in &block.insts {
            for result in &inst.results {
                defs[result.index()] = Some(inst);
            }
            if inst.has_effect() {
                pending.extend(inst.uses());
            }
        }
        let tested = block.test.iter().flat_map(|it| it.inputs);
        pending.extend(tested.filter_map(|it| it.vreg()));
        for edge in &block.edges {
            for (parameter, value) in kernel.blocks[edge.to].parameters.iter().zip(&edge.values) {
                passed[parameter.index()].extend(value.vreg());
            }
        }
    }
    let mut needed = vec![false; kernel.vreg_count];
    while let Some(vreg) = pending.pop() {
        if !mem::replace(&mut needed[vreg.index()], true) {
            pending.extend(defs[vreg.index()].iter().flat_map(|it| it.uses()));
            pending.extend(&passed[vreg.index()]);
        }
    }
    needed
}
