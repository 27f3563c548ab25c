//! The dependence graph of a block: which instructions must precede which, for data or for memory.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Inst, Kind};

/// The last write to one memory, and the reads since.
#[derive(Default)]
struct MemoryHistory {
    writer: Option<usize>,
    readers: Vec<usize>,
}

pub(crate) struct DepGraph {
    pub successors: Vec<SmallVec<[usize; 4]>>,
    /// How many predecessors of each instruction are not scheduled yet.
    pub pending_predecessors: Vec<u32>,
    /// The length of the longest path from each instruction.
    pub heights: Vec<u32>,
}

impl DepGraph {
    pub fn of<K: Kind>(insts: &[Inst<K>], frame: &K::Frame) -> DepGraph {
        let mut graph = DepGraph {
            successors: vec![SmallVec::new(); insts.len()],
            pending_predecessors: vec![0; insts.len()],
            heights: vec![1; insts.len()],
        };
        let mut defs = FxHashMap::with_capacity_and_hasher(insts.len(), Default::default());
        let mut histories = FxHashMap::<_, MemoryHistory>::default();
        for (position, inst) in insts.iter().enumerate() {
            let mut follow = |earlier: usize| {
                graph.successors[earlier].push(position);
                graph.pending_predecessors[position] += 1;
            };
            let read = inst.uses();
            read.filter_map(|it| defs.get(&it).copied())
                .for_each(&mut follow);
            defs.extend(inst.results.iter().map(|&it| (it, position)));
            for memory in inst.kind.memories(frame) {
                let history = histories.entry(memory).or_default();
                history.writer.into_iter().for_each(&mut follow);
                if inst.has_effect() {
                    history.readers.drain(..).for_each(&mut follow);
                    history.writer = Some(position);
                } else {
                    history.readers.push(position);
                }
            }
        }
        for position in (0..insts.len()).rev() {
            let after = graph.successors[position]
                .iter()
                .map(|&it| graph.heights[it]);
            graph.heights[position] += after.max().unwrap_or(0);
        }
        graph
    }
}
