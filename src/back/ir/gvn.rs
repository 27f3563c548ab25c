//! Global value numbering and loop-invariant code motion, in one pass.
//!
//! LLVM has done both to the program. This does them to what expansion and selection have added.

use std::hash::Hash;
use std::mem;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::dominators::DominatorTree;
use super::linear::{LoopKind, LoopNest};
use super::{Block, FunctionIr, Input, Inst, Kind, Operand, VReg};

/// How far the result of an instruction may be used in place of another's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reuse {
    Never,
    /// Only by the next `NEARBY` instructions, since there is little room for such results.
    Nearby,
    /// It is cheaper to repeat than to keep in a register.
    InBlock,
    WhereDominant,
}

/// What a target says of an instruction that has no effect.
pub(crate) struct Mobility {
    pub reuse: Reuse,
    /// Whether it may leave a loop, and so run where it would not have.
    pub may_hoist: bool,
}

const NEARBY: usize = 512;

type Key<K> = (K, SmallVec<[Input; 3]>);

/// No value is used outside the loop that computes it unless it was before, since work-items may leave
/// a loop at different times.
pub(crate) fn number_values<K: Kind + Eq + Hash>(
    function: &mut FunctionIr<K>,
    (nest, tree): (&LoopNest, &DominatorTree),
    mobility: impl Fn(&Inst<K>, &K::Frame) -> Mobility,
) {
    let count = function.vreg_count;
    let mut replacements = SecondaryMap::<VReg, Option<VReg>>::with_capacity(count);
    let mut homes = SecondaryMap::with_default(Block::ENTRY);
    let mut known =
        FxHashMap::<Key<K>, (Block, usize)>::with_capacity_and_hasher(count, Default::default());
    let replace = |replacements: &SecondaryMap<VReg, _>, operand: &mut Operand| {
        if let Some(new) = operand.vreg().and_then(|it| replacements[it]) {
            *operand = Operand::VReg(new);
        }
    };
    for block in function.blocks.keys() {
        function.blocks[block]
            .parameters
            .iter()
            .for_each(|&it| homes[it] = block);
        let insts = mem::take(&mut function.blocks[block].insts);
        function.blocks[block].insts.reserve(insts.len());
        for mut inst in insts {
            inst.inputs
                .iter_mut()
                .for_each(|it| replace(&replacements, &mut it.operand));
            let Mobility { reuse, may_hoist } = mobility(&inst, &function.frame);
            let mut home = block;
            if !inst.has_effect() && reuse != Reuse::Never {
                let latest = inst
                    .uses()
                    .map(|it| homes[it])
                    .max()
                    .unwrap_or(Block::ENTRY);
                while let Some(around) = nest.innermost(home).map(|it| &nest.loops[it])
                    && may_hoist
                    && around.kind == LoopKind::Natural
                    && latest < around.blocks.start
                {
                    home = around.blocks.start.previous();
                }
                let place = (home, function.blocks[home].insts.len());
                let earlier = known
                    .entry((inst.kind, inst.inputs.clone()))
                    .or_insert(place);
                let serves = match reuse {
                    Reuse::Nearby => earlier.0 == home && place.1 - earlier.1 <= NEARBY,
                    _ if earlier.0 == home => true,
                    Reuse::WhereDominant => {
                        tree.dominates(earlier.0, home)
                            && nest.left(earlier.0, home).next().is_none()
                    }
                    Reuse::InBlock | Reuse::Never => false,
                };
                if *earlier != place && serves {
                    let results = &function.blocks[earlier.0].insts[earlier.1].results;
                    for (&old, &new) in inst.results.iter().zip(results) {
                        replacements[old] = Some(new);
                    }
                    continue;
                }
                *earlier = place;
            }
            inst.results.iter().for_each(|&it| homes[it] = home);
            function.blocks[home].insts.push(inst);
        }
        function.blocks[block]
            .terminator_operands()
            .for_each(|it| replace(&replacements, it));
    }
}
