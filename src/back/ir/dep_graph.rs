//! The dependence graph of a block: which instructions must precede which, for data or for memory.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::{Inst, InstKind, PReg, channels_in};

/// The last write to one memory, and the reads since.
#[derive(Default)]
struct MemoryHistory {
    writer: Option<usize>,
    readers: Vec<usize>,
}

/// An alias class. Accesses within one keep their order, unless both are reads.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum OrderedMemory {
    Global,
    Local,
    /// An array in registers, named by its first element.
    Registers(PReg),
    ScratchArrays,
    /// What a shader exports, streams out or discards.
    Outputs,
    /// A spill slot: an element of scratch memory and a channel.
    Spilled(u32, u8),
}

pub(crate) struct DepGraph {
    pub successors: Vec<SmallVec<[usize; 4]>>,
    /// How many predecessors of each instruction are not scheduled yet.
    pub pending_predecessors: Vec<u32>,
    /// The length of the longest path from each instruction.
    pub heights: Vec<u32>,
}

impl DepGraph {
    /// The first `array_elements` of scratch memory hold private arrays.
    pub fn of(insts: &[Inst], array_elements: u32) -> DepGraph {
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
            for memory in memories(inst.kind, array_elements) {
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

fn memories(kind: InstKind, array_elements: u32) -> SmallVec<[OrderedMemory; 4]> {
    use OrderedMemory::*;
    match kind {
        InstKind::Fetch { is_mutable, .. } if is_mutable => smallvec![Global],
        InstKind::Alu(_) | InstKind::Double(_) | InstKind::Fetch { .. } => SmallVec::new(),
        InstKind::Graphics(operation, _) if operation.has_effect() => smallvec![Outputs],
        InstKind::Graphics(..) => SmallVec::new(),
        InstKind::Write { .. } | InstKind::Wait => smallvec![Global],
        InstKind::Local(_) => smallvec![Local],
        InstKind::Barrier | InstKind::Fence => smallvec![Global, Local],
        InstKind::ReadArray(array) | InstKind::WriteArray(array) => {
            smallvec![Registers(array.first)]
        }
        InstKind::ReadScratch(words) | InstKind::WriteScratch(words) => {
            match words.element.filter(|&it| it >= array_elements) {
                Some(it) => (channels_in(words.channels).map(|each| Spilled(it, each))).collect(),
                None => smallvec![ScratchArrays],
            }
        }
        InstKind::Spill(_) | InstKind::Reload(_) => unreachable!("the spiller has replaced these"),
    }
}
