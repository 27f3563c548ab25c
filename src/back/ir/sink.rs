//! Sinks instructions to their first use within a block, to lower register pressure.

use std::mem;

use cranelift_entity::SecondaryMap;

use super::dep_graph::DepGraph;
use super::liveness::Liveness;
use super::{BlockData, FunctionIr, Inst, Kind, VReg};

/// Reorders each block whose pressure exceeds `capacity`, if that lowers it.
pub(crate) fn sink_instructions<K: Kind>(
    function: &mut FunctionIr<K>,
    live: &mut Liveness,
    capacity: u32,
) {
    let (mut marks, mut reads) = (
        SecondaryMap::with_capacity(function.vreg_count),
        SecondaryMap::with_capacity(function.vreg_count),
    );
    for (id, block) in function.blocks.iter_mut() {
        let peak = live.pressures[id].peak;
        if peak > capacity {
            let graph = DepGraph::of(&block.insts, &function.frame);
            let sunk = sunk_order(block, &graph, live, &mut reads);
            let insts = mem::replace(&mut block.insts, sunk);
            match live.pressure(block, &mut marks) {
                lower if lower.peak < peak => live.pressures[id] = lower,
                _ => block.insts = insts,
            }
        }
    }
}

/// An instruction stays in place if it has side effects, or is the last use of a value that is
/// already computed. Any other sinks until one of those needs it. `reads` is all 0 before and
/// after.
fn sunk_order<K: Kind>(
    block: &BlockData<K>,
    graph: &DepGraph,
    live: &Liveness,
    reads: &mut SecondaryMap<VReg, u32>,
) -> Vec<Inst<K>> {
    let insts = &block.insts;
    let mut predecessors = vec![Vec::new(); insts.len()];
    for (position, successors) in graph.successors.iter().enumerate() {
        successors
            .iter()
            .for_each(|&it| predecessors[it].push(position));
    }
    let all_read = || block.uses().chain(live.live_out(block));
    all_read().for_each(|it| reads[it] += 1);

    let (mut placed, mut is_placed) = (Vec::new(), vec![false; insts.len()]);
    let last_pass = (0..insts.len()).map(|it| (it, true));
    for (position, is_due) in (0..insts.len()).map(|it| (it, false)).chain(last_pass) {
        let inst = &insts[position];
        let is_waiting = |vreg| {
            let mut waiting = predecessors[position].iter().filter(|&&it| !is_placed[it]);
            waiting.any(|&it| insts[it].results.contains(&vreg))
        };
        let frees = |vreg: VReg| reads[vreg] == 1 && !is_waiting(vreg);
        if !(is_due || inst.has_effect() || inst.uses().any(frees)) {
            continue;
        }
        let mut path = vec![(position, 0)];
        while let Some((current, next)) = path.pop() {
            if is_placed[current] {
                continue;
            } else if let Some(&predecessor) = predecessors[current].get(next) {
                path.extend([(current, next + 1), (predecessor, 0)]);
                continue;
            }
            is_placed[current] = true;
            (insts[current].uses()).for_each(|it| reads[it] -= 1);
            placed.push(insts[current].clone());
        }
    }
    all_read().for_each(|it| reads[it] = 0);
    placed
}
