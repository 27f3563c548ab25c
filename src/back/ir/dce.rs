//! Removes the blocks that nothing reaches and the values that nothing needs.

use std::mem;

use super::{KernelIr, Temp};
use crate::common::graph::reverse_postorder;

pub(crate) fn remove_unused(kernel: &mut KernelIr) {
    keep_reachable(kernel);
    let needed = needed_temps(kernel);
    let is_needed = |temp: &Temp| needed[temp.index()];
    let kept: Vec<Vec<bool>> = (kernel.blocks.iter())
        .map(|block| block.parameters.iter().map(is_needed).collect())
        .collect();
    kernel.preset.retain(|(temp, _)| is_needed(temp));
    for block in &mut kernel.blocks {
        block.parameters.retain(is_needed);
        (block.steps).retain(|step| step.has_effect() || step.results.iter().any(is_needed));
        for edge in &mut block.edges {
            let mut kept = kept[edge.to].iter();
            edge.values.retain(|_| kept.next() == Some(&true));
        }
    }
}

fn keep_reachable(kernel: &mut KernelIr) {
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

fn needed_temps(kernel: &KernelIr) -> Vec<bool> {
    let mut makers = vec![None; kernel.temps];
    let mut passed = vec![Vec::new(); kernel.temps];
    let mut pending = Vec::new();
    for block in &kernel.blocks {
        for step in &block.steps {
            for result in &step.results {
                makers[result.index()] = Some(step);
            }
            if step.has_effect() {
                pending.extend(step.temps_read());
            }
        }
        let tested = block.test.iter().flat_map(|it| it.inputs);
        pending.extend(tested.filter_map(|it| it.temp()));
        for edge in &block.edges {
            for (parameter, value) in kernel.blocks[edge.to].parameters.iter().zip(&edge.values) {
                passed[parameter.index()].extend(value.temp());
            }
        }
    }
    let mut needed = vec![false; kernel.temps];
    while let Some(temp) = pending.pop() {
        if !mem::replace(&mut needed[temp.index()], true) {
            pending.extend(makers[temp.index()].iter().flat_map(|it| it.temps_read()));
            pending.extend(&passed[temp.index()]);
        }
    }
    needed
}
